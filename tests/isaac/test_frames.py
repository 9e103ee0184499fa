"""A frame's cycles."""

import pytest

from gbcore import Replay
from tests.isaac.budget import CROWDS, FRAME_CYCLES, storm

TEN_FRAMES = Replay.parse("frames 10")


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
    passes = game.game.frame
    timing = game.gb.timing(TEN_FRAMES)
    assert timing.lag_frames == 0 and game.game.frame == passes + 10
    assert timing.longest_call("OutOfTime") > 0
    assert game.gb.memory[0xFE00:0xFE02] == [game.isaac.y, game.isaac.x]


def test_the_main_loop_halts_when_it_is_done(game):
    assert game.gb.timing(TEN_FRAMES).busiest_frame < FRAME_CYCLES / 4
