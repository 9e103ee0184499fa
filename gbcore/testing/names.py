"""Where a test's snapshots are stored, and which test a stored file belongs to."""

from __future__ import annotations

import os
import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

import pytest

SUFFIXES = (".wram", ".wramz", ".png", ".wav")
"""The kinds of snapshot file."""
SHARED_SUFFIXES = (".png", ".wav")
"""Those that other snapshot tools write too."""
SIGNATURE = b"gbcore"
"""Stands near the start of each file with a shared suffix that we write."""
_SCREEN_PNG = b"IHDR" + (160).to_bytes(4) + (144).to_bytes(4)

_UNSAFE = re.compile(r'[\\/?*:|"<>\x00-\x1f]')
_LONGEST = 255  # bytes in a file's name
_KEPT = 200  # bytes of a name that goes on with a sum
_SUMMED = re.compile(r"~[0-9a-f]{8}$")


def folder_of(module: Path, config: pytest.Config) -> Path:
    """The folder of a test module's snapshots."""
    return module.parent / str(config.getoption("--snapshot-dirname", "__snapshots__")) / module.stem


def stem_of(item: pytest.Item) -> str:
    """The name of a test's first snapshot: its classes and its own name."""
    classes = (node.name for node in item.listchain() if isinstance(node, pytest.Class))
    return escaped(".".join([*classes, item.name]))


def escaped(name: str) -> str:
    """A name with what a file's name cannot hold spelt out, so that `test[<]` and `test[>]` stay apart."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)


def folded(name: str) -> str:
    """What Windows or macOS sees in a file's name."""
    return unicodedata.normalize("NFD", name).casefold()


def possible_owners(stem: str) -> Iterator[str]:
    """What `stem_of` may give for the test that a file belongs to. Further snapshots add `.1` or `[name]`."""
    yield (stem := _SUMMED.sub("", stem))
    yield from (stem[: match.start()] for match in re.finditer(r"\[|\.\d+$", stem))


def may_be_cut(stem: str) -> bool:
    """Whether a file's name may hold only the start of its test's."""
    return len(stem.encode(errors="replace")) >= _KEPT


def is_signed(path: Path) -> bool:
    """Whether a file is surely a snapshot of ours."""
    return path.suffix not in SHARED_SUFFIXES or SIGNATURE in _start_of(path)


def is_ours(path: Path) -> bool:
    """Whether a file is signed, or is a picture of the screen's size."""
    return is_signed(path) or _SCREEN_PNG in _start_of(path)


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(100)
    except OSError:
        return b""


class Folder:
    """The snapshot files of one test module.

    A name that is too long, or that differs from another only in case, ends in a sum of its exact spelling.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.prefix = path, f"{path}{os.sep}"
        self._spellings: dict[str, set[str]] = {}
        for name in os.listdir(path) if path.is_dir() else ():
            self.add(name)

    def add(self, name: str) -> None:
        """Note a file that is there now."""
        self._spellings.setdefault(folded(name), set()).add(unicodedata.normalize("NFC", name))

    def _has(self, name: str) -> bool:
        return unicodedata.normalize("NFC", name) in self._spellings.get(folded(name), ())

    def find(self, stem: str, suffix: str, has_twin: bool) -> tuple[str | None, str]:
        """The name under which a snapshot is stored, if it is, and the name that it should have.

        `has_twin` says that another test's name differs from this one's only in case.
        """
        plain, spelling = stem + suffix, stem.encode(errors="replace")
        start = spelling[: _KEPT + 3].decode(errors="ignore")
        summed = f"{start}~{zlib.crc32(spelling):08x}{suffix}"
        if self._has(summed):
            return summed, summed
        cut = stem[: _LONGEST - len(suffix)] + suffix
        stored = cut if self._has(cut) else None
        others = len(self._spellings.get(folded(plain), ())) - (stored is not None)
        return stored, summed if has_twin or others > 0 or len(spelling) + len(suffix) > _LONGEST else plain
