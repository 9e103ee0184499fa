"""An expression's text as a tree. It is read as data, and never run as Python."""

from __future__ import annotations

import re
from typing import NamedTuple

MAX_LENGTH = 400

_TOKEN = re.compile(
    r"""\s*(?:
    (?P<place>[0-9a-f]{1,3}:\$?[0-9a-f]{4}\b)
    |(?P<real>\d+\.\d+(?:e[+-]?\d+)?\b|\d+e[+-]?\d+\b)
    |(?P<number>[$\d]\w*)
    |(?P<name>[a-z_][\w@\#$]*)
    |(?P<sign>&&|\|\||<<|>>|//|->|[=!<>]=|[-+*/%&|^~!<>=?:.()\[\]])
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_SPELLINGS = {"&&": "and", "||": "or", "=": "==", "//": "/", "->": "."}
_WORDS = ("and", "or", "not", "if", "else")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# The loosest first. As in RGBDS and Python, and not in C, `a & 1 == 0` compares the masked value.
_LEVELS = (("if", "?"), ("or",), ("and",), ("not",), COMPARISONS, ("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"))
_STRENGTH = {sign: level for level, signs in enumerate((*_LEVELS, ("*", "/", "%"))) for sign in signs}
_PREFIXES = {"-": "negative", "+": "positive", "~": "inverse", "!": "not", "*": "target", "&": "address"}
_PREFIX_STRENGTH = len(_LEVELS) + 1
_BASES = {"0x": 16, "0o": 8, "0b": 2}


class Node(NamedTuple):
    """An operator or a kind of operand, with its `parts`. `value` is a number, a name or a comparison's signs."""

    kind: str
    text: str
    parts: tuple[Node, ...] = ()
    value: int | float | str = 0
    bank: int | None = None

    @property
    def path(self) -> str | None:
        """The names, if it is nothing but names and dots."""
        if self.kind == "member":
            return (parent := self.parts[0].path) and f"{parent}.{self.value}"
        return str(self.value) if self.kind == "name" else None


class Expression:
    """Arithmetic, comparisons and conditions over names. Bad syntax raises `ValueError`."""

    __slots__ = ("text", "tree")

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        if len(self.text) > MAX_LENGTH:
            raise ValueError(f"an expression has at most {MAX_LENGTH} characters")
        try:
            self.tree = _Parser(self.text).whole()
        except (ValueError, RecursionError) as error:
            problem = error if isinstance(error, ValueError) else "it nests too deeply"
            raise ValueError(f"{text!r} is not an expression: {problem}") from None

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"


def _integer(text: str) -> int:
    try:
        number = int(text[1:], 16) if text[0] == "$" else int(text, _BASES.get(text[:2].lower(), 10))
    except ValueError:
        raise ValueError(f"{text} is not a number") from None
    if number >> 64:
        raise ValueError(f"{text} has more than 64 bits")
    return number


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._end = text, 0
        self._choices = 0  # how many `?` wait for their `:`

    def whole(self) -> Node:
        node = self._operation(0)
        self._expect("")
        return node

    def _peek(self) -> tuple[str, str, int]:
        """The next token's kind, its text and where it ends. A sign is its own kind, and the end is the kind ""."""
        if not (match := _TOKEN.match(self._text, self._end)):
            return "unknown" * (self._end < len(self._text)), self._text[self._end :].strip()[:1], self._end
        kind, text = match.lastgroup or "", match[0].strip()
        if kind == "place" and self._choices and text.partition(":")[0].isalnum():
            kind, text = "number" if text[0].isdigit() else "name", text.partition(":")[0]
        if kind == "sign" or text in _WORDS:
            kind = _SPELLINGS.get(text, text)
        return kind, text, match.start(match.lastgroup or 0) + len(text)

    def _expect(self, wanted: str) -> str:
        kind, text, end = self._peek()
        if kind != wanted:
            raise ValueError(f"{text!r} is out of place" if text else "it ends too soon")
        self._end = end
        return text

    def _node(self, kind: str, start: int, *parts: Node, value: int | float | str = 0) -> Node:
        return Node(kind, self._text[start : self._end].strip(), parts, value)

    def _operation(self, weakest: int) -> Node:
        start, left = self._end, self._operand()
        while (strength := _STRENGTH.get(sign := self._peek()[0], -1)) >= weakest and sign != "not":
            self._expect(sign)
            if sign in ("if", "?"):
                self._choices += sign == "?"
                middle = self._operation(0)
                self._choices -= sign == "?"
                self._expect(":" if sign == "?" else "else")
                test, yes = (left, middle) if sign == "?" else (middle, left)
                left = self._node("choice", start, test, yes, self._operation(0))
            elif sign in COMPARISONS:
                chain = (left.parts, f"{left.value} {sign}") if left.kind == "comparison" else ((left,), sign)
                left = self._node("comparison", start, *chain[0], self._operation(strength + 1), value=chain[1])
            else:
                left = self._node(sign, start, left, self._operation(strength + 1))
        return left

    def _operand(self) -> Node:
        start, kind = self._end, self._peek()[0]
        if kind == "not" or kind in _PREFIXES:
            self._expect(kind)
            operand = self._operation(_STRENGTH["not"] if kind == "not" else _PREFIX_STRENGTH)
            return self._node(_PREFIXES.get(kind, kind), start, operand)
        node = self._atom()
        while (kind := self._peek()[0]) in (".", "["):
            self._expect(kind)
            if kind == ".":
                node = self._node("member", start, node, value=self._expect("name"))
            else:
                index = self._operation(0)
                self._expect("]")
                node = self._node("item", start, node, index)
        return node

    def _atom(self) -> Node:
        start, kind = self._end, self._peek()[0]
        text = self._expect(kind if kind in ("(", "[", "%", "place", "real", "number") else "name")
        if kind in ("(", "["):
            inner = self._operation(0)
            self._expect(")" if kind == "(" else "]")
            return self._node("group" if kind == "(" else "memory", start, inner)
        if kind == "%":
            return self._node("number", start, value=_integer("0b" + self._expect("number")))
        if kind == "place":
            bank, address = (int(part.lstrip("$"), 16) for part in text.split(":"))
            return Node("number", text, (), address, bank)
        return self._node(kind, start, value={"real": float, "number": _integer}.get(kind, str)(text))
