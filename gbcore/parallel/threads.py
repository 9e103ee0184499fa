"""`tick_all`: many machines on all cores."""

import os
from collections.abc import Iterable
from functools import cache

from gbcore.core._core import Machine, QuickPyBoy, ThreadPool


@cache
def thread_pool() -> ThreadPool:
    """The process's threads, one for each core."""
    return ThreadPool(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=thread_pool.cache_clear)  # a child has none of the threads


def tick_all(
    machines: Iterable[Machine] | Iterable[QuickPyBoy], count: int = 1, render: bool = True, sound: bool = True
) -> list[bool]:
    """Do `tick(count, render, sound)` on each `GameBoy`, or each `PyBoy`, using all cores; return what each returns.

    Hooks and callbacks run on the calling thread. If one raises, the other machines finish first.
    """
    return thread_pool().tick(machines, count, render, sound)
