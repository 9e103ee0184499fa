"""Whether a C variable's bytes on the stack hold its value.

SDCC leaves out a store whose value it knows or will not need, and gives a dead variable's place to another.
"""

from collections.abc import Container
from typing import NamedTuple

from gbcore.program.lines.c_text import Text

_CONDITIONAL = ("if", "else", "for", "while", "do")
_SETTERS = frozenset(("=", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))


class Assignment(NamedTuple):
    """A statement that sets a variable. It has run before any later line of its `block`."""

    lines: range
    block: range
    may_be_dropped: bool


class Stores(NamedTuple):
    """What sets one variable, in a function that begins on the line `heading`."""

    heading: int
    assignments: list[Assignment]
    loops: list[range]

    def sets(self, line: int | None) -> bool:
        return any(line in each.lines for each in self.assignments)

    def is_current(self, written: int | None, line: int) -> bool:
        """Whether bytes that were last written on one line, or by the caller, are surely the value on another."""
        if not self.sets(written):
            if written not in (None, self.heading):
                return False
            written = self.heading - 1
        assert written is not None
        around = (each for each in self.loops if written >= line and written in each and line in each)
        loop = min(around, key=len, default=None)
        for lines, block, may_be_dropped in self.assignments:
            after, before = written < lines.start, lines.stop <= line
            between = lines.start in loop and (after or before) if loop else after and before
            between |= any(line in each and lines.start in each and written not in each for each in self.loops)
            if between and written not in lines and (may_be_dropped or (before and line in block)):
                return False
        return True


def stores_of(text: Text, uses: list[int], code_lines: Container[int], storing_lines: Container[int]) -> Stores | None:
    """Those of the variable that is named at `uses`. None if it is volatile or pointed to, and so always stored."""
    tokens, lines = text.tokens, text.lines
    declaration = tokens[text.opening(uses[0], (";", "}")) + 1 : uses[0]] if uses else []
    if "volatile" in declaration and "*" not in declaration[declaration.index("volatile") :]:
        return None
    if any(tokens[at - 1] == "&" and tokens[at - 2] in ("=", "(", ",", "return") for at in uses):
        return None
    assignments = []
    for at in uses:
        if not (_SETTERS.intersection(tokens[at + 1 : at + 2]) or tokens[at - 1] in ("++", "--")):
            continue
        start, end = text.opening(at, (";", "}", ":")) + 1, text.end(at, (";",))
        if tokens[start] == "*" and tokens[at + 1] not in ("++", "--") and start == at - 1:
            continue  # it sets what the variable points to
        first, block_end = lines[start], end if tokens[start] in _CONDITIONAL else text.end(at, ("case", "default"))
        stores = any(line in storing_lines for line in range(first, lines[end] + 1))
        if tokens[start - 2 : start] == ["for", "("]:  # its first part may be marked as of the line before
            first = next((line for line in range(first - 1, lines[0], -1) if line in code_lines), first)
        extents = (range(first, lines[last] + 1) for last in (end, block_end))
        assignments.append(Assignment(next(extents), next(extents), not stores or uses[-1] < block_end))
    return Stores(lines[0], assignments, text.loops)
