"""The bytes after a variable whose end is unknown, which may all be part of it.

A snapshot holds them as `wLast+1`, `wLast+2` and so on, up to the next label or the stack. It lists the first ones in
a row, and beyond those only the ones that are in use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gbcore.files.symbols.places import area
from gbcore.hardware import HRAM, ROM0, SRAM
from gbcore.structs.field import Field, pieces
from gbcore.structs.layout.model import NUMBERS

if TYPE_CHECKING:
    from gbcore.core._core import Machine, Memory

REST = "+rest"
"""Ends the path of the value that a program has filled the unlisted bytes with."""

_ROW_ENDS = (128, 32, 8)
"""How many blank bytes end the row of bytes that are all listed. The first length that is found counts."""
_UNTOUCHED = 12
"""How many equal bytes in a row show that the stack never came so far: more than four pushes of zero leave."""
_EQUAL_RUN = re.compile(rb"(.)\1{%d}" % (_UNTOUCHED - 1), re.DOTALL)
_DEEPEST_STACK = 512
_USUAL_STACK = 32
"""The depth that the stack is taken to have had, where nothing parts it from the data below."""
_FIRST_STACK = HRAM.stop - 1
"""Where the boot ROM leaves the stack pointer."""
_CALL = 0xCD
_ALL_OR_NONE = bytes(1) + b"\xff" * 255


class Tail(NamedTuple):
    """The bytes from offset `start` of the field `name`, short of those at the end that all hold `filler`."""

    name: str
    start: int
    data: bytes
    row: int
    """How many are listed even if they are blank."""
    filler: int
    blank: int
    raw: bytes = b""
    """On a machine that began with random RAM, the bytes with their noise; in `data` that is `filler`."""

    def items(self) -> Iterator[tuple[str, int]]:
        """The paths and values that a snapshot lists."""
        for index, byte in enumerate(self.data):
            if index < self.row or byte != self.filler:
                yield f"{self.name}+{self.start + index}", byte
        if self.filler != self.blank:
            yield self.name + REST, self.filler


def blank_of(field: Field) -> int:
    """What the memory around a field holds until it is written."""
    return 0xFF if field.address in SRAM else 0


def byte_after(field: Field, offset: int) -> Field:
    """The field `wLast+offset`."""
    return Field(field.table, None, f"{field.path}+{offset}", NUMBERS["u8"], (field.home_bank, field.address + offset))


def read_tail(field: Field, limit: int, machine: Machine, noise: Memory | None) -> Tail:
    """The bytes from the end of `field` to `limit`, short of the stack. `noise` is random RAM as it began."""
    memory, start, stack, blank = machine.memory, field.address + field.size, machine.register_file.SP, blank_of(field)
    if field.bank >= memory.bank_count(field.address):
        return Tail(field.path, field.size, b"", 0, blank, blank)
    has_stack = start <= stack <= limit
    raw = _read(memory, field.home_bank, start, stack if has_stack else limit)
    before = _read(noise, field.home_bank, start, start + len(raw)) if noise else b""
    first = _without_noise(raw, before, blank)[: area(field.address).stop - start]
    row = _row_length(first, blank) if field.size == 1 else 0
    if has_stack or (limit == HRAM.stop and _has_used_first_stack(memory)):
        raw = raw[: max(row, len(raw) - _stack_depth(raw, before))]
    filler = raw[-1] if raw.endswith(raw[-1:] * _UNTOUCHED or b"?") else blank
    data, rest = first[:row], _without_noise(raw, before[: len(raw)], filler)[row:]
    if rest != bytes([filler]) * len(rest):
        data += rest.rstrip(bytes([filler]))
    return Tail(field.path, field.size, data, row, filler, blank, raw if before else b"")


def _read(memory: Memory, bank: int, start: int, end: int) -> bytes:
    return b"".join([memory.read(address, size, own) for own, address, size in pieces(bank, start, end - start)])


def _row_length(data: bytes, blank: int) -> int:
    return next((end for length in _ROW_ENDS if (end := data.find(bytes([blank]) * length)) >= 0), 0)


def _has_used_first_stack(memory: Memory) -> bool:
    """Whether the program made a call before it set up a stack of its own."""
    caller = int.from_bytes(memory.read(_FIRST_STACK - 2, 2, 0), "little") - 3
    return caller in ROM0 and memory[0, caller] == _CALL


def _stack_depth(data: bytes, noise: bytes) -> int:
    """How many of the last bytes are what earlier calls and pushes have left below the stack pointer."""
    top = data[-_DEEPEST_STACK:]
    versions = (top, _without_noise(top, noise[-_DEEPEST_STACK:], 0)) if noise else (top,)
    depths = [run.start() for version in versions if (run := _EQUAL_RUN.search(version[::-1]))]
    return min(depths, default=min(_USUAL_STACK, len(data)))


def _without_noise(data: bytes, noise: bytes, filler: int) -> bytes:
    """`data`, with `filler` wherever it still is as it was at power-on."""
    if not noise:
        return data
    now, size = int.from_bytes(data), len(data)
    changed = int.from_bytes((now ^ int.from_bytes(noise)).to_bytes(size).translate(_ALL_OR_NONE))
    return (now & changed | int.from_bytes(bytes([filler]) * size) & ~changed).to_bytes(size)
