"""`gbcore dap`: how soon a step answers, with all that an editor asks for after it."""

import shutil
import tempfile
import time
from pathlib import Path

import isaac
from tests.benchmarks.bench_source import large_project
from tests.benchmarks.harness import Row
from tests.editor.editor import Editor
from tests.editor.programs import isaac_gets_hurt

LIMIT = 0.05
STEPS = 100
BUSY = """
Main:
    ld hl, $C000
    call Work
    jr Main
Work:
    inc [hl]
    ld a, [hl+]
    and 7
    jr nz, Work
    ret
"""
"""A main loop that never rests, which is the most costly to run again."""


def step(editor, command):
    start = time.perf_counter()
    editor.go(command)
    editor.threads()
    editor.children(editor.scope("Registers"))
    return time.perf_counter() - start


def measure(name, rom, routine, **options):
    editor = Editor.with_process()
    with editor.process:
        editor.open(rom, **options)
        if routine:
            editor.setFunctionBreakpoints(breakpoints=[{"name": routine}])
            editor.go("reverseContinue")
            editor.setFunctionBreakpoints(breakpoints=[])
        editor.stack()
        for command, words in (("stepIn", "into"), ("next", "over"), ("stepBack", "back")):
            times = sorted(step(editor, command) for _ in range(STEPS))
            yield Row(f"A step {words}, {name}: median", times[STEPS // 2], "the limit", LIMIT, 1)
            yield Row(f"A step {words}, {name}: slowest of {STEPS}", times[-1], "the limit", LIMIT, 1)
        editor.disconnect()


def rows():
    with tempfile.TemporaryDirectory() as folder:
        replay, _ = isaac_gets_hurt(Path(folder))
        yield from measure("Isaac", isaac.ROM, "HurtIsaac", replay=replay)
        if shutil.which("rgbasm"):
            replay.write_text("frames 35990\n")
            rom = large_project(folder, main=BUSY)
            yield from measure("100,000 lines, ten minutes in", rom, None, replay=replay)
