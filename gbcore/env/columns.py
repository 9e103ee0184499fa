"""Reads the same fields of many machines into one array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Machine
from gbcore.files.symbols.places import area
from gbcore.structs.field import Field

_GAP = 64  # bytes that cost less to read than another call does


class Columns:
    """Leaves as the columns of an array that has a row for each machine."""

    def __init__(self, leaves: Sequence[Field]) -> None:
        spans: list[tuple[int, range]] = []
        for bank, address, size in sorted(piece for leaf in leaves for piece in leaf.pieces):
            start, stop = address, address + size
            if spans and spans[-1][0] == bank and area(address).start < spans[-1][1].stop > address - _GAP:
                joined = spans.pop()[1]
                start, stop = joined.start, max(joined.stop, stop)
            spans.append((bank, range(start, stop)))
        self._reads = [(span.start, len(span), bank) for bank, span in spans]
        offsets = {place: n for n, place in enumerate((bank, address) for bank, span in spans for address in span)}

        self._offsets = np.zeros((max((leaf.size for leaf in leaves), default=1), len(leaves)), np.intp)
        for column, leaf in enumerate(leaves):
            found = [offsets[bank, start + n] for bank, start, size in leaf.pieces for n in range(size)]
            self._offsets[: len(found), column] = found[:: -1 if leaf.order == "big" else 1]
        # Shifting a field up to bit 63 drops the bits above it; shifting it down again extends its sign.
        self._up = np.array([64 - leaf.shift - leaf.width for leaf in leaves], np.int64)
        self._down = np.array([64 - leaf.width for leaf in leaves], np.int64)
        signed = [getattr(leaf.type, "signed", False) or leaf.width == 64 for leaf in leaves]
        self._masks = np.array(
            [-1 if s else (1 << leaf.width) - 1 for leaf, s in zip(leaves, signed, strict=True)], int
        )
        self._reals = np.flatnonzero([getattr(leaf.type, "real", False) for leaf in leaves])

        counts = 2.0 ** (64 - self._down)
        self.low = np.where(signed, -counts / 2, 0)
        self.high = self.low + counts - 1
        self.low[self._reals], self.high[self._reals] = -np.inf, np.inf

    def read(self, machines: Sequence[Machine]) -> NDArray[np.float64]:
        data = b"".join([machine.memory.read(*read) for machine in machines for read in self._reads])
        rows = np.frombuffer(data, np.uint8).reshape(len(machines), -1).astype(np.int64)
        words = rows.take(self._offsets[0], axis=1)
        for place in range(1, len(self._offsets)):
            words |= rows.take(self._offsets[place], axis=1) << 8 * place
        numbers = words << self._up >> self._down & self._masks
        values: NDArray[np.float64] = numbers.astype(np.float64)
        if self._reals.size:
            values[:, self._reals] = numbers[:, self._reals].astype(np.uint32).view(np.float32)
        return values
