"""Tells when a program can never do anything again."""

from typing import NamedTuple

from gbcore.debug.host import Host
from gbcore.debug.places import at_line
from gbcore.hardware import Register

_HALT = 0x76
_RST_38 = 0xFF
# Instructions that read no memory and change no register but PC: nop, halt, di, ld b,b, ld d,d and the jumps.
_INERT = {0x00, _HALT, 0xF3, 0x40, 0x52, 0x18, 0x20, 0x28, 0x30, 0x38, 0xC3, 0xC2, 0xCA, 0xD2, 0xDA, 0xE9}
_LONGEST_LOOP = 16


class LockUp(NamedTuple):
    """Why a program has stopped for good, and under which label if it has one. `str` gives the place too."""

    cause: str
    label: str | None
    text: str
    bank: int = 0
    address: int | None = None

    def __str__(self) -> str:
        return self.text

    def with_line(self, gb: Host) -> str:
        """As `str`, with the line of source where that is known."""
        return self.text + at_line(gb, self.bank, self.address)


def find_lock_up(gb: Host) -> LockUp | None:
    """The lock-up that the machine is in, if that is certain. A loop that polls is never taken for one."""
    registers, memory = gb.register_file, gb.memory
    if gb.illegal_opcode is not None:
        return _at(gb, f"illegal opcode ${gb.illegal_opcode:02X}", registers.PC)
    if registers.PC == 0x38 and memory[0x38] == _RST_38:
        return LockUp("rst $38", None, "rst $38 calls itself for ever, after a jump into padding")
    enabled = memory[Register.IE] & 0x1F
    if not enabled and registers.halted and memory[last := (registers.PC - 1) & 0xFFFF] == _HALT:
        return _at(gb, "halt with no interrupt enabled", last)
    if (enabled and registers.IME) or memory[registers.PC] not in _INERT:
        return None
    scratch = gb.scratch_copy()
    places: list[int] = []
    for _ in range(_LONGEST_LOOP):
        registers = scratch.register_file
        if scratch.memory[registers.PC] not in _INERT or (enabled and registers.IME):
            return None
        if not registers.halted:
            if places[:1] == [registers.PC]:  # one that has not come to its loop yet has not locked up
                return _at(gb, "endless loop with interrupts off", min(places))
            places.append(registers.PC)
        scratch.step()
    return None


def _at(gb: Host, cause: str, address: int) -> LockUp:
    nearest = gb.symbols.nearest(bank := gb.memory.bank_at(address), address)
    return LockUp(cause, nearest[0] if nearest else None, f"{cause} at {gb.describe(address)}", bank, address)
