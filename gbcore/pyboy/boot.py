"""Stands in for PyBoy's boot ROM, which only lets time pass, so that a script meets the same frames."""

from gbcore.core import FRAME_DOTS
from gbcore.files.states.pyboy_state import BOOT_FRAMES, DOT_OFFSET
from gbcore.gameboy import GameBoy
from gbcore.hardware import Register

_ENTRY_POINT = 0x100
_LINE = 145
# The CPU's clock, the dot and the divider as PyBoy reaches the entry point: on a DMG, a CGB, and a CGB in DMG mode.
_ARRIVALS = ((4507360, 112, 0xC6E0), (4507420, 172, 0xC71C), (4507436, 188, 0xC72C))


class Boot:
    """Holds a machine at its entry point for 64 frames. They count in its `frame_count`, so a state keeps them."""

    def __init__(self, gb: GameBoy, simulated: bool) -> None:
        self._gb, self._simulated = gb, simulated
        self._cycles, self._dot, self._divider = _ARRIVALS[gb.cgb and (1 if gb.rom.cartridge.cgb else 2)]
        self.left = 0
        self.resume()

    def resume(self) -> None:
        """Go on from the machine's present state."""
        gb = self._gb
        self.left = 0
        if self._simulated and gb.dots == 0 and gb.register_file.PC == _ENTRY_POINT:
            self.left = max(0, BOOT_FRAMES - gb.frame_count)
            gb._set_phase(_LINE, self._dot + DOT_OFFSET, self._divider)

    def wait(self) -> None:
        """Let one frame pass."""
        self.left -= 1
        self._gb.frame_count += 1

    def cycles(self) -> int:
        """CPU clocks since power-on, those of the boot included."""
        if self.left:
            return self._gb.frame_count * FRAME_DOTS
        return self._gb.cycles + self._cycles * self._simulated


def set_divider(gb: GameBoy, value: int) -> None:
    """Make DIV read `value`."""
    double_speed = gb.cgb and gb.rom.cartridge.cgb and gb.memory[Register.KEY1] >> 7
    gb.set_fields({"timer.origin": gb.dots - (value << 8 >> double_speed)})
