"""A frame's limits: its cycles, and its 40 objects."""

import pytest

from tests.isaac.budget import CROWDS, FRAME_CYCLES, storm


@pytest.mark.parametrize("crowd", CROWDS, ids="-".join)
def test_ten_elements_and_twenty_tears_are_run_and_drawn_in_time(crowd):
    for profile in storm(crowd, 70, seed=len(crowd[0])):
        assert profile.frames[-1].busy < FRAME_CYCLES and "OutOfTime" not in profile.routines


@pytest.mark.parametrize("crowd", [CROWDS[7], *CROWDS[-4:-1]], ids="-".join)
def test_no_frame_is_dropped_when_slots_and_items_are_written_from_outside(crowd):
    assert max(profile.frames[-1].busy for profile in storm(crowd, 70, written=True)) < FRAME_CYCLES


def test_a_frame_that_runs_out_of_time_still_draws_isaac_and_ends_in_time(game):
    stall = [0xF0, 0x44, 0xFE, 130, 0x20, 0xFA, 0xC9]  # an AI that waits for line 130
    game.gb.memory[0xDFF0:0xDFF7] = stall
    for column in range(9):
        game.spawn("coin", column, 0)
    game.sheet(game.dummy(0, 6)).function = 0xDFF0
    game.gb.debug.start_profile()
    passes = game.game.frame
    game.play(10)
    assert game.game.frame == passes + 10 and "OutOfTime" in game.gb.debug.profile().routines
    assert game.gb.memory[0xFE00:0xFE02] == [game.isaac.y, game.isaac.x]


def test_the_main_loop_halts_when_it_is_done(game):
    game.gb.debug.start_profile()
    game.play(10)
    assert max(frame.busy for frame in game.gb.debug.profile().frames) < FRAME_CYCLES / 4


def _shown(game):
    """The x of each object that the PPU draws on line 60."""
    oam = game.gb.memory[0xFE00:0xFEA0]
    return [x for y, x in zip(oam[::4], oam[1::4], strict=True) if y <= 76 < y + 16][:10]


def test_in_a_crowd_everything_takes_turns_but_isaac(game):
    game.isaac.x, game.isaac.range.value, game.isaac.recover = 144, 63, 255
    wanted = set()
    for index in range(10):
        enemy = game.dummy(0, 3)
        enemy.x = 22 + 12 * index
        game.sheet(enemy).size.hurt_by_tears = False
        wanted.add(enemy.x - 2)
        for ring, x in (game.global_.isaac_tears, 21 + 12 * index), (game.global_.ennemy_tears, 23 + 12 * index):
            ring[index].x, ring[index].y, ring[index].direction.alive = x, 74, True
            wanted.add(x)
    game.play(3)
    frames = game.record(30, lambda: _shown(game))
    assert all(shown[:2] == [144, 152] for shown in frames)
    for start in range(0, 30, 15):
        assert wanted <= {x for shown in frames[start : start + 15] for x in shown}


def test_tears_that_all_but_cover_each_other_share_an_object(game):
    for tear, x in zip(game.global_.isaac_tears, [30, 32, 33, 34, 60], strict=False):
        tear.x, tear.y, tear.direction.alive = x, 70, True
    game.play(2)
    assert _shown(game) == [80, 88, 30, 34, 60]
