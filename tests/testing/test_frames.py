"""`assert gb.snapshots(replay) == wram`."""

import os
import re
import shlex

from gbcore import GameBoy

TEST = """
def test_walk(gameboy, wram):
    assert gameboy.snapshots("walk.replay") == wram

def test_compact(gameboy, wram):
    assert gameboy.snapshots("walk.replay", ignore="wButtons") == wram(compact=True)
"""
BLINK = (
    "ld a, [wFrame]\n cp 20\n jr nz, :+\n ld hl, wScore\n dec [hl]\n: cp 21\n jr nz, :+\n ld hl, wScore\n inc [hl]\n:"
)


def test_what_went_wrong_and_came_right_again_is_found_with_its_line_and_a_state_before_it(project):
    project.write(TEST)
    (project.path / "walk.replay").write_text("frames 60\n5-7 right\n30-31 a\n")
    assert project.run("--snapshot-update")[0] == project.run()[0] == 0
    assert project.stored() == ["test_compact.wramz", "test_walk.wram"]
    rom = project.build(after=BLINK)
    status, output = project.run()
    assert status == 1 and "2 failed" in output and "wScore differs from" in output and "first in frame 20" in output
    line = int(re.search(r"wScore +0 +255 +by Main\S* in frame 20, at walker.asm:(\d+)", output)[1])
    assert rom.with_suffix(".asm").read_text().splitlines()[line - 1].strip() == "dec [hl]"
    gb = GameBoy(rom)
    gb.load_state(
        project.path
        / shlex.split(re.search("To inspect the start of frame 20: (.*)", output)[1], posix=os.name != "nt")[4]
    )
    assert gb.structs.wScore == 0 and gb.tick() and gb.structs.wScore == 255
    assert "2 snapshots updated" in project.run("--snapshot-update")[1] and project.run()[0] == 0


def test_one_kind_of_file_is_not_taken_for_the_other(project):
    (project.path / "walk.replay").write_text("frames 5")
    one, every = "gameboy.snapshot()", 'gameboy.snapshots("walk.replay")'
    for actual, message in ((one, "does not exist"), (every, "does not hold a snapshot"), (one, "holds a snapshot")):
        project.write(f"def test_it(gameboy, wram): assert {actual} == wram")
        assert message in project.run()[1] and project.run("--snapshot-update")[0] == 0
