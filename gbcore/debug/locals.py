"""The arguments and locals of a C function that is under way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from gbcore.debug.host import Host
from gbcore.debug.places import here, locate
from gbcore.debug.stack import Call
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import latest_writers
from gbcore.errors import InvalidValueError, UnknownFieldError
from gbcore.files.symbols.places import Place
from gbcore.files.text import did_you_mean
from gbcore.program.expressions.operands import Operand, term
from gbcore.program.lines.c_scopes import Scope, scopes
from gbcore.program.lines.sdcc import Function, Variable
from gbcore.program.lines.spans import SourceLine
from gbcore.structs.field import Field
from gbcore.structs.infer.c_types import CTypes
from gbcore.structs.layout.model import Address, Array
from gbcore.structs.operands import FieldOperand


class Unavailable(Enum):
    """Why a variable has no value to show. It stands in the value's place."""

    IN_REGISTER = "in a register"
    OUT_OF_SCOPE = "out of scope"
    NOT_SET = "not set yet"

    def __repr__(self) -> str:
        return f"<{self.value}>"

    __str__ = __repr__


class Members(dict[str, Any]):
    """A struct's members, by key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Locals(Mapping[str, Any]):
    """A function's variables at one moment: numbers, lists for arrays, `Members` for structs, or `Unavailable`."""

    def __init__(self, gb: Host, function: str = "") -> None:
        self.function = function
        """Its name, or "" outside C."""
        self.fields: dict[str, Field] = {}
        """The type and address of each variable that is in memory and in scope."""
        self.type_names: dict[str, str] = {}
        self._values: dict[str, Any] = {}
        self._unset: set[int] = set()
        self._gb, self._types = gb, CTypes(gb.symbols.c_structs)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            hint = did_you_mean(name, self._values) or "."
            raise UnknownFieldError(f"{self.function or 'This code'} has no variable {name!r}{hint}")
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def read(self, field: Field) -> Any:
        """The value of one of `fields`, or of a part of one."""
        if not field.is_leaf:
            parts = {child.name: self.read(child) for child in field.children}
            return list(parts.values()) if isinstance(field.type, Array) else Members(parts)
        unset = not self._unset.isdisjoint(range(field.address, field.address + field.size))
        return Unavailable.NOT_SET if unset else field.read(self._gb.memory)

    def target(self, pointer: Field) -> Field | None:
        """The struct that one of these pointers points to, even if no global variable has its type."""
        kind = self._types.structs.get(pointer.type.target or "") if isinstance(pointer.type, Address) else None
        address = self.read(pointer) if kind else None
        if not (kind and isinstance(address, int) and address):
            return None
        return Field(pointer.table, None, f"*{pointer.path}", kind, locate(self._gb, int(address)))

    def operands(self) -> dict[str, Operand | Unavailable]:
        """The variables that are in scope, for an expression."""
        found: dict[str, Operand | Unavailable] = {}
        for name, value in self._values.items():
            if value in (Unavailable.IN_REGISTER, Unavailable.NOT_SET):
                found[name] = value
            elif field := self.fields.get(name):
                found[name] = FieldOperand(field, field.home_bank, types=self._types.structs)
        return found

    def _declare(self, variable: Variable, where: Place | Unavailable) -> None:
        name, kind = variable.declaration.name, self._types.of(variable.declaration)
        if where is Unavailable.OUT_OF_SCOPE and name in self._values:
            return  # it hides no outer variable of its name
        self.type_names[name] = kind.name
        self.fields.pop(name, None)
        self._values[name] = where
        if not isinstance(where, Unavailable):
            self.fields[name] = Field(self._gb.fields, None, name, kind, where)


def _function_at(gb: Host, at: Place) -> tuple[Function | None, SourceLine | None]:
    lines = gb.source_lines
    function = lines.debug_file.function_at(at) if lines.debug_file else None
    return function, lines.at(*at) if function else None


def _variables(
    gb: Host, function: Function, source: SourceLine, at: Place
) -> Iterator[tuple[Variable, Scope, int | Place | Unavailable]]:
    """Each variable, the outermost first, with its place or its distance from the return address."""
    # SDCC counts from the return address. Its last line gives the frame back, and may move that address.
    leaving = at >= function.marks[-1].place and len(function.marks) > 1
    text = gb.source_lines.text(source.path)
    for variable, scope in sorted(scopes(function, text).items(), key=lambda each: each[0].level):
        if source.line not in scope.lines:
            yield variable, scope, Unavailable.OUT_OF_SCOPE
        elif variable.stack_offset is None:
            yield variable, scope, variable.place or Unavailable.IN_REGISTER
        else:
            yield (
                variable,
                scope,
                Unavailable.OUT_OF_SCOPE if leaving or function.is_interrupt else variable.stack_offset,
            )


def local_operands(gb: Host, at: Place) -> dict[str, Operand | Unavailable]:
    """The variables that the code at a place sees, for the core to read whenever it is there."""
    function, source = _function_at(gb, at)
    found: dict[str, Operand | Unavailable] = {}
    if not (function and source):
        return found
    types = CTypes(gb.symbols.c_structs)
    for variable, _, where in _variables(gb, function, source, at):
        name, kind = variable.declaration.name, types.of(variable.declaration)
        if isinstance(where, int):
            field = Field(gb.fields, None, name, kind, (0, 0))
            found[name] = FieldOperand(field, None, term("+", term("return_slot"), where), types=types.structs)
        elif isinstance(where, tuple):
            found[name] = FieldOperand(Field(gb.fields, None, name, kind, where), where[0], types=types.structs)
        elif where is Unavailable.IN_REGISTER:
            found[name] = where
    return found


def read_locals(gb: Host, timeline: Timeline, calls: list[Call], depth: int) -> Locals:
    """Those of the innermost function, or of the one that is `depth` calls further out."""
    if not 0 <= depth <= len(calls):
        raise InvalidValueError(f"The depth can be from 0 to {len(calls)}, the number of calls under way, not {depth}.")
    at = (calls[depth - 1].bank, calls[depth - 1].address) if depth else here(gb)
    function, source = _function_at(gb, at)
    if not (function and source):
        return Locals(gb)
    base = calls[depth].sp if depth < len(calls) else None
    found, stacked = Locals(gb, function.name), {}
    for variable, scope, where in _variables(gb, function, source, at):
        if isinstance(offset := where, int):
            where = Unavailable.OUT_OF_SCOPE if base is None else locate(gb, (base + offset) & 0xFFFF)
            if offset < 0 and isinstance(where, tuple):
                stacked[range(where[1], where[1] + variable.declaration.size)] = scope
        assert not isinstance(where, int)
        found._declare(variable, where)
    if stacked and base is not None:
        found._unset.update(_unset_bytes(gb, timeline, function, base, stacked, source.line))
    found._values.update((name, found.read(field)) for name, field in found.fields.items())
    return found


def _unset_bytes(
    gb: Host, timeline: Timeline, function: Function, base: int, stacked: dict[range, Scope], line: int
) -> Iterator[int]:
    """The bytes of locals that still hold what an earlier call, or another block, left there."""
    places = [locate(gb, address) for addresses in stacked for address in addresses]
    writers, saw_call = latest_writers(timeline, places, since=locate(gb, base))
    for addresses, scope in stacked.items():
        for address in addresses:
            writer = writers.get(locate(gb, address))
            if address < gb.register_file.SP:
                yield address
            elif not writer:
                if saw_call or scope.first_use >= line:  # if the call began before the recording, the text tells
                    yield address
            elif function.start <= writer < function.end:
                written_on = gb.source_lines.at(*writer)
                if not written_on or written_on.line not in scope.lines:
                    yield address
