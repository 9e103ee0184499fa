"""Finds a line of source again after its file has been edited, by its own text and that around it."""

from collections.abc import Sequence

_CONTEXT = 3  # lines on either side


def _code(text: Sequence[str]) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers and with no regard for spacing."""
    return [(number, " ".join(line.split())) for number, line in enumerate(text, 1) if line.strip()]


def _around(code: list[tuple[int, str]], index: int) -> tuple[str, ...]:
    return tuple(code[at][1] if 0 <= at < len(code) else "" for at in range(index - _CONTEXT, index + _CONTEXT + 1))


def anchor_of(text: Sequence[str], line: int) -> tuple[str, ...]:
    """A line, in the middle of its neighbours."""
    code = _code(text)
    return next((_around(code, index) for index, (number, _) in enumerate(code) if number == line), ())


def find_line(text: Sequence[str], line: int, anchor: Sequence[str]) -> int | None:
    """Where the line that had that number and anchor is now, or None if it is gone."""
    if len(anchor) != 2 * _CONTEXT + 1:
        return line
    code, wanted, found = _code(text), anchor[_CONTEXT], []
    for index, (number, own) in enumerate(code):
        if own != wanted and code[index - 1][1] != anchor[_CONTEXT - 1]:
            continue
        near = _around(code, index)
        if own == wanted or near[_CONTEXT + 1] == anchor[_CONTEXT + 1]:  # or else it was edited where it stands
            sides = slice(0, _CONTEXT), slice(_CONTEXT + 1, None)
            shared = sum(len(({*near[side]} & {*anchor[side]}) - {"", wanted}) for side in sides)
            likeness = shared + sum(map(str.__eq__, near, anchor)) + _CONTEXT * (own == wanted)
            found.append((likeness, -abs(number - line), shared, number))
    *_, shared, number = max(found, default=(0, 0, 0, 0))
    return number if shared or len(found) == 1 else None
