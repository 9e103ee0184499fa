"""Takes snapshots of a machine."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import ref

from gbcore.structs.selection import Patterns, Selection, as_patterns, select
from gbcore.structs.snapshot import Snapshot
from gbcore.structs.tails import Tail
from gbcore.structs.tree import FieldTree

if TYPE_CHECKING:
    from gbcore.core._core import Machine, Memory


class Taker:
    """`all_bytes` is RAM by address, where `table` names only a little of it.

    `noise` is the memory at power-on, if that was random.
    """

    def __init__(self, table: FieldTree, all_bytes: FieldTree | None, noise: Memory | None, rom: bytes) -> None:
        self._table, self._all_bytes, self._noise, self._rom = table, all_bytes, noise, rom

    def selection(self, only: Patterns, ignore: Patterns) -> Selection:
        """The leaves that a snapshot with these patterns holds."""
        only, table = as_patterns(only), self._table
        if self._all_bytes and not (only and all(re.split(r"\W", each)[0] in table.variables for each in only)):
            table = self._all_bytes
        return select(table, only, as_patterns(ignore))

    def take(self, machine: Machine, only: Patterns, ignore: Patterns) -> Snapshot:
        """The fields' values now."""
        selection = self.selection(only, ignore) if only or ignore else self._whole
        tails = _tails(selection, machine, self._noise) if selection.tails else ()
        origin = ref(machine), machine.frame_count, machine.dots
        return Snapshot(selection, selection.capture.take(machine.memory), None, origin, tails, self._rom)

    @cached_property
    def _whole(self) -> Selection:
        return self.selection((), ())


def _tails(selection: Selection, machine: Machine, noise: Memory | None) -> tuple[Tail, ...]:
    return tuple([tail.read(machine, noise) for tail in selection.tails])
