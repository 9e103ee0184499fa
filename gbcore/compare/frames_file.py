"""The file of `gb.snapshots`: every field in the first frame, and from then on only the changes."""

from __future__ import annotations

import lzma
import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from gbcore.errors import SnapshotError
from gbcore.files.outputs import FRAMES_HEADER
from gbcore.files.text import decode_text
from gbcore.gameboy.snapshots import Snapshots, Step
from gbcore.structs.guesses import Byte, byte_of, find_strings, is_guessed, movable_labels, notes_of, paths_of

VERSION = 1
MAX_BYTES = 1 << 30
GONE = "-"

_PACKED = b"\xfd7zXZ\0"
_MARK = re.compile(r"\n[ \t]*(frames|frame|unseen|restart)(?:[ \t]+(\d{1,18}))?[ \t]*(?:[#;].*)?$", re.MULTILINE)
_LINE = re.compile(r"[ \t]*(?:([^\s=#;][^\s=]*)[ \t]*=[ \t]*([^\s=;]+))?[ \t]*(?:[#;].*)?")
_LABELS = re.compile(r"\n# \$([0-9A-F]{4}) is (\S.*)")


class Entry(NamedTuple):
    """The `lines` that changed on the way to a step; or None, if nothing is known from there to the next entry."""

    step: Step
    lines: str | None


class Values(dict[str, str]):
    """How each field is spelt at one step."""

    def apply(self, changes: dict[str, str]) -> None:
        self.update(changes)
        if GONE in changes.values():
            for path in [path for path, text in changes.items() if text == GONE]:
                del self[path]

    def word(self, byte: Byte) -> bytes:
        """The two bytes from there on of a variable with no declared type."""
        low, also_low, high, also_high = _paths_of_word(byte)
        first, second = self.get(low) or self.get(also_low) or "", self.get(high) or self.get(also_high) or ""
        value = int(first) if first.isdecimal() else 0
        if value <= 0xFF and second.isdecimal():
            value |= int(second) << 8
        return (value & 0xFFFF).to_bytes(2, "little")


@lru_cache(maxsize=1 << 16)
def _paths_of_word(byte: Byte) -> tuple[str, ...]:
    return *paths_of(byte), *paths_of((byte[0], byte[1] + 1))


def read_changes(lines: str, source: str = "") -> dict[str, str]:
    """The spelling of each field in some `field = value` lines."""
    words = lines.split()
    if len(words) == 3 * lines.count(" = ") and "#" not in lines and ";" not in lines:
        return dict(zip(words[::3], words[2::3], strict=True))
    changes = {}
    for line in lines.split("\n"):
        if not (match := _LINE.fullmatch(line)):
            raise SnapshotError(f"{source} has a line that is no `field = value`: {line[:60]!r}.")
        if match[1]:
            changes[match[1]] = match[2]
    return changes


def pointers_around(path: str) -> list[Byte]:
    """Where the pointers would begin that hold the byte at a path."""
    name, offset = byte_of(path)
    return [(name, start) for start in (offset - 1, offset) if start >= 0]


def changes_of(snapshots: Snapshots) -> Iterator[tuple[Step, str]]:
    """Each step, with the lines that have changed since the one before."""
    last = None
    for step, frame in snapshots.steps.items():
        now = snapshots[frame]
        yield step, str(now) if last is None else now.changes_since(last)
        last = now


def body_of(snapshots: Snapshots) -> str:
    """The text, short of what only a comparison with another build needs."""
    counter = snapshots.take.replay.counter
    parts = [f"# gbcore frames {VERSION}\n", f"# The numbers are values of {counter}.\n" if counter else ""]
    parts.append(f"frames {snapshots.length}\n")
    lap, following = 0, None
    for (new_lap, number), lines in changes_of(snapshots):
        follows = (new_lap, number) == (lap, following)
        if not follows and following is not None:
            parts.append(f"\nunseen {following}\n")
        if new_lap != lap:
            parts.append("\nrestart\n" * (new_lap - lap))
        if lines or not follows:
            parts.append(f"\nframe {number}\n{lines}")
        lap, following = new_lap, number + 1
    return "".join([*parts, f"\nunseen {following or 0}\n"])


def encode_frames(snapshots: Snapshots) -> bytes:
    """The file. It ends with the labels whose address an untyped variable has held, so that they may move."""
    table, values = snapshots.fields, Values()
    labels, held = movable_labels(table.symbols, snapshots.rom), set[bytes]()

    @cache
    def pointers(path: str) -> list[Byte]:
        field = table.get(byte_of(path)[0])
        return pointers_around(path) if field and is_guessed(field) else []

    if any(map(is_guessed, table.leaves)):
        for _, lines in changes_of(snapshots):
            values.apply(changes := read_changes(lines))
            held.update(values.word(byte) for path in changes for byte in pointers(path))
    named = {word[::-1].hex().upper(): " or ".join(sorted(labels[word])) for word in held & labels.keys()}
    notes = [f"# ${address} is {names}\n" for address, names in sorted(named.items())]
    body = body_of(snapshots)
    if strings := table.symbols.c_variables and find_strings(table.symbols, snapshots.rom, body):
        notes.append(notes_of(strings))
    return "".join([body, "\n" * bool(notes), *notes]).encode()


def pack(data: bytes) -> bytes:
    """The compact form of a file, which is its text under xz."""
    return lzma.compress(data, preset=3)


class FramesFile:
    """A file that has been read, in either form. `source` names it in errors."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        if data.startswith(_PACKED):
            data = _unpack(data, source)
        self.text = decode_text(data)
        if not (header := FRAMES_HEADER.match(self.text)):
            raise SnapshotError(f"{source} does not hold a snapshot for every frame; record it with --snapshot-update.")
        if int(header[1]) > VERSION:
            raise SnapshotError(f"{source} is in version {header[1]} of its format; upgrade gbcore to read it.")
        first = _MARK.search(self.text)
        if not (first and first[1] == "frames" and first[2]):
            raise SnapshotError(f"{source} does not say how many frames it holds; record it with --snapshot-update.")
        self.length = int(first[2])
        self._start = first.end()

    def labels(self) -> dict[bytes, frozenset[str]]:
        """The labels of the build that it was recorded on, by their address as memory holds it."""
        return {bytes.fromhex(at)[::-1]: frozenset(names.split(" or ")) for at, names in _LABELS.findall(self.text)}

    @cached_property
    def comments(self) -> str:
        """Those that end the file, which tell what its pointers to C strings meant."""
        ending = self.text[self.text.rfind("\nunseen") :].splitlines(keepends=True)
        return "".join(line for line in ending if line.lstrip().startswith("#"))

    def entries(self) -> Iterator[Entry]:
        """The entries in order. The last says that nothing more is known."""
        lap, step, last = 0, None, None
        text, start = self.text, self._start
        for mark in _MARK.finditer(text, start):
            if step is not None:
                yield Entry(step, text[start : mark.start()])
            step, start = None, mark.end()
            if mark[1] == "restart":
                lap += 1
                continue
            if mark[1] == "frames" or not mark[2] or (last is not None and (lap, int(mark[2])) <= last):
                raise SnapshotError(f"{self.source} has {mark[0].strip()!r} out of place; record it again.")
            last = Step(lap, int(mark[2]))
            if mark[1] == "frame":
                step = last
            else:
                yield Entry(last, None)
        if step is not None or last is None:
            raise SnapshotError(f"{self.source} is cut short; record it again with --snapshot-update.")


def _unpack(data: bytes, source: str) -> bytes:
    unpacker = lzma.LZMADecompressor()
    try:
        data = unpacker.decompress(data, MAX_BYTES)
    except lzma.LZMAError:
        data = b""
    if not unpacker.eof:
        raise SnapshotError(f"{source} is damaged, or unpacks to over 1 GiB; record it again with --snapshot-update.")
    return data
