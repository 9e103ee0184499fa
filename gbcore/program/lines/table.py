"""A program's source lines, whichever toolchain built it."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

from gbcore.errors import InvalidValueError, UnknownNameError
from gbcore.files.disk import StrPath
from gbcore.files.rom import Rom
from gbcore.files.symbols.formats import SDCC, WLA_DX
from gbcore.files.symbols.places import Place, place
from gbcore.files.symbols.table import SymbolFile, Symbols
from gbcore.files.text import did_you_mean
from gbcore.program.lines import wla
from gbcore.program.lines.assembly.table import AssemblyLines
from gbcore.program.lines.c_macros import Macro, setting_macros
from gbcore.program.lines.files import SourceFiles
from gbcore.program.lines.sdcc import DebugFile
from gbcore.program.lines.spans import LineTable, SourceLine, Span, SpanIndex

_ALL_LINES = range(1, 1 << 31)
_FURTHEST_MOVE = 40  # lines that a breakpoint may move down, to one that has code
_Result = TypeVar("_Result")


class SourceLines:
    """Nothing is read until it is asked for, and a source file that is saved again is read again.

    `folders` hold the source. By default they are the ROM's folder and the project around it.
    """

    def __init__(self, rom: Rom, symbols: Symbols, folders: Sequence[Path] | None = None) -> None:
        self._rom, self._symbols, self._folders = rom, symbols, folders
        self._macros: dict[Path, dict[str, Macro]] = {}
        self._edited: set[Path] = set()  # the files that have changed since they were first read

    def at(self, bank: int, address: int) -> SourceLine | None:
        """The line that made a byte, or None where that is not certain."""
        span = self.span_at(bank, address)
        return span.source if span else None

    def span_at(self, bank: int, address: int) -> Span | None:
        """The bytes around one that the same use of a line made: an instruction, a macro or a statement of C."""

        def find() -> Span | None:
            spans = next(filter(None, (table.spans_at(place(bank, address)) for table in self._tables)), [])
            return spans[0] if len({span.source for span in spans}) == 1 else None

        span = self._fresh(find)
        return self._fresh(find, span.source.path) if span else None

    @property
    def paths(self) -> list[Path]:
        """The source files that may have lines."""
        return sorted({path for table in self._tables for path in table.paths})

    def find_file(self, name: StrPath) -> Path:
        """The source file that a path, or the end of one, names."""
        paths, exact = self.paths, Path(name).resolve()
        ending = [path for path in self._sources.all_named(os.fspath(name)) if not Path(name).is_absolute()]
        found = [exact] if exact in paths else self._sources.nearest(path for path in ending if path in paths)
        if len(found) > 1:
            raise UnknownNameError(f"{name} may be {found[0]} or {found[1]}; give more of its path.")
        if not found and (exact.is_file() or ending):
            raise UnknownNameError(f"No code of {self._rom.name} is known to come from {name}; {self._advice}.")
        if not found:
            near = did_you_mean(os.fspath(name), (path.name for path in paths))
            raise UnknownNameError(f"There is no source file {name}{near or '; name its folder with sources=.'}")
        return found[0]

    def code_lines(self, path: Path, lines: range = _ALL_LINES) -> dict[int, list[Place]]:
        """The lines of a file that have code, in order, each with the places at which its code begins."""

        def find() -> dict[int, list[Place]]:
            found: dict[int, list[Place]] = {}
            for table in reversed(self._tables):
                spans = sorted(table.spans_of(path, lines), key=lambda span: span.place) if path in table.paths else ()
                entries: dict[int, list[Place]] = {}
                for (bank, address), _, source, offset, _ in spans:
                    if offset is not None:
                        entries.setdefault(source.line, []).append((bank, address + offset))
                found |= entries
            return dict(sorted(found.items()))

        return self._fresh(find, path)

    def resolve(self, name: StrPath, line: int) -> tuple[SourceLine, list[Place]]:
        """Where to break for a line: at it, or at the next that has code if all between are labels or comments."""
        path = self.find_file(name)
        nearby = (self.code_lines(path, range(line, line + count)) for count in (1, _FURTHEST_MOVE))
        found = next(filter(None, nearby), {})
        first = next(iter(found), 0)
        if not found or line < 1 or any(table.lacks_code(path, range(line, first)) for table in self._tables):
            raise InvalidValueError(f"{SourceLine(path, line)} has no code in this build; choose another, or rebuild.")
        return SourceLine(path, first), found[first]

    def text(self, path: Path) -> list[str]:
        """The lines of a source file, as they were when its code was placed."""
        return self._fresh(lambda: self._sources.read(path).split("\n"), path)

    def c_macros(self, path: Path) -> dict[str, Macro]:
        """The macros that may set a variable of a C file: its own, and those of the project's headers."""
        if path not in self._macros:
            self._macros[path] = setting_macros(map(self._sources.read, (*self._sources.with_suffix(".h"), path)))
        return self._macros[path]

    def refresh(self) -> None:
        """Notice a change to any source file, and not only to those that are asked about."""
        if "_sources" in vars(self):
            self._fresh(tuple, *self._sources.followed)

    @cached_property
    def debug_file(self) -> DebugFile | None:
        """The functions of a C program that was built with `--debug`."""
        return DebugFile(self._cdb.text, self._rom.cartridge.data, self._symbols.by_place) if self._cdb else None

    @cached_property
    def _cdb(self) -> SymbolFile | None:
        return next((file for file in self._symbols.files if file.format.suffix == ".cdb"), None)

    @property
    def _advice(self) -> str:
        if not self._symbols.files:
            return "put its symbol file beside it"
        if self._symbols.toolchain is SDCC and not self._cdb:
            return "build it with --debug"
        return "build it again if that file has changed"

    @cached_property
    def _sources(self) -> SourceFiles:
        return SourceFiles(self._rom.path, self._folders)

    @cached_property
    def _tables(self) -> list[LineTable]:
        """The first that knows a place is believed."""
        symbols, rom = self._symbols, self._rom.cartridge.data
        if self.debug_file and self._cdb:
            built = self._sources.saved_at(Path(self._cdb.name))
            return [SpanIndex(self.debug_file.spans(self._sources, built))]
        if symbols.toolchain in (None, SDCC):
            return []
        tables: list[LineTable] = [AssemblyLines(rom, symbols, self._sources)]
        if symbols.toolchain is WLA_DX:
            tables.append(SpanIndex(wla.listed_spans(symbols.files[0].text, rom, self._sources)))
        return tables

    def _fresh(self, find: Callable[[], _Result], *paths: Path) -> _Result:
        """Ask, after reading everything again if one of some files, or one that was being edited, has changed."""
        if "_sources" in vars(self) and (changed := set(filter(self._sources.has_changed, (*paths, *self._edited)))):
            self._edited |= changed
            self._macros.clear()
            for name in ("_sources", "_tables"):
                vars(self).pop(name, None)
        return find()


_known_lines = lru_cache(maxsize=4)(SourceLines)


def source_lines(rom: Rom, symbols: Symbols, folders: tuple[Path, ...] | None) -> SourceLines:
    """A program's lines, which its machines share."""
    lines = _known_lines(rom, symbols, folders)
    lines.refresh()
    return lines
