"""The fields of a program, placed by its symbols, and found by path, label or address."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from gbcore.errors import LayoutError, UnknownNameError
from gbcore.files.symbols.places import Place, format_place, place
from gbcore.files.symbols.table import Symbols
from gbcore.files.text import did_you_mean
from gbcore.structs.field import Field
from gbcore.structs.guesses import byte_after
from gbcore.structs.layout.model import (
    MAX_FIELDS,
    NUMBERS,
    Address,
    Array,
    Layout,
    Struct,
    Type,
    Variable,
    innermost,
    leaf_count,
)
from gbcore.structs.layout.reader import blaming
from gbcore.structs.pointers import Pointers

if TYPE_CHECKING:
    pass

_STEP = re.compile(r"\.([^.\[\]]+)|\[(\d{1,6})\]", re.ASCII)
_TAIL = re.compile(r"(.+)\+(\d{1,5})", re.ASCII)
_ADDRESS = re.compile(r"(?:([0-9a-f]{1,3}):|\$|0x)([0-9a-f]{4})", re.IGNORECASE)


class FieldTree:
    """The variables of a layout and all their parts."""

    def __init__(self, symbols: Symbols, layout: Layout) -> None:
        self.symbols = symbols
        self.layout = layout
        self.pointers = Pointers(self)
        self.variables = {variable.name: self._place(variable) for variable in layout.variables}
        self.roots = tuple(self.variables.values())
        if sum(leaf_count(root.type) for root in self.roots) > MAX_FIELDS:
            raise LayoutError(f"{layout.source} has more than {MAX_FIELDS:,} fields; declare fewer in a layout file.")
        self._check_pointers()

    def _place(self, variable: Variable) -> Field:
        with blaming(self.layout.source, f"variables.{variable.name}"):
            if variable.address is None:
                bank, address = self.symbols.lookup(variable.label)
                variable.check_fits(address)
            else:
                bank, address = self.symbols.get(variable.label) or (0, 0)
                bank, address = bank if address == variable.address else 0, variable.address
        where = (bank if variable.bank is None else variable.bank, address)
        root = Field(self, None, variable.name, variable.type, where, variable.description)
        root.guessed = variable.guessed
        return root

    def _check_pointers(self) -> None:
        """Refuse a pointer that names a missing label."""
        declared = {f"variables.{each.name}": each.type for each in self.layout.variables}
        for name, kind in self.layout.types.items():
            if isinstance(kind, Struct):
                declared |= {f"structs.{name}.{member.name}": member.type for member in kind.members}
        for path, kind in declared.items():
            if isinstance(pointer := innermost(kind), Address):
                with blaming(self.layout.source, path):
                    self.pointers.origin(pointer)

    def named_type(self, name: str | None) -> Type | None:
        """The type that a pointer's `target` names."""
        return Address(name) if name == "ptr" else self.layout.types.get(name or "") or NUMBERS.get(name or "")

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The paths that labels stand for."""
        return {**{each.label: each.name for each in self.layout.variables}, **self.layout.aliases}

    def get(self, path: str) -> Field | None:
        """The field with that path, label or, if there are no symbols, address."""
        if found := self._walk(path):
            return found
        if (tail := _TAIL.fullmatch(path)) and (limit := self.layout.open_ends.get(tail[1])):
            last = self[tail[1]]
            return byte_after(last, int(tail[2])) if last.address + int(tail[2]) < limit else None
        if address := _ADDRESS.fullmatch(path):
            leaves = self.at(int(address[1] or "0", 16), int(address[2], 16))
            return leaves[0] if leaves and self.layout.by_address else None
        for end in (len(path), *(step.start() for step in reversed(list(_STEP.finditer(path))))):
            if alias := self.aliases.get(path[:end]):
                return self._walk(alias + path[end:])
        return None

    def _walk(self, path: str) -> Field | None:
        start = len(_root(path))
        field = self.variables.get(path[:start])
        while field and start < len(path):
            if not (step := _STEP.match(path, start)):
                return None
            if step[1]:
                field = field.members.get(step[1])
            else:
                index = int(step[2])
                field = field.children[index] if isinstance(field.type, Array) and index < field.type.count else None
            start = step.end()
        return field

    def __contains__(self, path: str) -> bool:
        return self.get(path) is not None

    def __getitem__(self, path: str) -> Field:
        if field := self.get(path):
            return field
        raise UnknownNameError(f"There is no field {path!r}{self.suggest(path) or '.'}")

    def suggest(self, path: str) -> str:
        """The end of a sentence that offers the field nearest to a misspelt `path`."""
        for step in reversed(list(_STEP.finditer(path))):
            if parent := self.get(path[: step.start()]):
                if isinstance(parent.type, Array):
                    return f"; {parent.path} has the items [0] to [{parent.type.count - 1}]."
                return did_you_mean(path[: step.end()], [child.path for child in parent.children])
        return did_you_mean(_root(path), self.variables)

    def lookup(self, name: str) -> Place:
        """The bank and address of a label or a field."""
        if found := self.symbols.get(name):
            return found
        if field := self.get(name):
            return field.bank, field.address
        if "." in name and self.get(_root(name)):
            self[name]  # raises, with the nearest field
        return self.symbols.lookup(name)

    def walk(self) -> Iterator[Field]:
        """Every field, each before its children."""
        stack = list(reversed(self.roots))
        while stack:
            yield (field := stack.pop())
            stack += reversed(field.children)

    @cached_property
    def leaves(self) -> tuple[Field, ...]:
        return tuple(leaf for root in self.roots for leaf in root.leaves())

    @cached_property
    def _pages(self) -> dict[Place, list[Field]]:
        """The variables that have bytes in each 256-byte page."""
        pages: dict[Place, list[Field]] = {}
        for root in self.roots:
            for bank, address, size in root.pieces:
                for page in range(address >> 8, (address + size + 255) >> 8):
                    pages.setdefault((bank, page), []).append(root)
        return pages

    def around(self, bank: int, address: int) -> list[Field]:
        """The fields that hold a byte, outermost first."""
        bank, address = place(bank, address)
        found: list[Field] = []
        level: Iterable[Field] = self._pages.get((bank, address >> 8), ())
        while level := [field for field in level if 0 <= address - field.address < field.size]:
            found += level
            level = [child for field in level for child in _children_near(field, address)]
        return found

    def at(self, bank: int, address: int) -> list[Field]:
        """The leaves that have bits in a byte."""
        return [
            field
            for field in self.around(bank, address)
            if field.is_leaf and field.mask.to_bytes(field.size, field.order)[address - field.address]
        ]

    def describe(self, bank: int, address: int) -> str:
        """The innermost field with bytes of its own at a place, or else its nearest label."""
        fields = [field for field in self.around(bank, address) if not (field.parent and field.parent.is_packed)]
        if self.layout.by_address or not fields:
            return self.symbols.describe(bank, address) if self.symbols.labels else format_place(bank, address)
        offset = address - fields[-1].address
        return f"{fields[-1].path}+{offset}" if offset else fields[-1].path

    def follow(self, pointer: Field, value: int) -> Field | None:
        """What the field `pointer` points to when it holds `value`."""
        return self.pointers.follow(pointer.type, int(value)) if isinstance(pointer.type, Address) else None

    def target(self, pointer: Field, value: int) -> Place | None:
        """The bank and address that the field `pointer` points to when it holds `value`."""
        return self.pointers.target(pointer.type, int(value)) if isinstance(pointer.type, Address) else None


def _children_near(field: Field, address: int) -> tuple[Field, ...]:
    if isinstance(field.type, Array):
        return (field.children[(address - field.address) // field.type.item.size],)
    return field.children


def _root(path: str) -> str:
    return path.partition(".")[0].partition("[")[0]
