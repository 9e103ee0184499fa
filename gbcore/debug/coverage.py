"""Which routines ran."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from gbcore.debug.host import Host
from gbcore.debug.places import program_of
from gbcore.files.symbols.places import Place
from gbcore.program.routines import find_bodies


@dataclass(frozen=True, slots=True)
class RoutineCoverage:
    """How many of a routine's instructions ran."""

    name: str
    bank: int
    address: int
    executed: int
    instructions: int


@dataclass(frozen=True)
class Coverage:
    """The places of the instructions that ran. `a | b` merges two runs of one program."""

    _gb: Host = field(repr=False)
    executed: frozenset[Place] = field(repr=False)

    @classmethod
    def of(cls, gb: Host, executed: Iterable[Place]) -> Coverage:
        """The coverage of `gb`'s program if these places ran."""
        return cls(gb, frozenset((bank, address) for bank, address in executed))

    def __or__(self, other: Coverage) -> Coverage:
        return Coverage(self._gb, self.executed | other.executed)

    @cached_property
    def routines(self) -> dict[str, RoutineCoverage]:
        """Each routine in ROM by name, in order of place. Labels of data are left out."""
        routines, bodies = find_bodies(program_of(self._gb), self.executed)
        found = {}
        for start, body in bodies.items():
            ran = sum((start[0], address) in self.executed for address in body.addresses)
            found[routines.name(start)] = RoutineCoverage(routines.name(start), *start, ran, len(body.addresses))
        return found

    @property
    def missed(self) -> list[str]:
        """The routines of which nothing ran."""
        return [name for name, routine in self.routines.items() if not routine.executed]

    @property
    def summary(self) -> str:
        """The totals, in one line."""
        routines = self.routines.values()
        ran, total = sum(each.executed for each in routines), sum(each.instructions for each in routines)
        return f"{len(routines) - len(self.missed)} of {len(routines)} routines and {ran} of {total} instructions ran"

    def __str__(self) -> str:
        lines = [
            f"{each.executed / each.instructions:4.0%} {each.executed:5}/{each.instructions:<5} {each.name}"
            for each in sorted(self.routines.values(), key=lambda each: each.executed / each.instructions)
            if each.executed < each.instructions
        ]
        return "\n".join([*lines, self.summary])
