"""The Log tab: switches for the checks, what they found, and the messages of `ld d,d`."""

from functools import partial
from operator import attrgetter

from pygame import Rect

from gbcore.debug import Fault, Message
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, wrap
from gbcore.ui.drawing.theme import CHAR, PAD, Color
from gbcore.ui.drawing.widgets import Button, Scroll, toolbar
from gbcore.ui.panel.shared import go_to_cause, link, short_source
from gbcore.ui.panel.tab import Host, Tab

_CHECKS = {
    "unwritten": "Report reads of RAM that was never written",
    "locked": "Report use of VRAM or OAM while it is locked",
    "stack": "Report the stack running into a variable",
}
_FRAME_WIDTH = 8 * CHAR


class LogTab(Tab):
    title = "Log"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._scroll = Scroll()
        self._count = 0
        self._wrapped: dict[Fault | Message, list[str]] = {}
        self._width = 0

    def _clear(self) -> None:
        self.gb.debug.clear_faults()
        self.gb.debug.log.clear()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        debug = self.gb.debug
        buttons = [
            Button(kind.title(), partial(debug.disable_checks if on else debug.enable_checks, kind), on, hint)
            for kind, hint in _CHECKS.items()
            for on in [kind in debug.checks]
        ]
        breaking = debug.break_on_fault
        buttons += [
            Button(
                "Break", partial(setattr, debug, "break_on_fault", not breaking), breaking, "Stop at each new fault"
            ),
            Button("Clear", self._clear),
        ]
        area = toolbar(canvas, area, buttons)
        lines = self._lines(area.width - _FRAME_WIDTH - PAD - 2)
        if not lines:
            canvas.paragraph(area, "The faults that the checks above find are listed here, with what ld d,d logs.")
        if len(lines) > self._count and self._scroll.top + self._scroll.visible >= self._count:
            self._scroll.reveal(len(lines) - 1)
        self._count = len(lines)
        for index, row in self._scroll.rows(canvas, area, len(lines)):
            entry, first, text, color = lines[index]
            link(canvas, row, partial(go_to_cause, self.host, entry), "Go to that code, at that moment")
            if first:
                canvas.text_right(row.x + _FRAME_WIDTH - CHAR, row.y, str(entry.frame), theme.DIM)
            canvas.text(row.x + _FRAME_WIDTH, row.y, text, color)

    def _lines(self, width: int) -> list[tuple[Fault | Message, bool, str, Color]]:
        """Each line with its entry, and whether it is that entry's first."""
        debug = self.gb.debug
        known, self._wrapped = self._wrapped if width == self._width else {}, {}
        self._width = width
        lines = []
        entries: list[Fault | Message] = [*debug.faults, *debug.log]
        for entry in sorted(entries, key=attrgetter("frame")):
            wrapped = self._wrapped[entry] = known.get(entry) or wrap(_text(entry), width)
            color = theme.BAD if isinstance(entry, Fault) else theme.TEXT
            lines += [(entry, not index, line, color) for index, line in enumerate(wrapped)]
        return lines


def _text(entry: Fault | Message) -> str:
    line = short_source(entry.source)
    if isinstance(entry, Fault):
        return f"{line}: {entry.message}" if line else entry.message
    return f"{line or entry.label}: {entry.text}"
