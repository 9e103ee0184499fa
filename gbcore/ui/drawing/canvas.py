"""What screens and tabs draw on. Drawing a control also records where it is, for the next pass's input."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from gbcore.ui.drawing import font, theme
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD, Color

Action = Callable[[], object]
Point = tuple[int, int]


@dataclass(slots=True)
class Region:
    """A part of the window that answers the mouse."""

    rect: Rect
    click: Action | None = None
    drag: Callable[[Point], object] | None = None
    wheel: Callable[[int], object] | None = None
    hint: str = ""


def wrap(text: str, width: int) -> list[str]:
    """`text` as lines no wider than `width` pixels."""
    return [line for part in text.splitlines() for line in textwrap.wrap(part, max(1, width // CHAR)) or [""]]


class Canvas:
    """A surface, the mouse's place on it, and the regions and text drawn since `begin`."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.mouse: Point = (-1, -1)
        self.regions: list[Region] = []
        self.texts: list[tuple[str, Rect]] = []

    def begin(self, surface: pygame.Surface) -> None:
        """Start a new picture."""
        self.surface = surface
        self.regions = []
        self.texts = []

    @contextmanager
    def clip(self, area: Rect) -> Iterator[None]:
        """Keep drawing and regions inside `area`."""
        outer = self.surface.get_clip()
        self.surface.set_clip(area.clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    def fill(self, area: Rect, color: Color, radius: int = 0) -> None:
        if radius:
            pygame.draw.rect(self.surface, color, area, border_radius=radius)
        else:
            self.surface.fill(color, area.clip(self.surface.get_clip()))

    def outline(self, area: Rect, color: Color = theme.BORDER, radius: int = 0, width: int = 1) -> None:
        pygame.draw.rect(self.surface, color, area, width, radius)

    def line(self, start: Point, end: Point, color: Color = theme.BORDER, width: int = 1) -> None:
        pygame.draw.line(self.surface, color, start, end, width)

    def text(self, x: int, y: int, text: str, color: Color = theme.TEXT, width: int | None = None) -> int:
        """Draw a line whose top left is at `x`, `y`, cut to `width` pixels. Returns the x at which it ends."""
        text = font.shorten(text, self.surface.get_width() if width is None else width)
        if text:
            self.texts.append((text, self.surface.blit(font.render(text, color), (x, y))))
        return x + len(text) * CHAR

    def text_right(self, right: int, y: int, text: str, color: Color = theme.TEXT) -> int:
        """Draw a line that ends at `right`. Returns the x at which it starts."""
        x = right - len(text) * CHAR
        self.text(x, y, text, color)
        return x

    def text_centered(self, area: Rect, text: str, color: Color = theme.TEXT) -> None:
        text = font.shorten(text, area.width)
        self.text(area.centerx - len(text) * CHAR // 2, area.centery - LINE // 2, text, color)

    def spans(self, x: int, y: int, spans: Iterable[tuple[str, Color]], width: int | None = None) -> int:
        """Draw pieces of text one after another, cut to `width` pixels in all. Returns the x at which they end."""
        right = self.surface.get_width() if width is None else x + width
        for text, color in spans:
            x = self.text(x, y, text, color, right - x)
        return x

    def paragraph(self, area: Rect, text: str, color: Color = theme.MUTED) -> int:
        """Draw wrapped text from the top of `area`, as much as fits. Returns the y below it."""
        lines = wrap(text, area.width)[: max(0, area.height // LINE)]
        for index, line in enumerate(lines):
            self.text(area.x, area.y + index * LINE, line, color)
        return area.y + len(lines) * LINE

    def image(self, x: int, y: int, pixels: NDArray[np.uint8], scale: int = 1, ground: Color = theme.PANEL) -> Rect:
        """Draw an RGB array, or an RGBA one over `ground`, rows first. Returns the area that it covers."""
        height, width, channels = pixels.shape
        source = pygame.image.frombuffer(pixels.tobytes(), (width, height), "RGBA" if channels == 4 else "RGB")
        small = pygame.Surface((width, height), 0, self.surface)  # blending and converting cost by the pixel
        small.fill(ground)
        small.blit(source)
        area = Rect(x, y, width * scale, height * scale)
        self.surface.blit(pygame.transform.scale(small, area.size), area)
        return area

    def hovered(self, area: Rect) -> bool:
        return area.collidepoint(self.mouse) and self.surface.get_clip().collidepoint(self.mouse)

    def region(
        self,
        area: Rect,
        click: Action | None = None,
        *,
        drag: Callable[[Point], object] | None = None,
        wheel: Callable[[int], object] | None = None,
        hint: str = "",
    ) -> bool:
        """Make `area` answer the mouse, and say whether the mouse is over it. Of two regions, the later wins.

        `drag` gets the mouse's place on a press and until the release, `wheel` the notches turned downwards,
        and `hint` is shown when the mouse rests there.
        """
        area = area.clip(self.surface.get_clip())
        self.regions.append(Region(area, click, drag, wheel, hint))
        return area.collidepoint(self.mouse)

    def button(self, x: int, y: int, label: str, click: Action | None, *, active: bool = False, hint: str = "") -> int:
        """Draw a button, greyed if it has no `click`. Returns the x at which the next one would start."""
        area = Rect(x, y, button_width(label), BUTTON)
        hovered = self.region(area, click, hint=hint) and click is not None
        self.fill(area, theme.SELECTED if active else theme.HOVER if hovered else theme.RAISED, radius=3)
        self.text_centered(area, label, theme.DIM if click is None else theme.TEXT)
        return area.right + PAD // 2


def button_width(label: str) -> int:
    return len(label) * CHAR + 2 * CHAR
