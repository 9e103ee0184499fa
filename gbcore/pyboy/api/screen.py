"""The picture, and the scrolling that it was drawn with."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gbcore.core._core import FrameLoop
from gbcore.gameboy import GameBoy
from gbcore.hardware import Register
from gbcore.output import live_image
from gbcore.pyboy.api.constants import COLS, LCDC_OFFSET, ROWS

if TYPE_CHECKING:
    from PIL.Image import Image


def scrolling(gb: GameBoy) -> NDArray[np.int64]:
    """(144, 4): SCX, SCY, WX - 7 and WY as each line began; zeros while the LCD is off."""
    lines = np.frombuffer(gb._scroll_buffer(), np.uint8).reshape(ROWS, 4).astype(np.int64)
    lines[:, 2] -= 7
    return lines if gb.memory[LCDC_OFFSET] & 0x80 else np.zeros_like(lines)


class Screen:
    """The last picture. `ndarray`, `image` and `raw_buffer` are live: copy one to keep it."""

    raw_buffer_dims = (ROWS, COLS)
    raw_buffer_format = "RGBA"

    def __init__(self, gb: GameBoy, loop: FrameLoop) -> None:
        self._gb, self._loop = gb, loop
        self._image: tuple[int, Image] | None = None
        self.ndarray = np.frombuffer(gb._rgba_buffer(writable=True), np.uint8).reshape(ROWS, COLS, 4)
        self.raw_buffer = self.ndarray.view(np.uint32).reshape(ROWS, COLS).data

    @property
    def image(self) -> "Image":
        """Pillow makes it a copy when it is drawn on, so each frame has a new one."""
        if self._image is None or self._image[0] != self._loop.frame_count:
            self._image = self._loop.frame_count, live_image(self.ndarray)
        return self._image[1]

    @property
    def tilemap_position_list(self) -> list[list[int]]:
        """[SCX, SCY, WX - 7, WY] for each line."""
        lines: list[list[int]] = scrolling(self._gb).tolist()
        return lines

    def get_tilemap_position(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """((SCX, SCY), (WX - 7, WY)) as they are now."""
        memory = self._gb.memory
        return (memory[Register.SCX], memory[Register.SCY]), (memory[Register.WX] - 7, memory[Register.WY])
