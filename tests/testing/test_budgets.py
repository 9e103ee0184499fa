"""`gb.timing`, and what a failed budget says."""

import re

import pytest

from gbcore import Error, GameBoy, Replay
from tests.walker import walker

SLOW = "ld a, [wX]\n ld d, a\n ld e, 0\n inc d\n: dec de\n ld a, d\n or e\n jr nz, :-"  # 7,168 cycles for each step
REPLAY = "frames 400\n5-7 right\n20 b\n100-107 right\n300 b\n310-320 left\n350 b"


def test_the_numbers(tmp_path):
    rom = walker(tmp_path, planted=SLOW)
    timing = GameBoy(rom).timing(Replay.parse(REPLAY))
    assert (timing.lag_frames, timing.lag_frames.worst.frame) == (1, 301)
    assert 70_000 < timing.busiest_frame <= 70_224 and timing.busiest_frame.worst.frame == 300
    call = timing.longest_call("Planted")
    assert 0 <= call - 12 * 7168 < 100 and call.worst.frame == 301 and f"{call:,}" == f"{int(call):,}"
    gb = GameBoy(rom)
    calm = gb.timing(Replay.parse(REPLAY), when=lambda: gb.structs.wX < 5)
    assert calm.lag_frames == 0 and 4 * 7168 < calm.busiest_frame < 5 * 7168 and calm.busiest_frame.worst.frame == 20


def test_a_budget_that_could_not_fail_is_refused(walker_rom):
    with pytest.raises(Error, match="never calls"):
        GameBoy(walker_rom).timing(Replay.parse("frames 9")).longest_call("Planted")
    with pytest.raises(Error, match="No frame"):
        GameBoy(walker_rom).timing(Replay.parse("frames 9"), when=lambda: False)


def test_a_failure_names_the_worst_frame_and_its_routines(project):
    project.build(planted=SLOW)
    (project.path / "walk.replay").write_text(REPLAY)
    project.write("""
def test_lag(gameboy): assert gameboy.timing("walk.replay").lag_frames == 0
def test_not(gameboy): assert not gameboy.timing("walk.replay").lag_frames
def test_frame(gameboy): assert gameboy.timing("walk.replay").busiest_frame <= 50_000
def test_call(gameboy): assert gameboy.timing("walk.replay").longest_call("Score") <= 9000
def test_within(gameboy): assert gameboy.timing("walk.replay").longest_call("Walk") <= 9000
""")
    output = project.run("-rN")[1]
    assert "4 failed, 1 passed" in output and "To inspect the start of frame 300" in output
    found = re.findall(
        r"(frame 301 lags|frame 300 is the busiest|ends in frame 301)\D+[\d,]+ cycles in Planted, at", output
    )
    assert len(set(found)) == 3 and found.count("frame 301 lags") >= 2


def test_cycles_are_not_taken_from_a_run_that_went_otherwise(tmp_path):
    gb = GameBoy(walker(tmp_path, planted=SLOW))
    gb.cheats.add("011403C0")  # wX, which makes the work long
    timing = gb.timing(Replay.parse("frames 30\n20 b"))
    assert timing.lag_frames == 2
    for measure in (lambda: timing.busiest_frame, lambda: timing.longest_call("Planted")):
        with pytest.raises(Error, match="a cheat, a hook or a callback"):
            measure()


@pytest.mark.parametrize("change", ["hook", "register", "callback"])
def test_nor_from_one_that_came_to_the_same_end(tmp_path, change):
    gb = GameBoy(walker(tmp_path, planted=f"{SLOW}\n ld [wX], a"))
    if change == "callback":
        gb.frame_callbacks.append(lambda: gb.frame_count == 9 and setattr(gb.structs, "wX", 5))
    elif change == "hook":
        gb.add_hook(*gb.symbol_lookup("Planted"), lambda: setattr(gb.structs, "wX", 5))
    else:
        gb.add_hook(0, gb.symbol_lookup("Planted")[1] + 3, lambda: setattr(gb.register_file, "A", 5))
    with pytest.raises(Error, match="a cheat, a hook or a callback"):
        gb.timing(Replay.parse("frames 30\n20 b")).longest_call("Planted")


def test_what_was_changed_before_the_replay_is_measured(tmp_path):
    gb = GameBoy(walker(tmp_path, planted=SLOW))
    gb.debug.freeze("wX", 1)
    gb.tick(5)
    gb.debug.unfreeze("wX")
    gb.structs.wX = 5
    gb.add_hook(*gb.symbol_lookup("Planted"), lambda: gb.structs.wX)
    assert gb.timing(Replay.parse("frames 30\n20 b")).longest_call("Planted") > 6 * 7168
