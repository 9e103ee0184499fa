"""Ours and the two peers behind one interface: hold these buttons, and run frames with one call each.

An earlier commit's gbcore runs this too, so it keeps to what every release has.
"""

import io
import itertools
import sys
import tempfile
import time
import warnings

import numpy as np
from PIL import Image

from gbcore import GameBoy
from gbcore.core import BUTTONS

STRETCH = 100  # frames that are timed together
# Other work on the machine inflates a long stretch's wall time most. Windows counts CPU time too coarsely.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


def is_cgb(rom):
    return bool(rom.read_bytes()[0x143] & 0x80)


class Ours:
    def __init__(self, rom, output=True):
        self.gb, self.output = GameBoy(rom.read_bytes()), output

    def run(self, buttons, frames):
        self.gb.buttons = buttons
        tick, output = self.gb.tick, self.output
        for _ in range(frames):
            tick(1, output, output)

    def picture(self):
        return self.gb.screen.image.convert("RGB")


class Gambaterm:
    SAMPLES = 35112  # in a frame

    def __init__(self, rom, output=True):
        from gambaterm.libgambatte import GB

        self.saves = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.gb = GB()
        self.gb.set_save_directory(self.saves.name)
        flags = GB.LoadFlag.NO_BIOS | GB.LoadFlag.READONLY_SAV | (GB.LoadFlag.CGB_MODE if is_cgb(rom) else 0)
        if self.gb.load(str(rom), flags):
            raise ValueError(f"gambaterm refuses {rom}")
        self.video = np.zeros((144, 160), np.uint32)
        self.audio = np.zeros((2 * self.SAMPLES, 2), np.int16)

    def run(self, buttons, frames):
        self.gb.set_input(buttons >> 4 | (buttons & 15) << 4)
        run_for, video, audio = self.gb.run_for, self.video, self.audio
        for _ in range(frames):
            run_for(video, 160, audio, self.SAMPLES)

    def picture(self):
        return Image.frombytes("RGB", (160, 144), self.video.tobytes(), "raw", "BGRX")


class RealPyBoy:
    BOOT_FRAMES = 64

    def __init__(self, rom, output=True):
        from pyboy import PyBoy

        self.gb = PyBoy(io.BytesIO(rom.read_bytes()), window="null", cgb=is_cgb(rom), log_level="CRITICAL")
        self.gb.tick(self.BOOT_FRAMES, False, False)
        self.held, self.output = 0, output

    def run(self, buttons, frames):
        for bit, name in enumerate(BUTTONS):
            if (buttons ^ self.held) >> bit & 1:
                (self.gb.button_press if buttons >> bit & 1 else self.gb.button_release)(name)
        self.held = buttons
        tick, output = self.gb.tick, self.output
        for _ in range(frames):
            tick(1, output, output)

    def picture(self):
        return self.gb.screen.image.convert("RGB")


def play(player, buttons):
    """The seconds that it takes."""
    runs = [(held, len(list(frames))) for held, frames in itertools.groupby(buttons)]
    start = clock()
    for held, frames in runs:
        player.run(held, frames)
    return clock() - start


def time_script(kind, output, rom, script):
    """The seconds of each stretch of the script's second part, and the last picture."""
    warnings.simplefilter("ignore")
    player = kind(rom, output)
    before, timed = script
    play(player, before)
    return [play(player, timed[start : start + STRETCH]) for start in range(0, len(timed), STRETCH)], player.picture()
