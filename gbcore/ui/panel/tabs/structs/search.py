"""Finds the fields whose paths have some words, from their types, so that no `Field` need be made."""

from collections.abc import Iterator

from gbcore.structs.field import Field
from gbcore.structs.layout.model import Array, Struct, Type
from gbcore.structs.table import FieldTable

Route = tuple[int, ...]
"""The way from a field down to a part of it, as indices into `children`."""

_ITSELF: list[tuple[Route, str]] = [((), "")]


def search(table: FieldTable, query: str) -> Iterator[tuple[Field, Route, str]]:
    """The outermost fields whose paths have every word of `query`: a field, the route on from it, and the path."""
    words = tuple(query.lower().split())
    matcher = _Matcher(words)
    for root in table.roots:
        fields = [root]
        if table.layout.by_address and not all(word in root.path for word in words):
            fields = list(root.children)  # their paths do not begin with their root's
        for field in fields:
            for route, rest in matcher.within(field.type, field.path.lower(), words):
                yield field, route, field.path + rest


class _Matcher:
    """Remembers its answer for each type, since a large program has many variables of few types."""

    def __init__(self, words: tuple[str, ...]) -> None:
        openings = (word[:index] for word in words for index, letter in enumerate(word) if index and letter in ".[")
        self._openings = sorted(openings, key=len, reverse=True)
        """How a path may end for a word to begin in it and go on in a part's name."""
        self._known: dict[tuple[Type, str, tuple[str, ...]], list[tuple[Route, str]]] = {}

    def within(self, kind: Type, path: str, words: tuple[str, ...]) -> list[tuple[Route, str]]:
        """The matches at or under a field of that type and path, each with what it adds to the path."""
        if not (missing := tuple([word for word in words if word not in path])):
            return _ITSELF
        ending = next(filter(path.endswith, self._openings), "")
        if (key := (kind, ending, missing)) not in self._known:
            self._known[key] = [
                ((index, *route), step + rest)
                for index, (step, part) in enumerate(_parts(kind))
                for route, rest in self.within(part, ending + step.lower(), missing)
            ]
        return self._known[key]


def _parts(kind: Type) -> list[tuple[str, Type]]:
    if isinstance(kind, Struct):
        return [(f".{member.name}", member.type) for member in kind.members]
    return [(f"[{index}]", kind.item) for index in range(kind.count)] if isinstance(kind, Array) else []
