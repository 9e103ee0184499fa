"""Files that the player asked for, held until a disk takes them."""

import time
from pathlib import Path
from typing import NamedTuple

from gbcore.files.disk import is_full, write_atomic
from gbcore.session.messages import Messages

RETRY_INTERVAL = 2.0
"""In seconds."""


class _Waiting(NamedTuple):
    data: bytes
    spare: Path
    cause: str


class Outbox:
    """Writes a file in its place, or else in a spare one, or else as soon as either works."""

    def __init__(self, messages: Messages) -> None:
        self._messages = messages
        self._waiting: dict[Path, _Waiting] = {}
        self._next_try = 0.0

    @property
    def problem(self) -> str:
        """Which files are not written yet, if any."""
        if not self._waiting:
            return ""
        names, first = ", ".join(path.name for path in self._waiting), next(iter(self._waiting.values()))
        return f"{names} could not be written ({first.cause}), nor could the data folder."

    def waiting(self, path: Path) -> bytes | None:
        """What is still to be written to `path`."""
        return self._waiting[path].data if path in self._waiting else None

    def write(self, path: Path, data: bytes, spare: Path, name: str = "") -> None:
        """Write a file, and tell the player that `name` is saved."""
        try:
            write_atomic(path, data)
        except OSError as error:
            try:
                spare.parent.mkdir(parents=True, exist_ok=True)
                write_atomic(spare, data)
            except OSError:
                self._waiting[path] = _Waiting(data, spare, error.strerror or "")
                self._next_try = time.monotonic() + RETRY_INTERVAL
                return
            text = f"{path.name} could not be written ({error.strerror}), so it is saved as {spare}."
            self._messages.tell(text, bad=is_full(error), stays=is_full(error))
        else:
            self._messages.tell(f"Saved {name or path}")
        self._waiting.pop(path, None)

    def poll(self) -> None:
        if self._waiting and time.monotonic() >= self._next_try:
            self.flush()

    def flush(self) -> bool:
        """Try again now. Returns whether everything is written."""
        for path, file in list(self._waiting.items()):
            self.write(path, file.data, file.spare)
        return not self._waiting

    def close(self) -> None:
        """Try a last time, and tell the player what is lost."""
        if not self.flush():
            self._messages.tell(self.problem, bad=True)
