"""What a layout lays over the picture: hit boxes, speeds and grids."""

from __future__ import annotations

from dataclasses import dataclass

from gbcore.core._core import Memory
from gbcore.structs.field import Field, Program
from gbcore.structs.formulas import cells_of, formula_of, is_free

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


def box_of(field: Field, memory: Memory) -> Box | None:
    """The hit box of a struct that declares one, unless it is free or hidden."""
    table = field.table
    box = table.layout.boxes[field.type_name]
    if is_free(field, memory) or not formula_of(box["when"], table, field).evaluate(memory):
        return None
    return Box(field, *[formula_of(box[key], table, field).evaluate(memory) for key in _BOX_KEYS])


def grid_of(table: Program, name: str, memory: Memory) -> Grid | None:
    """The grid of that name, unless it is hidden."""
    grid = table.layout.grids[name]
    if not formula_of(grid["when"], table, None).evaluate(memory):
        return None
    field = cells_of(grid["cells"], table).locate(memory)
    data, columns = field.read_bytes(memory), field.children[0].size
    rows = [list(data[start : start + columns]) for start in range(0, len(data), columns)]
    x, y, cell_width, cell_height = (formula_of(grid[key], table, None).evaluate(memory) for key in _GRID_KEYS)
    return Grid(name, field, x, y, cell_width, cell_height, rows)
