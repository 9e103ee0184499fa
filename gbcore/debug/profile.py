"""Where the CPU's time went, by routine and by frame."""

from __future__ import annotations

from dataclasses import dataclass

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.files.symbols.places import Place
from gbcore.program.routines import Routines


@dataclass(slots=True)
class RoutineTime:
    """A routine's CPU clocks: in its `own` instructions, in `total` with what it called, and in its `worst` call.

    A jump to it counts as a call. Interrupts and time spent halted are not counted against it.
    """

    name: str
    bank: int
    address: int
    calls: int = 0
    own: int = 0
    total: int = 0
    worst: int = 0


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
        rows = [(each.own, each.total, each.calls, each.worst, each.name) for each in self.routines.values()]
        return "\n".join("{:>11} {:>11} {:>8} {:>8}  {}".format(*row) for row in [_HEADINGS, *rows])


_HEADINGS = ("own", "total", "calls", "worst", "routine")


def read_profile(gb: Host, tracer: Tracer, frames: int) -> Profile:
    """What the tracer has counted so far, with no more than that many of the last frames."""
    counts = tracer.counts()
    routines = Routines(gb.symbols, (place for place, _, calls, _, _ in counts if calls))
    times: dict[Place, RoutineTime] = {}
    start = end = (0, 0)
    for place, own, calls, total, worst in counts:
        if not start <= place < end:  # mostly it is in the routine of the last
            start = routines.start_of(place)
            end = start[0], routines.end_of(start)
            time = times.get(start) or times.setdefault(start, RoutineTime(routines.name(start), *start))
        time.own += own
        if place == start:
            time.calls, time.total, time.worst = calls, total, worst
    for time in times.values():
        time.total = max(time.total, time.own)
    ranked = sorted(times.values(), key=lambda time: -time.own)
    frame_times = [FrameTime(*each) for each in tracer.frame_times(frames)]
    return Profile({time.name: time for time in ranked}, frame_times, tracer.profiled_cycles)
