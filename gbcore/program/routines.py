"""Which of a program's labels are routines, and which instructions belong to each."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from gbcore.files.symbols.places import Place, area, format_place, place
from gbcore.files.symbols.table import Symbols
from gbcore.hardware import ROM, ROM0, ROMX, WRAM
from gbcore.program.image import Program
from gbcore.program.opcodes import OPCODES, Flow

INTERRUPTS = {0x40 + 8 * bit: name for bit, name in enumerate(("VBlank", "STAT", "timer", "serial", "joypad"))}
"""The interrupts, by vector."""
VECTORS = {(0, vector): f"({name} vector)" for vector, name in INTERRUPTS.items()}
"""What each interrupt's vector is called if it has no label."""
_UNLIKELY = frozenset((0x00, 0x10, 0x49, 0x5B, 0x64, 0x6D, 0x7F, 0x3B, 0x33))
"""Opcodes that are common in data and rare in code: `nop`, `stop`, loads that do nothing, `inc sp`, `dec sp`."""


def is_local(label: str) -> bool:
    """Whether a label marks a place inside a routine, in the manner of RGBDS, WLA-DX or SDCC."""
    return any(mark in label.removeprefix(".") for mark in ".@$")  # GBDK's `.memset` is a routine


@lru_cache(maxsize=8)
def global_labels(symbols: Symbols) -> dict[Place, str]:
    """The labels that may begin a routine, in order of place. One whose name is taken has its place added."""
    named = {at: [name for name in names if not is_local(name)] for at, names in symbols.by_place.items()}
    labels: dict[str, Place] = {}
    for at, names in named.items():
        if names:
            labels[f"{names[0]} ({format_place(*at)})" if names[0] in labels else names[0]] = at
    return {at: name for name, at in labels.items()}


class Routines:
    """Divides memory among the global labels and some further `entries`, such as the targets of calls."""

    def __init__(self, symbols: Symbols, entries: Iterable[Place] = ()) -> None:
        self.names = {(0, 0x100): "(entry point)", **global_labels(symbols)}
        for at in entries:
            if at in VECTORS:
                self.names.setdefault(at, VECTORS[at])
            elif not symbols.nearest(*at):
                self.names.setdefault(at, format_place(*at))
        self._starts = sorted(self.names)

    def start_of(self, at: Place) -> Place:
        """Where the routine that holds a place begins; with no label before it, where its part of memory does."""
        first = at[0], area(at[1]).start
        index = bisect_right(self._starts, at)
        return max(first, self._starts[index - 1]) if index else first

    def name(self, start: Place) -> str:
        return self.names.get(start) or format_place(*start)

    def end_of(self, start: Place) -> int:
        """The address at which the next routine begins."""
        index = bisect_right(self._starts, start)
        return min([(start[0], area(start[1]).stop), *self._starts[index : index + 1]])[1]


labelled_routines = lru_cache(maxsize=8)(Routines)
"""A program's routines, by its labels alone."""


class Body:
    """The instructions of a routine that can be reached from its start and from those that ran."""

    def __init__(self, symbols: Symbols, start: Place, code: bytes, ran: frozenset[int]) -> None:
        self._symbols, (self._bank, self._first), self._code = symbols, start, code + b"\0\0"
        self._end = end = self._first + len(code)
        self.addresses: set[int] = set()
        self.exits: set[Place] = set()
        """The places outside it that it calls, jumps to or runs on into."""
        self._names_something = False
        waiting = [*ran, self._first]
        while waiting:
            address = waiting.pop()
            if not self._first <= address < end:
                self.exits.add(self._place(address))
            elif address not in self.addresses:
                waiting += self._take(address, trusted=address in ran)

    def _place(self, address: int) -> Place:
        return place(self._bank if address in area(self._first) else 0, address)

    def _may_go_to(self, address: int) -> bool:
        """Code goes within itself, to a label, to a vector, or into a bank that it has mapped."""
        if self._first <= address <= self._end or self._symbols.names_at(*self._place(address)):
            return True
        if (self._first in ROM0 and address in ROMX) or (address < 0x40 and address % 8 == 0):
            return True
        nearest = self._symbols.nearest(*self._place(address))
        return abs(address - self._first) < 0x100 and nearest is not None and nearest[1] < 0x10

    def _take(self, address: int, trusted: bool) -> list[int]:
        """Add the instructions up to the next call or jump, unless they make no sense. Gives where they lead."""
        taken, leads, named, ends = [], [], False, False
        while address < self._end and address not in self.addresses and not ends:
            data = self._code[address - self._first : address - self._first + 3]
            opcode = OPCODES[data[0]]
            value = opcode.value(data, address)
            goes = opcode.flow in (Flow.BRANCH, Flow.JUMP, Flow.CALL)
            sensible = opcode.flow is not Flow.ILLEGAL and data[0] != 0xFF and (not goes or self._may_go_to(value))
            if not (sensible or trusted):
                return []
            taken.append(address)
            leads += [value] if goes else []
            named |= opcode.size == 3 and len(taken) <= 8 and (goes or value >= WRAM.start) and self._is_named(value)
            ends = opcode.flow not in (Flow.NEXT, Flow.BRANCH)
            address += opcode.size
        if not ends or (opcode.flow is Flow.CALL and address < self._end):  # a last call need not return
            leads.append(address)
        unlikely = sum(self._code[each - self._first] in _UNLIKELY for each in taken)
        if not trusted and (address > self._end or (4 * unlikely > len(taken) and not named)):
            return []
        self.addresses.update(taken)
        self._names_something |= named
        return leads

    def _is_named(self, address: int) -> bool:
        return bool(self._symbols.names_at(*self._place(address)))

    @cached_property
    def looks_like_code(self) -> bool:
        """Symbols do not tell code from data. Code makes sense, and either uses labels or fills its room and ends."""
        if self._names_something or not self.addresses:
            return self._names_something
        last = max(self.addresses) - self._first
        opcode = OPCODES[self._code[last]]
        rest = self._code[last + opcode.size : -2]
        filled = not rest.strip(b"\xff") or not rest.strip(b"\0") or self._is_named(self._end - len(rest))
        return filled and opcode.flow in (Flow.RETURN, Flow.JUMP)


_known_body = lru_cache(maxsize=4096)(Body)  # the panel asks twice a second, and few routines have run anything new


def _body(program: Program, start: Place, end: int, ran: Iterable[int] = ()) -> Body:
    return _known_body(program.symbols, start, program.memory.read(start[1], end - start[1], start[0]), frozenset(ran))


def find_bodies(program: Program, executed: Collection[Place]) -> tuple[Routines, dict[Place, Body]]:
    """The routines in ROM: labels whose code ran, or looks like code, or is reached by code that does."""
    labelled = labelled_routines(program.symbols)
    vectors = [(at, labelled.start_of(at)) for at in VECTORS if at in executed]
    entered = [at for at, start in vectors if at[1] not in _body(program, start, at[1] + 3).addresses]
    routines = Routines(program.symbols, entered)
    ran: dict[Place, set[int]] = {}
    for bank, address in executed:
        ran.setdefault(routines.start_of((bank, address)), set()).add(address)
    candidates = {
        start: _body(program, start, routines.end_of(start), ran.get(start, ()))
        for start in global_labels(program.symbols)
        if start[1] in ROM and start[0] < program.memory.bank_count(ROMX.start)
    }
    waiting = [start for start, body in candidates.items() if start in ran or body.looks_like_code]
    bodies: dict[Place, Body] = {}
    while waiting:
        start = waiting.pop()
        if start not in bodies and start in candidates and candidates[start].addresses:
            bodies[start] = candidates[start]
            waiting += bodies[start].exits
    return routines, dict(sorted(bodies.items()))
