"""A line of source, and the bytes that it became."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Protocol

from gbcore.files.symbols.places import Place
from gbcore.hardware import ROMX

BANK = len(ROMX)


@dataclass(frozen=True, slots=True, order=True)
class SourceLine:
    """A file's absolute `path`, and a `line` of it, counted from 1. It prints as `src/player.asm:42`."""

    path: Path
    line: int

    def __str__(self) -> str:
        folder = os.getcwd()
        return f"{self.path.relative_to(folder) if self.path.is_relative_to(folder) else self.path}:{self.line}"


class Span(NamedTuple):
    """`size` bytes from `place` that one line made."""

    place: Place
    size: int
    source: SourceLine
    code_offset: int | None = 0
    """How far in its first instruction is. None for data, and for code that runs elsewhere."""
    copied_from: int | None = None
    """For code in RAM, its offset in the ROM."""


class LineTable(Protocol):
    """What each toolchain's lines offer."""

    @property
    def paths(self) -> list[Path]:
        """The source files that may have lines."""

    def spans_at(self, at: Place) -> list[Span]:
        """The spans that hold a place. More than one means that it is in doubt."""

    def spans_of(self, path: Path, lines: range) -> list[Span]:
        """The spans of some lines of a file."""

    def lacks_code(self, path: Path, lines: range) -> bool:
        """Whether some lines that have no span hold code all the same, which is then not in the build."""


class SpanIndex:
    """Spans by place. It is a whole `LineTable`, for a toolchain that lists its lines."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(set(spans), key=lambda span: span.place)
        self._starts = [_linear(span.place) for span in self._spans]
        self._reach = list(accumulate((_linear(span.place) + span.size for span in self._spans), max))

    @cached_property
    def _by_path(self) -> dict[Path, list[Span]]:
        found: dict[Path, list[Span]] = {}
        for span in self._spans:
            found.setdefault(span.source.path, []).append(span)
        return found

    @property
    def paths(self) -> list[Path]:
        return list(self._by_path)

    def spans_at(self, at: Place) -> list[Span]:
        wanted = _linear(at)
        rows = range(bisect_right(self._reach, wanted), bisect_right(self._starts, wanted))
        return [self._spans[row] for row in rows if wanted < self._starts[row] + self._spans[row].size]

    def spans_of(self, path: Path, lines: range) -> list[Span]:
        return [span for span in self._by_path.get(path, ()) if span.source.line in lines]

    def lacks_code(self, path: Path, lines: range) -> bool:
        return False


def offset_of(at: Place) -> int:
    """Where a place in ROM is in its file."""
    return at[0] * BANK + at[1] % BANK


def place_of(offset: int) -> Place:
    """The place of an offset in the ROM's file."""
    bank, within = divmod(offset, BANK)
    return bank, within + BANK * bool(bank)


def _linear(at: Place) -> int:
    return at[0] << 16 | at[1]
