"""Adds up the code that each ROM ran, over tests and over pytest-xdist's workers."""

import pickle
from pathlib import Path
from typing import Any

from gbcore.debug import Coverage
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy
from gbcore.observers import making_for
from gbcore.program.lines.spans import SourceLine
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

    def _loaded(self) -> list[tuple[GameBoy, set[Place]]]:
        with making_for("tool"):
            return [(pickle.loads(machine), places) for machine, places in self._programs.values()]

    def lcov(self) -> str:
        """A tracefile of every line that has code, over all the ROMs. A line that ran has the count 1."""
        files: dict[Path, dict[int, bool]] = {}
        for gb, places in self._loaded():
            source = gb.source_lines
            ran = {source.at(*place) for place in places}
            for path in source.paths:
                for line, starts in source.code_lines(path).items():
                    lines = files.setdefault(path, {})
                    lines[line] = lines.get(line) or SourceLine(path, line) in ran or not places.isdisjoint(starts)
        records = []
        for path, lines in sorted(files.items()):
            records += ["TN:", f"SF:{shown(path)}", *(f"DA:{line},{hit:d}" for line, hit in sorted(lines.items()))]
            records += [f"LF:{len(lines)}", f"LH:{sum(lines.values())}", "end_of_record"]
        return "".join(f"{record}\n" for record in records)

    def report(self) -> str:
        tables = [f"{shown(gb.rom.name)}\n{Coverage.of(gb, places)}" for gb, places in self._loaded()]
        return "\n\n".join(sorted(tables)) or "No test ran a ROM that has symbols."
