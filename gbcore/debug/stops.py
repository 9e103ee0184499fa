"""The breaks of one machine, and what happens when one is hit."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from gbcore.core._core import Counter, Hit, Tracer
from gbcore.debug.breaks import Break, Breakpoint, Trap, log_text, place_break
from gbcore.debug.execution import Execution
from gbcore.debug.host import Host
from gbcore.debug.messages import Message
from gbcore.debug.watches import Watch, Watches
from gbcore.debug.writes import Write
from gbcore.errors import Error


def set_traps(tracer: Tracer, traps: Iterable[tuple[Trap, Counter]]) -> None:
    """Have the core wait for some traps, whose hits it numbers by their positions."""
    tracer.set_traps((trap.kind, trap.bank, trap.first, trap.bits, trap.formula, counter) for trap, counter in traps)


class Stops:
    """Holds the breaks, and gives the core all of each that it can judge by itself."""

    def __init__(
        self, gb: Host, tracer: Tracer, watches: Watches, execution: Execution, log: Callable[[Message], object]
    ) -> None:
        self._gb, self._tracer, self._watches, self._execution, self._log = gb, tracer, watches, execution, log
        self.points: list[Breakpoint] = []
        self.unplaced: list[Break] = []
        """Stored breaks that have no place in this build. They are kept for the next."""
        self._traps: list[tuple[Breakpoint, Trap]] = []
        self._watching: dict[Breakpoint, Watch] = {}
        self._sprung: dict[Breakpoint, Hit] = {}  # the changes that the last instruction made, whose conditions hold

    def add(self, point: Breakpoint) -> Breakpoint:
        """A break on a change replaces an earlier one on its field."""
        if point.targets:
            for other in [each for each in self._watching if each.label == point.label]:
                other.remove()
            changed = partial(self._changed, point)
            self._watching[point] = self._watches.add(point.label, point.targets, changed, self._core_judges(point))
        point.remove = partial(self._remove, point)
        self.points.append(point)
        self._arm()
        return point

    def restore(self, specs: Iterable[Break]) -> None:
        for spec in specs:
            try:
                point = place_break(self._gb, self._tracer, spec)
            except Error:
                self.unplaced += [spec] * (spec not in self.unplaced)
            else:
                if all(point.spec != other.spec for other in self.points):
                    self.add(point)

    def _remove(self, point: Breakpoint) -> None:
        if point in self.points:
            self.points.remove(point)
            if watch := self._watching.pop(point, None):
                watch.remove()
            self._arm()

    @staticmethod
    def _core_judges(point: Breakpoint) -> bool:
        """The core sees bytes, so it cannot count the changes of a wider field."""
        conditions = [trap.condition for trap in point.traps if trap.condition]
        wide = any(len(target.masks) > 1 for target in point.targets)
        return not point.targets or (bool(conditions) and not (wide and any(each.counts_hits for each in conditions)))

    def _arm(self) -> None:
        self._traps = [(point, trap) for point in self.points if self._core_judges(point) for trap in point.traps]
        set_traps(self._tracer, ((trap, point.arrivals) for point, trap in self._traps))

    def deliver(self, trapped: list[Hit], written: list[Hit]) -> None:
        """Act on the hits of one instruction. `written` may begin with older ones, which no condition wanted."""
        hits = [(*self._traps[hit.trap], hit) for hit in trapped if hit.trap < len(self._traps)]
        self._sprung = {point: hit for point, _, hit in hits if point.targets}
        if written:
            self._watches.deliver(written)
        for point, trap, hit in hits:
            passed = trap.kind == "code" and self._execution.resting and not point.spec.log
            if not (point.targets or passed) and point in self.points and (not point.function or point.function()):
                self._fire(point, trap, hit, point.describe(self._gb, trap, hit))

    def _changed(self, point: Breakpoint, write: Write, hit: Hit) -> None:
        trap = next(each for each in point.traps if 0 <= hit.cell - each.first < len(each.bits) and _takes(each, hit))
        if self._core_judges(point):
            if point not in self._sprung or hit.cycles < self._sprung[point].cycles:
                return
        else:
            point.arrivals.count += 1
            arguments = point.arrivals.count, hit.new, hit.address
            if trap.formula and not trap.formula.evaluate(self._gb.memory, *arguments):
                return
        if not point.function or point.function(write):
            self._fire(point, trap, hit, write)

    def _fire(self, point: Breakpoint, trap: Trap, hit: Hit, reason: object) -> None:
        point.matches += 1
        if point.match_test and not point.match_test.formula.evaluate(self._gb.memory, point.matches):
            return
        point.hits += 1
        if point.spec.log:
            text = log_text(self._gb, trap, point.arrivals.count, hit)
            self._log(Message.of(self._gb, hit.frame, hit.cycles, (hit.bank, hit.pc), text))
        else:
            self._execution.stop(reason, point)


def _takes(trap: Trap, hit: Hit) -> bool:
    return bool(trap.bits[hit.cell - trap.first] & (hit.old ^ hit.new))
