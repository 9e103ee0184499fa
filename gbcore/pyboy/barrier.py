"""A barrier for two processes or threads, which breaks if either's process ends."""

import contextlib
import multiprocessing
import os
import sys
from multiprocessing.synchronize import Semaphore
from pathlib import Path
from threading import BrokenBarrierError

from gbcore.pyboy.logging import get_logger

_LOOK_EVERY = None if sys.platform == "darwin" else 0.05
"""Seconds of waiting between looks at the other process. On macOS, a wait with a timeout takes a millisecond."""


class PairBarrier:
    """`multiprocessing.Barrier` will not do: a process that is killed in it hangs the other, even past a timeout.

    In each round, the side that comes first takes a lock, waits for the second's signal, and answers it.
    """

    def __init__(self) -> None:
        self._first = multiprocessing.Lock()
        self._arrival, self._answer = multiprocessing.Semaphore(0), multiprocessing.Semaphore(0)
        self._pids = multiprocessing.RawArray("q", 2)  # in the order in which they first came
        self._broken = multiprocessing.RawValue("B")

    @property
    def broken(self) -> bool:
        return bool(self._broken.value)

    def abort(self) -> None:
        """Make `wait` raise `BrokenBarrierError` from now on, for both sides."""
        if not self.broken:
            self._broken.value = True
            self._arrival.release()
            self._answer.release()

    def wait(self) -> None:
        """Return once the other side has called this too."""
        if self.broken:
            raise BrokenBarrierError
        try:
            self._meet()
        except BaseException:  # after half a round, the two would be out of step
            self.abort()
            raise

    def _meet(self) -> None:
        if self._first.acquire(block=False):
            self._pids[0] = self._pids[0] or os.getpid()
            self._wait_for(self._arrival)
            self._first.release()
            self._answer.release()
        else:
            self._pids[1] = self._pids[1] or os.getpid()
            self._arrival.release()
            self._wait_for(self._answer)

    def _wait_for(self, signal: Semaphore) -> None:
        while not signal.acquire(timeout=_LOOK_EVERY):
            if any(_has_ended(pid) for pid in self._pids if pid):
                get_logger(__name__).warning("The link's other side ended without calling stop(), so it is unplugged.")
                self.abort()
        if self.broken:
            raise BrokenBarrierError


def _has_ended(pid: int) -> bool:
    """False where that cannot be told."""
    if sys.platform == "win32":
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError as error:
            return not isinstance(error, PermissionError)
        ended = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
        _winapi.CloseHandle(handle)
        return ended
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    with contextlib.suppress(OSError):  # until its parent has joined it, a process that has ended is a zombie
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
    return False
