"""Reads a layout file into a `Layout`, or refuses it with the field at fault."""

import copyreg
import os
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from gbcore.errors import LayoutError, UnknownNameError
from gbcore.files.symbols.data import NAME
from gbcore.files.text import did_you_mean, read_text
from gbcore.program.expressions.compiler import Scope
from gbcore.program.expressions.operands import Operand, constant_value
from gbcore.program.expressions.syntax import Expression
from gbcore.structs.layout.model import (
    MAX_FIELDS,
    NUMBERS,
    REGIONS,
    Address,
    Array,
    Layout,
    Member,
    Number,
    Struct,
    Type,
    Variable,
    enum_type,
)

VERSION = 1
MAX_BYTES = 4 << 20
MAX_DEPTH = 32

_NAME = re.compile(r"(?!__)[A-Za-z_]\w*", re.ASCII)
_LABEL = re.compile(NAME)
_TYPE = re.compile(r"(\*?)\s*(\w+)((?:\s*\[[^\[\]]+\])*)")
_BITS = re.compile(r"(\d{1,3})(?:\s*[:-]\s*(\d{1,3}))?(?:\s+(\w+))?", re.ASCII)
_SECTIONS = ("version", "constants", "enums", "structs", "variables", "boxes", "grids")
_FIELD_KEYS = ("type", "doc", "bits", "flags", "size", "target_bank", "relative_to", "big_endian")
_VARIABLE_KEYS = (*_FIELD_KEYS, "label", "at", "bank", "region", "align", "snapshot", "union")
_STRUCT_KEYS = ("_doc", "_free", "_size")
_BOX_DEFAULTS = {"x": None, "y": None, "width": None, "height": None, "speed_x": 0, "speed_y": 0, "when": 1}
_GRID_DEFAULTS = {"cells": None, "x": 0, "y": 0, "cell_width": 8, "cell_height": 8, "when": 1}


def load_layout(path: str | os.PathLike[str]) -> Layout:
    """Read a layout file."""
    return parse_layout(read_text(path, "layout", LayoutError, MAX_BYTES), os.fspath(path))


@lru_cache(maxsize=8)
def parse_layout(text: str, source: str = "layout") -> Layout:
    """Read the text of a layout file; `source` names it in errors."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = '; an address with a $ needs quotes, as in "$C000"' if re.search(r"=\s*\$", text) else ""
        raise LayoutError(f"{source} is not valid TOML: {error}{hint}.") from None
    return _Parser(document, source).parse()._replace(text=text)


copyreg.pickle(Layout, lambda layout: (parse_layout, (layout.text, layout.source)))


@contextmanager
def blaming(source: str, place: str) -> Iterator[None]:
    """Turn a bad value or an unknown name into the refusal of `place` in the layout file `source`."""
    try:
        yield
    except (ValueError, UnknownNameError) as error:
        cause = str(error)
        raise LayoutError(f"{source}: {place}: {cause}{'' if cause.endswith(('?', '.')) else '.'}") from None


def _table(value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a table, not {value!r}")
    for key in value if keys else ():
        if keys and key not in keys:
            raise ValueError(f"unknown key {key!r}{did_you_mean(key, keys) or '; the keys are ' + ', '.join(keys)}")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text in quotes, not {value!r}")
    return " ".join(value.split())


def _name(value: str, pattern: re.Pattern[str] = _NAME) -> str:
    if not pattern.fullmatch(value):
        raise ValueError(f"{value!r} is not a name; use letters, digits and underscores, and begin with a letter")
    return value


def _declaration(value: object, main: str, keys: Collection[str]) -> dict[str, Any]:
    """A declaration as a table. `"text # description"` is short for `{main = "text", doc = "description"}`."""
    if isinstance(value, dict):
        return {**_table(value, keys), "doc": _text(value.get("doc", ""))}
    if isinstance(value, str):
        text, _, description = value.partition("#")
        return {main: text.strip(), "doc": _text(description)}
    return {main: value, "doc": ""}


def _required(entry: dict[str, Any], key: str) -> Any:
    if entry.get(key) is None:
        raise ValueError(f"{key!r} is missing")
    return entry[key]


def _switch(entry: dict[str, Any], key: str, default: bool) -> bool:
    if not isinstance(value := entry.get(key, default), bool):
        raise ValueError(f"{key} is true or false, not {value!r}")
    return value


def _expression(value: object) -> Expression:
    if type(value) not in (int, str):
        raise ValueError(f"expected a whole number or an expression in quotes, not {value!r}")
    return Expression(str(value))


def _add_bits(members: list[Member], new: Member) -> None:
    for old in members:
        if old.name == new.name:
            raise ValueError(f"{new.name!r} is declared twice")
        bit = max(old.shift, new.shift)
        if old.offset == new.offset and bit < min(old.shift + old.width, new.shift + new.width):
            raise ValueError(f"{new.name!r} overlaps {old.name!r} at bit {bit}")
    members.append(new)


class _Parser(Scope):
    """Resolves declarations in any order, and is the `Scope` of constant expressions."""

    def __init__(self, document: dict[str, Any], source: str) -> None:
        self.source = source
        with blaming(source, "version"):
            if type(version := document.get("version", VERSION)) is not int or version != VERSION:
                fix = "upgrade gbcore" if type(version) is int and version > VERSION else f"write version = {VERSION}"
                raise ValueError(f"this release reads version {VERSION}, not {version!r}; {fix}")
        with blaming(source, "top level"):
            _table(document, _SECTIONS)
        self.sections: dict[str, dict[str, Any]] = {}
        for section in _SECTIONS[1:]:
            with blaming(source, section):
                self.sections[section] = _table(document.get(section, {}))
        self.types: dict[str, Type] = {}
        self.constants: dict[str, int] = {}
        self.notes: dict[str, str] = {}
        self.open: list[str] = []

    def parse(self) -> Layout:
        for name in self.sections["constants"]:
            self.name(name)
        for name in (*self.sections["enums"], *self.sections["structs"]):
            with blaming(self.source, name):
                if name in NUMBERS or name == "ptr" or all(name in self.sections[s] for s in ("enums", "structs")):
                    raise ValueError("another type has this name; rename it")
                self.named_type(_name(name))
        variables = tuple(self.variable(*item) for item in self.sections["variables"].items())
        boxes, grids = self.overlays("boxes", _BOX_DEFAULTS), self.overlays("grids", _GRID_DEFAULTS)
        for name in boxes:
            if name not in (structs := self.sections["structs"]):
                with blaming(self.source, f"boxes.{name}"):
                    raise ValueError(f"there is no struct {name!r}{did_you_mean(name, structs)}")
        return Layout(self.source, variables, self.types, self.constants, self.notes, boxes, grids)

    @contextmanager
    def defining(self, place: str, cycle: str) -> Iterator[None]:
        if place in self.open:
            chain = " -> ".join(each.partition(".")[2] for each in (*self.open[self.open.index(place) :], place))
            raise ValueError(cycle.format(chain))
        if len(self.open) >= MAX_DEPTH:
            raise ValueError(f"declarations nest more than {MAX_DEPTH} deep")
        self.open.append(place)
        with blaming(self.source, place):
            yield
        self.open.pop()

    def name(self, name: str) -> Operand:
        declared = self.sections["constants"]
        if name not in declared:
            if name == "sizeof" or name in self.sections["enums"]:
                raise ValueError("write sizeof.TYPE or ENUM.VALUE to get a number")
            raise ValueError(f"there is no constant {name!r}{did_you_mean(name, declared)}")
        if name not in self.constants:
            with self.defining(f"constants.{name}", "a constant depends on itself ({})"):
                entry = _declaration(declared[name], "value", ("value", "doc"))
                self.constants[_name(name)] = self.integer(_required(entry, "value"))
                self.notes[name] = entry["doc"]
        return Operand(name, self.constants[name])

    def path(self, path: str) -> Operand | None:
        name, _, member = path.partition(".")
        if name == "sizeof":
            return Operand(path, self.named_type(member).size)
        kind = self.named_type(name) if name in self.sections["enums"] else None
        values = kind.enum.__members__ if isinstance(kind, Number) and kind.enum else {}
        if member not in values:
            raise ValueError(f"there is no enum value {member!r} here{did_you_mean(member, values)}")
        return Operand(path, int(values[member]))

    def integer(self, value: object, low: int = -(1 << 31), high: int = (1 << 32) - 1) -> int:
        number = value if type(value) is int else constant_value(self.compile(_expression(value)).number())
        if number is None:
            raise ValueError(f"{value} reads memory, so it is not a constant")
        if not low <= number <= high:
            raise ValueError(f"{value} is not between {low} and {high}")
        return number

    def named_type(self, name: str) -> Type:
        self.check_type_name(name)
        if name == "ptr":
            return Address(name)
        if name in NUMBERS:
            return NUMBERS[name]
        if name not in self.types:
            if name in self.sections["enums"]:
                with self.defining(f"enums.{name}", "an enum depends on itself ({})"):
                    self.types[name] = self.enum(name, self.sections["enums"][name])
            else:
                with self.defining(f"structs.{name}", "a struct contains itself ({}); use a pointer"):
                    self.types[name] = self.struct(name, _table(self.sections["structs"][name]))
        return self.types[name]

    def check_type_name(self, name: str) -> None:
        groups = (NUMBERS, ("ptr",), self.sections["enums"], self.sections["structs"])
        if not any(name in group for group in groups):
            raise ValueError(f"unknown type {name!r}{did_you_mean(name, [each for g in groups for each in g])}")

    def numbered(self, names: object) -> dict[str, dict[str, Any]]:
        """A list of names as declarations whose values count from 0."""
        if not isinstance(names, list):
            raise ValueError(f"expected a list of names, not {names!r}")
        entries: dict[str, dict[str, Any]] = {}
        for index, text in enumerate(names):
            entry = _declaration(_text(text), "name", ())
            if entry["name"] in entries:
                raise ValueError(f"{entry['name']!r} is listed twice")
            entries[entry["name"]] = {"value": index, "doc": entry["doc"]}
        return entries

    def enum(self, name: str, declared: object) -> Number:
        entries: dict[str, Any] = dict(declared if isinstance(declared, dict) else self.numbered(declared))
        self.notes[name] = _text(entries.pop("_doc", ""))
        values = {}
        for key, value in entries.items():
            with blaming(self.source, f"enums.{name}.{key}"):
                if key.startswith("_") or key == "mro":
                    raise ValueError("Python's enums reserve this name; choose another")
                entry = _declaration(value, "value", ("value", "doc"))
                values[_name(key)] = self.integer(_required(entry, "value"), high=(1 << 31) - 1)
                self.notes[f"{name}.{key}"] = entry["doc"]
        if not values:
            raise ValueError("an enum needs at least one value")
        return enum_type(name, values)

    def struct(self, name: str, table: dict[str, Any]) -> Struct:
        members: list[Member] = []
        offset = size = 0
        for key, value in table.items():
            if key in _STRUCT_KEYS:
                continue
            with blaming(self.source, f"structs.{name}.{key}"):
                if key.startswith("_") and not isinstance(value, dict):
                    _table({key: value}, _STRUCT_KEYS)
                entry = _declaration(value, "type", (*_FIELD_KEYS, "offset"))
                offset = self.integer(entry.get("offset", offset), 0, 0x7FFF)
                if isinstance(entry.get("bits"), int | str):  # the field is itself a bit-field, as in C
                    storage = self.storage(self.named_type(_text(entry.get("type", "u8"))))
                    bits = self.bit_field(key, _declaration(entry["bits"], "at", ()), storage)
                    _add_bits(members, bits._replace(offset=offset, description=entry["doc"] or bits.description))
                else:
                    members.append(Member(_name(key), self.field_type(entry), offset, entry["doc"]))
                offset += members[-1].type.size
                size = max(size, offset)
        if not members:
            raise ValueError("a struct needs at least one field")
        if "_size" in table:
            needed, size = size, self.integer(table["_size"], 1, 0x8000)
            if size < needed:
                raise ValueError(f"its fields take {needed} bytes, more than its _size of {size}")
        free = _expression(table["_free"]) if "_free" in table else None
        struct = Struct(name, size, tuple(members), _text(table.get("_doc", "")), free)
        if struct.depth > MAX_DEPTH or struct.leaf_count > MAX_FIELDS:
            raise ValueError(f"a struct may have {MAX_FIELDS:,} fields, nested {MAX_DEPTH} deep")
        return struct

    def field_type(self, entry: dict[str, Any]) -> Type:
        packed = "bits" in entry or "flags" in entry
        text = _text(entry.get("type", "u8") if packed else _required(entry, "type"))
        if not (match := _TYPE.fullmatch(text)):
            raise ValueError(f"{text!r} is not a type such as u8, tear[10] or *sheet")
        star, name, counts = match.groups()
        self.check_type_name(name)
        result = Address(f"*{name}", target=name) if star else self.named_type(name)
        if isinstance(result, Address):
            result = self.pointer(result, entry)
        elif "big_endian" in entry:
            raise ValueError(f"'big_endian' is for pointers, not for {name}; an integer is spelt u16be")
        elif "size" in entry and isinstance(result, Number) and result.enum:
            result = result._replace(size=self.integer(entry["size"], result.size, 4))
        elif misplaced := [key for key in ("size", "target_bank", "relative_to") if key in entry]:
            raise ValueError(f"{misplaced[0]!r} does not apply to {name}")
        if packed:
            result = self.packed(self.storage(result), entry)
        dimensions = re.findall(r"\[(.*?)\]", counts)
        if len(dimensions) > 4:
            raise ValueError("an array has at most four dimensions")
        for count in reversed(dimensions):
            result = Array(result, self.integer(count, 1, 0x8000))
        return result

    def pointer(self, pointer: Address, entry: dict[str, Any]) -> Address:
        bank = entry.get("target_bank")
        is_name = isinstance(bank, str) and _NAME.match(bank) and _LABEL.fullmatch(bank)
        is_label = is_name and bank not in self.sections["constants"]
        if bank is not None and not is_label:
            bank = self.integer(bank, 0, 511)
        base = _text(entry["relative_to"]) if "relative_to" in entry else None
        size = self.integer(entry.get("size", 2), 1, 2)
        if size == 1 and base is None:
            raise ValueError("a one-byte pointer needs relative_to")
        return pointer._replace(size=size, bank=bank, relative_to=base, big_endian=_switch(entry, "big_endian", False))

    def storage(self, kind: Type) -> Number:
        if not isinstance(kind, Number) or kind.enum or kind.flag or kind.real:
            raise ValueError(f"bits are cut from an integer such as u8 or u16, not from {kind.name}")
        return kind

    def packed(self, storage: Number, entry: dict[str, Any]) -> Struct:
        flags, declared = entry.get("flags", []), {}
        if isinstance(flags, str):
            if not isinstance(kind := self.named_type(flags), Number) or not kind.enum:
                raise ValueError(f"flags takes an enum or a list of names, not {flags}")
            for key, bit in kind.enum.__members__.items():
                declared[key] = {"at": int(bit), "doc": self.notes[f"{flags}.{key}"]}
        else:
            declared = {key: {"at": flag["value"], "doc": flag["doc"]} for key, flag in self.numbered(flags).items()}
        members: list[Member] = []
        for key, value in (*declared.items(), *_table(entry.get("bits", {})).items()):
            _add_bits(members, self.bit_field(key, _declaration(value, "at", ("at", "doc")), storage))
        if not members:
            raise ValueError("name at least one bit")
        return Struct(storage.name, storage.size, tuple(members), packed=True)

    def bit_field(self, name: str, entry: dict[str, Any], storage: Number) -> Member:
        if not (match := _BITS.fullmatch(text := str(_required(entry, "at")).strip())):
            raise ValueError(f"{name} = {text!r} is not a bit or a range such as 7, '5:3' or '5:3 signed'")
        low, high = sorted((int(match[1]), int(match[2] or match[1])))
        width, kind = high - low + 1, match[3] or ("unsigned" if match[2] else "bool")
        if high >= 8 * storage.size:
            raise ValueError(f"{name!r} uses bit {high}, but a {storage.name} ends at bit {8 * storage.size - 1}")
        if kind in ("signed", "unsigned", "bool"):
            spelling = kind if kind == "bool" else f"{'i' if kind == 'signed' else 'u'}{width}"
            number = Number(spelling, storage.size, kind == "signed", storage.big_endian, flag=kind == "bool")
        elif kind in self.sections["enums"] and isinstance(enum := self.named_type(kind), Number):
            number = enum._replace(size=storage.size, big_endian=storage.big_endian)
            if (largest := max(enum.enum or ())) >> (width - enum.signed) > 0:
                raise ValueError(f"{name!r} has {width} bits, too few for {kind}.{largest.name}")
        else:
            kinds = ("signed", "unsigned", "bool", *self.sections["enums"])
            raise ValueError(f"{name!r} has the unknown type {kind!r}{did_you_mean(kind, kinds)}")
        return Member(_name(name), number, 0, entry["doc"], low, width)

    def variable(self, name: str, declared: object) -> Variable:
        with blaming(self.source, f"variables.{name}"):
            entry = _declaration(declared, "type", _VARIABLE_KEYS)
            if guessed := isinstance(spelt := entry.get("type"), str) and spelt.rstrip().endswith("?"):
                entry["type"] = entry["type"].rstrip()[:-1]
            kind, region = self.field_type(entry), _text(entry.get("region", "")).lower()
            if region and region not in REGIONS:
                raise ValueError(f"unknown region {region!r}; the regions are {', '.join(REGIONS)}")
            switches = _switch(entry, "snapshot", True), guessed, _switch(entry, "union", False)
            align = self.integer(entry.get("align", 1), 1, 0x2000)
            if align & (align - 1):
                raise ValueError(f"align is a number of bytes and a power of two, not {align}")
            label = _name(_text(entry.get("label", name)), _LABEL)
            address = self.integer(entry["at"], 0, 0xFFFF) if "at" in entry else None
            bank = self.integer(entry["bank"], 0, 511) if "bank" in entry else None
            variable = Variable(_name(name), kind, label, address, bank, region or None, align, entry["doc"], *switches)
            if address is not None:
                variable.check_fits(address)
            elif region:
                variable.check_fits(REGIONS[region].start)
            return variable

    def overlays(self, section: str, defaults: dict[str, int | None]) -> dict[str, dict[str, Expression]]:
        result: dict[str, dict[str, Expression]] = {}
        for name, table in self.sections[section].items():
            with blaming(self.source, f"{section}.{name}"):
                entry = defaults | _table(table, defaults)
                result[name] = {key: _expression(_required(entry, key)) for key in entry}
        return result
