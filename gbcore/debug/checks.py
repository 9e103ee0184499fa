"""Checks for mistakes that an emulator would otherwise forgive."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from gbcore.core._core import HitKind, Tracer
from gbcore.debug.host import Host
from gbcore.debug.places import data_name, label_at, locate
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import Hit
from gbcore.errors import InvalidValueError
from gbcore.structs.field import Field
from gbcore.structs.table import field_table

KINDS = ("unwritten", "locked", "stack")
_MAX_FAULTS = 1000
_STACK_GAP = 64
"""How far SP may drop at once, as for a C function's locals, and still be the same stack."""


@dataclass(frozen=True, slots=True)
class Fault:
    """A mistake of one of `KINDS` by the instruction at `bank` and `pc`, under `label`, on the byte at `address`."""

    kind: str
    label: str
    frame: int
    address: int
    bank: int
    pc: int
    message: str

    def __str__(self) -> str:
        return f"{self.message} (frame {self.frame})"


class Checks:
    """The checks that are on, and the first fault of each kind that each instruction made."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self.kinds: frozenset[str] = frozenset()
        self.faults: list[Fault] = []
        self._reported: set[tuple[str, int, int]] = set()
        self._variables: dict[int, Field] = {}

    def choose(self, kinds: Iterable[str]) -> None:
        """Make these checks and no others."""
        chosen = frozenset(kinds)
        if unknown := sorted(chosen.difference(KINDS)):
            raise InvalidValueError(f"There is no check {unknown[0]!r}; the checks are {', '.join(KINDS)}.")
        self.kinds = chosen
        self._variables = self._find_variables() if "stack" in chosen else {}
        self._tracer.set_checks("unwritten" in chosen, "locked" in chosen, list(self._variables))
        self.recall_written()

    def clear(self) -> None:
        self.faults.clear()
        self._reported.clear()

    def recall_written(self) -> None:
        """Tell the tracer what has been written. Of a past that was not recorded, assume the best."""
        if "unwritten" in self.kinds:
            past = [interval.log.changes for interval in self._timeline.backwards()]
            self._tracer.set_written(past if self._timeline.from_power_on else None)

    def _find_variables(self) -> dict[int, Field]:
        gb = self._gb
        tables = [table for table in (field_table(gb.symbols, None, gb.cgb), gb.fields) if not table.layout.by_address]
        return {
            cell: root
            for table in tables
            for root in table.roots
            if "stack" not in root.name.lower()
            for bank, start, size in root.pieces
            for address in range(start, start + size)
            if (cell := self._tracer.cell(bank, address)) >= 0
        }

    def judge(self, hit: Hit) -> Fault | None:
        """The fault that a hit shows, unless it is none or has been reported."""
        gb = self._gb
        kind = {HitKind.UNWRITTEN: "unwritten", HitKind.PUSH: "stack"}.get(HitKind(hit.kind), "locked")
        key = (kind, hit.bank, hit.pc)
        if key in self._reported or len(self.faults) >= _MAX_FAULTS or (kind == "stack" and self._is_own_stack(hit)):
            return None
        where, target = gb.symbols.describe(hit.bank, hit.pc), data_name(gb, *locate(gb, hit.address))
        if kind == "unwritten":
            message = f"{where} read {target}, which was never written"
        elif kind == "stack":
            message = f"{where} pushed the stack into {target}"
        else:
            verb = "wrote" if hit.kind == HitKind.LOCKED_WRITE else "read"
            message = f"{where} {verb} ${hit.address:04X} while {'VRAM' if hit.address < 0xA000 else 'OAM'} was locked"
        fault = Fault(kind, label_at(gb.symbols, hit.bank, hit.pc), hit.frame, hit.address, hit.bank, hit.pc, message)
        self._reported.add(key)
        self.faults.append(fault)
        return fault

    def _is_own_stack(self, hit: Hit) -> bool:
        """A label with no declared size seems to reach over a stack that follows it with no label of its own."""
        if not (variable := self._variables.get(hit.cell)):
            return True
        end = hit.cell + variable.address + variable.size - hit.address
        if not variable.guessed or hit.address == variable.address or self._tracer.pushed(end, _STACK_GAP):
            return False
        first = end - variable.size
        self._variables = {cell: each for cell, each in self._variables.items() if not first < cell < end}
        self._tracer.set_checks("unwritten" in self.kinds, "locked" in self.kinds, list(self._variables))
        return True
