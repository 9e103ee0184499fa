"""A program's memory as typed fields: the layout file, live views, snapshots and the assembler's include."""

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
