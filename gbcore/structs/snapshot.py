"""The values of a program's fields at one moment, as a mapping and as sorted text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any
from weakref import ref

from gbcore.errors import SnapshotError, UnknownNameError
from gbcore.files.disk import read_bytes, write_atomic
from gbcore.files.outputs import FRAMES_HEADER
from gbcore.files.symbols.table import Symbols
from gbcore.files.text import did_you_mean, text_of
from gbcore.structs.diff import Diff
from gbcore.structs.guesses import (
    Targets,
    byte_of,
    find_strings,
    find_targets,
    is_same_string,
    notes_of,
    paths_of,
    read_notes,
    without_moved_pointers,
    without_padding,
)
from gbcore.structs.selection import Patterns, Selection, as_patterns, choose
from gbcore.structs.tails import Tail
from gbcore.structs.tree import FieldTree
from gbcore.structs.values import Pointer, Value, format_value, parse_value
from gbcore.structs.version1 import without_newer

if TYPE_CHECKING:
    from gbcore.core import Machine

VERSION = 2
"""Version 2 holds more of what is guessed. A snapshot in which nothing is guessed is written as version 1."""
MAX_BYTES = 64 << 20

_END = "# end"
"""Closes version 2, in which the blank bytes that a cut has lost would pass for padding."""
_HEADER = re.compile(r"\s*#\s*gbcore snapshot (\d{1,9})\b")
_LINE = re.compile(r"([^\s=]+)\s*=\s*([^\s=;]+)(?:\s*;.*|\s+#.*)?")


class Snapshot(Mapping[str, Value]):
    """Field values by path. One taken from a machine keeps the raw bytes, and decodes what is asked for."""

    __slots__ = ("_data", "_origin", "_rom", "_selection", "_tails", "_targets", "_values", "_version")

    def __init__(
        self,
        selection: Selection | None,
        data: bytes,
        values: dict[str, Value] | None = None,
        origin: tuple[ref[Machine], int, int] | None = None,
        tails: tuple[Tail, ...] = (),
        rom: bytes = b"",
    ) -> None:
        self._selection = selection
        self._data = data
        self._values = values
        self._origin = origin
        self._tails = tails
        self._rom = rom
        self._targets: Targets | None = None
        self._version: int | None = None

    @property
    def machine(self) -> Any:
        """The machine that it was taken from, while that is alive; else None."""
        return self._origin[0]() if self._origin else None

    @property
    def moment(self) -> tuple[int, int] | None:
        """That machine's `frame_count` and `dots` when it was taken."""
        return self._origin[1:] if self._origin else None

    @staticmethod
    def of(values: Mapping[str, Value]) -> Snapshot:
        """A snapshot of the given values."""
        return Snapshot(None, b"", {path: values[path] for path in sorted(values)})

    @staticmethod
    def parse(text: str, source: str = "The snapshot") -> Snapshot:
        """Read what `str` or `dumps` gave; `source` names it in errors."""
        text = text.removeprefix("\ufeff")
        if (header := _HEADER.match(text)) and int(header[1]) > VERSION:
            raise SnapshotError(f"{source} is a version {header[1]} snapshot; upgrade gbcore to read it.")
        lines = [line.strip() for line in text.splitlines()]
        if header and int(header[1]) > 1 and not any(line.split() == _END.split() for line in reversed(lines)):
            raise SnapshotError(f"{source} is cut short, for it lacks the line `{_END}`; record it again.")
        values: dict[str, Value] = {}
        for number, line in enumerate(lines, 1):
            if not line or line[0] in "#;":
                continue
            if not (match := _LINE.fullmatch(line)):
                raise SnapshotError(f"{source}, line {number}: expected `field = value`, not {line[:60]!r}.")
            path, spelling = match.groups()
            if path in values:
                raise SnapshotError(f"{source}, line {number}: {path} is there twice; remove one.")
            value = parse_value(spelling)
            values[path] = Pointer(value, spelling.upper()) if spelling[0] == "$" and type(value) is int else value
        snapshot = Snapshot.of(values)
        snapshot._targets = read_notes(line for line in lines if line.startswith("#"))
        snapshot._version = int(header[1]) if header else None
        return snapshot

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Snapshot:
        """Read a snapshot file."""
        return Snapshot.decode(read_bytes(path, MAX_BYTES, "a snapshot file", SnapshotError), os.fspath(path))

    @staticmethod
    def decode(data: bytes, source: str) -> Snapshot:
        """Read the bytes of a snapshot file; `source` names it in errors."""
        text = text_of(data, source, "snapshot", SnapshotError)
        if FRAMES_HEADER.match(text):
            raise SnapshotError(f"{source} holds a snapshot for every frame, not for one moment; record it again.")
        snapshot = Snapshot.parse(text, source)
        if not (snapshot or snapshot._version):
            raise SnapshotError(f"{source} holds no field; record it again.")
        return snapshot

    def dumps(self) -> str:
        """The text of a snapshot file: a line with the format's version, then one field a line."""
        notes = notes_of(self._pointer_targets)
        return "".join([f"# gbcore snapshot {self.version}\n", str(self), notes, f"{_END}\n" * (self.version > 1)])

    @property
    def version(self) -> int:
        """The version of the format that `dumps` writes."""
        if selection := self._selection:
            return VERSION if selection.guessed_blocks or self._tails or selection.table.symbols.library_sizes else 1
        return self._version or (VERSION if self._tails or self._targets or any("+" in path for path in self) else 1)

    @property
    def _listed(self) -> dict[str, Value]:
        """The values that are not in `_data`: all those of a stored snapshot, and the tails of a fresh one."""
        if self._values is None:
            items = (item for tail in self._tails for item in tail.items())
            self._values = {path: byte for path, byte in items if self._selection and not self._selection.ignores(path)}
        return self._values

    @property
    def _pointer_targets(self) -> Targets:
        if self._targets is None and (selection := self._selection):
            tails = {tail.name: tail.data + bytes([tail.filler]) for tail in self._tails}
            blocks = ((first, self._data[span] + tails.get(first[0], b"")) for first, span in selection.guessed_blocks)
            symbols = selection.table.symbols
            strings = find_strings(symbols, self._rom, str(self)) if symbols.c_variables else {}
            self._targets = {**find_targets(symbols, self._rom, blocks), **strings}
        return self._targets or {}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a snapshot file, whole or not at all."""
        write_atomic(path, self.dumps().encode())

    def __str__(self) -> str:
        text = self._selection.text(self._data) if self._selection else ""
        lines = [f"{path} = {format_value(value)}\n" for path, value in self._listed.items()]
        return "".join(sorted([*text.splitlines(keepends=True), *lines])) if lines else text

    def __repr__(self) -> str:
        # Every value, since syrupy's own `snapshot` fixture records and compares nothing but this text.
        return "Snapshot(\n" + "".join(f"  {line}\n" for line in str(self).splitlines()) + ")"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._selection:
            state = None, {"_targets": self._pointer_targets}  # worked out now, since the ROM is left behind
            return Snapshot, (self._selection, self._data, None, None, self._tails), state
        return Snapshot.parse, (self.dumps(),)

    def __len__(self) -> int:
        return len(self._selection.paths if self._selection else ()) + len(self._listed)

    def __iter__(self) -> Iterator[str]:
        paths = self._selection.paths if self._selection else []
        return iter(sorted([*paths, *self._listed]) if self._listed else paths)

    def get(self, path: str | int, default: Any = None) -> Any:
        if isinstance(path, int):  # with no symbols, fields are named by their address
            path = f"${path:04X}"
        if not (selection := self._selection):
            return self._listed.get(path, default)
        index = selection.indices.get(path)
        if index is None and isinstance(path, str) and (field := selection.table.get(path)):
            index = selection.indices.get(path := field.path)
        return self._listed.get(path, default) if index is None else selection.value(index, self._data)

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str | int) and self.get(path) is not None

    def __getitem__(self, path: str | int) -> Value:
        value: Value | None = self.get(path)
        if value is None:
            raise UnknownNameError(f"The snapshot has no field {path!r}{did_you_mean(str(path), self) or '.'}")
        return value

    def select(self, only: Patterns = (), *, ignore: Patterns = ()) -> Snapshot:
        """The fields that match `only`, or all of them, less those that match `ignore`."""
        patterns = as_patterns(only), as_patterns(ignore)
        chosen = choose(list(self), *patterns, lambda path: did_you_mean(path, self), self._table)
        part = Snapshot(None, b"", {path: self[path] for path in sorted(chosen)}, self._origin, self._tails)
        named = chosen | set(map(str, part.values()))
        part._targets = {at: to for at, to in self._pointer_targets.items() if not named.isdisjoint(paths_of(at))}
        part._version = self._version
        return part

    def __eq__(self, other: object) -> bool:
        if type(other) is Snapshot and self._selection is other._selection is not None and self._tails == other._tails:
            return self._data == other._data
        return not self.diff(other) if isinstance(other, Mapping) else NotImplemented

    def diff(self, other: Mapping[str, Value]) -> Diff:
        """What changed from this snapshot to `other`, which may be of another build. Addresses play no part."""
        if type(other) is not Snapshot:
            other = Snapshot.of(other)
        if (selection := self._selection) and selection is other._selection and self._tails == other._tails:
            names = selection.paths
            paths = [names[index] for index in selection.capture.changed(self._data, other._data)]
            return Diff(self._exactly, other._exactly, paths)
        return self._diff_by_text(other)

    def _diff_by_text(self, other: Snapshot) -> Diff:
        old, new = self._named_like(other), other._named_like(self)
        lines = set(str(old).splitlines()).symmetric_difference(str(new).splitlines())
        paths = sorted({line.partition(" = ")[0] for line in lines})
        paths = [path for path in paths if not _same(old._underlying(path), new._underlying(path))]
        tables = [table for each in (old, new) if (table := each._table)]
        paths = without_padding(paths, tables, (old._exactly, new._exactly))
        for stored, fresh in ((old, new), (new, old)):
            if paths and stored._version == 1 and not fresh._version and (table := fresh._table):
                paths = without_newer(paths, stored._exactly, fresh._exactly, table, fresh._tails)
        if paths:
            targets = old._pointer_targets, new._pointer_targets
            paths = without_moved_pointers(paths, *targets)
            paths = [path for path in paths if not is_same_string(old._exactly(path), new._exactly(path), *targets)]
        return Diff(old._exactly, new._exactly, paths)

    def changes_since(self, earlier: Snapshot) -> str:
        """The lines of `str(self)` that `earlier` lacks, and `path = -` for each path that is gone, sorted."""
        if (selection := self._selection) and selection is earlier._selection:
            lines = selection.changed_lines(earlier._data, self._data)
            if self._tails == earlier._tails:
                return "".join(lines)
            old, new = earlier._listed, self._listed
        else:
            lines, old, new = [], dict(earlier), dict(self)
        texts = [{path: format_value(value) for path, value in each.items()} for each in (old, new)]
        lines += [f"{path} = {text}\n" for path, text in texts[1].items() - texts[0].items()]
        return "".join(sorted([*lines, *(f"{path} = -\n" for path in old.keys() - new.keys())]))

    def _named_like(self, other: Snapshot) -> Snapshot:
        """If `other` was stored when the symbols named no RAM, this one by address too, while its machine waits."""
        machine, selection = self.machine, self._selection
        if other._selection or not (machine and selection) or selection.table.layout.by_address:
            return self
        if not next(iter(other), "").startswith("$") or (machine.frame_count, machine.dots) != self.moment:
            return self
        if not selection.is_whole or selection.table.layout.text:
            return self
        by_address = _all_bytes(machine.cgb)
        return Snapshot(by_address, by_address.capture.take(machine.memory), None, self._origin)

    @property
    def _table(self) -> FieldTree | None:
        return self._selection.table if self._selection else getattr(self.machine, "fields", None)

    def _exactly(self, path: str) -> Value | None:
        """A value by its own path, and not by a label that stands for it."""
        return self.get(path) if self._selection and path in self._selection.indices else self._listed.get(path)

    def _underlying(self, path: str) -> Value | None:
        """As `_exactly`, and also a byte that was left out since random RAM began with the same value."""
        if (value := self._exactly(path)) is None and self._tails:
            name, offset = byte_of(path)
            raws = (
                tail.raw[offset - tail.start :] for tail in self._tails if tail.name == name and offset >= tail.start
            )
            return next((raw[0] for raw in raws if raw), None)
        return value


@cache
def _all_bytes(cgb: bool) -> Selection:
    """The bytes of RAM, named by their addresses."""
    from gbcore.structs.infer.labels import address_layout

    return Selection(FieldTree(Symbols(), address_layout(cgb)), (), ())


def _is_name(value: Value) -> bool:
    return isinstance(value, str | IntEnum) or (isinstance(value, Pointer) and value.label[0] != "$")


def _same(old: Value | None, new: Value | None) -> bool:
    """Names are compared as names, so that a label may move; a bare number matches whatever has that number."""
    if old is None or new is None:
        return False
    return format_value(old) == format_value(new) or (old == new and not (_is_name(old) and _is_name(new)))
