"""A request's arguments, checked as they are taken."""

from __future__ import annotations

from typing import Any, TypeVar

from gbcore.errors import InvalidValueError

_Kind = TypeVar("_Kind")
_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


class Arguments:
    """A JSON object. A member that is null counts as left out."""

    def __init__(self, members: object, name: str = "arguments") -> None:
        self.members: dict[str, Any] = {} if members is None else _checked(name, members, dict)

    def __contains__(self, name: str) -> bool:
        return self.members.get(name) is not None

    def need(self, name: str, kind: type[_Kind]) -> _Kind:
        if name not in self:
            raise InvalidValueError(f'"{name}" is missing; it must be {_NAMES[kind]}.')
        return _checked(name, self.members[name], kind)

    def get(self, name: str, default: _Kind) -> _Kind:
        """A member of the same type as `default`."""
        return self.need(name, type(default)) if name in self else default

    def count(self, name: str) -> int:
        """A number that is not negative, and 0 if it is left out."""
        if (number := self.get(name, 0)) < 0:
            raise InvalidValueError(f'"{name}" cannot be negative.')
        return number

    def page(self, start: str, count: str) -> slice:
        """The part of a list that two members ask for. A count of 0 means all the rest."""
        first, size = self.count(start), self.count(count)
        return slice(first, first + size if size else None)

    def part(self, name: str) -> Arguments:
        return Arguments(self.members.get(name), name)

    def each(self, name: str, kind: type[_Kind]) -> list[_Kind]:
        """The items of a list, which is empty if it is left out."""
        return [_checked(f"{name}[{index}]", item, kind) for index, item in enumerate(self.get(name, list[Any]()))]

    def parts(self, name: str) -> list[Arguments]:
        return [Arguments(item) for item in self.each(name, dict)]


def _checked(name: str, value: Any, kind: type[_Kind]) -> _Kind:
    if type(value) is not kind:
        raise InvalidValueError(f'"{name}" must be {_NAMES[kind]}, not {str(value)[:80]!r}.')
    return value
