"""A case, and the rules by which the suites judge one."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from gbcore import GameBoy
from gbcore.core import FRAME_DOTS

SECOND = 60 * FRAME_DOTS
LD_B_B, LD_C_C = b"\x40", b"\x49"


@dataclass(frozen=True)
class Case:
    """A moment, in `until` and `buttons`, is a number of dots from power-on or the opcode that marks it."""

    name: str
    rom: Path
    model: str
    rule: Callable[[GameBoy], bool | None]
    """Whether the machine shows a pass or a failure, or None while it shows neither."""
    limit: int
    """The dots after which a case with no verdict has failed."""
    until: int | bytes | None = None
    """The one moment at which to judge. Without it the rule is asked after each frame."""
    buttons: tuple[tuple[int | bytes, str, bool], ...] = ()
    """When each button goes down (True) or up."""
    random_ram: int | None = None
    part: str = ""
    """A part of the suite that also gets a score of its own."""

    def run(self):
        """Whether the case passes, and the machine as it was at the verdict."""
        with warnings.catch_warnings(action="ignore"):
            gb = GameBoy(self.rom.read_bytes(), self.model, random_ram=self.random_ram)
            return bool(self._verdict(gb)), gb

    def _verdict(self, gb):
        actions = [(when, partial(gb.button_press if down else gb.button_release, name))
                   for when, name, down in self.buttons]  # fmt: skip
        if self.until is not None:
            actions.append((self.until, gb.request_stop))
        timed = sorted((action for action in actions if isinstance(action[0], int)), key=lambda action: action[0])
        for when, action in actions:
            if isinstance(when, bytes):
                self._hook(gb, when, action)

        output = {"render": not isinstance(self.rule, Byte), "sound": isinstance(self.rule, Sound)}
        while gb.dots < self.limit:
            if timed and timed[0][0] < gb.dots + FRAME_DOTS:
                when, action = timed.pop(0)
                stopped = not gb.run_dots(max(0, when - gb.dots), **output) or when == self.until
                action()
            else:
                stopped = not gb.tick(**output)
            if stopped:
                return self.rule(gb)
            if self.until is None and (verdict := self.rule(gb)) is not None:
                return verdict
        return False

    def _hook(self, gb, opcode, action):
        """A hook runs only where an instruction starts, so each byte with the opcode's value may have one."""
        for offset in np.flatnonzero(np.fromfile(self.rom, np.uint8, 0x8000) == opcode[0]):
            gb.add_hook(offset >> 14, offset, action)


@dataclass(frozen=True)
class Byte:
    """The test leaves its verdict in memory."""

    address: int
    passed: int
    failed: int

    def __call__(self, gb):
        return {self.passed: True, self.failed: False}.get(gb.memory[self.address])


def fibonacci(gb):
    """The test leaves 3, 5, 8, 13, 21 and 34 in the registers."""
    return [getattr(gb.register_file, name) for name in "BCDEHL"] == [3, 5, 8, 13, 21, 34]


class Picture:
    """The screen is within `tolerance` of one of the pictures at every pixel.

    `recolor` turns our RGB into the suite's own colours, and `mode` is the Pillow mode in which the two are compared.
    What is lighter than `white` in a picture counts as white.
    """

    def __init__(self, *paths, recolor=np.asarray, mode="RGB", tolerance=0, white=255):
        self.paths, self.recolor, self.mode, self.tolerance, self.white = paths, recolor, mode, tolerance, white
        self._expected = self._seen = None

    def __call__(self, gb):
        if self._seen == (screen := gb.screen.ndarray.tobytes()):
            return None
        self._seen = screen
        self._expected = self._expected or [self._levels(Image.open(path)) for path in self.paths]
        ours = self._levels(Image.fromarray(self.recolor(gb.screen.ndarray[..., :3]).astype(np.uint8)))
        return any(np.abs(ours - picture).max() <= self.tolerance for picture in self._expected) or None

    def _levels(self, image):
        return np.minimum(np.asarray(image.convert(self.mode), np.int16), self.white)


@dataclass(frozen=True)
class Digits:
    """The screen starts with these hexadecimal digits, in the font that the ROM has at `font`."""

    digits: str
    font: int

    def __call__(self, gb):
        tiles = np.frombuffer(gb.memory.read(self.font, 16 * 16), np.uint8).reshape(16, 16)
        expected = np.unpackbits(tiles[[int(digit, 16) for digit in self.digits], ::2].T, axis=1)
        return np.array_equal(gb.screen.ndarray[:8, : expected.shape[1], 1] < 128, expected)


@dataclass(frozen=True)
class Sound:
    """The last frame is silent, or is not."""

    heard: bool

    def __call__(self, gb):
        # The high-pass filter lets a steady level die away by a step at a time.
        return bool(np.abs(np.diff(gb.sound.ndarray.astype(int), axis=0)).max(initial=0) > 1) == self.heard
