"""Shows how far long work is, while the loop waits for it."""

import time

from pygame import Rect

from gbcore.gameboy.progress import CancelledError
from gbcore.ui.devices.audio import FRAME_SECONDS
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import LINE, PAD
from gbcore.ui.screens.dialog import Dialog
from gbcore.ui.screens.screen import Application

PATIENCE = 0.25
"""Seconds for which work is waited for in silence."""


class Progress(Dialog):
    """It is on no stack: the work calls `due`, and the application gives it input and draws it."""

    def __init__(self, app: Application) -> None:
        super().__init__(app)
        self._done, self._total = 0, 1
        self._next_look = time.monotonic() + PATIENCE

    def due(self, done: int, total: int) -> bool:
        """Take a report, and say whether it is time to look at the input and draw."""
        self._done, self._total = done, max(total, 1)
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + PATIENCE / 4
        return True

    def raise_if_cancelled(self) -> None:
        if self.finished:
            raise CancelledError(f"Cancelled after {self._done:,} of {self._total:,} frames.")

    def draw(self, canvas: Canvas) -> None:
        area = self.draw_frame(canvas, 360, 2 * LINE + PAD, "Playing the replay", "Esc cancel")
        bar = Rect(area.x, area.y, area.width, LINE)
        canvas.fill(bar, theme.BACKDROP, radius=3)
        canvas.fill(bar.move_to(width=bar.width * self._done // self._total), theme.HIGHLIGHT, radius=3)
        canvas.text(area.x, bar.bottom + PAD, f"{_duration(self._done)} of {_duration(self._total)}", theme.MUTED)
        canvas.text_right(area.right, bar.bottom + PAD, f"{100 * self._done // self._total}%")


def _duration(frames: int) -> str:
    minutes, seconds = divmod(round(frames * FRAME_SECONDS), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
