"""Symbols as PyBoy's two dictionaries."""

from functools import cached_property
from pathlib import Path

from gbcore.errors import SymbolError
from gbcore.files.symbols import table as symbols
from gbcore.gameboy import GameBoy


def _has_labels(path: Path) -> bool:
    try:
        return bool(symbols.load_symbols(path).labels)
    except SymbolError:  # nobody asked for this file
        return False


class Symbols:
    """Each emulator has dictionaries of its own, which a script may add to."""

    def __init__(self, gb: GameBoy) -> None:
        self._gb = gb

    @cached_property
    def _loaded(self) -> symbols.Symbols:
        """The machine's symbols, over those of every other file beside the ROM that PyBoy would merge."""
        path, own = self._gb.rom.path, self._gb.symbols
        names = [stem + suffix for suffix in (".map", ".sym") for stem in (path.stem, path.name)] if path else []
        others = [path.with_name(name) for name in names if path]
        others = [file for file in others if file.is_file() and str(file) not in own.sources and _has_labels(file)]
        return symbols.load_symbols(*others, *own.sources) if others else own

    @cached_property
    def by_name(self) -> dict[str, tuple[int, int]]:
        return dict(self._loaded.labels)

    @cached_property
    def by_place(self) -> dict[int, dict[int, list[str]]]:
        banks: dict[int, dict[int, list[str]]] = {}
        for name, (bank, address) in self._loaded.labels.items():
            banks.setdefault(bank, {}).setdefault(address, []).append(name)
        return banks

    def lookup(self, name: str) -> tuple[int, int]:
        if found := self.by_name.get(name) or self._loaded.get(name):
            return found
        raise ValueError(f"Symbol not found: {name}")
