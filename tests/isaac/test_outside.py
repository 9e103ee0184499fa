"""The game runs on `global_`: what a tool writes there, by the wiki's addresses alone, changes play."""

import copy

import pytest

import isaac
from tests.isaac.arena import Arena

SHEET, ELEMENTS, ENEMY_TEARS = 0xC000, 0xC011, 0xC077
BLOCKS, HURTS, REACTS, BOMBS, TEARS = 0x80, 0x40, 0x20, 0x10, 0x08
SCRATCH = 0xDFF0


@pytest.fixture
def fight():
    """A bare room whose one enemy is on the first sheet, in cell (4, 3), with an AI that counts its calls."""
    game = Arena().warp("fight").sweep()
    memory = game.gb.memory
    memory[SCRATCH : SCRATCH + 6] = [0, 0x21, SCRATCH & 0xFF, SCRATCH >> 8, 0x34, 0xC9]  # ld hl, inc [hl], ret
    game.empty()
    memory[SHEET : SHEET + 4] = [1, 3, (SCRATCH + 1) & 0xFF, SCRATCH >> 8]
    memory[ELEMENTS : ELEMENTS + 5] = [82, 74, 0, 0, 100]
    game.isaac.recover = 0
    return game


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("button", ["left", "right", "up", "down", "a", "b"])
def test_a_press_changes_global_in_one_tick_and_the_picture_in_two(model, button):
    idle = isaac.new_game(65535, model)
    pressed = copy.deepcopy(idle)
    pressed.button(button)
    assert pressed.tick() and idle.tick()
    assert pressed.memory[0xC000:0xC09F] != idle.memory[0xC000:0xC09F]
    assert pressed.tick() and idle.tick()
    assert (pressed.screen.ndarray != idle.screen.ndarray).any()


@pytest.mark.parametrize("flag", [0, BLOCKS, HURTS, REACTS, BOMBS, TEARS])
def test_each_flag_of_a_sheet_does_its_own_job_alone(fight, flag):
    memory = fight.gb.memory
    memory[SHEET] |= flag
    fight.stand(3, 3)
    fight.play(1, "right a")
    assert memory[SCRATCH] == (flag != REACTS)
    fight.play(12, "right")
    assert (fight.isaac.x == 69) == (flag == BLOCKS) and memory[SCRATCH] > 0
    assert fight.isaac.hp == (3 if flag == HURTS else 6)
    fight.play(1, "b")
    fight.stand(0, 0)
    fight.play(110)
    assert memory[ELEMENTS + 4] == {TEARS: 97, BOMBS: 80}.get(flag, 100)


def test_a_copied_element_is_one_more_of_its_kind():
    game = Arena().descend_to(3).warp("fight")
    memory, kind, count = game.gb.memory, game.minds[0].kind, len(game.alive())
    for slot in range(count, 10):
        memory[ELEMENTS + 7 * slot : ELEMENTS + 7 * slot + 5] = memory[ELEMENTS : ELEMENTS + 5]
    game.play(5)
    assert all(game.minds[slot].kind == kind for slot in range(count, 10))
    for slot in range(9):
        memory[ELEMENTS + 7 * slot + 4] = 0
    game.play(2)
    assert game.room.enemies == 1 and not game.dungeon.map[game.run.room].flags.cleared


def test_a_written_enemy_tear_costs_half_a_heart(game):
    game.gb.memory[ENEMY_TEARS : ENEMY_TEARS + 3] = [game.isaac.x + 4, game.isaac.y + 4, 0x80]
    game.play()
    assert game.isaac.hp == 5


def test_an_enemy_tear_costs_the_dmg_of_its_sheet(game):
    game.sheet(game.spawn("spitter", 0, 3)).dmg = 4
    game.until(lambda: game.isaac.hp != 6)
    assert game.isaac.hp == 2


@pytest.mark.parametrize("cell", ["pit", "rock"])
def test_he_can_walk_out_of_what_he_was_left_in_but_not_back(game, cell):
    game.paint(cell, 4, 3)
    game.play(30, "left")
    assert game.isaac.x < 64
    game.play(40, "right")
    assert game.isaac.x == 67
