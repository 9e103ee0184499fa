"""What a copy or a pickle of a machine must carry besides its state."""

from functools import cached_property
from typing import Any

from gbcore.core import Machine
from gbcore.files.cartridge import ROM_BANK


def patched_banks(machine: Machine, rom: bytes) -> dict[int, bytes]:
    """The banks of the machine's ROM that differ from the file's."""
    banks = (machine.memory.read(ROM_BANK if n else 0, ROM_BANK, n) for n in range(len(rom) // ROM_BANK))
    return {n: bank for n, bank in enumerate(banks) if not rom.startswith(bank, n * ROM_BANK)}


def patch_banks(machine: Machine, banks: dict[int, bytes]) -> None:
    """Write what `patched_banks` gave into another machine."""
    for number, bank in banks.items():
        start = ROM_BANK if number else 0
        machine.memory[number, start : start + ROM_BANK] = bank


def added_attributes(machine: Machine) -> dict[str, Any]:
    """The attributes that a subclass or a user has added."""
    return {
        name: value
        for name, value in vars(machine).items()
        if name != "_setup" and not isinstance(getattr(type(machine), name, None), cached_property)
    }
