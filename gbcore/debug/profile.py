"""Where the CPU's time went, by routine and by frame."""

from __future__ import annotations

from dataclasses import dataclass, field

from gbcore.core._core import Profiler
from gbcore.debug.host import Host
from gbcore.debug.located import LineFinder
from gbcore.files.symbols.places import Place
from gbcore.program.lines.spans import SourceLine
from gbcore.program.routines import Routines


@dataclass(slots=True)
class RoutineTime:
    """A routine's CPU clocks: in its `own` instructions, in `total` with what it called, and in its `worst` call.

    A jump to it counts as a call, and in a loop of jumps each routine ends at its own. Interrupts and time spent
    halted are not counted against it.
    """

    name: str
    bank: int
    address: int
    calls: int = 0
    own: int = 0
    total: int = 0
    worst: int = 0
    _find_line: LineFinder = field(default_factory=LineFinder, repr=False, compare=False)

    @property
    def source(self) -> SourceLine | None:
        """The line of its first instruction, or None where that is not certain."""
        return self._find_line()


@dataclass(frozen=True, slots=True)
class FrameTime:
    """Of the `cycles` of the frame that began at that frame count, those in which the CPU was not halted."""

    frame: int
    busy: int
    cycles: int


@dataclass(frozen=True, slots=True)
class Profile:
    """The routines by name, the costliest first, and the last 36,000 frames. `cycles` is all the time profiled."""

    routines: dict[str, RoutineTime]
    frames: list[FrameTime]
    cycles: int

    def __str__(self) -> str:
        rows = [(each.own, each.total, each.calls, each.worst, _title(each)) for each in self.routines.values()]
        return "\n".join("{:>11} {:>11} {:>8} {:>8}  {}".format(*row) for row in [_HEADINGS, *rows])


_HEADINGS = ("own", "total", "calls", "worst", "routine")


def _title(routine: RoutineTime) -> str:
    return f"{routine.name}  {routine.source}" if routine.source else routine.name


def read_profile(gb: Host, profiler: Profiler, frames: int) -> Profile:
    """What the core has counted so far, with no more than that many of the last frames."""
    counts = profiler.counts()
    routines = Routines(gb.symbols, (place for place, _, calls, _, _ in counts if calls))
    times: dict[Place, RoutineTime] = {}
    start = end = (0, 0)
    for place, own, calls, total, worst in counts:
        if not start <= place < end:  # mostly it is in the routine of the last
            start = routines.start_of(place)
            end = start[0], routines.end_of(start)
            if start not in times:
                times[start] = RoutineTime(routines.name(start), *start, _find_line=LineFinder.at(gb, *start))
            time = times[start]
        time.own += own
        if place == start:
            time.calls, time.total, time.worst = calls, total, worst
    for time in times.values():
        time.total = max(time.total, time.own)
    ranked = sorted(times.values(), key=lambda time: -time.own)
    frame_times = [FrameTime(*each) for each in profiler.frame_times(frames)]
    return Profile({time.name: time for time in ranked}, frame_times, profiler.cycles)
