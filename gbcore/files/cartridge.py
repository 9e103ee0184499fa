"""What a ROM's header says about its cartridge (Pan Docs, "The Cartridge Header")."""

import re
import zlib
from functools import cached_property
from weakref import WeakValueDictionary

from gbcore.core import Mapper
from gbcore.core._core import cartridge_types
from gbcore.errors import RomError
from gbcore.files.disk import KIB, MIB

HEADER_END = 0x150
ROM_BANK = 16 * KIB
MAX_ROM_SIZE = 8 * MIB
_MIN_ROM_SIZE = 32 * KIB
_LOGO = slice(0x104, 0x134)
_LOGO_CRC = 0x46195417
_ENTRY_JUMP = re.compile(rb"[\x00\xf3]?[\xc3\x18]")  # perhaps nop or di, then jp or jr

_TYPES = cartridge_types()
_FLASH_CARTRIDGE = 0x19  # MBC5
_OTHER_MAPPERS = {0x20: "MBC6", 0xFD: "Bandai TAMA5"}
_RAM_SIZES = {1: 8 * KIB, 2: 8 * KIB, 3: 32 * KIB, 4: 128 * KIB, 5: 64 * KIB}


class Cartridge:
    """A ROM's bytes, padded to a power of two, and the hardware around them. Machines share one: never change it."""

    def __init__(
        self,
        data: bytes,
        title: str,
        mapper: Mapper,
        ram_size: int,
        cgb: bool,
        battery: bool,
        clock: bool,
        rumble: bool,
    ) -> None:
        self.data, self.title, self.mapper, self.ram_size = data, title, mapper, ram_size
        self.cgb = cgb
        """Whether the game asks for a Game Boy Color."""
        self.battery, self.clock, self.rumble = battery, clock, rumble

    @cached_property
    def header(self) -> bytes:
        """$0000 to $014F at power-on, which for an MMM01 is in its last 32 KiB."""
        return _header(self.data)

    @cached_property
    def digest(self) -> bytes:
        """Sixteen bytes that tell this build from any other."""
        import hashlib

        return hashlib.sha256(self.data).digest()[:16]

    def __reduce__(self) -> tuple[object, ...]:
        return parse_cartridge, (self.data, "the ROM")  # unpickled machines share their ROM too


_in_use: WeakValueDictionary[bytes, Cartridge] = WeakValueDictionary()


def has_logo(data: bytes) -> bool:
    """Whether the header holds the logo that the boot ROM asks for."""
    return zlib.crc32(data[_LOGO]) == _LOGO_CRC


def _is_menu(start: bytes) -> bool:
    """Whether these bytes begin with the header of an MMM01's menu."""
    mapper = _TYPES.get(start[0x147], (None,))[0]
    return mapper == Mapper.MMM01 and (has_logo(start) or bool(_ENTRY_JUMP.match(start, 0x100)))


def _header(data: bytes) -> bytes:
    last = data[-_MIN_ROM_SIZE : HEADER_END - _MIN_ROM_SIZE]
    return last if _is_menu(last) and (has_logo(last) or not has_logo(data)) else data[:HEADER_END]


def parse_cartridge(image: bytes, name: str) -> Cartridge:
    """The cartridge of a ROM image. Equal images give the same object, so machines share its bytes."""
    data = image.ljust(max(_MIN_ROM_SIZE, 1 << (len(image) - 1).bit_length()), b"\xff")
    if _is_menu(data) and not _is_menu(data[-_MIN_ROM_SIZE:]):  # dumped with the menu first
        data = data[_MIN_ROM_SIZE:] + data[:_MIN_ROM_SIZE]
    cartridge = _in_use.get(data)
    if cartridge is None:
        cartridge = _in_use[data] = _parse(data, name)
    return cartridge


def _lacks_header(data: bytes) -> bool:
    """Whether the header's place holds what a linker leaves before rgbfix: its filler, or else code."""
    kind, rom_code, ram_code = data[0x147:0x14A]
    if len(set(data[0x143:0x14D])) == 1:
        return kind in (0x00, 0xFF)
    impossible = kind not in _TYPES and rom_code > 8 and ram_code > 5 and rom_code != ram_code
    return impossible and bool(_ENTRY_JUMP.match(data, 0x100)) and not has_logo(data)


def _parse(data: bytes, name: str) -> Cartridge:
    header = _header(data)
    blank = _lacks_header(header)
    cgb_flag, kind, rom_code, ram_code = (0, 0, 0, 0) if blank else (header[0x143], *header[0x147:0x14A])
    if kind in _OTHER_MAPPERS:
        raise RomError(f"{name} needs the {_OTHER_MAPPERS[kind]} mapper, which gbcore lacks; use another emulator.")
    if kind not in _TYPES:
        raise RomError(
            f"{name} is not a Game Boy ROM, or has an unknown mapper (cartridge type ${kind:02X}); "
            "check the file, or set the type with rgbfix -m."
        )
    mapper, parts, most_ram, fixed_ram = _TYPES[kind]
    if mapper == Mapper.NONE and len(data) > _MIN_ROM_SIZE and (blank or rom_code):
        mapper, _, most_ram, _ = _TYPES[_FLASH_CARTRIDGE]  # banks but no mapper named: it switches them all the same

    # Where the type and the RAM size disagree, the game gets RAM, and keeps it.
    ram_size = most_ram if fixed_ram else min(_RAM_SIZES.get(ram_code, 8 * KIB if "ram" in parts else 0), most_ram)
    battery = "battery" in parts or (ram_size > 0 and "ram" not in parts)

    if mapper == Mapper.MBC1 and len(data) == MIB and has_logo(data[0x40000 : 0x40000 + HEADER_END]):
        mapper = Mapper.MBC1_MULTICART  # a second game's header opens bank $10
    elif mapper == Mapper.MBC3 and (len(data) > 2 * MIB or ram_size > 32 * KIB):
        mapper = Mapper.MBC30

    cgb = bool(cgb_flag & 0x80)
    title = header[0x134 : 0x143 if cgb else 0x144].partition(b"\0")[0]
    text = "".join(chr(byte) for byte in title if 0x20 <= byte < 0x7F).strip()
    return Cartridge(data, text, mapper, ram_size, cgb, battery, "clock" in parts, "rumble" in parts)
