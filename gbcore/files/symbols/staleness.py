"""Tells when a symbol file is left from another build of its ROM."""

import os
import warnings
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from gbcore.errors import SymbolError, SymbolWarning
from gbcore.files.cartridge import ROM_BANK
from gbcore.files.rom import Rom
from gbcore.files.symbols.data import FileData
from gbcore.files.symbols.table import SymbolFile
from gbcore.hardware import HRAM, WRAM0, WRAMX

CLEARLY_OLDER = 60
"""Seconds. A build writes its symbols and finishes its ROM within less."""

_MOST_WITNESSES = 32
_TAKE_AN_ADDRESS = b"\xcd\xc3\xea\xfa\x21\x11"
"""The opcodes of `call`, `jp`, `ld [n16], a`, `ld a, [n16]`, `ld hl` and `ld de`."""
_HEADER_FIXES = ((0x14E, 0x150), (0x14D, 0x150), (0x104, 0x150))
"""What a tool may fill in after linking: the checksums, or the whole header."""


def check_against_rom(file: SymbolFile, rom: Rom) -> None:
    """Refuse a file whose checksum is of another ROM. With no checksum to go by, warn of one that is much older."""
    if file.data.rom_crc is not None:
        if file.data.rom_crc not in _linked_crcs(rom.cartridge.data):
            raise SymbolError(
                f"{file.name} is left from another build: its [rom checksum] is not that of {rom.name}. "
                "Link again. If you change the ROM after linking, link without -A."
            )
    elif (lead := _lead(file, rom)) is not None and lead > CLEARLY_OLDER:
        warnings.warn(
            f"{file.name} is {_duration(lead)} older than {rom.name}, so it may be left from an earlier build and "
            "give wrong values. Build it again, or touch it if it is right.",
            SymbolWarning,
            stacklevel=3,
        )


def stale_one(first: SymbolFile, second: SymbolFile, rom: Rom) -> SymbolFile | None:
    """If two files are of different builds, the one that is not of the ROM's; `first` if nothing tells."""
    moved = _disagreement(first.data, second.data)
    if moved is None:
        return None
    uses = [_uses(file.data, moved, rom.cartridge.data) for file in (first, second)]
    if uses[0] != uses[1]:
        return second if uses[0] > uses[1] else first
    return second if abs(_lead(first, rom) or 0) < abs(_lead(second, rom) or 0) else first


@lru_cache(maxsize=8)
def _disagreement(first: FileData, second: FileData) -> tuple[str, ...] | None:
    """None if one build can have written both; else some of the labels that they place differently, if any."""
    moved = [name for name, where in first.labels.items() if second.labels.get(name, where) != where]
    repeated = {name for name, _ in first.namesakes | second.namesakes}
    if moved := [name for name in moved if name not in repeated]:
        return tuple(moved[:: len(moved) // _MOST_WITNESSES + 1])
    if not second.sections:
        return None
    return () if second.labels.keys() - first.labels.keys() or not _fills_sections(first, second) else None


def _fills_sections(listing: FileData, mapped: FileData) -> bool:
    """Whether the labels in work RAM and high RAM lie in the sections of a map."""
    sections = sorted(mapped.sections)
    starts = [start for start, _ in sections]

    def holds(bank: int, address: int) -> bool:
        (_, start), size = sections[bisect_right(starts, (bank, address)) - 1]
        return start <= address <= start + size

    for bank, address in listing.labels.values():
        in_ram = any(address in memory[1:] for memory in (WRAM0, WRAMX, HRAM))  # the first byte may be another's end
        # With rgblink -w or -d, a section may begin in WRAM0 and go on into bank 1.
        if in_ram and not (holds(bank, address) or (bank == 1 and holds(0, address))):
            return False
    return True


def _uses(data: FileData, names: tuple[str, ...], rom: bytes) -> int:
    """How many of these labels have an address that some instruction in the ROM takes."""
    operands = (data.labels[name][1].to_bytes(2, "little") for name in names)
    return sum(any(bytes([opcode]) + operand in rom for opcode in _TAKE_AN_ADDRESS) for operand in operands)


def _linked_crcs(rom: bytes) -> Iterator[int]:
    """The checksums of what the linker may have written, before the header was filled in and the ROM was padded."""
    unfixed = (
        rom[:start] + fill * (end - start) + rom[end:] for start, end in _HEADER_FIXES for fill in (b"\0", b"\xff")
    )
    for image in chain([rom], unfixed):
        crc = 0
        for start in range(0, len(image), ROM_BANK):
            yield (crc := zlib.crc32(image[start : start + ROM_BANK], crc))


def _lead(file: SymbolFile, rom: Rom) -> float | None:
    """How many seconds before the ROM a file was written. A file in the ROM's archive has no time of its own."""
    try:
        return os.path.getmtime(rom.path) - os.path.getmtime(file.name) if rom.path else None
    except OSError:
        return None


def _duration(seconds: float) -> str:
    unit, length = next(each for each in (("day", 86400), ("hour", 3600), ("minute", 60)) if seconds >= each[1])
    return f"{int(seconds // length)} {unit}{'s' if seconds >= 2 * length else ''}"
