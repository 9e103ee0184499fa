"""Fields and constants as the operands of expressions."""

from __future__ import annotations

from collections.abc import Mapping

from gbcore.core._core import Formula, Memory
from gbcore.files.symbols.places import format_place
from gbcore.files.text import did_you_mean
from gbcore.program.expressions.operands import Byte, Operand, Terms, bits, constant, constant_value, term
from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import NUMBERS, Address, Array, Number, Type


class FieldOperand(Operand):
    """A field, or with an `offset` one like it that is so many bytes further on.

    `strict` is for layouts: an index stays within its array, and only a field that is one value is a number.
    `types` are what its pointers may point to, beside the types of its table.
    """

    is_variable = True

    def __init__(
        self,
        field: Field,
        bank: int | None,
        offset: Terms = (),
        *,
        strict: bool = False,
        types: Mapping[str, Type] | None = None,
    ) -> None:
        super().__init__(field.path, (), bank)
        self.field, self._offset, self._strict, self._types = field, offset, strict, types or {}

    @classmethod
    def of(cls, field: Field, strict: bool = False) -> FieldOperand:
        return cls(field, field.home_bank, strict=strict)

    def address(self) -> Terms:
        return term("+", self._offset, self.field.address) if self._offset else constant(self.field.address)

    def locate(self, memory: Memory) -> Field:
        """The field that it is now."""
        if not self._offset:
            return self.field
        like, address = self.field, Formula(self.address()).evaluate(memory) & 0xFFFF
        where = memory.bank_at(address) if self.bank is None else self.bank, address
        for field in like.table.around(*where):
            if (field.address, field.type, field.mask) == (address, like.type, like.mask):
                return field
        return Field(like.table, None, format_place(*where), like.type, where, like.description, like.shift, like.width)

    def _bits(self) -> Terms:
        field = self.field
        if field.size > 8 or (self._strict and not (field.is_leaf or field.is_packed)):
            raise ValueError(f"{field.name} is not a number; name one of its parts")
        name = "read_big_endian" if field.order == "big" else "read"
        stored = term(name, self.address(), number=field.size, bank=self.bank)
        return stored if field.width == 8 * field.size else bits(stored, field.shift, field.width)

    def number(self) -> Terms:
        kind, unused = self.field.type, 64 - self.field.width
        if isinstance(kind, Number) and kind.real:
            return term("truncate_float", self._bits())
        if isinstance(kind, Number) and kind.flag:
            return term("choose", self._bits(), 1, 0)
        signed = isinstance(kind, Number) and kind.signed
        return term(">>", term("<<", self._bits(), unused), unused) if signed else self._bits()

    def order(self) -> Terms | None:
        real = isinstance(self.field.type, Number) and self.field.type.real and not self._strict
        return term("order_float", self._bits()) if real else None

    def _part(self, field: Field, further: Terms = ()) -> FieldOperand:
        offset = term("+", self._offset, further) if self._offset and further else self._offset or further
        return FieldOperand(field, self.bank, offset, strict=self._strict, types=self._types)

    @property
    def _target_type(self) -> Type | None:
        name = self.field.type.target if isinstance(self.field.type, Address) else None
        return self.field.table.named_type(name) or self._types.get(name or "")

    def member(self, name: str) -> Operand:
        if self._target_type:
            return self.target().member(name)
        if name not in (members := self.field.members):
            raise ValueError(f"{self.field.name} has no member {name!r}{did_you_mean(name, members)}")
        return self._part(members[name])

    def item(self, index: Terms) -> Operand:
        field, kind = self.field, self.field.type
        if not isinstance(kind, Array):
            if self._strict or not field.is_leaf:
                return super().item(index)
            if field.is_pointer:
                return self._pointed(index)
            return Byte(field.path, term("+", self.address(), index), self.bank)
        if self._strict:
            last = kind.count - 1
            index = term("choose", term("<", index, 0), 0, term("choose", term("<", last, index), last, index))
        if (known := constant_value(index)) is None:
            return self._part(field.children[0], term("*", index, kind.item.size))
        if not 0 <= known < kind.count:
            raise ValueError(f"{field.path} has the items [0] to [{kind.count - 1}]")
        return self._part(field.children[known])

    def target(self) -> Operand:
        if isinstance(self.field.type, Array):
            return self.item(constant(0))
        return self._pointed(constant(0)) if self.field.is_pointer else Byte(self.name, self.number())

    def _pointed(self, index: Terms) -> FieldOperand:
        kind, table = self.field.type, self.field.table
        assert isinstance(kind, Address)
        bank, base = table.pointers.origin(kind)
        target = self._target_type or NUMBERS["u8"]
        address = term("+", term("+", self._bits(), base), term("*", index, target.size))
        field = Field(table, None, self.field.path, target, (bank or 0, 0))
        return FieldOperand(
            field, 0 if bank is None and self._strict else bank, address, strict=self._strict, types=self._types
        )


def layout_constant(table: Program, path: str) -> Operand | None:
    """A constant of the layout, `ENUM.VALUE` or `sizeof.TYPE`."""
    name, _, member = path.partition(".")
    kind = table.layout.types.get(name)
    if not member:
        return Operand(path, table.layout.constants[name]) if name in table.layout.constants else None
    if name == "sizeof" and (sized := table.named_type(member)):
        return Operand(path, sized.size)
    if isinstance(kind, Number) and kind.enum and name not in table.variables:
        if member not in (values := kind.enum.__members__):
            raise ValueError(f"{name} has no member {member!r}{did_you_mean(member, values)}")
        return Operand(path, int(values[member]))
    return None
