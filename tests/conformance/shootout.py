"""The DMG and CGB cases of gbdev/GBEmulatorShootout, and its rule for judging them."""

import runpy
import sys
import types
import warnings
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image

from gbcore import GameBoy

EXTRA_SECONDS = 6
TOLERANCE = 50
FRAMES_PER_SECOND = 60


@dataclass(frozen=True)
class Case:
    name: str
    rom: Path
    model: str
    seconds: float
    expected: tuple[Path, ...]

    @property
    def suite(self):
        return self.name.partition("/")[0]

    def run(self):
        """Whether some frame in time is close to an expected picture at every pixel, and the last frame."""
        pictures = [grey(Image.open(path)) for path in self.expected]
        # Real RAM does not start blank, and BullyGB checks that.
        gb = GameBoy(self.rom.read_bytes(), self.model, random_ram=1)
        seen = None
        with warnings.catch_warnings(action="ignore"):
            for _ in range(int((self.seconds + EXTRA_SECONDS) * FRAMES_PER_SECOND)):
                gb.tick(sound=False)
                if seen != (seen := gb.screen.ndarray.tobytes()):
                    frame = grey(gb.screen.image)
                    if any(np.abs(frame - picture).max() <= TOLERANCE for picture in pictures):
                        return True, gb.screen.image
        return False, gb.screen.image


def grey(image):
    return np.asarray(image.convert("L"), dtype=np.int16)


def cases(outside_roms):
    """The cases that have a ROM and an expected picture. Each suite is a Python file that lists `Test`s."""
    folder = Path(outside_roms, "GBEmulatorShootout", "testroms")

    def describe(name, *, runtime, rom=None, result=None, model="dmg", **_):
        rom = folder / (rom or name)
        results = [result] if isinstance(result, str) else result or [rom.with_suffix(".png")]
        return Case(name, rom, model, runtime, tuple(folder / path for path in results))

    listing = types.ModuleType("test")
    vars(listing).update(Test=describe, DMG="dmg", CGB="cgb", SGB="sgb", PCM="pcm")
    with mock.patch.dict(sys.modules, test=listing):
        found = [case for suite in sorted(folder.glob("*.py")) for case in runpy.run_path(str(suite))["all"]]
    return [case for case in found if case.model != "sgb" and case.rom.exists() and case.expected[0].exists()]
