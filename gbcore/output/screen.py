"""A machine's picture, as arrays and images."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Machine
from gbcore.core._core import draw_border
from gbcore.files.disk import StrPath, write_atomic

if TYPE_CHECKING:
    from PIL.Image import Image

WIDTH, HEIGHT = 160, 144
BORDER_SIZE, BORDER_CORNER = (256, 224), (48, 40)
"""A Super Game Boy's border, and the place of the picture in it."""


class Screen:
    """The last picture. The arrays are live views: copy one to keep it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.ndarray: NDArray[np.uint8] = np.frombuffer(machine._rgba_buffer(), np.uint8).reshape(HEIGHT, WIDTH, 4)
        """(144, 160, 4) RGBA."""
        self.indices: NDArray[np.uint8] = np.frombuffer(machine._index_buffer(), np.uint8).reshape(HEIGHT, WIDTH)
        """(144, 160): the shade 0 to 3 on a DMG; on a CGB the palette entry, 0 to 31, and 32 to 63 for objects."""

    @property
    def image(self) -> Image:
        """The picture as a new Pillow RGBA image."""
        return live_image(self.ndarray).copy()

    @property
    def border(self) -> NDArray[np.uint8] | None:
        """(224, 256, 4) RGBA, see-through where the picture shows; None unless a Super Game Boy has been sent one."""
        rgba = draw_border(self._machine)
        return np.frombuffer(rgba, np.uint8).reshape(*BORDER_SIZE[::-1], 4) if rgba else None

    @property
    def bordered(self) -> Image:
        """As `image`, inside the border if there is one."""
        from PIL import Image

        if (border := self.border) is None:
            return self.image
        whole = Image.new("RGBA", BORDER_SIZE)
        whole.paste(self.image, BORDER_CORNER)
        return Image.alpha_composite(whole, Image.fromarray(border))

    def save(self, path: StrPath) -> None:
        """Write the picture as a PNG file."""
        write_png(path, self.image.convert("RGB"))


class CorrectedScreen(Screen):
    """A CGB's picture in the colours of its LCD. Each read of `ndarray` gives a new copy."""

    @property
    def ndarray(self) -> NDArray[np.uint8]:
        """(144, 160, 4) RGBA."""
        return correct_colors(self._raw)

    @ndarray.setter
    def ndarray(self, raw: NDArray[np.uint8]) -> None:
        self._raw = raw


def write_png(path: StrPath, image: Image) -> None:
    """Write an image as a PNG file, whole or not at all."""
    image.save(png := io.BytesIO(), "PNG")
    write_atomic(path, png.getvalue())


def live_image(rgba: NDArray[np.uint8]) -> Image:
    """A Pillow image that shares the memory of a picture."""
    from PIL import Image

    return Image.frombuffer("RGBA", (WIDTH, HEIGHT), rgba, "raw", "RGBA", 0, 1)


def correct_colors(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A CGB picture as its LCD shows it: paler, with the channels bleeding into each other."""
    pixels = rgba.view("<u4")[..., 0]
    colors: NDArray[np.uint32] = (pixels >> 3 & 0x1F) | (pixels >> 6 & 0x3E0) | (pixels >> 9 & 0x7C00)
    return _lcd_colors().take(colors, axis=0)


@cache
def _lcd_colors() -> NDArray[np.uint8]:
    """RGBA for each 15-bit colour. The mix is an approximation, made in linear light; greys stay grey."""
    mix: Sequence[Sequence[float]] = ((0.80, 0.18, 0.02), (0.10, 0.72, 0.18), (0.07, 0.13, 0.80))
    light = ((np.arange(0x8000)[:, None] >> np.array([0, 5, 10]) & 0x1F) / 31) ** 2.2
    colors = np.full((0x8000, 4), 255, np.uint8)
    colors[:, :3] = np.rint(255 * (light @ np.transpose(mix)) ** (1 / 2.2))
    return colors
