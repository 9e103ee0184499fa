"""The `.noi` of SDCC's linker: commands for the NoICE debugger, one symbol a line."""

import re

from gbcore.files.symbols.data import NAME, FileData
from gbcore.files.symbols.formats.rgbds_sym import statements
from gbcore.files.symbols.formats.sdcc import add_symbols

_DEFINITION = re.compile(rf"DEF\s+({NAME})\s+0x([0-9a-f]{{1,8}})", re.IGNORECASE)


def recognises(text: str) -> bool:
    return bool(_DEFINITION.search(text[:4096]))


def parse(lines: list[str], data: FileData) -> None:
    values: dict[str, int] = {}
    for number, line in statements(lines):
        if match := _DEFINITION.fullmatch(line):
            values[match[1]] = int(match[2], 16)
        elif not line.startswith("LOAD "):
            data.bad_lines.append(number)
    add_symbols(values, data)
