"""The bot finishes runs with buttons alone. `isaac bot --seeds 1-100` gives its score."""

import pytest

import isaac
from gbcore import Replay
from gbcore.explore import random_buttons
from isaac.bot import Bot, Run, play, runs
from tests.isaac.arena import BOSSES, Arena


def test_the_bot_wins_and_its_buttons_alone_give_the_same_run():
    for seed in range(1, 6):
        gb = isaac.new_game(seed)
        run, buttons = Run(gb), bytearray()
        while run.drive():
            buttons.append(gb.buttons)
            gb.tick(render=False, sound=False)
        assert run.result.outcome != "stuck"
        if run.result.outcome == "won":
            break
    assert (run.result.outcome, run.result.floor, run.result.frames) == ("won", 6, len(buttons))
    assert len(set(run.result.rooms)) == len(run.result.rooms) >= 45
    assert [fight.name for fight in run.result.bosses][5:] == ["furnace"] and run.result.bosses[5].frames > 30 * 60
    again = isaac.new_game(seed)
    again.play(Replay(bytes(buttons), state=again.state_bytes()))
    assert again.memory.read(0xC000, 0x2000) == gb.memory.read(0xC000, 0x2000)


@pytest.mark.parametrize("boss", BOSSES)
def test_it_beats_each_boss_and_takes_the_trapdoor(boss):
    arena = Arena()
    for site in arena.dungeon.map:
        site.flags.visited = True
    arena.meet(boss, floor=1)
    arena.protect()
    run = Run(arena.gb)
    while arena.game.floor == 1 and run.drive():
        arena.gb.tick(render=False, sound=False)
    assert arena.game.floor == 2


def test_a_run_that_gets_nowhere_is_stuck(monkeypatch):
    monkeypatch.setattr(Bot, "buttons", lambda _: 0)
    assert play(3) == runs.Result(3, "stuck", 1, runs.STUCK_FRAMES + 1)


def test_a_death_ends_the_run():
    arena = Arena()
    run = Run(arena.gb)
    arena.isaac.hp = 0
    arena.play(2)
    assert not run.drive()
    assert run.result.outcome == "died"


def test_random_buttons_win_none_of_a_hundred_seeds():
    half_an_hour, without_menus = 30 * 60 * 60, 0x3F
    endings = []
    for seed in range(1, 101):
        gb = isaac.new_game(seed)
        game = gb.structs.game
        for gb.buttons in random_buttons(seed, half_an_hour, without_menus):
            gb.tick(1, False, False)
            if game.scene.name in ("death", "victory"):
                endings.append(game.scene.name)
                break
    assert "victory" not in endings and len(endings) > 50
