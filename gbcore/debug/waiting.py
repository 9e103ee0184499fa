"""Tells whether a program has done its frame's work, and only waits for the next."""

from collections.abc import Callable

from gbcore.debug.host import Host
from gbcore.program.opcodes import OPCODES, Flow
from gbcore.program.routines import INTERRUPTS

_LONGEST_LOOP = 16  # bytes
_HALT = 0x76
_PREFIX = 0xCB
_BIT_TESTS = range(0x40, 0x80)
# What may stand in a loop that changes nothing: nop, halt, di, ei, loads of A and HL, and tests of A.
_LOOKS = {0x00, _HALT, 0xF3, 0xFB, 0x0A, 0x1A, 0x21, 0xF0, 0xF2, 0xFA, 0x0F, 0x1F, 0x07, 0x17, 0x3C, 0x3D, 0xD6, 0xE6}
_LOOKS |= {0xEE, 0xF6, 0xFE, *range(0x78, 0x80), *range(0x90, 0x98), *range(0xA0, 0xC0)}
_READS = {0x0A, 0x1A, 0x7E, 0xF0, 0xF2, 0xFA, 0xA6, 0xB6, 0xBE, _PREFIX}


def waiting_test(gb: Host) -> Callable[[], bool]:
    """A quick test of whether the machine is at a `halt`, or in a short loop that only looks at memory."""
    registers, memory = gb.register_file, gb.memory
    known: dict[tuple[int, int], bool] = {}

    def is_waiting() -> bool:
        if registers.halted:
            return True
        if (pc := registers.PC) in INTERRUPTS:  # the interrupt that ends the wait has only just been taken
            pc = memory[registers.SP] | memory[(registers.SP + 1) & 0xFFFF] << 8
        if (place := (memory.bank_at(pc), pc)) not in known:
            start = max(0, min(pc - _LONGEST_LOOP, 0x10000 - 3 * _LONGEST_LOOP))
            code = memory.read(start, 3 * _LONGEST_LOOP)
            known[place] = code[pc - start - 1] == _HALT or _polls(code, start, pc)
        return known[place]

    return is_waiting


def _polls(code: bytes, start: int, pc: int) -> bool:
    """Whether `pc` is in a loop of `code`, which lies at `start`, that reads memory and changes nothing."""
    at, target, opcodes = pc, None, set()
    while 0 <= at - start <= len(code) - 3:
        data = code[at - start : at - start + 3]
        opcode = OPCODES[data[0]]
        following = at + (2 if data[0] == _PREFIX else opcode.size)
        if opcode.flow in (Flow.BRANCH, Flow.JUMP):
            if target is None and opcode.value(data, at) <= pc:
                following = target = opcode.value(data, at)
            elif opcode.flow is Flow.JUMP:
                return False
        elif not (data[1] in _BIT_TESTS if data[0] == _PREFIX else data[0] in _LOOKS):
            return False
        opcodes.add(data[0])
        if (at := following) >= pc and target is not None:
            return at == pc and ((target == pc and len(opcodes) == 1) or not opcodes.isdisjoint(_READS))
    return False
