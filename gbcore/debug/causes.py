"""Takes a machine back to the instruction that is to blame for a write, a fault, a message or a lock-up."""

from bisect import bisect_left

from gbcore.debug.checks import Fault
from gbcore.debug.hangs import LockUp, find_lock_up
from gbcore.debug.host import Host
from gbcore.debug.messages import Message
from gbcore.debug.timeline import Timeline
from gbcore.debug.trail import footprints
from gbcore.debug.writes import Write
from gbcore.hardware import ROM

_RST_38 = 0xFF
_MOST_FRAMES = 4  # that are searched for the way into a lock-up


def go_to_cause(gb: Host, timeline: Timeline, trouble: Write | Fault | Message | LockUp) -> None:
    """Go to just before it. For `rst $38` that is the jump into padding, from before the stack overran memory."""
    if not isinstance(trouble, LockUp):
        timeline.seek_within(trouble.frame, trouble.cycles)
        if trouble.pc is None:
            return
    else:
        _go_to_first_locked_frame(gb, timeline)
    now = gb.frame_count, gb.dots
    for step in footprints(timeline, timeline.intervals(), now, every_turn=True):
        if step.frame < now[0] - _MOST_FRAMES:
            return
        if step.place and _is_blamed(gb, trouble, *step.place):
            return timeline.go(step.frame, step.dots)


def _go_to_first_locked_frame(gb: Host, timeline: Timeline) -> None:
    def is_locked(frame: int) -> bool:
        timeline.go(frame)
        return find_lock_up(gb) is not None

    now, frames = (gb.frame_count, gb.dots), range(timeline.first_frame, gb.frame_count)
    if frames and is_locked(frames[-1]):
        timeline.go(frames[bisect_left(frames, True, key=is_locked)])
    else:
        timeline.go(*now)


def _is_blamed(gb: Host, trouble: Write | Fault | Message | LockUp, bank: int, address: int) -> bool:
    if not isinstance(trouble, LockUp):
        return address == trouble.pc
    if trouble.address is not None:
        return address == trouble.address
    return address in ROM and gb.memory[bank, address] != _RST_38  # what RAM held then, the stack has overrun since
