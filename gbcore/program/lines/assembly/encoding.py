"""The bytes that an instruction may have been assembled to (gbz80(7)), as far as its operands are known."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from gbcore.program.lines.assembly.statements import split
from gbcore.program.opcodes import OPCODES, prefixed_name


class Bytes(NamedTuple):
    """`size` bytes that begin with `known`. A relative jump has its `target`, if that is known."""

    size: int
    known: bytes = b""
    target: int | None = None


_PREFIX = 0xCB
_FORMS = {opcode.template: bytes([code]) for code, opcode in enumerate(OPCODES) if opcode.template[0] not in "{"}
_FORMS = {form: code for form, code in _FORMS.items() if not form.startswith("db ")}
_FORMS |= {prefixed_name(code): bytes([_PREFIX, code]) for code in range(256)}
_SPELLINGS = {
    **{"stop": "stop {}", "cpl a": "cpl", "jp [hl]": "jp hl", "ld hl, sp": "ld hl, sp{}", "ldhl sp, {}": "ld hl, sp{}"},
    **{"ldi a, [hl]": "ld a, [hl+]", "ldi [hl], a": "ld [hl+], a", "ld a, [c]": "ldh a, [c]"},
    **{"ldd a, [hl]": "ld a, [hl-]", "ldd [hl], a": "ld [hl-], a", "ld [c], a": "ldh [c], a"},
    **{form.replace(" a, ", " "): form for form in _FORMS if re.match("(add|adc|sub|sbc|and|xor|or|cp) a, ", form)},
}
_OPERANDS = {
    **{name: name for name in ("a", "b", "c", "d", "e", "h", "l", "af", "bc", "de", "hl", "sp", "z", "nz", "nc")},
    **{f"[{name}]": f"[{name}]" for name in ("bc", "de", "hl", "hl+", "hl-", "c")},
    **{f"high({pair})": pair[0] for pair in ("af", "bc", "de", "hl")},
    **{f"low({pair})": pair[1] for pair in ("bc", "de", "hl")},
    **{"[hli]": "[hl+]", "[hld]": "[hl-]", "!z": "nz", "!nz": "z", "!c": "nc", "!nc": "c"},
}
# Where the number is part of the opcode: how it is written there, and the numbers that it can be.
_IN_OPCODE = {"rst": ("${:02X}", range(0, 64, 8)), **dict.fromkeys(("bit", "res", "set"), ("{}", range(8)))}
MNEMONICS = frozenset(form.split()[0] for form in (*_FORMS, *_SPELLINGS)) | {"ldio"}


def encode(mnemonic: str, operands: str, number: Callable[[str], int | None]) -> tuple[Bytes, ...]:
    """Each way to assemble an instruction; none if it is not one."""
    form, expression = _form(mnemonic, operands)
    value = number(expression) if expression else None
    if mnemonic in _IN_OPCODE:
        spelling, possible = _IN_OPCODE[mnemonic]
        forms = (form.replace("{}", spelling.format(each)) for each in (possible if value is None else [value]))
        return tuple(Bytes(len(_FORMS[each]), _FORMS[each]) for each in forms if each in _FORMS)
    if form not in _FORMS:
        return ()
    usual = _with_operand(_FORMS[form], value)
    # Before version 0.7, the assembler put a nop after halt, and made ldh of ld where it could.
    if form == "halt":
        return usual, Bytes(2, usual.known + b"\0")
    if form in ("ld a, [{}]", "ld [{}], a") and (value is None or value >> 8 == 0xFF):
        return usual, _with_operand(_FORMS["ldh" + form[2:]], value)
    return (usual,)


def _with_operand(code: bytes, value: int | None) -> Bytes:
    opcode = OPCODES[code[0]]
    if value is None or opcode.operand == "relative":
        return Bytes(opcode.size, code, value)
    return Bytes(opcode.size, code + (value & 0xFFFF).to_bytes(2, "little")[: opcode.size - 1])


@lru_cache(maxsize=1 << 14)
def _form(mnemonic: str, operands: str) -> tuple[str, str]:
    """The instruction as `OPCODES` spells it, and the expression that is its operand."""
    parts, expression = [], ""
    for operand in split(operands):
        plain = "".join(operand.lower().split())
        if plain in _OPERANDS:
            parts.append(_OPERANDS[plain])
        elif plain.startswith("[") and plain.endswith("+c]"):
            parts.append("[c]")
        elif plain.startswith(("sp+", "sp-")):
            parts.append("sp{}")
            expression = operand[2:]
        else:
            parts.append("[{}]" if plain.startswith("[") else "{}")
            expression = operand.strip("[]")
    form = f"{mnemonic.replace('ldio', 'ldh')} {', '.join(parts)}".strip()
    return _SPELLINGS.get(form, form), expression
