"""Every field of a program, placed by its symbols and shared by the machines that run it."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from gbcore.files.symbols.table import Symbols
from gbcore.structs.conflicts import check_conflicts
from gbcore.structs.field import Field
from gbcore.structs.formulas import check_overlays, is_free
from gbcore.structs.games import is_built_in
from gbcore.structs.layout.model import Layout
from gbcore.structs.tree import FieldTree

if TYPE_CHECKING:
    from gbcore.core._core import Machine, Memory
    from gbcore.structs.overlays import Box, Grid
    from gbcore.structs.selection import Patterns, Selection
    from gbcore.structs.snapshot import Snapshot
    from gbcore.structs.taking import Taker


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
        if not (layout and layout.variables):
            from gbcore.structs.infer.labels import address_layout, infer_layout

            if not (layout := infer_layout(symbols)).variables:
                layout = address_layout(cgb)
        super().__init__(symbols, layout)
        if layout.text:
            check_conflicts(self)
        check_overlays(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return field_table, self._arguments

    def __deepcopy__(self, memo: object) -> FieldTable:
        return self

    def get(self, path: str) -> Field | None:
        return super().get(path) or (self._bytes.get(path) if self._bytes else None)

    def is_free(self, field: Field, memory: Memory) -> bool:
        """Whether `field` is a struct whose `_free` condition holds."""
        return is_free(field, memory)

    @cached_property
    def _boxed(self) -> list[Field]:
        declared = self.layout.boxes
        return [field for field in self.walk() if field.members and field.type_name in declared] if declared else []

    def boxes(self, memory: Memory) -> list[Box]:
        """The hit boxes that are on the screen now."""
        from gbcore.structs.overlays import box_of

        return [box for field in self._boxed if (box := box_of(field, memory))]

    def grids(self, memory: Memory) -> list[Grid]:
        """The grids that are on the screen now."""
        from gbcore.structs.overlays import grid_of

        return [grid for name in self.layout.grids if (grid := grid_of(self, name, memory))]

    def view(self, memory: Memory) -> Any:
        """The variables as live, writable attributes: `gb.structs`."""
        from gbcore.structs.views import root_view

        return root_view(self, memory)

    def taker(self, noise: Memory | None = None, rom: bytes = b"") -> Taker:
        """What takes snapshots of these fields. `noise` is the memory at power-on, if that was random."""
        from gbcore.structs.taking import Taker

        return Taker(self, self._bytes, noise, rom)

    def selection(self, only: Patterns, ignore: Patterns) -> Selection:
        """The leaves that a snapshot with these patterns holds."""
        return self.taker().selection(only, ignore)

    def snapshot(self, machine: Machine, only: Patterns = (), ignore: Patterns = ()) -> Snapshot:
        """The fields' values now."""
        return self.taker().take(machine, only, ignore)
