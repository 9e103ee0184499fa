"""PyBoy's states and clock files, read for what they say of the hardware."""

import math
import time
from typing import Any

from gbcore.core import FRAME_DOTS
from gbcore.files.cartridge import Cartridge
from gbcore.files.states.portable import IoRegisters, MalformedError, PortableState
from gbcore.files.states.pyboy_fields import pack_clock, read_clock, read_fields
from gbcore.hardware import ROM0, Model, Register

BOOT_FRAMES = 64
"""How many frames PyBoy's own boot ROM takes."""
DOT_OFFSET = 8
"""The core's dot at which a line has begun in all that a program can see, which PyBoy counts as 0."""

_Fields = dict[str, Any]
_HALT = 0x76
_DAY = 86400
_MODE_ENDS = (456, 456, 80, 250)  # the dot at which PyBoy leaves each mode
_PLAIN_REGISTERS = {
    Register.SB: "sb",
    Register.SC: "sc",
    Register.TIMA: "tima",
    Register.TMA: "tma",
    Register.TAC: "tac",
    Register.IF: "if",
    Register.LCDC: "lcdc",
    Register.STAT: "stat",
    Register.SCY: "scy",
    Register.SCX: "scx",
    Register.LYC: "lyc",
    Register.DMA: "dma_source",
    Register.BGP: "bgp",
    Register.OBP0: "obp0",
    Register.OBP1: "obp1",
    Register.WY: "wy",
    Register.WX: "wx",
    Register.VBK: "vbk",
    Register.SVBK: "svbk",
}


def decode_pyboy_state(data: bytes, cartridge: Cartridge, other_build: bool) -> PortableState:
    """What a state of PyBoy's holds, or `MalformedError`."""
    f = read_fields(data, cartridge.data[0x147], cartridge.data[0x149])
    frames = math.ceil(f.get("cycles", 0) % 2**60 / FRAME_DOTS - 0.1)
    clock = _clock(f) if "clock.zero" in f else None
    model = Model.CGB if f["cgb"] else Model.DMG
    if f["booting"]:  # PyBoy's boot ROM is not here to go on with, but it only lets time pass
        return PortableState(model, min(frames, BOOT_FRAMES), cartridge_ram=f["cartridge_ram"], clock=clock)
    if f["halted"] and f["pc"] in ROM0 and cartridge.data[f["pc"]] != _HALT and not other_build:
        raise MalformedError("it was saved in code that this ROM does not have")
    color = f["color"] and cartridge.cgb
    lit = f["lcdc"] & 0x80
    dots_left = (f["lcd_target"] - f["lcd_clock"]) >> f["double_speed"]
    return PortableState(
        model=model,
        frames=frames,
        registers={
            "AF": f["a"] << 8 | f["f"] & 0xF0,
            "BC": f["b"] << 8 | f["c"],
            "DE": f["d"] << 8 | f["e"],
            "HL": f["hl"],
            "SP": f["sp"],
            "PC": (f["pc"] + f["halted"]) & 0xFFFF,  # PyBoy stays on the HALT
        },
        ime=bool(f["ime"] or f.get("ime_delay")),
        halted=bool(f["halted"]),
        ie=f["ie"],
        io=_io_registers(f, color),
        wram=f["wram"],
        vram=f["vram"] + f.get("vram1", b""),
        cartridge_ram=f["cartridge_ram"],
        oam=f["oam"],
        hram=f["hram"],
        bg_palettes=f["bg_palettes"] if color else b"",
        obj_palettes=f["obj_palettes"] if color else b"",
        fields=_mapper_fields(f),
        writes=_transfers(f),
        unfinished_dma=bool(f.get("dma_active")),
        clock=clock,
        line=min(f["ly"], 153) if lit else 0,
        dot=max(0, min(_MODE_ENDS[f["stat"] & 3] - dots_left + DOT_OFFSET, 455)) if lit else 0,
        divider=f["div"] << 8 | f["div_fraction"] & 0xFF,
        buttons=~(f["directions"] | f["actions"] << 4) & 0xFF,
        channels={n - 1: (f.get(f"{n}.level", 0), f[f"{n}.length_left"]) for n in range(1, 5) if f.get(f"{n}.on")},
        picture=_picture(f),
    )


def _io_registers(f: _Fields, color: bool) -> IoRegisters:
    io = IoRegisters(f["io"] + f.get("high_io", b""))
    for address, name in _PLAIN_REGISTERS.items():
        io[address] = f.get(name, io[address])
    io.put(Register.NR10, _sound_registers(f))
    io[Register.KEY0], io[Register.BANK] = 0x80 if color else 0x04, 1
    io[Register.KEY1] = f["double_speed"] << 7 | f["key1"] & 1
    if f["cgb"]:
        io.put(Register.HDMA1, f["hdma_registers"])
    if f["color"]:
        io[Register.BCPS] = f["bcps"] & 0x80 | (2 * f["bg_index"] + f["bg_half"]) & 0x3F
        io[Register.OCPS] = f["ocps"] & 0x80 | (2 * f["obj_index"] + f["obj_half"]) & 0x3F
    return io


def _sound_registers(f: _Fields) -> bytes:
    """$FF10 to $FF3F. Where a state lacks sound or NR50, they are set so that the game's next notes are heard."""
    if "sound_on" not in f:
        return bytes(20) + b"\x77\xff\x80" + bytes(25)

    def envelope(n: int) -> int:
        return int(f[f"{n}.volume"] << 4 | f[f"{n}.rising"] << 3 | f[f"{n}.pace"])

    def period(n: int) -> tuple[int, int]:
        return f[f"{n}.period"], f[f"{n}.timed"] << 6 | f[f"{n}.period"] >> 8 & 7

    sweep = f["sweep.pace"] << 4 | f["sweep.falling"] << 3 | f["sweep.shift"]
    noise = f["4.shift"] << 4 | f["4.narrow"] << 3 | f["4.divisor"]
    panning = sum(0x80 >> place for place, on in enumerate(f["panning"]) if on)
    registers = (
        *(sweep, f["1.duty"] << 6 | f["1.length"], envelope(1), *period(1)),
        *(0, f["2.duty"] << 6 | f["2.length"], envelope(2), *period(2)),
        *(bool(f["3.dac"]) << 7, f["3.length"], f["3.volume"] << 5, *period(3)),
        *(0, f["4.length"], envelope(4), noise, f["4.timed"] << 6),
        *(f.get("nr50", 0x77), panning, bool(f["sound_on"]) << 7),
    )
    return bytes(value & 0xFF for value in registers) + bytes(9) + bytes(f["3.samples"])


def _mapper_fields(f: _Fields) -> _Fields:
    """An MBC1's own registers come apart from the banks that they select."""
    return {
        "cartridge.rom_bank": f.get("bank_low", f["rom_bank"]),
        "cartridge.ram_bank": f["bank_high" if "bank_high" in f else "ram_bank"] & 15,
        "cartridge.ram_enabled": f["ram_enabled"],
        "cartridge.mode": f["mode"] & ("bank_low" in f),
        "cartridge.motor": f.get("rumbling", 0),
    }


def _transfers(f: _Fields) -> list[tuple[int, int]]:
    """The writes that start again what was under way: a byte on the link port, and an HBlank DMA."""
    writes: list[tuple[int, int]] = [(Register.SC, f["sc"])] if f.get("sending") else []
    if f.get("hdma_active"):
        places = f["hdma_source"].to_bytes(2) + f["hdma_target"].to_bytes(2)
        writes += [*enumerate(places, Register.HDMA1), (Register.HDMA5, f["hdma5"] | 0x80)]
    return writes


def _picture(f: _Fields) -> tuple[bytes, bytes]:
    """The pixels, which are ABGR in version 9 and later RGBA and a byte of flags, and each line's scrolling."""
    scroll = bytearray(f["scroll"])
    del scroll[4::5]
    channels = [f["picture"][3 - n :: 4] if f["version"] < 10 else f["picture"][n::5] for n in range(3)]
    if not f["cgb"]:  # the shades, from the green of whichever palette was in use
        greens = sorted(set(channels[1]), reverse=True)
        shades = {green: n if len(greens) == 4 else (297 - green) // 85 for n, green in enumerate(greens)}
        return channels[1].translate(bytes(shades.get(green, 0) for green in range(256))), bytes(scroll)
    rgba = bytearray(b"\xff" * (4 * len(channels[0])))
    rgba[0::4], rgba[1::4], rgba[2::4] = channels
    return bytes(rgba), bytes(scroll)


def _clock(f: _Fields, now: float | None = None) -> tuple[bytes, bytes]:
    """The clock's registers. Before version 29 a state has only the time of day at which they were all 0."""
    flags = f["clock.carry"] << 7 | f["clock.halted"] << 6
    if "clock.counters" in f:
        counters = f["clock.counters"]
    else:
        days, seconds = divmod(_seconds_between(f["clock.zero"], time.time() if now is None else now), _DAY)
        counters = bytes([seconds % 60, seconds // 60 % 60, seconds // 3600, days & 0xFF, days >> 8 & 1])
        flags |= (days > 511) << 7
    registers = counters[:4] + bytes([counters[4] & 1 | flags])
    return registers, registers


def _seconds_between(then: float, now: float) -> int:
    return int(now - then) if 0 < then < now else 0


def decode_clock_file(data: bytes, now: float) -> tuple[bytes, int]:
    """The five registers in a `game.gb.rtc`, and the seconds that they are behind at Unix time `now`."""
    f = read_clock(data)
    return _clock(f, now)[0], _seconds_between(f.get("clock.saved_at", now), now)


def encode_clock_file(registers: bytes, now: float) -> bytes:
    """A `game.gb.rtc` that PyBoy reads too."""
    seconds, minutes, hours, day, flags = registers
    elapsed = seconds + 60 * minutes + 3600 * hours + _DAY * ((flags & 1) << 8 | day)
    return pack_clock(now - elapsed, registers, now)
