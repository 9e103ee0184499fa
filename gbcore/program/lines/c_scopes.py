"""The lines on which each variable of a C function is in scope. SDCC numbers the blocks, but not where they end."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from gbcore.program.lines.c_macros import Macro
from gbcore.program.lines.c_marks import storing_lines
from gbcore.program.lines.c_stores import Stores, stores_of
from gbcore.program.lines.c_text import Text
from gbcore.program.lines.sdcc import Function, Variable

_BEFORE_A_USE = ("return", "else", "do", "case", "goto", "sizeof")


class Scope(NamedTuple):
    """Where a variable can be named, and the first line that may give it a value."""

    lines: range
    first_use: int
    unset: range
    """The lines before its first use, if no loop can bring a value back to them."""
    stores: Stores | None
    """None if each assignment is sure to reach its bytes."""


def scopes(function: Function, source: list[str], rom: bytes, macros: Mapping[str, Macro]) -> dict[Variable, Scope]:
    """The variables that the function's text declares. Those of inlined functions are not among them."""
    numbers = function.own_lines
    first, last = min(numbers), max(numbers)
    text = Text(source, first, last, macros)
    tokens, lines = text.tokens, text.lines
    namesakes: dict[str, list[Variable]] = defaultdict(list)
    for variable in sorted(function.variables, key=lambda each: each.block):
        namesakes[variable.declaration.name].append(variable)
    found, storing = {}, storing_lines(function.marks, rom)
    for name, variables in namesakes.items():
        uses = [at for at, token in enumerate(tokens) if token == name and tokens[at - 1] not in (".", "->")]
        declarations = [at for at in uses if _declares(text, at)]
        outermost = variables[0].level <= 1
        if outermost:  # its declaration may be above the first line that has code, or come from a macro
            declarations = [*(uses[:1] or [0]), *(at for at in declarations if at != uses[0])]
        for variable, at in zip(variables, declarations, strict=False):
            bare = "=" not in tokens[at : text.end(at, (",", ";"))]
            later = [lines[each] for each in uses if each > at or not bare]
            whole = variable.level <= 1
            extent = range(first, last + 1) if whole else range(lines[at], lines[_scope_end(text, at)] + 1)
            own = [each for each in uses if each >= at and lines[each] in extent]
            in_parts = variable.declaration.chain.startswith(("DA", "ST"))  # an array or a struct
            stores = None if in_parts or variable.stack_offset is None else stores_of(text, own, numbers, storing)
            first_use = later[0] if later else last
            comes_round = any(first_use in loop and lines[at] <= loop.start for loop in text.loops)
            unset = range(0) if whole or comes_round else range(extent.start, first_use)
            found[variable] = Scope(extent, first_use, unset, stores)
    return found


def _declares(text: Text, at: int) -> bool:
    """Whether a name is being declared: its statement begins with a type, and it is in no initial value."""
    tokens, start = text.tokens, text.opening(at, (";", "}")) + 1
    if tokens[start - 1] == "(" and tokens[start - 2] != "for":
        return False
    typed = start < at and tokens[start].isidentifier() and tokens[start] not in _BEFORE_A_USE
    typed = typed and (tokens[start + 1].isidentifier() or tokens[start + 1] == "*")
    return typed and "=" not in tokens[text.opening(at, (";", "}", ",")) + 1 : at]


def _scope_end(text: Text, at: int) -> int:
    end = text.end(at)
    return text.end(end + 1, (";", "}")) if text.tokens[end] == ")" else end  # a `for` lasts through its body
