"""Notices when a ROM, its symbols or its layout have been written anew."""

import time
from pathlib import Path

from gbcore.files.rom import find_companions
from gbcore.gameboy import GameBoy
from gbcore.gameboy.program_files import SOURCE_SUFFIXES

_LOOK_EVERY = 0.15
_SEARCH_EVERY = 1.0  # for files that were not there before, which takes long in a large folder


class FileChanges:
    """These few files are polled, because a watch would not outlast a `make clean` that removes their folder."""

    def __init__(self, gb: GameBoy) -> None:
        self._rom = gb.rom.path
        usual = (gb.rom.path, gb.rom.patch, *map(gb.rom.beside, SOURCE_SUFFIXES), gb.files.symbols, gb.files.layout)
        self._paths = set(filter(None, usual))
        self._next_look = self._next_search = 0.0
        self._stamps = self._stamps_read = self._look()
        self._contents = {path: _fingerprint(path) for path in self._stamps}

    def changed(self) -> bool:
        """Whether the files have come to rest with other contents than when this last said so."""
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + _LOOK_EVERY
        before, self._stamps = self._stamps, self._look()
        if self._stamps != before or self._stamps == self._stamps_read:
            return False
        old, self._contents = self._contents, {path: _fingerprint(path) for path in self._stamps}
        self._stamps_read = self._stamps
        return old != self._contents

    def _look(self) -> dict[Path, tuple[int, int]]:
        """The date and size of each file that is there."""
        if self._rom and time.monotonic() >= self._next_search:
            self._next_search = time.monotonic() + _SEARCH_EVERY
            self._paths.update(find_companions(self._rom, *SOURCE_SUFFIXES).values())
        return {path: stamp for path in self._paths if (stamp := _stamp(path))}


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
