"""The pieces that DB, DW, DL, DS and INCBIN come to."""

import re
from collections.abc import Iterator

from gbcore.program.lines.assembly import values
from gbcore.program.lines.assembly.encoding import Bytes
from gbcore.program.lines.assembly.pieces import Filled, Gap, Padding, Piece, Use
from gbcore.program.lines.assembly.statements import UNKNOWN, split

_WIDTHS = {"db": 1, "dw": 2, "dl": 4}
_ALIGN = re.compile(r"align\s*\[([^\]]*)\]", re.IGNORECASE)
_MAY_BE_TEXT = re.compile(rf'"|{UNKNOWN}|\b(?:str\w+|readfile|revchar)\s*\(', re.IGNORECASE)


def data_pieces(key: str, operands: str, use: Use, names: values.Names, maps_characters: bool) -> Iterator[Piece]:
    """`maps_characters` is whether a string may have another length in the ROM than in the source."""
    if key == "incbin":
        yield Gap()
    elif key == "ds":
        yield _space(operands, use, names)
    else:
        width = _WIDTHS[key]
        for item in split(operands) or ["?"]:
            value = values.evaluate(item, names)
            if isinstance(value, int):
                yield Filled(use, (Bytes(width, (value & 0xFFFFFFFF).to_bytes(4, "little")[:width]),))
            elif isinstance(value, str) and value.isascii() and not maps_characters:
                yield Filled(use, (Bytes(width * len(value)),))
            else:
                yield Gap() if _MAY_BE_TEXT.search(item) else Filled(use, (Bytes(width),))


def _space(operands: str, use: Use, names: values.Names) -> Piece:
    if aligned := _ALIGN.match(operands):
        bits, offset = (*split(aligned[1]), "0", "0")[:2]
        size = f"(({offset}) - @) & ((1 << ({bits})) - 1)"
    else:
        size = (split(operands) or [""])[0]

    def size_at(address: int) -> int | None:
        return values.number(size, lambda name: address if name == "@" else names(name))

    known = size_at(0)
    if known is None or ("@" in size and use.load):
        return Gap()
    return Padding(use, size_at) if "@" in size else Filled(use, (Bytes(max(0, known)),))
