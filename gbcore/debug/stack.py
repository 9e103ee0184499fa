"""The call stack, worked out when it is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass

from gbcore.debug.host import Host
from gbcore.debug.places import locate, program_of
from gbcore.debug.timeline import Timeline
from gbcore.files.symbols.places import area
from gbcore.program.disassembly import decode
from gbcore.program.opcodes import OPCODES, Flow
from gbcore.program.routines import VECTORS

_TRACED_FRAMES = 2
_SCANNED_BYTES = 64


@dataclass(frozen=True, slots=True)
class Call:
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
        return f"{self.routine} {'interrupting' if self.interrupt else 'from'} {self.caller}"


def call_stack(gb: Host, timeline: Timeline) -> list[Call]:
    """The calls under way, the innermost first.

    The last frames are run again an instruction at a time. Older calls are recognised by their return addresses.
    """
    intervals, spare = timeline.intervals(), timeline.spare
    frame = max(timeline.first_frame, gb.frame_count - _TRACED_FRAMES)
    index = timeline.rerun(intervals, frame)
    spare.tracer.follow_calls(True)
    try:
        spare.finish(intervals[index:])
        traced, older = spare.tracer.calls()
    finally:
        spare.tracer.follow_calls(False)
    describe = gb.symbols.describe
    calls = []
    for sp, caller, target, interrupt in reversed(traced):
        routine = VECTORS[target] if target in VECTORS and not gb.symbols.names_at(*target) else describe(*target)
        calls.append(Call(routine, describe(*caller), *caller, sp, interrupt))
    if timeline.from_power_on and frame == 0:
        return calls
    return calls + list(_scan(gb, max(older, gb.register_file.SP)))


def _scan(gb: Host, start: int) -> Iterator[Call]:
    """The words from `start` to the top of the stack that point just past a call."""
    memory = gb.memory
    for sp in range(start, min(start + _SCANNED_BYTES, area(start).stop - 1), 2):
        if start < 0xC000 or gb.symbols.names_at(*locate(gb, sp)):
            return
        after = memory[sp] | memory[sp + 1] << 8
        for size in (3, 1):
            if size <= after < 0x8000:
                code = memory[after - size]
                if OPCODES[code].flow is Flow.CALL and OPCODES[code].size == size and code != 0xFF:
                    caller = locate(gb, after - size)
                    if target := decode(program_of(gb), *caller).target:
                        yield Call(gb.symbols.describe(*target), gb.symbols.describe(*caller), *caller, sp, False)
                    break
