"""A place in a Game Boy's memory: a bank and an address."""

from bisect import bisect_right

from gbcore.hardware import AREAS, ROMX, WRAM, WRAMX

Place = tuple[int, int]
"""A bank and an address."""

BOOT_BANK = -1
_AREA_STARTS = [each.start for each in AREAS]


def place(bank: int, address: int) -> Place:
    """The place with its bank as the hardware numbers it; a linker that knows no banks calls them all 0."""
    if ROMX.start <= address < ROMX.stop or WRAMX.start <= address < WRAMX.stop:
        return bank or 1, address
    return (0 if address >= WRAM.start else bank), address


def area(address: int) -> range:
    """The part of the address space that holds `address`."""
    return AREAS[bisect_right(_AREA_STARTS, address) - 1]


def format_place(bank: int, address: int) -> str:
    """`$C000`, or `02:4000` where the bank matters."""
    banked = ROMX.start <= address < ROMX.stop or place(bank, address) != place(0, address)
    return f"{bank:02X}:{address:04X}" if banked and bank >= 0 else f"${address:04X}"
