"""The fields that a snapshot holds, and where each lies in the bytes that it keeps."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeAlias

from gbcore.core._core import Capture
from gbcore.errors import InvalidValueError, UnknownNameError
from gbcore.structs.field import Field, pieces
from gbcore.structs.guesses import Byte, byte_of, is_guessed
from gbcore.structs.layout.model import Number, region_of
from gbcore.structs.tails import REST, TailReader
from gbcore.structs.tree import FieldTree
from gbcore.structs.values import Value, format_value

Patterns: TypeAlias = str | Iterable[str]
"""Paths in which `*` is any text and `?` any one character. Each stands also for all that is under it."""


def as_patterns(patterns: Patterns) -> tuple[str, ...]:
    return (patterns,) if isinstance(patterns, str) else tuple(patterns or ())


def _matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    first, *parts = (re.escape(part).replace(r"\?", ".") for part in pattern.split("*"))
    # Each `*` but the last takes the first match and keeps it, so that no pattern takes exponential time.
    middle = "".join(f"(?>.*?{part})" for part in parts[:-1])
    return re.compile(f"{first}{middle}{'.*' + parts[-1] if parts else ''}(?:$|[.+\\[])").match


def choose(
    paths: Collection[str],
    only: tuple[str, ...],
    ignore: tuple[str, ...],
    suggest: Callable[[str], str],
    table: FieldTree | None,
) -> set[str]:
    """The paths that `only` matches, or all, less those that `ignore` matches.

    Choosing nothing is a mistake, and so is a pattern that matches nothing. One of `ignore` may match any of `table`.
    """
    chosen = set() if only else set(paths)
    for pattern in only:
        if not (matches := set(filter(_matcher(pattern), paths))):
            raise UnknownNameError(f"No field matches {pattern!r}{suggest(pattern) or '.'}")
        chosen |= matches
    for pattern in ignore:
        matches = set(filter(_matcher(pattern), paths))
        if not matches and not (table and matches_any(table, pattern)):
            raise UnknownNameError(f"No field matches {pattern!r}, which is to be ignored{suggest(pattern) or '.'}")
        chosen -= matches
    if not chosen:
        cause = f"Ignoring {', '.join(map(repr, ignore))} leaves no field" if ignore else "There is no field in RAM"
        raise InvalidValueError(f"{cause}, and an empty snapshot would equal any other.")
    return chosen


def matches_any(table: FieldTree, pattern: str) -> bool:
    """Whether a pattern matches some field of a program, whether or not a snapshot holds that."""
    tails = (f"{name}{suffix}" for name in table.open_ends for suffix in (f"+{table[name].size}", REST))
    return pattern in table or any(map(_matcher(pattern), chain((leaf.path for leaf in table.leaves), tails)))


class Selection:
    """Some leaves of a table, sorted by path. Snapshots of the same fields share one."""

    def __init__(self, table: FieldTree, only: tuple[str, ...], ignore: tuple[str, ...]) -> None:
        self.table = table
        self._arguments = (only, ignore)
        self.is_whole = not (only or ignore)
        kept = (each for each in table.layout.variables if only or each.snapshot)
        roots = [table.variables[each.name] for each in kept]
        groups = [list(root.leaves()) for root in roots if region_of(root.address) != "rom"]
        hidden = set() if only else library_paths(table)
        only, ignore = (tuple(p for pattern in each for p in self._canonical(pattern)) for each in (only, ignore))
        paths = [leaf.path for group in groups for leaf in group if leaf.path not in hidden]
        chosen = choose(paths, only, ignore, table.suggest, table)
        groups = [[leaf for leaf in group if leaf.path in chosen] for group in groups]
        self._ignored = [_matcher(pattern) for pattern in ignore]
        ends = ((table[name], limit) for name, limit in table.open_ends.items())
        self.tails = [TailReader(field, limit) for field, limit in ends if [*field.leaves()][-1].path in chosen]

        runs: list[tuple[int, int, int]] = []
        offsets: dict[Field, int] = {}
        size = 0
        for group in filter(None, groups):
            first = min(group, key=lambda leaf: leaf.address)
            length = max(leaf.address + leaf.size for leaf in group) - first.address
            runs += pieces(first.home_bank, first.address, length)
            offsets |= {leaf: size + leaf.address - first.address for leaf in group}
            size += length
        self.fields = sorted(offsets, key=lambda leaf: leaf.path)
        self.paths = [leaf.path for leaf in self.fields]
        self._offsets = [offsets[leaf] for leaf in self.fields]
        masks = [leaf.mask.to_bytes(leaf.size, leaf.order) for leaf in self.fields]
        flags = [index for index, leaf in enumerate(self.fields) if _is_wide_flag(table, leaf)]
        self.capture = Capture(runs, self._offsets, masks, flags)
        self._ends = [offsets[leaf] + leaf.size for leaf in self.fields]
        self._line = lru_cache(maxsize=1 << 14)(self._make_line)
        self._latest: tuple[bytes, list[str]] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return select, (self.table, *self._arguments)

    def ignores(self, path: str) -> bool:
        """Whether a path is among those that were to be left out."""
        return any(matches(path) for matches in self._ignored)

    @cached_property
    def guessed_blocks(self) -> list[tuple[Byte, slice]]:
        """Each run of bytes that has no declared type: its first byte, and where it lies in what is kept."""
        blocks: list[tuple[Byte, slice]] = []
        spans = zip(self.fields, self._offsets, self._ends, strict=True)
        guessed = ((byte_of(field.path), start, end) for field, start, end in spans if is_guessed(field))
        for (name, offset), start, end in sorted(guessed):
            if blocks and blocks[-1][0][0] == name and blocks[-1][1].stop == start:
                blocks[-1] = blocks[-1][0], slice(blocks[-1][1].start, end)
            else:
                blocks.append(((name, offset), slice(start, end)))
        return blocks

    def _canonical(self, pattern: str) -> list[str]:
        """The patterns that a label, or the name of a block of addresses, stands for."""
        if not (field := self.table.get(pattern)):
            return [pattern]
        if self.table.layout.by_address and not field.is_leaf:
            return list({leaf.path[:-2] + "??" for leaf in field.children})
        return [field.path]

    @cached_property
    def indices(self) -> dict[str, int]:
        return {path: index for index, path in enumerate(self.paths)}

    def value(self, index: int, data: bytes) -> Value:
        field = self.fields[index]
        return field.decode(field.unpack(data[self._offsets[index] : self._ends[index]]))

    def _make_line(self, index: int, own_bytes: bytes) -> str:
        field = self.fields[index]
        return f"{field.path} = {format_value(field.decode(field.unpack(own_bytes)))}\n"

    def changed_lines(self, old: bytes, new: bytes) -> list[str]:
        """The lines of the fields that differ, with their new values."""
        line, starts, ends = self._line, self._offsets, self._ends
        return [line(index, new[starts[index] : ends[index]]) for index in self.capture.changed(old, new)]

    def text(self, data: bytes) -> str:
        """One line a field. Only the lines that differ from those of the last call are made anew."""
        if latest := self._latest:
            lines, stale = latest[1].copy(), self.capture.changed(latest[0], data)
        else:
            lines, stale = [""] * len(self.paths), list(range(len(self.paths)))
        line, starts, ends = self._line, self._offsets, self._ends
        for index in stale:
            lines[index] = line(index, data[starts[index] : ends[index]])
        self._latest = (data, lines)
        return "".join(lines)


@lru_cache(maxsize=64)
def select(table: FieldTree, only: tuple[str, ...], ignore: tuple[str, ...]) -> Selection:
    """The one selection that snapshots with these patterns share."""
    return Selection(table, only, ignore)


def library_paths(table: FieldTree) -> set[str]:
    """The addresses that a toolchain's library keeps, which a snapshot holds only if it is asked to."""
    fields = ((table.get(label), size) for label, size in table.symbols.library_pointers.items())
    guessed = ((field, size) for field, size in fields if field and is_guessed(field))
    return {leaf.path for field, size in guessed for leaf in field.leaves() if leaf.address < field.address + size}


def _is_wide_flag(table: FieldTree, field: Field) -> bool:
    """Whether several patterns of bits mean true, and no other field, as in a union, tells them apart."""
    if not (isinstance(field.type, Number) and field.type.flag and field.width > 1):
        return False
    sharing = (other for offset in range(field.size) for other in table.at(field.bank, field.address + offset))
    return all(other is field or (other.address == field.address and not other.mask & field.mask) for other in sharing)
