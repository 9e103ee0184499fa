"""The order of the fields in PyBoy's states, versions 6 to 29."""

import struct
from collections.abc import Iterator
from functools import cache
from typing import Any

from gbcore.files.states.portable import CutShortError, MalformedError

VERSIONS = (6, 7, 8, 9, 10, 11, 12, 14, 15, 17, 29)
"""Those that a release of PyBoy has written."""
TOO_OLD = range(2, 6)
"""Those from before PyBoy 1.4, which are told by their number and refused."""

# A field is `name:format`, where the format is one of struct's, B if left out, and `?` must be 0 or 1.
# `@14` marks a field that came with version 14, and `@-14` one that went then.
# PyBoy 2.7.0 added NR50 and still wrote version 15; here that layout is number 16.
_START = "version booting:? key0@17 key1@8 double_speed:?@8 cgb:?@8"
_HDMA = "hdma_registers:4s hdma5 hdma_active:? hdma_source:H hdma_target:H"
_CPU = """
    a f b c d e hl:H sp:H pc:H ime:? ime_delay@29 halted:? stopped:? ie _@8 if@8 cycles:Q@12
    dma_active:?@29 _@29 dma_source@29 _@29 _:Q@29
"""
_LCD = """
    vram:8192s oam:160s lcdc bgp obp0 obp1 stat ly lyc scy scx wy wx _@17 scroll:720s@11
    color:?@8 _@17 _@8 _:3s@14 _:Q@12 lcd_clock:Q@8 lcd_target:Q@8 _@8 _@29
"""
_COLOR = """
    vram1:8192s vbk:?
    bcps _ bg_index bg_half bg_palettes:64s ocps _ obj_index obj_half obj_palettes:64s
"""
_SAMPLES = "_:Q samples_per_frame:Q _:d"
_MIXER = "_ _:2d _:5Q _@29 sound_on _ panning:8s nr50@16"
_TONE = "duty length volume rising pace period:H timed on length_left:q _:4Q level:q _:3s@29"
_SWEEP = "pace falling shift _:Q _:3Q@29 _@29 _ _:Q"
_WAVE = "samples:16s dac length volume period:H timed on length_left:q _:3Q _@29 _:Q _:2s@29 _:Q@29"
_NOISE = "length volume rising pace shift narrow divisor timed on length_left:q _:5Q level:q _:3Q@29 _@29"
_PICTURE = "scroll:720s@-11 picture:92160s@-10 picture:115200s@10 _@29"
_MEMORY = "_:96s io:76s hram:127s high_io:52s@-17 svbk@17"
_TIMER = "div tima div_fraction:H _:H tma tac _@29 _:Q@12 _:Q@14"
_MAPPER = "rom_bank ram_bank ram_enabled:? mode"
_CLOCK = "zero:f@-14 zero:d@14 halted:? carry:? counters:5s@29 _:2s@29 _:Q@29 saved_at:d@29"
_END = "directions@7 actions@7 sb@15 sc@15 sending:?@15 _:?@15 serial_time:Q@15 _:3Q@15 _:10379s@29"
# What the earliest versions leave unsaid: they have no CGB, begin a line as they stop, and at first hold no buttons.
_UNSAID = dict(key1=0, double_speed=0, cgb=0, color=0, lcd_clock=0, lcd_target=456, directions=15, actions=15)


@cache
def _compile(fields: str, version: int) -> tuple[struct.Struct, list[str], list[int]]:
    """The struct of a run of fields, the name of each value, and the positions of the flags."""
    names: list[str] = []
    formats: list[str] = []
    for field in fields.split():
        field, _, when = field.partition("@")
        if when and not (version < -int(when) if when[0] == "-" else version >= int(when)):
            continue
        name, _, kind = field.partition(":")
        names.append(name)
        formats.append(f"{struct.calcsize('<' + kind)}s" if name == "_" and kind not in "?" else kind or "B")
    flags = [place for place, kind in enumerate(formats) if kind == "?"]
    return struct.Struct("<" + "".join(formats).replace("?", "B")), names, flags


class _Reader:
    def __init__(self, data: bytes, version: int) -> None:
        self.data, self.version, self.position = data, version, 0

    def take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self.data):
            raise CutShortError("it is cut short, or for another game")
        return self.data[self.position - size : self.position]

    def fields(self, fields: str, prefix: str = "") -> Iterator[tuple[str, Any]]:
        layout, names, flags = _compile(fields, self.version)
        values = layout.unpack(self.take(layout.size))
        if any(values[place] > 1 for place in flags):
            raise MalformedError("its fields hold impossible values")
        return zip([prefix + name for name in names], values, strict=True)


def read_clock(data: bytes) -> dict[str, Any]:
    """The fields of a `game.gb.rtc` file, which are those of the clock in a state."""
    version = next((version for version in (29, 14) if len(data) >= _compile(_CLOCK, version)[0].size), 9)
    return dict(_Reader(data, version).fields(_CLOCK, "clock."))


def pack_clock(zero: float, counters: bytes, saved_at: float) -> bytes:
    """A `game.gb.rtc` file, from the clock's five registers."""
    halted, carry = counters[4] >> 6 & 1, counters[4] >> 7
    plain = counters[:4] + bytes([counters[4] & 1])
    return _compile(_CLOCK, 29)[0].pack(zero, halted, carry, plain, bytes([halted, carry]), b"", saved_at)


def read_fields(data: bytes, cartridge_type: int, ram_code: int) -> dict[str, Any]:
    """The fields of a state by name. Its layout depends on those two bytes of the ROM's header."""
    if data[0] == 15:
        try:
            return _read(_Reader(data, 16), cartridge_type, ram_code)
        except MalformedError:
            pass
    return _read(_Reader(data, data[0]), cartridge_type, ram_code)


def _read(reader: _Reader, cartridge_type: int, ram_code: int) -> dict[str, Any]:
    state: dict[str, Any] = _UNSAID | dict(reader.fields(_START))
    if state["cgb"]:
        state.update(reader.fields(_HDMA))
    state.update(reader.fields(_CPU + _LCD))
    if state["color"]:
        state.update(reader.fields(_COLOR))
    if reader.version >= 14:
        state.update(reader.fields(_SAMPLES))
        reader.take(2 * (state["samples_per_frame"] + 1))
        for prefix, fields in (
            ("", _MIXER),
            ("1.", _TONE),
            ("sweep.", _SWEEP),
            ("2.", _TONE),
            ("3.", _WAVE),
            ("4.", _NOISE),
        ):
            state.update(reader.fields(fields, prefix))
    state.update(reader.fields(_PICTURE))
    state["wram"] = reader.take(0x8000 if state["cgb"] else 0x2000)
    state.update(reader.fields(_MEMORY + " " + _TIMER + " " + _MAPPER))
    state["cartridge_ram"] = reader.take(0x2000 * {3: 4, 4: 16, 5: 8}.get(ram_code, 1))
    if cartridge_type in (0x0F, 0x10):
        state.update(reader.fields(_CLOCK, "clock."))
    elif 0x01 <= cartridge_type <= 0x03:
        state.update(reader.fields("bank_low bank_high"))
    elif 0x19 <= cartridge_type <= 0x1E and reader.version >= 29:
        state.update(reader.fields("rumble:? rumbling:?" if cartridge_type >= 0x1C else "rumble:?"))
    state.update(reader.fields(_END))
    # Nothing names the ROM, but with another cartridge's layout the last fields hold other things.
    if state["directions"] | state["actions"] > 0x0F or state.get("serial_time", 0) > state.get("cycles", 0):
        raise MalformedError("its fields hold impossible values")
    if reader.position < len(reader.data) and not (state.get("sc", 0) & 0x7C == 0x7C):
        raise MalformedError("it is longer than a state of this cartridge")
    return state
