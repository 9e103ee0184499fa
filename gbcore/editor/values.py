"""The rows of an editor's variables: registers, locals, fields and the hardware."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, partial

from gbcore.debug import Locals, Unavailable
from gbcore.debug.places import locate
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy
from gbcore.program.io_registers import IO_REGISTERS, IoRegister
from gbcore.structs.field import Field
from gbcore.structs.layout.model import Address, Array
from gbcore.structs.values import Pointer, format_value

_REGISTERS = ("A", "F", "B", "C", "D", "E", "H", "L", "AF", "BC", "DE", "HL", "SP", "PC")
_FLAGS = {"Z": "zf", "N": "nf", "H": "hf", "C": "cf"}
_COUNTS = ("frame", "cycles", "rombank", "srambank", "wrambank", "vrambank")
_SUMMARY = 80  # characters after which a struct's line is cut short


@dataclass(frozen=True)
class Row:
    """`value` is a number of `bits` bits, or else text. `expression` names it, if anything does."""

    name: str
    value: object
    bits: int = 0
    type: str = ""
    expression: str = ""
    field: Field | None = None
    place: Place | None = None
    """The memory that it is in, or points to."""
    children: Callable[[slice], Sequence["Row"]] | None = None
    items: int = 0
    """How many children it has, if it is an array."""
    read_only: bool = False

    def text(self, hex_first: bool = False) -> str:
        """An integer in both bases, and a name with its number."""
        value = self.value
        if isinstance(value, bool | float) or not isinstance(value, int):
            return format_value(value) if isinstance(value, bool) else str(value)
        stored = value & (1 << self.bits) - 1 if self.bits else value
        hexadecimal = f"{'-' * (stored < 0)}${abs(stored):0{(self.bits + 3) // 4 or (4 if abs(stored) > 0xFF else 2)}X}"
        if isinstance(value, Pointer):
            return hexadecimal if value.label.startswith("$") else f"{value.label} ({hexadecimal})"
        if isinstance(value, IntEnum):
            return f"{value.name} ({hexadecimal if hex_first else int(value)})"
        return f"{hexadecimal} ({value})" if hex_first else f"{value} ({hexadecimal})"


class Rows:
    """Makes the rows that the call `depth` further out sees. Each is read when it is made."""

    def __init__(self, gb: GameBoy, depth: int = 0) -> None:
        self._gb, self.depth = gb, depth

    def registers(self, page: slice) -> list[Row]:
        flags = partial(self._expressions, _FLAGS)
        rows = [self._register(name) for name in _REGISTERS]
        rows[1] = replace(rows[1], children=flags)
        return [*rows, *self._expressions({"IME": "ime"}, slice(None))][page]

    def _register(self, name: str) -> Row:
        value = getattr(self._gb.register_file, name)
        place = locate(self._gb, value) if len(name) == 2 else None
        return Row(name, value, 8 * len(name), f"u{8 * len(name)}", self._unhidden(name.lower()), place=place)

    def _expressions(self, names: dict[str, str], page: slice) -> list[Row]:
        texts = {name: self._unhidden(text) for name, text in names.items()}
        rows = [Row(name, self._gb.debug.evaluate(text, self.depth), expression=text) for name, text in texts.items()]
        return rows[page]

    def _unhidden(self, name: str) -> str:
        """A name of the machine's, in capitals if the program has a variable that is spelt so."""
        gb = self._gb
        return name.upper() if name in self._local_names or gb.fields.get(name) or gb.symbols.get(name) else name

    @cached_property
    def _local_names(self) -> set[str]:
        return set(self._gb.debug.locals(self.depth))

    def hardware(self, page: slice) -> list[Row]:
        gb = self._gb
        rows = [self._io(each) for each in IO_REGISTERS if gb.cgb or not each.cgb_only]
        counts = self._expressions({name: name for name in _COUNTS}, slice(None))
        return [*rows, *(replace(row, read_only=True) for row in counts)][page]

    def _io(self, register: IoRegister) -> Row:
        value, name = self._gb.memory[register.address], f"r{register.name}"
        parts = [Row(part, str(number), read_only=True) for part, number in register.decode(value).items()]
        place, children = (0, register.address.value), parts.__getitem__ if parts else None
        return Row(name, value, 8, register.purpose, name, place=place, children=children)

    def structs(self, page: slice) -> list[Row]:
        return [self._field(root, root.name, root.path) for root in self._gb.fields.roots[page]]

    def locals(self, page: slice) -> list[Row]:
        found = self._gb.debug.locals(self.depth)
        return [
            self._field(found.fields[name], name, name, found)
            if name in found.fields
            else Row(name, found[name], type=found.type_names[name], read_only=True)
            for name in list(found)[page]
        ]

    def evaluated(self, expression: str) -> Row:
        debug = self._gb.debug
        if expression.strip() in (found := debug.locals(self.depth)).fields:
            return self._field(found.fields[expression.strip()], expression, expression, found)
        if field := debug.field_of(expression, self.depth):
            return self._field(field, expression, expression, found)
        value = debug.evaluate(expression, self.depth)
        place = locate(self._gb, value) if type(value) is int and 0 <= value <= 0xFFFF else None
        if place and (label := self._gb.symbols.get(expression.strip())):
            place = label
        return Row(expression, value, expression=expression, place=place)

    def _read(self, field: Field, frame: Locals | None) -> object:
        return field.read(self._gb.memory) if frame is None else frame.read(field)

    def _field(self, field: Field, name: str, expression: str, frame: Locals | None = None) -> Row:
        row = Row(name, "", field.width, field.type_name, expression, field, (field.bank, field.address))
        if not field.is_leaf:
            items = field.type.count if isinstance(field.type, Array) else 0
            children = partial(self._parts, field, expression, frame)
            return replace(row, value=self._summary(field, frame), children=children, items=items)
        row = replace(row, value=(value := self._read(field, frame)))
        if isinstance(field.type, Address) and not isinstance(value, Unavailable):
            pointers, raw = self._gb.fields.pointers, field.raw(self._gb.memory)
            target = (frame.target(field) if frame else None) or pointers.follow(field.type, raw)
            row = replace(row, place=pointers.target(field.type, raw) or row.place)
            if target and target.members:
                return replace(row, children=partial(self._parts, target, f"(*{expression})", frame))
            if target:
                return replace(row, children=lambda page: [self._field(target, "*", f"(*{expression})", frame)][page])
        return row

    def _parts(self, field: Field, expression: str, frame: Locals | None, page: slice) -> list[Row]:
        joint = "" if isinstance(field.type, Array) else "."
        return [
            self._field(part, part.name, part.path if part.path == part.name else expression + joint + part.name, frame)
            for part in field.children[page]
        ]

    def _summary(self, field: Field, frame: Locals | None) -> str:
        text = ""
        for piece in self._pieces(field, frame):
            if len(text := text + piece) > _SUMMARY:
                return f"{text.removesuffix(piece)}…"
        return text

    def _pieces(self, field: Field, frame: Locals | None) -> Iterator[str]:
        if field.is_leaf:
            value = self._read(field, frame)
            yield format_value(value) if isinstance(value, int) else str(value)
            return
        is_array = isinstance(field.type, Array)
        yield "[" if is_array else "{"
        for index, part in enumerate(field.children):
            yield ", " * bool(index) + ("" if is_array else f"{part.name}: ")
            yield from self._pieces(part, frame)
        yield "]" if is_array else "}"
