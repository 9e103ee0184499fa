"""Parses the symbol files of RGBDS, WLA-DX and SDCC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

Place = tuple[int, int]
"""A bank and an address."""

BOOT_BANK = -1
_MOST_NAMESAKES = 64

NAME = r"[\w.@][^\s=;\[\]]*"
"""What a symbol may be called."""

_LABEL = re.compile(rf"(?:\$|0x)?([0-9a-f]{{1,4}}|boot):(?:\$|0x)?([0-9a-f]{{1,4}})\s+({NAME})", re.IGNORECASE)
_CONSTANT = re.compile(r"([0-9a-f]{1,8})\s+(\S+)", re.IGNORECASE)
_NOICE = re.compile(rf"DEF\s+({NAME})\s+0x([0-9a-f]{{1,8}})", re.IGNORECASE)
_WLA_SECTION = re.compile(
    r"\[(labels|symbols|definitions|(?:ram)?sections|information|breakpoints|source files|rom checksum"
    r"|addr-to-line mapping)(?: v\d+)?\]",
    re.IGNORECASE,
)
_WLA_RAM_SECTION = re.compile(r"([0-9a-f]{1,4}):[0-9a-f]+\s+([0-9a-f]{4})\s+([0-9a-f]{1,8})\b", re.IGNORECASE)
_SDCC_MAP_ENTRY = re.compile(r"(?:^|\|)\s*([0-9A-F]{4,8})\s+([\w.$]+)")
_SDCC_CONSTANT = re.compile(r"[sl]__|b_|___bank_|___mute_mask_|\.__\.")
_GBDK_AREAS = ("__SRAM", "__RAM", "__RAMBANK", "__HRAM", "_RTC_VALUE_REG")  # names for hardware, not variables
_SDCC_SCOPED = re.compile(r"(?:G|F(\w*)|L\w*\.(\w*))\$(\w+)\$")
_RGBDS_MAP_BANK = re.compile(r"[A-Z0]+ bank #(\d{1,4}):")
_RGBDS_MAP_ENTRY = re.compile(r"\$([0-9a-f]{4}) = ([\w.#@$]+)|SECTION: \$[0-9a-f]{4}-\$([0-9a-f]{4})", re.IGNORECASE)
_CDB_ADDRESS = re.compile(r"L:([\w.]*\$[^:\s=;]+):([0-9a-f]{1,8})", re.IGNORECASE)
_CDB_SYMBOL = re.compile(r"S:([^()]+)\(\{(\d{1,6})\}([^()]*)\),([A-Z]),0\b")
_CDB_STRUCT = re.compile(r"T:F([^$]*)\$([^\[]+)\[")
_CDB_MEMBER = re.compile(r"\(\{(\d{1,6})\}S:S\$(\w+)\$[^()]*\(\{(\d{1,6})\}([^()]*)\)")


@dataclass(frozen=True, slots=True)
class CDeclaration:
    """A C variable or member. `chain` is SDCC's spelling of its type, such as `DA4d,STactor:S`."""

    name: str
    size: int
    chain: str
    module: str
    offset: int = 0


@dataclass
class SymbolData:
    """What symbol files say."""

    labels: dict[str, Place] = field(default_factory=dict)
    constants: dict[str, int] = field(default_factory=dict)
    ends: set[Place] = field(default_factory=set)
    """Places at which a section is known to end."""
    c_variables: dict[str, CDeclaration] = field(default_factory=dict)
    """By label."""
    c_structs: dict[tuple[str, str], tuple[CDeclaration, ...]] = field(default_factory=dict)
    """By module and tag."""
    flat_wram: bool = False
    """Whether work RAM was linked as one piece, so that a variable may lie across $D000."""

    def linked(self, bank: int, address: int) -> Place:
        """The place that a linker means."""
        self.flat_wram |= bank == 0 and 0xD000 < address < 0xE000
        return place(bank, address)


def place(bank: int, address: int) -> Place:
    """The place with its bank as the hardware numbers it; a linker that knows no banks calls them all 0."""
    if 0x4000 <= address < 0x8000 or 0xD000 <= address < 0xE000:
        return bank or 1, address
    return (0 if address >= 0xC000 else bank), address


def is_assembler_listing(text: str) -> bool:
    """Whether this is the `.sym` that SDCC's assembler leaves beside a ROM, which has no linked addresses."""
    return text.lstrip().startswith("ASxxxx Assembler")


def is_rgbds_map(text: str) -> bool:
    """Whether this is what `rgblink -m` writes, which tells where sections end."""
    return text.startswith("SUMMARY:") or bool(_RGBDS_MAP_BANK.match(text))


def parse_symbols(text: str, data: SymbolData) -> list[int]:
    """Add a file of any of the formats to `data`, and give the numbers of the lines that were not understood."""
    lines = text.split("\n")
    head = text[:400].lstrip()
    if head.startswith(("ASxxxx Linker", "Hexadecimal")):
        entries = (match.groups() for line in lines for match in _SDCC_MAP_ENTRY.finditer(line.strip()))
        _add_sdcc({name: int(value, 16) for value, name in entries}, data)
    elif is_rgbds_map(head):
        _parse_rgbds_map(lines, data)
    elif re.match(r"(?:;.*\n\s*)*(?:M:\w+\s|[FSTL]:\w+\$)", head):
        return list(_parse_cdb(lines, data))
    else:
        return list(_parse_listing(lines, data))
    return []


def _parse_listing(lines: list[str], data: SymbolData) -> Iterator[int]:
    """RGBDS and WLA-DX `.sym`, and SDCC `.noi`: one symbol a line."""
    section = "labels"
    labels: dict[str, Place] = {}
    linked: dict[str, int] = {}
    for number, raw in enumerate(lines, 1):
        line = raw.partition(";")[0].strip()
        if not line:
            continue
        if line[0] == "[" and line[-1] == "]":
            if match := _WLA_SECTION.fullmatch(line):
                section = match[1].lower()
            else:
                section = "labels"
                yield number
        elif section == "ramsections" and (match := _WLA_RAM_SECTION.match(line)):
            data.ends.add(data.linked(int(match[1], 16), int(match[2], 16) + int(match[3], 16)))
        elif section not in ("labels", "symbols", "definitions"):
            continue
        elif match := _LABEL.fullmatch(line):
            address = int(match[2], 16)
            bank = int(match[1], 16) if match[1].lower() != "boot" else BOOT_BANK if address < 0x900 else 0
            if not match[3].startswith("RAM_USAGE_SLOT_"):
                labels[match[3]] = data.linked(bank, address)
        elif match := _NOICE.fullmatch(line):
            linked[match[1]] = int(match[2], 16)
        elif match := _CONSTANT.fullmatch(line):
            data.constants[match[2]] = int(match[1], 16)
        elif not line.startswith("LOAD "):
            yield number
    if "s__DATA" in labels or "s__CODE" in labels:  # makebin writes SDCC's constants as if they were labels
        linked |= {name: (0 if name[:3] == "l__" else bank << 16) | address for name, (bank, address) in labels.items()}
    else:
        data.labels |= labels
    _add_sdcc(linked, data)


def _add_sdcc(values: dict[str, int], data: SymbolData) -> dict[str, str]:
    """Add the symbols of SDCC's linker, and give the label that each of its debugging names became."""
    labels: dict[str, str] = {}
    for name in sorted(values, key=lambda name: (not name.startswith(("_", "G$")), name)):
        value = values[name]
        if _SDCC_CONSTANT.match(name) or name in _GBDK_AREAS:
            data.constants[name] = value
            if name.startswith("s__") and value & 0xFFF:  # where an area begins, the one before it has ended
                data.ends.add(data.linked(*divmod(value, 0x10000)))
            if name.startswith("s__") and (length := values.get("l" + name[1:])):
                data.ends.add(data.linked(*divmod(value + length, 0x10000)))
        elif "$" not in name:
            data.labels[name] = data.linked(*divmod(value, 0x10000))
        elif (scoped := _SDCC_SCOPED.match(name)) and scoped[3].startswith("__str_"):
            data.labels[f"_{scoped[1]}{scoped[3]}"] = data.linked(*divmod(value, 0x10000))  # a string literal
        elif scoped and not scoped[3].startswith("__"):
            # A static takes its module's name only where its own is taken, and always its function's.
            module, function, c_name = scoped.groups()
            label, where = f"_{function}_{c_name}" if function else f"_{c_name}", data.linked(*divmod(value, 0x10000))
            others = (f"_{module}{label}" if module else f"{label}_{number}" for number in range(2, _MOST_NAMESAKES))
            free = (each for each in chain([label], others) if data.labels.setdefault(each, where) == where)
            if found := next(free, None):
                labels[name] = found
    return labels


def _parse_rgbds_map(lines: list[str], data: SymbolData) -> None:
    bank, ends = 0, set[Place]()
    labels: dict[str, Place] = {}
    for line in map(str.strip, lines):
        if match := _RGBDS_MAP_BANK.match(line):
            bank = int(match[1])
        elif match := _RGBDS_MAP_ENTRY.match(line):
            if match[3]:
                ends.add(data.linked(bank, int(match[3], 16) + 1))
            else:
                labels[match[2]] = place(bank, int(match[1], 16))
    if not data.labels or labels == data.labels:  # else it is left from another build
        data.labels |= labels
        data.ends |= ends


def _parse_cdb(lines: list[str], data: SymbolData) -> Iterator[int]:
    module = ""
    addresses: dict[str, int] = {}
    declared: dict[str, CDeclaration] = {}
    for number, raw in enumerate(lines, 1):
        line = raw.partition(";")[0].strip()
        if line.startswith("M:"):
            module = line[2:]
        elif match := _CDB_ADDRESS.fullmatch(line):
            addresses[match[1]] = int(match[2], 16)
        elif match := _CDB_SYMBOL.match(line):
            # `extern char name[]` is declared with no size, and must not replace the definition.
            if match[1] not in declared or int(match[2]) > declared[match[1]].size:
                declared[match[1]] = CDeclaration(match[1], int(match[2]), match[3], module)
            if match[4] == "I":
                declared[f"sfr {match[1]}"] = declared[match[1]]
        elif match := _CDB_STRUCT.match(line):
            data.c_structs[match[1], match[2]] = tuple(
                CDeclaration(name, int(size), spelling, match[1], int(offset))
                for offset, name, size, spelling in _CDB_MEMBER.findall(line)
            )
        elif line and line[:2] not in ("F:", "S:"):
            yield number
    for name, label in _add_sdcc(addresses, data).items():
        if f"sfr {name}" in declared:  # `__sfr __at(0x90)` is an offset from $FF00
            data.labels[label] = (0, 0xFF00 | addresses[name] & 0xFF)
        if name in declared:
            data.c_variables[label] = declared[name]
