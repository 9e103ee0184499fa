"""The hardware registers by name, and what their bits mean."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class IoRegister:
    """`parts` lists the bit-fields as `name:high-low` or `name:bit`."""

    address: int
    name: str
    purpose: str
    parts: str = ""
    cgb_only: bool = False

    def decode(self, value: int) -> dict[str, int]:
        """The value of each bit-field."""
        fields = {}
        for part in self.parts.split():
            name, _, bits = part.partition(":")
            high, low = int(bits[0]), int(bits[-1])
            fields[name] = (value & (2 << high) - 1) >> low
        return fields


_INTERRUPTS = "joypad:4 serial:3 timer:2 stat:1 vblank:0"
_DUTY = "duty:7-6"
_ENVELOPE = "volume:7-4 rising:3 pace:2-0"
_CONTROL = "timed:6"
_SHADES = "0:1-0 1:3-2 2:5-4 3:7-6"
_INDEX = "increment:7 index:5-0"
_LCDC = "on:7 win_map:6 win:5 tiles:4 bg_map:3 tall:2 obj:1 bg:0"

IO_REGISTERS = (
    IoRegister(0xFF40, "LCDC", "LCD control", _LCDC),
    IoRegister(0xFF41, "STAT", "LCD status", "lyc_int:6 int2:5 int1:4 int0:3 lyc:2 mode:1-0"),
    IoRegister(0xFF42, "SCY", "Background scroll Y"),
    IoRegister(0xFF43, "SCX", "Background scroll X"),
    IoRegister(0xFF44, "LY", "Current line"),
    IoRegister(0xFF45, "LYC", "Line to compare"),
    IoRegister(0xFF46, "DMA", "OAM DMA source page"),
    IoRegister(0xFF47, "BGP", "Background shades", _SHADES),
    IoRegister(0xFF48, "OBP0", "Object shades 0", _SHADES),
    IoRegister(0xFF49, "OBP1", "Object shades 1", _SHADES),
    IoRegister(0xFF4A, "WY", "Window Y"),
    IoRegister(0xFF4B, "WX", "Window X plus 7"),
    IoRegister(0xFFFF, "IE", "Interrupts enabled", _INTERRUPTS),
    IoRegister(0xFF0F, "IF", "Interrupts requested", _INTERRUPTS),
    IoRegister(0xFF00, "P1", "Joypad; a 0 is selected or pressed", "buttons:5 dpad:4 lines:3-0"),
    IoRegister(0xFF01, "SB", "Serial data"),
    IoRegister(0xFF02, "SC", "Serial control", "busy:7 fast:1 master:0"),
    IoRegister(0xFF04, "DIV", "Divider"),
    IoRegister(0xFF05, "TIMA", "Timer counter"),
    IoRegister(0xFF06, "TMA", "Timer reload"),
    IoRegister(0xFF07, "TAC", "Timer control", "on:2 clock:1-0"),
    IoRegister(0xFF10, "NR10", "Pulse 1 sweep", "pace:6-4 falling:3 step:2-0"),
    IoRegister(0xFF11, "NR11", "Pulse 1 duty and length", _DUTY),
    IoRegister(0xFF12, "NR12", "Pulse 1 envelope", _ENVELOPE),
    IoRegister(0xFF13, "NR13", "Pulse 1 period, write-only"),
    IoRegister(0xFF14, "NR14", "Pulse 1 control", _CONTROL),
    IoRegister(0xFF16, "NR21", "Pulse 2 duty and length", _DUTY),
    IoRegister(0xFF17, "NR22", "Pulse 2 envelope", _ENVELOPE),
    IoRegister(0xFF18, "NR23", "Pulse 2 period, write-only"),
    IoRegister(0xFF19, "NR24", "Pulse 2 control", _CONTROL),
    IoRegister(0xFF1A, "NR30", "Wave DAC", "on:7"),
    IoRegister(0xFF1B, "NR31", "Wave length, write-only"),
    IoRegister(0xFF1C, "NR32", "Wave level", "level:6-5"),
    IoRegister(0xFF1D, "NR33", "Wave period, write-only"),
    IoRegister(0xFF1E, "NR34", "Wave control", _CONTROL),
    IoRegister(0xFF20, "NR41", "Noise length, write-only"),
    IoRegister(0xFF21, "NR42", "Noise envelope", _ENVELOPE),
    IoRegister(0xFF22, "NR43", "Noise clock", "shift:7-4 short:3 divider:2-0"),
    IoRegister(0xFF23, "NR44", "Noise control", _CONTROL),
    IoRegister(0xFF24, "NR50", "Master volume", "left:6-4 right:2-0"),
    IoRegister(0xFF25, "NR51", "Panning", "L1:4 L2:5 L3:6 L4:7 R1:0 R2:1 R3:2 R4:3"),
    IoRegister(0xFF26, "NR52", "Sound status", "on:7 pulse1:0 pulse2:1 wave:2 noise:3"),
    IoRegister(0xFF4D, "KEY1", "Speed switch", "double:7 armed:0", True),
    IoRegister(0xFF4F, "VBK", "VRAM bank", "bank:0", True),
    IoRegister(0xFF70, "SVBK", "WRAM bank", "bank:2-0", True),
    IoRegister(0xFF51, "HDMA1", "VRAM DMA source high, write-only", "", True),
    IoRegister(0xFF52, "HDMA2", "VRAM DMA source low, write-only", "", True),
    IoRegister(0xFF53, "HDMA3", "VRAM DMA target high, write-only", "", True),
    IoRegister(0xFF54, "HDMA4", "VRAM DMA target low, write-only", "", True),
    IoRegister(0xFF55, "HDMA5", "VRAM DMA control", "idle:7 blocks:6-0", True),
    IoRegister(0xFF56, "RP", "Infrared port", "enabled:7-6 dark:1 emitting:0", True),
    IoRegister(0xFF68, "BCPS", "Background palette index", _INDEX, True),
    IoRegister(0xFF69, "BCPD", "Background palette data", "", True),
    IoRegister(0xFF6A, "OCPS", "Object palette index", _INDEX, True),
    IoRegister(0xFF6B, "OCPD", "Object palette data", "", True),
    IoRegister(0xFF6C, "OPRI", "Object priority", "by_x:0", True),
    IoRegister(0xFF76, "PCM12", "Pulse outputs", "pulse1:3-0 pulse2:7-4", True),
    IoRegister(0xFF77, "PCM34", "Wave and noise outputs", "wave:3-0 noise:7-4", True),
)

IO_NAMES = {register.address: f"r{register.name}" for register in IO_REGISTERS}
"""The customary assembler name of each register, by address."""
