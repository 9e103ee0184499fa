"""The BESS blocks of the HuC3, the MBC7 and the Super Game Boy, to and from the core's fields."""

import struct
import time
from collections.abc import Callable, Mapping
from typing import Any

from gbcore.files import huc3_clock

Fields = Mapping[str, Any]

_MBC7 = struct.Struct("<BB4H")  # flags, bits left of an argument, command, bits to read, and the two latched axes
_PINS = {0x02: 0x01, 0x04: 0x02, 0x08: 0x40, 0x10: 0x80}  # each flag's bit in the register at $A080
_SGB = struct.Struct("<14IB")  # the size and offset of each buffer, and the players
_SGB_SIZES = (0x2000, 0x800, 0x80, 0x20, 0x1000, 0x168, 0xFD2)

SIZES = {b"HUC3": huc3_clock.FOOTER.size, b"MBC7": _MBC7.size}
LEAST_SIZES = {b"SGB ": _SGB.size}


def encode_blocks(f: Fields, place: Callable[[bytes], tuple[int, int]]) -> dict[bytes, bytes]:
    """The blocks of the devices that these fields have. `place` stores a buffer, and gives its size and offset."""
    blocks = {}
    if "huc3.memory" in f:
        blocks[b"HUC3"] = huc3_clock.encode_footer(f, time.time())
    if "mbc7.pins" in f:
        flags = sum(flag for flag, pin in _PINS.items() if (f["mbc7.pins"] ^ 1) & pin)
        flags |= f["mbc7.erased"] | f["mbc7.writable"] << 5
        left, command = f["mbc7.bits_left"], f["mbc7.command"]
        reading = command >> 8 == 0b110
        progress = (0, 0, f["mbc7.word"] | 0xFFFF >> left) if reading else (left, command, 0xFFFF)
        blocks[b"MBC7"] = _MBC7.pack(flags, *progress, *(axis ^ 0x8000 for axis in f["mbc7.latched"]))
    if f.get("sgb.unlocked"):
        border, colors = f["sgb.border"], struct.pack("<16H", *f["sgb.colors"])
        shown = (f["sgb.tiles"], border[:0x800], border[0x800:]) if f["sgb.has_border"] else (b"",) * 3
        buffers = (*shown, colors, f["sgb.palettes"], f["sgb.attributes"], f["sgb.files"])
        players = (f["sgb.player_mask"] + 1) << 4 | f["sgb.player"]
        blocks[b"SGB "] = _SGB.pack(*(number for buffer in buffers for number in place(buffer)), players)
    return blocks


def decode_blocks(blocks: Mapping[bytes, bytes], fetch: Callable[[int, int], bytes]) -> dict[str, Any]:
    """The fields that these blocks set. `fetch` gives the buffer of a size at an offset."""
    f: dict[str, Any] = {"sgb.unlocked": b"SGB " in blocks}
    if b"HUC3" in blocks:
        f |= huc3_clock.decode_footer(blocks[b"HUC3"])[0]
    if b"MBC7" in blocks:
        flags, left, command, pending, *latched = _MBC7.unpack(blocks[b"MBC7"])
        reading = pending != 0xFFFF
        f |= {
            "mbc7.pins": sum(pin for flag, pin in _PINS.items() if flags & flag) ^ 1,
            "mbc7.erased": flags & 1,
            "mbc7.writable": flags >> 5 & 1,
            "mbc7.command": 0b110 << 8 if reading else command & 0x7FF,
            "mbc7.bits_left": 16 if reading else min(left, 16),
            "mbc7.word": pending,
            "mbc7.latched": [axis ^ 0x8000 for axis in latched],
        }
    if b"SGB " in blocks:
        *places, players = _SGB.unpack_from(blocks[b"SGB "])
        given = list(map(fetch, places[::2], places[1::2]))
        tiles, cells, palettes, colors, *rest = (
            buffer[:size].ljust(size, b"\0") for buffer, size in zip(given, _SGB_SIZES, strict=True)
        )
        f |= dict(zip(("sgb.palettes", "sgb.attributes", "sgb.files"), rest, strict=True))
        f |= {"sgb.tiles": tiles, "sgb.border": cells + palettes, "sgb.has_border": all(given[:3])}
        f |= {"sgb.player_mask": max(1, players >> 4) - 1 & 3, "sgb.player": players & 3}
        if given[3]:
            f["sgb.colors"] = struct.unpack("<16H", colors)
    return f
