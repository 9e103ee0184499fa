"""Two machines and the cable between them, as one value."""

from __future__ import annotations

from typing import NamedTuple

from gbcore.core._core import Cable
from gbcore.gameboy.gameboy import GameBoy


class Pair(NamedTuple):
    """Two machines and their cable."""

    first: GameBoy
    second: GameBoy
    cable: Cable

    def dump(self) -> tuple[bytes, ...]:
        return self.first.dump(), self.second.dump(), self.cable.dump()

    def restore(self, dumps: tuple[bytes, ...]) -> None:
        self.first.restore(dumps[0])
        self.second.restore(dumps[1])
        self.cable.restore(dumps[2])

    def linked_copy(self) -> Pair:
        """The same, with no hooks."""
        first, second = self.first.scratch_copy(), self.second.scratch_copy()
        (cable := Cable(first, second)).restore(self.cable.dump())
        return Pair(first, second, cable)
