"""Takes back what would otherwise lose progress: a load, a save over a slot, a reset."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gbcore.errors import Error

MOST = 20

Capture = Callable[[], Callable[[], object]]
"""Notes how something is now, and gives the function that puts it back."""


def together(*captures: Capture) -> Capture:
    """Several things that are put back as one, in this order."""

    def capture() -> Callable[[], object]:
        put_backs = [each() for each in captures]
        return lambda: [put_back() for put_back in put_backs]

    return capture


class _Step(NamedTuple):
    what: str
    capture: Capture
    put_back: Callable[[], object]


class History:
    """The latest steps. Undoing one is itself a wrong key at times, so `redo` returns to the moment before that."""

    def __init__(self) -> None:
        self._done: deque[_Step] = deque(maxlen=MOST)
        self._undone: deque[_Step] = deque(maxlen=MOST)

    @property
    def to_undo(self) -> str:
        """What `undo` would take back, such as "the reset", if anything."""
        return self._done[-1].what if self._done else ""

    @property
    def to_redo(self) -> str:
        return self._undone[-1].what if self._undone else ""

    @contextmanager
    def step(self, what: str, capture: Capture) -> Iterator[None]:
        """Around a change. One that is refused is not noted."""
        put_back = capture()
        yield
        self._done.append(_Step(what, capture, put_back))
        self._undone.clear()

    def undo(self) -> str:
        """Returns what the player is to be told, as `redo` does."""
        return f"Undid {_turn(self._done, self._undone, 'undo')}."

    def redo(self) -> str:
        return f"Redid {_turn(self._undone, self._done, 'redo')}."


def _turn(source: deque[_Step], target: deque[_Step], verb: str) -> str:
    if not source:
        raise Error(f"There is nothing to {verb}.")
    step = source[-1]
    source.rotate()  # one that is refused waits behind the others
    present = step.capture()
    step.put_back()
    target.append(source.popleft()._replace(put_back=present))
    return step.what
