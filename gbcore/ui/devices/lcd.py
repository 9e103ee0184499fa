"""The look of a Game Boy's LCD, for the display alone: its slowness, and the gaps between its pixels."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from gbcore.ui.devices.display import draw_scaled
from gbcore.ui.settings import Settings

_GAP = (200, 200, 200)  # what a gap multiplies a colour by


class Lcd:
    """Draws one machine's pictures."""

    def __init__(self) -> None:
        self._pictures: dict[int, Surface] = {}  # the last two, by frame

    def draw(self, picture: Surface, frame: int, target: Surface, area: Rect, settings: Settings) -> None:
        if settings.blending:
            picture = self._blend(picture.convert(target), frame)
        draw_scaled(picture, target, area)
        if settings.grid and area.width > picture.width:
            target.blit(_grid(area.size, area.width // picture.width), area, special_flags=pygame.BLEND_RGB_MULT)

    def _blend(self, picture: Surface, frame: int) -> Surface:
        """Half of it and half of the frame before, if that was shown."""
        before = self._pictures.get(frame - 1)
        self._pictures = {frame: picture}
        if before is None or before.size != picture.size:
            return picture
        self._pictures[frame - 1] = before
        before.set_alpha(128)
        mixed = picture.copy()
        mixed.set_alpha(None)
        mixed.blit(before)
        return mixed


@lru_cache(maxsize=1)
def _grid(size: tuple[int, int], scale: int) -> Surface:
    grid = Surface(size, 0, 32)
    grid.fill("white")
    for x in range(scale - 1, size[0], scale):
        grid.fill(_GAP, (x, 0, 1, size[1]))
    for y in range(scale - 1, size[1], scale):
        grid.fill(_GAP, (0, y, size[0], 1))
    return grid
