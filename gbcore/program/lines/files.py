"""Finds a program's source files, and notices when one changes."""

import operator
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from tempfile import gettempdir

from gbcore.errors import Error
from gbcore.files.disk import read_bytes
from gbcore.files.text import decode_text

MAX_BYTES = 16 << 20
MAX_ENTRIES = 100_000
"""The files and folders that are looked at, nearest first."""

_HIGHEST = 4  # folders above the ROM's in which its project may begin
_REPOSITORY = (".git", ".hg")
_PROJECT = ("Makefile", "makefile", "GNUmakefile", "CMakeLists.txt", "build.sh", "build.bat", "src", "source")
_OUTPUT = ("bin", "build", "dist", "obj", "out", "output", "rom", "roms")
_NOT_SOURCE = ("node_modules", "site-packages", "__pycache__")


class SourceFiles:
    """The files under some folders. Where files have the same name, the one nearest to the ROM is meant."""

    def __init__(self, rom: Path | None, folders: Sequence[Path] | None) -> None:
        self._home = rom.resolve().parent if rom and folders is None else None
        roots = [each.resolve() for each in folders or ()] if self._home is None else project_folders(self._home)
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for name, path in _files_under(roots):
            self._by_name[name.casefold()].append(path)
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def with_suffix(self, *suffixes: str) -> list[Path]:
        found = (path for name, paths in self._by_name.items() if name.endswith(suffixes) for path in paths)
        return sorted(_real(found))

    def all_named(self, name: str) -> list[Path]:
        """The files whose paths end most like `name`, which may be relative to any folder, or from another computer."""
        wanted = [part.casefold() for part in reversed(PureWindowsPath(name).parts) if part != ".."]
        found = self._by_name.get(wanted[0], []) if wanted else []
        return _real(_best(found, lambda path: _shared([part.casefold() for part in reversed(path.parts)], wanted)))

    def named(self, name: str, near: Path | None = None) -> list[Path]:
        """The nearest of `all_named`."""
        found = self.all_named(name)
        if near and len(found) > 1:
            exact = (Path(os.path.normpath(folder / name)) for folder in (near, *near.parents))
            if first := next((each for each in exact if each in found), None):
                return [first]
        return self.nearest(found, near)

    def nearest(self, paths: Iterable[Path], near: Path | None = None) -> list[Path]:
        """Those that share the most folders with `near`, which by default is the ROM's."""
        folder = near or self._home
        return _best(list(paths), lambda path: _shared(path.parts, folder.parts) if folder else 0)

    def read_bytes(self, path: Path) -> bytes:
        """A file's bytes, or none if it cannot be read. From now on, `has_changed` follows it."""
        self._stamps.setdefault(path, _stamp(path))
        try:
            return read_bytes(path, MAX_BYTES, "a source file", Error) if path.is_file() else b""
        except (Error, OSError):
            return b""

    def read(self, path: Path) -> str:
        return decode_text(self.read_bytes(path))

    def saved_at(self, path: Path) -> float:
        """When a file was last written, in seconds. One inside an archive is as old as the archive."""
        stamp = self._stamps.setdefault(path, _stamp(path)) or _stamp(path.parent) or (0, 0)
        return stamp[0] / 1e9

    @property
    def followed(self) -> list[Path]:
        return list(self._stamps)

    def has_changed(self, path: Path) -> bool:
        return path in self._stamps and self._stamps[path] != _stamp(path)


def project_folders(folder: Path) -> list[Path]:
    """A ROM's folder, and those around it up to the top of its project."""
    shared = {Path.home(), Path(gettempdir()).resolve(), Path(folder.anchor)}
    chain = list(takewhile(lambda each: each not in shared, (folder, *folder.parents[:_HIGHEST]))) or [folder]

    def top(markers: Sequence[str]) -> Path | None:
        return next((each for each in chain if any((each / name).exists() for name in markers)), None)

    found = top(_REPOSITORY) or top(_PROJECT) or folder
    if found == folder and folder.name.lower() in _OUTPUT and len(chain) > 1:
        found = chain[1]
    return chain[: chain.index(found) + 1]


def _files_under(roots: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    seen: set[str] = set()
    left = MAX_ENTRIES
    for root in roots:
        if root.is_file():
            yield root.name, root
        for folder, folders, names in os.walk(root, followlinks=True):
            real = os.path.realpath(folder)
            if real in seen or left < 0:
                folders.clear()
                continue
            seen.add(real)
            left -= len(folders) + len(names)
            folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_SOURCE)
            base = Path(real)
            yield from ((name, base / name) for name in names if name[0] != ".")


def _real(paths: Iterable[Path]) -> list[Path]:
    """Each file once, under its own path and not that of a link to it."""
    return list(dict.fromkeys(Path(os.path.realpath(path)) if os.path.islink(path) else path for path in paths))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second)))


def _best(paths: list[Path], score: Callable[[Path], int]) -> list[Path]:
    if len(paths) < 2:
        return paths
    scores = list(map(score, paths))
    most = max(scores)
    return [path for path, each in zip(paths, scores, strict=True) if each == most]
