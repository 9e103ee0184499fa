"""Controls that are built from a canvas's drawing: toolbars, scrolling lists, plots and text fields."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pygame
from pygame import Rect

from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas, Point, button_width, wrap
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD, Color


class Button(NamedTuple):
    label: str
    click: Action | None
    active: bool = False
    hint: str = ""


def _flow(width: int, buttons: Iterable[Button]) -> Iterator[tuple[int, int, Button]]:
    x = y = 0
    for button in buttons:
        if x and x + button_width(button.label) > width:
            x, y = 0, y + BUTTON + PAD // 2
        yield x, y, button
        x += button_width(button.label) + PAD // 2


def toolbar(canvas: Canvas, area: Rect, buttons: Iterable[Button]) -> Rect:
    """Draw buttons along the top of `area`, on as many lines as they need. Returns what is left of `area`."""
    y = 0
    for x, y, (label, click, active, hint) in _flow(area.width, buttons):
        canvas.button(area.x + x, area.y + y, label, click, active=active, hint=hint)
    return below(area, area.y + y + BUTTON + PAD)


def toolbar_height(width: int, buttons: Iterable[Button]) -> int:
    """How much of an area of that width `toolbar` would take."""
    return max((y for _, y, _ in _flow(width, buttons)), default=0) + BUTTON + PAD


def below(area: Rect, y: int) -> Rect:
    """The part of `area` from `y` down."""
    return Rect(area.x, y, area.width, max(0, area.bottom - y))


def heading(canvas: Canvas, area: Rect, title: str) -> Rect:
    """Draw a title and a rule along the top of `area`. Returns what is left of `area`."""
    x = canvas.text(area.x, area.y, title, theme.MUTED, area.width) + PAD
    canvas.fill(Rect(x, area.y + LINE // 2, max(0, area.right - x), 1), theme.BORDER)
    return below(area, area.y + LINE + 2)


def card(canvas: Canvas, area: Rect, edge: Color = theme.BORDER) -> None:
    """Draw the ground of something that floats above the rest."""
    canvas.fill(area, theme.PANEL, radius=5)
    canvas.outline(area, edge, radius=5)


def note(canvas: Canvas, text: str, edge: Color, width: int, **anchor: Point) -> Rect:
    """Draw text on a card at most `width` wide, placed by a keyword such as `topleft` and kept on the surface."""
    lines = wrap(text, width - 2 * PAD) or [""]
    area = Rect(0, 0, max(map(len, lines)) * CHAR + 2 * PAD, len(lines) * LINE + PAD)
    area = area.move_to(**anchor).clamp(canvas.surface.get_rect())
    card(canvas, area, edge)
    canvas.paragraph(area.inflate(-2 * PAD, -PAD), "\n".join(lines), theme.TEXT)
    return area


def plot(canvas: Canvas, area: Rect, values: Sequence[float], slots: int, color: Color = theme.ACCENT) -> None:
    """Draw `values` as steps that end at the right of `area`, which is `slots` values wide."""
    canvas.fill(area, theme.BACKDROP, radius=3)
    if not values:
        return
    low, high = min(values), max(values)
    labels = [f"{value:.4g}" if isinstance(value, float) else str(int(value)) for value in (high, low)]
    margin = max(map(len, labels)) * CHAR + PAD
    canvas.text_right(area.x + margin - 3, area.y, labels[0], theme.DIM)
    canvas.text_right(area.x + margin - 3, area.bottom - LINE, labels[1], theme.DIM)
    inner = Rect(area.x + margin, area.y + 7, area.width - margin - 4, area.height - 16)
    step = inner.width / slots
    left = inner.right - len(values) * step
    points: list[tuple[float, float]] = []
    last, y = None, 0.0
    for index, value in enumerate(values):
        if value != last:
            if points:
                points.append((left + index * step, y))
            y = inner.bottom - (value - low) / (high - low) * inner.height if high > low else inner.centery
            points.append((left + index * step, y))
            last = value
    pygame.draw.lines(canvas.surface, color, False, [*points, (inner.right, y)])


class Scroll:
    """The position of a list that may be longer than its area."""

    def __init__(self) -> None:
        self.top = 0
        """The first row shown."""
        self.visible = 1
        """How many rows fitted when it was last drawn."""
        self._wanted: int | None = None

    def reveal(self, index: int) -> None:
        """Bring a row into view when the list is next drawn."""
        self._wanted = index

    def move(self, rows: int) -> None:
        self.top += rows

    def turn_page(self, event: pygame.Event) -> None:
        """Take any key press, and answer Page Up and Page Down."""
        self.move({pygame.K_PAGEUP: -self.visible, pygame.K_PAGEDOWN: self.visible}.get(event.key, 0))

    def rows(self, canvas: Canvas, area: Rect, count: int, height: int = LINE) -> Iterator[tuple[int, Rect]]:
        """Draw the scroll bar, take the wheel, and give the index and area of each row in view."""
        self.visible = max(1, area.height // height)
        if self._wanted is not None:
            self.top = min(max(self.top, self._wanted - self.visible + 1), self._wanted)
            self._wanted = None
        self.top = max(0, min(self.top, count - self.visible))
        canvas.region(area, wheel=lambda notches: self.move(notches * max(1, 3 * LINE // height)))
        width = area.width
        if count > self.visible:
            self._draw_bar(canvas, Rect(area.right - PAD, area.y, PAD, area.height), count)
            width -= PAD + 2
        for row, index in enumerate(range(self.top, min(count, self.top + self.visible))):
            yield index, Rect(area.x, area.y + row * height, width, height)

    def _draw_bar(self, canvas: Canvas, track: Rect, count: int) -> None:
        size = max(LINE, track.height * self.visible // count)
        travel, hidden = max(1, track.height - size), count - self.visible

        def drag(point: Point) -> None:
            self.top = round((point[1] - track.y - size / 2) * hidden / travel)

        color = theme.MUTED if canvas.region(track, drag=drag) else theme.BORDER
        canvas.fill(Rect(track.x + 2, track.y + travel * self.top // hidden, track.width - 2, size), color, radius=3)


def pasted_text() -> str:
    """What is on the clipboard, as one line."""
    return " ".join(pygame.scrap.get_text().expandtabs(1).splitlines()).strip()


class TextField:
    """One line that the user types. It starts selected, so that the first key replaces it."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.cursor = len(text)
        self.selected = bool(text)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._replace(self.cursor, self.cursor, event.text)
        elif event.type == pygame.KEYDOWN:
            moves = {
                pygame.K_LEFT: self.cursor - 1,
                pygame.K_RIGHT: self.cursor + 1,
                pygame.K_HOME: 0,
                pygame.K_END: len(self.text),
            }
            if event.key in moves:
                self.cursor, self.selected = max(0, min(moves[event.key], len(self.text))), False
            elif event.key == pygame.K_BACKSPACE:
                self._replace(max(0, self.cursor - 1), self.cursor, "")
            elif event.key == pygame.K_DELETE:
                self._replace(self.cursor, self.cursor + 1, "")
            elif event.key == pygame.K_v and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
                self._replace(self.cursor, self.cursor, pasted_text())

    def _replace(self, start: int, end: int, text: str) -> None:
        if self.selected:
            start, end, self.selected = 0, len(self.text), False
        self.text = self.text[:start] + text + self.text[end:]
        self.cursor = start + len(text)

    def draw(self, canvas: Canvas, area: Rect, focused: bool = True, placeholder: str = "") -> None:
        canvas.fill(area, theme.BACKDROP, radius=3)
        canvas.outline(area, theme.ACCENT if focused else theme.BORDER, radius=3)
        room = max(1, area.width // CHAR - 2)
        start = max(0, self.cursor - room)
        shown = self.text[start : start + room]
        x, y = area.x + 5, area.centery - LINE // 2
        if focused and self.selected:
            canvas.fill(Rect(x, y + 1, len(shown) * CHAR, LINE - 2), theme.SELECTED)
        canvas.text(x, y, shown or placeholder, theme.TEXT if shown else theme.DIM, room * CHAR)
        if focused:
            canvas.fill(Rect(x + (self.cursor - start) * CHAR, y + 2, 1, LINE - 4), theme.ACCENT)
