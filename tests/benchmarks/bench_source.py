"""Source lines: how soon a project is ready for its first breakpoint."""

import random
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import isaac
from gbcore import GameBoy
from tests.benchmarks.harness import Row, race
from tests.rgbds import assemble

LINES_A_FILE = 1000
MACRO = "MACRO load_pair\n    ld \\1, (\\2) << 8 | (\\3)\nENDM\n"
OPEN = "import sys, gbcore; gb = gbcore.GameBoy(sys.argv[1]); lines = gb.source_lines; "
FIRST_BREAK = OPEN + "gb.debug.break_at(lines.resolve(sys.argv[2], int(sys.argv[3]))[1][0])"
EVERY_LINE = OPEN + "assert sum(len(lines.code_lines(path)) for path in lines.paths) > 1000"


def part(number, chance):
    """A file whose lines are mostly unlike any other, so that no cache flatters it."""
    lines = [f'SECTION "Part {number}", ROMX']
    for routine in range(LINES_A_FILE // 10):
        name, value = f"Part{number}Step{routine}", partial(chance.randrange, 256)
        lines += [f"DEF {name.upper()} EQU {value()}", f"{name}:: ; does step {routine}", f"    ld a, {name.upper()}"]
        lines += [f"    load_pair bc, {value()}, {value()}", ".loop", f"    ld [$C000 + {value()} * 16 + {routine}], a"]
        lines += [f"    cp {value()} ; the limit", "    jr nz, .loop", f"    call {name}", "    ret"]
    return "\n".join(lines) + "\n"


def large_project(folder, files=100, main="Main: jr Main"):
    chance = random.Random(1)
    for number in range(files):
        Path(folder, f"part{number}.asm").write_text(part(number, chance))
    includes = "".join(f'INCLUDE "part{number}.asm"\n' for number in range(files))
    return assemble(f"{main}\n{MACRO}{includes}", folder, mapper=0x19)


def python(script, *arguments):
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)


def rows():
    if not shutil.which("rgbasm"):
        return
    with tempfile.TemporaryDirectory() as folder:
        hurt = GameBoy(isaac.ROM).debug.source_at("HurtIsaac")
        projects = {
            "Isaac": (isaac.ROM, hurt.path, str(hurt.line)),
            "100,000 lines": (large_project(folder), "part77.asm", "40"),
        }
        for name, arguments in projects.items():
            first, every = race(*(partial(python, each, *arguments) for each in (FIRST_BREAK, EVERY_LINE)), repeats=3)
            yield Row(f"From Python's start to the first breakpoint, {name}", first, "the limit", 2, 1)
            yield Row(f"The same, to the places of every line, {name}", every, "the first", first)
