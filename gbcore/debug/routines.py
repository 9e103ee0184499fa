"""Which of a program's labels are routines, and which instructions belong to each."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from gbcore.debug.host import Host, is_local
from gbcore.debug.opcodes import OPCODES, Flow
from gbcore.files.symbol_formats import Place
from gbcore.files.symbols import Symbols, area, format_place

_VECTORS = {0x40: "VBlank", 0x48: "STAT", 0x50: "timer", 0x58: "serial", 0x60: "joypad"}
_UNLIKELY = frozenset((0x00, 0xFF, 0x10, 0x49, 0x5B, 0x64, 0x6D, 0x7F, 0x3B, 0x33))
"""Opcodes that are common in data and rare in code: padding, `stop`, loads that do nothing, `inc sp`, `dec sp`."""


@lru_cache(maxsize=8)
def global_labels(symbols: Symbols) -> dict[Place, str]:
    """The labels that may begin a routine, in order of place."""
    named = {place: [name for name in names if not is_local(name)] for place, names in symbols.by_place.items()}
    return {place: names[0] for place, names in named.items() if names}


class Routines:
    """Divides memory among the global labels and some further `entries`, such as the targets of calls."""

    def __init__(self, symbols: Symbols, entries: Iterable[Place] = ()) -> None:
        self.names = {(0, address): f"({name} vector)" for address, name in _VECTORS.items()}
        self.names |= {(0, 0x100): "(entry point)", **global_labels(symbols)}
        self._starts = sorted(self.names)
        for place in entries:
            if place not in self.names and (not symbols.labels or self.start_of(place)[1] == area(place[1]).start):
                self.names[place] = format_place(*place)
        self._starts = sorted(self.names)

    def start_of(self, place: Place) -> Place:
        """Where the routine that holds a place begins; with no label before it, where its part of memory does."""
        first = place[0], area(place[1]).start
        index = bisect_right(self._starts, place)
        return max(first, self._starts[index - 1]) if index else first

    def name(self, start: Place) -> str:
        return self.names.get(start) or format_place(*start)

    def end_of(self, start: Place) -> int:
        """The address at which the next routine begins."""
        index = bisect_right(self._starts, start)
        return min([(start[0], area(start[1]).stop), *self._starts[index : index + 1]])[1]


class Body:
    """The instructions of a routine that can be reached from its start and from `seeds`."""

    def __init__(self, gb: Host, start: Place, end: int, seeds: Iterable[int] = ()) -> None:
        bank, first = start
        code = gb.memory.read(first, end - first, bank) + b"\0\0"
        self.addresses: set[int] = set()
        self.exits: set[Place] = set()
        """The places outside it that it calls, jumps to or runs on into."""
        unlikely, broken, ends = 0, False, False
        waiting = [first, *seeds]
        while waiting:
            address = waiting.pop()
            if not first <= address < end:
                self.exits.add((bank if address in area(first) else 0, address))
            elif address not in self.addresses:
                self.addresses.add(address)
                data = code[address - first : address - first + 3]
                opcode = OPCODES[data[0]]
                unlikely += data[0] in _UNLIKELY
                broken |= opcode.flow is Flow.ILLEGAL
                ends |= opcode.flow in (Flow.RETURN, Flow.JUMP, Flow.CALL) and data[0] != 0xFF
                if opcode.flow in (Flow.BRANCH, Flow.JUMP, Flow.CALL) and data[0] != 0xFF:
                    waiting.append(opcode.value(data, address))
                if opcode.flow in (Flow.NEXT, Flow.BRANCH, Flow.CALL) and data[0] != 0xFF:
                    waiting.append(address + opcode.size)
        last = max(self.addresses)
        rest = code[last - first + OPCODES[code[last - first]].size : end - first]
        filled = not rest.strip(b"\xff") or not rest.strip(b"\0") or gb.symbols.names_at(bank, end - len(rest))
        labelled = all(gb.symbols.names_at(*to) or to[1] >= 0x4000 > first or to[1] < 0x40 for to in self.exits)
        self.looks_like_code = bool(ends and filled and labelled and not broken and 8 * unlikely <= len(self.addresses))
        """Symbols do not tell code from data. Code is legal, ends as routines do, and goes only to labels."""


def find_bodies(gb: Host, executed: Iterable[Place]) -> tuple[Routines, dict[Place, Body]]:
    """The routines in ROM: labels whose code ran, or looks like code, or is called by code that does."""
    routines = Routines(gb.symbols)
    seeds: dict[Place, list[int]] = {}
    for place in executed:
        if place[1] < 0x8000:
            seeds.setdefault(routines.start_of(place), []).append(place[1])
    candidates = {
        start: Body(gb, start, routines.end_of(start), seeds.get(start, ()))
        for start in global_labels(gb.symbols)
        if start[1] < 0x8000 and start[0] < gb.memory.bank_count(0x4000)
    }
    waiting = [start for start, body in candidates.items() if start in seeds or body.looks_like_code]
    bodies: dict[Place, Body] = {}
    while waiting:
        if (start := waiting.pop()) not in bodies:
            body = bodies[start] = candidates[start]
            # What follows a last call may be data: that call need not return.
            following = start[0], routines.end_of(start)
            waiting += [place for place in body.exits if place in candidates and place != following]
    return routines, dict(sorted(bodies.items()))
