"""Sound output, and the frame clock that follows it."""

import time
import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gbcore.core import FRAME_DOTS
from gbcore.hardware import CLOCK_RATE
from gbcore.ui.devices.sdl import quietly

FRAME_SECONDS = FRAME_DOTS / CLOCK_RATE

_LEAD = 0.05  # seconds of sound waiting when a frame's sound arrives; each gap lengthens it
_LEAD_STEP = 0.01
_LONGEST_LEAD = 0.12
_SLACK = 0.1
_MAX_STRETCH = 0.01
_RAMP = 240  # samples over which sound fades in and out, so that a gap does not click
_SAMPLE_BYTES = 4


class Device:
    """SDL's queue of samples, through PySDL2. With no sound card, `opened` is false and it plays nothing.

    pygame streams only through callbacks, which wait for the GIL: they crackle under load and can deadlock on close.
    """

    def __init__(self, rate: int) -> None:
        with quietly(), warnings.catch_warnings(action="ignore"):  # PySDL2 announces which SDL it has found
            import sdl2

            spec = sdl2.SDL_AudioSpec(rate, sdl2.AUDIO_S16SYS, 2, 1024)
            started = sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0
            self._id = sdl2.SDL_OpenAudioDevice(None, 0, spec, None, 0) if started else 0
        self._sdl = sdl2
        self.opened = self._id != 0
        self.keeps_time = sdl2.SDL_GetCurrentAudioDriver() != b"dummy"
        sdl2.SDL_PauseAudioDevice(self._id, 0)

    def waiting(self) -> int:
        """How many samples have yet to be played."""
        return int(self._sdl.SDL_GetQueuedAudioSize(self._id)) // _SAMPLE_BYTES

    def queue(self, samples: NDArray[np.int16]) -> None:
        self._sdl.SDL_QueueAudio(self._id, samples.tobytes(), samples.nbytes)

    def close(self) -> None:
        self._sdl.SDL_CloseAudioDevice(self._id)
        self._id, self.opened = 0, False


class Speaker:
    """Plays each frame's samples as they are, and says how frames must be paced for the queue to stay level."""

    def __init__(self, rate: int, device: Device | None = None) -> None:
        self.rate = rate
        self.gaps = 0
        """How often the sound ran dry while it was meant to play."""
        self._device = device or Device(rate)
        self._level = self._lead = _LEAD
        self._last: NDArray[np.float32] | None = None

    @property
    def stretch(self) -> float:
        """What to multiply a frame's time by. The sound card's clock is never quite the computer's."""
        if self._last is None or not self._device.keeps_time:
            return 1.0
        return 1 + max(-_MAX_STRETCH, min((self._level - self._lead) / 2, _MAX_STRETCH))

    def play(self, samples: NDArray[np.int16], volume: int = 100) -> None:
        """Queue a frame's sound. If too much is waiting, after a stall of the card, skip frames to catch up at once."""
        if not self._device.opened or not len(samples):
            return
        waiting = self._device.waiting() / self.rate
        if waiting > self._lead + (FRAME_SECONDS if self._last is None else _SLACK):
            self.rest()
            return
        sound = samples * np.float32((volume / 100) ** 2)
        if self._last is not None and waiting == 0:
            self.gaps += 1
            self._lead, self._last = min(self._lead + _LEAD_STEP, _LONGEST_LEAD), None
        if self._last is None:
            self._device.queue(np.zeros((int(max(0, self._lead - waiting) * self.rate), 2), np.int16))
            sound[:_RAMP] *= np.linspace(0, 1, len(sound[:_RAMP]))[:, None]
            self._level = self._lead
        else:
            self._level += (waiting - self._level) / 30
        self._last = sound[-1]
        self._device.queue(sound.astype(np.int16))

    def rest(self) -> None:
        """Fade out, since no more sound is coming for now."""
        if self._last is not None:
            self._device.queue((np.linspace(1, 0, _RAMP)[:, None] * self._last).astype(np.int16))
            self._last = None

    def close(self) -> None:
        self._device.close()


class Pacer:
    """Keeps frames on a fixed beat, so that a late one is made up for and no error adds up.

    `sleep` is called once for each frame, with no time if that is late.
    """

    def __init__(self, sleep: Callable[[float], object] | None = None) -> None:
        self._sleep = sleep or time.sleep
        self._due = time.perf_counter()

    def wait(self, stretch: float = 1.0) -> None:
        now = time.perf_counter()
        self._due += FRAME_SECONDS * stretch
        if now - self._due > _LEAD:  # after a stall, hurrying would only flood the sound, which starts afresh
            self._due = now
        self._sleep(max(0.0, self._due - now))
