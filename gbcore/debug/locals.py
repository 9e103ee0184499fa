"""The arguments and locals of a C function that is under way."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import partial
from typing import Any

from gbcore.core._core import Hit
from gbcore.debug.host import Host
from gbcore.debug.places import find_field, here, locate
from gbcore.debug.stack import Call
from gbcore.debug.timeline import Timeline
from gbcore.debug.writes import latest_writers
from gbcore.errors import InvalidValueError, UnknownFieldError
from gbcore.files.symbols.places import Place
from gbcore.files.text import did_you_mean
from gbcore.program.expressions.machine import REGISTERS
from gbcore.program.expressions.operands import Operand, term
from gbcore.program.lines.c_scopes import Scope, scopes
from gbcore.program.lines.sdcc import Function, Variable
from gbcore.program.lines.spans import SourceLine, offset_of
from gbcore.structs.field import Field
from gbcore.structs.infer.c_types import CTypes
from gbcore.structs.layout.model import Address, Array
from gbcore.structs.operands import FieldOperand

_POP, _PUSH = 0xC1, 0xC5  # of BC


class Unavailable(Enum):
    """Why a variable has no value to show. It stands in the value's place."""

    IN_REGISTER = "in a register"
    OUT_OF_SCOPE = "out of scope"
    NOT_SET = "not set yet"
    OPTIMISED_AWAY = "optimised away"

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

    def __init__(self, gb: Host, function: Function | None = None) -> None:
        self.function = function.name if function else ""
        """Its name, or "" outside C."""
        self.fields: dict[str, Field] = {}
        """The type and address of each variable that is in memory and in scope."""
        self.type_names: dict[str, str] = {}
        self._module = function.module if function else ""
        self._values: dict[str, Any] = {}
        self._stale: dict[tuple[str, int], Unavailable] = {}  # by variable too, since two may share a place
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
        name = re.split(r"[.\[]", field.path)[0]  # what a pointer leads to may be any variable
        names = (name,) if name in self.fields else self.fields
        reasons = (self._stale.get((each, field.address + offset)) for each in names for offset in range(field.size))
        return next(filter(None, reasons), None) or field.read(self._gb.memory)

    def target(self, pointer: Field) -> Field | None:
        """The struct that one of these pointers points to, even if no global variable has its type."""
        kind = self._types.structs.get(pointer.type.target or "") if isinstance(pointer.type, Address) else None
        address = self.read(pointer) if kind else None
        if not (kind and isinstance(address, int) and address):
            return None
        return Field(pointer.table, None, f"*{pointer.path}", kind, locate(self._gb, int(address)))

    def operands(self) -> dict[str, Operand | Unavailable]:
        """The variables that are in scope, for an expression."""
        found: dict[str, Operand | Unavailable] = dict(_file_operands(self._gb, self._module))
        for name, value in self._values.items():
            if isinstance(value, Unavailable) and value is not Unavailable.OUT_OF_SCOPE:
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


def _file_operands(gb: Host, module: str) -> Iterator[tuple[str, Operand]]:
    """The variables outside a file's functions whose names another file has too, or a register."""
    for label, declared in gb.symbols.c_variables.items() if module else ():
        scope, name, *_ = declared.name.split("$")
        if scope in ("G", f"F{module}") and (label != f"_{name}" or name.lower() in REGISTERS):
            yield name, FieldOperand.of(gb.fields.get(label[1:]) or find_field(gb, label))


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
    lines = gb.source_lines
    found = scopes(function, lines.text(source.path), gb.rom.cartridge.data, lines.c_macros(source.path))
    for variable, scope in sorted(found.items(), key=lambda each: each[0].level):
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
    found.update(_file_operands(gb, function.module))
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
    found, stacked = Locals(gb, function), {}
    for variable, scope, where in _variables(gb, function, source, at):
        if isinstance(offset := where, int):
            where = Unavailable.OUT_OF_SCOPE if base is None else locate(gb, (base + offset) & 0xFFFF)
            if isinstance(where, tuple) and (offset < 0 or scope.stores):
                stacked[variable.declaration.name] = range(where[1], where[1] + variable.declaration.size), scope
        assert not isinstance(where, int)
        found._declare(variable, where)
    if stacked and base is not None:
        for name, address, reason in _stale_bytes(gb, timeline, function, base, stacked, at):
            found._stale[name, address] = reason
    found._values.update((name, found.read(field)) for name, field in found.fields.items())
    return found


def _stale_bytes(
    gb: Host, timeline: Timeline, function: Function, base: int, stacked: dict[str, tuple[range, Scope]], at: Place
) -> Iterator[tuple[str, int, Unavailable]]:
    """The bytes of variables that hold what an earlier call, another variable or an earlier assignment left there."""
    span = gb.source_lines.span_at(*at)
    assert span
    line, begun = span.source.line, here(gb) != span.place or span.code_offset is None
    places = [locate(gb, address) for addresses, _ in stacked.values() for address in addresses]
    writers, saw_call = latest_writers(timeline, places, locate(gb, base), partial(_only_reads, gb))
    for name, (addresses, scope) in stacked.items():
        for address in addresses:
            writer = writers.get(locate(gb, address))
            outside = writer and not function.start <= writer < function.end  # through a pointer, or an edit
            written = _line_of_store(gb, writer, scope) if writer and not outside else None
            if writer:
                unset = not outside and (written not in scope.lines or line in scope.unset)
            else:  # if the call began before the recording, the text tells
                unset = address < base and (saw_call or scope.first_use >= line)
            if unset or address < gb.register_file.SP:
                yield name, address, Unavailable.NOT_SET
            elif scope.stores and not outside and not scope.stores.is_current(written, line, begun):
                yield name, address, Unavailable.NOT_SET if scope.first_use >= line else Unavailable.OPTIMISED_AWAY


def _line_of_store(gb: Host, writer: Place, scope: Scope) -> int | None:
    """SDCC's last pass may move a line's mark up, past the store with which the line before it ends."""
    sources = (gb.source_lines.at(writer[0], writer[1] - back) for back in (0, 1))
    own, before = (source.line if source else None for source in sources)
    return before if scope.stores and scope.stores.sets(before) and not scope.stores.sets(own) else own


def _only_reads(gb: Host, hit: Hit) -> bool:
    """Whether a write is the `push` of what has just been popped, which is how SDCC reads the top of the stack."""
    at = offset_of((hit.bank, hit.pc))
    code = gb.rom.cartridge.data[max(0, at - 3) : at + 1]
    return hit.old == hit.new and len(code) == 4 and code[3] & 0xCF == _PUSH and code[3] - _PUSH + _POP in code[::2]
