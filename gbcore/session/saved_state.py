"""A state that has been read, or has yet to be written."""

import io
from pathlib import Path
from typing import NamedTuple

from gbcore.files.states.container import named_stream, read_state


class SavedState(NamedTuple):
    """The bytes of a state file, and when they were saved."""

    name: str
    data: bytes
    time: float = 0.0

    @classmethod
    def of(cls, path: Path) -> "SavedState":
        return cls(str(path), read_state(path)[0], path.stat().st_mtime)

    def stream(self) -> io.BytesIO:
        """The state, with the name that messages give it."""
        return named_stream(self.data, self.name)
