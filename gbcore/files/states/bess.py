"""BESS, the blocks that SameBoy, BGB and others append to their states (BESS.md in LIJI32/SameBoy)."""

import struct
import time

from gbcore.files.cartridge import Cartridge
from gbcore.files.states import bess_devices
from gbcore.files.states.portable import IoRegisters, MalformedError, PortableState
from gbcore.hardware import ROM, SRAM, Model, Register

MAGIC = b"BESS"

_FOOTER = struct.Struct("<I4s")
_BLOCK = struct.Struct("<4sI")
# Version, model, registers, IME, IE, execution state, I/O registers, and the size and offset of each buffer.
_CORE = struct.Struct("<HH4s6HBBBx128s14I")
_WRITE = struct.Struct("<HB")
_CLOCK = struct.Struct("<10IQ")
_REGISTERS = ("PC", "AF", "BC", "DE", "HL", "SP")
_BUFFERS = ("wram", "vram", "cartridge_ram", "oam", "hram", "bg_palettes", "obj_palettes")
_SIZES = {b"INFO": 0x12, b"XOAM": 0x60, b"RTC ": _CLOCK.size, b"END ": 0} | bess_devices.SIZES
_LEAST_SIZES = {b"CORE": _CORE.size} | bess_devices.LEAST_SIZES
_AFTER_CORE = (b"XOAM", b"MBC ", b"RTC ", b"END ")
_MODE_DOTS = (372, 12, 12, 88)  # a dot within each mode, which is all that BESS tells of the place in the line
_MODELS = {Model.DMG: b"GD  ", Model.CGB: b"CC  ", Model.SGB: b"SN  "}
_TITLE = slice(0x134, 0x144)


def _identity(cartridge: Cartridge) -> bytes:
    return cartridge.data[_TITLE] + cartridge.data[0x14E:0x150]


def encode_bess(state: PortableState, cartridge: Cartridge, offset: int = 0) -> bytes:
    """What makes a BESS file of one that has `offset` bytes so far."""
    stored = bytearray()

    def place(buffer: bytes) -> tuple[int, int]:
        stored.extend(buffer)
        return len(buffer), offset + len(stored) - len(buffer) if buffer else 0

    places = [number for name in _BUFFERS for number in place(getattr(state, name))]
    registers = [state.registers[name] for name in _REGISTERS]
    execution = 2 if state.stopped else state.halted
    model = _MODELS[state.model]
    blocks = {
        b"NAME": b"gbcore",
        b"INFO": _identity(cartridge),
        b"CORE": _CORE.pack(1, 1, model, *registers, state.ime, state.ie, execution, bytes(state.io), *places),
    }
    if state.writes:
        blocks[b"MBC "] = b"".join(_WRITE.pack(*write) for write in state.writes)
    if state.clock:
        blocks[b"RTC "] = _CLOCK.pack(*state.clock[0], *state.clock[1], int(time.time()))
    blocks |= bess_devices.encode_blocks(state.fields, place)
    blocks[b"END "] = b""
    framed = [_BLOCK.pack(name, len(body)) + body for name, body in blocks.items()]
    return b"".join([stored, *framed, _FOOTER.pack(offset + len(stored), MAGIC)])


def _blocks(data: bytes) -> dict[bytes, bytes]:
    end = len(data) - _FOOTER.size
    position = int.from_bytes(data[end : end + 4], "little")
    blocks: dict[bytes, bytes] = {}
    while b"END " not in blocks:
        if position + _BLOCK.size > end:
            raise MalformedError("its BESS blocks have no end")
        name, size = _BLOCK.unpack_from(data, position)
        position += _BLOCK.size + size
        wrong = size != _SIZES.get(name, size) or size < _LEAST_SIZES.get(name, 0)
        if position > end or wrong or (name == b"MBC " and size % _WRITE.size):
            raise MalformedError(f"its BESS block {name.decode('latin-1')!r} has the wrong size")
        if (name == b"CORE" and name in blocks) or (name in _AFTER_CORE and b"CORE" not in blocks):
            raise MalformedError("its BESS blocks are out of order")
        blocks[name] = data[position - size : position]
    return blocks


def decode_bess(data: bytes, cartridge: Cartridge, other_build: bool) -> PortableState:
    """What a file that ends in `MAGIC` holds, or `MalformedError`."""
    blocks = _blocks(data)
    major, _, model, *values = _CORE.unpack_from(blocks[b"CORE"])
    (ime, ie, execution), io, places = values[6:9], IoRegisters(values[9]), values[10:]
    family = next((known for known, name in _MODELS.items() if name[:1] == model[:1]), None)
    if major != 1 or family is None:
        raise MalformedError("it needs a newer version of BESS, or a model that gbcore lacks")
    identity = blocks.get(b"INFO", _identity(cartridge))
    if identity[:15] != cartridge.data[_TITLE][:15]:
        title = identity[:15].partition(b"\0")[0].decode("latin-1")
        raise MalformedError(f"it is for another game ({title!r}, not {cartridge.title!r})")
    if identity != _identity(cartridge) and not other_build:
        raise MalformedError("it is for another build of this game, which other_build=True or --other-build allows")

    def fetch(size: int, offset: int) -> bytes:
        if size and offset + size > len(data):
            raise MalformedError("one of its buffers lies outside the file")
        return data[offset : offset + size]

    buffers = dict(zip(_BUFFERS, map(fetch, places[::2], places[1::2]), strict=True))
    writes = list(_WRITE.iter_unpack(blocks.get(b"MBC ", b"")))
    if execution > 2 or any(address not in ROM and address not in SRAM for address, _ in writes):
        raise MalformedError("its BESS blocks hold impossible values")
    clock = blocks.get(b"RTC ", b"")[:40:4]
    line, mode = min(io[Register.LY], 153), io[Register.STAT] & 3
    return PortableState(
        model=family,
        registers=dict(zip(_REGISTERS, values[:6], strict=True)),
        ime=bool(ime),
        halted=execution == 1,
        stopped=execution == 2,
        ie=ie,
        io=io,
        fields=bess_devices.decode_blocks(blocks, fetch),
        writes=writes,
        clock=(clock[:5], clock[5:]) if clock else None,
        line=153 if (line, mode) == (0, 1) else line,  # LY is back at 0 for most of the last line
        dot=0 if (line, mode) == (144, 0) else _MODE_DOTS[mode],
        divider=io[Register.DIV] << 8,
        **buffers,  # type: ignore[arg-type]
    )
