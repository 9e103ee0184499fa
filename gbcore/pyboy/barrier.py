"""A barrier for two processes or threads, which breaks if either's process ends."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import sys
from pathlib import Path
from threading import BrokenBarrierError

from gbcore.pyboy.logging import get_logger

_LOOK_EVERY = 0.05  # seconds of waiting between looks at whether the other side can still come


class PairBarrier:
    """`multiprocessing.Barrier` will not do: a process that is killed in it hangs the other, even past a timeout.

    In each round, the side that comes first takes a lock, waits for the second's signal, and answers it.
    """

    def __init__(self) -> None:
        self._first = multiprocessing.Lock()
        self._arrival, self._answer = _Signal(), _Signal()
        self._pids = multiprocessing.RawArray("q", 2)  # in the order in which they first came
        self._broken = multiprocessing.RawValue("B")

    @property
    def broken(self) -> bool:
        return bool(self._broken.value)

    def abort(self) -> None:
        """Make `wait` raise `BrokenBarrierError` from now on, for both sides."""
        self._broken.value = True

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
            self._answer.send()
        else:
            self._pids[1] = self._pids[1] or os.getpid()
            self._arrival.send()
            self._wait_for(self._answer)

    def _wait_for(self, signal: _Signal) -> None:
        while not signal.take(_LOOK_EVERY):
            if self.broken:
                raise BrokenBarrierError
            if any(_has_ended(pid) for pid in self._pids if pid):
                get_logger(__name__).warning("The link's other side ended without calling stop(), so it is unplugged.")
                raise BrokenBarrierError


class _Signal:
    """A pipe, since macOS can only poll a semaphore that has a timeout, once a millisecond."""

    def __init__(self) -> None:
        self._reader, self._writer = multiprocessing.Pipe(duplex=False)

    def send(self) -> None:
        self._writer.send_bytes(b"!")

    def take(self, seconds: float) -> bool:
        """Whether one came in that time."""
        return self._reader.poll(seconds) and bool(self._reader.recv_bytes())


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
