"""The `.sym` of WLA-DX: labels alone from `wlalink -s`, and headed sections from `wlalink -S`."""

import re

from gbcore.files.symbols.data import NAME, FileData
from gbcore.files.symbols.formats.rgbds_sym import add_symbol, statements
from gbcore.hardware import ROM

_HEADING = (
    r"\[(labels|symbols|definitions|(?:ram)?sections|information|breakpoints|source files|rom checksum"
    r"|addr-to-line mapping)(?: v\d+)?\]"
)
_SECTION = re.compile(_HEADING, re.IGNORECASE)
_RAM_SECTION = re.compile(r"([0-9a-f]{1,4}):[0-9a-f]+\s+([0-9a-f]{4})\s+([0-9a-f]{1,8})\b", re.IGNORECASE)
_CHECKSUM = re.compile(r"[0-9a-f]{8}", re.IGNORECASE)
_NAME = re.compile(NAME)


def recognises(text: str) -> bool:
    return "created with wlalink" in text[:400] or bool(_SECTION.search(text))


def parse(lines: list[str], data: FileData) -> None:
    section = "labels"
    for number, line in statements(lines):
        if line[0] == "[" and line[-1] == "]":
            if match := _SECTION.fullmatch(line):
                section = match[1].lower()
            else:
                section = "labels"
                data.bad_lines.append(number)
        elif section in ("labels", "symbols", "definitions"):
            if "RAM_USAGE_SLOT_" not in line:
                add_symbol(number, line, data)
        elif section == "ramsections" and (match := _RAM_SECTION.match(line)):
            data.ends.add(data.linked(int(match[1], 16), int(match[2], 16) + int(match[3], 16)))
        elif section == "rom checksum" and _CHECKSUM.fullmatch(line):
            data.rom_crc = int(line, 16)
    _take_enums(data)


def _take_enums(data: FileData) -> None:
    """`.ENUM $C000 EXPORT` makes variables that are listed as definitions. Unlike other numbers, each has a size."""
    for name, value in list(data.constants.items()):
        sized = f"_sizeof_{name}" in data.constants and name not in data.labels
        if sized and ROM.stop <= value <= 0xFFFF and _NAME.fullmatch(name):
            data.define(name, 0, data.constants.pop(name))
