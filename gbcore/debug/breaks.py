"""A break as plain data, and as it is set on a machine."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from gbcore.core._core import Counter, Formula, Hit, Tracer
from gbcore.debug.anchors import anchor_of, find_line
from gbcore.debug.conditions import compile_condition, field_condition, hit_condition
from gbcore.debug.host import Host
from gbcore.debug.locals import local_operands
from gbcore.debug.messages import show_value
from gbcore.debug.places import Where, code_places, find_field, locate, namesakes, places_of, split_line
from gbcore.debug.scope import ARGUMENTS, NO_NAMES, Compiled, MachineScope, Names
from gbcore.debug.writes import Target, masks_of, targets_of
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place, format_place
from gbcore.hardware import ROM
from gbcore.program.routines import INTERRUPTS
from gbcore.structs.field import Field

if TYPE_CHECKING:
    from gbcore.program.lines.spans import SourceLine

KINDS = ("code", "change", "read", "write", "access", "mapper", "interrupt")


@dataclass(frozen=True, slots=True)
class Break:
    """A break as it can be stored, and set on another build. `kind` is one of `KINDS`.

    `where` is a line, a label, a field, an address, `first..last` or an interrupt. `hit_condition` counts the times
    that `condition` has held. With a `log` text it does not stop. `anchor` is the source around its line.
    """

    kind: str
    where: str = ""
    condition: str = ""
    hit_condition: str = ""
    log: str = ""
    anchor: tuple[str, ...] = ()


class Trap(NamedTuple):
    """What the core waits for: see `Tracer.set_traps`. It may leave its `condition` to Python."""

    kind: str
    first: int
    bits: bytes = b"\xff"
    bank: int | None = None
    condition: Compiled | None = None
    log: tuple[str | Compiled, ...] = ()

    @property
    def formula(self) -> Formula | None:
        return self.condition.formula if self.condition else None


@dataclass(eq=False)
class Breakpoint:
    """A break that is set. `hits` counts its stops, or its messages if it logs."""

    spec: Break
    label: str = ""
    """What it waits for, as the user would name it."""
    places: list[Place] = field(default_factory=list)
    """The instructions before which it stops."""
    source: SourceLine | None = None
    """The line that it is on, which may be after the one that was asked for."""
    function: Callable[..., object] | None = None
    """A condition in Python. Such a break is not stored."""
    hits: int = 0
    remove: Callable[[], None] = field(default=lambda: None, repr=False)
    traps: list[Trap] = field(default_factory=list, repr=False)
    targets: list[Target] = field(default_factory=list, repr=False)
    arrivals: Counter = field(default_factory=Counter, repr=False)
    matches: int = field(default=0, repr=False)
    match_test: Compiled | None = field(default=None, repr=False)

    @property
    def condition(self) -> Callable[..., object] | str:
        """As it was given."""
        return self.function or self.spec.condition

    def describe(self, gb: Host, trap: Trap, hit: Hit) -> str:
        """Why it has stopped the machine."""
        kind, by = self.spec.kind, gb.symbols.describe(hit.bank, hit.pc)
        if kind == "code":
            return f"Breakpoint at {self.label if self.source else by}"
        if kind == "interrupt":
            return f"{INTERRUPTS[hit.address]} interrupt at {by}"
        if kind == "mapper":
            return f"{by} wrote ${hit.new:02X} to the mapper at ${hit.address:04X}"
        name = gb.fields.describe(*locate(gb, hit.address))
        if trap.kind == "read":
            return f"{by} read {hit.new} from {name}"
        return f"{by if hit.by == 'cpu' else 'DMA'} wrote {hit.new} to {name}"


def log_text(gb: Host, trap: Trap, hits: int, hit: Hit) -> str:
    """A log point's text, with its expressions filled in."""
    arguments = hits, hit.new, hit.address
    return "".join(
        part if isinstance(part, str) else show_value(part, part.value(gb.memory, *arguments)) for part in trap.log
    )


def place_break(
    gb: Host,
    tracer: Tracer,
    spec: Break,
    where: Where | Field | range | None = None,
    function: Callable[..., object] | None = None,
) -> Breakpoint:
    """Work out what the core is to wait for, or raise. `where` may stand in for that of `spec`."""
    if spec.kind not in KINDS:
        raise InvalidValueError(f"There is no kind of break {spec.kind!r}; the kinds are {', '.join(KINDS)}.")
    point = Breakpoint(spec, function=function)
    placer = _Placer(gb, tracer, point)
    getattr(placer, spec.kind, placer.access)(spec.where if where is None else where)
    if spec.hit_condition and point.condition:
        point.match_test = hit_condition(gb, spec.hit_condition)
    if not point.source:
        point.spec = replace(spec, where=point.label)
    return point


class _Placer:
    """Has a method for each kind of break."""

    def __init__(self, gb: Host, tracer: Tracer, point: Breakpoint) -> None:
        self._gb, self._tracer, self._point = gb, tracer, point

    def _add(self, trap: Trap, names: Names = NO_NAMES) -> None:
        spec, scope = self._point.spec, MachineScope(self._gb, names, ARGUMENTS)
        condition = trap.condition or (compile_condition(self._gb, spec.condition, names) if spec.condition else None)
        if spec.hit_condition and not self._point.condition:
            condition = hit_condition(self._gb, spec.hit_condition)
        pieces = enumerate(re.split(r"\{([^{}]+)\}", spec.log))
        trap = trap._replace(condition=condition, log=tuple(scope.prepare(x) if n % 2 else x for n, x in pieces))
        _ = trap.formula  # which refuses a condition that is no number
        self._point.traps.append(trap)

    def _add_cells(self, kind: str, masks: Mapping[int, int], condition: Compiled | None = None) -> None:
        first = min(masks)
        bits = bytearray(max(masks) + 1 - first)
        for cell, mask in masks.items():
            bits[cell - first] = mask
        self._add(Trap(kind, first, bytes(bits), condition=condition))

    def code(self, where: Any) -> None:
        gb, point, in_every_bank = self._gb, self._point, False
        if named := split_line(where):
            lines, (name, asked) = gb.source_lines, named
            text = lines.text(lines.find_file(name))
            if (line := find_line(text, asked, point.spec.anchor)) is None:
                raise InvalidValueError(f"The line that was {name}:{asked} is no longer there.")
            point.source, point.places = lines.resolve(name, line)
            point.label, anchor = f"{point.source.path.name}:{point.source.line}", anchor_of(text, point.source.line)
            point.spec = replace(point.spec, where=f"{point.source.path}:{point.source.line}", anchor=anchor)
        elif places := namesakes(gb, where):
            point.places, point.label = places, where.strip()
        else:
            point.places = code_places(gb, where)
            in_every_bank = len(point.places) > 1
            point.label = f"${point.places[0][1]:04X}" if in_every_bank else gb.symbols.describe(*point.places[0])
        for bank, address in point.places[: 1 if in_every_bank else None]:
            names = local_operands(gb, (bank, address)) if point.spec.condition or point.spec.log else {}
            self._add(Trap("code", address, bank=None if in_every_bank else bank), names)

    def change(self, where: Any) -> None:
        """A condition that speaks of some of a struct's members, as `hp < 3` does, waits for those alone."""
        found, point = find_field(self._gb, where), self._point
        point.label, targets, text = found.path, targets_of(self._tracer, found), point.spec.condition
        for target in targets if text else ():
            if condition := field_condition(self._gb, target.field, text):
                point.targets.append(target)
                self._add_cells("change", target.masks, condition)
        if not point.targets:
            point.targets = targets
            self._add_cells("change", masks_of(targets))

    def access(self, where: Any) -> None:
        kind = self._point.spec.kind
        places = self._span(where) or self._variable(where)
        cells = [self._tracer.cell(*place, rom=kind == "read") for place in places]
        if -1 in cells:
            hint = '; for writes to ROM, break on "mapper"' if places[cells.index(-1)][1] in ROM else ""
            raise InvalidValueError(f"{self._point.label} is not in this machine's RAM or registers{hint}.")
        for each in ("read", "write") if kind == "access" else (kind,):
            self._add_cells(each, dict.fromkeys(cells, 0xFF))

    def _variable(self, where: Any) -> list[Place]:
        found = find_field(self._gb, where)
        self._point.label = found.path
        return list(places_of(found))

    def _span(self, where: Any) -> list[Place]:
        """The places of a `range`, or from `first..last`. None for anything else."""
        ends: tuple[Where, ...]
        if isinstance(where, range):
            ends = (where.start, where.stop - 1)
        elif not isinstance(where, str) or len(ends := tuple(end.strip() for end in where.split(".."))) != 2:
            return []
        (bank, first), (last_bank, last) = (locate(self._gb, end) for end in ends)
        if first > last:
            raise InvalidValueError(f"The range {where} is empty; put its lower end first.")
        self._point.label = "..".join(
            end if isinstance(end, str) else format_place(*locate(self._gb, end)) for end in ends
        )
        own_banks = {first >> 12: bank, last >> 12: last_bank}
        banks = {page: own_banks.get(page, self._gb.memory.bank_at(page << 12)) for page in range(16)}
        if first >> 14 == last >> 14 == 1:
            banks = dict.fromkeys(banks, bank)
        return [(banks[address >> 12], address) for address in range(first, last + 1)]

    def mapper(self, where: Any) -> None:
        addresses = [address for _, address in self._span(where) or self._variable(where)] if where != "" else ROM
        if addresses[-1] not in ROM:
            raise InvalidValueError(f"The mapper takes writes from $0000 to $7FFF, not to {self._point.label}.")
        if where != "":
            self._point.label = f"${addresses[0]:04X}..${addresses[-1]:04X}"
        self._add_cells("mapper", dict.fromkeys(addresses, 0xFF))

    def interrupt(self, where: Any) -> None:
        vectors = [vector for vector, name in INTERRUPTS.items() if str(where).lower() in ("", name.lower())]
        if not vectors:
            raise InvalidValueError(f"There is no interrupt {where!r}; they are {', '.join(INTERRUPTS.values())}.")
        self._point.label = INTERRUPTS[vectors[0]] if where else ""
        self._add_cells("interrupt", dict.fromkeys(vectors, 0xFF))
