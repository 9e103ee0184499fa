"""A machine's state as any emulator can tell it: what a program could see, and the place in the frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gbcore.core import Machine, Mapper
from gbcore.core._core import set_picture
from gbcore.files.cartridge import Cartridge

Writes = Sequence[tuple[int, int]]

_CPU_HALTED, _CPU_STOPPED = 1, 3
_SOUND_REGISTERS = (0x26, *range(0x30, 0x40), *range(0x10, 0x26))
# The registers that the core keeps as they are: the field, and the bits that exist.
_REGISTERS = {
    0x00: ("joypad.select", 0x30),
    0x01: ("serial.data", 0xFF),
    0x05: ("timer.tima", 0xFF),
    0x06: ("timer.tma", 0xFF),
    0x07: ("timer.tac", 0x07),
    0x40: ("ppu.lcdc", 0xFF),
    0x41: ("ppu.stat", 0x78),
    0x42: ("ppu.scy", 0xFF),
    0x43: ("ppu.scx", 0xFF),
    0x45: ("ppu.lyc", 0xFF),
    0x46: ("oam_dma.register", 0xFF),
    0x47: ("ppu.bgp", 0xFF),
    0x48: ("ppu.obp0", 0xFF),
    0x49: ("ppu.obp1", 0xFF),
    0x4A: ("ppu.wy", 0xFF),
    0x4B: ("ppu.wx", 0xFF),
}
_CGB_REGISTERS = (0x4F, 0x51, 0x52, 0x53, 0x54, 0x56, 0x68, 0x6A, 0x70, 0x72, 0x73, 0x74, 0x75)


class MalformedError(ValueError):
    """The bytes are not what their format says. The text completes "... cannot be loaded, for"."""


class CutShortError(MalformedError):
    """The bytes end too soon."""


@dataclass(frozen=True)
class PortableState:
    """With no `registers`, it is a machine that has just been switched on, with that cartridge RAM and clock."""

    cgb: bool
    frames: int = 0
    registers: Mapping[str, int] = field(default_factory=dict)
    """AF, BC, DE, HL, SP and PC."""
    ime: bool = False
    halted: bool = False
    stopped: bool = False
    ie: int = 0
    io: bytes = b""
    """$FF00 to $FF7F. KEY0 tells a CGB's mode, and $FF50 is 0 while the boot ROM is mapped."""
    wram: bytes = b""
    vram: bytes = b""
    cartridge_ram: bytes = b""
    oam: bytes = b""
    hram: bytes = b""
    bg_palettes: bytes = b""
    obj_palettes: bytes = b""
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
        machine.set_fields(self._fields(machine.get_fields()))
        machine.set_phase(self.line, self.dot, self.divider)
        registers = [(0xFF00 + n, self.io[n]) for n in _CGB_REGISTERS]
        for address, value in (*self._sound_writes(), *registers, (0xFF02, self.io[2] & 0x7F), *self.writes):
            memory[address] = value
        if self.channels:
            self._resume_channels(machine)
        if self.unfinished_dma:
            memory[0xFE00:0xFEA0] = memory.read(self.io[0x46] << 8, 0xA0)
        memory[0xFF0F], memory[0xFFFF] = self.io[0x0F], self.ie
        for name, value in self.registers.items():
            setattr(machine.register_file, name, value)
        machine.register_file.IME = self.ime
        if self.picture:
            set_picture(machine, *self.picture)

    def _fields(self, old: dict[str, Any]) -> dict[str, Any]:
        io = self.io
        color = self.cgb and not io[0x4C] & 0x04
        fields: dict[str, Any] = {name: io[n] & bits for n, (name, bits) in _REGISTERS.items()}
        for name in ("wram", "vram", "oam", "hram"):
            fields[name] = getattr(self, name)[: len(old[name])].ljust(len(old[name]), b"\0")
        colors = bytearray(old["ppu.colors"])
        for start, palettes in (0, self.bg_palettes[:64]), (64, self.obj_palettes[:64]):
            colors[start : start + len(palettes)] = palettes
        return fields | {
            "booting": not io[0x50] & 1,
            "cgb_mode": color,
            "key0": io[0x4C] * self.cgb,
            "double_speed": color and io[0x4D] >> 7,
            "switch_armed": color and io[0x4D] & 1,
            "cpu.mode": _CPU_STOPPED if self.stopped else _CPU_HALTED * self.halted,
            "timer.frozen": self.stopped,
            "joypad.held": self.buttons,
            "ppu.coincidence": io[0x41] >> 2 & 1,
            "ppu.opri": self.cgb and not color,
            "ppu.colors": colors,
        }

    def _sound_writes(self) -> Writes:
        """Power comes first. Only the channels that go on are triggered, through bit 7 of their last register."""
        io = bytearray(self.io)
        for channel in range(4):
            io[0x14 + 5 * channel] = io[0x14 + 5 * channel] & 0x7F | (channel in self.channels) << 7
        return [(0xFF26, 0), *((0xFF00 + n, io[n]) for n in _SOUND_REGISTERS)]

    def _resume_channels(self, machine: Machine) -> None:
        fields = machine.get_fields()
        volumes, lengths = list(fields["apu.envelope.volume"]), list(fields["apu.length"])
        for channel, (volume, length) in self.channels.items():
            volumes[channel], lengths[channel] = volume & 0x0F, max(0, min(length, 256))
        machine.set_fields({"apu.envelope.volume": bytes(volumes), "apu.length": lengths})


def mapper_writes(mapper: Mapper, ram_enabled: int, rom_bank: int, ram_bank: int, mode: int) -> list[tuple[int, int]]:
    """The writes that put a mapper's registers at these values."""
    writes = [(0x0000, 0x0A * ram_enabled), (0x2100, rom_bank & 0xFF)]
    if mapper == Mapper.MBC5:
        writes.append((0x3000, rom_bank >> 8))
    if mapper != Mapper.MBC2:
        writes.append((0x4000, ram_bank))
    if mapper in (Mapper.MBC1, Mapper.MBC1_MULTICART):
        writes.append((0x6000, mode))
    return [] if mapper == Mapper.NONE else writes


def capture(machine: Machine, cartridge: Cartridge) -> PortableState:
    """The state of a machine, as far as BESS holds it."""
    f = machine.get_fields()
    io = bytearray(machine.memory.read(0xFF00, 0x80))
    io[0x10:0x26], io[0x30:0x40] = f["apu.registers"], f["apu.wave_ram"]  # with the bits that cannot be read
    io[0x4C], io[0x50] = f["key0"], not f["booting"]
    io[0x51:0x55] = f["vram_dma.source"].to_bytes(2) + f["vram_dma.target"].to_bytes(2)
    banks = f["cartridge.rom_bank"], f["cartridge.ram_bank"] | 8 * f["cartridge.motor"]
    cpu = machine.register_file
    return PortableState(
        machine.cgb,
        registers={name: getattr(cpu, name) for name in ("PC", "AF", "BC", "DE", "HL", "SP")},
        ime=bool(f["cpu.ime"] or f["cpu.enabling"]),
        halted=f["cpu.mode"] == _CPU_HALTED,
        stopped=f["cpu.mode"] == _CPU_STOPPED,
        ie=f["cpu.enabled"],
        io=bytes(io),
        wram=f["wram"],
        vram=f["vram"],
        cartridge_ram=bytes(machine.cartridge_ram()),
        oam=f["oam"],
        hram=f["hram"],
        bg_palettes=f["ppu.colors"][:64] * machine.cgb,
        obj_palettes=f["ppu.colors"][64:] * machine.cgb,
        writes=mapper_writes(cartridge.mapper, f["cartridge.ram_enabled"], *banks, f["cartridge.mode"]),
        clock=machine.get_clock() if cartridge.clock else None,
    )
