"""The background's and the window's map."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbcore.pyboy.api.constants import HIGH_TILEMAP, LCDC_OFFSET, LOW_TILEDATA_NTILES, LOW_TILEMAP
from gbcore.pyboy.api.tile import Tile
from gbcore.pyboy.colors import Colors

_SIDE = 32
_ALL_CELLS = np.arange(_SIDE * _SIDE).reshape(_SIDE, _SIDE)
_UNSIGNED = np.arange(256)
_SIGNED = LOW_TILEDATA_NTILES + _UNSIGNED.astype(np.int8).astype(int)


class TileMap:
    """32 by 32 tile identifiers, live, indexed by `[column, row]`."""

    shape = (_SIDE, _SIDE)

    def __init__(self, colors: Colors, select: str) -> None:
        self._colors, self._memory = colors, colors.gb.memory
        self._map_bit = 0x40 if select == "WINDOW" else 0x08
        self._as_objects = False

    @property
    def map_offset(self) -> int:
        """The address of the map that LCDC selects."""
        return HIGH_TILEMAP if self._memory[LCDC_OFFSET] & self._map_bit else LOW_TILEMAP

    def _numbering(self) -> NDArray[np.int64]:
        return _UNSIGNED if self._memory[LCDC_OFFSET] & 0x10 else _SIGNED

    def _identifiers_at(self, cells: NDArray[np.intp]) -> NDArray[np.int64]:
        """For cells that are counted along the rows."""
        numbers = np.frombuffer(self._memory.read(self.map_offset, _SIDE * _SIDE, 0), np.uint8)
        return self._numbering().take(numbers.take(cells))

    def _grid(self) -> NDArray[np.int64]:
        return self._identifiers_at(_ALL_CELLS)

    def tile_identifier(self, column: int, row: int) -> int:
        return int(self._numbering()[self._memory[0, self.map_offset + _SIDE * _checked(row) + _checked(column)]])

    def tile(self, column: int, row: int) -> Tile:
        return Tile(self._colors, self.tile_identifier(column, row))

    def use_tile_objects(self, switch: bool) -> None:
        """Make indexing give `Tile` objects, not identifiers."""
        self._as_objects = switch

    def search_for_identifiers(self, identifiers: Iterable[int]) -> list[list[list[int]]]:
        """For each identifier, the [row, column] of every cell that has it."""
        grid = self._grid()
        return [np.argwhere(grid == identifier).tolist() for identifier in identifiers]

    def __getitem__(self, key: int | slice | tuple[int | slice, int | slice]) -> Any:
        column, row = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(column, slice) or isinstance(row, slice):
            return self._shown(self._grid()[_checked_slice(row), _checked_slice(column)].tolist())
        return self._shown(self.tile_identifier(column, row))

    def _shown(self, cells: Any) -> Any:
        if not self._as_objects:
            return cells
        return [self._shown(cell) for cell in cells] if isinstance(cells, list) else Tile(self._colors, cells)

    def __repr__(self) -> str:
        signed = "Yes" if self._numbering() is _SIGNED else "No"
        lines = [
            f"Tile Map Address: {self.map_offset:#06x}, Signed Tile Data: {signed}",
            " " * 5 + "".join(f"{column:<4}" for column in range(_SIDE)),
            "_" * (4 * _SIDE + 2),
            *(f"{y:<3}| " + "".join(f"{cell:<4}" for cell in row) for y, row in enumerate(self._grid())),
        ]
        return "\n".join(lines)


def _checked(index: int) -> int:
    if not 0 <= index < _SIDE:
        raise IndexError(f"{index} is outside the map, whose rows and columns go from 0 to {_SIDE - 1}.")
    return int(index)


def _checked_slice(index: int | slice) -> int | slice:
    if not isinstance(index, slice):
        return _checked(index)
    start, stop = index.start or 0, _SIDE if index.stop is None else index.stop
    if start > stop:
        raise ValueError(f"The slice {start}:{stop} runs backwards.")
    if start < stop:
        _checked(start)
        _checked(stop - 1)
    return index
