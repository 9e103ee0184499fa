"""How snapshots compare variables whose size and type the symbols do not tell.

Such a variable runs up to the next label, so it takes in any padding, and any two of its bytes may be a pointer.
Neither may make a move look like a change.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from urllib.parse import quote

from gbcore.files.cartridge import HEADER_END, ROM_BANK
from gbcore.files.symbols.formats import SDCC
from gbcore.files.symbols.table import Symbols
from gbcore.hardware import ROM, ROMX
from gbcore.structs.diff import Side
from gbcore.structs.field import Field, Program
from gbcore.structs.layout.model import innermost
from gbcore.structs.tails import REST, blank_of
from gbcore.structs.values import Value

Byte = tuple[str, int]
"""The path of a field, and an offset in it."""
Targets = Mapping[Byte, frozenset[str]]
"""The labels whose address is in the two bytes that begin at each of these."""

_MOST_TARGETS = 16
_C_STRING = re.compile(rb"(?<![ -~\n])([ -~\n]{2,200})\0")
_NUMBERED_STRING = re.compile(r" = (\S+__str_\d+)$", re.MULTILINE)
_LONGEST_STRING = 200
_NOTE = re.compile(r"# (\S+)\+(\d{1,6}) may point to (\S.*)")
_BYTE_OF = re.compile(r"(.+?)(?:\[(\d{1,6})\]|\+(\d{1,6}))?")


def byte_of(path: str) -> Byte:
    """`wText[2]` or `wText+2` as the name and the offset. Any other path is at its own offset 0."""
    match = _BYTE_OF.fullmatch(path)
    return (match[1], int(match[2] or match[3] or 0)) if match else (path, 0)


def paths_of(byte: Byte) -> tuple[str, ...]:
    """The paths that a byte may have."""
    name, offset = byte
    return f"{name}[{offset}]", f"{name}+{offset}" if offset else name


def is_guessed(field: Field) -> bool:
    """Whether a field is plain bytes for want of a declaration."""
    return field.guessed and not field.table.layout.by_address and innermost(field.type).name in ("u8", "u16")


def without_padding(paths: list[str], tables: Sequence[Program], sides: Sequence[Side]) -> list[str]:
    """Of the paths in which two snapshots differ, leave out those that only show a guessed size to have changed."""
    groups: dict[str, dict[str, int]] = {}
    for path in paths:
        name, offset = byte_of(path)
        groups.setdefault(name, {})[path] = offset
    padding: set[str] = set()
    for name, offsets in groups.items():
        lone = [path for path in offsets if any(side(path) is None for side in sides)]
        if not lone or not all(side(name) is not None or side(f"{name}[0]") is not None for side in sides):
            continue
        if field := next((found for table in tables if (found := table.get(name)) and is_guessed(found)), None):
            blank = next((rest for side in sides if (rest := side(name + REST)) is not None), blank_of(field))
            old, new = (_used_bytes(side, offsets, blank) for side in sides)
            if old == new:
                padding.update(offsets)
            used = {0, *old, *new}
            padding.update(path for path in lone if offsets[path] not in used)
    return [path for path in paths if path not in padding]


def _used_bytes(side: Side, offsets: Mapping[str, int], blank: Value) -> dict[int, Value]:
    found: dict[int, Value] = {}
    for path, offset in offsets.items():
        if isinstance(value := side(path), int) and value > 0xFF:
            found[offset + 1], found[offset] = divmod(value, 0x100)
        elif value is not None:
            found[offset] = value
    return {offset: value for offset, value in found.items() if value != blank}


def find_targets(symbols: Symbols, rom: bytes, blocks: Iterable[tuple[Byte, bytes]]) -> Targets:
    """Wherever some runs of bytes hold the very address of a label, or of a C string that has none."""
    labels = movable_labels(symbols, rom)
    found = {}
    for (name, start), data in blocks:
        if data.count(0) < len(data):
            for offset in range(len(data) - 1):
                if names := labels.get(data[offset : offset + 2]):
                    found[name, start + offset] = names
    return found


@lru_cache(maxsize=8)
def movable_labels(symbols: Symbols, rom: bytes = b"") -> dict[bytes, frozenset[str]]:
    """The global labels that a build may move, and the C strings in `rom`, by their address as memory holds it."""
    found: dict[bytes, set[str]] = {}
    for (_, address), names in symbols.by_place.items():
        wanted = [name for name in names if "." not in name[1:] and "@" not in name]
        if wanted and address >= HEADER_END:
            found.setdefault(address.to_bytes(2, "little"), set()).update(wanted)
    for text in _C_STRING.finditer(rom, HEADER_END, ROM.stop) if symbols.toolchain is SDCC else ():
        found.setdefault(text.start().to_bytes(2, "little"), {_quoted(text[1])})
    return {address: frozenset(sorted(names)[:_MOST_TARGETS]) for address, names in found.items()}


def find_strings(symbols: Symbols, rom: bytes, lines: str) -> Targets:
    """The text at each of SDCC's numbered strings that some `field = value` lines name. A new one renumbers them."""
    found = {}
    for label in set(_NUMBERED_STRING.findall(lines)) & symbols.labels.keys():
        bank, address = symbols.labels[label]
        start = address + (max(1, bank) - 1) * ROM_BANK * (address in ROMX)
        if address in ROM and (data := rom[start : start + _LONGEST_STRING]):
            found[label, 0] = frozenset([_quoted(data.partition(b"\0")[0])])
    return found


def _quoted(text: bytes) -> str:
    return f'"{quote(text)}"'


def notes_of(targets: Targets) -> str:
    """The comments in which a file keeps them."""
    notes = ((f"{name}+{offset}", " or ".join(sorted(to))) for (name, offset), to in sorted(targets.items()))
    return "".join(f"# {at} may point to {to}\n" for at, to in notes)


def read_notes(comments: Iterable[str]) -> Targets:
    notes = (_NOTE.fullmatch(" ".join(line.split())) for line in comments)
    return {(note[1], int(note[2])): frozenset(note[3].split(" or ")) for note in notes if note}


def is_same_string(old: Value | None, new: Value | None, old_targets: Targets, new_targets: Targets) -> bool:
    """Whether two pointers name strings of the same text."""
    texts = old_targets.get((str(old), 0), frozenset()) & new_targets.get((str(new), 0), frozenset())
    return bool(texts) and "__str_" in str(old)


def without_moved_pointers(paths: list[str], old: Targets, new: Targets) -> list[str]:
    """Leave out the paths of bytes that hold the address of the same label in both snapshots."""
    agreeing = [byte for byte in old.keys() & new.keys() if old[byte] & new[byte]]
    kept = {(name, offset + step) for name, offset in agreeing for step in (0, 1)}
    return [path for path in paths if byte_of(path) not in kept]
