import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from gbcore import GameBoy
from gbcore.cli.console import parse_seeds
from gbcore.compare.frames_file import encode_frames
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
    assert "absent is not a writable folder" in refusal("run", walker_rom, "--screenshot", "absent/a.png")
    assert walker_rom.read_bytes() == before
    GameBoy(walker_rom).save_state("a.state")
    for name in ("walker.sym", "walker.layout.toml", "a.state"):
        assert "is an input" in refusal("run", walker_rom, "--state", "a.state", "--screenshot", name)
    assert "two outputs" in refusal("run", walker_rom, "--snapshot", "out", "--screenshot", "./out")
    assert "Only a snapshot" in refusal("run", walker_rom, "--screenshot", "-")


def test_no_output_replaces_a_file_of_another_kind(walker_rom, replay, tmp_path):
    outputs = {"--snapshot": "end.txt", "--screenshot": "end.png", "--save-state": "end.state"}
    for _ in range(2):
        assert gbcore("run", walker_rom, *(word for pair in outputs.items() for word in pair)).exit_code == 0
    walker(tmp_path, "other")
    Path("Makefile").write_text("CC = sdcc\n")
    others = ["other.gb", "other.sym", "other.asm", "Makefile", replay]
    if os.name != "nt":  # where only an administrator may make a symbolic link
        os.symlink("other.asm", "link.wram")
        others.append("link.wram")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for option, own in outputs.items():
        for name in {*others, *outputs.values(), "other.layout.toml"} - {own}:
            assert "would be overwritten" in refusal("run", walker_rom, option, name)
    for name in (*others, *outputs.values(), walker_rom):
        assert "would be overwritten" in refusal("layout", walker_rom, "-o", name, "--force")
    for name in (*others, "walker.layout.toml"):
        assert "would be overwritten" in refusal("layout", "walker.layout.toml", "--include", "-o", name, "--force")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert gbcore("layout", walker_rom, "--force").exit_code == 0


def test_an_illegal_opcode_fails_a_run_whose_outputs_are_still_written(replay, tmp_path):
    replay.write_text("10 b")
    result = gbcore("run", walker(tmp_path, planted="db $DD"), "--replay", replay, "--snapshot", "-")
    assert result.exit_code == 1 and "$DD" in result.stderr and "Planted" in result.stderr and "wX" in result.stdout
    assert gbcore("run", walker(tmp_path, planted="di\n jr @"), "--replay", replay).exit_code == 0


def test_run_prints_the_programs_messages(replay, tmp_path):
    rom = walker(tmp_path, after='ld d, d\n jr :+\n dw $6464, 0\n db "x=%wX%"\n:')
    lines = gbcore("run", rom, "--replay", replay, "--frames", 1100).stdout.splitlines()
    assert len(lines) >= 1099 and "x=0" in lines[0] and "x=3" in lines[-1]
    result = gbcore("run", rom, "--frames", 3, "--snapshot", "-")
    assert "x=0" in result.stderr and Snapshot.parse(result.stdout)["wX"] == 0


def test_a_run_with_no_message_does_not_wait_for_the_debugger_to_load(walker_rom):
    command = [sys.executable, "-Ximporttime", "-m", "gbcore", "run", walker_rom]
    assert "gbcore.debug" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize("frames", [-1, 10**30])
def test_frames_out_of_range_are_refused(walker_rom, frames):
    assert "--frames cannot be" in refusal("run", walker_rom, "--frames", frames)


def test_the_installed_command_refuses_in_one_line(tmp_path):
    result = subprocess.run(
        [sys.executable, "-m", "gbcore", "run", tmp_path / "[b]a.gb"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (2, f"error: {tmp_path / '[b]a.gb'}: No such file or directory.\n")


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


def test_a_state_from_before_a_rebuild_is_compared_by_address(replay, tmp_path):
    for name, points in (("a", 1), ("b", 2)):
        rom = walker(tmp_path, points=points)
        gbcore("run", rom, "--replay", replay, "--save-state", f"{name}.state", "--snapshot", f"{name}.txt")
    changes = gbcore("diff", "a.state", "b.state").stdout
    assert "$C004: 2 -> 4" in changes and "added" not in changes
    assert "--rom" in refusal("diff", "a.state", "b.txt")


def test_states_that_differ_outside_every_field_differ(walker_rom, replay):
    gb = GameBoy(walker_rom)
    gb.save_state("a.state")
    gb.memory[0x8000], gb.register_file.B = 1, 9
    gb.save_state("b.state")
    result = gbcore("diff", "a.state", "b.state")
    assert (result.exit_code, result.stdout) == (1, "No field differs, but the machines do, in: cpu, vram.\n")
    assert gbcore("diff", "a.state", "b.state", "--only", "w*").exit_code == 0


def test_pyboys_states_are_not_run_as_roms(replay, tmp_path):
    sample = Path(__file__).parents[1] / "samples/pyboy/2.8.1-plain.state.xz"
    (tmp_path / "slot1").write_bytes(lzma.decompress(sample.read_bytes()))
    assert "--rom" in refusal("diff", "slot1", "slot1")


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
def test_diff_of_a_pipe_and_of_a_field_that_one_side_lacks(replay, tmp_path):
    (tmp_path / "a.txt").write_text("wX = 1\n")
    reader, writer = os.pipe()
    os.write(writer, b"wX = 2\nwY = 3\n")
    os.close(writer)
    assert gbcore("diff", "a.txt", f"/dev/fd/{reader}", "--only", "wY").stdout == "wY: added, 3\n"
    os.close(reader)


def test_diff_of_builds_names_the_frame_the_field_and_the_writers(walker_rom, replay, tmp_path):
    new = walker(tmp_path, "new", points=2, padding="ds 9, 0", variables="ds 20")
    result = gbcore("diff", walker_rom, new, "--replay", replay)
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "The builds part in frame 30, in 1 field:",
        "wScore",
        "  old: 1, written by Score in frame 30",
        "  new: 2, written by Score in frame 30, at new.asm:74",
    ]
    assert gbcore("diff", walker_rom, new, "--replay", replay, "--ignore", "wScore").exit_code == 0


def test_builds_part_where_one_alone_locks_up(walker_rom, replay, tmp_path):
    replay.write_text("10 b")
    result = gbcore("diff", walker_rom, walker(tmp_path, "new", planted="db $DD"), "--replay", replay)
    assert result.exit_code == 1
    assert result.stdout.startswith("The builds part in frame 10:\nOnly the new build locks up, on the illegal opcode")


def test_a_hang_is_a_difference_unless_both_builds_hang_alike(walker_rom, replay, tmp_path):
    replay.write_text("10 b\nframes 20")
    hang, moved = (walker(tmp_path, name, planted="di\n jr @", padding=name[1:]) for name in ("a", "bnop"))
    result = gbcore("diff", walker_rom, hang, "--replay", replay, "--only", "wX")
    assert result.exit_code == 1 and "frame 10" in result.stdout and "endless loop" in result.stdout
    assert gbcore("diff", hang, moved, "--replay", replay).exit_code == 0
    assert gbcore("diff", hang, walker(tmp_path, "c", planted="db $DD"), "--replay", replay).exit_code == 1


def test_a_replays_state_is_not_forced_on_another_build(walker_rom, replay, tmp_path):
    gbcore("run", walker_rom, "--frames", 10, "--save-state", "a.state")
    replay.write_text("state a.state\n5 a")
    new = walker(tmp_path, "new", points=2)
    assert "build" in refusal("diff", walker_rom, new, "--replay", replay)
    assert "wScore" in gbcore("diff", walker_rom, new, "--replay", replay, "--other-build").stdout


def test_diff_says_what_a_false_rom_is(walker_rom, tmp_path):
    (pointer := tmp_path / "new.gb").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "new.gb is a Git LFS pointer" in refusal("diff", walker_rom, pointer)


def test_moved_code_and_new_variables_are_no_parting(walker_rom, replay, tmp_path):
    new = walker(tmp_path, "new", padding="ds 9, 0", variables="wExtra:: db")
    result = gbcore("diff", walker_rom, new, "--replay", replay)
    assert result.exit_code == 0
    assert result.stdout == "No difference in 60 frames.\nOnly in the new build, and not compared: wExtra\n"


def test_builds_with_nothing_in_common_are_refused(walker_rom, tmp_path):
    (bare := tmp_path / "bare.gb").write_bytes(walker_rom.read_bytes())
    assert "no field in common" in refusal("diff", walker_rom, bare)


@pytest.mark.parametrize("command", ["run", "diff", "explore", "layout"])
def test_help_and_a_missing_argument(command):
    assert gbcore(command, "--help").stdout.startswith("Usage:") and "Missing argument" in gbcore(command).stderr


def test_plain_pygame_is_named_as_the_trouble(walker_rom, tmp_path):
    (tmp_path / "pygame.py").write_text("")
    command = [sys.executable, "-m", "gbcore", "play", walker_rom]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2 and result.stderr.startswith("error: The window needs pygame-ce")


def test_seeds():
    assert parse_seeds("1-3, 7") == [1, 2, 3, 7]
    for text in ("", "5-1", "a", "-1", "0-99999999999"):
        with pytest.raises(InvalidValueError):
            parse_seeds(text)


def test_the_snapshots_of_every_frame_are_not_taken_for_one(walker_rom, replay):
    (stored := Path("test_boss.wram")).write_bytes(encode_frames(GameBoy(walker_rom).snapshots(replay)))
    assert "is not a snapshot" in refusal("run", walker_rom, "--snapshot", stored)
    assert "holds a snapshot for every frame" in refusal("diff", stored, stored)


@pytest.mark.parametrize("more", [[], ["--wav", "all.wav"]])
def test_an_illegal_opcode_that_stops_a_replays_counter(tmp_path, replay, more):
    replay.write_text("counter wFrame\nframes 60\n20 b")
    result = gbcore("run", walker(tmp_path, planted="db $DD"), "--replay", replay, "--snapshot", "end.wram", *more)
    assert result.exit_code == 1 and "illegal opcode $DD" in result.stderr and Snapshot.load("end.wram")["wFrame"] == 21
