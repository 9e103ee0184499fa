"""A tile of VRAM."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gbcore.pyboy.api.constants import TILES, TILES_CGB, VRAM_OFFSET
from gbcore.pyboy.colors import Colors
from gbcore.pyboy.utils import PyBoyOutOfBoundsException

if TYPE_CHECKING:
    from PIL.Image import Image


class Tile:
    """A tile by its identifier: 0 to 383, and on a CGB 384 to 767 for the second bank."""

    shape = (8, 8)
    raw_buffer_format = "RGBA"

    def __init__(self, colors: Colors, identifier: int) -> None:
        count = TILES_CGB if colors.gb.cgb else TILES
        if not 0 <= identifier < count:
            raise PyBoyOutOfBoundsException(f"There is no tile {identifier}; they go from 0 to {count - 1}.")
        self._colors = colors
        self.tile_identifier = int(identifier)
        self.vram_bank, number = divmod(self.tile_identifier, TILES)
        self.data_address = VRAM_OFFSET + 16 * number

    def ndarray(self) -> NDArray[np.uint8]:
        """(8, 8, 4) RGBA, coloured through BGP."""
        from gbcore.debug.video import decode_tiles

        data = np.frombuffer(self._colors.gb.memory.read(self.data_address, 16, self.vram_bank), np.uint8)
        pixels: NDArray[np.uint8] = self._colors.background()[decode_tiles(data)[0]]
        return pixels

    def image(self) -> "Image":
        """`ndarray` as a Pillow image."""
        from PIL import Image

        return Image.fromarray(self.ndarray())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tile) and self.tile_identifier == other.tile_identifier

    def __repr__(self) -> str:
        return f"Tile: {self.tile_identifier}"
