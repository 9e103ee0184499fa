"""Runs one frame of the timeline again, with a notebook open."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from gbcore.core._core import Notebook, Tracer
from gbcore.debug.host import Host
from gbcore.debug.located import Located
from gbcore.debug.rerun import Interval, Rerun
from gbcore.debug.timeline import Timeline
from gbcore.errors import InvalidValueError

_FAST_HALT = 32
"""Without this short cut, the notebook sees the PPU and the sound channels while the CPU sleeps."""


@dataclass(frozen=True, slots=True)
class Happening(Located):
    """What `gb.debug.seek` can go to: the moment at which an instruction began, which `began` gives as `gb.dots`."""

    frame: int
    began: int

    def seek(self, timeline: Timeline) -> None:
        whole = timeline.whole()
        if self.frame < timeline.first_frame or not whole[0].dots <= self.began <= whole[-1].end_dots:
            raise InvalidValueError(f"That moment of frame {self.frame} is no longer on the timeline.")
        timeline.go(self.frame, self.began)


class Noted(NamedTuple):
    """A frame that ran from `start` to `end`, in dots. Unless it is `whole`, the timeline ends within it."""

    frame: int
    start: int
    end: int
    whole: bool
    notebook: Notebook


class _FrameMachine(Rerun):
    """It goes on from where it is if it can, so following a running game costs one frame for each."""

    def __init__(self, gb: Host) -> None:
        super().__init__(gb)
        self._interval: Interval | None = None

    def reach(self, intervals: list[Interval], frame: int) -> None:
        """Go to the start of a frame."""
        interval = intervals[max(0, bisect_left(intervals, frame, key=lambda each: each.frame) - 1)]
        here, count = self._interval, self.machine.frame_count
        if not (here and self.tracer.at_frame_end and interval.frame <= count <= frame and here.dots >= interval.dots):
            self._enter(interval, frame)
        self.go_on(intervals, frame)

    def go_on(self, intervals: list[Interval], frame: int) -> None:
        """Run to the start of a frame, or to the end of the timeline."""
        assert self._interval
        index = bisect_left(intervals, self._interval.dots, key=lambda each: each.dots)
        while intervals[index].keyframe is not self._interval.keyframe:
            index += 1  # an edit may take a keyframe at the time of the last
        self._log, self._draw_from = intervals[index].log, frame - 1
        for interval in intervals[index:]:
            if interval.keyframe is not self._interval.keyframe:
                self._enter(interval, frame)
            if interval.end_frame >= frame:
                return self.run(frame)
            self.run(interval.end_frame, interval.end_dots)

    def _enter(self, interval: Interval, frame: int) -> None:
        self._interval = interval
        self.start(interval, frame - 1)


class FrameRunner:
    """Has a spare machine of its own, which is made when it is first wanted."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self._spare: tuple[int, _FrameMachine] | None = None

    @property
    def latest(self) -> int:
        """The frame under way, or between two frames the one that has just ended."""
        now = self._gb.frame_count
        if now == self._timeline.first_frame:
            return now
        if not self._tracer.at_frame_end:  # a seek or an edit may have come since
            spare = self._machine()
            spare.reach(self._timeline.whole(), now)
            return now - bool(spare.machine.dots == self._gb.dots)
        return now - 1

    def _machine(self) -> _FrameMachine:
        self._timeline.update()
        if not self._spare or self._spare[0] != self._timeline.version:
            self._spare = self._timeline.version, _FrameMachine(self._gb)
        return self._spare[1]

    def run(self, frame: int | None, **kept: bool) -> tuple[Noted, Rerun]:
        """Note what `Notebook` is told to keep of a frame. The spare machine is left at that frame's end."""
        timeline = self._timeline
        frame = timeline.checked(self.latest if frame is None else frame)
        spare, intervals = self._machine(), timeline.whole()
        spare.reach(intervals, frame)
        machine, start, paths = spare.machine, spare.machine.dots, spare.machine.fast_paths
        notebook = Notebook(spare.tracer, **kept)
        machine.fast_paths = paths & ~_FAST_HALT
        try:
            spare.go_on(intervals, frame + 1)
        finally:
            notebook.stop()
            machine.fast_paths = paths
        return Noted(int(frame), start, machine.dots, machine.frame_count > frame, notebook), spare
