"""The four sound channels: what each plays, and which are heard."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from gbcore.core._core import Notebook, mute_channels, muted_channels, read_channels
from gbcore.debug.history import History
from gbcore.debug.host import Host
from gbcore.debug.views.frames import FrameRunner
from gbcore.errors import InvalidValueError
from gbcore.hardware import CLOCK_RATE, Register

NAMES = {1: "Pulse 1", 2: "Pulse 2", 3: "Wave", 4: "Noise"}
"""By number, as in the registers' names."""
WAVE_RATE = CLOCK_RATE // Notebook.SAMPLE_DOTS
_NOTES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
_A4 = 69  # as MIDI counts semitones


@dataclass(frozen=True, slots=True)
class Envelope:
    """A trigger sets the volume to `start`. It then moves by one every `pace` 64ths of a second, unless that is 0."""

    start: int
    rising: bool
    pace: int

    def __str__(self) -> str:
        moves = f", {'rising' if self.rising else 'falling'} every {self.pace}/64 s" if self.pace else ", held"
        return f"from {self.start}{moves}"


@dataclass(frozen=True, slots=True)
class Channel:
    """A channel at one moment (Pan Docs, "Audio Registers")."""

    number: int
    playing: bool
    volume: int
    """From 0 to 15. The wave channel has only 15, 7, 3 and 0."""
    frequency: float
    """In hertz. For noise, how often its generator is clocked."""
    left: bool
    right: bool
    length: int | None
    """The 256ths of a second until it stops, if it is timed."""
    envelope: Envelope | None = None
    duty: float | None = None
    """The share of a pulse's period in which it is high."""
    samples: tuple[int, ...] = ()
    """The 32 of wave RAM."""
    noise_bits: int | None = None
    """15, or 7 for the noise that sounds like a tone."""

    @property
    def name(self) -> str:
        return NAMES[self.number]

    @property
    def pitch(self) -> float:
        """In semitones, as MIDI counts them: A4 is 69."""
        return _A4 + 12 * math.log2(self.frequency / 440)

    @property
    def note(self) -> str | None:
        """The nearest, such as "A4". Noise has none, nor has a channel that is not playing."""
        octave, step = divmod(round(self.pitch), 12)
        return f"{_NOTES[step]}{octave - 1}" if self.playing and self.noise_bits is None else None

    def __str__(self) -> str:
        sound = f"{self.note or 'noise'} at {self.frequency:,.1f} Hz, volume {self.volume}"
        return f"{self.name}: {sound if self.playing else 'off'}"


def channels_of(machine: object) -> dict[int, Channel]:
    registers, wave_ram, states = read_channels(machine)
    channels, panning = {}, registers[Register.NR51 - Register.NR10]
    for index, (playing, volume, length) in enumerate(states):
        _, first, second, third, fourth = registers[5 * index : 5 * index + 5]
        divider = 2048 - ((fourth & 7) << 8 | third)
        envelope: Envelope | None = Envelope(second >> 4, bool(second & 8), second & 7)
        duty, samples, bits = None, tuple[int, ...](), None
        if index < 2:
            frequency, duty = 131072 / divider, (0.125, 0.25, 0.5, 0.75)[first >> 6]
        elif index == 2:
            frequency, envelope, volume = 65536 / divider, None, (0, 15, 7, 3)[second >> 5 & 3]
            samples = tuple(half for byte in wave_ram for half in divmod(byte, 16))
        else:
            frequency, bits = 262144 / (third & 7 or 0.5) / (1 << (third >> 4)), 7 if third & 8 else 15
        sides = bool(panning >> index & 0x10), bool(panning >> index & 1)
        timed = length if fourth & 0x40 else None
        channels[index + 1] = Channel(
            index + 1, playing, volume * playing, frequency, *sides, timed, envelope, duty, samples, bits
        )
    return channels


class SoundChannels:
    """`gb.debug.sound`. Channels are numbered 1 to 4."""

    def __init__(self, gb: Host, history: History, runner: FrameRunner) -> None:
        self._gb, self._history, self._runner = gb, history, runner

    @property
    def channels(self) -> dict[int, Channel]:
        """Each channel as it is now."""
        return channels_of(self._gb)

    def history(self, frames: int = 300) -> list[dict[int, Channel]]:
        """The `channels` as each of the last frames on the timeline began, ending with those of now."""
        if not (isinstance(frames, Integral) and frames > 0):
            raise InvalidValueError(f"A history has 1 frame or more, not {frames!r}.")
        return self._history.values("channels", channels_of, frames)

    def waves(self, frame: int | None = None) -> dict[int, NDArray[np.uint8]]:
        """Each channel's own output through a frame, by default the last: 0 to 15, 32,768 times a second."""
        samples = np.frombuffer(self._runner.run(frame, waves=True)[0].notebook.waves(), np.uint8)
        return dict(zip(NAMES, samples.reshape(-1, len(NAMES)).T, strict=True))

    @property
    def muted(self) -> frozenset[int]:
        """The channels that are left out of `gb.sound`. The program cannot tell."""
        bits = muted_channels(self._gb)
        return frozenset(number for number in NAMES if bits >> number - 1 & 1)

    @muted.setter
    def muted(self, channels: Iterable[int]) -> None:
        mute_channels(self._gb, sum(1 << number - 1 for number in _checked(channels)))

    def mute(self, *channels: int) -> None:
        self.muted = self.muted | _checked(channels)

    def unmute(self, *channels: int) -> None:
        """Hear those channels again, or all."""
        self.muted = self.muted - _checked(channels or NAMES)

    def solo(self, *channels: int) -> None:
        """Hear only those channels."""
        self.muted = set(NAMES) - _checked(channels)


def _checked(channels: Iterable[int]) -> set[int]:
    numbers = list(channels)
    for number in numbers:
        if not (isinstance(number, Integral) and number in NAMES):
            raise InvalidValueError(f"The sound channels are 1, 2, 3 and 4, not {number!r}.")
    return set(map(int, numbers))
