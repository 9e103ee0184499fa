"""The tokens of a C function, and its brackets."""

import re
from functools import cached_property

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|->|\+\+|--|&&|(?:<<|>>|[-+*/%&|^<>=!])=|\w+|\S|\n"""
)
_DEPTH = {"{": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}


class Text:
    """Some lines of a file, without their comments. `lines` has the line of each of the `tokens`."""

    def __init__(self, source: list[str], first: int, last: int) -> None:
        self.tokens: list[str] = []
        self.lines: list[int] = []
        line = first
        for token in _TOKEN.findall("\n".join(source[first - 1 : last])):
            line += token.count("\n")
            if not token.startswith(("\n", "//", "/*")):
                self.tokens.append(token)
                self.lines.append(line)

    @cached_property
    def loops(self) -> list[range]:
        """The lines of each loop."""
        starts = (at for at, token in enumerate(self.tokens) if token in ("for", "while", "do"))
        return [range(self.lines[at], self.lines[self.end(at, (";", "}"))] + 1) for at in starts]

    def opening(self, at: int, stops: tuple[str, ...] = ()) -> int:
        """The bracket that is open at a token, or the last of `stops` since that."""
        depth = 0
        for index in range(at - 1, -1, -1):
            if not depth and self.tokens[index] in stops:
                return index
            depth -= _DEPTH.get(self.tokens[index], 0)
            if depth < 0:
                return index
        return -1

    def end(self, at: int, stops: tuple[str, ...] = ()) -> int:
        """The bracket that closes around a token, or the first of `stops` before that."""
        depth = 0
        for index in range(at, len(self.tokens)):
            depth += _DEPTH.get(self.tokens[index], 0)
            if depth < 0 or (not depth and self.tokens[index] in stops):
                return index
        return len(self.tokens) - 1
