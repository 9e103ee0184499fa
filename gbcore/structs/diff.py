"""What differs between two snapshots."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, overload

from gbcore.errors import UnknownNameError
from gbcore.structs.values import Value, format_value

Side = Callable[[str], Value | None]
"""A snapshot's value for a path, or None if it has none."""


class Change(NamedTuple):
    """A field that differs. `old` is None if it was added, and `new` if it was removed."""

    field: str
    old: Value | None
    new: Value | None

    def __str__(self) -> str:
        old, new = (None if value is None else format_value(value) for value in (self.old, self.new))
        if old is None or new is None:
            return f"{self.field}: added, {new}" if old is None else f"{self.field}: removed, was {old}"
        return f"{self.field}: {old} -> {new}"


class Diff(Sequence[Change]):
    """The changes between two snapshots, sorted by field; false if there are none. A path works as an index."""

    __slots__ = ("_new", "_old", "fields")

    def __init__(self, old: Side, new: Side, fields: list[str]) -> None:
        self._old = old
        self._new = new
        self.fields = fields

    def __len__(self) -> int:
        return len(self.fields)

    @overload
    def __getitem__(self, index: int | str) -> Change: ...
    @overload
    def __getitem__(self, index: slice) -> "Diff": ...
    def __getitem__(self, index: int | str | slice) -> "Change | Diff":
        if isinstance(index, slice):
            return Diff(self._old, self._new, self.fields[index])
        if isinstance(index, str) and index not in self.fields:
            raise UnknownNameError(f"{index!r} is not among the fields that differ.")
        path = index if isinstance(index, str) else self.fields[index]
        return Change(path, self._old(path), self._new(path))

    def __contains__(self, item: object) -> bool:
        return item in self.fields if isinstance(item, str) else super().__contains__(item)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Diff | list | tuple) else NotImplemented

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def __repr__(self) -> str:
        return f"Diff({list(self)!r})"
