"""A program's labels, by name and by address."""

import os
import re
import warnings
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from gbcore.errors import SymbolError, SymbolWarning, UnknownNameError
from gbcore.files.symbols.data import FileData, SymbolData
from gbcore.files.symbols.formats import Format, Toolchain, format_of
from gbcore.files.symbols.places import Place, area, format_place, place
from gbcore.files.text import did_you_mean, read_text

MAX_BYTES = 64 << 20
MAX_WARNINGS = 20

BANK_MARK = "___func"
END_SUFFIX = re.compile(r"(?:End|[._](?:end|End|END))$")


def _rank(name: str) -> tuple[bool, bool, str]:
    """Puts last the ends of what came before, then local labels and the marks of GBDK's `BANKREF`."""
    return bool(END_SUFFIX.search(name)), "." in name or "@" in name or name.startswith(BANK_MARK), name


class SymbolFile(NamedTuple):
    """One of the files that symbols came from."""

    name: str
    text: str
    format: Format
    data: FileData


def is_assembler_listing(text: str) -> bool:
    """Whether this is the `.sym` that SDCC's assembler leaves beside a ROM, which has no linked addresses."""
    return text[:400].lstrip().startswith("ASxxxx Assembler")


class Symbols(SymbolData):
    """The labels and constants of some symbol files. Machines share one, so it is never changed."""

    def __init__(self, files: tuple[tuple[str, str], ...] = ()) -> None:
        """`files` holds the name and the text of each file."""
        super().__init__()
        self.problems: list[str] = []
        self.files = tuple(self._add(name, text) for name, text in files)

    def _add(self, name: str, text: str) -> SymbolFile:
        if is_assembler_listing(text):
            raise SymbolError(f"{name} is an assembler's listing, with no addresses; use the linker's .noi or .cdb.")
        kind, data = format_of(text), FileData(earlier=self.labels)
        kind.parse(text.split("\n"), data)
        bad = data.bad_lines
        if len(bad) > MAX_WARNINGS and not (data.labels or data.constants):
            raise SymbolError(f"{name} is not a symbol file of RGBDS, WLA-DX or SDCC.")
        self.problems += [f"{name}, line {line}: not a symbol, so left out." for line in bad[:MAX_WARNINGS]]
        self.problems += [f"{name}, {remark}" for remark in data.remarks]
        if not text.strip():
            self.problems.append(f"{name} is empty; build it again.")
        if len(bad) > MAX_WARNINGS:
            self.problems.append(f"{name}: {len(bad) - MAX_WARNINGS} more lines are not symbols.")
        self.merge(data)
        return SymbolFile(name, text, kind, data)

    @property
    def toolchain(self) -> Toolchain | None:
        """What wrote the files, if there are any."""
        return self.files[0].format.toolchain if self.files else None

    @property
    def no_ram_advice(self) -> str:
        """What to tell someone who finds no variables in these symbols."""
        if not self.toolchain:
            return "No symbols were found, so RAM is shown by address. Put a .sym file beside the ROM to see names."
        return (
            f"The symbols in {os.path.basename(self.sources[0])} name no RAM, so it is shown by address. "
            f"{self.toolchain.naming_ram} Or declare the variables, with their addresses, in a layout file."
        )

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the files."""
        return tuple(file.name for file in self.files)

    def __repr__(self) -> str:
        return f"<Symbols: {len(self.labels)} labels from {', '.join(self.sources) or 'no file'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_symbols, (tuple((file.name, file.text) for file in self.files),)

    def __deepcopy__(self, memo: object) -> "Symbols":
        return self

    def get(self, name: str) -> Place | None:
        """The bank and address of a label, if there is one. A C name needs no leading underscore."""
        return self.labels.get(name) or self.labels.get(f"_{name}")

    def lookup(self, name: str) -> Place:
        """The bank and address of a label."""
        if found := self.get(name):
            return found
        if not self.files:
            raise UnknownNameError(f"There is no label {name!r}: put a symbol file beside the ROM, or pass symbols=.")
        if name in self.constants:
            raise UnknownNameError(f"{name!r} is a constant in {self.sources[0]}, not an address.")
        raise UnknownNameError(f"{self.sources[0]} has no label {name!r}{did_you_mean(name, self.labels) or '.'}")

    @cached_property
    def by_place(self) -> dict[Place, tuple[str, ...]]:
        """The labels at each place, in order of place; at one place, the best name comes first."""
        grouped: dict[Place, list[str]] = {}
        for name, where in chain(self.labels.items(), self.namesakes):
            grouped.setdefault(where, []).append(name)
        for names in grouped.values():
            if len(names) > 1:
                names.sort(key=_rank)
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
def shared_symbols(files: tuple[tuple[str, str], ...]) -> Symbols:
    """The symbols of files that have been read. The same names and texts are parsed only once."""
    return Symbols(files)


def read_symbol_file(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's name and text."""
    return os.fspath(path), read_text(path, "symbol", SymbolError, MAX_BYTES)


def load_symbols(*paths: str | os.PathLike[str]) -> Symbols:
    """Read symbol files, with a warning for each line that is not understood. Later files win."""
    return warned(shared_symbols(tuple(map(read_symbol_file, paths))))


def warned(symbols: Symbols) -> Symbols:
    """The symbols, after a warning for each of their problems."""
    for problem in symbols.problems:
        warnings.warn(problem, SymbolWarning, stacklevel=3)
    return symbols
