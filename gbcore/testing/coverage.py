"""Adds up the code that each ROM ran, over tests and over pytest-xdist's workers."""

import pickle
from typing import Any

from gbcore.debug import Coverage
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy
from gbcore.testing.failures import shown


class CoverageLog:
    """The places run in each ROM that has symbols."""

    def __init__(self) -> None:
        self._programs: dict[object, tuple[bytes, set[Place]]] = {}
        """By the ROM's digest: a pickled machine, which outlasts the ROM's files, and the places that were run."""

    def add(self, gb: GameBoy) -> None:
        if gb.symbols.labels:
            digest = gb.rom.cartridge.digest
            machine = b"" if digest in self._programs else pickle.dumps(gb.scratch_copy())
            self.merge([(digest, machine, gb.debug.coverage().executed)])

    def dump(self) -> list[Any]:
        """Plain data for `merge`, which can pass from a worker to the run that started it."""
        return [(digest, machine, list(places)) for digest, (machine, places) in self._programs.items()]

    def merge(self, dumped: list[Any]) -> None:
        for digest, machine, places in dumped:
            self._programs.setdefault(digest, (machine, set()))[1].update(places)

    def report(self) -> str:
        programs = [(pickle.loads(machine), places) for machine, places in self._programs.values()]
        tables = [f"{shown(gb.rom.name)}\n{Coverage.of(gb, places)}" for gb, places in programs]
        return "\n\n".join(sorted(tables)) or "No test ran a ROM that has symbols."
