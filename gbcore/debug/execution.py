"""Stops a machine, says why, and moves it by instructions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from gbcore.core._core import Tracer
from gbcore.debug.host import Host
from gbcore.debug.places import here
from gbcore.debug.running import run_frames
from gbcore.debug.stack import call_stack, stack_end
from gbcore.debug.timeline import Timeline
from gbcore.debug.trail import footprints
from gbcore.errors import InvalidValueError, NotReachedError

STEP_FRAMES = 600
"""How long a step may take before it gives up."""
NO_EARLIER = "The timeline holds no earlier instruction; it starts at the first use of gb.debug."


class Execution:
    """The stops and the steps of one machine."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline) -> None:
        self._gb, self._tracer, self._timeline = gb, tracer, timeline
        self._stopped: tuple[int, object, object] = (-1, None, None)
        self._resting_at = -1

    @property
    def stopped(self) -> bool:
        """Whether the machine is where something stopped it."""
        return self._stopped[0] == self._gb.dots

    @property
    def reason(self) -> str | None:
        return str(self._stopped[1]) if self.stopped else None

    @property
    def cause(self) -> object:
        return self._stopped[2] if self.stopped else None

    @property
    def resting(self) -> bool:
        """Whether the user was left here. A breakpoint does not stop the run that starts from it."""
        return self._resting_at == self._gb.dots

    def stop(self, reason: object, cause: object = None) -> None:
        """End the run at this instruction. `reason` is made text when it is asked for."""
        self._stopped = (self._gb.dots, reason, cause)
        self._gb.request_stop()

    def rest(self) -> None:
        """The machine has been moved to where it is, and did not stop there."""
        self._stopped, self._resting_at = (-1, None, None), self._gb.dots

    @contextmanager
    def stepping(self) -> Iterator[None]:
        """Around all that one step of the user's runs."""
        self.rest()
        yield
        self._resting_at = self._gb.dots

    def step(self) -> list[tuple[int, bool]]:
        """Run one instruction or dispatch. Gives the return address that it pushed, as `calls_below` does."""
        gb, start, sp = self._gb, self._gb.frame_count, self._gb.register_file.SP
        gb.step()
        while gb.register_file.halted and not self.stopped:
            if gb.illegal_opcode is not None:
                raise NotReachedError(
                    f"Illegal opcode ${gb.illegal_opcode:02X} has locked the CPU; step back or rewind."
                )
            if gb.frame_count - start > STEP_FRAMES:
                raise NotReachedError(f"No interrupt woke the CPU in {STEP_FRAMES} frames.")
            gb.step()
        return self.calls_below(sp) if (sp - 2) & 0xFFFF == gb.register_file.SP else []

    def calls_below(self, address: int) -> list[tuple[int, bool]]:
        """The return addresses between SP and an address, the innermost first, and if each is an interrupt's."""
        sp = self._gb.register_file.SP
        found = self._tracer.return_addresses(sp, min(address or 0xFFFF, stack_end(sp)))
        return [(slot, vector is not None) for slot, vector, _ in found]

    def step_over(self) -> None:
        if (entered := self.step()) and not self.stopped:
            self.leave(entered[0][0])

    def step_out(self) -> None:
        self.leave(self.return_slot())

    def return_slot(self) -> int:
        """Where the return address of the current routine is."""
        if not (calls := call_stack(self._gb, self._tracer)):
            raise InvalidValueError(f"{self._gb.symbols.describe(*here(self._gb))} is not inside a call.")
        return calls[0].sp

    def leave(self, sp: int) -> None:
        """Run until the routine whose return address is at `sp` has returned, or something else stops the run."""
        tracer = self._tracer
        tracer.stop_above(sp)
        try:
            run_frames(self._gb, STEP_FRAMES, lambda: tracer.returned or self.stopped, "The routine did not return")
        finally:
            tracer.stop_above(None)

    def step_back(self) -> None:
        timeline, now = self._timeline, (self._gb.frame_count, self._gb.dots)
        if not (previous := next(footprints(timeline, timeline.intervals(), now, every_turn=True), None)):
            raise InvalidValueError(NO_EARLIER)
        timeline.go(previous.frame, previous.dots)
        self.rest()
