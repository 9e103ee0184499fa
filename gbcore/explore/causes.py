"""Finds the lines of the program that are behind a failure."""

import copy
import warnings
from contextlib import suppress

from gbcore.debug.hangs import find_lock_up
from gbcore.debug.places import at_line
from gbcore.errors import Error, LockUpWarning
from gbcore.explore.runs import LOCK_UP, Breach, Runner
from gbcore.observers import private_copy

_MOST_TRIED = 500
_MOST_CAUSES = 5


def explain(runner: Runner, breach: Breach) -> tuple[str, tuple[str, ...]]:
    """A breach's message, and the writes of its last frame without any one of which the invariant would hold."""
    with warnings.catch_warnings(action="ignore", category=LockUpWarning):
        gb, notes = runner.after(breach.buttons[:-1])
        before, debug = gb.snapshot(), gb.debug
        gb.buttons = breach.buttons[-1]
        gb.tick()
    if breach.check == LOCK_UP:
        lock_up = find_lock_up(gb)
        return lock_up.with_line(gb) if lock_up else breach.message, ()
    causes = []
    for change in before.diff(gb.snapshot())[:_MOST_TRIED]:
        with suppress(Error, TypeError):  # a field that cannot be set back, or notes that cannot be copied
            undone = private_copy(gb)
            gb.fields[change.field].write(undone.memory, change.old)
            broken = runner.invariants.first_broken(undone, copy.deepcopy(notes))
            if not (broken and broken[0] == breach.check) and (write := debug.last_write(change.field)):
                causes.append(f"{change} by {write.where}{at_line(gb, write.bank, write.pc)}")
    return breach.message, tuple(causes[:_MOST_CAUSES])
