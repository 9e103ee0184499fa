"""A replay that is cut short."""

import pytest

from gbcore import GameBoy, Link, Replay
from gbcore.errors import NotReachedError, ReplayError
from tests.walker import walker

PLAIN, COUNTED = Replay.parse("frames 100"), Replay.parse("counter wFrame\nframes 100")


@pytest.fixture
def gb(walker_rom):
    gb = GameBoy(walker_rom)
    gb.debug.break_when("wFrame", "== 20")
    return gb


@pytest.mark.parametrize("replay", [PLAIN, COUNTED])
@pytest.mark.parametrize("method", ["timing", "snapshots", "sounds", "play_frames"])
def test_a_part_is_not_taken_for_the_whole(gb, method, replay):
    with pytest.raises(NotReachedError, match="stopped the replay in frame 20"):
        list(getattr(gb, method)(replay))
    assert gb.structs.wFrame == 20


def test_nor_is_a_part_of_some_frames_of_sound(gb):
    with pytest.raises(NotReachedError, match="stopped the run in frame 20"):
        gb.sounds(100)


@pytest.mark.parametrize("method", ["snapshots", "play_frames"])
@pytest.mark.parametrize("side", [1, -1])
def test_nor_is_a_part_of_a_pairs_replays(gb, walker_rom, method, side):
    link = Link(*[gb, GameBoy(walker_rom)][::side])
    with pytest.raises(NotReachedError, match="stopped the replays"):
        list(getattr(link, method)(PLAIN, PLAIN))


@pytest.mark.parametrize("replay", [PLAIN, COUNTED])
def test_play_stops_at_a_break_and_says_so_as_tick_does(gb, walker_rom, replay):
    assert gb.play(replay) is False and gb.structs.wFrame == 20
    assert GameBoy(walker_rom).play(replay) is True


def test_so_does_a_pairs(gb, walker_rom):
    link = Link(gb, GameBoy(walker_rom))
    assert link.play(PLAIN, PLAIN) is False and gb.structs.wFrame == 20
    assert link.play(PLAIN, PLAIN) is True


@pytest.mark.parametrize("method", ["timing", "snapshots", "sounds", "play"])
def test_a_counter_may_not_pass_over_the_end(tmp_path, method):
    late = GameBoy(walker(tmp_path))
    late.tick(200)
    with pytest.raises(ReplayError, match="ends at 100, but wFrame is at 199 already"):
        getattr(late, method)(COUNTED)
    leaping = GameBoy(walker(tmp_path, planted="ld a, 1\n ld [wFrame + 1], a"))
    with pytest.raises(ReplayError, match="ends at 100, but wFrame leapt from 20 to 277"):
        getattr(leaping, method)(Replay.parse("counter wFrame\nframes 100\n20 b"))
