"""Runs backwards to the last break."""

from __future__ import annotations

from collections.abc import Iterator

from gbcore.core._core import ANY_WRITE, Counter, Hit, HitKind, Tracer
from gbcore.debug.breaks import Breakpoint, Trap
from gbcore.debug.execution import Execution
from gbcore.debug.host import Host
from gbcore.debug.rerun import Interval
from gbcore.debug.stops import set_traps
from gbcore.debug.timeline import Timeline
from gbcore.debug.trail import footprints
from gbcore.debug.watches import Watches
from gbcore.debug.writes import last_hits


class Reverse:
    """One run backwards: each interval of the timeline, the latest first, is run again with the breaks' traps."""

    def __init__(
        self, gb: Host, tracer: Tracer, timeline: Timeline, watches: Watches, points: list[Breakpoint]
    ) -> None:
        self._gb, self._timeline, self._watches, self._markers = gb, timeline, watches, tracer.break_on_marker
        self._intervals = timeline.intervals()
        self._interval: Interval | None = None  # the one under way
        self._traps = [(point, trap) for point in points if not point.spec.log for trap in point.traps]
        self._counts = {point: point.arrivals.count for point, _ in self._traps}  # as the interval under way ends
        self._counting = any(trap.condition and trap.condition.counts_hits for _, trap in self._traps)

    def run(self, execution: Execution) -> bool:
        """Stop at the latest break before now, or else go to the start of the timeline."""
        gb, timeline = self._gb, self._timeline
        now, first = gb.dots, timeline.first_frame
        if isinstance(here := execution.cause, Breakpoint) and here.spec.kind == "code" and here in self._counts:
            self._counts[here] -= not execution.resting  # it has counted an instruction that has not run
        for hit in self._hits():
            if hit.frame < first:
                break
            point, trap = self._traps[hit.trap] if hit.kind == HitKind.TRAP else (None, None)
            before = trap is not None and trap.kind not in ("code", "interrupt")
            if (hit.dots < now or before) and (reason := self._judge(point, trap, hit)):
                end = hit.frame, hit.dots
                step = next(footprints(timeline, self._intervals, end, every_turn=True), None) if before else None
                timeline.go(*(step[:2] if step else end))
                self._wind_counts_back()
                if point:
                    point.hits += 1
                    point.arrivals.count = max(0, hit.count - (point.spec.kind != "interrupt"))
                execution.rest()
                execution.stop(reason, point)
                return True
        timeline.go(first)
        self._wind_counts_back()
        execution.rest()
        return False

    def _wind_counts_back(self) -> None:
        """Give each break the count that it had at this moment, if a condition depends on one."""
        if self._counting and (interval := self._interval):
            now = self._gb.frame_count, self._gb.dots
            counts = self._rerun(interval, now, self._counts)[1] if now[1] > interval.dots else self._counts
            for point, count in counts.items():
                point.arrivals.count = max(0, count)

    def _hits(self) -> Iterator[Hit]:
        """The latest first."""
        only_writes = not self._markers and all(trap.kind in ("change", "write") for _, trap in self._traps)
        masks: dict[int, int] = {}
        for _, trap in self._traps if only_writes else ():
            for cell, bits in enumerate(trap.bits, trap.first):
                masks[cell] = masks.get(cell, 0) | (ANY_WRITE if bits and trap.kind == "write" else bits)
        for interval in reversed(self._intervals):
            if only_writes and not interval.log.touches(masks):
                continue
            self._interval, end = interval, (interval.end_frame, interval.end_dots)
            if self._counting:
                counted = self._rerun(interval, end, dict.fromkeys(self._counts, 0))[1]
                self._counts = {point: count - counted[point] for point, count in self._counts.items()}
            while hits := self._rerun(interval, end, self._counts)[0]:
                yield from (hit for hit in reversed(hits) if hit.kind in (HitKind.TRAP, HitKind.BREAK))
                if len(hits) < Tracer.MOST_HITS or hits[0].dots >= end[1]:
                    break
                end = hits[0].frame, hits[0].dots

    def _rerun(
        self, interval: Interval, end: tuple[int, int], counts: dict[Breakpoint, int]
    ) -> tuple[list[Hit], dict[Breakpoint, int]]:
        """The last hits up to a moment, and each break's count by then."""
        spare, counters = self._timeline.spare, {point: Counter(count) for point, count in counts.items()}
        spare.start(interval)
        set_traps(spare.tracer, ((trap, counters[point]) for point, trap in self._traps))
        spare.tracer.break_on_marker = self._markers
        try:
            spare.run(*end)
            return spare.tracer.take_hits(), {point: counter.count for point, counter in counters.items()}
        finally:
            set_traps(spare.tracer, ())
            spare.tracer.break_on_marker = False

    def _judge(self, point: Breakpoint | None, trap: Trap | None, hit: Hit) -> object:
        """The reason to stop at a hit, if what the core could not judge holds too."""
        gb, timeline = self._gb, self._timeline
        if not point or not trap:
            return f"ld b,b at {gb.symbols.describe(hit.bank, hit.pc)}"
        if point.targets or point.function:
            timeline.go(hit.frame, hit.dots)
        if not point.targets:
            return (not point.function or point.function()) and point.describe(gb, trap, hit)
        target = next(each for each in point.targets if each.changed_by(hit))
        hits = found[1] if (found := last_hits(timeline, [target])) else [hit]
        if (point.function or trap.condition) and self._watches.goes_on(target, hits):
            return None  # half of a value
        write = target.write(gb, hits, target.field.read_bytes(gb.memory))
        return write if not point.function or point.function(write) else None
