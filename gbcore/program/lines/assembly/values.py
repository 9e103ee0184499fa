"""The values of RGBDS expressions (rgbasm(5), "Expressions"). None is a value that cannot be known here."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from gbcore.program.lines.assembly.statements import NAME, STRING, UNKNOWN

Value: TypeAlias = int | str | None
Names: TypeAlias = Callable[[str], Value]
"""Gives the value of a symbol. For `DEF(x)` it is asked for "DEF x"."""

_TOKEN = re.compile(rf"{STRING}|#?{NAME}|[$`\d][\w.]*|[=!]==|>>>|\*\*|\+\+|&&|\|\||<<|>>|[=!<>]=|\S")
_SYMBOL = re.compile(rf"({STRING}|(?i:def)\s*\([^()]*\)|[$`#\d][\w.]*)|{NAME}")
_INTERPOLATION = re.compile(r"(?<!\\)\{(?:([^{}:]*):)?([^{}]*)\}")
_FORMAT = re.compile(r"(0?\d{0,3})([duxXbos])")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0"}
_BASES = {"$": 16, "%": 2, "&": 8}
_MOST_EXPANSIONS = 16
_LONGEST_TEXT = 1 << 16

_LEVELS: tuple[dict[str, Callable[[Any, Any], Any]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {
        **{"==": operator.eq, "!=": operator.ne, "===": operator.eq, "!==": operator.ne},
        **{"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    },
    {"+": operator.add, "-": operator.sub, "++": operator.add},
    {"&": operator.and_, "|": operator.or_, "^": operator.xor},
    {"<<": lambda a, b: a << min(b, 32), ">>": operator.rshift, ">>>": lambda a, b: (a & 0xFFFFFFFF) >> b},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
    {},  # the unary operators
    {"**": lambda a, b: pow(a, b, 1 << 32)},
)
_UNARY_LEVEL = len(_LEVELS) - 2
_BINARY = {sign: (level, apply) for level, signs in enumerate(_LEVELS) for sign, apply in signs.items()}
_ON_STRINGS = ("===", "!==", "++")
_UNARY: dict[str, Callable[[Any], Any]] = {"+": operator.pos, "-": operator.neg, "~": operator.inv, "!": operator.not_}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "high": lambda n: n >> 8 & 0xFF,
    "low": lambda n: n & 0xFF,
    "bitwidth": lambda n: (n & 0xFFFFFFFF).bit_length(),
    "tzcount": lambda n: (n & -n).bit_length() - 1 if n else 32,
    "strlen": len,
    "strcat": lambda *parts: "".join(parts),
    "strupr": str.upper,
    "strlwr": str.lower,
    "strrpl": str.replace,
    "strfind": str.find,
    "strrfind": str.rfind,
    "strcmp": lambda a, b: (a > b) - (a < b),
    "strslice": lambda text, start, stop=None: text[start:stop],
    "strin": lambda text, part: text.find(part) + 1,
    "strrin": lambda text, part: text.rfind(part) + 1,
    "strsub": lambda text, start, count=None: text[start - (start > 0) :][:count],
}


def evaluate(text: str, names: Names) -> Value:
    """The value of an expression whose string constants have been expanded."""
    tokens = list(_reversed_tokens(text))
    try:
        value = _expression(tokens, names, 0)
    except (IndexError, RecursionError):
        return None
    return None if tokens else value


def number(text: str, names: Names) -> int | None:
    """The value of an expression, if it is a number."""
    value = evaluate(text, names)
    return value if isinstance(value, int) else None


def interpolate(text: str, names: Names) -> str:
    """Put in each `{symbol}`."""

    def formatted(match: re.Match[str]) -> str:
        value, form = names(match[2]), _FORMAT.fullmatch(match[1] or "")
        if isinstance(value, str) and match[1] in (None, "s"):
            return value
        if not isinstance(value, int) or (match[1] and (not form or form[2] == "s")):
            return UNKNOWN
        if not form:
            return f"${value & 0xFFFFFFFF:X}"
        return format(value if form[2] == "d" else value & 0xFFFFFFFF, form[1] + form[2].replace("u", "d"))

    return _repeat(lambda text: _INTERPOLATION.sub(formatted, text), text) if "{" in text else text


def expand(text: str, strings: Callable[[str], str | None]) -> str:
    """Put in each string constant."""

    def expanded(match: re.Match[str]) -> str:
        found = None if match[1] else strings(match[0])
        return match[0] if found is None else found

    return _repeat(lambda text: _SYMBOL.sub(expanded, text), text)


def _repeat(step: Callable[[str], str], text: str) -> str:
    for _ in range(_MOST_EXPANSIONS):
        before, text = text, step(text)
        if text == before:
            return text
        if len(text) > _LONGEST_TEXT:
            break
    return UNKNOWN


@lru_cache(maxsize=1 << 14)
def _reversed_tokens(text: str) -> tuple[str, ...]:
    return tuple(reversed(_TOKEN.findall(text)))


def _apply(function: Callable[..., Any] | None, *arguments: Value) -> Value:
    if not function or None in arguments:
        return None
    try:
        result = function(*arguments)
    except (TypeError, ValueError, AttributeError, ArithmeticError):
        return None
    if isinstance(result, str):
        return result if len(result) <= _LONGEST_TEXT else None
    return int((result + 0x80000000 & 0xFFFFFFFF) - 0x80000000)


def combine(sign: str, left: Value, right: Value) -> Value:
    """The result of a binary operator."""
    known = [each for each in (left, right) if isinstance(each, int)]
    if sign == "&&" and 0 in known:
        return 0
    if sign == "||" and any(known):
        return 1
    # A string in arithmetic counts by its character map, which is not followed.
    return _apply(_BINARY[sign][1], left, right) if len(known) == (0 if sign in _ON_STRINGS else 2) else None


def _expression(tokens: list[str], names: Names, lowest: int) -> Value:
    value = _operand(tokens, names)
    while tokens and tokens[-1] in _BINARY and (level := _BINARY[tokens[-1]][0]) >= lowest:
        sign = tokens.pop()
        value = combine(sign, value, _expression(tokens, names, level + (sign != "**")))
    return value


def _operand(tokens: list[str], names: Names) -> Value:
    token = tokens.pop()
    if token in _UNARY:
        value = _expression(tokens, names, _UNARY_LEVEL)
        return _apply(_UNARY[token], value) if isinstance(value, int) else None
    if token == "(":
        value = _expression(tokens, names, 0)
        return value if tokens.pop() == ")" else None
    if token in ("%", "&"):
        token += tokens.pop()
    if token[0] in _BASES or token[0].isdigit():
        base = _BASES.get(token[0], 0 if token[1:2].isalpha() else 10)
        return _apply(lambda digits: int(digits.replace("_", ""), base), token.lstrip("$%&"))
    if token.endswith('"'):
        return _string(token)
    if not tokens or tokens[-1] != "(":
        return names(token.removeprefix("#"))
    if token.lower() == "def":
        _, name, _ = tokens.pop(), tokens.pop(), tokens.pop()
        return names(f"DEF {name}")
    arguments = []
    while tokens.pop() != ")":
        arguments.append(_expression(tokens, names, 0))
    return _apply(_FUNCTIONS.get(token.lower()), *arguments)


def _string(token: str) -> str | None:
    quotes = 3 if token.lstrip("#").startswith('"""') else 1
    if UNKNOWN in token:
        return None
    if token[0] == "#":
        return token[1 + quotes : -quotes]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[quotes:-quotes])
