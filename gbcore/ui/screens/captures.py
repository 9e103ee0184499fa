"""PNG, GIF and MP4 captures of the game, written into the current folder."""

import os
import zlib
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

from pygame import Surface

from gbcore.files.folders import data_folder
from gbcore.output.video import Video
from gbcore.session.session import Session
from gbcore.ui.devices.recorder import Recorder

LONGEST_GIF = 60
"""In seconds."""
_SCALE = 3


class Captures:
    """The GIF and the video being recorded, if there are any, and the GIFs still being encoded."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.recording: Recorder | None = None
        self.video: Video | None = None
        self._encoder = ThreadPoolExecutor(1, "gif")  # encoding takes seconds, and the game goes on
        self._encoding: list[Future[bytes]] = []

    def screenshot(self, picture: Surface) -> None:
        recorder = Recorder(scale=_SCALE)
        recorder.present(picture)
        self._save(recorder.png(), ".png")

    def toggle_gif(self) -> None:
        if self.recording is None:
            self.recording = Recorder(scale=_SCALE)
        else:
            self._encoding.append(self._encoder.submit(self.recording.gif))
            self.recording = None

    def toggle_video(self) -> None:
        ended, self.video = self.video, None
        if ended:
            ended.close()
            self._session.messages.tell(f"Saved {ended.path.name}")
        else:
            self.video = self._session.gb.record_video(self._free_path(".mp4"))

    def present(self, picture: Surface) -> None:
        if self.recording:
            self.recording.present(picture)
            if self.recording.seconds >= LONGEST_GIF:
                self.toggle_gif()

    def poll(self) -> None:
        """Save each GIF that is ready, and end a video whose machine has been replaced."""
        if self.video and (self.video.closed or self.video.machine is not self._session.gb):
            self._session.messages.attempt(self.toggle_video)
        while self._encoding and self._encoding[0].done():
            self._save(self._encoding.pop(0).result(), ".gif")

    def finish(self) -> None:
        """End the GIF and the video, and save all."""
        if self.video:
            self._session.messages.attempt(self.toggle_video)
        if self.recording:
            self.toggle_gif()
        wait(self._encoding)
        self.poll()

    def _free_path(self, suffix: str) -> Path:
        paths = (Path(f"{self._session.name}-{number}{suffix}").absolute() for number in count(1))
        return next(path for path in paths if not os.path.exists(path) and not self._session.outbox.waiting(path))

    def _save(self, data: bytes, suffix: str) -> None:
        path = self._free_path(suffix)
        self._session.outbox.write(
            path, data, data_folder() / "captures" / f"{path.stem}-{zlib.crc32(data):08x}{suffix}"
        )
