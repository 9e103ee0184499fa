"""Turns a step over a routine that waits for the player into play that stops when the routine returns."""

from collections.abc import Callable

from gbcore.debug import Breakpoint
from gbcore.debug.hangs import find_lock_up
from gbcore.debug.places import locate
from gbcore.errors import NotReachedError
from gbcore.files.symbols.places import area
from gbcore.gameboy import GameBoy


def step_or_await(gb: GameBoy, step: Callable[[], object], out: bool) -> Breakpoint | None:
    """Make a step. If it gives up inside a call, undo it, and give a new break at that call's return."""
    debug, start = gb.debug, (gb.frame_count, gb.dots)
    level = calls[0].sp if out and (calls := debug.call_stack()) else gb.register_file.SP - 1
    try:
        step()
    except NotReachedError:
        inner = [call for call in debug.call_stack() if call.sp <= level]
        if not inner or find_lock_up(gb) or debug.stop_reason:
            raise
        call = inner[-1]
        address = int.from_bytes(gb.memory.read(call.sp, 2), "little")
        place = (call.bank, address) if address in area(call.address) else locate(gb, address)
        debug.timeline.go(*start)
        return debug.break_at(place, lambda: call.sp < gb.register_file.SP)
    return None
