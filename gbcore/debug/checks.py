"""Checks for mistakes that an emulator would otherwise forgive."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from gbcore.core._core import Hit, HitKind, Tracer
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder, Located
from gbcore.debug.places import Where, data_name, find_field, label_at, locate, places_of
from gbcore.errors import InvalidValueError, UnknownNameError
from gbcore.files.symbols.places import Place, format_place
from gbcore.hardware import VRAM
from gbcore.program.routines import labelled_routines
from gbcore.structs.field import Field
from gbcore.structs.table import FieldTable, field_table

KINDS = ("unwritten", "locked", "stack")
_MAX_FAULTS = 1000
_STACK_GAP = 64
"""How far SP may drop at once, as for a C function's locals, and still be the same stack."""
_NO_MARKS = (
    "Reads of unwritten RAM were not checked after a state was loaded that does not say what has been written. "
    "States of other emulators and of gbcore 0.1.0 do not; play to that moment again, and save a new one."
)
_NO_VARIABLES = "The stack was not checked, since no symbols or layout name any variable."


def kinds_named(names: tuple[str, ...]) -> tuple[str, ...]:
    """The checks with these names. No name, or "all", stands for each."""
    if names in ((), ("all",)):
        return KINDS
    if unknown := [name for name in names if name not in KINDS]:
        raise InvalidValueError(f"There is no check {unknown[0]!r}; the checks are {', '.join(KINDS)}.")
    return names


@dataclass(frozen=True, slots=True)
class Fault(Located):
    """A mistake of one of `KINDS` by the instruction at `bank` and `pc`, under `label`, on the byte at `address`.

    For unwritten RAM, `variable` is what `allow_unwritten` takes to excuse it.
    """

    kind: str
    label: str
    frame: int
    address: int
    bank: int
    pc: int
    message: str
    variable: str = ""
    cycles: int = 0

    def __str__(self) -> str:
        return self._with_source(f"{self.message} (frame {self.frame})")


class Checks:
    """The checks that are on, and the first fault of each kind that each instruction made."""

    def __init__(self, gb: Host, tracer: Tracer) -> None:
        self._gb, self._tracer = gb, tracer
        self.kinds: frozenset[str] = frozenset()
        self._found: list[tuple[Fault, Place | None]] = []  # each with the byte that was never written
        self._reported: set[tuple[str, int, int]] = set()
        self._blind = False
        self._allowed: set[Place] = set()  # bytes of RAM, and the starts of routines
        self._variables: dict[int, Field] = {}

    @property
    def faults(self) -> list[Fault]:
        found = {
            (f.kind, f.bank, f.pc): f
            for f, origin in self._found
            if not (origin and self._excuses(f.bank, f.pc, origin))
        }
        return list(found.values())

    def _excuses(self, bank: int, pc: int, origin: Place) -> bool:
        if not self._allowed:
            return False
        return origin in self._allowed or labelled_routines(self._gb.symbols).start_of((bank, pc)) in self._allowed

    @property
    def unchecked(self) -> dict[str, str]:
        """Why each check that is on could not work, since the faults were last cleared."""
        blind = "unwritten" in self.kinds and (self._blind or not self._tracer.knows_written)
        no_variables = "stack" in self.kinds and not self._variables
        return ({"unwritten": _NO_MARKS} if blind else {}) | ({"stack": _NO_VARIABLES} if no_variables else {})

    def choose(self, kinds: Iterable[str]) -> None:
        """Make these checks and no others."""
        self.kinds = chosen = frozenset(kinds)
        self._variables = self._find_variables() if "stack" in chosen else {}
        self._tracer.check_stack(list(self._variables))
        self._tracer.check_locked("locked" in chosen)
        self._arm()

    def allow(self, names: Iterable[Where | Field]) -> None:
        """Let these variables, and no others, be read before they are written."""
        allowed = {place for name in names for field in self._fields_named(name) for place in places_of(field)}
        if allowed != self._allowed:
            self._allowed = allowed
            self._reported = {(fault.kind, fault.bank, fault.pc) for fault in self.faults}
            self._arm()

    def clear(self) -> None:
        self._found, self._reported, self._blind = [], set(), False
        self._arm()

    def resume(self) -> None:
        """The machine is about to run on from another state."""
        self._blind |= "unwritten" in self.kinds and not self._tracer.knows_written
        self._arm()

    def _arm(self) -> None:
        self._tracer.check_unwritten("unwritten" in self.kinds, self._allowed)
        self._tracer.report_again()

    def _tables(self) -> list[FieldTable]:
        tables = field_table(self._gb.symbols, None, self._gb.cgb), self._gb.fields
        return [table for table in dict.fromkeys(tables) if not table.layout.by_address]

    def _fields_named(self, name: Where | Field) -> list[Field]:
        if not (isinstance(name, str) and ("*" in name or "?" in name)):
            return [find_field(self._gb, name)]
        pattern = name.replace("[", "[[]")
        if found := [field for table in self._tables() for field in table.walk() if fnmatchcase(field.path, pattern)]:
            return found
        raise UnknownNameError(f"No field or label matches {name!r}.")

    def _find_variables(self) -> dict[int, Field]:
        return {
            cell: root
            for table in self._tables()
            for root in table.roots
            if "stack" not in root.name.lower()
            for place in places_of(root)
            if (cell := self._tracer.cell(*place)) >= 0
        }

    def judge(self, hit: Hit) -> Fault | None:
        """The fault that a hit shows, unless it is none or has been reported."""
        gb, at = self._gb, (hit.bank, hit.pc)
        kind = {HitKind.UNWRITTEN: "unwritten", HitKind.PUSH: "stack"}.get(HitKind(hit.kind), "locked")
        if len(self._found) >= _MAX_FAULTS or (kind == "stack" and self._cede_to_stack(hit)):
            return None
        if (kind, *at) in self._reported:
            return None
        origin, variable = None, ""
        if kind == "unwritten":
            origin = self._tracer.place_of(hit.cell if hit.origin < 0 else hit.origin)
            variable, deed = self._variable_at(origin), self._describe_read(hit, origin)
        elif kind == "stack":
            deed = f"pushed the stack into {data_name(gb, *locate(gb, hit.address))}"
        else:
            verb = "wrote" if hit.kind == HitKind.LOCKED_WRITE else "read"
            deed = f"{verb} ${hit.address:04X} while {'VRAM' if hit.address in VRAM else 'OAM'} was locked"
        if origin and self._excuses(*at, origin):
            return None
        facts = kind, label_at(gb.symbols, *at), hit.frame, hit.address, *at, f"{gb.symbols.describe(*at)} {deed}"
        fault = Fault(*facts, variable, hit.cycles, _find_line=LineFinder.at(gb, *at))
        self._found.append((fault, origin))
        self._reported.add((kind, *at))
        return fault

    def _describe_read(self, hit: Hit, origin: Place) -> str:
        name = data_name(self._gb, *origin)
        if hit.origin == hit.cell:
            return f"read {name}, which was never written"
        if hit.origin < 0:
            return f"used {name}, a copy of RAM that was never written"
        return (
            f"used {data_name(self._gb, *self._tracer.place_of(hit.cell))}, a copy of {name}, which was never written"
        )

    def _variable_at(self, place: Place) -> str:
        """The innermost field with a name that holds a byte, or else its address."""
        for table in reversed(self._tables()):
            fields = [each for each in table.around(*place) if not (each.parent and each.parent.is_packed)]
            if named := [each for each in fields if not each.name.startswith("[")]:
                return named[-1].path
        return format_place(*place)

    def _cede_to_stack(self, hit: Hit) -> bool:
        """Whether the byte that was pushed is the stack's own. If so, the variable is no longer guarded there.

        A label with no declared size seems to reach over a stack that follows it with no label of its own.
        """
        if not (variable := self._variables.get(hit.cell)):
            return True
        end = hit.cell + variable.address + variable.size - hit.address
        if not variable.guessed or hit.address == variable.address or self._tracer.pushed(end, _STACK_GAP):
            return False
        first = end - variable.size
        self._variables = {cell: each for cell, each in self._variables.items() if not first < cell < end}
        self._tracer.check_stack(list(self._variables))
        self._tracer.report_again()
        return True
