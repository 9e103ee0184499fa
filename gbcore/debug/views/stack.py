"""What lies on the stack: return addresses, C variables, and words that were pushed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from gbcore.debug.host import Host
from gbcore.debug.locals import read_locals
from gbcore.debug.located import LineFinder, Located
from gbcore.debug.places import here, label_at, locate, program_of
from gbcore.debug.stack import Call, stack_end
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import NO_CODE, latest_writers
from gbcore.files.symbols.places import Place
from gbcore.hardware import HRAM
from gbcore.program.disassembly import decode
from gbcore.program.routines import VECTORS

_OUTERMOST = 32
"""How many bytes are shown past all that is known to be stack, since nothing says where a stack begins."""
_MOST_WRITERS = 64


@dataclass(frozen=True, slots=True)
class StackItem(Located):
    """Some bytes of the stack, which belong to `routine`, `depth` calls out from the one that is running.

    `code` is the call that a return address came from, or the instruction that pushed a word; `source` is its line.
    """

    address: int
    data: bytes
    kind: Literal["return", "interrupt", "variable", "data"]
    name: str
    value: Any
    depth: int = 0
    routine: str = ""
    code: Place | None = None

    @property
    def shown_value(self) -> str:
        return str(self.value) if self.kind == "variable" else f"${self.value:0{2 * len(self.data)}X}"

    def __str__(self) -> str:
        if self.kind == "variable":
            return f"${self.address:04X}  {self.name} = {self.shown_value}"
        return self._with_source(f"${self.address:04X}  {self.shown_value}  {self.name}".rstrip())


def read_stack(gb: Host, timeline: Timeline, calls: list[Call]) -> list[StackItem]:
    """From SP outwards."""
    sp = gb.register_file.SP
    known = {item.address: item for item in (*_variables(gb, timeline, calls), *_return_addresses(gb, calls))}
    end = _end(gb, max((address + len(item.data) for address, item in known.items()), default=sp))
    items, address = [], sp
    while address < end:
        if not (item := known.get(address)):
            data = gb.memory.read(address, 1 if address + 1 in known or address + 1 == end else 2)
            depth = sum(call.sp < address for call in calls)
            item = StackItem(address, data, "data", "", int.from_bytes(data, "little"), depth)
        inside = (calls[item.depth - 1].bank, calls[item.depth - 1].address) if item.depth else here(gb)
        items.append(replace(item, routine=item.routine or label_at(gb.symbols, *inside)))
        address += len(item.data)
    return _with_writers(gb, timeline, items)


def _return_addresses(gb: Host, calls: list[Call]) -> Iterator[StackItem]:
    for depth, call in enumerate(calls):
        data, code = gb.memory.read(call.sp, 2), (call.bank, call.address)
        kind: Literal["return", "interrupt"] = "interrupt" if call.interrupt else "return"
        name = f"{'interrupted' if call.interrupt else 'called from'} {call.caller}"
        value = int.from_bytes(data, "little")
        yield StackItem(call.sp, data, kind, name, value, depth, code=code, _find_line=LineFinder.at(gb, *code))


def _variables(gb: Host, timeline: Timeline, calls: list[Call]) -> Iterator[StackItem]:
    sp = gb.register_file.SP
    for depth in range(len(calls) if gb.source_lines.debug_file else 0):
        found = read_locals(gb, timeline, calls, depth)
        outer = calls[depth + 1].sp if depth + 1 < len(calls) else calls[depth].sp + _OUTERMOST
        for name, field in found.fields.items():
            if sp <= field.address < outer:  # a static variable is elsewhere
                yield StackItem(field.address, field.read_bytes(gb.memory), "variable", name, found[name], depth)


def _end(gb: Host, start: int) -> int:
    """Where the stack is taken to begin: at the next label, or at the end of its RAM."""
    stop = min(start + _OUTERMOST, stack_end(gb.register_file.SP))
    stop -= stop == HRAM.stop and (stop - start) % 2  # a stack from $FFFE leaves that byte unused
    return next((at for at in range(start, stop) if gb.symbols.names_at(*locate(gb, at))), max(start, stop))


def _code_name(gb: Host, bank: int, address: int) -> str:
    """Code at an interrupt's vector is not part of the routine before it."""
    label, vector = gb.symbols.nearest(bank, address), (bank, address & ~7)
    if vector in VECTORS and not (label and address - label[1] >= min(VECTORS)[1]):
        return VECTORS[vector]
    return gb.symbols.describe(bank, address)


def _with_writers(gb: Host, timeline: Timeline, items: list[StackItem]) -> list[StackItem]:
    """Name each plain word after the instruction that stored it."""
    places = {item.address: locate(gb, item.address) for item in items[:_MOST_WRITERS] if item.kind == "data"}
    writers = latest_writers(timeline, places.values())[0] if places else {}
    for index, item in enumerate(items):
        if item.address in places and (code := writers.get(places[item.address])) and code != NO_CODE:
            name = f"{decode(program_of(gb), *code).text} in {_code_name(gb, *code)}"
            items[index] = replace(item, name=name, code=code, _find_line=LineFinder.at(gb, *code))
    return items
