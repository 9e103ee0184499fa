"""Follows a ROM's files on disk, and its sources if there is a way to build them."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from gbcore.gameboy import GameBoy
from gbcore.ui.messages import explain
from gbcore.ui.watcher import Watcher

_COMPANIONS = (".sym", ".noi", ".map", ".cdb", ".layout.toml")


class Reloader:
    """Says when a machine's files hold something new, and how the last build went."""

    def __init__(self, gb: GameBoy) -> None:
        self._paths = [path for path in (gb.rom.path, *map(gb.rom.beside, _COMPANIONS), *gb.sources) if path]
        self._contents = self._read()
        self._changed = threading.Event()
        self.watchers = [Watcher(self._paths, self._changed.set)] if self._paths else []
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

        self.watchers.append(Watcher(paths, build))

    def has_news(self) -> bool:
        """Whether the files differ from when this last said so. During a build they are not looked at."""
        for watcher in self.watchers:
            if watcher.failure:
                self.problem, watcher.failure = f"Files cannot be watched: {explain(watcher.failure)}", None
        if self.building or not self._changed.is_set():
            return False
        self._changed.clear()
        before, self._contents = self._contents, self._read()
        return before != self._contents

    def _read(self) -> list[int | None]:
        return [_fingerprint(path) for path in self._paths]

    def close(self) -> None:
        for watcher in self.watchers:
            watcher.close()


def _fingerprint(path: Path) -> int | None:
    try:
        return hash(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None
