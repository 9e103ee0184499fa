"""The bot finishes runs with buttons alone. tests/benchmarks has its score over a hundred seeds."""

import pytest

import isaac
from gbcore import Replay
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
    again = isaac.new_game(seed)
    again.play(Replay(bytes(buttons), state=again.state_bytes()))
    assert again.memory.read(0xC000, 0x2000) == gb.memory.read(0xC000, 0x2000)


@pytest.mark.parametrize("boss", BOSSES)
def test_it_beats_each_boss_and_takes_the_trapdoor(boss):
    arena = Arena()
    for site in arena.dungeon.map:
        site.flags.visited = True
    arena.meet(boss)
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
