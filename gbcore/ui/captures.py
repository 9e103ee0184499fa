"""PNG and GIF captures of the game, written into the current folder."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pygame import Surface

from gbcore.ui.messages import Messages
from gbcore.ui.recorder import Recorder

LONGEST_GIF = 60
"""In seconds."""
_SCALE = 3


class Captures:
    """The GIF being recorded, if there is one, and those still being written."""

    def __init__(self, name: str, messages: Messages) -> None:
        self._name, self._messages = name, messages
        self.recording: Recorder | None = None
        self._writer = ThreadPoolExecutor(1, "gif")  # encoding takes seconds, and the game goes on
        self._writing: dict[Path, Future[None]] = {}

    def screenshot(self, picture: Surface) -> None:
        recorder, path = Recorder(scale=_SCALE), self._free_path(".png")
        recorder.present(picture)
        recorder.save_png(path)
        self._messages.tell(f"Saved {path}")

    def toggle_gif(self) -> None:
        if self.recording is None:
            self.recording = Recorder(scale=_SCALE)
        else:
            path = self._free_path(".gif")
            self._writing[path] = self._writer.submit(self.recording.save_gif, path)
            self.recording = None

    def present(self, picture: Surface) -> None:
        if self.recording:
            self.recording.present(picture)
            if self.recording.seconds >= LONGEST_GIF:
                self.toggle_gif()

    def poll(self) -> None:
        """Report each GIF that has been written, or could not be."""
        for path in [path for path, writing in self._writing.items() if writing.done()]:
            if self._messages.attempt(self._writing.pop(path).result):
                self._messages.tell(f"Saved {path}")

    def close(self) -> None:
        if self.recording:
            self.toggle_gif()
        self._writer.shutdown()
        self.poll()

    def _free_path(self, suffix: str) -> Path:
        number = 1
        while (path := Path(f"{self._name}-{number}{suffix}").absolute()).exists() or path in self._writing:
            number += 1
        return path
