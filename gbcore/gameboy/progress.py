"""Lets a front end see how far a long replay is, whatever is playing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gbcore.errors import Error

STRIDE = 512
"""The frames from one report to the next."""

_listener: ContextVar[Callable[[int, int], object] | None] = ContextVar("progress", default=None)


class CancelledError(Error):
    """The user has stopped some long work."""


@contextmanager
def listening(listener: Callable[[int, int], object]) -> Iterator[None]:
    """Call `listener(done, total)`, in frames, while this thread plays replays. It may raise `CancelledError`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(done: int, total: int) -> None:
    if listener := _listener.get():
        listener(min(done, total), total)
