"""PNG and GIF captures of the game, written into the current folder."""

import os
import zlib
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

from pygame import Surface

from gbcore.files.folders import data_folder
from gbcore.session.session import Session
from gbcore.ui.devices.recorder import Recorder

LONGEST_GIF = 60
"""In seconds."""
_SCALE = 3


class Captures:
    """The GIF being recorded, if there is one, and those still being encoded."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.recording: Recorder | None = None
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

    def present(self, picture: Surface) -> None:
        if self.recording:
            self.recording.present(picture)
            if self.recording.seconds >= LONGEST_GIF:
                self.toggle_gif()

    def poll(self) -> None:
        """Save each GIF that is ready."""
        while self._encoding and self._encoding[0].done():
            self._save(self._encoding.pop(0).result(), ".gif")

    def finish(self) -> None:
        """End the GIF, and save all."""
        if self.recording:
            self.toggle_gif()
        wait(self._encoding)
        self.poll()

    def _save(self, data: bytes, suffix: str) -> None:
        outbox, name = self._session.outbox, self._session.name
        paths = (Path(f"{name}-{number}{suffix}").absolute() for number in count(1))
        path = next(path for path in paths if not os.path.exists(path) and not outbox.waiting(path))
        outbox.write(path, data, data_folder() / "captures" / f"{path.stem}-{zlib.crc32(data):08x}{suffix}")
