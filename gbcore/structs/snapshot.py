"""The values of a program's fields at one moment, as a mapping and as sorted text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import TYPE_CHECKING, Any
from weakref import ref

from gbcore.errors import SnapshotError, UnknownNameError
from gbcore.files.text import did_you_mean, read_text
from gbcore.structs.diff import Diff
from gbcore.structs.guesses import without_padding
from gbcore.structs.selection import Patterns, Selection, as_patterns, choose
from gbcore.structs.tree import FieldTree
from gbcore.structs.values import Pointer, Value, format_value, parse_value

if TYPE_CHECKING:
    from gbcore.core import Machine

VERSION = 1
MAX_BYTES = 64 << 20
HEADER = f"# gbcore snapshot {VERSION}\n"

_HEADER = re.compile(r"\s*#\s*gbcore snapshot (\d{1,9})\b")
_LINE = re.compile(r"([^\s=]+)\s*=\s*([^\s=;]+)(?:\s*;.*|\s+#.*)?")


class Snapshot(Mapping[str, Value]):
    """Field values by path. One taken from a machine keeps the raw bytes, and decodes what is asked for."""

    __slots__ = ("_data", "_origin", "_selection", "_values")

    def __init__(
        self,
        selection: Selection | None,
        data: bytes,
        values: dict[str, Value] | None = None,
        origin: tuple[ref[Machine], int, int] | None = None,
    ) -> None:
        self._selection = selection
        self._data = data
        self._values = values
        self._origin = origin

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
        values: dict[str, Value] = {}
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if not line or line[0] in "#;":
                continue
            if not (match := _LINE.fullmatch(line)):
                raise SnapshotError(f"{source}, line {number}: expected `field = value`, not {line[:60]!r}.")
            path, spelling = match.groups()
            if path in values:
                raise SnapshotError(f"{source}, line {number}: {path} is there twice; remove one.")
            value = parse_value(spelling)
            values[path] = Pointer(value, spelling.upper()) if spelling[0] == "$" and type(value) is int else value
        return Snapshot.of(values)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Snapshot:
        """Read a snapshot file."""
        return Snapshot.parse(read_text(path, "snapshot", SnapshotError, MAX_BYTES), os.fspath(path))

    def dumps(self) -> str:
        """The text of a snapshot file: a line with the format's version, then one field a line."""
        return HEADER + str(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a snapshot file, whole or not at all."""
        from gbcore.files.disk import write_atomic

        write_atomic(path, self.dumps().encode())

    def __str__(self) -> str:
        if self._selection:
            return self._selection.text(self._data)
        return "".join(f"{path} = {format_value(value)}\n" for path, value in self.items())

    def __repr__(self) -> str:
        # Every value, since syrupy's own `snapshot` fixture records and compares nothing but this text.
        return "Snapshot(\n" + "".join(f"  {line}\n" for line in str(self).splitlines()) + ")"

    def __reduce__(self) -> tuple[Any, ...]:
        return (Snapshot, (self._selection, self._data)) if self._selection else (Snapshot.parse, (str(self),))

    def __len__(self) -> int:
        return len(self._selection.paths if self._selection else self._values or ())

    def __iter__(self) -> Iterator[str]:
        return iter(self._selection.paths if self._selection else self._values or ())

    def get(self, path: str | int, default: Any = None) -> Any:
        if isinstance(path, int):  # with no symbols, fields are named by their address
            path = f"${path:04X}"
        if not (selection := self._selection):
            return (self._values or {}).get(path, default)
        index = selection.indices.get(path)
        if index is None and isinstance(path, str) and (field := selection.table.get(path)):
            index = selection.indices.get(field.path)
        return default if index is None else selection.value(index, self._data)

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str | int) and self.get(path) is not None

    def __getitem__(self, path: str | int) -> Value:
        value: Value | None = self.get(path)
        if value is None:
            raise UnknownNameError(f"The snapshot has no field {path!r}{did_you_mean(str(path), self) or '.'}")
        return value

    def select(self, only: Patterns = (), *, ignore: Patterns = ()) -> Snapshot:
        """The fields that match `only`, or all of them, less those that match `ignore`."""
        chosen = choose(list(self), as_patterns(only), as_patterns(ignore), lambda path: did_you_mean(path, self))
        return Snapshot(None, b"", {path: self[path] for path in sorted(chosen)}, self._origin)

    def __eq__(self, other: object) -> bool:
        if type(other) is Snapshot and (selection := self._selection) and selection is other._selection:
            return self._data == other._data
        return not self.diff(other) if isinstance(other, Mapping) else NotImplemented

    def diff(self, other: Mapping[str, Value]) -> Diff:
        """What changed from this snapshot to `other`, which may be of another build. Addresses play no part."""
        if type(other) is not Snapshot:
            other = Snapshot.of(other)
        if (selection := self._selection) and selection is other._selection:
            names = selection.paths
            paths = [names[index] for index in selection.capture.changed(self._data, other._data)]
            return Diff(self._exactly, other._exactly, paths)
        lines = set(str(self).splitlines()).symmetric_difference(str(other).splitlines())
        paths = sorted({line.partition(" = ")[0] for line in lines})
        paths = [path for path in paths if not _same(self._exactly(path), other._exactly(path))]
        tables = [table for each in (self, other) if (table := each._table)]
        return Diff(self._exactly, other._exactly, without_padding(paths, tables, (self._exactly, other._exactly)))

    @property
    def _table(self) -> FieldTree | None:
        return self._selection.table if self._selection else getattr(self.machine, "fields", None)

    def _exactly(self, path: str) -> Value | None:
        """A value by its own path, and not by a label that stands for it."""
        return None if self._selection and path not in self._selection.indices else self.get(path)


def _is_name(value: Value) -> bool:
    return isinstance(value, str | IntEnum) or (isinstance(value, Pointer) and value.label[0] != "$")


def _same(old: Value | None, new: Value | None) -> bool:
    """Names are compared as names, so that a label may move; a bare number matches whatever has that number."""
    if old is None or new is None:
        return False
    return format_value(old) == format_value(new) or (old == new and not (_is_name(old) and _is_name(new)))
