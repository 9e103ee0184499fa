"""How far the bytes at a label may reach, when the symbols do not state its size."""

import re
from bisect import bisect_right

from gbcore.files.symbols.places import Place, area, place
from gbcore.files.symbols.table import Symbols
from gbcore.hardware import HRAM, SRAM, WRAM, WRAM0, WRAMX

STACK = re.compile(r"[wh]?_?(?:call|cpu)?_?stack_?(?:(top|bottom|end|base)|start|begin|area|space)?", re.IGNORECASE)
"""The stack holds addresses of code, so a snapshot with it would change whenever code moves."""

_MOST_BANKS = 0x10000


def stated_size(symbols: Symbols, label: str) -> int | None:
    """The size of a label, if its assembler or library tells it."""
    constants = symbols.constants
    return constants.get(f"_sizeof_{label}") or constants.get(f"sizeof_{label}") or symbols.library_sizes.get(label)


class Extents:
    """The places in RAM at which a variable is known to begin or end."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self.places = [
            (bank, address)
            for bank, address in symbols.by_place
            if (address in WRAM or address in HRAM or address in SRAM) and bank < _MOST_BANKS
        ]
        """Those of the labels in work RAM, high RAM and cartridge RAM."""
        labels = [(name, where) for where in self.places for name in symbols.by_place[where]]
        ends = [(bank, address + size) for name, (bank, address) in labels if (size := stated_size(symbols, name))]
        self._boundaries = sorted(map(self._unbanked, {*self.places, *symbols.ends, *ends}))
        stack = {where: match[1] for name, where in labels if (match := STACK.fullmatch(name))}
        self._stack_top = self._unbanked(*stack) if len(stack) == 1 and all(stack.values()) else None
        """Where the stack ends, if no label tells where it begins."""

    def limit(self, where: Place) -> tuple[int, bool]:
        """The address that the variable which has a byte at `where` cannot reach, and whether it ends there."""
        start = self._unbanked(where)
        limit = WRAM.stop if start[0] == 0 and self._is_flat(where[1]) else area(where[1]).stop
        index = bisect_right(self._boundaries, start)
        if index < len(self._boundaries) and (following := self._boundaries[index]) < (start[0], limit):
            return following[1], following != self._stack_top
        return limit, place(0, limit) in self._symbols.ends

    def reach(self, where: Place) -> int:
        """As `limit`, but allowing that work RAM was linked as one piece, of which the labels give no sign."""
        limit, known = self.limit(where)
        if limit == WRAM0.stop and not known and not any(address in WRAMX for _, address in self.places):
            return WRAM.stop
        return limit

    def _is_flat(self, address: int) -> bool:
        return self._symbols.flat_wram and address in WRAM

    def _unbanked(self, where: Place) -> Place:
        return (0, where[1]) if where[0] == 1 and self._is_flat(where[1]) else where
