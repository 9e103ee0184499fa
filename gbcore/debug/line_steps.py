"""Steps by lines of source, on and back. Interrupts pass unseen, unless a break stops in one."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from gbcore.core._core import Tracer
from gbcore.debug.execution import NO_EARLIER, STEP_FRAMES, Execution
from gbcore.debug.host import Host
from gbcore.debug.places import here, program_of
from gbcore.debug.running import run_to
from gbcore.debug.stack import call_stack, stack_end
from gbcore.debug.timeline import Timeline
from gbcore.debug.trail import Footprint, footprints
from gbcore.errors import InvalidValueError, NotReachedError
from gbcore.files.symbols.places import Place
from gbcore.program.disassembly import bank_seen_from, decode
from gbcore.program.opcodes import Flow

if TYPE_CHECKING:
    from gbcore.program.lines.spans import SourceLine

_SEARCH = 100
"""For how many instructions code with no source is followed, in case it is on its way to some, as a banked call is."""
_STACK_SLACK = 256  # how far above SP the stack may have been, outside any call


class LineStep:
    """One step."""

    def __init__(self, gb: Host, tracer: Tracer, timeline: Timeline, execution: Execution) -> None:
        self._gb, self._tracer, self._timeline, self._execution = gb, tracer, timeline, execution
        self._line_at = cache(lambda place: gb.source_lines.at(*place))
        self._passed: set[Place] = set()  # calls that have been seen to come back to the next instruction
        self._last_frame = gb.frame_count + STEP_FRAMES

    @property
    def _line(self) -> SourceLine | None:
        return self._line_at(here(self._gb))

    def forward(self, how: str) -> None:
        """Where there is no source, that is a step by one instruction."""
        execution, line = self._execution, self._line
        if how == "out":
            execution.step_out()
        elif line:
            self._leave_line(line, how == "into")
        elif (entered := self._instruction()) and how == "over":
            execution.leave(entered)
        if line:
            self._find_source(over=how != "into")

    def _instruction(self) -> int | None:
        """Run one, after any interrupts that are due. For a call, gives the place of its return address."""
        execution = self._execution
        while (entered := execution.step()) and not execution.stopped:
            slot, is_interrupt = entered[0]
            if not is_interrupt:
                return slot
            execution.leave(slot)
            if execution.stopped:
                break
        return None

    def _find_source(self, over: bool) -> None:
        for _ in range(_SEARCH):
            if self._execution.stopped or self._line:
                return
            if (entered := self._instruction()) and over:
                self._execution.leave(entered)

    def _leave_line(self, line: SourceLine, into: bool) -> None:
        gb, execution, seen = self._gb, self._execution, set[Place]()
        body, exits = self._walk(line)
        while True:
            at, sp = here(gb), gb.register_file.SP
            seen.add(at)
            if entered := self._instruction():
                if into:
                    self._find_source(over=False)
                if execution.stopped or (into and self._line and entered >= gb.register_file.SP):
                    return
                if entered >= gb.register_file.SP or not self._line:
                    execution.leave(entered)
                if here(gb) == (at[0], at[1] + len(decode(program_of(gb), *at).data)) and at not in self._passed:
                    self._passed.add(at)
                    exits = self._walk(line)[1]
            if here(gb) not in body and self._line == line:  # by way of a jump table, say
                more, exits = self._walk(line)
                body |= more
            one_turn = len(body) == 1 or not exits  # of a loop that would else never end the step
            if execution.stopped or self._line != line or (one_turn and here(gb) in seen):
                return
            if gb.frame_count > self._last_frame:
                raise NotReachedError(f"{line} did not end in {STEP_FRAMES} frames.")
            if not one_turn and here(gb) not in exits:
                self._run_to(exits, min(sp, gb.register_file.SP), line)
                if execution.stopped or self._line != line:
                    return

    def _run_to(self, exits: set[Place], sp: int, line: SourceLine) -> None:
        """Run at full speed to one of some places, unless that is in a deeper call."""
        execution = self._execution
        goal = f"{line} did not end"
        run_to(self._gb, exits, STEP_FRAMES, goal, lambda: not execution.calls_below(sp), lambda: execution.stopped)

    def _walk(self, line: SourceLine) -> tuple[set[Place], set[Place]]:
        """The instructions of the line that can run next, and the places at which the CPU may leave them."""
        program, waiting = program_of(self._gb), [here(self._gb)]
        body: set[Place] = set()
        exits: set[Place] = set()
        while waiting:
            if (at := waiting.pop()) in body or at in exits:
                continue
            if self._line_at(at) != line:
                exits.add(at)
                continue
            body.add(at)
            instruction = decode(program, *at)
            flow, after = instruction.flow, (at[1] + len(instruction.data)) & 0xFFFF
            returns = flow in (Flow.RETURN, Flow.ILLEGAL) or instruction.text.startswith("ret")
            goes = instruction.target if flow in (Flow.BRANCH, Flow.JUMP) else None
            if returns or (flow is Flow.CALL and at not in self._passed) or (goes and goes[0] != at[0]):
                exits.add(at)
            elif goes:
                waiting.append(goes)
            if flow in (Flow.NEXT, Flow.BRANCH, Flow.CALL):
                waiting.append((bank_seen_from(program, *at, after), after))
        return body, exits

    def backward(self, how: str) -> None:
        """Go to where the line that ran last began: in any routine, in this one or a caller, or in the caller."""
        gb, timeline = self._gb, self._timeline
        calls, sp = call_stack(gb, self._tracer), gb.register_file.SP
        top = min((calls[-1].sp if calls else sp) + _STACK_SLACK, stack_end(sp))
        slots = [*(call.sp for call in calls), top]
        if how == "out":
            self._execution.return_slot()
        level = 0 if how == "into" else slots[0] + (how == "out")
        interrupts = max(level, next((call.sp for call in calls if call.interrupt), top))
        now = gb.frame_count, gb.dots
        trail = footprints(timeline, timeline.intervals(), now, calls_from=level, interrupts_from=interrupts)
        current, seen = self._line, {here(gb)}
        found: Footprint | None = None
        line = None
        for step in trail:
            source = self._line_at(step.place) if step.place else None
            if not step.place or (current and not source and step.frame > now[0] - STEP_FRAMES):
                continue
            if found and (source != line or step.place == found.place or step.frame < found.frame - STEP_FRAMES):
                break
            found, line = step, source
            went_round = line == current and step.place in seen
            if not line or went_round or (how == "out" and calls[0].interrupt):
                break
            seen.add(step.place)
        if not found:
            raise InvalidValueError(NO_EARLIER)
        timeline.go(found.frame, found.dots)
        self._execution.rest()
