"""Finds the bytes of RAM that measure progress, and the states that hold rare values there.

A counter is a byte that seldom changes, and then mostly by a small step. A stock, such as health, is a counter that
mostly falls. A sight is a counter's place in RAM times 256, plus a value. The state that is kept for a sight is the one
with the most in stock, or else one that came much sooner.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gbcore.core._core import Capture
from gbcore.debug.views.search import ram_blocks
from gbcore.gameboy import GameBoy
from gbcore.structs.field import pieces

LOOK_EVERY = 32
"""Frames between two looks at RAM."""

_SELDOM = 256  # frames between a counter's changes, on average
_STEP = 4  # the greatest that is small
_SMALL_SHARE = 0.6  # of a counter's changes
_FALLING_SHARE = 0.8  # of a stock's
_FEWEST_LEVELS = 5  # of a stock, which a tile or a flag does not have
_FRESH = 4  # a sight counts as that much rarer when its state gains stock
_MANY = 16  # counters
_MOST_SIGHTS = 16_384
_MOST_STATES = 2048
_VALUES = 256
_WORD = 8  # the most bytes in a field of a `Capture`

State = TypeVar("State")
Ram: TypeAlias = NDArray[np.uint8]
Numbers: TypeAlias = NDArray[np.intp]


class Known(NamedTuple):
    """What a search has learnt so far."""

    counters: NDArray[np.bool_]
    stocks: Numbers
    best: dict[int, tuple[int, int]]
    """For each sight, the stock of the state that is kept, and its number of frames."""

    def improve(self, sights: list[int], ram: Ram, frames: int) -> list[int]:
        """The sights for which a state is better than any before. It is then the one to beat."""
        stock, best = int(ram[self.stocks].sum()), self.best
        better = [key for key in sights if key not in best or (stock, 3 * best[key][1]) > (best[key][0], 4 * frames)]
        best.update(dict.fromkeys(better, (stock, frames)))
        return better


class Sightings(NamedTuple):
    """What one run saw."""

    looks: int
    changed: Numbers
    """A place for each time that a byte had changed between two looks."""
    steps: NDArray[np.int8]
    """By how much."""
    visited: Numbers
    """The sights that each burst began with or came to."""


class Watcher:
    """Looks at the RAM of a run's machine."""

    def __init__(self, gb: GameBoy, known: Known) -> None:
        words = range(0, len(known.counters) - _WORD + 1, _WORD)
        runs = [run for block in ram_blocks(gb) for run in pieces(*block)]
        self._capture = Capture(runs, list(words), [b"\xff" * _WORD] * len(words), [])
        self._memory, self._known = gb.memory, known
        self._places = np.unique(np.fromiter(known.best, np.intp) // _VALUES)
        self._changed, self._steps, self._visited = list[Numbers](), list[Ram](), list[Numbers]()
        self.ram = self._read()

    def _read(self) -> Ram:
        return np.frombuffer(self._capture.take(self._memory), np.uint8)

    def begin(self) -> None:
        """A burst begins, from another state."""
        self.ram = self._read()
        self._visited.append(self._places * _VALUES + self.ram[self._places])

    def look(self, frames: int) -> list[int]:
        """The sights that are new since the last look, and for which this is the best state yet."""
        last, self.ram = self.ram, self._read()
        self._changed.append(changed := (self.ram != last).nonzero()[0])
        self._steps.append(self.ram[changed] - last[changed])
        if not len(changed := changed[self._known.counters[changed]]):
            return []
        self._visited.append(sights := changed * _VALUES + self.ram[changed])
        return self._known.improve(sights.tolist(), self.ram, frames)

    def sightings(self) -> Sightings | None:
        if not self._changed:
            return None
        steps = np.concatenate(self._steps).view(np.int8)
        return Sightings(len(self._changed), np.concatenate(self._changed), steps, np.concatenate(self._visited))


class RareValues(Generic[State]):
    """A state for each sight, and how often the search has had that sight."""

    def __init__(self, gb: GameBoy) -> None:
        size = sum(size for _, _, size in ram_blocks(gb))
        self._known = Known(np.zeros(size, np.bool_), np.zeros(0, np.intp), {})
        self._states: dict[int, tuple[State, Ram]] = {}
        self._looks, self._counts = 0, np.zeros((3, size), np.intp)
        self._visits = np.zeros(size * _VALUES, np.int32)

    def __bool__(self) -> bool:
        return bool(self._states)

    @property
    def known(self) -> Known:
        """A copy, for a run."""
        return self._known._replace(best=dict(self._known.best))

    @property
    def are_many(self) -> bool:
        """Whether so many counters have changed that they alone can lead a search."""
        return bool(np.count_nonzero(self._known.counters & (self._counts[0] > 0)) >= _MANY)

    def add(self, sights: list[int], state: State, ram: Ram, frames: int) -> None:
        best = self._known.best
        before = {sight: best[sight][0] for sight in sights if sight in best}
        for sight in self._known.improve(sights, ram, frames):
            self._states[sight] = state, ram
            if best[sight][0] > before.get(sight, 0):
                self._visits[sight] //= _FRESH

    def learn(self, seen: Sightings) -> None:
        """Count what a run saw, and choose the counters and the stocks again."""
        self._looks += seen.looks
        np.add.at(self._visits, seen.visited, np.int32(1))
        changes, steps, falls = self._counts
        small = (seen.steps >= -_STEP) & (seen.steps <= _STEP)
        np.add.at(changes, seen.changed, 1)
        np.add.at(steps, seen.changed[small], 1)
        np.add.at(falls, seen.changed[small & (seen.steps < 0)], 1)
        counters = (changes * _SELDOM <= self._looks * LOOK_EVERY) & (steps >= _SMALL_SHARE * changes)
        stocks, best = (counters & (falls > _FALLING_SHARE * changes + _FEWEST_LEVELS)).nonzero()[0], self._known.best
        held = self._visits.reshape(-1, _VALUES)[stocks]
        is_seldom_empty = 3 * held[:, 0] < held.sum(axis=1)  # unlike a count of enemies
        stocks = stocks[(np.count_nonzero(held, axis=1) >= _FEWEST_LEVELS) & is_seldom_empty]
        if not np.array_equal(stocks, self._known.stocks):
            best |= {sight: (int(ram[stocks].sum()), best[sight][1]) for sight, (_, ram) in self._states.items()}
        self._known = Known(counters, stocks, best)
        if len(self._states) > _MOST_SIGHTS or len({id(ram) for _, ram in self._states.values()}) > _MOST_STATES:
            sights, weights = self._weighed()
            for sight in sights[np.argsort(weights, kind="stable")[: len(sights) // 4]].tolist():
                del self._states[sight]

    def _weighed(self) -> tuple[Numbers, NDArray[np.int64]]:
        """Rare sights weigh the most, in counters that take few values."""
        sights = np.fromiter(self._states, np.intp)
        places = sights // _VALUES
        wear = (1 + self._visits[sights].astype(np.int64)) ** 2 * np.bincount(places)[places]
        return sights, self._known.counters[places] * ((1 << 40) // wear) + 1

    def choose(self, chances: Sequence[float]) -> list[State]:
        """A state for each random number."""
        sights, weights = self._weighed()
        sums = np.cumsum(weights)
        return [
            self._states[sight][0] for sight in sights[np.searchsorted(sums, np.array(chances) * sums[-1])].tolist()
        ]
