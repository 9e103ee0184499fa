"""A machine's sound, as arrays."""

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Machine
from gbcore.output.clip import Clip


class Sound:
    """The last frame's sound."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._samples = np.frombuffer(machine._sample_buffer(), np.int16).reshape(-1, 2)

    @property
    def ndarray(self) -> NDArray[np.int16]:
        """(n, 2) int16, left and right: a view that the next `tick` overwrites."""
        return self._samples[: self._machine._sample_count]

    def clip(self) -> Clip:
        """A copy that lasts, and can be saved as a WAV file."""
        return Clip.record(self._machine, [None])

    @property
    def sample_rate(self) -> int:
        """Samples a second."""
        return self._machine.sample_rate
