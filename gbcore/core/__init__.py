"""The compiled emulator core."""

from gbcore.core._core import BUTTONS, FRAME_DOTS, STATE_VERSION, Machine, Mapper, Memory, Registers

__all__ = ["BUTTONS", "FRAME_DOTS", "STATE_VERSION", "Machine", "Mapper", "Memory", "Registers"]
