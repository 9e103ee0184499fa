"""GBDK's `EMU_printf`."""

import re

from gbcore.core import Memory

_CONVERSION = re.compile(r"%([-+ #0]*\d{0,3}(?:\.\d{1,3})?)(hh|h|l|)([diuxXocsp%])")
_SIZES = {"hh": 1, "h": 1, "": 2, "l": 4}
_MAX_LENGTH = 1024


def read_string(memory: Memory, address: int, bank: int | None = None) -> str:
    """The text up to a zero byte."""
    data = memory.read(address, min(_MAX_LENGTH, 0x10000 - address), bank)
    return data.partition(b"\0")[0].decode(errors="replace")


def printf(memory: Memory, template: int, values: int) -> str:
    """The format at one address, filled in from the values at another. `%hd` takes a byte, and `%c` a word."""

    def convert(match: re.Match[str]) -> str:
        nonlocal values
        style, length, letter = match.groups()
        if letter == "%":
            return letter
        data = bytes(memory[(values + offset) & 0xFFFF] for offset in range(_SIZES[length]))
        values += len(data)
        number = int.from_bytes(data, "little", signed=letter in "di")
        if letter == "s":
            return f"%{style}s" % read_string(memory, number & 0xFFFF)
        return "%04X" % number if letter == "p" else f"%{style}{letter}" % (data[0] if letter == "c" else number)  # noqa: UP031

    return _CONVERSION.sub(convert, read_string(memory, template))
