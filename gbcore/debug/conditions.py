"""Conditions as a person types them: `< 3` for a field, `a == $10` or `wHp < 3` for a breakpoint."""

import operator
import re
from collections.abc import Callable
from typing import Any

from gbcore.debug.host import Host
from gbcore.debug.places import find_field, locate
from gbcore.errors import InvalidValueError
from gbcore.structs.field import Field
from gbcore.structs.values import parse_value

REGISTERS = ("A", "F", "B", "C", "D", "E", "H", "L", "AF", "BC", "DE", "HL", "SP", "PC")

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "&": operator.and_,
}
_COMPARISON = re.compile(rf"([^=!<>&]*)({'|'.join(_OPERATORS)})([^=!<>&]+)")


def _split(text: str, example: str) -> tuple[str, Callable[[Any, Any], Any], str]:
    if not (match := _COMPARISON.fullmatch(text.strip())):
        raise InvalidValueError(f"{text!r} is not a condition; write one comparison, such as {example!r}.")
    return match[1].strip(), _OPERATORS[match[2]], match[3].strip()


def condition_text(condition: object) -> str:
    """A condition's text, which is empty for a function or None. A number must not pass for no condition."""
    return "" if condition is None or callable(condition) else str(condition).strip()


def parse_number(gb: Host, text: str) -> int:
    """A number in any base, or the address of a label."""
    value = parse_value(text.strip())
    return value if isinstance(value, int) else locate(gb, text)[1]


def _limit(field: Field, text: str) -> Any:
    value = parse_value(text)
    return field.parse(text) if isinstance(value, str) else value


def value_test(field: Field, text: str) -> Callable[[Any], bool]:
    """The test of a field's value that `text` spells. A value alone asks for that value."""
    subject, compare, limit_text = _split(text if re.search("[=!<>&]", text) else f"== {text}", "< 3")
    if subject and not field.path.endswith(subject):
        raise InvalidValueError(f"The condition is on {field.path}, so leave out {subject!r}.")
    limit = _limit(field, limit_text)
    return lambda value: bool(compare(value, limit))


def machine_test(gb: Host, text: str) -> Callable[[], bool]:
    """The test of a register or a field that `text` spells."""
    subject, compare, limit_text = _split(text, "a == 3")
    if not subject:
        raise InvalidValueError(f"{text!r} needs a register or a field before it, as in 'a == 3'.")
    if subject.upper() in REGISTERS:
        number = parse_number(gb, limit_text)
        return lambda: bool(compare(getattr(gb.register_file, subject.upper()), number))
    field = find_field(gb, subject[1:-1] if subject[0] == "[" else subject)
    limit = _limit(field, limit_text)
    return lambda: bool(compare(field.read(gb.memory), limit))
