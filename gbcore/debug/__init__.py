"""Watches, last writers, the timeline, stepping, the profiler and checks: see `Debugger`, which is `gb.debug`."""

from gbcore.debug.breaks import Break, Breakpoint
from gbcore.debug.checks import Fault
from gbcore.debug.coverage import Coverage, RoutineCoverage
from gbcore.debug.debugger import Debugger
from gbcore.debug.locals import Locals, Unavailable
from gbcore.debug.messages import Message, listen
from gbcore.debug.profile import FrameTime, Profile, RoutineTime
from gbcore.debug.running import CallResult
from gbcore.debug.stack import Call
from gbcore.debug.timeline import Recording, Timeline
from gbcore.debug.views.stack import StackItem
from gbcore.debug.views.trace import Step, TraceLog
from gbcore.debug.watches import Watch
from gbcore.debug.writes import Write
from gbcore.program.disassembly import Instruction
from gbcore.program.lines.spans import SourceLine

__all__ = [
    "Break",
    "Breakpoint",
    "Call",
    "CallResult",
    "Coverage",
    "Debugger",
    "Fault",
    "FrameTime",
    "Instruction",
    "Locals",
    "Message",
    "Profile",
    "Recording",
    "RoutineCoverage",
    "RoutineTime",
    "SourceLine",
    "StackItem",
    "Step",
    "Timeline",
    "TraceLog",
    "Unavailable",
    "Watch",
    "Write",
    "listen",
]
