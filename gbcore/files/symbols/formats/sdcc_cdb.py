"""The `.cdb` of `sdcc --debug`, which has the types of C variables and the addresses of static ones."""

import re

from gbcore.files.symbols.data import CDeclaration, FileData
from gbcore.files.symbols.formats.rgbds_sym import statements
from gbcore.files.symbols.formats.sdcc import add_symbols
from gbcore.hardware import IO

_ADDRESS = r"(?i)L:([\w.]*\$[^:\s=;]+):([0-9a-f]{1,8})"
_SYMBOL = r"S:([^()]+)\(\{(\d{1,6})\}([^()]*)\),([A-Z]),0\b"
_STRUCT = r"T:F([^$]*)\$([^\[]+)\["
_MEMBER = r"\(\{(\d{1,6})\}S:S\$(\w+)\$[^()]*\(\{(\d{1,6})\}([^()]*)\)"


def recognises(text: str) -> bool:
    return bool(re.match(r"(?:;.*\n\s*)*(?:M:\w+\s|[FSTL]:\w+\$)", text[:400].lstrip()))


def parse(lines: list[str], data: FileData) -> None:
    address, symbol, struct = map(re.compile, (_ADDRESS, _SYMBOL, _STRUCT))
    module = ""
    addresses: dict[str, int] = {}
    declared: dict[str, CDeclaration] = {}
    for number, line in statements(lines):
        if line.startswith("M:"):
            module = line[2:]
        elif match := address.fullmatch(line):
            addresses[match[1]] = int(match[2], 16)
        elif match := symbol.match(line):
            # `extern char name[]` is declared with no size, and must not replace the definition.
            if match[1] not in declared or int(match[2]) > declared[match[1]].size:
                declared[match[1]] = CDeclaration(match[1], int(match[2]), match[3], module)
            if match[4] == "I":
                declared[f"sfr {match[1]}"] = declared[match[1]]
        elif match := struct.match(line):
            data.c_structs[match[1], match[2]] = tuple(
                CDeclaration(name, int(size), spelling, match[1], int(offset))
                for offset, name, size, spelling in re.findall(_MEMBER, line)
            )
        elif line[:2] not in ("F:", "S:"):
            data.bad_lines.append(number)
    for name, label in add_symbols(addresses, data).items():
        if f"sfr {name}" in declared:  # `__sfr __at(0x90)` is an offset from $FF00
            data.labels[label] = (0, IO.start | addresses[name] & 0xFF)
        if name in declared:
            data.c_variables[label] = declared[name]
