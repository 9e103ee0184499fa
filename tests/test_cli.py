import subprocess
import sys

import pytest
from PIL import Image

from gbcore import GameBoy
from gbcore.console import parse_seeds
from gbcore.errors import InvalidValueError
from gbcore.structs import Snapshot
from tests.commands import gbcore, refusal
from tests.walker import walker


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "walk.replay").write_text("frames 60\n5-7 right\n30-31 a\n")
    return path


def test_run_writes_what_is_asked(walker_rom, replay):
    outputs = "--snapshot", "end.txt", "--screenshot", "end.png", "--save-state", "end.state"
    result = gbcore("run", walker_rom, "--replay", replay, *outputs)
    assert (result.exit_code, result.output) == (0, "")
    gb = GameBoy(walker_rom)
    gb.load_state("end.state")
    assert (gb.frame_count, gb.structs.wX, gb.structs.wScore) == (60, 3, 2)
    assert Snapshot.load("end.txt") == gb.snapshot()
    with Image.open("end.png") as picture:
        assert (picture.size, picture.getpixel((0, 0))) == ((160, 144), (0, 0, 0))


@pytest.mark.parametrize(("frames", "score"), [(0, 0), (31, 1), (100, 2)])
def test_frames_cut_or_extend_a_replay(walker_rom, replay, frames, score):
    gbcore("run", walker_rom, "--replay", replay, "--frames", frames, "--save-state", "end.state")
    gb = GameBoy(walker_rom)
    gb.load_state("end.state")
    assert (gb.frame_count, gb.structs.wScore) == (frames, score)


def test_run_overwrites_no_input(walker_rom, replay):
    before = walker_rom.read_bytes()
    assert "is an input" in refusal("run", walker_rom, "--snapshot", walker_rom.name)
    assert "absent/a.png: No such file" in refusal("run", walker_rom, "--screenshot", "absent/a.png")
    assert walker_rom.read_bytes() == before


def test_the_installed_command_refuses_in_one_line(tmp_path):
    result = subprocess.run(
        [sys.executable, "-m", "gbcore", "run", tmp_path / "[b]a.gb"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (2, f"error: {tmp_path}/[b]a.gb: No such file or directory.\n")


@pytest.mark.parametrize(("old", "new"), [("a.txt", "b.txt"), ("a.state", "b.state"), ("a.txt", "b.state")])
def test_diff_of_snapshots_and_states(walker_rom, replay, old, new):
    gbcore("run", walker_rom, "--frames", 60, "--snapshot", "a.txt", "--save-state", "a.state")
    gbcore("run", walker_rom, "--replay", replay, "--snapshot", "b.txt", "--save-state", "b.state")
    result = gbcore("diff", old, new)
    assert (result.exit_code, result.stdout) == (1, "wScore: 0 -> 2\nwX: 0 -> 3\n")
    assert gbcore("diff", old, new, "--only", "wX").stdout == "wX: 0 -> 3\n"
    assert gbcore("diff", old, new, "--ignore", "wX", "--ignore", "wS*").exit_code == 0
    assert gbcore("diff", new, new).exit_code == 0
    assert "for two ROMs" in refusal("diff", old, new, "--replay", replay)
    assert "walker.gb" in refusal("diff", old, walker_rom)


def test_diff_of_states_whose_rom_is_elsewhere(replay, tmp_path):
    rom = walker(tmp_path / "build")
    gbcore("run", rom, "--frames", 60, "--save-state", "a.state")
    gbcore("run", rom, "--replay", replay, "--save-state", "b.state")
    result = gbcore("diff", "a.state", "b.state")
    assert (result.exit_code, "C003: 0 -> 3" in result.stdout) == (1, True)
    assert "wX: 0 -> 3" in gbcore("diff", "a.state", "b.state", "--rom", rom).stdout


def test_diff_of_builds_names_the_frame_the_field_and_the_writers(walker_rom, replay, tmp_path):
    new = walker(tmp_path, "new", points=2, padding="ds 9, 0", variables="ds 20")
    result = gbcore("diff", walker_rom, new, "--replay", replay)
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "The builds part in frame 30, in 1 field:",
        "wScore",
        "  old: 1, written by Score in frame 30",
        "  new: 2, written by Score in frame 30",
    ]
    assert gbcore("diff", walker_rom, new, "--replay", replay, "--ignore", "wScore").exit_code == 0


def test_moved_code_and_new_variables_are_no_parting(walker_rom, replay, tmp_path):
    new = walker(tmp_path, "new", padding="ds 9, 0", variables="wExtra:: db")
    result = gbcore("diff", walker_rom, new, "--replay", replay)
    assert result.exit_code == 0
    assert result.stdout == "No difference in 60 frames.\nOnly in the new build, and not compared: wExtra\n"


def test_builds_with_nothing_in_common_are_refused(walker_rom, tmp_path):
    (bare := tmp_path / "bare.gb").write_bytes(walker_rom.read_bytes())
    assert "no field in common" in refusal("diff", walker_rom, bare)


def test_seeds():
    assert parse_seeds("1-3, 7") == [1, 2, 3, 7]
    for text in ("", "5-1", "a", "-1", "0-99999999999"):
        with pytest.raises(InvalidValueError):
            parse_seeds(text)
