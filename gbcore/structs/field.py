"""A typed place in memory, and how its bits become values and text."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol

from gbcore.errors import Error, InvalidValueError
from gbcore.files.symbols.places import Place, area, format_place, place
from gbcore.files.symbols.table import Symbols
from gbcore.files.text import did_you_mean
from gbcore.structs.layout.model import NUMBERS, Address, Array, Layout, Number, Struct, Type
from gbcore.structs.values import Pointer, Value, format_value, parse_value

if TYPE_CHECKING:
    from gbcore.core._core import Memory


class PointerNames(Protocol):
    """Turns the numbers in pointers into labels, and back."""

    @property
    def decode(self) -> Callable[[Address, int], Pointer]: ...
    def encode(self, field: Field, kind: Address, value: object) -> object: ...
    def origin(self, kind: Address) -> tuple[int | None, int]: ...
    @property
    def follow(self) -> Callable[[Address, int], Field | None]: ...


class Program(Protocol):
    """What a field, and whatever reads one, needs to know of the program that it is part of."""

    symbols: Symbols
    layout: Layout
    variables: dict[str, Field]

    @property
    def pointers(self) -> PointerNames: ...
    def get(self, path: str) -> Field | None: ...
    def lookup(self, name: str) -> Place: ...
    def around(self, bank: int, address: int) -> list[Field]: ...
    def named_type(self, name: str | None) -> Type | None: ...
    def __hash__(self) -> int: ...


def pieces(bank: int, address: int, size: int) -> Iterator[tuple[int, int, int]]:
    """A run of bytes as (bank, address, size), cut where it passes into another part of the address space."""
    end = min(address + size, 0x10000)
    while address < end:
        stop = min(end, area(address).stop)
        yield *place(bank, address), stop - address
        address = stop


class Field:
    """A variable or a part of one. A leaf holds one value; any other field has `children`."""

    def __init__(
        self,
        table: Program,
        parent: Field | None,
        name: str,
        kind: Type,
        where: tuple[int, int],
        description: str = "",
        shift: int = 0,
        width: int = 0,
    ) -> None:
        self.table = table
        self.parent = parent
        self.name = name
        self.path: str = name
        if parent and not table.layout.by_address:
            self.path = parent.path + (name if isinstance(parent.type, Array) else f".{name}")
        self.type: Type = kind
        self.bank, self.address = place(where[0], where[1] & 0xFFFF)
        self.home_bank = where[0]
        """The bank of those of its bytes that are in banked memory."""
        self.size: int = kind.size
        self.shift = shift
        self.width = width or 8 * kind.size
        self.description: str = description or (kind.description if isinstance(kind, Struct) else "")
        self.guessed: bool = parent.guessed if parent else False
        """Whether the size comes from where the next label is, and not from a declaration."""
        self.is_leaf = isinstance(kind, Number | Address)
        self.is_pointer = isinstance(kind, Address)
        self.is_packed = isinstance(kind, Struct) and kind.packed
        storage = kind.members[0].type if isinstance(kind, Struct) and kind.packed else kind
        big = isinstance(storage, Number | Address) and storage.big_endian
        self.order: Literal["big", "little"] = "big" if big else "little"

    def __repr__(self) -> str:
        return f"<Field {self.path}: {self.type_name} at {format_place(self.bank, self.address)}>"

    @property
    def type_name(self) -> str:
        return self.type.name

    @property
    def mask(self) -> int:
        """Its bits, in the integer that its bytes make."""
        return ((1 << self.width) - 1) << self.shift

    @cached_property
    def children(self) -> tuple[Field, ...]:
        kind, table, bank, address = self.type, self.table, self.home_bank, self.address
        if isinstance(kind, Struct):
            return tuple(
                Field(table, self, m.name, m.type, (bank, address + m.offset), m.description, m.shift, m.width)
                for m in kind.members
            )
        if not isinstance(kind, Array):
            return ()
        places = ((bank, address + index * kind.item.size) for index in range(kind.count))
        return tuple(
            Field(table, self, format_place(*where) if table.layout.by_address else f"[{index}]", kind.item, where)
            for index, where in enumerate(places)
        )

    @cached_property
    def members(self) -> dict[str, Field]:
        """The children of a struct, by name."""
        return {child.name: child for child in self.children} if isinstance(self.type, Struct) else {}

    def leaves(self) -> Iterator[Field]:
        """The leaves at or under this field, in the order declared."""
        if self.is_leaf:
            yield self
        for child in self.children:
            yield from child.leaves()

    @cached_property
    def pieces(self) -> tuple[tuple[int, int, int], ...]:
        """Its bytes, as runs of (bank, address, size)."""
        return tuple(pieces(self.home_bank, self.address, self.size))

    def read_bytes(self, memory: Memory) -> bytes:
        """Its bytes. A bank that the machine lacks reads as $FF."""
        data = b""
        for bank, address, size in self.pieces:
            try:
                data += memory.read(address, size, bank)
            except Error:
                data += b"\xff" * size
        return data

    def unpack(self, data: bytes) -> int:
        """Its bits as an unsigned number, out of its bytes."""
        return int.from_bytes(data, self.order) >> self.shift & (1 << self.width) - 1

    def raw(self, memory: Memory) -> int:
        """Its bits as an unsigned number."""
        return self.unpack(self.read_bytes(memory))

    def read(self, memory: Memory) -> Value:
        """Its value; for a field that is not a leaf, that is `raw`."""
        return self.decode(self.unpack(self.read_bytes(memory)))

    def decode(self, raw: int) -> Value:
        """The value that these bits stand for."""
        kind = self.type
        if isinstance(kind, Number):
            if kind.flag:
                return raw != 0
            if kind.real:
                return float(struct.unpack("<f", raw.to_bytes(4, "little"))[0])
            if kind.signed and raw >> self.width - 1:
                raw -= 1 << self.width
            if kind.enum:
                return kind.enum._value2member_map_.get(raw, raw)  # type: ignore[return-value]
        elif isinstance(kind, Address):
            return self.table.pointers.decode(kind, raw)
        return raw

    def encode(self, value: object) -> int:
        """The bits that stand for a value, an enum's name or a pointer's label. Raises if it does not fit."""
        kind = self.type
        if isinstance(kind, Address):
            value = self.table.pointers.encode(self, kind, value)
        elif isinstance(kind, Number) and kind.enum and isinstance(value, str):
            if value not in (names := kind.enum.__members__):
                hint = did_you_mean(value, names) or "."
                raise InvalidValueError(f"{self.path} is a {kind.name}, which has no value {value!r}{hint}")
            value = names[value]
        elif isinstance(kind, Number) and kind.real and isinstance(value, int | float):
            try:
                return int.from_bytes(struct.pack("<f", value), "little")
            except (OverflowError, struct.error):
                raise InvalidValueError(f"{self.path} is a 32-bit float, too small for that number.") from None
        if getattr(value, "dtype", None) == "bool" and getattr(value, "ndim", 1) == 0:
            value = bool(value)
        try:
            number = operator.index(value)  # type: ignore[arg-type]
        except TypeError:
            raise InvalidValueError(f"{self.path} holds a whole number, not {value!r}.") from None
        low = -(1 << self.width - 1) if isinstance(kind, Number) and kind.signed else 0
        high = 1 if isinstance(kind, Number) and kind.flag else low + (1 << self.width) - 1
        if not low <= number <= high:
            shown = number if number.bit_length() < 200 else "that number"
            raise InvalidValueError(f"{self.path} holds {low} to {high}, so {shown} does not fit.")
        return number & (1 << self.width) - 1

    def format(self, value: Value) -> str:
        """A value as a snapshot shows it."""
        return format_value(value)

    def parse(self, text: str) -> Value:
        """The value that a person means by `text`: a number in any base, true or false, a name or a label."""
        kind, text = self.type, text.strip()
        named = isinstance(kind, Number) and kind.enum and text in kind.enum.__members__
        return self.decode(self.encode(text if named else parse_value(text)))

    def write(self, memory: Memory, value: object) -> None:
        """Set a leaf to a value, a struct from a mapping, or an array from a sequence. All or nothing."""
        self._store(memory, list(self._assignments(value)))

    def write_items(self, memory: Memory, items: Sequence[Field], values: object) -> None:
        """Set some of an array's items. All or nothing."""
        self._store(memory, list(self._item_assignments(items, values)))

    def _store(self, memory: Memory, assignments: list[tuple[Field, int]]) -> None:
        for bank, address, _ in self.pieces:
            try:
                memory.read(address, 1, bank)
            except Error:
                raise InvalidValueError(
                    f"{self.path} is at {bank:02X}:{address:04X}, which this machine lacks."
                ) from None
        for leaf, raw in assignments:
            whole = leaf.width == 8 * leaf.size
            kept = 0 if whole else int.from_bytes(leaf.read_bytes(memory), leaf.order) & ~leaf.mask
            data = iter((kept | raw << leaf.shift).to_bytes(leaf.size, leaf.order))
            for bank, start, size in leaf.pieces:
                for address in range(start, start + size):
                    memory[bank, address] = next(data)

    def _assignments(self, value: Any) -> Iterator[tuple[Field, int]]:
        source = getattr(value, "__subject__", None)  # the field behind a view
        if self.is_leaf or (self.is_packed and not isinstance(value, Mapping)):
            yield self, self.encode(value)
        elif isinstance(source, Field) and (source.type_name, source.size) == (self.type_name, self.size):
            yield self, self.unpack(bytes(value))
        elif isinstance(self.type, Array):
            yield from self._item_assignments(self.children, value)
        elif isinstance(value, Mapping):
            for name, item in value.items():
                if name not in self.members:
                    hint = did_you_mean(str(name), self.members) or "."
                    raise InvalidValueError(f"{self.path} has no field {name!r}{hint}")
                yield from self.members[name]._assignments(item)
        else:
            raise InvalidValueError(f"{self.path} is a struct; set one of its fields, or give a dict of them.")

    def _item_assignments(self, items: Sequence[Field], values: Any) -> Iterator[tuple[Field, int]]:
        if isinstance(values, str | Mapping) or not isinstance(values, Collection) or len(values) != len(items):
            raise InvalidValueError(f"{self.path} takes a sequence of {len(items)} items here.")
        for item, value in zip(items, values, strict=True):
            yield from item._assignments(value)


def byte_after(field: Field, offset: int) -> Field:
    """The field `wLast+offset`."""
    return Field(field.table, None, f"{field.path}+{offset}", NUMBERS["u8"], (field.home_bank, field.address + offset))
