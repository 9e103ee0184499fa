"""Every field of a program, placed by its symbols and shared by the machines that run it."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any
from weakref import ref

from gbcore.files.symbols.table import Symbols
from gbcore.structs import overlays
from gbcore.structs.conflicts import check_conflicts
from gbcore.structs.field import Field
from gbcore.structs.games import is_built_in
from gbcore.structs.infer.labels import address_layout, infer_layout
from gbcore.structs.layout.model import (
    Layout,
)
from gbcore.structs.selection import Patterns, Selection, as_patterns, select
from gbcore.structs.snapshot import Snapshot
from gbcore.structs.tree import FieldTree
from gbcore.structs.views import root_view

if TYPE_CHECKING:
    from gbcore.core._core import Machine, Memory


def field_table(symbols: Symbols, layout: Layout | None = None, cgb: bool = False) -> FieldTable:
    """The variables that `layout` declares; with none, the RAM labels; with none of those, the bytes of RAM."""
    return _shared(symbols, layout, cgb and (not (layout and layout.variables) or is_built_in(layout)))


@lru_cache(maxsize=8)
def _shared(symbols: Symbols, layout: Layout | None, cgb: bool) -> FieldTable:
    return FieldTable(symbols, layout, cgb)


class FieldTable(FieldTree):
    """A tree of fields, found by path or label. It holds no machine: whatever reads takes a `memory`."""

    def __init__(self, symbols: Symbols, layout: Layout | None, cgb: bool) -> None:
        self._arguments = (symbols, layout, cgb)
        self._bytes = field_table(symbols, None, cgb) if is_built_in(layout) else None
        """All of RAM by address, which snapshots go on holding where a built-in layout names a little of it."""
        if not (layout and layout.variables) and not (layout := infer_layout(symbols)).variables:
            layout = address_layout(cgb)
        super().__init__(symbols, layout)
        if layout.text:
            check_conflicts(self)
        overlays.check_overlays(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return field_table, self._arguments

    def __deepcopy__(self, memo: object) -> FieldTable:
        return self

    def get(self, path: str) -> Field | None:
        return super().get(path) or (self._bytes.get(path) if self._bytes else None)

    def is_free(self, field: Field, memory: Memory) -> bool:
        """Whether `field` is a struct whose `_free` condition holds."""
        return overlays.is_free(field, memory)

    @cached_property
    def _boxed(self) -> list[Field]:
        declared = self.layout.boxes
        return [field for field in self.walk() if field.members and field.type_name in declared] if declared else []

    def boxes(self, memory: Memory) -> list[overlays.Box]:
        """The hit boxes that are on the screen now."""
        return [box for field in self._boxed if (box := overlays.box_of(field, memory))]

    def grids(self, memory: Memory) -> list[overlays.Grid]:
        """The grids that are on the screen now."""
        return [grid for name in self.layout.grids if (grid := overlays.grid_of(self, name, memory))]

    def view(self, memory: Memory) -> Any:
        """The variables as live, writable attributes: `gb.structs`."""
        return root_view(self, memory)

    def selection(self, only: Patterns, ignore: Patterns) -> Selection:
        """The leaves that a snapshot with these patterns holds."""
        only = as_patterns(only)
        if self._bytes and not (only and all(re.split(r"\W", each)[0] in self.variables for each in only)):
            return self._bytes.selection(only, ignore)
        return select(self, only, as_patterns(ignore))

    def snapshot(
        self,
        machine: Machine,
        only: Patterns = (),
        ignore: Patterns = (),
        noise: Memory | None = None,
        rom: bytes = b"",
    ) -> Snapshot:
        """The fields' values now: `gb.snapshot()`. `noise` is the memory at power-on, if that was random."""
        selection = self.selection(only, ignore) if only or ignore else self._whole
        tails = tuple([tail.read(machine, noise) for tail in selection.tails]) if selection.tails else ()
        origin = ref(machine), machine.frame_count, machine.dots
        return Snapshot(selection, selection.capture.take(machine.memory), None, origin, tails, rom)

    @cached_property
    def _whole(self) -> Selection:
        return self.selection((), ())
