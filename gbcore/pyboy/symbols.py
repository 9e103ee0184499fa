"""Symbols as PyBoy's two dictionaries."""

from functools import cached_property
from pathlib import Path

from gbcore.files.disk import StrPath
from gbcore.files.symbols import find_symbols, load_symbols
from gbcore.gameboy import GameBoy


class Symbols:
    """The given file's labels, with those of the files beside the ROM. Each emulator has dictionaries of its own."""

    def __init__(self, gb: GameBoy, given: StrPath | None) -> None:
        beside = find_symbols(gb.rom.path) if given and gb.rom.path else []
        self._loaded = load_symbols(*beside, Path(given)) if given and beside else gb.symbols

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
