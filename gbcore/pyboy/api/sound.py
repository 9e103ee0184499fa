"""The last frame's sound, in PyBoy's eight bits."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gbcore.gameboy import GameBoy
from gbcore.pyboy.utils import CLOCK_RATE, FRAME_CYCLES, SoundEnabledError

_STEP = 448
"""One step of a channel's volume, in the core's samples."""


class Sound:
    """Stereo int8 samples, in which a square wave at full volume swings by 15."""

    raw_buffer_format = "b"
    raw_buffer_dims = (0, 0)

    def __init__(self, gb: GameBoy, emulated: bool, keep_fresh: Callable[[Callable[[], object]], None]) -> None:
        """`keep_fresh` is given what to call after each tick, once a script holds the raw buffer."""
        self._gb, self._emulated, self._keep_fresh = gb, emulated, keep_fresh
        self.sample_rate = gb.sample_rate
        self._samples = np.zeros((math.ceil(gb.sample_rate * FRAME_CYCLES / CLOCK_RATE) + 1, 2), np.int8)
        self.raw_buffer_length = self._samples.size

    def _convert(self) -> NDArray[np.int8]:
        count = self.raw_buffer_head // 2
        self._samples[:count] = np.rint(self._gb.sound.ndarray[:count] * (1 / _STEP))
        return self._samples[:count]

    @property
    def raw_buffer_head(self) -> int:
        """How many bytes of `raw_buffer` are the last frame's."""
        return min(2 * self._gb._sample_count, self.raw_buffer_length) if self._emulated else 0

    @property
    def ndarray(self) -> NDArray[np.int8]:
        """(n, 2): the last frame's samples."""
        return self._convert() if self._emulated else SoundEnabledError()[:]

    @property
    def raw_buffer(self) -> memoryview:
        """The whole buffer, live."""
        self._keep_fresh(self._convert)
        self._convert()
        return self._samples.reshape(-1).data

    @property
    def raw_ndarray(self) -> NDArray[np.int8] | SoundEnabledError:
        """The whole buffer in pairs, live."""
        return np.asarray(self.raw_buffer).reshape(-1, 2) if self._emulated else SoundEnabledError()
