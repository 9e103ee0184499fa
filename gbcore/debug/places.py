"""How a user names a place or a field, and what a place is called."""

import operator
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from gbcore.debug.host import Host
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place, format_place
from gbcore.files.symbols.table import Symbols
from gbcore.hardware import ROMX, Register
from gbcore.program.image import Program
from gbcore.program.lines.spans import SourceLine
from gbcore.structs.field import Field
from gbcore.structs.layout.model import NUMBERS
from gbcore.structs.table import field_table
from gbcore.structs.values import parse_value, split_offset

Where: TypeAlias = str | int | Place | SourceLine
"""A label or a field's path, an address, or a bank and an address. Text may be `Main+3`, `$C000`, `02:4000`,
or for code a line such as `player.asm:42`."""

_ADDRESS = re.compile(r"(?:([0-9a-f]{1,3}):\$?|\$|0x)([0-9a-f]{1,4})", re.IGNORECASE)
_LINE = re.compile(r"(.+\.\w+):(\d+)")
_REGISTERS = {f"r{name}": int(address) for name, address in Register.__members__.items()}


def split_line(where: object) -> tuple[str, int] | None:
    """The file and the line of `player.asm:42`, or of a `SourceLine`."""
    if isinstance(where, SourceLine):
        return str(where.path), where.line
    match = _LINE.fullmatch(where.strip()) if isinstance(where, str) else None
    return (match[1], int(match[2])) if match else None


def _parse(gb: Host, where: Where) -> tuple[int | None, int]:
    """The bank, if `where` tells it, and the address."""
    if line := split_line(where):
        return gb.source_lines.resolve(*line)[1][0]
    bank, address = _parse_text(gb, where) if isinstance(where, str) else _parse_numbers(where)
    if not 0 <= address <= 0xFFFF:
        raise InvalidValueError(f"An address is from $0000 to $FFFF, not {address:#x}.")
    return bank, address


def _parse_text(gb: Host, text: str) -> tuple[int | None, int]:
    if match := _ADDRESS.fullmatch(text.strip()):
        return int(match[1], 16) if match[1] else None, int(match[2], 16)
    if not (parts := split_offset(text)):
        raise InvalidValueError(f"{text!r} is no label with a number added, such as 'Main+3'.")
    name, offset = parts
    is_register = name in _REGISTERS and not (gb.symbols.get(name) or gb.fields.get(name))
    bank, address = (0, _REGISTERS[name]) if is_register else gb.fields.lookup(name)
    return bank, address + offset


def _parse_numbers(where: Any) -> tuple[int | None, int]:
    try:
        if not isinstance(where, tuple):
            return None, operator.index(where)
        bank, address = map(operator.index, where)
    except (TypeError, ValueError):
        raise InvalidValueError(f"{where!r} is no label, address or (bank, address).") from None
    return bank, address


def locate(gb: Host, where: Where) -> Place:
    """The bank and address meant by `where`. A bare address is in the bank that is mapped now."""
    bank, address = _parse(gb, where)
    return gb.memory.bank_at(address) if bank is None else bank, address


def namesakes(gb: Host, where: Where) -> list[Place]:
    """All the places of a name that several files each give to code of their own. None for anything else."""
    if not (isinstance(where, str) and (first := gb.symbols.get(name := where.strip()))):
        return []
    places = {at for label, at in gb.symbols.namesakes if label == name}
    if debug_file := gb.source_lines.debug_file:
        places |= {function.start for function in debug_file.functions if function.name == name}
    return [first, *sorted(others)] if (others := places - {first}) else []


def code_places(gb: Host, where: Where) -> list[Place]:
    """The places at which to wait for `where`. A bare address in switchable ROM stands for it in every bank."""
    if line := split_line(where):
        return gb.source_lines.resolve(*line)[1]
    if places := namesakes(gb, where):
        return places
    bank, address = _parse(gb, where)
    if bank is None and address in ROMX:
        return [(each, address) for each in range(gb.memory.bank_count(address))]
    return [locate(gb, where)]


def here(gb: Host) -> Place:
    """The place of the next instruction."""
    return locate(gb, gb.register_file.PC)


def label_at(symbols: Symbols, bank: int, address: int) -> str:
    """The label that a place comes under, or its address if there is none."""
    found = symbols.nearest(bank, address)
    return found[0] if found else format_place(bank, address)


def data_name(gb: Host, bank: int, address: int) -> str:
    """The declared field that holds a byte, or else its nearest label."""
    declared = any(not field.guessed for field in gb.fields.around(bank, address))
    return (gb.fields if declared else gb.symbols).describe(bank, address)


def program_of(gb: Host) -> Program:
    """The machine's code and names, as `gbcore.program` reads them."""

    def variable_at(bank: int, address: int) -> str | None:
        named = not gb.fields.layout.by_address and gb.fields.around(bank, address)
        return data_name(gb, bank, address) if named else None

    return Program(gb.symbols, gb.memory, variable_at)


def find_field(gb: Host, where: Where | Field) -> Field:
    """The field meant by `where`. A label outside the layout has its size from the symbols; an address is a byte."""
    if isinstance(where, Field):
        return where
    if not isinstance(where, str) or _ADDRESS.fullmatch(where.strip()):
        place = locate(gb, where)
        return Field(gb.fields, None, format_place(*place), NUMBERS["u8"], place)
    if field := gb.fields.get(where) or field_table(gb.symbols, None, gb.cgb).get(where):
        return field
    if gb.symbols.get(where) or "+" in where or where in _REGISTERS:
        return Field(gb.fields, None, where, NUMBERS["u8"], locate(gb, where))
    return gb.fields[where]  # which refuses it, and suggests a name


def places_of(field: Field) -> Iterator[Place]:
    """The place of each of a field's bytes."""
    return ((bank, address) for bank, start, size in field.pieces for address in range(start, start + size))


def parse_number(gb: Host, text: str) -> int:
    """A number in any base, or the address of a label."""
    value = parse_value(text.strip())
    return value if isinstance(value, int) else locate(gb, text)[1]


def values_in(field: Field) -> Iterator[Field]:
    """The parts of a field that each read as one value: itself, unless it is a struct or an array."""
    if field.is_leaf or field.is_packed:
        yield field
    else:
        for child in field.children:
            yield from values_in(child)


def at_line(gb: Host, bank: int, address: int | None) -> str:
    """The end of a sentence about some code: ", at player.asm:42", or nothing where its line is not known."""
    source = None if address is None else gb.source_lines.at(bank, address)
    return f", at {source}" if source else ""
