"""Tells a game from other games in a way that outlasts a rebuild."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from gbcore.files.cartridge import HEADER_END, Cartridge
from gbcore.files.rom import Rom

_SAMPLE_SIZE = 4
_SAMPLES = 32
# The share of the samples that a rebuild must have: under another file name, and under the same.
_LEAST_SHARES = (1 / 3, 1 / 8)
_TITLE = re.compile(rb"[ -~]*(?:\0|\Z)")  # a ROM that rgbfix has not seen may have code there
_UNTITLED = re.compile(rf"(\S*?)\s*\(untitled\s*((?:[0-9a-f]{{{2 * _SAMPLE_SIZE}}}){{0,{_SAMPLES}}})\)", re.IGNORECASE)


@dataclass(frozen=True)
class GameIdentity:
    """A game's title. For one with none, its file's name and short `samples` from all over its ROM."""

    name: str
    samples: bytes | None = None

    @classmethod
    def of(cls, rom: Rom) -> Self:
        title = _title(rom.cartridge)
        return cls(title) if title else cls(_file_name(rom), _samples(rom.cartridge.data))

    @classmethod
    def parse(cls, text: str) -> Self:
        """From what `str` gives."""
        if untitled := _UNTITLED.fullmatch(text):
            return cls(unquote(untitled[1]), bytes.fromhex(untitled[2]))
        return cls(unquote(text))

    def __str__(self) -> str:
        if self.samples is None:
            return quote(self.name, safe=" !&'+,:?")
        return f"{quote(self.name)} (untitled {self.samples.hex()})".lstrip()

    def matches(self, rom: Rom) -> bool:
        """Whether a ROM is some build of this game. Samples count wherever they have moved to."""
        if (title := _title(rom.cartridge)) or self.samples is None:
            return self.samples is None and title == self.name
        samples = [self.samples[at : at + _SAMPLE_SIZE] for at in range(0, len(self.samples), _SAMPLE_SIZE)]
        found = sum(sample in rom.cartridge.data for sample in samples)
        return found >= len(samples) * _LEAST_SHARES[bool(self.name) and self.name == _file_name(rom)]


def _title(cartridge: Cartridge) -> str:
    return cartridge.title if _TITLE.match(cartridge.data[0x134:0x143]) else ""


def _file_name(rom: Rom) -> str:
    path = rom.beside("")
    return path.name.encode(errors="replace").decode() if path else ""


def _samples(data: bytes) -> bytes:
    """Evenly spread over what is not padding or plain, since any ROM has those."""
    import numpy as np

    count = (len(data) - HEADER_END) // _SAMPLE_SIZE
    pieces = np.frombuffer(data, np.uint8, count * _SAMPLE_SIZE, HEADER_END).reshape(count, _SAMPLE_SIZE)
    different = 1 + np.count_nonzero(np.diff(np.sort(pieces)), axis=1)
    pieces = pieces[different >= _SAMPLE_SIZE - 1]
    return bytes(pieces[np.linspace(0, len(pieces) - 1, min(len(pieces), _SAMPLES)).astype(int)])
