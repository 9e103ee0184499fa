"""The lines and functions of a C program, from the `.cdb` of `sdcc --debug` (SDCC's "CDB File Format")."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gbcore.files.symbols.data import CDeclaration
from gbcore.files.symbols.places import Place, place
from gbcore.program.lines.c_marks import Mark, joined_calls, loop_tests
from gbcore.program.lines.files import SourceFiles
from gbcore.program.lines.spans import SourceLine, Span, offset_of
from gbcore.program.opcodes import OPCODES

_ADDRESS = re.compile(r"^L:([^:\s]+):([0-9A-Fa-f]{1,8})\s*$", re.MULTILINE)
_C_LINE = re.compile(r"C\$(.+)\$(\d+)\$(\d+)(?:_\d+)?\$(\d+)")
_ASSEMBLY_LINE = re.compile(r"A\$(.+)\$(\d+)")
_FUNCTION = re.compile(r"F:(G|F\w+)\$(\w+)\$.*\),\w,\d+,-?\d+,(\d)")
_LOCAL = re.compile(r"S:(L(\w+)\.(\w+)\$(\w+)\$(\d+)(?:_\d+)?\$(\d+))\(\{(\d+)\}([^()]*)\),(\w),(\d),(-?\d+)")
_TEMPORARY = re.compile(r"__|sloc\d+$")  # the compiler's own variables
_COPYING_SECONDS = 2  # by which a copy of a project may leave its source newer than its build


class Variable(NamedTuple):
    """An argument or a local, declared in the `block` of that number, which is `level` deep."""

    declaration: CDeclaration
    level: int
    block: int
    stack_offset: int | None
    """From the function's return address, if it is on the stack."""
    place: Place | None
    """If it is static. With neither, it is in registers, or was optimised away."""


@dataclass(slots=True)
class Function:
    """A C function, whose code is from `start` up to `end`."""

    name: str
    module: str
    start: Place
    end: Place
    is_interrupt: bool
    variables: list[Variable] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def own_lines(self) -> list[int]:
        """The line of each mark that is in the function's own file."""
        return [mark.line for mark in self.marks if mark.file == self.marks[0].file]


class DebugFile:
    """What a `.cdb` says of the code."""

    def __init__(self, text: str, rom: bytes, labels: Mapping[Place, Sequence[str]]) -> None:
        self._rom, self._labels = rom, labels
        addresses = {name: place(*divmod(int(value, 16), 0x10000)) for name, value in _ADDRESS.findall(text)}
        self._assembly: dict[str, list[tuple[Place, int]]] = defaultdict(list)
        marks = []
        for name, at in addresses.items():
            if match := _ASSEMBLY_LINE.fullmatch(name):
                self._assembly[match[1]].append((at, int(match[2])))
            elif match := _C_LINE.fullmatch(name):
                marks.append(Mark(at, int(match[2]), match[1], int(match[3]), int(match[4])))
        self.functions = sorted(self._read_functions(text, addresses, labels), key=lambda each: each.start)
        self._starts = [function.start for function in self.functions]
        for mark in sorted(marks):
            if function := self.function_at(mark.place):
                function.marks.append(mark)
        for function in self.functions:
            function.marks = sorted([*function.marks, *loop_tests(function.marks, rom)])

    def _read_functions(self, text: str, addresses: dict[str, Place], labels: Iterable[Place]) -> Iterator[Function]:
        module, functions, variables = "", {}, defaultdict(list)
        for line in text.split("\n"):
            if line.startswith("M:"):
                module = line[2:].strip()
            elif (match := _FUNCTION.match(line)) and (start := addresses.get(f"{match[1]}${match[2]}$0$0")):
                functions[module, match[2]] = start, match[3] != "0"
            elif (match := _LOCAL.match(line)) and not _TEMPORARY.match(match[4]):
                key, owner, function, name, level, block, size, chain, _, stacked, offset = match.groups()
                where = int(offset) if stacked == "1" else None, addresses.get(key)
                declared = CDeclaration(name, int(size), chain, owner)
                variables[owner, function].append(Variable(declared, int(level), int(block), *where))
        module_ends = (self._after(max(lines)[0]) for lines in self._assembly.values())
        ends = sorted({*labels, *module_ends, *(start for start, _ in functions.values()), (1 << 16, 0)})
        for (module, name), (start, is_interrupt) in functions.items():
            end = ends[bisect_right(ends, start)]
            if end[0] == start[0]:
                yield Function(name, module, start, end, is_interrupt, variables[module, name])

    def _after(self, at: Place) -> Place:
        """The end of the instruction at a place."""
        code = self._rom[offset_of(at) : offset_of(at) + 1]
        return at[0], at[1] + (OPCODES[code[0]].size if code else 1)

    def function_at(self, at: Place) -> Function | None:
        index = bisect_right(self._starts, at)
        return self.functions[index - 1] if index and at < self.functions[index - 1].end else None

    def spans(self, sources: SourceFiles, built: float) -> Iterator[Span]:
        """The lines of the files that are as they were at the time `built`."""
        by_file: dict[tuple[str, str], list[Function]] = defaultdict(list)
        for function in self.functions:
            if function.marks:
                by_file[function.module, function.marks[0].file].append(function)
        spellings: dict[str, set[str]] = defaultdict(set)
        for path in sources.with_suffix(".c", ".h"):
            spellings[_spelling(path.name)].add(path.name)
        for (_, name), functions in by_file.items():
            paths = [path for each in spellings[_spelling(name)] for path in sources.all_named(each)]
            held = {path: _functions_in(path, functions, sources, built) for path in paths}
            most = max(map(len, held.values()), default=0)
            if len(found := sources.nearest(path for path in held if len(held[path]) == most)) == 1:
                text = sources.read(found[0]).split("\n")
                for function in held[found[0]]:
                    own = [mark for mark in function.marks if mark.file == name]
                    marks = sorted([*function.marks, *joined_calls(own, self._rom, self._labels, text)])
                    yield from _function_spans(marks, function.end, found[0])
        for module in self._assembly.keys() - {function.module for function in self.functions}:
            if len(found := sources.named(f"{module}.s")) == 1 and sources.saved_at(found[0]) <= built:
                for at, line in self._assembly[module]:
                    yield Span(at, self._after(at)[1] - at[1], SourceLine(found[0], line))


def _spelling(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)  # as a file's name is written inside a symbol


def _functions_in(path: Path, functions: list[Function], sources: SourceFiles, built: float) -> list[Function]:
    """Those whose lines in a file are still where the compiler saw them."""
    lines, late = sources.read(path).split("\n"), sources.saved_at(path) - built

    def stands(function: Function) -> bool:
        numbers = function.own_lines
        named = max(numbers) <= len(lines) and function.name in "".join(lines[max(0, min(numbers) - 3) : min(numbers)])
        return named and all(lines[number - 1].partition("//")[0].strip() for number in numbers)

    found = list(filter(stands, functions))
    return found if late <= 0 or (late < _COPYING_SECONDS and len(found) == len(functions)) else []


def _function_spans(marks: list[Mark], end: Place, path: Path) -> Iterator[Span]:
    """Of the lines that begin at one address, all but the last made no code."""
    ends = [*(mark.place for mark in marks[1:]), end]
    previous = None
    for mark, after in zip(marks, ends, strict=True):
        if after != mark.place and mark.file == marks[0].file:
            goes_on = previous == mark.line
            yield Span(mark.place, after[1] - mark.place[1], SourceLine(path, mark.line), None if goes_on else 0)
            previous = mark.line
