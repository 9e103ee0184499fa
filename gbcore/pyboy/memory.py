"""Memory and registers, with PyBoy's rules for keys and values."""

import operator
from typing import Any, NoReturn

from gbcore.core import Registers
from gbcore.core._core import QuickMemory
from gbcore.errors import Error
from gbcore.files.symbols.places import BOOT_BANK
from gbcore.hardware import ROM, ROM0, ROMX, SRAM, VRAM, WRAM, WRAM0, WRAMX
from gbcore.pyboy.utils import PyBoyInvalidInputException, PyBoyInvalidOperationException, PyBoyOutOfBoundsException

_BANK_ENDS = (ROM0.stop, ROMX.stop, VRAM.stop, SRAM.stop, WRAM0.stop, WRAMX.stop, 0x10000)


class PyBoyMemoryView(QuickMemory):
    """`memory[address]`, `memory[start:stop]`, and either after a bank: `memory[bank, address]`."""

    __slots__ = ()

    def __len__(self) -> NoReturn:
        raise PyBoyInvalidOperationException("Memory has no length and cannot be iterated; take a slice of it.")

    __iter__ = __len__

    def _key(self, key: Any) -> Any:
        """The same key as the core takes it."""
        if not isinstance(key, tuple):
            return _checked_slice(key) if isinstance(key, slice) else operator.index(key) & 0xFFFF
        bank, where = key
        if not isinstance(where, slice):
            return self._banked(bank, where, 1)
        where = _checked_slice(where)
        bank, start = self._banked(bank, where.start, size := where.stop - where.start)
        return bank, slice(start, start + size, where.step)

    def _value(self, key: Any, value: Any) -> int | list[int]:
        where = key[1] if isinstance(key, tuple) else key
        if not isinstance(where, slice) or not hasattr(value, "__len__"):
            return _byte(value)
        count = len(range(0x10000)[where])
        if len(value) != count:
            raise PyBoyInvalidInputException(f"{len(value)} values cannot fill {count} addresses.")
        return [_byte(byte) for byte in value]

    def _banked(self, bank: Any, address: Any, size: int) -> tuple[int, int]:
        """In ROM and WRAM only the offset in the bank matters; this gives the address at which that bank is mapped."""
        if not hasattr(bank, "__index__"):
            raise PyBoyInvalidInputException(f"A bank is a whole number, not {bank!r}.")
        bank, address = operator.index(bank), operator.index(address)
        if not 0 <= address <= 0xFFFF or (bank and address >= WRAM.stop):
            raise PyBoyInvalidInputException(f"There is no bank {bank} at ${address:04X}.")
        if address + size > next(end for end in _BANK_ENDS if end > address):
            raise PyBoyOutOfBoundsException(f"{size} bytes from ${address:04X} run past the end of the bank.")
        video, work = address in VRAM, address in WRAM
        if self.bank_count(VRAM.start) == 1 and (video or work) and bank > (address >= WRAMX.start):
            raise PyBoyInvalidInputException(f"Only a CGB has bank {bank} at ${address:04X}.")
        if address in ROM:
            address = address & 0x3FFF | (ROMX.start if bank > 0 else 0)
        elif work and bank:
            address |= 0x1000
        try:
            self.read(address + size - 1, 1, bank)
        except Error:
            what = "boot ROM byte" if bank == BOOT_BANK else f"bank {bank}"
            raise PyBoyOutOfBoundsException(f"This machine has no {what} at ${address:04X}.") from None
        return bank, address

    def _code_place(self, bank: Any, address: Any) -> tuple[int, int]:
        """Where a hook goes. One in a boot ROM that is not there is accepted, and never called."""
        if bank == BOOT_BANK and 0 <= address < 0x100:
            return BOOT_BANK, int(address)
        bank, address = self._banked(bank, address, 1)
        if address >= WRAM.stop:
            raise PyBoyInvalidInputException(
                f"A hook at ${address:04X} needs `gameboy.add_hook`; these go below $E000."
            )
        return bank or int(address >= WRAMX.start), address


def _checked_slice(where: slice) -> slice:
    if where.start is None or where.stop is None or not 0 <= where.start < where.stop:
        raise PyBoyInvalidInputException("A slice of memory needs a start, and an end that is above it.")
    if where.step is not None and where.step < 1:
        raise PyBoyInvalidInputException("The step of a slice of memory must be positive.")
    if where.stop > 0x10000:
        raise PyBoyOutOfBoundsException("A slice of memory must end by $10000.")
    return slice(int(where.start), int(where.stop), where.step and min(int(where.step), 0x10000))


def _byte(value: Any) -> int:
    byte = int(value) if isinstance(value, float) else operator.index(value)
    if not 0 <= byte <= 0xFF:
        raise OverflowError(f"{byte} does not fit in a byte.")
    return byte


class PyBoyRegisterFile(Registers):
    """The CPU's registers. What is written is cut to fit."""

    __slots__ = ()

    def __setattr__(self, name: str, value: int) -> None:
        if name == "PC":
            self.halted = False
            Registers.PC.__set__(self, int(value) & 0xFFFF)  # type: ignore[attr-defined]
        else:
            super().__setattr__(name, int(value) & (0xFF if len(name) == 1 else 0xFFFF))

    @property
    def PC(self) -> int:  # type: ignore[override]
        """While the CPU is halted, the address of its HALT."""
        return super().PC - self.halted & 0xFFFF
