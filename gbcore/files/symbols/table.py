"""A program's labels, by name and by address."""

import os
import re
import warnings
from bisect import bisect_right
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from gbcore.errors import SymbolError, SymbolWarning, UnknownNameError
from gbcore.files.disk import open_file
from gbcore.files.rom import find_companions
from gbcore.files.symbols.formats import Place, SymbolData, is_assembler_listing, is_rgbds_map, parse_symbols, place
from gbcore.files.text import decode_text, did_you_mean, read_text

MAX_BYTES = 64 << 20
MAX_WARNINGS = 20
AREA_STARTS = (0x0000, 0x4000, 0x8000, 0xA000, 0xC000, 0xD000, 0xE000, 0xFE00, 0xFEA0, 0xFF00, 0xFF80, 0xFFFF, 0x10000)
"""Where each separately banked or separately built part of the address space begins."""

END_SUFFIX = re.compile(r"(?:End|[._](?:end|End|END))$")


def area(address: int) -> range:
    """The part of the address space that holds `address`."""
    index = bisect_right(AREA_STARTS, address)
    return range(AREA_STARTS[index - 1], AREA_STARTS[index])


def format_place(bank: int, address: int) -> str:
    """`$C000`, or `02:4000` where the bank matters."""
    banked = 0x4000 <= address < 0x8000 or place(bank, address) != place(0, address)
    return f"{bank:02X}:{address:04X}" if banked and bank >= 0 else f"${address:04X}"


class Symbols(SymbolData):
    """The labels and constants of some symbol files. Machines share one, so it is never changed."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(self, files: tuple[tuple[str, str], ...] = ()) -> None:
        """`files` holds the name and the text of each file."""
        super().__init__()
        self._files = files
        self.problems: list[str] = []
        for name, text in files:
            before = len(self.labels) + len(self.constants)
            bad = parse_symbols(text, self)
            if is_assembler_listing(text):
                raise SymbolError(
                    f"{name} is an assembler's listing, with no addresses; use the linker's .noi or .cdb."
                )
            if len(bad) > MAX_WARNINGS and len(self.labels) + len(self.constants) == before:
                raise SymbolError(f"{name} is not a symbol file of RGBDS, WLA-DX or SDCC.")
            self.problems += [f"{name}, line {line}: not a symbol, so left out." for line in bad[:MAX_WARNINGS]]
            if not text.strip():
                self.problems.append(f"{name} is empty; build it again.")
            if len(bad) > MAX_WARNINGS:
                self.problems.append(f"{name}: {len(bad) - MAX_WARNINGS} more lines are not symbols.")

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the files."""
        return tuple(name for name, _ in self._files)

    def __repr__(self) -> str:
        return f"<Symbols: {len(self.labels)} labels from {', '.join(self.sources) or 'no file'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self._files,)

    def __deepcopy__(self, memo: object) -> "Symbols":
        return self

    def get(self, name: str) -> Place | None:
        """The bank and address of a label, if there is one. A C name needs no leading underscore."""
        return self.labels.get(name) or self.labels.get(f"_{name}")

    def lookup(self, name: str) -> Place:
        """The bank and address of a label."""
        if found := self.get(name):
            return found
        if not self._files:
            raise UnknownNameError(f"There is no label {name!r}: put a symbol file beside the ROM, or pass symbols=.")
        if name in self.constants:
            raise UnknownNameError(f"{name!r} is a constant in {self.sources[0]}, not an address.")
        raise UnknownNameError(f"{self.sources[0]} has no label {name!r}{did_you_mean(name, self.labels) or '.'}")

    @cached_property
    def by_place(self) -> dict[Place, tuple[str, ...]]:
        """The labels at each place, in order of place; at one place, the best name comes first."""
        grouped: dict[Place, list[str]] = {}
        for name, where in self.labels.items():
            grouped.setdefault(where, []).append(name)
        for names in grouped.values():
            if len(names) > 1:
                names.sort(key=lambda name: (bool(END_SUFFIX.search(name)), "." in name or "@" in name, name))
        return {where: tuple(grouped[where]) for where in sorted(grouped, key=lambda at: at[0] << 16 | at[1])}

    @cached_property
    def _places(self) -> list[Place]:
        return list(self.by_place)

    def names_at(self, bank: int, address: int) -> tuple[str, ...]:
        """The labels at exactly that place, the best name first."""
        return self.by_place.get(place(bank, address), ())

    def nearest(self, bank: int, address: int) -> tuple[str, int] | None:
        """The last label at or before that place in its part of memory, and how far past it the place is."""
        wanted = place(bank, address)
        if index := bisect_right(self._places, wanted):
            found = self._places[index - 1]
            if found[0] == wanted[0] and address in area(found[1]):
                return self.by_place[found][0], address - found[1]
        return None

    def describe(self, bank: int, address: int) -> str:
        """`Label`, `Label+3`, or else the bank and address."""
        if not (found := self.nearest(bank, address)):
            return format_place(bank, address)
        return f"{found[0]}+{found[1]}" if found[1] else found[0]


@lru_cache(maxsize=8)
def _shared(files: tuple[tuple[str, str], ...]) -> Symbols:
    return Symbols(files)


def load_symbols(*paths: str | os.PathLike[str]) -> Symbols:
    """Read symbol files, with a warning for each line that is not understood. Later files win."""
    symbols = _shared(tuple((os.fspath(path), read_text(path, "symbol", SymbolError, MAX_BYTES)) for path in paths))
    for problem in symbols.problems:
        warnings.warn(problem, SymbolWarning, stacklevel=2)
    return symbols


def find_symbols(rom: str | os.PathLike[str]) -> list[Path]:
    """The symbol files beside a ROM: one list of labels, then RGBDS's map or SDCC's C types if they are there."""
    found = find_companions(rom, ".sym", ".noi", ".map", ".cdb")

    def existing(suffix: str) -> list[Path]:
        return [found[suffix]] if suffix in found else []

    def head(file: Path) -> str:
        with open_file(file) as stream:
            return decode_text(stream.read(200))

    listed = [file for file in existing(".sym") if not is_assembler_listing(head(file))] or existing(".noi")
    maps = [file for file in existing(".map") if not listed or is_rgbds_map(head(file))]
    return listed + maps + existing(".cdb")
