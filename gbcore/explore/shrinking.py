"""Makes the buttons that lead to a breach fewer and simpler."""

import operator
from collections.abc import Callable, Iterator

from gbcore.explore.runs import Breach, Runner
from gbcore.files.replay import BUTTON_BITS

_SHRINK_FRAMES = 1_500_000  # the most that shrinking one failure plays; a count, so that results repeat
_SHORT = 40  # frames, in which every stretch is tried and not only those that lie end to end
_SPARE_FRAMES = 20_000  # while it has played fewer, it tries another way to the same failure too


def shrink(runner: Runner, breaches: list[Breach]) -> Breach | None:
    """The shortest that comes of simplifying these, all of one kind, in turn while the budget lasts.

    Each must first show when it is played straight from the start, for an invariant that keeps its memory elsewhere
    than in its notes is misled by the jumps of a guided run.
    """
    shrunk, budget = [], _SHRINK_FRAMES
    for candidate in breaches:
        breach = candidate if candidate.straight else runner.play(candidate.buttons)
        if breach and breach.kind == candidate.kind:
            breach, budget = _simplify(runner, breach, budget)
            shrunk.append(breach)
            if budget < _SHRINK_FRAMES - _SPARE_FRAMES:
                break
    return min(shrunk, key=lambda breach: len(breach.buttons), default=None)


def _simplify(runner: Runner, breach: Breach, budget: int) -> tuple[Breach, int]:
    """Simplify the buttons for as long as the same breach shows. Gives what is left of the budget too."""
    before = None
    while breach != before:
        before = breach
        for simplify, size in _simplifications(len(breach.buttons)):
            start = 0
            while start < len(breach.buttons):
                old = breach.buttons
                new = old[:start] + simplify(old[start : start + size]) + old[start + size :]
                if new != old:
                    if (budget := budget - len(new) - 10) < 0:
                        return breach, budget
                    if (found := runner.play(new)) and found.kind == breach.kind:
                        breach = found
                        continue
                start += size if len(breach.buttons) > _SHORT else 1
    return breach, budget


def _simplifications(length: int) -> Iterator[tuple[Callable[[bytes], bytes], int]]:
    """Ways to simplify a stretch of frames, with its size, boldest first: cut it out, or let go of a button in it."""
    size = 1 << length.bit_length()
    while size:
        yield (lambda stretch: b""), size
        for keep in (0, *(0xFF ^ bit for bit in BUTTON_BITS.values())):
            table = bytes(mask & keep for mask in range(256))
            yield operator.methodcaller("translate", table), size
        size //= 2
