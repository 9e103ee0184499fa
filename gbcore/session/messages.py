"""What the player is told, refusals included."""

import math
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gbcore.errors import REFUSALS, explain
from gbcore.files.disk import is_full

_MOST = 3


class Message(NamedTuple):
    text: str
    bad: bool
    until: float


class Messages:
    """The latest news and the latest few refusals, each shown for as long as it takes to read."""

    def __init__(self) -> None:
        self.shown: list[Message] = []

    def tell(self, text: str, bad: bool = False, stays: bool = False) -> None:
        """Show a message: for a while, or if it `stays` until it is dismissed."""
        until = math.inf if stays else time.monotonic() + (5 if bad else 1.5) + len(text) / 25
        kept = [old for old in self.shown if old.bad and old.text != text]
        kept.sort(key=lambda old: old.until == math.inf)  # those that stay are the last to make room
        self.shown = [*kept, Message(text, bad, until)][-_MOST:]

    def attempt(self, action: Callable[[], object]) -> bool:
        """Run `action`, showing a refusal in place of raising it. Returns whether it succeeded."""
        try:
            action()
        except REFUSALS as error:
            self.tell(explain(error), bad=True, stays=is_full(error))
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

    def dismiss(self, message: Message) -> None:
        self.shown = [other for other in self.shown if other is not message]
