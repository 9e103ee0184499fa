"""Whether a C variable's bytes on the stack hold its value.

SDCC leaves out a store whose value it knows or will not need, and gives a dead variable's place to another.
"""

from bisect import bisect_right
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from gbcore.program.lines.c_macros import SETTERS
from gbcore.program.lines.c_text import Text

_CONDITIONAL = ("if", "else", "for", "while", "do")


class Assignment(NamedTuple):
    """A statement that sets a variable. It has run before any later line of its `block`."""

    lines: range
    block: range
    may_be_dropped: bool
    is_followed: bool
    """Whether another statement comes after it on its line."""


class Stores(NamedTuple):
    """What sets one variable, in a function that begins on the line `heading`."""

    heading: int
    assignments: list[Assignment]
    loops: list[range]

    def sets(self, line: int | None) -> bool:
        return any(line in each.lines for each in self.assignments)

    def is_current(self, written: int | None, line: int, begun: bool) -> bool:
        """Whether bytes that were last written on one line, or by the caller, are surely the value on another.

        `begun` is whether some of that other line has run.
        """
        if not self.sets(written):
            if written not in (None, self.heading):
                return False
            written = self.heading - 1
        assert written is not None
        around = (each for each in self.loops if written >= line and written in each and line in each)
        loop = min(around, key=len, default=None)
        there = [each for each in self.assignments if written in each.lines]
        if len(there) > 1 and any(each.may_be_dropped or (begun and line in each.lines) for each in there):
            return False  # which of them stored it is not known
        for lines, block, may_be_dropped, is_followed in self.assignments:
            after, before = written < lines.start, lines.stop <= line or (begun and is_followed and line in lines)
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
        left, right = _beside(tokens, at)
        if not (SETTERS.intersection(tokens[right : right + 1]) or tokens[left] in ("++", "--")):
            continue
        start, end = text.opening(left + 1, (";", "}", ":")) + 1, text.end(right, (";",))
        if tokens[start] == "*" and tokens[right] not in ("++", "--") and start == left:
            continue  # it sets what the variable points to
        first, block_end = lines[start], end if tokens[start] in _CONDITIONAL else text.end(right, ("case", "default"))
        stores = any(line in storing_lines for line in range(first, lines[end] + 1))
        following = (tokens[each] for each in range(end + 1, bisect_right(lines, lines[end])))
        is_followed = tokens[end] == ";" and tokens[start - 1] != "(" and any(each != "}" for each in following)
        if tokens[start - 2 : start] == ["for", "("]:  # its first part may be marked as of the line before
            first = next((line for line in range(first - 1, lines[0], -1) if line in code_lines), first)
        extents = (range(first, lines[last] + 1) for last in (end, block_end))
        turns = ([each for each in uses if lines[each] in loop] for loop in text.loops if lines[at] in loop)
        onward = [each for each in uses if each >= block_end]
        is_dead = not (onward and any(_is_read_first(text, each) for each in (onward, *turns)))
        assignments.append(Assignment(next(extents), next(extents), not stores or is_dead, is_followed))
    return Stores(lines[0], assignments, text.loops)


def _beside(tokens: list[str], at: int) -> tuple[int, int]:
    """The tokens on either side of a name, outside any parentheses that hold it alone."""
    left, right = at - 1, at + 1
    while tokens[left] == "(" and tokens[right : right + 1] == [")"]:
        if tokens[left - 1].isidentifier() and tokens[left - 1] not in ("else", "do", "return"):
            break  # they are a call's or a condition's
        left, right = left - 1, right + 1
    return left, right


def _is_read_first(text: Text, uses: list[int]) -> bool:
    """Whether some uses of a variable need its value before they replace it. Just to change it, they may not."""
    tokens = text.tokens
    for at, later in pairwise((*uses, len(tokens))):
        left, right = _beside(tokens, at)
        if tokens[left] not in (";", "{", "}", ":") or SETTERS.isdisjoint(tokens[right : right + 1]):
            return True
        if tokens[right] == "=":
            return later < text.end(right, (";",))
    return False
