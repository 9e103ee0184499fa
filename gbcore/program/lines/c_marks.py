"""The marks with which SDCC says where a line's code begins, and those of them that it loses."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from gbcore.files.symbols.places import Place, place
from gbcore.program.lines.spans import BANK, offset_of
from gbcore.program.opcodes import OPCODES, Flow, Opcode

_CALLED = re.compile(r"(\w+)\s*\(")
_STORES = re.compile(r"(?:ld|inc|dec) \[hl|push|\{\}")  # the last is any prefixed instruction


class Mark(NamedTuple):
    """Where the code of a line begins, in the `block` of that number."""

    place: Place
    line: int
    file: str
    level: int
    block: int


def loop_tests(marks: list[Mark], rom: bytes) -> Iterator[Mark]:
    """A `for` is marked at its test and at its step, but the assembler keeps only the last mark of each name.

    The step, which comes after the body, ends with a jump to the test.
    """
    places = [mark.place for mark in marks]
    for before, step, after in zip(marks, marks[1:], marks[2:], strict=False):
        jumps = _transfers(rom, step.place, after.place, Flow.JUMP) if before.line > step.line else ()
        for _, test in jumps:
            row = bisect_right(places, test)
            if 0 < row < len(marks) and places[row - 1] != test and marks[row - 1].line < step.line < marks[row].line:
                yield step._replace(place=test)


def joined_calls(
    marks: list[Mark], rom: bytes, names: Mapping[Place, Sequence[str]], text: list[str]
) -> Iterator[Mark]:
    """Where SDCC 4.2 saves registers once for several calls, it marks only the first of their lines."""
    marked = {mark.line for mark in marks}
    for mark, after in pairwise(marks):
        last = next(line for line in range(mark.line + 1, len(text) + 2) if line in marked or line > len(text))
        code = {line: text[line - 1].partition("//")[0].strip() for line in range(mark.line, last)}
        called = {line: Counter(f"_{name}" for name in _CALLED.findall(each)) for line, each in code.items()}
        current = mark.line
        for at, target in _transfers(rom, mark.place, after.place, Flow.CALL) if len(code) > 1 else ():
            found = ((line, name) for line in range(current, last) for name in names.get(target, ()))
            if call := next(((line, name) for line, name in found if called[line][name]), None):
                line, name = call
                called[line][name] -= 1
                if line > current and any(code[each].endswith(";") for each in range(current, line)):
                    current = line
                    yield mark._replace(place=at, line=line)


def storing_lines(marks: list[Mark], rom: bytes) -> set[int]:
    """The lines whose code may write to the stack."""
    spans = ((mark.line, _instructions(rom, mark.place, after.place)) for mark, after in pairwise(marks))
    return {line for line, code in spans if any(_STORES.match(opcode.template) for _, opcode, _ in code)}


def _transfers(rom: bytes, start: Place, end: Place, flow: Flow) -> Iterator[tuple[Place, Place]]:
    """The jumps or the calls in some code, each with its target."""
    for at, opcode, code in _instructions(rom, start, end):
        if opcode.flow is flow:
            target = opcode.value(code, at[1])
            yield at, place(at[0] if target >= BANK else 0, target)


def _instructions(rom: bytes, at: Place, end: Place) -> Iterator[tuple[Place, Opcode, bytes]]:
    while at < end and (code := rom[offset_of(at) : offset_of(at) + 3]):
        yield at, OPCODES[code[0]], code
        at = at[0], at[1] + OPCODES[code[0]].size
