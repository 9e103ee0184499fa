"""What the source and the disassembly share: the place in view, and a row's margin."""

from functools import partial

from pygame import Rect

from gbcore.debug import SourceLine
from gbcore.debug.places import here
from gbcore.files.symbols.places import Place
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE
from gbcore.ui.panel.shared import link
from gbcore.ui.panel.tab import Host


class Cursor:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.selected: Place | None = None
        """The place that the user turned to. With none, the view follows the program counter."""
        self.wants_source = True

    @property
    def place(self) -> Place:
        return self.selected or here(self._host.gb)

    def line_at(self, place: Place) -> SourceLine | None:
        """A place's line, if it is to be shown as source."""
        return self._host.gb.source_lines.at(*place) if self.wants_source else None

    def hold(self) -> None:
        """Stop following the program counter."""
        self.selected = self.place

    def toggle_breakpoint(self, place: Place) -> None:
        """In the source it is set on the line, which it then follows through a rebuild."""
        gb, line = self._host.gb, self.line_at(place)
        points = [
            point
            for point in gb.debug.breakpoints
            if place in point.places or (line and gb.source_lines.at(*point.places[0]) == line)
        ]
        for point in points:
            point.remove()
        if not points:
            gb.debug.break_at(line or place)


def draw_margin(
    canvas: Canvas, row: Rect, cursor: Cursor, place: Place | None, current: bool, selected: bool, broken: bool
) -> int:
    """Draw a row's ground and its marks. `place` is where its code begins. Returns the x at which its text starts."""
    margin = Rect(row.x, row.y, 3 * CHAR, LINE)
    if place:
        link(canvas, row, partial(setattr, cursor, "selected", place))
    if current or selected:
        canvas.fill(row, theme.SELECTED if current else theme.HOVER)
    over = place and canvas.region(margin, partial(cursor.toggle_breakpoint, place), hint="Breakpoint on or off")
    if broken or over:
        canvas.text(row.x + 2, row.y, "●" if broken else "○", theme.BAD)
    if current:
        canvas.text(row.x + 2 + CHAR, row.y, "▶", theme.CHANGED)
    return margin.right
