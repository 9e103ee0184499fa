"""`gb.cheats`: Game Genie and GameShark codes, as Pan Docs describes them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gbcore.core import Memory
from gbcore.errors import InvalidValueError
from gbcore.hardware import IO, ROM, ROMX, SRAM, WRAMX

_BANKED = {0x8: SRAM, 0x9: WRAMX}  # by a GameShark code's first digit

_Place = int | tuple[int, int]


class Code(NamedTuple):
    """A byte to show at an address: in ROM for a Game Genie, and else in RAM."""

    address: int
    value: int
    bank: int | None = None
    expected: int | None = None
    """The byte that the ROM must have there, which picks the banks."""


def parse_code(text: str) -> Code:
    """A code such as `00A-17B-C49`, `00A-17B` or `010238CD`, or `InvalidValueError`."""
    digits = _digits(text)
    if re.fullmatch("[089][0-9A-F]{7}", digits):
        kind, value, low, high = bytes.fromhex(digits)
        if (address := high << 8 | low) in ROM:
            raise InvalidValueError(f"The GameShark code {text} writes to ROM; its address must be $8000 or above.")
        return Code(address, value, kind & 0xF if address in _BANKED.get(kind >> 4, ()) else None)
    if re.fullmatch("[0-9A-F]{5}[89A-F]([0-9A-F]{3})?", digits):
        address, value = int(digits[5] + digits[2:5], 16) ^ 0xF000, int(digits[:2], 16)
        if len(digits) == 6:
            return Code(address, value)
        hidden = int(digits[6] + digits[8], 16)
        return Code(address, value, expected=(hidden >> 2 | hidden << 6) & 0xFF ^ 0xBA)
    raise InvalidValueError(f"{text!r} is not a Game Genie code like 00A-17B-C49, or a GameShark code like 010238CD.")


def _digits(text: str) -> str:
    return re.sub(r"[\s\u2010-\u2015-]", "", str(text)).upper()


class Cheats:
    """The codes that are on. A Game Genie's changes the machine's copy of the ROM; a GameShark's writes each frame."""

    def __init__(self, memory: Memory, each_frame: Callable[[Callable[[], object], bool], None]) -> None:
        """`each_frame(action, on)` starts or stops calling `action` between frames."""
        self._memory, self._each_frame = memory, each_frame
        self._codes: dict[str, tuple[int, dict[_Place, int]]] = {}  # each one's value, and what its places held before
        self._rom: dict[_Place, int] = {}  # the original of each byte that a code has changed
        self._writes: list[tuple[_Place, int, bool]] = []

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._codes))

    def __len__(self) -> int:
        return len(self._codes)

    def __contains__(self, code: str) -> bool:
        return _digits(code) in self._codes

    def add(self, code: str) -> None:
        """Turn a code on, or raise `InvalidValueError` if it is no code or does not fit this game."""
        if code in self:
            return
        address, value, bank, expected = parse_code(code)
        memory = self._memory
        if address in ROM:
            banks = range(1, memory.bank_count(address)) if address in ROMX else [0]
            found = {(bank, address): self._rom.get((bank, address), memory[bank, address]) for bank in banks}
            before: dict[_Place, int] = {place: old for place, old in found.items() if expected in (None, old)}
            if not before:
                raise InvalidValueError(
                    f"The Game Genie code {code} is for another game or version: no bank has ${expected:02X} "
                    f"at ${address:04X}."
                )
            self._rom |= before
        else:
            place = address if bank is None else (bank if address in SRAM else bank or 1, address)
            before = {place: memory[place]}
        self._codes[_digits(code)] = value, before
        self._update()

    def remove(self, code: str, restore: bool = False) -> None:
        """Turn a code off. With `restore`, RAM gets back the byte that it had when the code was added."""
        if code not in self:
            raise InvalidValueError(f"The code {code} is not in use.")
        for place, old in self._codes.pop(_digits(code))[1].items():
            if restore and place not in self._rom:
                self._memory[place] = old
        self._update()

    def apply(self) -> None:
        """Make the GameShark's writes now."""
        memory = self._memory
        for place, value, always in self._writes:
            if always or memory[place] != value:  # each write is an edit on the timeline
                memory[place] = value

    def _update(self) -> None:
        wanted = {place: value for value, places in self._codes.values() for place in places}
        for place, old in self._rom.items():
            if self._memory[place] != (value := wanted.pop(place, old)):
                self._memory[place] = value
        self._writes = [(at, value, isinstance(at, int) and at >= IO.start) for at, value in wanted.items()]
        self._each_frame(self.apply, bool(self._writes))
