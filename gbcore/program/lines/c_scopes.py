"""The lines on which each variable of a C function is in scope. SDCC numbers the blocks, but not where they end."""

import re
from collections import defaultdict
from typing import NamedTuple

from gbcore.program.lines.sdcc import Function, Variable

_TOKEN = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|->|\w+|\S|\n""")
_BEFORE_A_USE = ("return", "else", "do", "case", "goto", "sizeof")
_DEPTH = {"{": 1, "(": 1, "[": 1, "}": -1, ")": -1, "]": -1}


class Scope(NamedTuple):
    """Where a variable can be named, and the first line that may give it a value."""

    lines: range
    first_use: int


def scopes(function: Function, source: list[str]) -> dict[Variable, Scope]:
    """The variables that the function's text declares. Those of inlined functions are not among them."""
    numbers = [mark.line for mark in function.marks if mark.file == function.marks[0].file]
    first, last = min(numbers), max(numbers)
    tokens, lines, line = [], [], first
    for token in _TOKEN.findall("\n".join(source[first - 1 : last])):
        line += token.count("\n")
        if not token.startswith(("\n", "//", "/*")):
            tokens.append(token)
            lines.append(line)
    namesakes: dict[str, list[Variable]] = defaultdict(list)
    for variable in sorted(function.variables, key=lambda each: each.block):
        namesakes[variable.declaration.name].append(variable)
    found = {}
    for name, variables in namesakes.items():
        uses = [at for at, token in enumerate(tokens) if token == name and tokens[at - 1] not in (".", "->")]
        declarations = [at for at in uses if _declares(tokens, at)]
        outermost = variables[0].level <= 1
        if outermost:  # its declaration may be above the first line that has code, or come from a macro
            declarations = [*(uses[:1] or [0]), *(at for at in declarations if at != uses[0])]
        for variable, at in zip(variables, declarations, strict=False):
            bare = "=" not in tokens[at : _end(tokens, at, (",", ";"))]
            later = [lines[each] for each in uses if each > at or not bare]
            whole = variable.level <= 1
            extent = range(first, last + 1) if whole else range(lines[at], lines[_scope_end(tokens, at)] + 1)
            found[variable] = Scope(extent, later[0] if later else last)
    return found


def _opening(tokens: list[str], at: int, stops: tuple[str, ...] = ()) -> int:
    """The bracket that is open at a token, or the last of `stops` since that."""
    depth = 0
    for index in range(at - 1, -1, -1):
        if not depth and tokens[index] in stops:
            return index
        depth -= _DEPTH.get(tokens[index], 0)
        if depth < 0:
            return index
    return -1


def _end(tokens: list[str], at: int, stops: tuple[str, ...] = ()) -> int:
    """The bracket that closes around a token, or the first of `stops` before that."""
    depth = 0
    for index in range(at, len(tokens)):
        depth += _DEPTH.get(tokens[index], 0)
        if depth < 0 or (not depth and tokens[index] in stops):
            return index
    return len(tokens) - 1


def _declares(tokens: list[str], at: int) -> bool:
    """Whether a name is being declared: its statement begins with a type, and it is in no initial value."""
    start = _opening(tokens, at, (";", "}")) + 1
    if tokens[start - 1] == "(" and tokens[start - 2] != "for":
        return False
    typed = start < at and tokens[start].isidentifier() and tokens[start] not in _BEFORE_A_USE
    typed = typed and (tokens[start + 1].isidentifier() or tokens[start + 1] == "*")
    return typed and "=" not in tokens[_opening(tokens, at, (";", "}", ",")) + 1 : at]


def _scope_end(tokens: list[str], at: int) -> int:
    end = _end(tokens, at)
    return _end(tokens, end + 1, (";", "}")) if tokens[end] == ")" else end  # a `for` lasts through its body
