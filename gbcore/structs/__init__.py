"""A program's memory as typed fields: the layout file, live views, snapshots and the assembler's include."""

from gbcore.structs.include import rgbds_include
from gbcore.structs.layout import load_layout, parse_layout

__all__ = ["load_layout", "parse_layout", "rgbds_include"]
