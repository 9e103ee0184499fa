"""Compiles and checks the expressions of a layout: those of free slots, hit boxes and grids."""

from __future__ import annotations

from collections import ChainMap
from functools import lru_cache

from gbcore.core._core import Formula, Memory
from gbcore.files.text import did_you_mean
from gbcore.program.expressions.compiler import Scope
from gbcore.program.expressions.machine import machine_name
from gbcore.program.expressions.operands import Operand
from gbcore.program.expressions.syntax import Expression
from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import Array, Struct, Type
from gbcore.structs.layout.reader import blaming
from gbcore.structs.operands import FieldOperand, layout_constant


class _LayoutScope(Scope):
    """The fields of `owner`, then variables, constants and enums, then the hardware's names."""

    def __init__(self, table: Program, owner: Field | None) -> None:
        self._table = table
        self._fields = ChainMap(owner.members if owner else {}, table.variables)

    def name(self, name: str) -> Operand:
        if name in self._fields:
            return FieldOperand.of(self._fields[name], strict=True)
        if found := layout_constant(self._table, name) or machine_name(name):
            return found
        hint = did_you_mean(name, (*self._fields, *self._table.layout.constants))
        raise ValueError(f"there is no field, variable or constant {name!r}{hint}")

    def path(self, path: str) -> Operand | None:
        return None if path.partition(".")[0] in self._fields else layout_constant(self._table, path)


@lru_cache(maxsize=1 << 14)
def formula_of(expression: Expression, table: Program, owner: Field | None) -> Formula:
    return Formula(_LayoutScope(table, owner).compile(expression).number())


@lru_cache(maxsize=64)
def cells_of(expression: Expression, table: Program) -> FieldOperand:
    cells = _LayoutScope(table, None).compile(expression)
    if not isinstance(cells, FieldOperand) or not _is_grid(cells.field.type):
        raise ValueError(f"{expression.text} is not a two-dimensional array of bytes, such as u8[9][10]")
    return cells


def check_overlays(table: Program) -> None:
    """Refuse the layout if one of its expressions names something that is not there."""
    layout = table.layout
    for name, kind in layout.types.items():
        if isinstance(kind, Struct) and (kind.free or name in layout.boxes):
            owner = Field(table, None, name, kind, (0, 0))
            places = {f"boxes.{name}.{key}": each for key, each in layout.boxes.get(name, {}).items()}
            for place, expression in (places | ({f"structs.{name}._free": kind.free} if kind.free else {})).items():
                with blaming(layout.source, place):
                    formula_of(expression, table, owner)
    for name, grid in layout.grids.items():
        for key, expression in grid.items():
            with blaming(layout.source, f"grids.{name}.{key}"):
                if key == "cells":
                    cells_of(expression, table)
                else:
                    formula_of(expression, table, None)


def _is_grid(kind: Type | None) -> bool:
    return isinstance(kind, Array) and isinstance(kind.item, Array) and kind.item.item.size == 1


def is_free(field: Field, memory: Memory) -> bool:
    """Whether `field` is a struct whose `_free` condition holds."""
    condition = field.type.free if isinstance(field.type, Struct) else None
    return bool(condition and formula_of(condition, field.table, field).evaluate(memory))
