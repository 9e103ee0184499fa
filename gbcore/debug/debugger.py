"""`gb.debug`: the debugger of one machine."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

from gbcore.core._core import HitKind, Profiler, Tracer
from gbcore.debug import assignment, stack, writes
from gbcore.debug.break_calls import BreakCalls
from gbcore.debug.causes import go_to_cause
from gbcore.debug.checks import Checks, Fault, kinds_named
from gbcore.debug.coverage import Coverage
from gbcore.debug.execution import Execution
from gbcore.debug.hangs import LockUp
from gbcore.debug.history import History
from gbcore.debug.host import Host
from gbcore.debug.line_steps import LineStep
from gbcore.debug.locals import Locals, read_locals
from gbcore.debug.messages import Message, MessageLog
from gbcore.debug.places import Where, find_field, here, locate, program_of
from gbcore.debug.profile import FrameTime, Profile, read_profile
from gbcore.debug.reverse import Reverse
from gbcore.debug.scope import Compiled, MachineScope
from gbcore.debug.stops import Stops
from gbcore.debug.timeline import Timeline
from gbcore.debug.views.frames import Happening
from gbcore.debug.views.views import Views
from gbcore.debug.watches import Watch, Watches
from gbcore.debug.writes import Target, Write, masks_of, targets_of
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place
from gbcore.hardware import HRAM, OAM, ROM
from gbcore.program.disassembly import Instruction, instructions
from gbcore.program.lines.spans import SourceLine
from gbcore.program.routines import global_labels
from gbcore.structs.field import Field

if TYPE_CHECKING:
    from gbcore.debug.video import Video


class Debugger(BreakCalls, Views):
    """Records a machine from the moment that it is made, and answers questions about it.

    A field is given as its path, a label or an address. A break makes `tick` return False.
    """

    def __init__(self, gb: Host) -> None:
        self._gb = gb
        self._tracer = tracer = Tracer(gb, self._on_trace)
        self.timeline = timeline = Timeline(gb, tracer)
        self._log = MessageLog(gb, tracer)
        self.break_on_fault = False
        """Whether a new fault breaks."""
        self._watches = Watches(gb, tracer, timeline)
        self._history = History(gb, tracer, timeline)
        self._execution = Execution(gb, tracer, timeline)
        self._stops = Stops(gb, tracer, self._watches, self._execution, self._log.add)
        self._checks = Checks(gb, tracer)
        self._profiler = Profiler(tracer)
        self._frozen: dict[str, Target] = {}

    def _on_trace(self) -> None:
        """The tracer has something to report, or the machine is about to run after a change from outside."""
        tracer, gb = self._tracer, self._gb
        if tracer.jumped:
            tracer.jumped = False
            self._watches.forget_begun()
            self._checks.resume()
            if self._frozen:
                tracer.restore_frozen()
            self.timeline.resume()
        self.timeline.update()
        written, trapped = [], []
        for hit in tracer.take_hits():
            if hit.kind == HitKind.WRITE:
                written.append(hit)
            elif hit.kind == HitKind.TRAP:
                trapped.append(hit)
            elif hit.kind == HitKind.MESSAGE:
                self._log.add(self._log.reader.read(hit))
            elif hit.kind == HitKind.BREAK:
                self._execution.stop(f"ld b,b at {gb.symbols.describe(hit.bank, hit.pc)}")
            elif hit.kind == HitKind.RETURN:
                gb.request_stop()
            elif (fault := self._checks.judge(hit)) and self.break_on_fault:
                self._execution.stop(fault.message, fault)
        if written or trapped:
            self._stops.deliver(trapped, written)

    # Messages

    @property
    def log(self) -> deque[Message]:
        """The latest thousand messages of `ld d,d` and of log points."""
        return self._log.messages

    @property
    def message_callbacks(self) -> list[Callable[[Message], object]]:
        """Each is called with every new message."""
        return self._log.callbacks

    # Expressions

    def evaluate(self, expression: str, depth: int = 0) -> Any:
        """The plain value of text such as "wFoes[2].x + [hl]". C locals are those of the call `depth` further out."""
        return self._prepare(expression, depth).value(self._gb.memory)

    def field_of(self, expression: str, depth: int = 0) -> Field | None:
        """The typed place that an expression such as `wFoes[b].x` or `*p` names now, or None if it is only a number."""
        return self._prepare(expression, depth).field(self._gb.memory)

    def address_of(self, expression: str, depth: int = 0) -> Place | None:
        """The bank and address of what an expression such as "[hl]" or "rSCX" names, or None if it has none."""
        return assignment.address_of(self._gb, self._prepare(expression, depth))

    def assign(self, target: str | Field, value: str, depth: int = 0) -> None:
        """Set a field, a local, a register, a flag or "[hl]" to an expression's value, or to a name of its enum."""
        named = target if isinstance(target, Field) else self._prepare(target, depth)
        assignment.assign(self._gb, named, str(value), lambda text: self._prepare(text, depth))

    def _prepare(self, expression: str, depth: int) -> Compiled:
        in_c = self._gb.source_lines.debug_file is not None
        return MachineScope(self._gb, self.locals(depth).operands() if in_c else {}).prepare(str(expression))

    # Fields

    def watch(self, field: Where | Field, callback: Callable[[Write], object]) -> Watch:
        """Call `callback(write)` after each change that the program makes to a field, or to any field under it."""
        if not callable(callback):
            raise InvalidValueError(f"A watch needs a function to call, not {callback!r}.")
        found = find_field(self._gb, field)
        return self._watches.add(found.path, targets_of(self._tracer, found), lambda write, _: callback(write))

    def last_write(self, field: Where | Field) -> Write | None:
        """The latest write that changed a field, or else the latest to its own bytes. None if none was recorded."""
        return writes.last_write(self._gb, self.timeline, targets_of(self._tracer, find_field(self._gb, field)))

    def history(self, field: Where | Field, frames: int = 300) -> list[Any]:
        """A field's value in each of the last frames that are on the timeline, ending with its value now."""
        found = find_field(self._gb, field)
        if not (found.is_leaf or found.is_packed):
            raise InvalidValueError(
                f"{found.path} is not one value; name a part of it, as {next(found.leaves()).path}."
            )
        return self._history.values(found.path, lambda machine: found.read(machine.memory), frames)

    def freeze(self, field: Where | Field, value: object = None) -> None:
        """Keep the program from changing a field, after setting it to `value` if one is given."""
        found = find_field(self._gb, field)
        target = Target(self._tracer, found)
        if any(OAM.start <= found.address + offset < HRAM.start for offset in (0, found.size - 1)):
            raise InvalidValueError(f"{found.path} cannot be frozen, since the hardware changes it too.")
        if value is not None:
            found.write(self._gb.memory, value)
        self._frozen[found.path] = target
        self.timeline.set_frozen(masks_of(self._frozen.values()))

    def unfreeze(self, field: Where | Field) -> None:
        """Let the program change a field again."""
        if self._frozen.pop(find_field(self._gb, field).path, None):
            self.timeline.set_frozen(masks_of(self._frozen.values()))

    @property
    def frozen(self) -> dict[str, Any]:
        """The value at which each frozen field is held."""
        return {
            path: target.field.decode(target.field.unpack(bytes(map(self._tracer.frozen_value, target.cells))))
            for path, target in self._frozen.items()
        }

    # Breaks

    def copy_breaks(self, other: Debugger) -> None:
        """Take the stored breaks, the checks and the muted channels of another build's debugger."""
        self.restore_breaks(other.stored_breaks)
        self._checks.choose(other.checks)
        self.sound.muted = other.sound.muted
        self.break_on_fault, self.break_on_marker = other.break_on_fault, other.break_on_marker

    # Time

    def rewind(self, frames: int = 1) -> None:
        """Go back by that many frames."""
        most = self._gb.frame_count - self.timeline.first_frame
        if not (isinstance(frames, Integral) and 0 <= frames <= most):
            raise InvalidValueError(
                f"A rewind can be of 0 to {most} frames, not {frames!r}: "
                "the timeline begins at the first use of gb.debug, or at the last load."
            )
        if frames:
            self.timeline.go(self._gb.frame_count - frames)
            self._execution.rest()

    def seek(self, moment: int | Write | Fault | Message | Happening) -> None:
        """Go to a frame of the timeline; to just after a write, a fault or a message; or to just before an event.

        What is later stays until a run or an edit.
        """
        if isinstance(moment, Write | Fault | Message):
            self.timeline.seek_within(moment.frame, moment.cycles)
        elif isinstance(moment, Happening):
            moment.seek(self.timeline)
        else:
            self.timeline.seek(moment)
        self._execution.rest()

    def seek_cause(self, trouble: Write | Fault | Message | LockUp) -> None:
        """Go to just before the instruction that made a write, a fault or a message, or that locked the program up."""
        go_to_cause(self._gb, self.timeline, trouble)
        self._execution.rest()

    def step_into(self) -> None:
        """Run one instruction, or enter one interrupt. A `halt` is waited out."""
        with self._execution.stepping():
            self._execution.step()

    def step_over(self) -> None:
        """Like `step_into`, but run a call or an interrupt until it returns."""
        with self._execution.stepping():
            self._execution.step_over()

    def step_out(self) -> None:
        """Run until the current routine or interrupt returns."""
        with self._execution.stepping():
            self._execution.step_out()

    def step_back(self) -> None:
        """Undo one instruction."""
        self._execution.step_back()

    def step_line(self, how: Literal["into", "over", "out"] = "over", *, back: bool = False) -> None:
        """Go to the next line of source, or `back` to the last. Where there is no source, an instruction is a line."""
        if how not in ("into", "over", "out"):
            raise InvalidValueError(f'A step goes "into", "over" or "out", not {how!r}.')
        step = LineStep(self._gb, self._tracer, self.timeline, self._execution)
        with self._execution.stepping():
            (step.backward if back else step.forward)(how)

    def reverse_continue(self) -> bool:
        """Go back to the last break; for a read or a write, to just before its instruction.

        If there is none, go to the start of the timeline and return False.
        """
        return Reverse(self._gb, self._tracer, self.timeline, self._watches, self.breaks).run(self._execution)

    # Code

    def call_stack(self) -> list[stack.Call]:
        """The calls and interrupts that have not returned, the innermost first."""
        return stack.call_stack(self._gb, self._tracer)

    def locals(self, depth: int = 0) -> Locals:
        """A C function's arguments and locals: the current one's, or those of the one `depth` calls further out."""
        return read_locals(self._gb, self.timeline, self.call_stack(), depth)

    def source_at(self, where: Where | None = None) -> SourceLine | None:
        """The line of source that made the code at a place, or the next to run. None where that is not certain."""
        return self._gb.source_lines.at(*(here(self._gb) if where is None else locate(self._gb, where)))

    def disassemble(self, where: Where | None = None, count: int = 16) -> list[Instruction]:
        """The instructions from a place, or from the next to run."""
        start = here(self._gb) if where is None else locate(self._gb, where)
        return list(islice(instructions(program_of(self._gb), *start), max(0, count)))

    def start_profile(self) -> None:
        """Count cycles and coverage afresh. The machine runs about half as fast until `stop_profile`."""
        self._profiler.start([place for place in global_labels(self._gb.symbols) if place[1] in ROM])

    def stop_profile(self) -> None:
        """Stop counting, and keep the counts."""
        self._profiler.stop()

    @property
    def profiling(self) -> bool:
        return self._profiler.running

    def profile(self, frames: int = 36000) -> Profile:
        """The cycles of each routine since `start_profile`, and those of each of the last `frames` frames."""
        return read_profile(self._gb, self._profiler, frames)

    def frame_times(self, frames: int) -> list[FrameTime]:
        """The last of `profile().frames`, at no cost for the routines."""
        return [FrameTime(*each) for each in self._profiler.frame_times(frames)]

    def new_code(self) -> list[Place]:
        """The instructions that have first run since this was last asked, or since `start_profile`."""
        return self._profiler.take_new()

    def coverage(self) -> Coverage:
        """The code that has run since `start_profile`."""
        return Coverage.of(self._gb, (place for place, own, *_ in self._profiler.counts() if own))

    def video(self) -> Video:
        """The palettes, tiles, maps and sprites as they are now."""
        from gbcore.debug.video import Video

        return Video(self._gb)

    # Checks

    def enable_checks(self, *kinds: str, stop: bool | None = None) -> None:
        """Look for "unwritten" RAM being read, "locked" VRAM or OAM being used, or the "stack" reaching a variable.

        With no kinds or "all", look for each. `stop` sets `break_on_fault`.
        """
        self._checks.choose(self.checks.union(kinds_named(kinds)))
        if stop is not None:
            self.break_on_fault = stop

    def disable_checks(self, *kinds: str) -> None:
        """Stop those checks, or all."""
        self._checks.choose(self.checks.difference(kinds_named(kinds)))

    @property
    def checks(self) -> frozenset[str]:
        """The checks that are on."""
        return self._checks.kinds

    def allow_unwritten(self, *fields: Where | Field) -> None:
        """Let these fields, and no others, be read before they are written.

        A pattern with `*` stands for the fields that match it, and a routine for all that it reads.
        """
        self._checks.allow(fields)

    @property
    def unchecked(self) -> dict[str, str]:
        """By kind, why a check that is on could not work, since `clear_faults`."""
        return self._checks.unchecked

    @property
    def faults(self) -> list[Fault]:
        """What the checks have found: each instruction's first fault of each kind."""
        return self._checks.faults

    def clear_faults(self) -> None:
        """Forget the faults, so that they are reported again."""
        self._checks.clear()
