"""MP4 videos with sound, through PyAV."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Self

import numpy as np

from gbcore.core import FRAME_DOTS, Machine
from gbcore.errors import Error, InvalidValueError
from gbcore.files.disk import StrPath, as_path
from gbcore.files.outputs import VIDEO, check_outputs
from gbcore.hardware import CLOCK_RATE
from gbcore.output.screen import HEIGHT, WIDTH, Screen
from gbcore.output.sound import Sound

FRAME_RATE = Fraction(CLOCK_RATE, FRAME_DOTS)
_LARGEST_SCALE = 15
# In pieces as it goes, so that a file which is cut short plays; made into an ordinary one at the end.
_CONTAINER = {"movflags": "hybrid_fragmented+frag_keyframe", "flush_packets": "1"}
_ENCODER = {"preset": "veryfast", "tune": "animation", "crf": "18", "g": "120"}


class Video:
    """A file to which each frame that a machine runs is added. `close` it, or use it in a `with` statement."""

    def __init__(self, machine: Machine, screen: Screen, path: StrPath, scale: int) -> None:
        try:
            import av
        except ImportError:
            raise Error("MP4 videos need PyAV; install gbcore with its extra `video`.") from None
        if not (isinstance(scale, int) and 1 <= scale <= _LARGEST_SCALE):
            raise InvalidValueError(f"A video's scale is from 1 to {_LARGEST_SCALE}, not {scale!r}.")
        self.path = as_path(path, "the video to write")
        check_outputs([(self.path, VIDEO)], ())
        self.machine, self._screen, self._sound = machine, screen, Sound(machine)
        self._samples = self._frames = 0
        self._file = av.open(os.path.abspath(path), "w", "mp4", container_options=_CONTAINER)  # never taken for a URL
        self._size = width, height = scale * WIDTH, scale * HEIGHT
        shape: dict[str, Any] = {"width": width, "height": height, "pix_fmt": "yuv420p", "thread_type": "FRAME"}
        self._pictures = self._file.add_stream("h264", FRAME_RATE, options=_ENCODER, **shape)
        self._sounds = self._file.add_stream("aac", 48000, layout="stereo", bit_rate=192_000)
        self._scaler = av.video.reformatter.VideoReformatter()
        machine.frame_callbacks.append(self._add_frame)
        machine._filming += 1

    @property
    def seconds(self) -> float:
        return self._samples / self.machine.sample_rate

    @property
    def closed(self) -> bool:
        return self._add_frame not in self.machine.frame_callbacks

    def _add_frame(self) -> None:
        import av

        with self._writing():
            # A frame is shorter or longer where the LCD is switched, so the sound tells when each picture is due.
            if (number := round(self.seconds * FRAME_RATE)) >= self._frames:
                picture = av.VideoFrame.from_ndarray(self._screen.ndarray, "rgba")
                picture = self._scaler.reformat(picture, *self._size, "yuv420p", interpolation="POINT")
                picture.pts, self._frames = number, number + 1
                self._file.mux(self._pictures.encode(picture))
            if len(samples := self._sound.ndarray):
                sound = av.AudioFrame.from_ndarray(np.array(samples).reshape(1, -1), "s16", "stereo")
                sound.sample_rate, sound.pts = self.machine.sample_rate, self._samples
                self._samples += len(samples)
                self._file.mux(self._sounds.encode(sound))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A write that fails ends the video, which keeps what was written."""
        import av

        try:
            yield
        except av.FFmpegError as error:
            self._detach()
            raise OSError(error.errno, error.strerror, os.fspath(self.path)) from None

    def _detach(self) -> None:
        if not self.closed:
            self.machine.frame_callbacks.remove(self._add_frame)
            self.machine._filming -= 1

    def close(self) -> None:
        """Finish the file."""
        if not self.closed:
            self._detach()
            with self._writing(), self._file:
                self._file.mux([*self._pictures.encode(), *self._sounds.encode()])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
