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
        was told the same things in the same frames.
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
        return None

    def _first_unlike_sample(self, stored: bytes, name: str) -> str:
        count = min(len(stored), len(self._samples)) // 2
        unlike = np.frombuffer(stored, np.int16, count) != np.frombuffer(self._samples, np.int16, count)
        if not unlike.any():
            return f"the sound is {'longer' if len(self._samples) > len(stored) else 'shorter'} than {name}"
        pair, side = divmod(int(unlike.argmax()), 2)
        frame = bisect_right(self._ends, pair)
        return f"the sound first differs from {name} in frame {frame}, on the {('left', 'right')[side]} channel"


def _stored_sums(wav: bytes, samples: bytes) -> NDArray[np.uint32] | None:
    """The sums in a file's own chunk, unless it has none, or its samples have been edited since."""
    start = _AFTER_FORMAT + _CHUNK.size
    name, size, _, version, check = _CHUNK.unpack(wav[_AFTER_FORMAT:start].ljust(_CHUNK.size))
    sums = wav[start : _AFTER_FORMAT + 8 + size]
    if (name, version, check) != (b"gbch", _VERSION, zlib.crc32(samples)) or not sums or len(sums) % (4 * len(PARTS)):
        return None
    return np.frombuffer(sums, "<u4").reshape(-1, len(PARTS))
