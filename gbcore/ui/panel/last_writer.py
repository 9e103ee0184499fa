"""The line that says who last wrote a field, and leads to that moment and that code."""

from functools import partial

from pygame import Rect

from gbcore.debug import Write
from gbcore.errors import Error
from gbcore.structs.field import Field
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, button_width
from gbcore.ui.drawing.theme import CHAR, LINE
from gbcore.ui.panel.shared import Throttled, go_to_cause, short_source
from gbcore.ui.panel.tab import Host


class LastWriter:
    """Takes the height of a button."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._write = Throttled[Write | str](host)

    def _find(self, field: Field) -> Write | str:
        """The write, or why there is none."""
        try:
            return self._host.gb.debug.last_write(field) or "Not written since the recording began"
        except Error as error:
            return str(error)

    def _go_to(self, write: Write) -> None:
        self._host.paused = True
        self._host.gb.debug.seek(write)

    def draw(self, canvas: Canvas, area: Rect, field: Field) -> None:
        write, y = self._write.get(field.path, partial(self._find, field)), area.y + 2
        if isinstance(write, str):
            canvas.text(area.x, y, write, theme.DIM, area.width)
            return
        right = area.right - button_width("Go there")
        reachable = write.frame >= self._host.gb.debug.timeline.first_frame
        hint = "Rewind to just after this write" if reachable else "The timeline no longer reaches that frame"
        canvas.button(right, area.y, "Go there", partial(self._go_to, write) if reachable else None, hint=hint)
        name = "" if field.is_leaf else write.field.removeprefix(field.path).lstrip(".") + " "
        change = f"{name}{field.format(write.old)} → {field.format(write.new)}"
        spans = [(change, theme.CHANGED), (f" in frame {write.frame} by ", theme.MUTED)]
        x = canvas.spans(area.x, y, spans, right - area.x - CHAR)
        end = canvas.text(x, y, short_source(write.source) or write.where, theme.LABEL, right - x - CHAR)
        if write.source:
            end = canvas.text(end, y, f" {write.where}", theme.MUTED, right - end - CHAR)
        if write.pc is not None:
            hint = f"{write}\nClick to go to that code{', at that moment' * reachable}"
            if canvas.region(area.move_to(width=end - area.x), partial(go_to_cause, self._host, write), hint=hint):
                canvas.fill(Rect(x, y + LINE - 2, end - x, 1), theme.LABEL)
