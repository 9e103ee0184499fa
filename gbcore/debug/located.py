"""Records that know the line of source that they came from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from gbcore.debug.host import Host

if TYPE_CHECKING:
    from gbcore.program.lines.spans import SourceLine


class LineFinder:
    """Looks a line up when it is first wanted, since that may read the whole project. A copy holds just the line."""

    __slots__ = ("_line",)

    def __init__(self, line: Callable[[], SourceLine | None] | SourceLine | None = None) -> None:
        self._line = line

    @classmethod
    def at(cls, gb: Host, bank: int, address: int) -> LineFinder:
        return cls(partial(gb.source_lines.at, bank, address))

    def __call__(self) -> SourceLine | None:
        if callable(self._line):
            self._line = self._line()
        return self._line

    def __reduce__(self) -> tuple[Any, ...]:
        return LineFinder, (self(),)


@dataclass(frozen=True, slots=True)
class Located:
    """Something that an instruction did."""

    _find_line: LineFinder = field(default_factory=LineFinder, kw_only=True, repr=False, compare=False)

    @property
    def source(self) -> SourceLine | None:
        """The instruction's `path` and `line`, or None where that is not certain."""
        return self._find_line()

    def _with_source(self, text: str) -> str:
        return f"{text} at {self.source}" if self.source else text
