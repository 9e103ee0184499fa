"""Sets what an expression names: a field, a register, a flag or a byte."""

from collections.abc import Callable
from contextlib import suppress

from gbcore.core._core import Formula
from gbcore.debug.host import Host
from gbcore.debug.scope import Compiled
from gbcore.errors import Error, InvalidValueError
from gbcore.files.symbols.places import Place
from gbcore.hardware import ROM
from gbcore.program.expressions.machine import FLAG_BITS, REGISTERS
from gbcore.structs.field import Field


def address_of(gb: Host, expression: Compiled) -> Place | None:
    """Where the variable or the label that an expression names is now."""
    if not (terms := expression.operand.address()):
        return None
    address, bank = Formula(terms).evaluate(gb.memory) & 0xFFFF, expression.operand.bank
    return gb.memory.bank_at(address) if bank is None else bank, address


def assign(gb: Host, target: Compiled | Field, text: str, prepare: Callable[[str], Compiled]) -> None:
    """`text` is an expression, or for a field one of its values."""
    if field := target if isinstance(target, Field) else target.field(gb.memory):
        field.write(gb.memory, _field_value(gb, field, text, prepare))
        return
    assert isinstance(target, Compiled)
    number, cpu, name = prepare(text).formula.evaluate(gb.memory), gb.register_file, target.tree.text.lower()
    if target.operand.is_variable and (place := address_of(gb, target)):
        mapped = place[1] not in ROM and place[0] == gb.memory.bank_at(place[1])
        gb.memory[place[1] if mapped else place] = number
    elif name in REGISTERS:
        setattr(cpu, name.upper(), number)
    elif name == "ime":
        cpu.IME = bool(number)
    elif name in FLAG_BITS:
        cpu.F = cpu.F & ~(1 << FLAG_BITS[name]) | bool(number) << FLAG_BITS[name]
    else:
        raise InvalidValueError(f"{target.tree.text} cannot be set; name a field, a register, a flag or [an address].")


def _field_value(gb: Host, field: Field, text: str, prepare: Callable[[str], Compiled]) -> object:
    try:
        return field.parse(text)
    except Error:
        with suppress(Error):
            return prepare(text).formula.evaluate(gb.memory)
        raise
