"""Notices, on a thread of its own, when source files are saved."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

_QUIET_MS = 80  # an editor may write a file in several steps


class Watcher:
    """Calls `changed` after one of `paths` has changed: a file, which need not exist yet, or anything in a folder."""

    def __init__(
        self, paths: Iterable[Path], changed: Callable[[], object], failed: Callable[[OSError], object]
    ) -> None:
        self._paths = {path.resolve() for path in paths}
        self._changed, self._failed = changed, failed
        self._stop = threading.Event()
        self.ready = threading.Event()
        """Set once changes are being noticed."""
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        import watchfiles

        trees = {path for path in self._paths if path.is_dir()}
        # A file is watched through its folder, since editors replace it rather than write to it.
        folders = trees | {path.parent for path in self._paths - trees if path.parent.is_dir()}
        is_source = watchfiles.DefaultFilter()

        def matters(change: watchfiles.Change, name: str) -> bool:
            path = Path(name)
            return path in self._paths or (not trees.isdisjoint(path.parents) and is_source(change, name))

        try:
            for changes in watchfiles.watch(
                *folders,
                watch_filter=matters,
                step=_QUIET_MS,
                stop_event=self._stop,
                recursive=bool(trees),
                rust_timeout=_QUIET_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                self.ready.set()
                if changes:
                    self._changed()
        except OSError as error:
            self._failed(error)
