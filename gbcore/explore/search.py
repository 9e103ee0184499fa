"""Hands out the runs of a search, and keeps the states that they found worth going on from."""

from __future__ import annotations

import random
from bisect import bisect
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

from gbcore.explore.novelty import RareValues
from gbcore.explore.runs import BURST, MOST_STARTS, Busiest, Cell, Job, Moment, Result, Runner, is_sooner, take_moment
from gbcore.files.symbols.places import Place

_MOST_KEPT = 4096  # states in a pool
_STRAIGHT_EVERY = 8  # runs; some faults show only in a long stretch of unbroken play
_CODE_EVERY = 7  # runs, where fields or counters lead; following code makes one two or three times as slow
_FEWEST_AHEAD = 4  # runs that may be under way at once
_MOST_AHEAD = 1024
_WIDEN_EVERY = 32  # runs, after which one more may be


class _Pool:
    """States to go on from. A state has traits, such as a field's value, and a rare trait makes it a likely choice."""

    def __init__(self) -> None:
        self._states: dict[Hashable, tuple[Moment, Sequence[Hashable]]] = {}
        self._tries: Counter[Hashable] = Counter()
        self._trait_tries: Counter[Hashable] = Counter()

    def __bool__(self) -> bool:
        return bool(self._states)

    def add(self, key: Hashable, moment: Moment, traits: Sequence[Hashable] = ()) -> None:
        if key not in self._states and len(self._states) >= _MOST_KEPT:
            del self._states[max(self._states, key=self._tries.__getitem__)]
        self._states[key] = moment, traits or [key]

    def note_tries(self, key: Hashable, count: int) -> None:
        if key in self._states:
            self._tries[key] += count
            for trait in self._states[key][1]:
                self._trait_tries[trait] += count

    def choose(self, chances: list[float]) -> list[Moment]:
        """A state for each random number, those that have been tried least the likeliest."""
        keys, tries, rarity = list(self._states), self._tries, self._trait_tries.__getitem__
        wear = ((1 + tries[key]) * (1 + min(map(rarity, traits))) for key, (_, traits) in self._states.items())
        sums = list(accumulate((1 << 50) // each + 1 for each in wear))
        chosen = [keys[min(bisect(sums, chance * sums[-1]), len(keys) - 1)] for chance in chances]
        for key in chosen:
            self.note_tries(key, 1)
        return [self._states[key][0] for key in chosen]


class Search(Iterator[Job]):
    """Gives `run_jobs` its jobs, and must be handed each result in turn.

    A job is made when the result a set number of runs before it comes in, which grows as the search goes on.
    What it knows then depends on the seeds alone, and not on how many workers there are or how fast.
    """

    def __init__(self, runner: Runner, seeds: Sequence[int]) -> None:
        self._runner, self._seeds = runner, iter(enumerate(seeds))
        self._code: set[Place] = set()
        self._cells: dict[Cell, int] = {}
        self._for_code, self._for_fields, self._for_busyness = _Pool(), _Pool(), _Pool()
        self._for_values = RareValues[Moment](runner.start)
        if root := take_moment(runner.start, b"", runner.invariants.new_notes()):
            self._for_code.add(None, root)
        self.busiest, self.busiest_seed = Busiest(), 0
        self._done = 0
        self._ready: deque[Job] = deque()
        for _ in range(_FEWEST_AHEAD if runner.guided else _MOST_AHEAD):
            self._plan()

    def __next__(self) -> Job:
        if not self._ready:
            raise StopIteration
        return self._ready.popleft()

    def take(self, seed: int, result: Result) -> None:
        """Learn from a run, and plan another."""
        if result.sightings:
            self._for_values.learn(result.sightings)
        for moment, code, cells, sights, ram in result.finds:
            if ram is not None:
                self._for_values.add(sights, moment, ram, len(moment.buttons))
            if new_code := set(code) - self._code:
                self._code |= new_code
                self._for_code.add(min(new_code), moment)
            for cell, values in cells.items():
                if is_sooner(self._cells, cell, len(moment.buttons)):
                    self._cells[cell] = len(moment.buttons)
                    pool = self._for_fields if values else self._for_busyness
                    pool.add(cell, moment, list(enumerate(values)))
        for cell, visits in result.visits.items():
            self._for_fields.note_tries(cell, visits)
        if result.busiest.rank > self.busiest.rank:
            self.busiest, self.busiest_seed = result.busiest, seed
        self._plan()
        self._done += 1
        if self._done % _WIDEN_EVERY == 0 and self._done < _WIDEN_EVERY * _MOST_AHEAD:
            self._plan()

    def _plan(self) -> None:
        if not (following := next(self._seeds, None)):
            return
        (index, seed), starts = following, list[Moment]()
        is_led = bool(self._runner.fields) or self._for_values.are_many
        if self._runner.guided and index % _STRAIGHT_EVERY:
            shares: list[tuple[_Pool | RareValues[Moment], int]] = [(self._for_code, 1 if is_led else 5)]
            shares += (self._for_fields, 5), (self._for_values, 5 if is_led else 1), (self._for_busyness, 8)
            chance, total = random.Random(f"starts {seed}").random, sum(share for pool, share in shares if pool)
            count = min(MOST_STARTS, 1 + self._runner.frames // BURST)
            for pool, share in shares:
                starts += pool.choose([chance() for _ in range(int(count * share / total + chance()))]) if pool else ()
            starts.sort(key=lambda _: chance())
        code = frozenset(self._code) if not is_led or index % _CODE_EVERY == 0 else None
        counters = self._for_values.known if self._runner.guided and not self._runner.fields else None
        self._ready.append(Job(seed, tuple(starts), code, dict(self._cells), self.busiest.rank, counters))
