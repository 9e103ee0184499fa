"""The `.sym` of `rgblink -n`, as RGBDS specifies it. Other tools write the same lines, and so do people."""

import re
from collections.abc import Iterator

from gbcore.files.symbols.data import NAME, FileData
from gbcore.files.symbols.places import BOOT_BANK

_SYMBOL = re.compile(
    rf"(?:(?:\$|0x)?(0*[0-9a-f]{{1,8}}|boot):(?:\$|0x)?(0*[0-9a-f]{{1,4}})[ \t]+({NAME})"
    r"|(0*[0-9a-f]{1,8})[ \t]+(\S+))(?:[ \t]+(.*))?",
    re.IGNORECASE,
)
_ESCAPE = r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5}|0010[0-9A-Fa-f]{4})"
_MAX_LINE = 4096


def recognises(text: str) -> bool:
    """The format has no mark of its own, so it takes whatever no other does."""
    return True


def parse(lines: list[str], data: FileData) -> None:
    for number, line in statements(lines):
        add_symbol(number, line, data)


def statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines that say something, without their comments, each with its number."""
    for number, raw in enumerate(lines, 1):
        if line := raw.partition(";")[0].strip():
            yield number, line


def add_symbol(number: int, line: str, data: FileData) -> None:
    """Add `BANK:ADDRESS Label` or `VALUE CONSTANT`. Metadata may follow either."""
    if len(line) > _MAX_LINE or not (match := _SYMBOL.fullmatch(line)):
        data.bad_lines.append(number)
        return
    bank, digits, label, value, constant, metadata = match.groups()
    if constant:
        data.constants[constant] = int(value, 16)
    else:
        address = int(digits, 16)
        name = re.sub(_ESCAPE, _character, label) if "\\" in label else label
        data.define(name, int(bank, 16) if bank.lower() != "boot" else BOOT_BANK if address < 0x900 else 0, address)
    if metadata and not data.remarks and (unknown := [each for each in metadata.split() if each[0] != "@"]):
        data.remarks.append(f"line {number}: the symbol is read, but not its metadata {unknown[0][:40]!r}.")


def _character(escape: re.Match[str]) -> str:
    character = chr(int(escape[1] or escape[2], 16))
    return character if character > "\xa0" and character.isprintable() else escape[0]
