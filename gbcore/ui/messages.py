"""What the window tells the user, refusals included."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pygame import Rect

from gbcore.errors import REFUSALS, explain
from gbcore.ui import theme
from gbcore.ui.canvas import Canvas
from gbcore.ui.theme import PAD
from gbcore.ui.widgets import note

_MOST = 3


class Message(NamedTuple):
    text: str
    bad: bool
    until: float


class Messages:
    """The latest news and the latest few refusals, each shown for as long as it takes to read."""

    def __init__(self) -> None:
        self.shown: list[Message] = []

    def tell(self, text: str, bad: bool = False) -> None:
        until = time.monotonic() + (5 if bad else 1.5) + len(text) / 25
        self.shown = [*(old for old in self.shown if old.bad and old.text != text), Message(text, bad, until)][-_MOST:]

    def attempt(self, action: Callable[[], object]) -> bool:
        """Run `action`, showing a refusal in place of raising it. Returns whether it succeeded."""
        try:
            action()
        except REFUSALS as error:
            self.tell(explain(error), bad=True)
            return False
        return True

    @contextmanager
    def showing_warnings(self) -> Iterator[None]:
        """Show what is warned of, such as a bad line of a symbol file, which would else reach only the terminal."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
        for warning in caught:
            self.tell(str(warning.message), bad=True)

    def expire(self) -> None:
        now = time.monotonic()
        self.shown = [message for message in self.shown if message.until > now]

    def draw(self, canvas: Canvas, area: Rect) -> None:
        """Stack the messages up from the bottom left of `area`."""
        bottom = area.bottom - PAD
        for message in reversed(self.shown):
            color = theme.BAD if message.bad else theme.ACCENT
            bottom = note(canvas, message.text, color, area.width - 2 * PAD, bottomleft=(area.x + PAD, bottom)).y - 4
