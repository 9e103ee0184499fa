"""C's tokens, with the macros that may set a variable expanded."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

SETTERS = frozenset(("=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
DEPTH = {"{": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|->|\+\+|--|&&|(?:<<|>>|[-+*/%&|^<>=!])=|\w+|\S|\n"""
)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^()]*)\))?((?:\\\n|.)*)", re.MULTILINE)
_MOST_TOKENS = 100_000


class Token(NamedTuple):
    text: str
    line: int


class Macro(NamedTuple):
    """`parameters` is None if it takes no parentheses."""

    parameters: list[str] | None
    body: list[str]


def tokens_of(text: str, line: int) -> Iterator[Token]:
    """Without comments. The text begins on `line`."""
    for token in _TOKEN.findall(text):
        line += token.count("\n")
        if not token.startswith(("\n", "//", "/*", "\\")):
            yield Token(token, line)


def setting_macros(texts: Iterable[str]) -> dict[str, Macro]:
    """The macros of some files that assign, or that use one which does. A later file's win."""
    macros = {
        match[1]: Macro(
            None if match[2] is None else re.findall(r"\w+", match[2]), [each.text for each in tokens_of(match[3], 0)]
        )
        for text in texts
        for match in _DEFINE.finditer(text)
    }
    setting = set(SETTERS)
    while more := {name for name, macro in macros.items() if not setting.isdisjoint(macro.body)} - setting:
        setting |= more
    return {name: macro for name, macro in macros.items() if name in setting}


def expanded(tokens: Iterable[Token], macros: Mapping[str, Macro]) -> list[Token]:
    """What a macro makes is on the line that uses it."""
    return list(islice(_expand(list(tokens), macros), _MOST_TOKENS))


def _expand(tokens: list[Token], macros: Mapping[str, Macro]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        (name, line), at = tokens[at], at + 1
        macro, arguments = macros.get(name), list[list[str]]()
        if macro and macro.parameters is not None:
            if at < len(tokens) and tokens[at].text == "(":
                arguments, at = _arguments(tokens, at)
            else:
                macro = None
        if not macro:
            yield Token(name, line)
            continue
        given = dict(zip(macro.parameters or (), arguments, strict=False))
        body = [Token(text, line) for each in macro.body for text in given.get(each, [each])]
        yield from _expand(body, {other: each for other, each in macros.items() if other != name})


def _arguments(tokens: list[Token], opening: int) -> tuple[list[list[str]], int]:
    """The arguments within a parenthesis, and the token after them."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(opening + 1, len(tokens)):
        if (depth := depth + DEPTH.get(text := tokens[at].text, 0)) < 0:
            return arguments, at + 1
        if text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(text)
    return arguments, len(tokens)
