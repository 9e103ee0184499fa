"""Watches, last writers, the timeline, stepping, the profiler and checks: see `Debugger`, which is `gb.debug`."""

from gbcore.debug.checks import Fault
from gbcore.debug.coverage import Coverage, RoutineCoverage
from gbcore.debug.debugger import Debugger
from gbcore.debug.execution import Breakpoint
from gbcore.debug.messages import Message
from gbcore.debug.profile import FrameTime, Profile, RoutineTime
from gbcore.debug.running import CallResult
from gbcore.debug.stack import Call
from gbcore.debug.timeline import Recording, Timeline
from gbcore.debug.watches import Watch
from gbcore.debug.writes import Write
from gbcore.program.disassembly import Instruction

__all__ = [
    "Breakpoint",
    "Call",
    "CallResult",
    "Coverage",
    "Debugger",
    "Fault",
    "FrameTime",
    "Instruction",
    "Message",
    "Profile",
    "Recording",
    "RoutineCoverage",
    "RoutineTime",
    "Timeline",
    "Watch",
    "Write",
]
