"""A display that makes PNG and GIF files."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Surface

from gbcore.files.disk import write_atomic
from gbcore.output import HEIGHT, WIDTH
from gbcore.ui.devices.audio import FRAME_SECONDS
from gbcore.ui.drawing.canvas import Point
from gbcore.ui.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

_GIF_STEP = 3  # hundredths of a second; viewers slow down shorter delays, and 3 catches both odd and even frames


class Recorder:
    """Keeps the pictures that it is shown, to write them as a GIF, or the last of them as a PNG."""

    def __init__(self, size: Point = (WIDTH, HEIGHT), scale: int = 1) -> None:
        self.scale = scale
        self.seconds = 0.0
        self._surface = Surface(size, 0, 32)
        self._last = self._surface
        self._frames: list[tuple[Surface, int]] = []  # each with its start, in hundredths of a second

    def configure(self, title: str, settings: Settings, panel: bool) -> None:
        pass

    def spoil(self) -> None:
        pass

    def locate(self, point: Point) -> Point:
        return point

    def surface(self) -> Surface:
        return self._surface

    def present(self, picture: Surface) -> None:
        self._last = picture
        start = int(self.seconds * 100) // _GIF_STEP * _GIF_STEP
        if not self._frames or start > self._frames[-1][1]:
            self._frames.append((picture.copy(), start))
        self.seconds += FRAME_SECONDS

    def close(self) -> None:
        self._frames.clear()

    def png(self) -> bytes:
        self._enlarge(_to_image(self._last)).save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    def save_gif(self, path: Path) -> None:
        write_atomic(path, self.gif())

    def gif(self) -> bytes:
        frames = self._frames or [(self._last, 0)]
        starts = [start for _, start in frames]
        ends = [*starts[1:], starts[-1] + _GIF_STEP]
        images = (self._enlarge(_to_palette(_to_image(picture))) for picture, _ in frames)
        durations = [10 * (end - start) for start, end in zip(starts, ends, strict=True)]
        data = io.BytesIO()
        next(images).save(data, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
        return data.getvalue()

    def _enlarge(self, image: Image) -> Image:
        from PIL.Image import Resampling

        return image.resize((image.width * self.scale, image.height * self.scale), Resampling.NEAREST)


def _to_image(picture: Surface) -> Image:
    from PIL import Image

    if picture.get_bitsize() != 8:
        return Image.frombytes("RGB", picture.get_size(), pygame.image.tobytes(picture, "RGB"))
    image = Image.frombytes("P", picture.get_size(), pygame.image.tobytes(picture, "P"))
    image.putpalette([channel for color in picture.get_palette() for channel in color[:3]])
    return image


def _to_palette(image: Image) -> Image:
    from PIL.Image import Dither

    return image if image.mode == "P" else image.quantize(255, dither=Dither.NONE)
