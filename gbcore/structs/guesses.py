"""What snapshots do about variables whose size the symbols do not tell.

Such a variable runs up to the next label, so it takes in any padding; and one that no label follows is taken for a
byte, though it may be longer. Neither may make a move look like a change, nor hide a change.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import NUMBERS, REGIONS, innermost
from gbcore.structs.values import Value

if TYPE_CHECKING:
    from gbcore.core._core import Machine

_BYTE_OF = re.compile(r"(.+?)(?:\[(\d{1,6})\]|\+(\d{1,6}))?")
_FREE_RUNS = (128, 32, 8)
"""How many blank bytes in a row show that a variable has ended. The first length that is found counts."""


def _blank(field: Field) -> int:
    """What the memory around a field holds until it is written."""
    return 0xFF if field.address in REGIONS["sram"] else 0


def byte_after(field: Field, offset: int) -> Field:
    """The field `wLast+offset`."""
    return Field(field.table, None, f"{field.path}+{offset}", NUMBERS["u8"], (field.bank, field.address + offset))


def tail_length(field: Field, limit: int, machine: Machine) -> int:
    """How many bytes are in use after a one-byte field whose end is unknown, short of `limit` and of the stack."""
    start, stack = field.address + 1, machine.register_file.SP
    size = (stack if start <= stack < limit else limit) - start
    if field.bank >= machine.memory.bank_count(field.address):
        return 0
    data, blank = machine.memory.read(start, size, field.bank), bytes([_blank(field)])
    return next((end for length in _FREE_RUNS if (end := data.find(blank * length)) >= 0), 0)


def without_padding(
    paths: list[str], tables: Sequence[Program], sides: Sequence[Callable[[str], Value | None]]
) -> list[str]:
    """Of the paths in which two snapshots differ, leave out those that only show a guessed size to have changed."""
    groups: dict[str, dict[str, int]] = {}
    for path in paths:
        if match := _BYTE_OF.fullmatch(path):
            groups.setdefault(match[1], {})[path] = int(match[2] or match[3] or 0)
    padding: set[str] = set()
    for name, offsets in groups.items():
        lone = [path for path in offsets if any(side(path) is None for side in sides)]
        if not lone or not all(side(name) is not None or side(f"{name}[0]") is not None for side in sides):
            continue
        if field := next((found for table in tables if (found := table.get(name)) and _is_guessed(found)), None):
            blank = _blank(field)
            old, new = (_used_bytes(side, offsets, blank) for side in sides)
            if old == new:
                padding.update(offsets)
            used = {0, *old, *new}
            padding.update(path for path in lone if offsets[path] not in used)
    return [path for path in paths if path not in padding]


def _is_guessed(field: Field) -> bool:
    return field.guessed and not field.table.layout.by_address and innermost(field.type).name in ("u8", "u16")


def _used_bytes(side: Callable[[str], Value | None], offsets: Mapping[str, int], blank: int) -> dict[int, Value]:
    found: dict[int, Value] = {}
    for path, offset in offsets.items():
        if isinstance(value := side(path), int) and value > 0xFF:
            found[offset + 1], found[offset] = divmod(value, 0x100)
        elif value is not None:
            found[offset] = value
    return {offset: value for offset, value in found.items() if value != blank}
