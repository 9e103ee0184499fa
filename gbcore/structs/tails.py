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


class TailReader:
    """Reads the bytes from the end of `field` to `limit`, short of the stack."""

    def __init__(self, field: Field, limit: int) -> None:
        self._field, self._start, self._limit = field, field.address + field.size, limit
        self._pieces = tuple(pieces(field.home_bank, self._start, limit - self._start))
        self._latest: tuple[tuple[bytes, bytes, bool], Tail] | None = None

    def read(self, machine: Machine, noise: Memory | None) -> Tail:
        """The tail now. `noise` is the memory at power-on, if that was random."""
        memory, stack = machine.memory, machine.register_file.SP
        has_stack = self._start <= stack <= self._limit
        size = (stack if has_stack else self._limit) - self._start
        has_stack = has_stack or (self._limit == HRAM.stop and _has_used_first_stack(memory))
        facts = self._bytes(memory)[:size], self._bytes(noise)[:size] if noise else b"", has_stack
        latest = self._latest
        if not latest or latest[0] != facts:  # most tails never change
            latest = self._latest = facts, self._make(*facts)
        return latest[1]

    def _bytes(self, memory: Memory) -> bytes:
        if self._field.bank >= memory.bank_count(self._field.address):
            return b""
        return b"".join([memory.read(address, size, bank) for bank, address, size in self._pieces])

    def _make(self, raw: bytes, noise: bytes, ends_in_stack: bool) -> Tail:
        field, blank = self._field, blank_of(self._field)
        first = _without_noise(raw, noise, blank)[: max(0, area(field.address).stop - self._start)]
        row = _row_length(first, blank) if field.size == 1 else 0
        if ends_in_stack:
            raw = raw[: max(row, len(raw) - _stack_depth(raw, noise))]
        filler = raw[-1] if raw and raw.endswith(raw[-1:] * _UNTOUCHED) else blank
        data, rest = first[:row], _without_noise(raw, noise[: len(raw)], filler)[row:]
        if rest != bytes([filler]) * len(rest):
            data += rest.rstrip(bytes([filler]))
        return Tail(field.path, field.size, data, row, filler, blank, raw if noise else b"")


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
