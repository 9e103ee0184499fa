"""The recent past, kept as keyframes and a log of input, and run again on a spare machine when it is wanted."""

from __future__ import annotations

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

from gbcore.core._core import Log, Machine, Tracer
from gbcore.debug.host import Host
from gbcore.debug.keyframes import Keyframe
from gbcore.debug.rerun import Interval, Rerun
from gbcore.errors import InvalidValueError

MIN_FRAMES = 5 * 60 * 60
"""Keyframes are spaced so that this many frames fit in `MAX_BYTES`."""
MAX_FRAMES = 10 * 60 * 60
MAX_BYTES = 64 << 20
MAX_ARCHIVE_BYTES = 16 << 20
SPAN = 60
"""The frames from one keyframe to the next, unless they are too large for that."""


@dataclass(frozen=True, slots=True)
class Recording:
    """The play up to now. `buttons` has each change as the frame from which it holds and the bits then held.

    `start` is a machine as it began. If it was `edited`, buttons alone may not bring it back.
    """

    start: Any
    from_power_on: bool
    buttons: list[tuple[int, int]]
    end_frame: int
    edited: bool


class Timeline:
    """Every moment from `first_frame` to `last_frame`. Loading a state begins a new timeline."""

    def __init__(self, gb: Host, tracer: Tracer) -> None:
        self._gb = gb
        self._tracer = tracer
        self.frozen: Mapping[int, int] = {}
        self._keyframe = Keyframe(b"")
        self.version = 0
        """Grows whenever a frame that was recorded is replaced by another."""
        self._restart()

    def _restart(self) -> None:
        self.version += 1
        self._closed: list[Interval] = []
        self._archive: list[Interval] = []
        """Intervals from before the first frame, kept because they hold the last write to something."""
        self._future: list[Interval] = []
        """After a seek, the whole timeline, which stays until the machine runs or is edited."""
        self._last_buttons = b""  # those of the frame in which that future ends
        self._arrival = (0, 0)
        self._size = 0
        self._old_buttons: list[bytes] = []
        self._old_edit_frame = -1
        self.__dict__.pop("spare", None)  # its ROM may have been patched since
        self._begin(SPAN)
        self._origin = self._open
        self.from_power_on = self._gb.dots == 0

    def _begin(self, span: int) -> None:
        frame, dots = self._gb.frame_count, self._gb.dots
        self._keyframe = Keyframe(self._gb.dump(), self._keyframe)
        self._open = Interval(frame, dots, self._gb.cycles, self._keyframe, self.frozen, frame, dots)
        self._tracer.begin(span)

    def _current(self) -> Interval:
        start, gb = self._open, self._gb
        log = self._tracer.log()
        return Interval(
            start.frame, start.dots, start.cycles, start.keyframe, start.frozen, gb.frame_count, gb.dots, log
        )

    @cached_property
    def spare(self) -> Rerun:
        """The machine on which the past is run again."""
        return Rerun(self._gb)

    def set_frozen(self, frozen: Mapping[int, int]) -> None:
        """From now on, keep the program from changing these bits of each cell."""
        self.frozen = frozen
        self._tracer.set_frozen(frozen)
        self._tracer.note_edit()

    def resume(self) -> None:
        """The machine is about to run on from a moment at which other bits may have been frozen."""
        if self._open.frozen != self.frozen:
            self._tracer.note_edit()

    def update(self) -> None:
        """Catch up with the machine: drop a future that it has left, and take a keyframe if one is due."""
        tracer, gb = self._tracer, self._gb
        if tracer.loaded:
            self._restart()
        if self._future and self._arrival != (gb.dots, tracer.edits):
            self._future = []
            self.version += 1
        if tracer.edited or gb.frame_count >= tracer.due_frame:
            interval = self._current()
            self._closed.append(interval)
            self._size += interval.size
            self._begin(max(SPAN, (interval.size - interval.log.input_size) * MIN_FRAMES * 5 // (4 * MAX_BYTES)))
            if self._size > MAX_BYTES or gb.frame_count - self._closed[0].frame > MAX_FRAMES:
                self._forget(len(self._closed) // 10 + 1)

    @contextmanager
    def undoing(self) -> Iterator[None]:
        """Around code that puts the machine back as it was if it raises. The timeline then goes on from there."""
        past = self.intervals()
        kept = {name: copy(value) for name, value in vars(self).items() if name not in ("_gb", "_tracer", "spare")}
        try:
            yield
        except BaseException:
            version = self.version
            vars(self).update(
                kept, _closed=past, _size=sum(each.size for each in past), _future=[], version=version + 1
            )
            self._begin(SPAN)
            raise

    def _forget(self, count: int) -> None:
        old, self._closed = self._closed[:count], self._closed[count:]
        self._size -= sum(interval.size for interval in old)
        self._old_buttons.append(zlib.compress(b"".join(interval.log.buttons for interval in old), 1))
        self._old_edit_frame = max(self._old_edit_frame, *(interval.last_edit for interval in old))
        kept, size, seen = [], 0, dict[int, int]()
        for interval in reversed(self._archive + old):
            if interval.log.add_to(seen) and (size := size + interval.size) <= MAX_ARCHIVE_BYTES:
                kept.append(interval)
        self._archive = kept[::-1]

    def intervals(self) -> list[Interval]:
        """The intervals from the first frame up to now."""
        self.update()
        return [*self._closed, self._current()]

    def whole(self) -> list[Interval]:
        """The intervals from the first frame to the last, which after a rewind is ahead of the machine."""
        self.update()
        return self._future or self.intervals()

    def backwards(self) -> Iterator[Interval]:
        """All that is known of the past, the latest interval first."""
        yield from reversed(self.intervals())
        yield from reversed(self._archive)

    @property
    def first_frame(self) -> int:
        """The earliest frame that `seek` can reach."""
        self.update()
        first = (self._closed[0] if self._closed else self._open).frame
        # A later keyframe's picture may never have been drawn, so a whole frame after it has to be.
        return min(first + 2, self._gb.frame_count) if self._old_buttons else first

    @property
    def last_frame(self) -> int:
        """The latest frame that `seek` can reach. After a rewind, that is ahead of the machine."""
        self.update()
        return self._future[-1].end_frame if self._future else self._gb.frame_count

    @property
    def size(self) -> int:
        """About how many bytes the recording takes."""
        self.update()
        return sum(interval.size for interval in self._archive + (self._future or self.intervals()))

    def buttons_ahead(self) -> bytes:
        """After a seek, the buttons of the frame under way and of each later one, as they were recorded."""
        self.update()
        held = b"".join(interval.log.buttons for interval in self._future)
        return (held + self._last_buttons)[self._gb.frame_count - self._future[0].frame :] if self._future else b""

    def checked(self, frame: int) -> int:
        """A frame that the user gave, or `InvalidValueError` if it is not on the timeline."""
        first, last = self.first_frame, self.last_frame
        if frame not in range(first, last + 1):
            raise InvalidValueError(f"Frame {frame!r} is not on the timeline, which runs from frame {first} to {last}.")
        return int(frame)

    def seek(self, frame: int) -> None:
        """Go to the moment at which the frame count became `frame`; for the last frame, to where the run ended."""
        if self.checked(frame) < self.last_frame:
            self.go(frame)
        elif self._future:
            self.go(frame, self._future[-1].end_dots)

    def seek_within(self, frame: int, cycles: int) -> None:
        """Go to the end of the instruction in `frame` during which the CPU's clock reached `cycles`."""
        self.seek(frame)
        whole, machine = self._future or self.intervals(), self.spare.machine
        self.rerun(whole, frame)
        while machine.cycles < cycles and machine.dots < whole[-1].end_dots:
            self.rerun(whole, frame, machine.dots + (cycles - machine.cycles + 1) // 2)  # a dot may be two cycles
        self.go(frame, machine.dots)

    def go(self, frame: int, dots: int | None = None) -> None:
        """Put the machine at the start of a frame, or at a time within it."""
        self.update()
        if not self._future:
            self._last_buttons = bytes([cast(Machine, self._gb).buttons])
        whole = self._future or self.intervals()
        self.spare.machine.copy_from(self._gb)  # for its colours
        index = self.rerun(whole, frame, dots, draw=True)
        spare, tracer = self.spare, self._tracer
        self._gb.copy_from(spare.machine)
        self._closed, self._open = whole[:index], replace(whole[index], log=Log())
        self._size = sum(interval.size for interval in self._closed)
        tracer.begin(max(1, self._open.frame + SPAN - frame))
        tracer.take_log(spare.tracer)
        self._future, self._arrival = whole, (self._gb.dots, tracer.edits)

    def rerun(self, intervals: list[Interval], frame: int, dots: int | None = None, draw: bool = False) -> int:
        """Bring the spare machine to a moment, and give the index of the interval that holds it."""

        def starting_before(limit: int) -> int:
            return max(0, bisect_left(intervals, limit, key=lambda interval: interval.frame) - 1)

        last = starting_before(frame)
        if dots is not None:
            last = max(0, bisect_left(intervals, dots + 1, key=lambda interval: interval.dots) - 1)
        # A keyframe's picture may never have been drawn, so the whole frame before has to be.
        for index in range(min(last, starting_before(frame - 1)) if draw else last, last + 1):
            interval = intervals[index]
            self.spare.start(interval, frame - 1 if draw else None)
            if index < last:
                self.spare.run(interval.end_frame, interval.end_dots)
        self.spare.run(frame, dots)
        return last

    def frames(self, first: int, last: int, intervals: list[Interval]) -> Iterator[Any]:
        """The spare machine as each frame count from `first` to `last` is reached."""
        index = self.rerun(intervals, first)
        yield self.spare.machine
        for frame in range(first + 1, last + 1):
            while intervals[index].end_frame < frame:
                index += 1
                self.spare.start(intervals[index])
            self.spare.run(frame)
            yield self.spare.machine

    def recording(self, since_edit: bool = False) -> Recording:
        """The play from the start of the timeline, even if that has been forgotten, up to now.

        With `since_edit` it starts after the last edit or freeze instead, so that its buttons do reproduce it.
        """
        intervals, now = self.intervals(), self._gb.frame_count
        edit_frame = max(self._old_edit_frame, *(interval.last_edit for interval in intervals))
        start = self._gb.scratch_copy()
        cut = since_edit and edit_frame >= 0
        if not cut:
            start.restore(self._origin.state)
        elif edit_frame < now:
            self.rerun(intervals, max(edit_frame + 1, intervals[0].frame), draw=True)
            start.restore(self.spare.machine.dump())
        held = b"".join([*map(zlib.decompress, self._old_buttons), *(each.log.buttons for each in intervals)])
        held = held[start.frame_count - self._origin.frame :]
        pairs = enumerate(zip(b"\0" + held, held, strict=False), start.frame_count)
        changes = [(frame, bits) for frame, (before, bits) in pairs if bits != before]
        return Recording(start, self.from_power_on and not cut, changes, now, edit_frame >= 0 and not cut)
