"""Finds where a program keeps a number, by narrowing down all of its RAM."""

from __future__ import annotations

import operator
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, pairwise
from numbers import Integral
from pathlib import Path
from typing import Self

import numpy as np

from gbcore.debug.host import Host
from gbcore.debug.views.lazy import LazySequence
from gbcore.errors import InvalidValueError
from gbcore.files.disk import StrPath, as_path
from gbcore.files.symbols.places import Place, format_place, place
from gbcore.hardware import HRAM, SRAM, WRAM, WRAMX
from gbcore.structs.adding import add_variable
from gbcore.structs.candidates import Candidates, Comparison, Encoding
from gbcore.structs.field import pieces
from gbcore.structs.layout.model import NUMBERS

TYPES = {name: kind for name, kind in NUMBERS.items() if kind.size <= 4 and not (kind.flag or kind.real)}


@dataclass(frozen=True, slots=True)
class Match:
    """A place that may hold the number. `previous` is what it held at the search's last step."""

    bank: int
    address: int
    value: int
    previous: int
    name: str
    """The field that it is part of, if there is one."""

    @property
    def place(self) -> Place:
        return self.bank, self.address

    def __str__(self) -> str:
        return f"{format_place(*self.place)} = {self.value}" + (f" ({self.name})" if self.name else "")


def ram_blocks(gb: Host) -> list[tuple[int, int, int]]:
    """The bank, address and size of each run of RAM."""
    banks = [(bank, WRAMX.start, len(WRAMX)) for bank in range(2, gb.memory.bank_count(WRAMX.start))]
    size = min(gb.rom.cartridge.ram_size, len(SRAM))
    cartridge = [(bank, SRAM.start, size) for bank in range(gb.memory.bank_count(SRAM.start))]
    return [(1, WRAM.start, len(WRAM)), *banks, (0, HRAM.start, len(HRAM)), *cartridge]


class RamSearch(LazySequence[Match]):
    """The places that have met every step so far. A step compares RAM as it is now with RAM at the step before."""

    def __init__(self, gb: Host, type: str = "u8", bcd: bool = False) -> None:
        if not (kind := TYPES.get(type)):
            raise InvalidValueError(f"A search is for one of {', '.join(TYPES)}, not {type!r}.")
        if bcd and kind.signed:
            raise InvalidValueError(f"BCD has no sign; search for u{type[1:]}.")
        self.type, self.bcd = type, bcd
        self.steps: list[str] = []
        """What has been asked so far, in words."""
        self._gb, self._blocks = gb, ram_blocks(gb)
        self._encoding = encoding = Encoding(kind.size, kind.big_endian, kind.signed, bcd)
        self._starts = starts = [0, *accumulate(size for _, _, size in self._blocks)]
        offsets = np.concatenate([np.arange(a, b - kind.size + 1) for a, b in pairwise(starts)])
        self._stages = [Candidates.at(offsets, self._read(), encoding)]

    def _read(self) -> bytes:
        runs = (run for block in self._blocks for run in pieces(*block))
        return b"".join(self._gb.memory.read(address, size, bank) for bank, address, size in runs)

    def _step(self, words: str, compare: Comparison, value: int | None = None) -> Self:
        data = self._read()
        found = self._stages[-1].narrowed(data, self._encoding, compare, value)
        self._stages.append(found.where(self._encoding.fits(data, found.offsets)))
        self.steps.append(words)
        return self

    def changed(self) -> Self:
        return self._step("changed", operator.ne)

    def unchanged(self) -> Self:
        return self._step("unchanged", operator.eq)

    def rose(self, by: int | None = None) -> Self:
        """Keep what has become greater, or greater by just that much."""
        if by is None:
            return self._step("rose", operator.gt)
        return self._step(f"rose by {_whole(by)}", lambda now, before: now - before == by)

    def fell(self, by: int | None = None) -> Self:
        """Keep what has become less, or less by just that much."""
        if by is None:
            return self._step("fell", operator.lt)
        return self._step(f"fell by {_whole(by)}", lambda now, before: before - now == by)

    def equal(self, value: int) -> Self:
        """Keep what holds that number now."""
        size, _, signed, bcd = self._encoding
        count = (100 if bcd else 256) ** size
        least = -count // 2 if signed else 0
        if not least <= _whole(value) < least + count:
            raise InvalidValueError(
                f"{'BCD in ' * bcd}{self.type} holds {least} to {least + count - 1}, not {value}; "
                "search for another type."
            )
        return self._step(f"= {value}", operator.eq, value)

    def undo(self) -> Self:
        """Take back the last step."""
        if not self.steps:
            raise InvalidValueError("The search has no step to undo.")
        del self._stages[-1], self.steps[-1]
        return self

    def move_to(self, gb: Host) -> bool:
        """Go on with another machine, such as the same game opened again, if that has the same RAM."""
        if same := ram_blocks(gb) == self._blocks:
            self._gb = gb
        return same

    def __len__(self) -> int:
        return len(self._stages[-1].offsets)

    def _make(self, index: int) -> Match:
        gb, (offsets, values) = self._gb, self._stages[-1]
        block = bisect_right(self._starts, offset := int(offsets[index])) - 1
        bank, address = self._blocks[block][0], self._blocks[block][1] + offset - self._starts[block]
        data = b"".join(gb.memory.read(at, size, b) for b, at, size in pieces(bank, address, self._encoding.size))
        where = place(bank, address)
        named = not gb.fields.layout.by_address and gb.fields.around(*where)
        value = int(self._encoding.read(data, np.arange(1))[0])
        return Match(*where, value, int(values[index]), gb.fields.describe(*where) if named else "")

    def __repr__(self) -> str:
        shown = ", ".join(map(str, self[:5])) + ", ..." * (len(self) > 5)
        return f"<RamSearch of {len(self):,}{': ' * bool(self)}{shown}>"

    def name(self, name: str, match: Match | None = None, layout: StrPath | None = None) -> Path:
        """Add a match, by default the only one, to the ROM's layout file or another, and give that file's path."""
        if match is None and len(self) != 1:
            raise InvalidValueError(f"The search has {len(self):,} matches; narrow it to one, or say which to name.")
        gb, where = self._gb, (match or self[0]).place
        path = as_path(layout, "a layout file") if layout else gb.files.find(gb.rom)[1] or gb.rom.beside(".layout.toml")
        if path is None:
            raise InvalidValueError("This ROM came from no file, so it has no layout file; give one with layout=.")
        add_variable(path, gb.symbols, gb.cgb, name, self.type, where, "In BCD" * self.bcd)
        return path


def _whole(number: object) -> int:
    if not isinstance(number, Integral) or abs(int(number)) >> 40:
        raise InvalidValueError(f"A search takes a whole number that fits its type, not {number!r}.")
    return int(number)
