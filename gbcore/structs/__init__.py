"""A program's memory as typed fields: the layout file, live views, snapshots and the assembler's include."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gbcore.structs.diff import Change, Diff
    from gbcore.structs.field import Field
    from gbcore.structs.layout.include import rgbds_include
    from gbcore.structs.layout.reader import load_layout, parse_layout
    from gbcore.structs.overlays import Box, Grid
    from gbcore.structs.snapshot import Snapshot
    from gbcore.structs.table import FieldTable, field_table
    from gbcore.structs.values import Pointer
    from gbcore.structs.views import field_of

__all__ = [
    "Box",
    "Change",
    "Diff",
    "Field",
    "FieldTable",
    "Grid",
    "Pointer",
    "Snapshot",
    "field_of",
    "field_table",
    "load_layout",
    "parse_layout",
    "rgbds_include",
]

# Imported on first use, since a script that only runs a ROM needs none of them.
_MODULES = {
    "Box": "overlays",
    "Change": "diff",
    "Diff": "diff",
    "Field": "field",
    "FieldTable": "table",
    "Grid": "overlays",
    "Pointer": "values",
    "Snapshot": "snapshot",
    "field_of": "views",
    "field_table": "table",
    "load_layout": "layout.reader",
    "parse_layout": "layout.reader",
    "rgbds_include": "layout.include",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value
