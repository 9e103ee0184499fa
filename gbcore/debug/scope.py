"""What the names in an expression mean on a machine, and the plain value of one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from gbcore.core._core import Formula, Memory
from gbcore.debug.host import Host
from gbcore.debug.locals import Members, Unavailable
from gbcore.debug.places import find_field
from gbcore.errors import Error, InvalidValueError, UnknownNameError
from gbcore.files.text import did_you_mean
from gbcore.hardware import ROM
from gbcore.program.expressions.compiler import Scope
from gbcore.program.expressions.machine import REGISTERS, machine_name
from gbcore.program.expressions.operands import Label, Operand, term
from gbcore.program.expressions.syntax import Expression, Node
from gbcore.structs.field import Field
from gbcore.structs.layout.model import Array
from gbcore.structs.operands import FieldOperand, layout_constant

Names = Mapping[str, Operand | Unavailable]
NO_NAMES: Names = {}
ARGUMENTS = {name: Operand(name, term("argument", number=n)) for n, name in enumerate(("hits", "value", "address"))}
"""What a break gives its condition, in the order of `Formula.evaluate`."""


@contextmanager
def refusing() -> Iterator[None]:
    """Make what is wrong with an expression one of our errors."""
    try:
        yield
    except ValueError as error:
        if isinstance(error, Error):
            raise
        raise InvalidValueError(f"{str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}") from None


class MachineScope(Scope):
    """The names `first`, then the CPU's registers, the program's names, the hardware's, and the names `last`."""

    def __init__(
        self, gb: Host, first: Names = NO_NAMES, last: Names = NO_NAMES, *, parentheses_read: bool = False
    ) -> None:
        self._gb, self._first, self._last, self.parentheses_read = gb, first, last, parentheses_read

    def prepare(self, text: str) -> Compiled:
        """Compile a text, or raise one of our errors."""
        with refusing():
            expression = Expression(text)
            return Compiled(expression.tree, self.compile(expression))

    def name(self, name: str) -> Operand:
        found = self._first.get(name) or (machine_name(name) if name.lower() in REGISTERS else self.path(name))
        found = found or machine_name(name) or self._last.get(name)
        if isinstance(found, Unavailable):
            raise ValueError(f"{name} has no value here: it is {found.value}")
        if found:
            return found
        if name in (constants := self._gb.symbols.constants):
            return Operand(name, constants[name])
        hint = did_you_mean(name, (*self._first, *self._gb.fields.variables, *self._gb.symbols.labels))
        raise UnknownNameError(f"There is no register, field or label {name!r}{hint or '.'}")

    def path(self, path: str) -> Operand | None:
        gb = self._gb
        if path.partition(".")[0] in self._first:
            return None
        if field := gb.fields.get(path):
            return FieldOperand.of(field)
        if place := gb.symbols.get(path):
            return Label(path, place[1], place[0]) if place[1] in ROM else FieldOperand.of(find_field(gb, path))
        return layout_constant(gb.fields, path)

    def beside(self, left: Operand, right: Node) -> Operand | None:
        """Beside a register pair or `address` a name is an address. Beside a field it may be one of its values."""
        named = right.parts[0] if right.kind in ("+", "-") and right.parts[1].kind == "number" else right
        if named.kind not in ("name", "member", "item") or named.text in self._first:
            return None
        if isinstance(left, FieldOperand):
            with suppress(Error):
                return Operand(right.text, int(left.field.parse(right.text)))
        elif left is ARGUMENTS["address"] or (len(left.name) == 2 and left.name.lower() in REGISTERS):
            return self.as_address(right)
        return None


class Compiled:
    """An expression that is ready for the core."""

    def __init__(self, tree: Node, operand: Operand) -> None:
        self.tree, self.operand = tree, operand

    @cached_property
    def formula(self) -> Formula:
        with refusing():
            return Formula(self.operand.number())

    @property
    def counts_hits(self) -> bool:
        return ARGUMENTS["hits"].number()[0] in self.operand.number()

    def field(self, memory: Memory) -> Field | None:
        """The field that it names now, if it names one."""
        return self.operand.locate(memory) if isinstance(self.operand, FieldOperand) else None

    def value(self, memory: Memory, *arguments: int) -> Any:
        """A number or a truth; or what a field holds, with lists for arrays and `Members` for structs."""
        if field := self.field(memory):
            return _plain(field, memory)
        number = self.formula.evaluate(memory, *arguments)
        return bool(number) if self.operand.is_truth else number


def _plain(field: Field, memory: Memory) -> Any:
    if field.is_leaf or field.is_packed:
        return field.read(memory)
    parts = {child.name: _plain(child, memory) for child in field.children}
    return list(parts.values()) if isinstance(field.type, Array) else Members(parts)
