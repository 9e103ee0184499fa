"""Chooses among the symbol files beside a ROM."""

import os
from contextlib import nullcontext, suppress
from pathlib import Path

from gbcore.errors import SymbolError
from gbcore.files.rom import Rom, find_companions
from gbcore.files.symbols.formats import FORMATS, format_of
from gbcore.files.symbols.staleness import check_against_rom, stale_one
from gbcore.files.symbols.table import (
    SymbolFile,
    Symbols,
    is_assembler_listing,
    read_symbol_file,
    shared_symbols,
    warned,
)

SUFFIXES = tuple(dict.fromkeys(each.suffix for each in reversed(FORMATS)))
"""Those of symbol files. Of two lists of labels that are equally full, the one whose suffix is first is read."""


def find_symbols(rom: str | os.PathLike[str]) -> list[Path]:
    """The files beside a ROM that may hold its symbols."""
    found = find_companions(rom, *SUFFIXES)
    return [found[suffix] for suffix in SUFFIXES if suffix in found]


def symbols_of(rom: Rom, named: Path | None = None) -> Symbols:
    """The symbols in the file `named`, or else in those beside the ROM. Raises if they are of another build."""
    files = [read_symbol_file(named)] if named else _choose(rom, find_symbols(rom.path) if rom.path else [])
    symbols = shared_symbols(tuple(files))
    while len(symbols.files) > 1 and (stale := _stale_detail(rom, symbols)):
        symbols = shared_symbols(tuple((file.name, file.text) for file in symbols.files if file is not stale))
    if symbols.files:
        check_against_rom(symbols.files[0], rom)
    return warned(symbols)


def _choose(rom: Rom, paths: list[Path]) -> list[tuple[str, str]]:
    """The fullest list of labels, and then the files that add to it."""
    lists: list[tuple[str, str]] = []
    details = []
    for path in paths:
        spare = bool(lists) and path.suffix.lower() == ".map"  # SDCC's cuts names short, and games have other maps
        with suppress(SymbolError) if spare else nullcontext():
            file = read_symbol_file(path)
            if format_of(file[1]).adds_detail:
                details.append(file)
            elif not spare and not is_assembler_listing(file[1]):
                lists.append(file)
    if len(lists) > 1:
        first, second = (shared_symbols((file,)).files[0] for file in lists[:2])
        loser = stale_one(first, second, rom) or min(second, first, key=lambda file: len(file.data.labels))
        lists = [lists[1] if loser is first else lists[0]]
    return lists + details


def _stale_detail(rom: Rom, symbols: Symbols) -> SymbolFile | None:
    """A further file that is left from another build. If it is the list of labels that is, that is an error."""
    main, *details = symbols.files
    for detail in details:
        if (stale := stale_one(main, detail, rom)) is main:
            raise SymbolError(
                f"{main.name} is left from another build of {rom.name}: it disagrees with {detail.name}. "
                "Link again so that both are written, or delete it."
            )
        if stale:
            return stale
    return None
