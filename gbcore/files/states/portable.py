"""A machine's state as any emulator can tell it: what a program could see, and the place in the frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gbcore.core import Machine
from gbcore.core._core import CpuMode, set_picture
from gbcore.files.cartridge import Cartridge
from gbcore.hardware import IO, OAM, WAVE_RAM, Model, Register

Writes = Sequence[tuple[int, int]]

# The registers that the core keeps as they are: the field, and the bits that exist.
_REGISTERS = {
    Register.P1: ("joypad.select", 0x30),
    Register.SB: ("serial.data", 0xFF),
    Register.TIMA: ("timer.tima", 0xFF),
    Register.TMA: ("timer.tma", 0xFF),
    Register.TAC: ("timer.tac", 0x07),
    Register.LCDC: ("ppu.lcdc", 0xFF),
    Register.STAT: ("ppu.stat", 0x78),
    Register.SCY: ("ppu.scy", 0xFF),
    Register.SCX: ("ppu.scx", 0xFF),
    Register.LYC: ("ppu.lyc", 0xFF),
    Register.DMA: ("oam_dma.register", 0xFF),
    Register.BGP: ("ppu.bgp", 0xFF),
    Register.OBP0: ("ppu.obp0", 0xFF),
    Register.OBP1: ("ppu.obp1", 0xFF),
    Register.WY: ("ppu.wy", 0xFF),
    Register.WX: ("ppu.wx", 0xFF),
}
_WRITTEN = [Register[name] for name in ("VBK", "HDMA1", "HDMA2", "HDMA3", "HDMA4", "RP", "BCPS", "OCPS", "SVBK")]
_WRITTEN += [Register.SPARE1, Register.SPARE2, Register.SPARE3, Register.SPARE4]
_SOUND = range(Register.NR10, Register.NR52)
_TRIGGERS = (Register.NR14, Register.NR24, Register.NR34, Register.NR44)


class IoRegisters(dict[int, int]):
    """The values of $FF00 to $FF7F, by address."""

    def __init__(self, values: bytes = b"") -> None:
        super().__init__(zip(IO, values.ljust(len(IO), b"\0"), strict=True))

    def __bytes__(self) -> bytes:
        return bytes(self.values())

    def put(self, first: int, values: bytes) -> None:
        """Set a row of them."""
        self.update(enumerate(values, first))


class MalformedError(ValueError):
    """The bytes are not what their format says. The text completes "... cannot be loaded, for"."""


class CutShortError(MalformedError):
    """The bytes end too soon."""


@dataclass(frozen=True)
class PortableState:
    """With no `registers`, it is a machine that has just been switched on, with that cartridge RAM and clock."""

    model: Model
    frames: int = 0
    registers: Mapping[str, int] = field(default_factory=dict)
    """AF, BC, DE, HL, SP and PC."""
    ime: bool = False
    halted: bool = False
    stopped: bool = False
    ie: int = 0
    io: IoRegisters = field(default_factory=IoRegisters)
    """KEY0 tells a CGB's mode, and BANK is 0 while the boot ROM is mapped."""
    wram: bytes = b""
    vram: bytes = b""
    cartridge_ram: bytes = b""
    oam: bytes = b""
    hram: bytes = b""
    bg_palettes: bytes = b""
    obj_palettes: bytes = b""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of the core's, by name. Those of a device that the machine lacks are left out."""
    writes: Writes = ()
    """To be made in order: they set the mapper, and start what was under way."""
    unfinished_dma: bool = False
    clock: tuple[bytes, bytes] | None = None
    line: int = 0
    dot: int = 0
    divider: int = 0
    buttons: int = 0
    channels: Mapping[int, tuple[int, int]] = field(default_factory=dict)
    """The volume and the length left of each sound channel, 0 to 3, that is to go on playing."""
    picture: tuple[bytes, bytes] | None = None
    """As `set_picture` takes it."""

    def apply(self, machine: Machine) -> None:
        """Put a machine that has just been switched on into this state."""
        machine.frame_count = self.frames
        memory, ram = machine.memory, machine.cartridge_ram()
        if size := min(len(ram), len(self.cartridge_ram)):
            ram[:size] = self.cartridge_ram[:size]
        if self.clock:
            machine.set_clock(*self.clock)
        if not self.registers:
            return
        old = machine.get_fields()
        machine.set_fields(self._fields(old) | {name: value for name, value in self.fields.items() if name in old})
        machine._set_phase(self.line, self.dot, self.divider)
        registers = [(address, self.io[address]) for address in _WRITTEN]
        serial = Register.SC, self.io[Register.SC] & 0x7F
        for address, value in (*self._sound_writes(), *registers, serial, *self.writes):
            memory[address] = value
        if self.channels:
            self._resume_channels(machine)
        if self.unfinished_dma:
            memory[OAM.start : OAM.stop] = memory.read(self.io[Register.DMA] << 8, len(OAM))
        memory[Register.IF], memory[Register.IE] = self.io[Register.IF], self.ie
        for name, value in self.registers.items():
            setattr(machine.register_file, name, value)
        machine.register_file.IME = self.ime
        if self.picture:
            set_picture(machine, *self.picture)

    def _fields(self, old: dict[str, Any]) -> dict[str, Any]:
        io, cgb = self.io, self.model == Model.CGB
        color = cgb and not io[Register.KEY0] & 0x04
        fields: dict[str, Any] = {name: io[n] & bits for n, (name, bits) in _REGISTERS.items()}
        for name in ("wram", "vram", "oam", "hram"):
            fields[name] = getattr(self, name)[: len(old[name])].ljust(len(old[name]), b"\0")
        colors = bytearray(old["ppu.colors"])
        for start, palettes in (0, self.bg_palettes[:64]), (64, self.obj_palettes[:64]):
            colors[start : start + len(palettes)] = palettes
        return fields | {
            "booting": not io[Register.BANK] & 1,
            "cgb_mode": color,
            "marks.complete": False,
            "key0": io[Register.KEY0] * cgb,
            "double_speed": color and io[Register.KEY1] >> 7,
            "switch_armed": color and io[Register.KEY1] & 1,
            "cpu.mode": CpuMode.STOPPED if self.stopped else CpuMode.HALTED if self.halted else CpuMode.RUNNING,
            "timer.frozen": self.stopped,
            "joypad.held": self.buttons,
            "ppu.coincidence": io[Register.STAT] >> 2 & 1,
            "ppu.opri": cgb and not color,
            "ppu.colors": colors,
        }

    def _sound_writes(self) -> Writes:
        """Power comes first. Only the channels that go on are triggered, through bit 7 of their last register."""
        io = dict(self.io)
        for channel, address in enumerate(_TRIGGERS):
            io[address] = io[address] & 0x7F | (channel in self.channels) << 7
        return [(Register.NR52, 0), *((address, io[address]) for address in (Register.NR52, *WAVE_RAM, *_SOUND))]

    def _resume_channels(self, machine: Machine) -> None:
        fields = machine.get_fields()
        volumes, lengths = list(fields["apu.envelope.volume"]), list(fields["apu.length"])
        for channel, (volume, length) in self.channels.items():
            volumes[channel], lengths[channel] = volume & 0x0F, max(0, min(length, 256))
        machine.set_fields({"apu.envelope.volume": bytes(volumes), "apu.length": lengths})


def capture(machine: Machine, cartridge: Cartridge) -> PortableState:
    """The state of a machine, as far as BESS holds it."""
    f = machine.get_fields()
    io = IoRegisters(machine.memory.read(IO.start, len(IO)))
    io.put(Register.NR10, f["apu.registers"])  # with the bits that cannot be read
    io.put(WAVE_RAM.start, f["apu.wave_ram"])
    io[Register.KEY0], io[Register.BANK] = f["key0"], not f["booting"]
    io.put(Register.HDMA1, f["vram_dma.source"].to_bytes(2) + f["vram_dma.target"].to_bytes(2))
    cpu = machine.register_file
    return PortableState(
        machine.model,
        registers={name: getattr(cpu, name) for name in ("PC", "AF", "BC", "DE", "HL", "SP")},
        ime=bool(f["cpu.ime"] or f["cpu.enabling"]),
        halted=f["cpu.mode"] == CpuMode.HALTED,
        stopped=f["cpu.mode"] == CpuMode.STOPPED,
        ie=f["cpu.enabled"],
        io=io,
        wram=f["wram"],
        vram=f["vram"],
        cartridge_ram=bytes(machine.cartridge_ram()),
        oam=f["oam"],
        hram=f["hram"],
        bg_palettes=f["ppu.colors"][:64] * machine.cgb,
        obj_palettes=f["ppu.colors"][64:] * machine.cgb,
        fields=f,
        writes=machine._mapper_writes(),
        clock=machine.get_clock() if cartridge.clock and "clock.running" in f else None,
    )
