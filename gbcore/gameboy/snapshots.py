"""`gb.snapshots`: a snapshot after every frame of a replay."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple, Self, overload

from gbcore.debug.waiting import waiting_test
from gbcore.errors import InvalidValueError
from gbcore.gameboy.take import Player, Take
from gbcore.structs import Snapshot
from gbcore.structs.selection import as_patterns
from gbcore.structs.series import Series

LONGEST_GAP = 30
"""How many values of a counter in a row may be passed over, for want of a frame in which the program waits."""
_LONGEST_LAST_GAP = 3  # nothing after it would show what went wrong there


class Step(NamedTuple):
    """A place in a replay: its own count of frames, in the `lap` since that count last went back."""

    lap: int
    number: int


class Snapshots(Sequence[Snapshot]):
    """The snapshot after each frame that was played. Two of these are compared by `steps`, so lag plays no part."""

    def __init__(self, gb: Player, take: Take, only: str | Iterable[str], ignore: str | Iterable[str]) -> None:
        """It is empty until `record` fills it."""
        self.take, self.fields = take, gb.fields
        self.rom = gb.rom.cartridge.data
        only, ignore = as_patterns(only), as_patterns(ignore)
        gb.snapshot(only, ignore=ignore)  # a misspelt pattern is refused before a long run
        if not take.replay.buttons:
            raise InvalidValueError(f"{take.replay.name} has no frames, so its snapshots would equal any others.")
        self._series, self._positions, self._waiting = Series(), list[int](), bytearray()
        self._snapshot = partial(gb.snapshot, only, ignore=ignore)
        self._is_waiting = waiting_test(gb) if take.replay.counter else None

    def record(self, positions: Iterable[int]) -> Self:
        """Take a snapshot as each position in the replay is yielded."""
        for position in positions:
            self._series.append(self._snapshot())
            self._positions.append(position)
            if self._is_waiting:
                self._waiting.append(self._is_waiting())
        return self

    def __len__(self) -> int:
        return len(self._series)

    @overload
    def __getitem__(self, index: int) -> Snapshot: ...
    @overload
    def __getitem__(self, index: slice) -> list[Snapshot]: ...
    def __getitem__(self, index: int | slice) -> Snapshot | list[Snapshot]:
        if isinstance(index, slice):
            return [self._series[each] for each in range(len(self))[index]]
        return self._series[index]

    def __repr__(self) -> str:
        return f"<snapshots of {len(self):,} frames of {self.take.replay.name}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Snapshots):
            return list(self) == other if isinstance(other, list) else NotImplemented
        shared = self.steps.keys() & other.steps.keys()
        either = sorted(self.steps.keys() | other.steps.keys())
        gaps = (len(list(run)) for is_shared, run in groupby(either, shared.__contains__) if not is_shared)
        return (
            self.length == other.length
            and self.restarts == other.restarts
            and max(gaps, default=0) <= LONGEST_GAP
            and 2 * len(shared) >= max(len(self.steps), len(other.steps))
            and all(self[self.steps[step]] == other[other.steps[step]] for step in shared)
        )

    @property
    def length(self) -> int:
        """How many frames of the replay were played, by its own count."""
        return min(len(self.take.replay), self._positions[-1]) if self._positions else 0

    @property
    def restarts(self) -> int:
        """How often that count went back."""
        return next(reversed(self.steps), Step(0, 0)).lap

    @cached_property
    def steps(self) -> dict[Step, int]:
        """For each step that can be compared, in order, the frame whose snapshot stands for it.

        Without a counter, each frame is a step. With one, a step is the last frame to end on that count with the
        program waiting. Any other has stopped in the middle of its work, at a point that depends on its speed,
        and stands for its count only where too many would else be passed over.
        """
        if not self.take.replay.counter:
            return {Step(0, frame): frame for frame in range(len(self))}
        every, finished = dict[Step, int](), dict[Step, int]()
        lap, last, has_counted = 0, self._positions[0] if self._positions else 0, False
        for frame, (position, waiting) in enumerate(zip(self._positions, self._waiting, strict=True)):
            if position < last and has_counted:
                lap += 1
            elif position < last:  # it held what RAM powered on with
                every, finished = {}, {}
            has_counted |= position == last + 1
            every[step := Step(lap, last := position)] = frame
            if waiting:
                finished[step] = frame
        if 2 * len(finished) < len(every):  # some programs always work as a frame ends
            return every
        for is_finished, run in groupby(every, set(finished).__contains__):
            gap = {step: every[step] for step in run}
            if not is_finished and len(gap) > (_LONGEST_LAST_GAP if len(self) - 1 in gap.values() else LONGEST_GAP):
                finished |= gap
        return {step: finished[step] for step in every if step in finished}
