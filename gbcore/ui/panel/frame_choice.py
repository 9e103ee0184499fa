"""Which frame a tab shows, and how a click in it goes to a moment of that frame."""

from collections.abc import Callable
from functools import partial
from typing import Generic, Protocol, TypeVar

from pygame import Rect

from gbcore.debug.places import here
from gbcore.debug.views.frames import Happening
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, button_width
from gbcore.ui.drawing.theme import CHAR
from gbcore.ui.drawing.widgets import Button
from gbcore.ui.panel.shared import short_source
from gbcore.ui.panel.tab import Host


class _OfFrame(Protocol):
    frame: int


_View = TypeVar("_View", bound=_OfFrame)


class FrameChoice(Generic[_View]):
    """The latest frame; or, while the machine stays at a moment that was clicked, the frame of that moment."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._clicked: Happening | None = None
        self._known: tuple[object, _View] | None = None

    def view(self, make: Callable[[int | None], _View]) -> _View:
        """What `make(frame)` gives, made again when the machine has moved."""
        gb = self._host.gb
        frame = self._clicked.frame if self._clicked and self._clicked.began == gb.dots else None
        key = gb, gb.debug.timeline.version, gb.dots
        if not self._known or self._known[0] != key:
            self._known = key, make(frame)
        return self._known[1]

    def go_to(self, moment: Happening) -> None:
        self._host.paused = True
        self._host.gb.debug.seek(moment)
        self._clicked = moment

    def _end(self, frame: int) -> None:
        self._host.paused, self._clicked, debug = True, None, self._host.gb.debug
        debug.seek(min(frame + 1, debug.timeline.last_frame))

    def buttons(self, frame: int) -> list[Button]:
        timeline = self._host.gb.debug.timeline
        earlier = partial(self._end, frame - 1) if frame > timeline.first_frame else None
        later = partial(self._end, frame + 1) if frame + 1 < timeline.last_frame else None
        return [Button("◀", earlier, hint="The frame before"), Button("▶", later, hint="The next frame")]


def draw_moment(canvas: Canvas, area: Rect, host: Host) -> None:
    """The line of source that runs next, or else its instruction, and a button for the CPU tab."""
    gb, right = host.gb, area.right - button_width("Code")
    place, source = here(gb), gb.debug.source_at()
    text = "".join(gb.source_lines.text(source.path)[source.line - 1 : source.line]) if source else ""
    text = " ".join(text.split()) or gb.debug.disassemble(count=1)[0].text
    canvas.fill(area, theme.BACKDROP, radius=3)
    spans = [(f"{short_source(source) or gb.symbols.describe(*place)}  ", theme.LABEL), (text, theme.TEXT)]
    canvas.spans(area.x + 4, area.y + 2, spans, right - area.x - CHAR)
    canvas.button(right, area.y, "Code", partial(host.show, "CPU", *place), hint="Show this moment in the CPU tab")
