"""Draws a frame as lines and dots, with its events over its picture."""

from collections.abc import Iterator

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from gbcore.debug.views.events import DOTS, DRAWING, KINDS, LINES, Events
from gbcore.output.screen import HEIGHT, WIDTH
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, Point
from gbcore.ui.drawing.theme import CHAR, LINE, Color

COLORS: dict[str, Color] = {
    "lcd": (255, 208, 96),
    "scroll": (120, 235, 120),
    "palette": (255, 125, 225),
    "vram": (90, 225, 225),
    "dma": (255, 150, 60),
    "sound": (180, 145, 255),
    "bank": (200, 170, 130),
    "other": (235, 238, 245),
    "interrupt": (90, 160, 255),
    "halt": (125, 132, 155),
    "read": (170, 190, 110),
}
_TABLE = np.array([COLORS[kind] for kind in KINDS], np.uint8)
_HALT = list(KINDS).index("halt")
_MODES: tuple[Color, ...] = ((44, 48, 64), (48, 46, 78), (38, 62, 68), (78, 60, 54))
_LCD_OFF = (34, 34, 38)
_PICTURE_DOT = DRAWING + 12  # after the two fetches that come before the first pixel
_REACH = 7  # pixels from an event at which the mouse finds it
_MARGIN = 3 * CHAR + 3


def row_of(line: NDArray[np.int64] | int) -> NDArray[np.int64]:
    """Time runs down the chart, from the VBlank with which a frame begins."""
    return (np.asarray(line, np.int64) + LINES - HEIGHT) % LINES


def is_dark(events: Events) -> bool:
    """Whether the LCD was off throughout."""
    return not (any(events.hblanks) or events.column("lcd_on").any() or events.reached)


class Chart:
    """The place of the chart in an area. It has the lines' numbers beside it if every dot still gets a pixel."""

    def __init__(self, area: Rect) -> None:
        self._margin = _MARGIN if area.width >= DOTS + _MARGIN else 0
        width = area.width - self._margin
        self._tall = max(1, min(width // DOTS + 1, (area.height - LINE) // LINES))
        """The pixels of a line."""
        self.area = Rect(area.x + self._margin, area.y + LINE, width, LINES * self._tall)

    def point(self, line: int, dot: int) -> Point:
        x, y = self._points(np.array(line), np.array(dot))
        return int(x), int(y)

    def _points(self, lines: NDArray[np.int64], dots: NDArray[np.int64]) -> tuple[NDArray[np.int64], ...]:
        x = self.area.x + (2 * dots.astype(np.int64) + 1) * self.area.width // (2 * DOTS)
        return x, self.area.y + row_of(lines) * self._tall + self._tall // 2

    def beam_at(self, point: Point) -> tuple[int, int]:
        row, dot = (point[1] - self.area.y) // self._tall, (point[0] - self.area.x) * DOTS // self.area.width
        return (row + HEIGHT) % LINES, dot

    def event_at(self, point: Point, events: Events, shown: NDArray[np.intp]) -> int | None:
        """The nearest of the shown events, or else the latest to begin of those that last through that point."""
        lines, dots, lengths = (events.column(name)[shown].astype(np.int64) for name in ("line", "dot", "length"))
        x, y = self._points(lines, dots)
        distances = (x - point[0]) ** 2 + (y - point[1]) ** 2
        if len(shown) and distances.min() <= _REACH**2:
            return int(shown[distances.argmin()])
        line, dot = self.beam_at(point)
        since = (row_of(line) - row_of(lines)) * DOTS + dot - dots
        within = shown[(since >= 0) & (since < lengths)]
        return int(within[-1]) if len(within) else None

    def render(self, events: Events, shown: NDArray[np.intp], like: pygame.Surface) -> pygame.Surface:
        """The chart's picture, in the pixel format of `like`."""
        ground = _ground(events, like)
        _tint_spans(ground, events, shown)
        surface = pygame.transform.scale(ground, self.area.size)
        x, y = self._points(events.column("line")[shown], events.column("dot")[shown])
        colors = np.where(events.column("refused")[shown, None], theme.BAD, _TABLE[events.column("kind")[shown]])
        pixels = pygame.surfarray.pixels3d(surface)
        size = max(3, self._tall + 1)
        for side, color in ((size + 2, np.zeros(3)), (size, colors)):
            offsets = np.arange(side) - side // 2
            columns = (x - self.area.x + offsets[:, None, None]).clip(0, self.area.width - 1)
            rows = (y - self.area.y + offsets[None, :, None]).clip(0, self.area.height - 1)
            pixels[columns, rows] = color
        return surface

    def draw_scales(self, canvas: Canvas) -> None:
        top = self.area.y - LINE
        for dot, name in ((0, "OAM scan"), (DRAWING, "Drawing"), (_PICTURE_DOT + WIDTH, "HBlank")):
            x = self.area.x + dot * self.area.width // DOTS
            canvas.fill(Rect(x, top + 3, 1, LINE - 3), theme.BORDER)
            canvas.text(x + 4, top, name, theme.DIM)
        canvas.text_right(self.area.right, top, str(DOTS), theme.DIM)
        lines = (HEIGHT, *range(0, HEIGHT, 16)) if self._tall > 1 else range(0, HEIGHT, 32)
        for line in lines if self._margin else ():
            y = self.point(line, 0)[1]
            canvas.text_right(self.area.x - 3, y - LINE // 2, str(line), theme.DIM)


def _ground(events: Events, like: pygame.Surface) -> pygame.Surface:
    """Each dot in the colour of the PPU's mode, and the picture about where its pixels are drawn."""
    surface, top = pygame.Surface((DOTS, LINES), 0, like), LINES - HEIGHT
    surface.fill(_LCD_OFF)
    if is_dark(events):
        return surface
    surface.fill(_MODES[1], (0, 0, DOTS, top))
    picture = pygame.Surface((WIDTH, HEIGHT), 0, like)
    picture.blit(pygame.image.frombuffer(events.picture.tobytes(), (WIDTH, HEIGHT), "RGBX"))
    picture.fill((185, 185, 185), special_flags=pygame.BLEND_MULT)
    for line, hblank in enumerate(events.hblanks):
        if hblank:
            surface.fill(_MODES[2], (0, top + line, DRAWING, 1))
            surface.fill(_MODES[3], (DRAWING, top + line, hblank - DRAWING, 1))
            surface.fill(_MODES[0], (hblank, top + line, DOTS - hblank, 1))
            surface.blit(picture, (_PICTURE_DOT, top + line), (0, line, WIDTH, 1))
    return surface


def _tint_spans(surface: pygame.Surface, events: Events, shown: NDArray[np.intp]) -> None:
    """Darken the time in which the CPU slept, and colour that of interrupts and transfers."""
    lasting = shown[events.column("length")[shown] > 0]
    columns = (events.column(name)[lasting].tolist() for name in ("kind", "line", "dot", "length"))
    for kind, line, dot, length in zip(*columns, strict=True):
        light = [part * 2 // 5 for part in _TABLE[kind].tolist()]
        for part in _rows((line + LINES - HEIGHT) % LINES * DOTS + dot, length):
            surface.fill((165,) * 3, part, pygame.BLEND_MULT)
            if kind != _HALT:
                surface.fill(light, part, pygame.BLEND_ADD)


def _rows(start: int, length: int) -> Iterator[Rect]:
    """The rest of the first line, the whole lines, and the start of the last."""
    (first, left), (last, right) = divmod(start, DOTS), divmod(start + length, DOTS)
    yield Rect(left, first, (right if first == last else DOTS) - left, 1)
    if last > first + 1:
        yield Rect(0, first + 1, DOTS, last - first - 1)
    if last > first and right:
        yield Rect(0, last, right, 1)
