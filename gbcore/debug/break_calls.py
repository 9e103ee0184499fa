"""The part of `gb.debug` that sets and lists breaks."""

from collections.abc import Callable, Iterable

from gbcore.core._core import Tracer
from gbcore.debug.breaks import Break, Breakpoint, place_break
from gbcore.debug.checks import Fault
from gbcore.debug.conditions import condition_text
from gbcore.debug.execution import Execution
from gbcore.debug.host import Host
from gbcore.debug.places import Where
from gbcore.debug.stops import Stops
from gbcore.structs.field import Field

Condition = Callable[..., object] | str | int | None


class BreakCalls:
    """A break makes `tick` return False."""

    _gb: Host
    _tracer: Tracer
    _stops: Stops
    _execution: Execution

    def break_at(self, where: Where, condition: Condition = None, *, hits: int | str = "", log: str = "") -> Breakpoint:
        """Break before an instruction or a line, if `condition()` or text such as "wHp < 2 && a == 0" holds.

        `hits`, such as 5, ">= 5" or "% 5", counts the times that it has held. With `log`, such as "x is {wX}", the
        machine does not stop, and that is logged.
        """
        return self.break_on("code", where, condition, hits=hits, log=log)

    def break_when(
        self, field: Where | Field, condition: Condition = None, *, hits: int | str = "", log: str = ""
    ) -> Breakpoint:
        """Break when the program changes a field, if `condition(write)`, an expression, or text such as "< 3" holds.

        This replaces an earlier break on the same field.
        """
        return self.break_on("change", field, condition, hits=hits, log=log)

    def break_on(
        self,
        kind: str,
        where: Where | Field | range = "",
        condition: Condition = None,
        *,
        hits: int | str = "",
        log: str = "",
    ) -> Breakpoint:
        """Break after a "read", "write" or "access" of a field or a range, a "mapper" write, or an "interrupt".

        A range is a `range` or "first..last". A mapper write or an interrupt, such as "vblank", needs no `where`.
        The condition may use the `value` and its `address`.
        """
        spec = Break(kind, "", condition_text(condition), str(hits).strip(), log)
        point = place_break(self._gb, self._tracer, spec, where, condition if callable(condition) else None)
        return self._stops.add(point)

    @property
    def breaks(self) -> list[Breakpoint]:
        """The breaks of every kind."""
        return list(self._stops.points)

    @property
    def breakpoints(self) -> list[Breakpoint]:
        """The breaks on instructions and lines."""
        return [point for point in self._stops.points if point.places]

    @property
    def field_breaks(self) -> dict[str, Breakpoint]:
        """The breaks on changes to fields, by path."""
        return {point.label: point for point in self._stops.points if point.targets}

    @property
    def stored_breaks(self) -> list[Break]:
        """The breaks as plain data, with the `unplaced_breaks`, and without those that a function decides."""
        return [point.spec for point in self._stops.points if not point.function] + self._stops.unplaced

    def restore_break(self, spec: Break) -> Breakpoint:
        """Set one break from plain data, or raise."""
        return self._stops.add(place_break(self._gb, self._tracer, spec))

    def restore_breaks(self, breaks: Iterable[Break]) -> None:
        """Set stored breaks, which follow their lines and labels if this is another build."""
        self._stops.restore(breaks)

    @property
    def unplaced_breaks(self) -> list[Break]:
        """The restored breaks that have no place in this build. Take one out of this list to drop it."""
        return self._stops.unplaced

    @property
    def break_on_marker(self) -> bool:
        """Whether `ld b,b` breaks. It is off until set, so that watching a program never cuts a `tick` short."""
        return self._tracer.break_on_marker

    @break_on_marker.setter
    def break_on_marker(self, on: bool) -> None:
        self._tracer.break_on_marker = on

    @property
    def stop_reason(self) -> str | None:
        """What broke, while the machine is where it stopped."""
        return self._execution.reason

    @property
    def stopped_by(self) -> Breakpoint | Fault | None:
        """The break or the fault behind `stop_reason`. None for `ld b,b`."""
        cause = self._execution.cause
        return cause if isinstance(cause, Breakpoint | Fault) else None
