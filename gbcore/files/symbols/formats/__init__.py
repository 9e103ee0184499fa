"""The formats of symbol files. A new one is a module with `recognises` and `parse`, and a row in `FORMATS`.

All are imported at every start, so patterns that only parsing needs are compiled there.
"""

from collections.abc import Callable
from typing import NamedTuple

from gbcore.files.symbols.data import FileData
from gbcore.files.symbols.formats import makebin_sym, rgbds_map, rgbds_sym, sdcc_cdb, sdcc_map, sdcc_noi, wla_sym


class Toolchain(NamedTuple):
    """An assembler or compiler, with its linker."""

    name: str
    naming_ram: str
    """What to change so that its symbols name the program's variables."""


RGBDS = Toolchain(
    "RGBDS",
    "With RGBDS, an address that EQU or RSSET gives is only a number. Reserve each variable with a label and ds, "
    "in a WRAM0 or HRAM section.",
)
WLA_DX = Toolchain("WLA-DX", "With WLA-DX, add EXPORT to each .ENUM, or use .RAMSECTION, and link with wlalink -S.")
SDCC = Toolchain("SDCC", "With SDCC, build with --debug (in GBDK, lcc -debug), which names static variables too.")


class Format(NamedTuple):
    """A kind of symbol file."""

    suffix: str
    toolchain: Toolchain
    recognises: Callable[[str], bool]
    """Whether a file with this text is of this format."""
    parse: Callable[[list[str], FileData], None]
    """Adds what the lines say."""
    adds_detail: bool = False
    """Whether it says more than the toolchain's list of labels, and so is read along with that."""


FORMATS = (
    Format(".cdb", SDCC, sdcc_cdb.recognises, sdcc_cdb.parse, adds_detail=True),
    Format(".map", SDCC, sdcc_map.recognises, sdcc_map.parse),
    Format(".map", RGBDS, rgbds_map.recognises, rgbds_map.parse, adds_detail=True),
    Format(".noi", SDCC, sdcc_noi.recognises, sdcc_noi.parse),
    Format(".sym", SDCC, makebin_sym.recognises, makebin_sym.parse),
    Format(".sym", WLA_DX, wla_sym.recognises, wla_sym.parse),
    Format(".sym", RGBDS, rgbds_sym.recognises, rgbds_sym.parse),
)
"""A file is of the first format that recognises its text. The suffix only tells where to look for one."""


def format_of(text: str) -> Format:
    """The format of a symbol file."""
    return next(each for each in FORMATS if each.recognises(text))
