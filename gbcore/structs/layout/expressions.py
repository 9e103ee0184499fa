"""The integer expressions of a layout file, which are read as data and never run as code."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any, Protocol

MAX_LENGTH = 400

_BINARY: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: a // b if b else 0,
    ast.FloorDiv: lambda a, b: a // b if b else 0,
    ast.Mod: lambda a, b: a % b if b else 0,
    ast.LShift: lambda a, b: a << (b & 63),
    ast.RShift: lambda a, b: a >> (b & 63),
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_UNARY: dict[type, Callable[[int], int]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Attribute, ast.Subscript, ast.Name)
_ALLOWED = (*_SYNTAX, ast.And, ast.Or, ast.Load, *_BINARY, *_UNARY)
# Names get a prefix, so that a field may be called `class`; numbers may be spelt as an assembler does.
_TOKEN = re.compile(r"\$(\w+)|\b(?!(?:and|or|not|if|else)\b)([A-Za-z_]\w*)|\b0+(?=\d)")


class Scope(Protocol):
    """Gives names their meaning. What these return is handed back to them, until `number` ends the chain."""

    def name(self, name: str) -> Any: ...
    def member(self, parent: Any, name: str) -> Any: ...
    def item(self, parent: Any, index: int) -> Any: ...
    def number(self, value: Any) -> int: ...


class Expression:
    """Arithmetic, comparisons and conditions over fields and constants. Bad syntax raises `ValueError`."""

    __slots__ = ("_tree", "text")

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        if len(self.text) > MAX_LENGTH:
            raise ValueError(f"an expression has at most {MAX_LENGTH} characters")
        try:
            if not re.fullmatch(r"[\w$ .+\-*/%&|^~<>=!()\[\]]+", self.text, re.ASCII):
                raise SyntaxError
            if re.search(r"(?<![\w$])(?!0[xX])\d\w*[g-nq-zG-NQ-Z]", self.text):
                raise SyntaxError
            source = _TOKEN.sub(lambda m: f"0x{m[1]}" if m[1] else f"_{m[2]}" if m[2] else "", self.text)
            self._tree = ast.parse(source, mode="eval").body
            for node in ast.walk(self._tree):
                if not (type(node.value) is int if isinstance(node, ast.Constant) else isinstance(node, _ALLOWED)):
                    raise SyntaxError
        except (SyntaxError, RecursionError, MemoryError):
            raise ValueError(f"{text!r} is not an expression of whole numbers, names and operators") from None

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def evaluate(self, scope: Scope) -> int:
        """The expression's value."""
        return _number(self._tree, scope)

    def locate(self, scope: Scope) -> Any:
        """What the expression names, for one that is a path."""
        return _value(self._tree, scope)


def _number(node: ast.expr, scope: Scope) -> int:
    value = _value(node, scope)
    return value if isinstance(value, int) else scope.number(value)


def _value(node: ast.expr, scope: Scope) -> Any:
    # Every operand is evaluated, so that one trial run finds each misspelt name.
    match node:
        case ast.Constant():
            return node.value
        case ast.Name():
            return scope.name(node.id[1:])
        case ast.Attribute():
            return scope.member(_value(node.value, scope), node.attr[1:])
        case ast.Subscript():
            return scope.item(_value(node.value, scope), _number(node.slice, scope))
        case ast.BinOp():
            return _BINARY[type(node.op)](_number(node.left, scope), _number(node.right, scope))
        case ast.UnaryOp():
            return _UNARY[type(node.op)](_number(node.operand, scope))
        case ast.BoolOp():
            return (all if isinstance(node.op, ast.And) else any)([_number(each, scope) for each in node.values])
        case ast.Compare():
            values = [_number(each, scope) for each in (node.left, *node.comparators)]
            return all(_BINARY[type(op)](a, b) for op, a, b in zip(node.ops, values, values[1:], strict=False))
    assert isinstance(node, ast.IfExp)
    test, yes, no = (_number(each, scope) for each in (node.test, node.body, node.orelse))
    return yes if test else no
