"""What two emulators share for a link cable."""

from gbcore.pyboy.utils import left_out


class SerialSharedMemoryBuffer:
    """Two bytes and a barrier. Hand it to two processes or threads, and each to its `PyBoy`."""

    def __init__(self, name: str | None = None) -> None:
        import multiprocessing

        from gbcore.pyboy.barrier import PairBarrier

        if name is not None:
            left_out("finding a link by its name, where the buffer itself is not handed to the other process")
        self._slots = multiprocessing.RawArray("B", 2)
        self._barrier = PairBarrier()

    @property
    def connected(self) -> bool:
        return not self._barrier.broken

    def read(self, slot: int) -> int:
        return int(self._slots[slot])

    def write(self, slot: int, value: int) -> None:
        self._slots[slot] = value

    def synchronize(self) -> None:
        """Wait for the other side. Raises `BrokenBarrierError` once its process ends or the buffer is closed."""
        self._barrier.wait()

    def close(self) -> None:
        """Pull the cable out, for both sides."""
        self._barrier.abort()
