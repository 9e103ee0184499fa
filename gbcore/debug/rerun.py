"""A recorded stretch of the past, and the spare machine that runs it again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from gbcore.core._core import Log, Machine, Tracer, fix_ly, is_ly_fixed
from gbcore.debug.host import Host
from gbcore.debug.keyframes import Keyframe


@dataclass(frozen=True, slots=True)
class Interval:
    """A keyframe and what followed it. `frozen` has the bits that the program could not change, by cell."""

    frame: int
    dots: int
    cycles: int
    keyframe: Keyframe
    frozen: Mapping[int, int]
    end_frame: int
    end_dots: int
    log: Log = Log()  # noqa: RUF009

    @property
    def state(self) -> bytes:
        return bytes(self.keyframe)

    @property
    def last_edit(self) -> int:
        """The last frame in which something other than the buttons acted on the program, or -1."""
        return self.end_frame if self.frozen else self.log.edit_frame

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        return self.keyframe.size + self.log.size


class Rerun:
    """A spare machine that goes through an interval again. It has none of the real one's hooks or callbacks."""

    def __init__(self, gb: Host) -> None:
        self.machine: Any = gb.blank_machine()
        self.machine._pyboy_frames = gb._pyboy_frames
        fix_ly(self.machine, is_ly_fixed(gb))
        self.machine.copy_from(cast(Machine, gb))
        self.tracer = Tracer(self.machine)
        self._log = Log()
        self._first_frame = 0
        self._applied = 0  # how many of the log's inputs
        self._draw_from: int | None = None

    def start(self, interval: Interval, draw_from: int | None = None) -> None:
        """Go to a keyframe. With `draw_from`, sound is made as it was, and pictures from that frame count on."""
        self.machine.restore(interval.state)
        self.tracer.begin(0)
        self.tracer.set_frozen(interval.frozen)
        self._log, self._applied, self._first_frame, self._draw_from = interval.log, 0, interval.frame, draw_from

    def run(self, frame: int, dots: int | None = None) -> None:
        """Run until the frame count is `frame`; with `dots`, go on to that time and take its input too."""
        while time := self._log.input_time(self._applied):
            if time[0] >= frame if dots is None else time[1] > dots:
                break
            self._advance(*time)
            self.tracer.apply(self._log, self._applied)
            self._applied += 1
        self._advance(frame, dots or 0)

    def finish(self, intervals: list[Interval], end: tuple[int, int] | None = None) -> None:
        """Run to the end of `intervals`, the first of which has been started, or to a frame and a time before that."""
        for index, interval in enumerate(intervals):
            if index:
                self.start(interval)
            if end and end[1] <= interval.end_dots:
                return self.run(min(end[0], interval.end_frame), end[1])
            self.run(interval.end_frame, interval.end_dots)

    def _advance(self, frame: int, dots: int) -> None:
        machine = self.machine
        while (count := frame - machine.frame_count) > 0:
            machine.tick(count if self._draw_from is None else 1, *self._output())
        if dots > machine.dots:
            machine.run_dots(dots - machine.dots, *self._output())

    def _output(self) -> tuple[bool, bool]:
        """Whether to make the picture and the sound of the frame under way."""
        if self._draw_from is None:
            return False, False
        index = (now := self.machine.frame_count) - self._first_frame
        return now + 1 >= self._draw_from, index >= len(self._log.sounds) or bool(self._log.sounds[index])
