"""Gives the mouse's events to the regions that were last drawn."""

import time

import pygame

from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, Point, Region
from gbcore.ui.drawing.widgets import note

_HINT_DELAY = 0.35
_HINT_WIDTH = 400
_NOWHERE = (-1, -1)


class Pointer:
    """The mouse: its clicks, drags and wheel, and the hint of what it rests on."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._dragged: Region | None = None
        self._moved_at: float | None = None

    @property
    def resting(self) -> bool:
        """Whether it has moved, and then been still for long enough to be shown a hint."""
        return self._moved_at is not None and time.monotonic() - self._moved_at > _HINT_DELAY

    def handle(self, event: pygame.Event, point: Point) -> None:
        """Take any event. `point` is its place on the canvas, if it has one."""
        canvas = self._canvas
        if event.type == pygame.MOUSEMOTION:
            canvas.mouse, self._moved_at = point, time.monotonic()
            if self._dragged and self._dragged.drag:
                self._dragged.drag(point)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            canvas.mouse, self._moved_at = point, None
            self._dragged = region = next((each for each in self._under() if each.click or each.drag), None)
            if region and region.click:
                region.click()
            if region and region.drag:
                region.drag(point)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._dragged = None
        elif event.type == pygame.MOUSEWHEEL:
            self._moved_at = None
            if wheel := next((region.wheel for region in self._under() if region.wheel), None):
                wheel(-event.y)
        elif event.type == pygame.WINDOWLEAVE:
            canvas.mouse = _NOWHERE
        elif event.type == pygame.KEYDOWN:
            self._moved_at = None

    def draw_hint(self) -> None:
        if self.resting and not self._dragged:
            hint = next((region.hint for region in self._under() if region.hint), None)
            if hint:
                x, y = self._canvas.mouse
                low = y > self._canvas.surface.get_height() - 100
                anchor = {"bottomleft": (x + 8, y - 8)} if low else {"topleft": (x + 12, y + 18)}
                note(self._canvas, hint, theme.MUTED, _HINT_WIDTH, **anchor)

    def _under(self) -> list[Region]:
        return [region for region in reversed(self._canvas.regions) if region.rect.collidepoint(self._canvas.mouse)]
