"""The fields of a program, placed by its symbols, and found by path, label or address."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from gbcore.errors import LayoutError, UnknownNameError
from gbcore.files.symbols.formats import RGBDS
from gbcore.files.symbols.places import Place, area, format_place, place
from gbcore.files.symbols.table import END_SUFFIX, Symbols
from gbcore.files.text import did_you_mean
from gbcore.structs.field import Field, byte_after
from gbcore.structs.infer.extents import Extents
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
    plain_type,
    region_of,
)
from gbcore.structs.layout.reader import blaming
from gbcore.structs.pointers import Pointers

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

    @cached_property
    def extents(self) -> Extents:
        return Extents(self.symbols)

    def _place(self, variable: Variable) -> Field:
        kind = variable.type
        with blaming(self.layout.source, f"variables.{variable.name}"):
            where = self._locate(variable)
            if variable.guessed and self.layout.text and isinstance(kind, Array) and kind == plain_type(kind.size):
                kind = plain_type(min(kind.size, self.extents.reach(place(*where)) - where[1]))  # padding may shrink
            if variable.address is None:
                variable._replace(type=kind).check_fits(where[1])
        root = Field(self, None, variable.name, kind, where, variable.description)
        root.guessed = variable.guessed
        return root

    def _locate(self, variable: Variable) -> Place:
        """Where a variable is. What the layout pins must agree with the symbols, if they have its label."""
        symbols, address, bank = self.symbols, variable.address, variable.bank
        found = symbols.get(variable.label)
        if address is None:
            address = symbols.lookup(variable.label)[1]
        elif found and region_of(found[1]) == "rom" != region_of(address):
            found = None  # a routine that has the variable's name
        if not found or not self.layout.text:
            return bank or 0, address
        places = [found, *(where for name, where in symbols.namesakes if name == variable.label)]
        for where in places:
            states_bank = symbols.toolchain is RGBDS or where != place(0, where[1])
            if where[1] == address and (bank is None or not states_bank or place(bank, address) == where):
                return where[0] if bank is None else bank, address
        wanted = format_place(found[0] if bank is None else bank, address)
        raise ValueError(
            f"it is pinned at {wanted}, but {symbols.sources[0]} has {variable.label} at {format_place(*found)}; "
            f"correct or remove {'bank' if found[1] == address else 'at'}, or build the program again"
        )

    @cached_property
    def open_ends(self) -> dict[str, int]:
        """The fields that may be longer than they were guessed to be, and the address that each ends before."""
        found = {}
        for field in self.roots if not self.layout.by_address else ():
            end = field.address + field.size
            if field.guessed and (limit := self.extents.reach(place(field.home_bank, end - 1))) > end:
                while field.members and not field.is_packed:
                    field = max(reversed(field.children), key=lambda child: child.address + child.size)
                found[field.path] = limit
        for bank, address in filter(self._is_lone_end, self.extents.places):
            whole = (each for each in self.around(bank, address - 1) if not each.members)
            if (before := next(whole, None)) and before.guessed and before.address + before.size == address:
                found[before.path] = self.extents.reach((bank, address))
        return found

    def _is_lone_end(self, where: Place) -> bool:
        """Whether a local label such as `.end` stands before bytes that no field holds, which may be its own."""
        names = self.symbols.by_place[where]
        is_end = all(map(END_SUFFIX.search, names)) and any("." in name for name in names)
        is_bound = where in self.symbols.ends or where[1] == area(where[1]).start
        return is_end and not (self.layout.by_address or is_bound or self.at(*where))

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
        if (tail := _TAIL.fullmatch(path)) and (limit := self.open_ends.get(tail[1])):
            last = self[tail[1]]
            return byte_after(last, int(tail[2])) if last.size <= int(tail[2]) < limit - last.address else None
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
