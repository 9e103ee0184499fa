"""The short ways to write a condition."""

import re
from contextlib import suppress

from gbcore.debug.host import Host
from gbcore.debug.scope import ARGUMENTS, NO_NAMES, Compiled, MachineScope, Names
from gbcore.errors import Error
from gbcore.structs.field import Field
from gbcore.structs.operands import FieldOperand
from gbcore.structs.values import parse_value

_SIGN = r"[=!<>]=|[=<>&]"
_PLACE_FIRST = re.compile(rf"((?:\w+:\$?|\$|0x)[0-9a-f]+|[\w.@\[\]]+\+[$\w]+)\s*((?:{_SIGN})[^=!<>&|]+)", re.IGNORECASE)
_SUBJECT = "this"


def condition_text(condition: object) -> str:
    """A condition's text, which is empty for a function or None. A number must not pass for no condition."""
    return "" if condition is None or callable(condition) else str(condition).strip()


def compile_condition(gb: Host, text: str, names: Names = NO_NAMES) -> Compiled:
    """In one comparison with a number, a place such as `$C000` or `wMap+3` on the left is the byte that is there."""
    scope = MachineScope(gb, names, ARGUMENTS)
    if (match := _PLACE_FIRST.fullmatch(text)) and isinstance(parse_value(match[2].lstrip("=!<>& ")), int):
        start = scope.prepare(match[1].partition("+")[0])
        if start.tree.kind == "number" or (start.operand.address() and match[1].partition("+")[0] not in names):
            text = f"[{match[1]}] {match[2]}"
    return scope.prepare(text)


def field_condition(gb: Host, field: Field, text: str) -> Compiled | None:
    """A condition such as `< 3`, `3` or `hp < 3` on one value. None if it does not speak of that value so."""
    subject = FieldOperand.of(field)
    names = {_SUBJECT: subject}
    if (first := re.match(r"[\w.]+", text)) and f".{field.path}".endswith(f".{first[0]}") and first[0] != field.path:
        text = re.sub(rf"(?<![\w.]){re.escape(first[0])}\b", _SUBJECT, text)
    elif re.match(_SIGN, text):
        text = f"{_SUBJECT} {text}"
    elif _is_value(field, text):
        text = f"{_SUBJECT} == {text}"
    else:
        return None
    return MachineScope(gb, names, ARGUMENTS).prepare(text)


def _is_value(field: Field, text: str) -> bool:
    with suppress(Error):
        if isinstance(parse_value(text), str):
            field.parse(text)
        return True
    return False


def hit_condition(gb: Host, text: str) -> Compiled:
    """`5`, `>= 5` or `% 5` as a condition on `hits`, which no variable of that name hides."""
    if text.startswith("%"):
        text = f"hits % ({text[1:]}) == 0"
    elif re.match(_SIGN, text):
        text = f"hits {text}"
    elif not re.search(r"\bhits\b", text):
        text = f"hits == {text}"
    return compile_condition(gb, text, {"hits": ARGUMENTS["hits"]})
