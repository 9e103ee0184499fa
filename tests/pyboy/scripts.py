"""Runs one script on PyBoy 2.8.1 and on gbcore's layer."""

import functools
import importlib
import inspect
import shutil
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest

from tests.rgbds import assemble, require_rgbds

CARTRIDGES = {
    "mbc1": {"mapper": 0x03, "ram": 3},
    "clock": {"mapper": 0x10, "ram": 3},
    "color": {"mapper": 0x1B, "ram": 3, "cgb": True},
    "rumble": {"mapper": 0x1E, "ram": 3},
    "plain": {"mapper": 0x19},
}
FRAMES, BUTTONS, PASSES, ROM_BYTE, SAVED_BYTE, HIGH_BYTE, REGISTER, LCDC, SEND = range(0xC000, 0xC009)
LOG = 0xC100


@functools.cache
def _built(name):
    require_rgbds()
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("probe.asm").read_text()
    return assemble(source, folder.name, "game", title="PROBE", link=("-p", "255"), **CARTRIDGES[name]), folder


def probe(name, folder):
    """Put probe.asm in a folder, on that cartridge, as game.gb with its symbols."""
    rom = _built(name)[0]
    shutil.copy(rom.with_suffix(".sym"), folder)
    return Path(shutil.copy(rom, folder))


class Side:
    """One of the two packages, and a folder of its own."""

    def __init__(self, package, folder):
        self.package, self.folder = package, folder
        folder.mkdir(exist_ok=True)

    def module(self, name=""):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module(f"{self.package}.{name}".rstrip("."))

    def rom(self, name="mbc1"):
        return str(probe(name, self.folder))

    def open(self, rom, **options):
        return self.module().PyBoy(rom, **{"window": "null", **options})

    def start(self, name="mbc1", **options):
        """An emulator that has reached the probe's main loop."""
        pyboy = self.open(self.rom(name), **options)
        pyboy.tick(82)
        pyboy.tick()  # PyBoy can misdraw the window in the first frame after some that it has not drawn
        while name == "color" and pyboy.memory[FRAMES] < 12:  # a speed switch takes time, but none on PyBoy
            pyboy.tick()
        return pyboy


def attempt(function, *arguments, **options):
    """What a call returns, or the name of what it raises."""
    try:
        return function(*arguments, **options)
    except Exception as error:
        return next(kind.__name__ for kind in type(error).__mro__ if not kind.__module__.startswith("gbcore.errors"))


def _plain(value):
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.name, value.tobytes() if value.size > 2000 else value.tolist()
    return type(value)(map(_plain, value)) if isinstance(value, list | tuple) else value


def _parting(ours, theirs):
    start = max(0, next((n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0) - 60)
    return f"from character {start}\nours:  {ours[start:]:.200}\nPyBoy: {theirs[start:]:.200}"


def differential(script):
    """Make a test of a generator that takes a `Side`: both sides must yield the same values."""

    @functools.wraps(script)
    def test(tmp_path, **parameters):
        if not importlib.util.find_spec("pyboy"):
            pytest.skip("needs PyBoy")
        theirs, ours = (
            [_plain(value) for value in script(Side(package, tmp_path / package), **parameters)]
            for package in ("pyboy", "gbcore.pyboy")
        )
        assert theirs
        for step, (our, their) in enumerate(zip(ours, theirs, strict=True)):
            assert our == their, f"yield {step}: {_parting(repr(our), repr(their))}"

    side, *others = inspect.signature(script).parameters.values()
    test.__signature__ = inspect.Signature([side.replace(name="tmp_path"), *others])
    return test
