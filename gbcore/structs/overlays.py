"""Evaluates what a layout says about the picture: free slots, hit boxes, speeds and grids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gbcore.files.text import did_you_mean
from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import Address, Array, Number, Struct, Type
from gbcore.structs.layout.reader import blaming

if TYPE_CHECKING:
    from gbcore.core._core import Memory

_BOX_KEYS = ("x", "y", "width", "height", "speed_x", "speed_y")
_GRID_KEYS = ("x", "y", "cell_width", "cell_height")


@dataclass(frozen=True, slots=True)
class Box:
    """The hit box of the struct `field`, in screen pixels, and its speed in the game's own unit."""

    field: Field
    x: int
    y: int
    width: int
    height: int
    speed_x: int
    speed_y: int


@dataclass(frozen=True, slots=True)
class Grid:
    """The two-dimensional array `field`, laid over the screen."""

    name: str
    field: Field
    x: int
    y: int
    cell_width: int
    cell_height: int
    rows: list[list[int]]


class FieldScope:
    """The names that an expression sees: the fields of `owner`, then variables, constants and enums.

    With no memory, every field is 0, which serves to check the names.
    """

    def __init__(self, table: Program, owner: Field | None, memory: Memory | None) -> None:
        self.table = table
        self.members = owner.members if owner else {}
        self.memory = memory

    def name(self, name: str) -> Any:
        layout = self.table.layout
        for group in (self.members, self.table.variables, layout.constants, layout.types):
            if name in group:
                return group[name]
        if name == "sizeof":
            return name
        hint = did_you_mean(name, (*self.members, *self.table.variables, *layout.constants))
        raise ValueError(f"there is no field, variable or constant {name!r}{hint}")

    def member(self, parent: Any, name: str) -> Any:
        names: Any = {}
        if isinstance(parent, Field):
            if isinstance(kind := parent.type, Address) and (target := self.table.named_type(kind.target)):
                found = self.table.pointers.follow(kind, self.number(parent))
                parent = found or Field(self.table, None, parent.path, target, (0, 0))
            names = parent.members
        elif isinstance(parent, Number) and parent.enum:
            names = parent.enum.__members__
        elif parent == "sizeof" and (sized := self.table.named_type(name)):
            return sized.size
        if name not in names:
            raise ValueError(f"{getattr(parent, 'name', parent)} has no member {name!r}{did_you_mean(name, names)}")
        return names[name]

    def item(self, parent: Any, index: int) -> Field:
        if not isinstance(parent, Field) or not isinstance(parent.type, Array):
            raise ValueError(f"{getattr(parent, 'name', parent)} is not an array")
        return parent.children[min(max(index, 0), parent.type.count - 1)]

    def number(self, value: Any) -> int:
        if not isinstance(value, Field) or not (value.is_leaf or value.is_packed):
            raise ValueError(f"{getattr(value, 'name', value)} is not a number; name one of its parts")
        if self.memory is None:
            return 0
        number = value.raw(self.memory) if value.is_pointer else value.read(self.memory)
        return int(number) if isinstance(number, int) or abs(float(number)) < 1e18 else 0


def check_overlays(table: Program) -> None:
    """Refuse the layout if one of its expressions names something that is not there."""
    layout = table.layout
    for name, kind in layout.types.items():
        if isinstance(kind, Struct) and (kind.free or name in layout.boxes):
            scope = FieldScope(table, Field(table, None, name, kind, (0, 0)), None)
            places = {f"boxes.{name}.{key}": each for key, each in layout.boxes.get(name, {}).items()}
            for place, expression in (places | ({f"structs.{name}._free": kind.free} if kind.free else {})).items():
                with blaming(layout.source, place):
                    expression.evaluate(scope)
    scope = FieldScope(table, None, None)
    for name, grid in layout.grids.items():
        for key, expression in grid.items():
            with blaming(layout.source, f"grids.{name}.{key}"):
                if key != "cells":
                    expression.evaluate(scope)
                elif not _is_grid(getattr(expression.locate(scope), "type", None)):
                    raise ValueError(f"{expression.text} is not a two-dimensional array of bytes, such as u8[9][10]")


def _is_grid(kind: Type | None) -> bool:
    return isinstance(kind, Array) and isinstance(kind.item, Array) and kind.item.item.size == 1


def is_free(field: Field, memory: Memory) -> bool:
    """Whether `field` is a struct whose `_free` condition holds."""
    condition = field.type.free if isinstance(field.type, Struct) else None
    return bool(condition and condition.evaluate(FieldScope(field.table, field, memory)))


def box_of(field: Field, memory: Memory) -> Box | None:
    """The hit box of a struct that declares one, unless it is free or hidden."""
    box, scope = field.table.layout.boxes[field.type_name], FieldScope(field.table, field, memory)
    if is_free(field, memory) or not box["when"].evaluate(scope):
        return None
    return Box(field, *[int(box[key].evaluate(scope)) for key in _BOX_KEYS])


def grid_of(table: Program, name: str, memory: Memory) -> Grid | None:
    """The grid of that name, unless it is hidden."""
    grid, scope = table.layout.grids[name], FieldScope(table, None, memory)
    if not grid["when"].evaluate(scope):
        return None
    field: Field = grid["cells"].locate(scope)
    data, columns = field.read_bytes(memory), field.children[0].size
    rows = [list(data[start : start + columns]) for start in range(0, len(data), columns)]
    x, y, cell_width, cell_height = (int(grid[key].evaluate(scope)) for key in _GRID_KEYS)
    return Grid(name, field, x, y, cell_width, cell_height, rows)
