"""The past of a linked pair: a whole state now and then, and what was done to the machines between their frames."""

from __future__ import annotations

import operator
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from gbcore.errors import InvalidValueError
from gbcore.gameboy.gameboy import GameBoy
from gbcore.gameboy.link_pair import Pair

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SPAN = 60  # frames between whole states
_Edit: TypeAlias = "tuple[NDArray[np.intp], NDArray[np.uint8]] | None"  # places in a dump, and their new bytes


@dataclass
class _Stretch:
    frame: int
    state: tuple[bytes, ...]
    runs: list[tuple[int, list[_Edit]]] = field(default_factory=list)
    """Each run's frames, and what was done to each machine before it."""


class History:
    """Runs a pair, and keeps enough to bring back any of its last `length` frames."""

    def __init__(self, pair: Pair, length: int) -> None:
        self._pair, self.length = pair, length
        self._stretches: deque[_Stretch] = deque()
        self._left: list[bytes] = []  # the machines as the last run left them
        self._moment: tuple[int, ...] = ()
        self._oldest = 0  # the frame that is `length` before the furthest that was run
        self._cut_short = False  # the last run ended in the middle of a frame

    def _now(self) -> tuple[int, ...]:
        return self._pair.first.frame_count, self._pair.first.dots, self._pair.second.dots

    def _dumps(self) -> list[bytes]:
        return [self._pair.first.dump(False), self._pair.second.dump(False)]

    def _forget_if_moved(self) -> None:
        """A load, or a machine run by itself, begins a new history."""
        if self._now() != self._moment:
            self._stretches.clear()
            self._oldest = 0

    def tick(self, count: int, render: bool, sound: bool) -> bool:
        """As `Cable.tick`. Hooks may change a machine at any time, so with any there every frame is kept whole."""
        pair, stretches = self._pair, self._stretches
        if not hasattr(count, "__index__") or count <= 0:
            return pair.cable.tick(count, render, sound)
        self._forget_if_moved()
        while count:
            before = self._dumps()
            if not stretches or list(map(len, before)) != list(map(len, self._left)):
                self._keep_whole()
            room = 1 if pair.cable.watched or self._cut_short else stretches[-1].frame + _SPAN - pair.first.frame_count
            frames = min(count, room)
            stretches[-1].runs.append((frames, list(map(_edit_between, self._left, before))))
            count, self._cut_short = count - frames, True
            try:
                if not pair.cable.tick(frames, True, sound and count < 2):  # a kept state has its picture
                    return False
            finally:
                self._left, self._moment = self._dumps(), self._now()
                self._oldest = max(self._oldest, pair.first.frame_count - self.length)
            self._cut_short = False
            if frames == room:
                self._keep_whole()
        return True

    def _keep_whole(self) -> None:
        frame, stretches = self._pair.first.frame_count, self._stretches
        stretches.append(_Stretch(frame, self._pair.dump()))
        self._left = self._dumps()
        while len(stretches) > 1 and stretches[1].frame <= self._oldest:
            stretches.popleft()

    def rewind(self, frames: int) -> int:
        """Go back, by running a copy on from the whole state before. What followed is forgotten."""
        if not hasattr(frames, "__index__") or frames < 0:
            raise InvalidValueError(f"A pair goes back by a whole number of frames, not {frames!r}.")
        self._forget_if_moved()
        stretches, now = self._stretches, self._pair.first.frame_count
        target = max(now - operator.index(frames), stretches[0].frame, self._oldest) if stretches else now
        if target == now:
            return 0
        while stretches[-1].frame > target:
            stretches.pop()
        stretch, spare = stretches[-1], self._pair.linked_copy()
        spare.restore(stretch.state)
        runs, stretch.runs = stretch.runs, []
        for count, edits in runs:
            if count := min(count, target - spare.first.frame_count):
                _apply(spare.first, edits[0])
                _apply(spare.second, edits[1])
                spare.cable.tick(count)
                stretch.runs.append((count, edits))
        self._pair.restore(spare.dump())
        self._left, self._moment = self._dumps(), self._now()
        return now - target


def _edit_between(old: bytes, new: bytes) -> _Edit:
    if old == new:
        return None
    import numpy as np

    values = np.frombuffer(new, np.uint8)
    places = np.flatnonzero(np.frombuffer(old, np.uint8) != values)
    return places, values[places]


def _apply(gb: GameBoy, edit: _Edit) -> None:
    if edit:
        import numpy as np

        data = np.frombuffer(gb.dump(False), np.uint8).copy()
        data[edit[0]] = edit[1]
        gb.restore(data.tobytes())
