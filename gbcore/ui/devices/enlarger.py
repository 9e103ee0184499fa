"""Enlarges a picture onto a surface that still holds the last one, where it has changed."""

import numpy as np
import pygame
from pygame import Rect, Surface

_BAND = 32  # rows


class Enlarger:
    """Filling a 4K display takes longer than all the rest of a frame, and little of it changes."""

    def __init__(self) -> None:
        self._last = np.zeros((0, 0), np.uint32)
        self._target: object = None

    def forget(self) -> None:
        """The target may no longer hold the last picture."""
        self._target = None

    def draw(self, picture: Surface, target: Surface, area: Rect) -> None:
        """Both have the same format, and `area` is a whole multiple of the picture."""
        pixels, scale = pygame.surfarray.pixels2d(picture).T, area.width // picture.width
        if self._target != (now := (target, target.size, area, picture.size)):
            self._target, self._last = now, ~pixels
        for top in range(0, picture.height, _BAND):
            new, old = pixels[top : top + _BAND], self._last[top : top + _BAND]
            if (columns := np.flatnonzero((new != old).any(axis=0))).size:
                old[:] = new
                part = Rect(int(columns[0]), top, int(columns[-1] - columns[0]) + 1, len(new))
                large = Rect([scale * side for side in part]).move(area.topleft)
                pygame.transform.scale(picture.subsurface(part), large.size, target.subsurface(large))
