"""One pass of the window: input, emulation with the timeline, the panel, and presenting the picture.

It opens a real window if there is a display, and else draws with SDL's dummy driver.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

import isaac
from gbcore import GameBoy
from gbcore.session.session import Session
from gbcore.ui.app import App
from tests.benchmarks.harness import Row

BUDGET = 0.004
PASSES = 1200


def enter_fight(gb):
    isaac.start_run(gb, seed=7)
    gb.button_press("right")
    gb.run_until(lambda *_: gb.structs.room.enemies > 0 and gb.structs.game.scene.name == "play", frames=900)
    gb.structs.global_.isaac.dmg = 0  # so that the fight lasts
    gb.debug.freeze("global_.isaac.hp")


def circle_and_shoot(gb):
    gb.buttons = 0x10 | 1 << gb.frame_count // 25 % 4
    return True


def slowest_passes(size, inspecting, lcd):
    """The 99th percentile of the CPU time of a pass, while the whole tree is open and scrolls by."""
    with App() as app:
        app.display.sdl.size = size
        session = Session(GameBoy(isaac.ROM), app.messages, start=enter_fight, driver=circle_and_shoot, battery=False)
        app.begin(session)
        structs = app.game.panel.structs
        structs.tree.open_all()
        app.settings.blending = app.settings.grid = lcd
        if inspecting:
            app.settings.overlays = "boxes and grids"
            structs.selected = session.gb.fields["global_.isaac.x"]
        times = []
        for index in range(PASSES):
            structs.scroll.top = index // 3
            start = time.thread_time()
            app.step()
            times.append(time.thread_time() - start)
    return statistics.quantiles(times, n=100)[98]


def rows():
    drivers = {"SDL_AUDIODRIVER": "dummy"} | ({} if os.environ.get("DISPLAY") else {"SDL_VIDEODRIVER": "dummy"})
    for work, size, inspecting, lcd in (
        ("Window, whole tree open, 99th percentile", (1240, 680), False, False),
        ("The same with overlays, last writer and plot", (1240, 680), True, False),
        ("The same at 1920 x 1080", (1920, 1080), True, False),
        ("The same as it opens on a 4K display", (2480, 1360), True, False),
        ("Window, whole tree open, with blending and the grid", (1240, 680), False, True),
        ("The same at 3840 x 2160", (3840, 2160), False, True),
    ):
        with (
            tempfile.TemporaryDirectory() as config,
            mock.patch("platformdirs.user_config_path", return_value=Path(config)),
            mock.patch.dict(os.environ, drivers),
        ):
            yield Row(work, slowest_passes(size, inspecting, lcd), "budget", BUDGET, target=1)
