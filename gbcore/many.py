"""`tick_all`: many machines on all cores."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from gbcore.core._core import Crew, FrameLoop, Machine
from gbcore.errors import InvalidValueError


@cache
def _crew() -> Crew:
    return Crew(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_crew.cache_clear)  # a child has none of the threads


def tick_all(
    machines: Iterable[Machine] | Iterable[FrameLoop], count: int = 1, render: bool = True, sound: bool = True
) -> list[bool]:
    """Do `tick(count, render, sound)` on each `GameBoy`, or each `PyBoy`, using all cores; return what each returns.

    Hooks and callbacks run on the calling thread. If one raises, the other machines finish first.
    """
    listed: list[Any] = list(machines)
    if not listed or isinstance(listed[0], Machine):
        return _crew().tick(listed, count, render, sound)
    loops = [loop for loop in listed if isinstance(loop, FrameLoop)]
    if len(set(map(id, loops))) != len(listed):
        raise InvalidValueError("tick_all takes a list of GameBoys or a list of PyBoys, with each one once.")
    return _tick_loops(loops, count, render, sound)


def _tick_loops(loops: Sequence[FrameLoop], count: int, render: bool, sound: bool) -> list[bool]:
    """Run up to the next event of any, until done. One that has work between its frames runs by itself."""
    frames = left = min([loop._begin_tick(count) for loop in loops])
    while left:
        run = min([loop._begin_run(left) for loop in loops])
        left -= run
        output = render and not left, sound and not left
        plain, stepwise = ([loop for loop in loops if loop._stepwise == kind] for kind in (False, True))
        try:
            _crew().tick([loop.gameboy for loop in plain], run, *output)
        finally:
            for loop in plain:
                loop._end_run()
        for loop in stepwise:
            loop._run(run, *output)
    return [loop._end_tick(frames) for loop in loops]
