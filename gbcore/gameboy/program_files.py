"""The files that describe a ROM: its symbols, its layout and its source."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from gbcore import structs
from gbcore.errors import InvalidValueError
from gbcore.files.disk import StrPath, as_path
from gbcore.files.rom import Rom, find_companions
from gbcore.files.symbols.finding import SUFFIXES, find_symbols, symbols_of
from gbcore.files.symbols.table import Symbols
from gbcore.structs.games import layout_for

if TYPE_CHECKING:
    from gbcore.structs.layout.model import Layout

SOURCE_SUFFIXES = (*SUFFIXES, ".layout.toml")
"""The files beside a ROM that describe it."""


class ProgramFiles(NamedTuple):
    """The paths that were given to `GameBoy`, or None where they are looked for around the ROM."""

    symbols: Path | None
    layout: Path | None
    sources: tuple[Path, ...] | None = None

    @classmethod
    def of(cls, symbols: StrPath | None, layout: StrPath | None, sources: StrPath | Iterable[StrPath] | None) -> Self:
        """From the arguments of `GameBoy`."""
        return cls(
            as_path(symbols, "a symbol file").absolute() if symbols else None,
            as_path(layout, "a layout file").absolute() if layout else None,
            None if sources is None else _source_paths(sources),
        )

    def find(self, rom: Rom) -> tuple[list[Path], Path | None]:
        """The symbol files and the layout file that a ROM has."""
        symbols = [self.symbols] if self.symbols else find_symbols(rom.path) if rom.path else []
        if self.layout or not rom.path:
            return symbols, self.layout
        return symbols, find_companions(rom.path, ".layout.toml").get(".layout.toml")

    def load(self, rom: Rom) -> tuple[Symbols, Layout | None]:
        """Read the symbols and the layout."""
        symbols, layout = symbols_of(rom, self.symbols), self.find(rom)[1]
        if layout:
            return symbols, structs.load_layout(layout)
        return symbols, None if symbols.labels else layout_for(rom.cartridge)


def _source_paths(sources: StrPath | Iterable[StrPath]) -> tuple[Path, ...]:
    named = sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    paths = tuple(as_path(each, "a folder of source").absolute() for each in named)
    for path in paths:
        if not path.exists():
            raise InvalidValueError(f"{path} is not there; give the folders that hold the program's source.")
    return paths
