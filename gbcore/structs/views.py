"""`gb.structs`: a machine's fields as live, writable attributes.

A program may give a field any name, so views have no methods or attributes of their own but Python's special ones.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from gbcore.core._core import BitField, FieldView
from gbcore.errors import FieldIndexError, InvalidValueError, UnknownFieldError
from gbcore.files.text import did_you_mean
from gbcore.structs.field import Field
from gbcore.structs.layout.model import Array, Number
from gbcore.structs.tree import FieldTree

if TYPE_CHECKING:
    from gbcore.core._core import Memory


def root_view(table: FieldTree, memory: Memory) -> Variables:
    return Variables(memory, table, 0)


def field_of(view: View) -> Field:
    """The field behind a view, which has its path, bank, address and size."""
    field: Field = view.__subject__
    return field


def _part(field: Field, memory: Memory) -> BitField | View:
    """What the compiled view keeps for a child: the way to read a leaf, or a further view."""
    kind = field.type
    if isinstance(kind, Array):
        return ArrayView(memory, field, kind.count)
    if not field.is_leaf:
        return (PackedView if field.is_packed else StructView)(memory, field, 0)
    return bit_field(field)


def bit_field(leaf: Field) -> BitField:
    """How the core reads a leaf."""
    number = leaf.type if isinstance(leaf.type, Number) else None
    return BitField(
        max(leaf.home_bank, 0),
        leaf.address,
        leaf.size,
        leaf.order == "big",
        leaf.shift,
        leaf.width,
        number is not None and number.signed,
        number is not None and number.flag,
        number is not None and number.real,
        None if number and not (number.enum or number.real) else leaf.decode,
    )


def _unknown(owner: str, name: str, names: Mapping[str, Field]) -> NoReturn:
    hint = "" if name.startswith("_ipython") or name.endswith("__") else did_you_mean(name, names)
    raise UnknownFieldError(f"{owner} has no field {name!r}{hint or '.'}")


class _Named(FieldView):
    """Children by attribute, or by a name in brackets where it is no Python identifier."""

    __slots__ = ()

    def __child__(self, name: str) -> Field:
        raise NotImplementedError

    def __part__(self, name: str) -> BitField | View:
        return _part(self.__child__(name), self.__memory__)

    def __item__(self, key: object) -> Any:
        field = self.__child__(str(key))
        return field.read(self.__memory__) if field.is_leaf else _part(field, self.__memory__)

    def __setattr__(self, name: str, value: object) -> None:
        self.__child__(name).write(self.__memory__, value)

    def __setitem__(self, name: str, value: object) -> None:
        self.__child__(str(name)).write(self.__memory__, value)

    def __reduce__(self) -> NoReturn:
        raise InvalidValueError("A view is live and cannot be copied; take gb.snapshot(), or copy the machine.")

    __iter__ = None


class Variables(_Named):
    """A program's variables. In brackets, any path or label works: `gb.structs["global_.isaac.hp"]`."""

    __slots__ = ()

    def __child__(self, name: str) -> Field:
        table: FieldTree = self.__subject__
        if not (field := table.get(name)):
            if "." in name or "[" in name:
                return table[name]
            _unknown("The program" if table.symbols.labels else "A program with no symbols", name, table.variables)
        return field

    def __contains__(self, name: str) -> bool:
        return name in self.__subject__

    def __dir__(self) -> list[str]:
        return list(self.__subject__.variables)

    def __repr__(self) -> str:
        return f"<Variables: {', '.join(self.__subject__.variables)}>"


class View(FieldView):
    """A struct or an array in a machine's memory. `bytes(view)` copies it."""

    __slots__ = ()

    def __bytes__(self) -> bytes:
        return field_of(self).read_bytes(self.__memory__)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        return field_of(self).type_name == field_of(other).type_name and bytes(self) == bytes(other)

    __reduce__ = _Named.__reduce__


class StructView(View, _Named):
    """A struct, with a field for each attribute."""

    __slots__ = ()

    def __child__(self, name: str) -> Field:
        field = field_of(self)
        return field.members.get(name) or _unknown(field.path, name, field.members)

    def __dir__(self) -> list[str]:
        return list(field_of(self).members)

    def __repr__(self) -> str:
        field = field_of(self)
        parts = (f"{name}={self[name]!r}" for name in field.members)
        return f"{'' if field.is_packed else field.type_name}({', '.join(parts)})"


class PackedView(StructView):
    """An integer cut into bit-fields. `int(view)` is the whole of it."""

    __slots__ = ()

    def __index__(self) -> int:
        return field_of(self).raw(self.__memory__)

    def __bool__(self) -> bool:
        return bool(int(self))

    def __eq__(self, other: object) -> bool:
        return int(self) == other if isinstance(other, int) else super().__eq__(other)


class ArrayView(View):
    """An array. A slice of it is a new list."""

    __slots__ = ()

    def __child__(self, key: Any) -> Field:
        field = field_of(self)
        try:
            return field.children[operator.index(key)]
        except IndexError:
            raise FieldIndexError(f"{field.path} has the items [0] to [{len(self) - 1}], not [{key}].") from None

    def __part__(self, key: int | str) -> BitField | View:
        if isinstance(key, str):
            raise UnknownFieldError(f"{field_of(self).path} is an array, with no field {key!r}; index it first.")
        return _part(self.__child__(key), self.__memory__)

    def __item__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return [self[index] for index in range(len(self))[key]]
        self.__child__(key)
        return self[operator.index(key) % len(self)]

    def __setitem__(self, key: Any, value: Any) -> None:
        field = field_of(self)
        if not isinstance(key, slice):
            return self.__child__(key).write(self.__memory__, value)
        return field.write_items(self.__memory__, field.children[key], value)

    def __setattr__(self, name: str, value: object) -> None:
        self.__part__(name)

    def __len__(self) -> int:
        return len(field_of(self).children)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | tuple | bytes) else super().__eq__(other)

    def __repr__(self) -> str:
        return repr(list(self))


Sequence.register(ArrayView)
