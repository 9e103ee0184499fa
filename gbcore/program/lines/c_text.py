"""The tokens of a C function, and its brackets."""

from collections.abc import Mapping
from functools import cached_property

from gbcore.program.lines.c_macros import DEPTH, Macro, expanded, tokens_of


class Text:
    """Some lines of a file, without their comments. `lines` has the line of each of the `tokens`."""

    def __init__(self, source: list[str], first: int, last: int, macros: Mapping[str, Macro]) -> None:
        found = expanded(tokens_of("\n".join(source[first - 1 : last]), first), macros)
        self.tokens, self.lines = [token.text for token in found], [token.line for token in found]

    @cached_property
    def loops(self) -> list[range]:
        """The lines of each loop, and from each label to a `goto` that leads back to it."""
        tokens = self.tokens
        ends = [(at, self.end(at, (";", "}"))) for at, token in enumerate(tokens) if token in ("for", "while", "do")]
        for end in (at for at, token in enumerate(tokens[:-1]) if token == "goto"):
            ends += [(at, end) for at in range(end) if tokens[at : at + 2] == [tokens[end + 1], ":"]]
        return [range(self.lines[start], self.lines[end] + 1) for start, end in ends]

    def opening(self, at: int, stops: tuple[str, ...] = ()) -> int:
        """The bracket that is open at a token, or the last of `stops` since that."""
        depth = 0
        for index in range(at - 1, -1, -1):
            if not depth and self.tokens[index] in stops:
                return index
            depth -= DEPTH.get(self.tokens[index], 0)
            if depth < 0:
                return index
        return -1

    def end(self, at: int, stops: tuple[str, ...] = ()) -> int:
        """The bracket that closes around a token, or the first of `stops` before that."""
        depth = 0
        for index in range(at, len(self.tokens)):
            depth += DEPTH.get(self.tokens[index], 0)
            if depth < 0 or (not depth and self.tokens[index] in stops):
                return index
        return len(self.tokens) - 1
