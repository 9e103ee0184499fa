"""RGBDS source as statements, one for each line, with its blocks paired up (rgbasm(5))."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

UNKNOWN = "\x01"
"""Stands for text that cannot be worked out."""
STRING = r'''\#?"""(?s:\\.|.)*?"""|\#"[^"\n]*"|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.){1,32}\''''
NAME = rf"[A-Za-z_.{UNKNOWN}][\w#$@.{UNKNOWN}]*"

_FOLDED = "\x02"  # a line end inside a statement
_HIDDEN = re.compile(rf";[^\n]*|{STRING}|/\*(?s:.*?)\*/|\\[ \t]*(?:;[^\n]*)?\n|^\*[^\n]*", re.MULTILINE)
_PART = r"[\w#$@.\\{}\x01]|(?<=\\)<[^>]*>|(?<=\w):(?=\w+\})"  # of a name, before macro arguments are put in
_STATEMENT = re.compile(
    rf"\s*(?:(?P<label>(?:{_PART})++)::?(?![+-])|(?P<local>\w*\.(?:{_PART})++)|(?P<anonymous>:)(?![+:-]))?"
    rf"\s*(?P<word>(?:{_PART})*+)\??\s*(?P<rest>.*?)\s*",
    re.DOTALL,
)
_OPERATOR = r"(?:equs|equ|rb|rw|rl)\b|(?:[-+*/%&|^]|<<|>>)?=(?!=)"
_DEFINITION = re.compile(rf"(?:(?:re)?def\s+)?#?((?:{_PART})++)\s*({_OPERATOR})\s*(.*)", re.IGNORECASE | re.DOTALL)
_OLD_DEFINITION = re.compile(r"(equs|equ|rb|rw|rl|set)\s|=(?!=)", re.IGNORECASE)
_FRAGMENT = re.compile(r"\[\[(?:(?!\[\[|\]\]).)*\]\]", re.DOTALL)
_SEPARATORS = re.compile(rf"{STRING}|\\.|::|[(),]")
_OPENERS = {"if": "if", "elif": "if", "else": "if", "rept": "rept", "for": "rept", "macro": "macro"}
_CLOSERS = {"elif": "if", "else": "if", "endc": "if", "endr": "rept", "endm": "macro"}


class Statement(NamedTuple):
    """A line. `key` is its first `word` in lower case; in a definition it is "def", and `word` is the name."""

    text: str
    label: str
    word: str
    key: str
    rest: str
    operator: str = ""

    @property
    def is_literal(self) -> bool:
        """Whether it holds no macro argument and no interpolation."""
        return "\\" not in self.text and "{" not in self.text


@lru_cache(maxsize=1 << 16)
def parse(text: str) -> Statement:
    """The parts of a line that has no comment."""
    match = _STATEMENT.fullmatch(text)
    assert match
    label, word, rest = (match["label"] or match["local"] or "").removeprefix("#"), match["word"], match["rest"]
    key = word.lower()
    if key in ("def", "redef", "export") and (defined := _DEFINITION.fullmatch(rest)):
        return Statement(text, label, defined[1], "def", defined[3], defined[2].lower())
    # Before RGBDS 0.7, macros and constants were named like labels.
    if label and key == "macro":
        return Statement(text, "", word, key, label)
    if label and key in ("equ", "equs", "rb", "rw", "rl"):
        return Statement(text, "", label, "def", rest, key)
    if word and (old := _OLD_DEFINITION.match(rest + " ")):
        operator = old[0].strip().lower().replace("set", "=")
        return Statement(text, label, word, "def", rest[old.end() :], operator)
    return Statement(text, label, word, key, rest)


def split(text: str, separator: str = ",") -> list[str]:
    """Cut at each `,` or `::` that is outside strings and parentheses."""
    if separator not in text:
        return [text] if text else []
    parts, start, depth = [], 0, 0
    for match in _SEPARATORS.finditer(text):
        depth += (match[0] == "(") - (match[0] == ")")
        if match[0] == separator and depth <= 0:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    last = text[start:].strip()
    return [*parts, last] if last else parts


class Block:
    """The statements of a file or a string. `partner` leads from each opening or clause to the next, or to its end."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.statements = list(map(parse, lines))
        self.partner: dict[int, int] = {}
        opened: list[tuple[str, int]] = []
        for index, (_, _, _, key, _, _) in enumerate(self.statements):
            if key == "endm":  # it ends its macro whatever is open in there
                while opened and opened[-1][0] != "macro":
                    opened.pop()
            if key in _CLOSERS and opened and opened[-1][0] == _CLOSERS[key]:
                self.partner[opened.pop()[1]] = index
            if key in _OPENERS:
                opened.append((_OPENERS[key], index))


def _hide(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] in ";*":
        return ""
    if text[0] in "/\\":
        return " " + _FOLDED * text.count("\n")
    return text.replace("\n", _FOLDED + UNKNOWN)


def logical_lines(text: str) -> list[str]:
    """Without comments. A statement that spans lines is on the first of them, and the others are blank."""
    text = _HIDDEN.sub(_hide, text)
    if _FOLDED not in text and "[[" not in text:
        return text.split("\n")
    folded = 1
    while folded:  # a fragment literal is assembled elsewhere, and only its address stays
        text, folded = _FRAGMENT.subn(lambda m: UNKNOWN + _FOLDED * (m[0].count("\n") + m[0].count(_FOLDED)), text)
    lines: list[str] = []
    for line in text.split("\n"):
        body = line.lstrip(" \t" + _FOLDED)
        after = body.count(_FOLDED)
        lines += [""] * (line.count(_FOLDED) - after) + [body.replace(_FOLDED, "")] + [""] * after
    return lines
