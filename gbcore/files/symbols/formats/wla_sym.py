"""The `.sym` of WLA-DX: labels alone from `wlalink -s`, and headed sections from `wlalink -S`."""

import re

from gbcore.files.symbols.data import NAME, FileData
from gbcore.files.symbols.formats.rgbds_sym import add_symbol, statements
from gbcore.hardware import ROM

_HEADING = (
    r"(?i)\[(labels|symbols|definitions|(?:ram)?sections|information|breakpoints|source files|rom checksum"
    r"|addr-to-line mapping)(?: v\d+)?\]"
)
_RAM_SECTION = r"(?i)([0-9a-f]{1,4}):[0-9a-f]+\s+([0-9a-f]{4})\s+([0-9a-f]{1,8})\b"
_CHECKSUM = r"(?i)[0-9a-f]{8}"


def recognises(text: str) -> bool:
    return "created with wlalink" in text[:400] or ("[" in text and bool(re.search(_HEADING, text)))


def parse(lines: list[str], data: FileData) -> None:
    section = "labels"
    for number, line in statements(lines):
        if line[0] == "[" and line[-1] == "]":
            if match := re.fullmatch(_HEADING, line):
                section = match[1].lower()
            else:
                section = "labels"
                data.bad_lines.append(number)
        elif section in ("labels", "symbols", "definitions"):
            if "RAM_USAGE_SLOT_" not in line:
                add_symbol(number, line, data)
        elif section == "ramsections" and (match := re.match(_RAM_SECTION, line)):
            data.ends.add(data.linked(int(match[1], 16), int(match[2], 16) + int(match[3], 16)))
        elif section == "rom checksum" and re.fullmatch(_CHECKSUM, line):
            data.rom_crc = int(line, 16)
    _take_enums(data)


def _take_enums(data: FileData) -> None:
    """`.ENUM $C000 EXPORT` makes variables that are listed as definitions. Unlike other numbers, each has a size."""
    for name, value in list(data.constants.items()):
        sized = f"_sizeof_{name}" in data.constants and name not in data.labels
        if sized and ROM.stop <= value <= 0xFFFF and re.fullmatch(NAME, name):
            data.define(name, 0, data.constants.pop(name))
