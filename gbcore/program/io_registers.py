"""The hardware registers that a program uses: what each is for, and what its bits mean."""

from dataclasses import dataclass

from gbcore.hardware import Register


@dataclass(frozen=True, slots=True)
class IoRegister:
    """`parts` lists the bit-fields as `name:high-low` or `name:bit`."""

    address: Register
    purpose: str
    parts: str = ""
    cgb_only: bool = False

    @property
    def name(self) -> str:
        """As Pan Docs has it."""
        return self.address.name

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
    IoRegister(Register.LCDC, "LCD control", _LCDC),
    IoRegister(Register.STAT, "LCD status", "lyc_int:6 int2:5 int1:4 int0:3 lyc:2 mode:1-0"),
    IoRegister(Register.SCY, "Background scroll Y"),
    IoRegister(Register.SCX, "Background scroll X"),
    IoRegister(Register.LY, "Current line"),
    IoRegister(Register.LYC, "Line to compare"),
    IoRegister(Register.DMA, "OAM DMA source page"),
    IoRegister(Register.BGP, "Background shades", _SHADES),
    IoRegister(Register.OBP0, "Object shades 0", _SHADES),
    IoRegister(Register.OBP1, "Object shades 1", _SHADES),
    IoRegister(Register.WY, "Window Y"),
    IoRegister(Register.WX, "Window X plus 7"),
    IoRegister(Register.IE, "Interrupts enabled", _INTERRUPTS),
    IoRegister(Register.IF, "Interrupts requested", _INTERRUPTS),
    IoRegister(Register.P1, "Joypad; a 0 is selected or pressed", "buttons:5 dpad:4 lines:3-0"),
    IoRegister(Register.SB, "Serial data"),
    IoRegister(Register.SC, "Serial control", "busy:7 fast:1 master:0"),
    IoRegister(Register.DIV, "Divider"),
    IoRegister(Register.TIMA, "Timer counter"),
    IoRegister(Register.TMA, "Timer reload"),
    IoRegister(Register.TAC, "Timer control", "on:2 clock:1-0"),
    IoRegister(Register.NR10, "Pulse 1 sweep", "pace:6-4 falling:3 step:2-0"),
    IoRegister(Register.NR11, "Pulse 1 duty and length", _DUTY),
    IoRegister(Register.NR12, "Pulse 1 envelope", _ENVELOPE),
    IoRegister(Register.NR13, "Pulse 1 period, write-only"),
    IoRegister(Register.NR14, "Pulse 1 control", _CONTROL),
    IoRegister(Register.NR21, "Pulse 2 duty and length", _DUTY),
    IoRegister(Register.NR22, "Pulse 2 envelope", _ENVELOPE),
    IoRegister(Register.NR23, "Pulse 2 period, write-only"),
    IoRegister(Register.NR24, "Pulse 2 control", _CONTROL),
    IoRegister(Register.NR30, "Wave DAC", "on:7"),
    IoRegister(Register.NR31, "Wave length, write-only"),
    IoRegister(Register.NR32, "Wave level", "level:6-5"),
    IoRegister(Register.NR33, "Wave period, write-only"),
    IoRegister(Register.NR34, "Wave control", _CONTROL),
    IoRegister(Register.NR41, "Noise length, write-only"),
    IoRegister(Register.NR42, "Noise envelope", _ENVELOPE),
    IoRegister(Register.NR43, "Noise clock", "shift:7-4 short:3 divider:2-0"),
    IoRegister(Register.NR44, "Noise control", _CONTROL),
    IoRegister(Register.NR50, "Master volume", "left:6-4 right:2-0"),
    IoRegister(Register.NR51, "Panning", "L1:4 L2:5 L3:6 L4:7 R1:0 R2:1 R3:2 R4:3"),
    IoRegister(Register.NR52, "Sound status", "on:7 pulse1:0 pulse2:1 wave:2 noise:3"),
    IoRegister(Register.KEY1, "Speed switch", "double:7 armed:0", True),
    IoRegister(Register.VBK, "VRAM bank", "bank:0", True),
    IoRegister(Register.SVBK, "WRAM bank", "bank:2-0", True),
    IoRegister(Register.HDMA1, "VRAM DMA source high, write-only", "", True),
    IoRegister(Register.HDMA2, "VRAM DMA source low, write-only", "", True),
    IoRegister(Register.HDMA3, "VRAM DMA target high, write-only", "", True),
    IoRegister(Register.HDMA4, "VRAM DMA target low, write-only", "", True),
    IoRegister(Register.HDMA5, "VRAM DMA control", "idle:7 blocks:6-0", True),
    IoRegister(Register.RP, "Infrared port", "enabled:7-6 dark:1 emitting:0", True),
    IoRegister(Register.BCPS, "Background palette index", _INDEX, True),
    IoRegister(Register.BCPD, "Background palette data", "", True),
    IoRegister(Register.OCPS, "Object palette index", _INDEX, True),
    IoRegister(Register.OCPD, "Object palette data", "", True),
    IoRegister(Register.OPRI, "Object priority", "by_x:0", True),
    IoRegister(Register.PCM12, "Pulse outputs", "pulse1:3-0 pulse2:7-4", True),
    IoRegister(Register.PCM34, "Wave and noise outputs", "wave:3-0 noise:7-4", True),
)

IO_NAMES = {register.address.value: f"r{register.name}" for register in IO_REGISTERS}
"""The customary assembler name of each register, by address."""
