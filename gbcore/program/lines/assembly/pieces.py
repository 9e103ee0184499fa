"""What a routine's source comes to: a pattern for the bytes of the ROM, in which what is unknown is left open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from gbcore.files.symbols.places import Place
from gbcore.program.lines.assembly.encoding import Bytes
from gbcore.program.lines.spans import SourceLine


class Load:
    """A LOAD block, whose code runs at another address than its own."""


@dataclass(slots=True, eq=False)
class Use:
    """One assembling of a line. A line in a loop has several, and all that a macro makes shares one."""

    source: SourceLine
    load: Load | None


@dataclass(slots=True)
class Filled:
    """An instruction or some data, as one of `forms`."""

    use: Use
    forms: tuple[Bytes, ...]
    is_code: bool = False


@dataclass(slots=True)
class Padding:
    """Space whose size depends on its address."""

    use: Use
    size_at: Callable[[int], int | None]


@dataclass(slots=True)
class Gap:
    """Data of unknown size."""


@dataclass(slots=True)
class Label:
    """A place that the symbol file or a section's address gives: one of `places`, in RAM if it has a `load`."""

    places: tuple[Place, ...]
    load: Load | None = None


@dataclass(slots=True)
class Choice:
    """One of the clauses of an IF whose condition is unknown."""

    clauses: "list[list[Piece]]"


@dataclass(slots=True)
class Loop:
    """A REPT or FOR whose count is unknown."""

    body: "list[Piece]"


@dataclass(slots=True)
class End:
    """What follows may be anywhere."""


Piece: TypeAlias = Filled | Padding | Gap | Label | Choice | Loop | End
