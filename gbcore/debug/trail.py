"""The instructions that led up to now, found by running the past again."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from gbcore.debug.rerun import Interval
from gbcore.debug.timeline import Timeline
from gbcore.files.symbols.places import Place

_MOST_FRAMES = 64  # that are run again at a time


class Footprint(NamedTuple):
    """When an instruction began, and its place. The dispatch of an interrupt has none."""

    frame: int
    dots: int
    place: Place | None


def footprints(
    timeline: Timeline,
    intervals: list[Interval],
    end: tuple[int, int],
    *,
    calls_from: int = 0,
    interrupts_from: int = 0,
    every_turn: bool = False,
) -> Iterator[Footprint]:
    """The instructions before a frame and a time, the latest first. Nothing else may use the spare machine meanwhile.

    What runs in a call, or in an interrupt, whose return address is below the given address is left out. So are most
    turns of a waiting loop, unless `every_turn`.
    """
    spare, first, frames = timeline.spare, timeline.first_frame, 1
    while True:
        frame = max(first, end[0] - frames)
        index = timeline.rerun(intervals, frame)
        start = frame, spare.machine.dots
        spare.tracer.start_trail(calls_from, interrupts_from, every_turn)
        try:
            spare.finish(intervals[index:], end)
        finally:
            overflowed = spare.tracer.stop_trail()
        for back in count():
            if not (found := spare.tracer.footprint(back)):
                break
            yield Footprint(*found)
            end = found[:2]
        if not overflowed:
            if frame == first:
                return
            end, frames = start, min(4 * frames, _MOST_FRAMES)
