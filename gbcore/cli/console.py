"""What the command lines share: one-line refusals, lists of seeds, and progress."""

import re
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, TypeVar

import typer
from typer.core import TyperGroup

from gbcore.errors import REFUSALS, InvalidValueError, explain
from gbcore.gameboy.progress import listening

Item = TypeVar("Item")

REFUSED = 2
_MAX_SEEDS = 10_000_000
_PATIENCE = {True: 1.0, False: 5.0}  # seconds before a replay's progress is shown: on a terminal, and in a log


class _Commands(TyperGroup):
    """Turns a refusal into one line and status 2, and a warning into one line."""

    def invoke(self, ctx: Any) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise
            except REFUSALS as error:
                tell(f"error: {explain(error)}")
        raise typer.Exit(REFUSED)


def make_app(**options: Any) -> typer.Typer:
    """A typer application whose commands refuse in one line, with status 2."""
    return typer.Typer(
        cls=_Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, **options
    )


def tell(message: str) -> None:
    """Print a line for the user, apart from a command's result."""
    print(message, file=sys.stderr, flush=True)


def parse_seeds(text: str) -> list[int]:
    """The seeds in a text such as "7", "1-100" or "1-10,42"."""
    seeds: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span or len(seeds) + len(span) > _MAX_SEEDS:
            raise InvalidValueError(f"{text!r} is not a list of up to {_MAX_SEEDS:,} seeds; write 7, 1-100 or 1-10,42.")
        seeds += span
    return seeds


def progress(items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """Pass on `items`, showing how far they are."""
    with _meter(label) as show:
        show(0, total)
        for done, item in enumerate(items, 1):
            show(done, total)
            yield item


@contextmanager
def showing_replays() -> Iterator[None]:
    """Show how far any replay is that takes long."""
    due = time.monotonic() + _PATIENCE[sys.stderr.isatty()]
    with _meter("Frames") as show, listening(lambda done, total: time.monotonic() >= due and show(done, total)):
        yield


@contextmanager
def _meter(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `show(done, total)`, which writes to stderr: a bar on a terminal, or else a line each tenth."""
    tenths = -1

    def line(done: int, total: int) -> None:
        nonlocal tenths
        before, tenths = tenths, done * 10 // max(total, 1)
        if done and tenths != before:
            tell(f"{label}: {done} of {total}")

    @cache
    def start_bar() -> Callable[..., None]:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
        return partial(shown.update, cleanup.enter_context(shown).add_task(escape(label)))

    with ExitStack() as cleanup:
        yield (lambda done, total: start_bar()(completed=done, total=total)) if sys.stderr.isatty() else line
