"""Tells when a program can never do anything again, although it has run no illegal opcode."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy

_IE = 0xFFFF
_HALT = 0x76
_RST_38 = 0xFF
# Instructions that read no memory and change no register but PC: nop, halt, di, ld b,b, ld d,d and the jumps.
_INERT = {0x00, _HALT, 0xF3, 0x40, 0x52, 0x18, 0x20, 0x28, 0x30, 0x38, 0xC3, 0xC2, 0xCA, 0xD2, 0xDA, 0xE9}
_LONGEST_LOOP = 16


def find_hang(gb: GameBoy) -> str | None:
    """The hang that the machine is in, if that is certain. A loop that polls is never taken for one."""
    registers, memory = gb.register_file, gb.memory
    if registers.PC == 0x38 and memory[0x38] == _RST_38:
        return "rst $38 calls itself for ever, after a jump into padding"
    enabled = memory[_IE] & 0x1F
    if not enabled and registers.halted and memory[last := (registers.PC - 1) & 0xFFFF] == _HALT:
        return f"halt with no interrupt enabled at {gb.describe(last)}"
    if (enabled and registers.IME) or memory[registers.PC] not in _INERT:
        return None
    scratch = gb.scratch_copy()
    places: list[int] = []
    for _ in range(_LONGEST_LOOP):
        registers = scratch.register_file
        if scratch.memory[registers.PC] not in _INERT or (enabled and registers.IME):
            return None
        if not registers.halted:
            if registers.PC in places:
                return f"endless loop with interrupts off at {gb.describe(min(places[places.index(registers.PC) :]))}"
            places.append(registers.PC)
        scratch.step()
    return None
