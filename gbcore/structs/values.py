"""The values that fields hold, and their text."""

import re
from enum import IntEnum
from typing import Any, TypeAlias

Value: TypeAlias = int | float | str
"""A field reads as a number of some kind; a snapshot read from text has enums and pointers as their names."""

_INTEGER = re.compile(r"([+-]?)(?:(?:\$|0x)([0-9a-f]{1,32})|(?:%|0b)([01_]{1,128})|([0-9]{1,40}))", re.IGNORECASE)
_REAL = re.compile(r"[+-]?(?:\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+)", re.IGNORECASE | re.ASCII)


class Pointer(int):
    """The number that a pointer holds. It prints as its `label`, and is equal to that text too."""

    label: str

    def __new__(cls, value: int, label: str) -> "Pointer":
        self = super().__new__(cls, value)
        self.label = label
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return int(self), self.label

    def __repr__(self) -> str:
        return self.label

    def __eq__(self, other: object) -> bool:
        return self.label == other if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return self.label != other if isinstance(other, str) else int.__ne__(self, other)

    __hash__ = int.__hash__


def format_value(value: Value) -> str:
    """A decimal number, `true` or `false`, an enum's name or a pointer's label."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return value.name if isinstance(value, IntEnum) else str(value)


def split_offset(text: str) -> tuple[str, int] | None:
    """`Main+3` or `Main` as the name and the offset; None if what is added is no whole number."""
    name, plus, added = text.partition("+")
    offset = parse_value(added.strip()) if plus else 0
    return (name.strip(), offset) if isinstance(offset, int) else None


def parse_value(text: str) -> Value:
    """The number or flag that `text` spells, or else the text itself."""
    if match := _INTEGER.fullmatch(text):
        sign, hexadecimal, binary, decimal = match.groups()
        digits, base = (hexadecimal, 16) if hexadecimal else (binary, 2) if binary else (decimal, 10)
        return int(sign + "0" + digits.replace("_", ""), base)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return float(text) if _REAL.fullmatch(text) else text
