"""Writes the RGBDS include file of a layout."""

import re
from collections.abc import Iterator

from gbcore.errors import LayoutError
from gbcore.structs.layout.model import Layout, Member, Number, Struct, Type, Variable, innermost, region_of

BANNER = "; Generated from a layout file: edit that file, not this one."

_SYMBOL = re.compile(r"[A-Za-z_][\w#@$]*(?:\.[\w#@$]+)?", re.ASCII)
_SECTION_TYPES = {"wram": "WRAM0", "hram": "HRAM", "sram": "SRAM", "vram": "VRAM", "oam": "OAM"}


def rgbds_include(layout: Layout) -> str:
    """The layout's constants, offsets, sizes and masks, and the macros that reserve its variables."""
    lines = [BANNER, ""]
    lines += ["IF !DEF(GBCORE_LAYOUT_INC)", "DEF GBCORE_LAYOUT_INC EQU 1"]
    owners: dict[str, str] = {}

    def claim(symbol: str, owner: str) -> str:
        if not _SYMBOL.fullmatch(symbol):
            raise LayoutError(f"{layout.source}: {owner} makes {symbol!r}, which RGBDS does not allow; rename it.")
        if owners.setdefault(symbol, owner) != owner:
            raise LayoutError(f"{layout.source}: {owners[symbol]} and {owner} both make {symbol}; rename one.")
        return symbol

    for group in _groups(layout):
        lines.append("")
        for symbol, value, owner, description in group:
            lines.append(_commented(f"DEF {claim(symbol, owner)} EQU {value}", description))

    sections = []
    for variable in layout.variables:
        region = variable.region if variable.address is None else region_of(variable.address)
        if region in ("rom", "io"):
            continue
        macro = claim(f"reserve_{variable.name}", variable.name)
        lines += ["", f"MACRO {macro}"]
        position = 0
        for label, offset, owner in sorted(_labels(variable), key=lambda each: each[1]):
            lines += [f"\tds {offset - position}"] if offset > position else []
            lines.append(f"{claim(label, owner)}::")
            position = offset
        lines += [f"\tds {variable.type.size - position}", "ENDM"]
        if region:
            sections += [f"\t{_section(variable, region)}", f"\t{macro}"]
    lines += ["", f"MACRO {claim('reserve_variables', 'the include file')}", *sections, "ENDM", "", "ENDC", ""]
    return "\n".join(lines)


_Definition = tuple[str, int | str, str, str]
"""A symbol, its value, the declaration that it comes from, and a description."""


def _commented(line: str, description: str) -> str:
    text = "".join(character for character in description if character.isprintable())
    return f"{line} ; {text}" if text else line


def _groups(layout: Layout) -> Iterator[list[_Definition]]:
    yield [(name, value, name, layout.notes[name]) for name, value in layout.constants.items()]
    for name, kind in layout.types.items():
        prefix = name.upper().rstrip("_")
        if isinstance(kind, Number) and kind.enum:
            values = kind.enum.__members__
            yield [
                *(
                    (f"{prefix}_{key.upper()}", int(value), f"{name}.{key}", layout.notes[f"{name}.{key}"])
                    for key, value in values.items()
                ),
                (f"{prefix}_COUNT", len(kind.enum), f"the length of {name}", ""),
            ]
        elif isinstance(kind, Struct):
            group: list[_Definition] = [(f"SIZEOF_{prefix}", kind.size, f"the size of {name}", kind.description)]
            for member in kind.members:
                symbol, owner = f"{prefix}_{member.name.upper()}", f"{name}.{member.name}"
                group += [(symbol, member.offset, owner, member.description), *_bits(symbol, owner, member.type)]
                group += _masks(symbol, owner, member) if member.width else ()
            yield group
    for variable in layout.variables:
        if bits := list(_bits(variable.name.upper().rstrip("_"), variable.name, variable.type)):
            yield bits


def _bits(prefix: str, parent: str, kind: Type) -> Iterator[_Definition]:
    kind = innermost(kind)
    for member in kind.members if isinstance(kind, Struct) and kind.packed else ():
        yield from _masks(f"{prefix}_{member.name.upper()}", f"{parent}.{member.name}", member)


def _masks(symbol: str, owner: str, member: Member) -> Iterator[_Definition]:
    mask = ((1 << member.width) - 1) << member.shift
    yield f"{symbol}_MASK", f"%{mask:0{8 * member.type.size}b}", owner, member.description
    if member.width == 1:
        yield f"{symbol}_BIT", member.shift, owner, ""
    else:
        yield f"{symbol}_SHIFT", member.shift, owner, ""
        yield f"{symbol}_WIDTH", member.width, owner, ""


def _labels(variable: Variable) -> Iterator[tuple[str, int, str]]:
    """Each label with its offset and path. RGBDS allows one dot, so deeper members are joined by `__`."""

    def walk(label: str, offset: int, path: str, kind: Type) -> Iterator[tuple[str, int, str]]:
        yield label, offset, path
        for member in kind.members if isinstance(kind, Struct) and not kind.packed else ():
            inner = f"{label}{'__' if '.' in label else '.'}{member.name}"
            yield from walk(inner, offset + member.offset, f"{path}.{member.name}", member.type)

    return walk(variable.label, 0, variable.name, variable.type)


def _section(variable: Variable, region: str) -> str:
    kind, bank = _SECTION_TYPES[region], variable.bank
    if region == "wram" and bank:
        kind = "WRAMX"
    address = "" if variable.address is None else f"[${variable.address:04X}]"
    options = f", BANK[{bank}]" if bank is not None and kind in ("WRAMX", "SRAM", "VRAM") else ""
    options += f", ALIGN[{variable.align.bit_length() - 1}]" if variable.align > 1 else ""
    return f'SECTION "Variable {variable.name}", {kind}{address}{options}'
