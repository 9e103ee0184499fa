"""What several of the debugger's tabs need."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from pygame import Rect

from gbcore.debug import Fault, Message, SourceLine, Write
from gbcore.debug.places import parse_number
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.panel.tab import Host

_Answer = TypeVar("_Answer")
_REFRESH_FRAMES = 30


class Throttled(Generic[_Answer]):
    """A costly answer. It is always fresh while the machine is paused, and twice a second while it runs."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._known: tuple[object, _Answer] | None = None

    def get(self, question: object, ask: Callable[[], _Answer]) -> _Answer:
        """What `ask` gives, asked again when `question` or the machine has changed."""
        gb = self._host.gb
        moment = gb.dump(False) if self._host.paused else gb.frame_count // _REFRESH_FRAMES
        key = (question, gb, gb.debug.timeline.version, moment)
        if self._known is None or self._known[0] != key:
            self._known = key, ask()
        return self._known[1]


def link(canvas: Canvas, row: Rect, click: Action | None, hint: str = "") -> None:
    """Make a row answer a click, and light it under the mouse."""
    if canvas.region(row, click, hint=hint):
        canvas.fill(row, theme.HOVER)


def ask_number(host: Host, name: str, shown: str, store: Callable[[int], object]) -> None:
    """Ask for the new value of a register or a byte."""
    host.ask(f"New value of {name}", lambda text: store(parse_number(host.gb, text)), shown)


def short_source(line: SourceLine | None) -> str:
    """`player.asm:42`, or nothing."""
    return f"{line.path.name}:{line.line}" if line else ""


def go_to_cause(host: Host, event: Write | Fault | Message) -> None:
    """Show the code that did something, and pause just before it did, if the timeline reaches that far."""
    debug = host.gb.debug
    if debug.timeline.first_frame <= event.frame <= debug.timeline.last_frame:
        host.session.move(partial(debug.seek_cause, event))
    if event.pc is not None:
        host.show("CPU", event.bank, event.pc)
