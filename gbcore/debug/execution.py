"""Breakpoints and stepping."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gbcore.core._core import Tracer
from gbcore.debug.conditions import condition_text, machine_test
from gbcore.debug.host import Host
from gbcore.debug.places import Where, code_places, here
from gbcore.debug.running import run_frames
from gbcore.debug.stack import call_stack
from gbcore.debug.timeline import Timeline
from gbcore.errors import InvalidValueError, NotReachedError
from gbcore.files.symbols.places import Place

STEP_FRAMES = 600
"""How long a step may take before it gives up."""


@dataclass(eq=False, slots=True)
class Breakpoint:
    """A stop before the instruction at any of `places`."""

    label: str
    places: list[Place]
    condition: Callable[[], object] | str
    remove: Callable[[], None]
    hits: int = 0


class Execution:
    """Stops one machine, says why, and moves it by instructions."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self.breakpoints: list[Breakpoint] = []
        self._stopped = (-1, "")
        self._resting_at = -1
        """The time at which the user was left. A breakpoint there does not stop the run that starts from it."""

    @property
    def reason(self) -> str | None:
        dots, reason = self._stopped
        return reason if dots == self._gb.dots else None

    def stop(self, reason: str) -> None:
        """End the run at this instruction."""
        self._stopped = (self._gb.dots, reason)
        self._gb.request_stop()

    def rest(self) -> None:
        """The machine has been moved to where it is, and did not stop there."""
        self._stopped, self._resting_at = (-1, ""), self._gb.dots

    def add_breakpoint(self, where: Where, condition: Callable[[], object] | str | None) -> Breakpoint:
        gb = self._gb
        places = code_places(gb, where)
        text = condition_text(condition)
        test = condition if callable(condition) else machine_test(gb, text) if text else None

        def arrive() -> None:
            if gb.dots != self._resting_at and (test is None or test()):
                point.hits += 1
                self.stop(f"Breakpoint at {gb.symbols.describe(*here(gb))}")

        def remove() -> None:
            if point in self.breakpoints:
                self.breakpoints.remove(point)
                for place in places:
                    gb.remove_hook(*place, arrive)

        label = gb.symbols.describe(*places[0]) if len(places) == 1 else f"${places[0][1]:04X}"
        point = Breakpoint(label, places, condition if callable(condition) else text, remove)
        for place in places:
            gb.add_hook(*place, arrive)
        self.breakpoints.append(point)
        return point

    def step_into(self) -> None:
        gb, start = self._gb, self._gb.frame_count
        self.rest()
        gb.step()
        while gb.register_file.halted and self.reason is None:
            if gb.illegal_opcode is not None:
                raise NotReachedError(
                    f"Illegal opcode ${gb.illegal_opcode:02X} has locked the CPU; step back or rewind."
                )
            if gb.frame_count - start > STEP_FRAMES:
                raise NotReachedError(f"No interrupt woke the CPU in {STEP_FRAMES} frames.")
            gb.step()
        self._resting_at = gb.dots

    def step_over(self) -> None:
        sp = self._gb.register_file.SP or 0x10000
        self._tracer.follow_calls(True)
        try:
            self.step_into()
            entered = [call for call in self._tracer.calls()[0] if call[0] < sp]
        finally:
            self._tracer.follow_calls(False)
        if entered and self.reason is None:
            self._leave(entered[0][0])

    def step_out(self) -> None:
        if not (calls := call_stack(self._gb, self._timeline)):
            raise InvalidValueError(f"{self._gb.symbols.describe(*here(self._gb))} is not inside a call.")
        self.rest()
        self._leave(calls[0].sp)

    def _leave(self, sp: int) -> None:
        """Run until the routine whose return address is at `sp` has returned, or something else stops the run."""
        tracer = self._tracer
        tracer.stop_above(sp)
        try:
            run_frames(self._gb, STEP_FRAMES, lambda: tracer.returned or self.reason, "The routine did not return")
        finally:
            tracer.stop_above(None)
        self._resting_at = self._gb.dots

    def step_back(self) -> None:
        gb, timeline = self._gb, self._timeline
        intervals, spare = timeline.intervals(), timeline.spare
        for frames in (1, 8, STEP_FRAMES):
            frame = max(timeline.first_frame, gb.frame_count - frames)
            index = timeline.rerun(intervals, frame)
            spare.tracer.follow_calls(True)
            spare.finish(intervals[index:])
            previous = spare.tracer.last_step
            spare.tracer.follow_calls(False)
            if previous:
                timeline.go(*previous)
                return
        raise InvalidValueError("The timeline holds no earlier instruction; it starts at the first use of gb.debug.")
