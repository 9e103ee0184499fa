"""The call stack, read from the marks that every machine keeps on its return addresses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder, Located
from gbcore.debug.places import here, locate
from gbcore.files.symbols.places import Place
from gbcore.hardware import HRAM, ROM0, ROMX, WRAM
from gbcore.program.opcodes import OPCODES, Flow
from gbcore.program.routines import VECTORS, labelled_routines

_JP_HL = 0xE9
_LONGEST_UNNAMED = 0x400
"""How far a routine is taken to reach if no label says."""
_LARGEST_FRAME = 256
"""Two return addresses that are further apart are on different stacks, unless one call led to the other."""
_INLINE_ARGUMENTS = range(1, 9)
"""By how much a routine may advance its return address, past what follows the call. GBDK's banked calls do."""


@dataclass(frozen=True, slots=True)
class Call(Located):
    """A call of `routine`, or an interrupt, that has not returned. Its return address is at `sp`.

    It came from the instruction at `bank` and `address`, which `caller` names.
    """

    routine: str
    caller: str
    bank: int
    address: int
    sp: int
    interrupt: bool

    def __str__(self) -> str:
        return self._with_source(f"{self.routine} {'interrupting' if self.interrupt else 'from'} {self.caller}")


class _Frame(NamedTuple):
    sp: int
    caller: Place
    target: Place | None
    interrupt: bool = False


def stack_end(sp: int) -> int:
    """Where the RAM that holds the stack ends."""
    return next((area.stop for area in (WRAM, HRAM) if sp in area), sp)


def call_stack(gb: Host, tracer: Tracer) -> list[Call]:
    """The calls under way, the innermost first."""
    describe, calls = gb.symbols.describe, []
    for sp, caller, target, interrupt in _Unwinder(gb, tracer).frames():
        unnamed = target in VECTORS and not gb.symbols.names_at(*target)
        routine = "(unknown)" if not target else VECTORS[target] if unnamed else describe(*target)
        calls.append(Call(routine, describe(*caller), *caller, sp, interrupt, _find_line=LineFinder.at(gb, *caller)))
    return calls


class _Unwinder:
    def __init__(self, gb: Host, tracer: Tracer) -> None:
        self._gb, self._tracer, self._routines = gb, tracer, labelled_routines(gb.symbols)
        self._inside = here(gb)  # where the call that is looked for has got to
        self._next = gb.register_file.SP  # the first byte of the stack that belongs to no inner call

    def frames(self) -> Iterator[_Frame]:
        end = stack_end(self._next)
        for sp, vector, banks in self._tracer.return_addresses(self._next, end):
            frame = self._marked(sp, vector, banks)
            yield from self._unmarked(frame.sp, frame)
            if not self._holds(frame.target) and self._ends_before(sp):
                return
            yield self._take(frame)
        yield from self._unmarked(end - 1, None)

    def _take(self, frame: _Frame) -> _Frame:
        """A call of `jp hl` is one of the routine that this has led to."""
        jumps_on = frame.target and frame.target[1] in ROM0 and self._gb.memory[frame.target[1]] == _JP_HL
        if jumps_on and self._inside != frame.target and self._gb.symbols.nearest(*self._inside):
            frame = frame._replace(target=self._routines.start_of(self._inside))
        self._inside, self._next = frame.caller, frame.sp + 2
        return frame

    def _holds(self, start: Place | None) -> bool:
        """Whether the routine that begins there is the one that is running."""
        bank, address = self._inside
        if not start or start[0] != bank or not self._routines.start_of(self._inside)[1] <= start[1] <= address:
            return False
        return bool(self._gb.symbols.nearest(*start)) or address - start[1] < _LONGEST_UNNAMED

    def _ends_before(self, sp: int) -> bool:
        """Whether the stack's top comes first, so that what is at `sp` is another stack's."""
        label = self._gb.symbols.nearest(*locate(self._gb, sp))
        return sp - self._next > _LARGEST_FRAME or (label is not None and label[1] <= sp - self._next)

    def _word(self, sp: int) -> int:
        return int.from_bytes(self._gb.memory.read(sp, 2), "little")

    def _marked(self, sp: int, vector: int | None, congruent: Iterable[int]) -> _Frame:
        memory, after = self._gb.memory, self._word(sp)
        mapped, count = memory.bank_at(ROMX.start), memory.bank_count(ROMX.start)
        banks = sorted((bank for bank in congruent if bank < count), key=lambda bank: bank != mapped) or [mapped]
        if vector is not None:
            return _Frame(sp, self._place(banks[0], after), (0, vector), True)
        return next(self._calls_before(sp, after, banks), _Frame(sp, self._place(banks[0], after), None))

    def _place(self, rom_bank: int, address: int) -> Place:
        return (rom_bank, address) if address in ROMX else locate(self._gb, address)

    def _calls_before(self, sp: int, after: int, rom_banks: Iterable[int]) -> Iterator[_Frame]:
        """The calls that may end at an address."""
        for bank in rom_banks:
            for size in (3, 1) if after >= 3 else (1,) if after else ():
                start = after - size
                code = self._gb.memory.read(start, size, bank if start in ROMX and after - 1 in ROMX else None)
                if (opcode := OPCODES[code[0]]).flow is Flow.CALL and opcode.size == size:
                    yield _Frame(sp, self._place(bank, start), self._place(bank, opcode.value(code, start)))

    def _unmarked(self, stop: int, outer: _Frame | None) -> Iterator[_Frame]:
        """Return addresses that were pushed again after a routine had moved them on, or came with a foreign state."""
        mapped = self._gb.memory.bank_at(ROMX.start)
        banks = [outer.target[0], mapped] if outer and outer.target and outer.target[1] in ROMX else [mapped]
        sp = self._next
        while sp < min(stop, self._next + _LARGEST_FRAME) and not (outer and self._holds(outer.target)):
            unknown = self._tracer.is_unknown(sp)
            if not (outer or unknown or sp < self._next + 16) or self._ends_before(sp):
                return
            word = self._word(sp)
            for extra in (0,) if unknown else _INLINE_ARGUMENTS:
                frames = self._calls_before(sp, word - extra, banks) if word > extra else ()
                found = (each for each in frames if self._holds(each.target) or (unknown and self._is_likely(each)))
                if frame := next(found, None):
                    yield self._take(frame)
                    break
            sp = max(sp + 1, self._next)

    def _is_likely(self, frame: _Frame) -> bool:
        """A call that jumped on to another routine has at least to be where a return address is expected."""
        return frame.sp == self._next and frame.target != (0, 0x38)
