"""Prints a program's `ld d,d` messages.

`gbcore.debug.listen` would do, but importing the debugger makes a short run a third longer.
Here that waits for the first message.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from gbcore.core._core import HitKind, Tracer
from gbcore.gameboy import GameBoy

if TYPE_CHECKING:
    from gbcore.debug.messages import MessageReader


@contextmanager
def showing_messages(gb: GameBoy, show: Callable[[str], object]) -> Iterator[None]:
    @cache
    def reader() -> "MessageReader":
        from gbcore.debug.messages import MessageReader

        return MessageReader(gb)

    def deliver() -> None:
        for hit in tracer.take_hits():
            if hit.kind == HitKind.MESSAGE:
                show(str(reader().read(hit)))

    tracer = Tracer(gb, deliver, record=False)
    yield
    deliver()
