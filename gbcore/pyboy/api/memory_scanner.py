"""Finds the address of a value, by narrowing down."""

import operator
from enum import Enum

import numpy as np

from gbcore.core import Memory
from gbcore.pyboy.utils import ByteOrder, PyBoyOutOfBoundsException
from gbcore.structs.candidates import Candidates, Encoding


class StandardComparisonType(Enum):
    """How a value must compare with the target."""

    EXACT, LESS_THAN, GREATER_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN_OR_EQUAL = range(1, 6)


class DynamicComparisonType(Enum):
    """How a value must compare with what it was in the last scan."""

    UNCHANGED, CHANGED, INCREASED, DECREASED, MATCH = range(1, 6)


class ScanMode(Enum):
    """How bytes are read as a number."""

    INT, BCD = range(1, 3)


_COMPARISONS = dict(
    zip(StandardComparisonType, (operator.eq, operator.lt, operator.gt, operator.le, operator.ge), strict=True)
)
_CHANGES = dict(
    zip(DynamicComparisonType, (operator.eq, operator.ne, operator.gt, operator.lt, operator.eq), strict=True)
)


class MemoryScanner:
    """Keeps the matches of the last scan. It goes by the names of the modes, for a script may pass PyBoy's own."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._matches = Candidates(np.arange(0), np.arange(0))
        self._width, self._mode = 1, ScanMode.INT
        self._order: ByteOrder = "little"

    def _read(self, order: ByteOrder) -> tuple[bytes, Encoding]:
        """PyBoy reads BCD with its lowest digits first, whatever the order."""
        if order not in ("little", "big"):
            raise ValueError("byteorder must be either 'little' or 'big'")
        bcd = self._mode == ScanMode.BCD
        return self._memory.read(0, 0x10000), Encoding(self._width, order == "big" and not bcd, bcd=bcd)

    def scan_memory(
        self,
        target_value: int | None = None,
        start_addr: int = 0x0000,
        end_addr: int = 0xFFFF,
        standard_comparison_type: StandardComparisonType = StandardComparisonType.EXACT,
        value_type: ScanMode = ScanMode.INT,
        byte_width: int = 1,
        byteorder: ByteOrder = "little",
    ) -> list[int]:
        """The addresses of the values that match and lie within `start_addr` to `end_addr`. None matches all."""
        if start_addr < 0 or end_addr > 0xFFFF:
            raise PyBoyOutOfBoundsException("A scan must stay within $0000 to $FFFF.")
        compare = _COMPARISONS[StandardComparisonType[standard_comparison_type.name]]
        self._width, self._mode, self._order = byte_width, ScanMode[value_type.name], byteorder
        found = Candidates.at(np.arange(int(start_addr), int(end_addr) - byte_width + 2), *self._read(byteorder))
        self._matches = found if target_value is None else found.where(compare(found.values, target_value))
        return list(self._matches.offsets.tolist())

    def rescan_memory(
        self,
        new_value: int | None = None,
        dynamic_comparison_type: DynamicComparisonType = DynamicComparisonType.UNCHANGED,
        byteorder: ByteOrder | None = None,
    ) -> list[int]:
        """Keep those of the last matches that changed in that way, or for MATCH that now hold `new_value`."""
        change = DynamicComparisonType[dynamic_comparison_type.name]
        match = change == DynamicComparisonType.MATCH
        if match and new_value is None:
            raise ValueError("A rescan with MATCH needs new_value.")
        target = new_value if match else None
        self._matches = self._matches.narrowed(*self._read(byteorder or self._order), _CHANGES[change], target)
        return list(self._matches.offsets.tolist())
