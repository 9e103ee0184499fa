"""`gb.debug`: the debugger of one machine."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any

from gbcore.core._core import HitKind, Tracer
from gbcore.debug import stack, writes
from gbcore.debug.checks import KINDS, Checks, Fault
from gbcore.debug.conditions import condition_text, value_test
from gbcore.debug.coverage import Coverage
from gbcore.debug.execution import Breakpoint, Execution
from gbcore.debug.history import History
from gbcore.debug.host import Host
from gbcore.debug.locals import Locals, read_locals
from gbcore.debug.messages import Message, read_message
from gbcore.debug.places import Where, find_field, here, locate, program_of
from gbcore.debug.profile import Profile, read_profile
from gbcore.debug.timeline import Timeline
from gbcore.debug.watches import Watch, Watches
from gbcore.debug.writes import Hit, Target, Write, masks_of, targets_of
from gbcore.errors import Error, InvalidValueError
from gbcore.program.disassembly import Instruction, instructions
from gbcore.program.lines.spans import SourceLine
from gbcore.program.routines import global_labels
from gbcore.structs.field import Field

if TYPE_CHECKING:
    from gbcore.debug.video import Video


class Debugger:
    """Records a machine from the moment that it is made, and answers questions about it.

    A field is given as its path, a label or an address. A break makes `tick` return False.
    """

    def __init__(self, gb: Host) -> None:
        self._gb = gb
        self._tracer = tracer = Tracer(gb, self._on_trace)
        self.timeline = timeline = Timeline(gb, tracer)
        self.log: deque[Message] = deque(maxlen=1000)
        """The latest messages of `ld d,d`."""
        self.break_on_fault = False
        """Whether a new fault breaks."""
        self._watches = Watches(gb, tracer, timeline)
        self._history = History(gb, tracer, timeline)
        self._execution = Execution(gb, tracer, timeline)
        self._checks = Checks(gb, tracer, timeline)
        self._frozen: dict[str, Target] = {}
        self._field_breaks: dict[str, Watch] = {}

    def _on_trace(self) -> None:
        """The tracer has something to report, or the machine is about to run after a change from outside."""
        tracer, gb = self._tracer, self._gb
        if tracer.jumped:
            tracer.jumped = False
            self._watches.forget_begun()
            self._checks.recall_written()
            if self._frozen:
                tracer.restore_frozen()
            self.timeline.resume()
        self.timeline.update()
        written = []
        for hit in map(Hit._make, tracer.take_hits()):
            if hit.kind == HitKind.WRITE:
                written.append(hit)
            elif hit.kind == HitKind.MESSAGE:
                self.log.append(read_message(gb, hit))
            elif hit.kind == HitKind.BREAK:
                self._execution.stop(f"ld b,b at {gb.symbols.describe(hit.bank, hit.pc)}")
            elif hit.kind == HitKind.RETURN:
                gb.request_stop()
            elif (fault := self._checks.judge(hit)) and self.break_on_fault:
                self._execution.stop(fault.message)
        if written:
            self._watches.deliver(written)

    # Fields

    def watch(self, field: Where | Field, callback: Callable[[Write], object]) -> Watch:
        """Call `callback(write)` after each change that the program makes to a field, or to any field under it."""
        if not callable(callback):
            raise InvalidValueError(f"A watch needs a function to call, not {callback!r}.")
        return self._watches.add(find_field(self._gb, field), callback)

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
        return self._history.values(found, frames)

    def freeze(self, field: Where | Field, value: object = None) -> None:
        """Keep the program from changing a field, after setting it to `value` if one is given."""
        found = find_field(self._gb, field)
        target = Target(self._tracer, found)
        if any(0xFE00 <= found.address + offset < 0xFF80 for offset in (0, found.size - 1)):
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

    def break_when(self, field: Where | Field, condition: Callable[[Write], object] | str | None = None) -> Watch:
        """Break when the program changes a field, if `condition(write)` or text such as "< 3" holds.

        This replaces an earlier break on the same field.
        """
        found = find_field(self._gb, field)
        text = condition_text(condition)
        test = value_test(found, text) if text else None

        def changed(write: Write) -> None:
            if condition(write) if callable(condition) else test is None or test(write.new):
                self._execution.stop(str(write))

        watch = self._watches.add(found, changed)
        watch.condition = condition if callable(condition) else text
        if earlier := self._field_breaks.get(found.path):
            earlier.remove()
        self._field_breaks[found.path] = watch
        return watch

    @property
    def field_breaks(self) -> dict[str, Watch]:
        """The breaks on fields, by path."""
        return {path: watch for path, watch in self._field_breaks.items() if watch in self._watches.active}

    def break_at(self, where: Where, condition: Callable[[], object] | str | None = None) -> Breakpoint:
        """Break before an instruction, if `condition()` or text such as "a == 3" or "wHp < 2" holds."""
        return self._execution.add_breakpoint(where, condition)

    @property
    def breakpoints(self) -> list[Breakpoint]:
        """The breaks on instructions."""
        return list(self._execution.breakpoints)

    def copy_breaks(self, other: Debugger) -> None:
        """Take the breaks and checks of another build's debugger, except where a name is gone or a function decides."""
        for point in other.breakpoints:
            if isinstance(point.condition, str):
                with suppress(Error):
                    self.break_at(point.label, point.condition)
        for path, watch in other.field_breaks.items():
            if isinstance(watch.condition, str):
                with suppress(Error):
                    self.break_when(path, watch.condition)
        self._checks.choose(other.checks)
        self.break_on_fault, self.break_on_marker = other.break_on_fault, other.break_on_marker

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

    def seek(self, moment: int | Write) -> None:
        """Go to a frame of the timeline, or to just after a write. What is later stays until a run or an edit."""
        if isinstance(moment, Write):
            self.timeline.seek_within(moment.frame, moment.cycles)
        else:
            self.timeline.seek(moment)
        self._execution.rest()

    def step_into(self) -> None:
        """Run one instruction, or enter one interrupt. A `halt` is waited out."""
        self._execution.step_into()

    def step_over(self) -> None:
        """Like `step_into`, but run a call or an interrupt until it returns."""
        self._execution.step_over()

    def step_out(self) -> None:
        """Run until the current routine or interrupt returns."""
        self._execution.step_out()

    def step_back(self) -> None:
        """Undo one instruction."""
        self._execution.step_back()
        self._execution.rest()

    # Code

    def call_stack(self) -> list[stack.Call]:
        """The calls and interrupts that have not returned, the innermost first."""
        return stack.call_stack(self._gb, self.timeline)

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
        """Count cycles and coverage afresh. The machine runs several times slower until `stop_profile`."""
        self._tracer.start_profile([place for place in global_labels(self._gb.symbols) if place[1] < 0x8000])

    def stop_profile(self) -> None:
        """Stop counting, and keep the counts."""
        self._tracer.stop_profile()

    @property
    def profiling(self) -> bool:
        return self._tracer.profiling

    def profile(self, frames: int = 36000) -> Profile:
        """The cycles of each routine since `start_profile`, and those of each of the last `frames` frames."""
        return read_profile(self._gb, self._tracer, frames)

    def coverage(self) -> Coverage:
        """The code that has run since `start_profile`."""
        return Coverage.of(self._gb, (place for place, own, *_ in self._tracer.counts() if own))

    def video(self) -> Video:
        """The palettes, tiles, maps and sprites as they are now."""
        from gbcore.debug.video import Video

        return Video(self._gb)

    # Checks

    def enable_checks(self, *kinds: str, stop: bool | None = None) -> None:
        """Look for "unwritten" RAM being read, "locked" VRAM or OAM being used, or the "stack" reaching a variable.

        With no kinds or "all", look for each. `stop` sets `break_on_fault`. The first check needs the recording to have
        begun at power-on.
        """
        self._checks.choose(self.checks.union(KINDS if kinds in ((), ("all",)) else kinds))
        if stop is not None:
            self.break_on_fault = stop

    def disable_checks(self, *kinds: str) -> None:
        """Stop those checks, or all."""
        self._checks.choose(self.checks.difference(KINDS if kinds in ((), ("all",)) else kinds))

    @property
    def checks(self) -> frozenset[str]:
        """The checks that are on."""
        return self._checks.kinds

    @property
    def faults(self) -> list[Fault]:
        """What the checks have found: each instruction's first fault of each kind."""
        return list(self._checks.faults)

    def clear_faults(self) -> None:
        """Forget the faults, so that they are reported again."""
        self._checks.clear()
