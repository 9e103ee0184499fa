"""Narrows down where in some bytes a number is kept. The RAM search and PyBoy's memory scanner both use this."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Comparison = Callable[[NDArray[Any], Any], Any]
"""One of `operator`'s. It gets the present values, and a number or the earlier values."""


class Encoding(NamedTuple):
    """How bytes are read as a number. In BCD each half of a byte is a decimal digit."""

    size: int = 1
    big_endian: bool = False
    signed: bool = False
    bcd: bool = False

    def read(self, data: bytes, offsets: NDArray[np.intp]) -> NDArray[Any]:
        """The number that begins at each offset."""
        source, kind = np.frombuffer(data, np.uint8), np.int64 if self.size < 8 else object
        values = np.zeros(len(offsets), kind)
        for place in range(self.size) if self.big_endian else reversed(range(self.size)):
            byte = source[offsets + place].astype(kind)
            values = values * 100 + (byte >> 4) * 10 + (byte & 15) if self.bcd else values * 256 + byte
        return values - (values >> 8 * self.size - 1 << 8 * self.size) if self.signed else values

    def fits(self, data: bytes, offsets: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Whether the bytes at each offset are such a number: in BCD, no digit is above 9."""
        source, fits = np.frombuffer(data, np.uint8), np.ones(len(offsets), np.bool_)
        for place in range(self.size if self.bcd else 0):
            fits &= (source[offsets + place] < 0xA0) & (source[offsets + place] & 15 < 10)
        return fits


class Candidates(NamedTuple):
    """The offsets at which the number may be, and what each held when it was last looked at."""

    offsets: NDArray[np.intp]
    values: NDArray[Any]

    @classmethod
    def at(cls, offsets: NDArray[np.intp], data: bytes, encoding: Encoding) -> Self:
        return cls(offsets, encoding.read(data, offsets))

    def narrowed(self, data: bytes, encoding: Encoding, compare: Comparison, value: object = None) -> Self:
        """Those whose number in `data` compares in that way with `value`, or else with what it was."""
        now = self.at(self.offsets, data, encoding)
        return now.where(compare(now.values, self.values if value is None else value))

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(self.offsets[kept], self.values[kept])
