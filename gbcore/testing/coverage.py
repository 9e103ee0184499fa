"""Adds up the code that each ROM ran, over tests and over pytest-xdist's workers."""

from typing import Any

from gbcore.debug import Coverage
from gbcore.gameboy import GameBoy


class CoverageLog:
    """The places run in each ROM that has symbols."""

    def __init__(self) -> None:
        self._programs: dict[tuple[str, str], tuple[bytes, set[tuple[int, int]]]] = {}
        """By the ROM's name and symbol file: its bytes, and the banks and addresses that were run."""

    def add(self, gb: GameBoy) -> None:
        if gb.symbols.sources:
            self.merge([(gb.rom.name, gb.symbols.sources[0], gb.rom.cartridge.data, gb.debug.coverage().executed)])

    def dump(self) -> list[Any]:
        """Plain data for `merge`, which can pass between processes."""
        return [(*key, rom, list(places)) for key, (rom, places) in self._programs.items()]

    def merge(self, dumped: list[Any]) -> None:
        for name, symbols, rom, places in dumped:
            self._programs.setdefault((name, symbols), (rom, set()))[1].update(places)

    def report(self) -> str:
        tables = [
            f"{name}\n{Coverage.of(GameBoy(rom, symbols=symbols), places)}"
            for (name, symbols), (rom, places) in sorted(self._programs.items())
        ]
        return "\n\n".join(tables) or "No test ran a ROM that has symbols."
