"""The `.map` of SDCC's linker, which lists the symbols of each area."""

import re

from gbcore.files.symbols.data import FileData
from gbcore.files.symbols.formats.sdcc import add_symbols

_ENTRY = re.compile(r"(?:^|\|)\s*([0-9A-F]{4,8})\s+([\w.$]+)")


def recognises(text: str) -> bool:
    return text[:400].lstrip().startswith(("ASxxxx Linker", "Hexadecimal"))


def parse(lines: list[str], data: FileData) -> None:
    entries = (match.groups() for line in lines for match in _ENTRY.finditer(line.strip()))
    add_symbols({name: int(value, 16) for value, name in entries}, data)
