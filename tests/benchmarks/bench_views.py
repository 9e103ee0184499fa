"""The debugger's views, on the game and on a program that writes to registers without pause in double speed."""

import os
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import isaac
from gbcore import GameBoy
from gbcore.session.session import Session
from gbcore.ui.app import App
from tests.benchmarks.bench_debug import SCREEN_FRAME, fight, play
from tests.benchmarks.harness import Row, race
from tests.rgbds import assemble

BUSY = """
Main:
    ld a, 1
    ldh [$FF4D], a
    stop
    ld a, $F0
    ldh [$FF21], a
    ldh [$FF23], a
    ld sp, $D000
    ld b, 100
Deeper:
    push bc
    dec b
    call nz, Deeper
    ld hl, $FF43
Loop:
    REPT 200
        inc [hl]
    ENDR
    jp Loop
"""
TABS = ("Events", "Sound", "Trace", "Search", "Stack")


def trace(gb, path, form, frames):
    """The seconds for each instruction."""
    path.unlink(missing_ok=True)
    start = time.perf_counter()
    with gb.debug.trace(path, form) as log:
        gb.tick(frames)
    return (time.perf_counter() - start) / log.lines


def python_rows(name, gb, folder):
    debug, chance = gb.debug, random.Random(1)
    questions = {
        "Events of any frame": lambda: debug.events(chance.randrange(gb.frame_count - 500, gb.frame_count)),
        "Waves of any frame": lambda: debug.sound.waves(chance.randrange(gb.frame_count - 500, gb.frame_count)),
        "A RAM search and its first step": lambda: debug.search("u16", bcd=True).unchanged(),
        "The stack": debug.stack,
    }
    for work, ask in questions.items():
        yield Row(f"{work}, {name}", race(ask, calls=5, repeats=3)[0], "six frames", 6 * SCREEN_FRAME, 1)
    for form in ("registers", "labels"):
        seconds = trace(gb, folder / "trace.log", form, 600 if name == "Isaac" else 100)
        yield Row(f"An instruction traced with {form}, {name}", seconds, "a million a second", 1e-6, 1)


def window_rows(name, rom, start):
    with App() as app:
        app.display.sdl.size = 1240, 680
        app.begin(Session(GameBoy(rom), app.messages, start=start, battery=False))
        for tab in (tab for tab in app.game.panel.tabs if tab.title in TABS):
            app.game.panel.turn_to(tab)
            times = []
            for _ in range(200):
                began = time.thread_time()
                app.step()
                times.append(time.thread_time() - began)
            yield Row(f"Window with the {tab.title} tab, {name}", statistics.median(times), "a frame", SCREEN_FRAME, 1)


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        busy_rom = assemble(BUSY, folder, cgb=True, mapper=0x1B, ram=4)
        game, busy = fight("cgb"), GameBoy(busy_rom)
        for gb, run in ((game, partial(play, game, 600)), (busy, partial(busy.tick, 600))):
            gb.debug  # noqa: B018
            run()
        yield from python_rows("Isaac", game, folder)
        yield from python_rows("the busiest frame", busy, folder)
        drivers = {"SDL_AUDIODRIVER": "dummy"} | ({} if os.environ.get("DISPLAY") else {"SDL_VIDEODRIVER": "dummy"})
        with mock.patch("platformdirs.user_config_path", return_value=folder), mock.patch.dict(os.environ, drivers):
            yield from window_rows("Isaac", isaac.ROM, partial(isaac.start_run, seed=7))
            yield from window_rows("the busiest frame", busy_rom, None)
