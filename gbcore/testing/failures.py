"""Says why a snapshot did not match."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gbcore.debug.places import at_line
from gbcore.gameboy import GameBoy
from gbcore.structs.diff import Change
from gbcore.structs.values import format_value

_NAMED_IN_SUMMARY = 5
_MOST_WRITERS = 200
_MOST_MESSAGES = 50


@dataclass(frozen=True)
class Mismatch:
    """A comparison that failed. `changes` go from the expected values to the actual ones."""

    headline: str
    machine: GameBoy | None = None
    changes: Sequence[Change] = ()
    moment: tuple[int, int] | None = None
    """The machine's frame count and dots when the snapshot was taken."""
    before: GameBoy | None = None
    """A machine just before things went wrong, to open in place of `machine`."""
    files: Sequence[tuple[str, str, Callable[[], bytes]]] = ()
    """Further files to save: what each is, the end of its name, and what makes it."""

    @staticmethod
    def about(actual: object, headline: str, changes: Sequence[Change] = ()) -> Mismatch:
        """A mismatch with the machine and the moment that `actual` was taken from, if it knows them."""
        return Mismatch(headline, getattr(actual, "machine", None), changes, getattr(actual, "moment", None))

    @contextmanager
    def revisited(self) -> Iterator[None]:
        """Put a machine that has run on since the snapshot back to that moment, for as long as this lasts."""
        if not (self.machine and self.moment):
            yield
            return
        gb, (frame, dots) = self.machine, self.moment
        timeline, now = gb.debug.timeline, (gb.frame_count, gb.dots)
        if moved := timeline.first_frame <= frame and dots < gb.dots and timeline.intervals()[0].dots <= dots:
            timeline.go(frame, dots)
        try:
            yield
        finally:
            if moved:
                timeline.go(*now)

    def summary(self) -> list[str]:
        """The few lines that stand under the failed `assert`."""
        changes = self.changes
        lines = [f"{c.field}: expected {_cells(c)[1]}, actual {_cells(c)[2]}" for c in changes[:_NAMED_IN_SUMMARY]]
        if len(changes) > _NAMED_IN_SUMMARY:
            lines.append(f"... and {len(changes) - _NAMED_IN_SUMMARY} more, listed below")
        return [self.headline, *lines]

    def details(self) -> list[str]:
        """A table of every field that differs, with its last writer."""
        if not self.changes:
            return [self.headline, ""] if self.headline else []
        rows = [("field", "expected", "actual", "last written")]
        rows += [(*_cells(c), self._writer(c) if n < _MOST_WRITERS else "") for n, c in enumerate(self.changes)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [self.headline, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""]

    def _writer(self, change: Change) -> str:
        if not (gb := self.machine) or change.new is None:
            return ""
        if (gb.frame_count, gb.dots) != self.moment or _value(gb, change.field) != change.new:
            return "unknown: the machine has changed since"
        if write := gb.debug.last_write(change.field):
            return f"by {write.where} in frame {write.frame}{at_line(gb, write.bank, write.pc)}"
        first = gb.debug.timeline.first_frame
        return f"not since frame {first}" if first else "never"


def _value(gb: GameBoy, path: str) -> object:
    field = gb.fields.get(path)
    return field.read(gb.memory) if field else None


def _cells(change: Change) -> tuple[str, str, str]:
    expected = "(added)" if change.old is None else format_value(change.old)
    return change.field, expected, "(removed)" if change.new is None else format_value(change.new)


def shown(path: str | os.PathLike[str]) -> str:
    """A path as it is best typed from the current folder."""
    full = Path(path).absolute()
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


def logged(gb: GameBoy) -> list[str]:
    """The last messages that the program has logged with `ld d,d`."""
    if not (log := list(gb.debug.log)):
        return []
    title = f"The program's last {_MOST_MESSAGES} messages:" if len(log) > _MOST_MESSAGES else "The program's messages:"
    return [title, *(f"  {message}" for message in log[-_MOST_MESSAGES:]), ""]
