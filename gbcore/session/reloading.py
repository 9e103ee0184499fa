"""Follows a ROM's files on disk, and its sources if there is a way to build them."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from gbcore.errors import explain
from gbcore.gameboy import GameBoy
from gbcore.gameboy.program_files import SOURCE_SUFFIXES
from gbcore.session.watcher import Watcher

_LOOK_EVERY = 0.15


class Reloader:
    """Says when a machine's files hold something new, and how the last build went.

    These few files are polled, because a watch would not outlast a `make clean` that removes their folder.
    """

    def __init__(self, gb: GameBoy) -> None:
        named = gb.files.symbols, gb.files.layout
        self._paths = [path for path in (gb.rom.path, *map(gb.rom.beside, SOURCE_SUFFIXES), *named) if path]
        self._stamps = self._stamps_read = [_stamp(path) for path in self._paths]
        self._contents = [_fingerprint(path) for path in self._paths]
        self._next_look = 0.0
        self.watcher: Watcher | None = None
        self.building = False
        self.problem = ""
        """Why the last build or reload failed, if it did."""

    def rebuild_on_change(self, paths: Iterable[Path], rebuild: Callable[[], object]) -> None:
        def build() -> None:
            self.building = True
            try:
                rebuild()
                self.problem = ""
            except Exception as error:  # whatever is wrong with a build, the next one must still happen
                self.problem = explain(error)
            finally:
                self.building = False

        def fail(error: OSError) -> None:
            self.problem = f"The sources cannot be watched: {explain(error)}"

        self.watcher = Watcher(paths, build, fail)

    def has_news(self) -> bool:
        """Whether the files have come to rest with other contents than when this last said so."""
        if self.building or time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + _LOOK_EVERY
        before, self._stamps = self._stamps, [_stamp(path) for path in self._paths]
        if self._stamps != before or self._stamps == self._stamps_read:
            return False
        old, self._contents = self._contents, [_fingerprint(path) for path in self._paths]
        self._stamps_read = self._stamps
        return old != self._contents

    def close(self) -> None:
        if self.watcher:
            self.watcher.close()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if path.is_file() else None


def _fingerprint(path: Path) -> int | None:
    try:
        return hash(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None
