"""A stretch of a machine's sound, and its WAV file."""

from __future__ import annotations

import io
import struct
import wave
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from typing import Any, Self
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from gbcore.core import Machine
from gbcore.errors import InvalidValueError
from gbcore.files.disk import StrPath, write_atomic

PARTS = ("channel 1 (pulse)", "channel 2 (pulse)", "channel 3 (wave)", "channel 4 (noise)", "the master volume")
MAX_FRAMES = 216_000
"""An hour."""

_PAIR = 4  # bytes
_CHUNK = struct.Struct("<4sI6sHI")  # its name and size, "gbcore", its version, and the CRC-32 of the samples
_VERSION = 1
_WINDOW = 8  # frames, whose spectrum is compared
_BANDS = 60 * 2 ** np.arange(0, 8.5, 0.5)  # in Hz, where each half octave begins
_ALIKE = 0.6  # how far two spectra may be apart, as a share of the loudest nearby
_FAINT = 40  # of 32,768
_AFTER_FORMAT = 36  # where the `wave` module's "data" chunk begins


class Clip:
    """The sound of the frames that were added, and what the program told each channel in them."""

    def __init__(self, machine: Machine) -> None:
        self._machine = ref(machine)
        self.sample_rate = machine.sample_rate
        self._samples, self._ends = bytearray(), list[int]()
        self._sums = array("I", machine._sound_settings())
        """For each of `PARTS`, how it was set at the start, and then the writes to it in each frame."""
        machine._take_sound_writes()

    @classmethod
    def record(cls, machine: Machine, frames: Iterable[object]) -> Self:
        """The sound of a run. Each item of `frames` comes after a frame that was run with sound."""
        clip = cls(machine)
        for _ in frames:
            clip._add_frame(machine)
        if not clip._ends:
            raise InvalidValueError("There is no sound in a run of no frames; run one or more.")
        return clip

    def _add_frame(self, machine: Machine) -> None:
        if len(self._ends) >= MAX_FRAMES:
            raise InvalidValueError(f"A clip of sound holds at most {MAX_FRAMES:,} frames; record a shorter run.")
        self._samples += machine._sample_buffer()[: _PAIR * machine._sample_count]
        self._ends.append(len(self._samples) // _PAIR)
        self._sums.extend(machine._take_sound_writes())

    def __repr__(self) -> str:
        return f"<the sound of {len(self._ends):,} frames>"

    @property
    def machine(self) -> Any:
        """The machine that made it, while that is alive; else None."""
        return self._machine()

    @property
    def ndarray(self) -> NDArray[np.int16]:
        """(n, 2) int16, left and right."""
        return np.frombuffer(self._samples, np.int16).reshape(-1, 2)

    def wav(self, *, with_channels: bool = False) -> bytes:
        """A WAV file. `with_channels` adds the chunk by which `difference_from` names a channel; players skip it."""
        with wave.open(stream := io.BytesIO(), "wb") as file:
            file.setparams((2, 2, self.sample_rate, 0, "NONE", ""))
            file.writeframes(self._samples)
        if not with_channels:
            return stream.getvalue()
        data, sums = stream.getbuffer(), np.array(self._sums, "<u4").tobytes()
        chunk = _CHUNK.pack(b"gbch", _CHUNK.size - 8 + len(sums), b"gbcore", _VERSION, zlib.crc32(self._samples)) + sums
        size = (len(data) + len(chunk) - 8).to_bytes(4, "little")
        return b"".join([b"RIFF", size, data[8:_AFTER_FORMAT], chunk, data[_AFTER_FORMAT:]])

    def save(self, path: StrPath) -> None:
        """Write a WAV file, whole or not at all."""
        write_atomic(path, self.wav())

    def difference_from(self, wav: bytes, name: str) -> str | None:
        """How it first differs from the WAV file of that name, if it does.

        Code that has only moved shifts every wave by a few cycles. So the samples may differ, as long as each channel
        was told the same things in the same frames, and the whole sounds much the same.
        """
        try:
            with wave.open(io.BytesIO(wav)) as file:
                shape, stored = file.getparams()[:3], file.readframes(file.getnframes())
        except (wave.Error, EOFError, RuntimeError):
            return f"{name} is not a WAV file; record it again with --snapshot-update"
        if shape != (2, 2, self.sample_rate):
            return f"the sound is 16-bit stereo at {self.sample_rate} Hz, but {name} is not"
        if stored == self._samples:
            return None
        if (sums := _stored_sums(wav, stored)) is None:
            return self._first_unlike_sample(stored, name)
        own = np.array(self._sums).reshape(-1, len(PARTS))
        rows, parts = (sums[: len(own)] != own[: len(sums)]).nonzero()
        if len(rows):
            named = " and ".join(PARTS[part] for part in parts[rows == rows[0]])
            return f"the sound first differs from {name} in frame {max(0, rows[0] - 1)}, on {named}"
        if len(sums) != len(own):
            return f"the sound has {len(own) - 1:,} frames, but {name} has {len(sums) - 1:,}"
        if (frame := self._first_unlike_frame(np.frombuffer(stored, np.int16).reshape(-1, 2))) is not None:
            return f"the sound first differs from {name} near frame {frame}, though each channel got the same writes"
        return None

    def _first_unlike_frame(self, stored: NDArray[np.int16]) -> int | None:
        """Where the loudness or the pitch is far off, as when a write came in another order or DIV was reset."""
        size = _WINDOW * self.sample_rate // 60
        length = max(len(stored), len(self.ndarray))
        old, new = (_spectra(samples, length, size, self.sample_rate) for samples in (stored, self.ndarray))
        loud = np.pad(np.maximum(np.linalg.norm(old, axis=1), np.linalg.norm(new, axis=1)), 1)
        nearby = np.maximum.reduce([loud[:-2], loud[1:-1], loud[2:]])
        (unlike,) = (np.linalg.norm(old - new, axis=1) > _ALIKE * nearby + _FAINT).nonzero()
        return min(bisect_right(self._ends, unlike[0] * (size // 2)), len(self._ends) - 1) if len(unlike) else None

    def _first_unlike_sample(self, stored: bytes, name: str) -> str:
        count = min(len(stored), len(self._samples)) // 2
        unlike = np.frombuffer(stored, np.int16, count) != np.frombuffer(self._samples, np.int16, count)
        if not unlike.any():
            return f"the sound is {'longer' if len(self._samples) > len(stored) else 'shorter'} than {name}"
        pair, side = divmod(int(unlike.argmax()), 2)
        frame = bisect_right(self._ends, pair)
        return f"the sound first differs from {name} in frame {frame}, on the {('left', 'right')[side]} channel"


def _spectra(samples: NDArray[np.int16], length: int, size: int, rate: int) -> NDArray[np.float64]:
    """The level of each band on each side, in windows that overlap by half. A wave's phase plays no part."""
    padded = np.pad(samples, ((size // 2, size + length - len(samples)), (0, 0)))
    starts, window = (_BANDS[rate > 2 * _BANDS] * size / rate).astype(int), np.hanning(size)[:, None] / size
    powers = (abs(np.fft.rfft(padded[at : at + size] * window, axis=0)) ** 2 for at in range(0, length, size // 2))
    return np.sqrt([np.add.reduceat(power, starts).ravel() for power in powers])


def _stored_sums(wav: bytes, samples: bytes) -> NDArray[np.uint32] | None:
    """The sums in a file's own chunk, unless it has none, or its samples have been edited since."""
    start = _AFTER_FORMAT + _CHUNK.size
    name, size, _, version, check = _CHUNK.unpack(wav[_AFTER_FORMAT:start].ljust(_CHUNK.size))
    sums = wav[start : _AFTER_FORMAT + 8 + size]
    if (name, version, check) != (b"gbch", _VERSION, zlib.crc32(samples)) or not sums or len(sums) % (4 * len(PARTS)):
        return None
    return np.frombuffer(sums, "<u4").reshape(-1, len(PARTS))
