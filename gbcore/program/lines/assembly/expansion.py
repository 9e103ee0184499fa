"""Follows a routine's source as the assembler would, through macros, loops, conditions and includes, into pieces."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TypeVar

from gbcore.files.symbols.places import Place, place
from gbcore.program.lines.assembly import values
from gbcore.program.lines.assembly.constants import Constants
from gbcore.program.lines.assembly.data import data_pieces
from gbcore.program.lines.assembly.encoding import MNEMONICS, encode
from gbcore.program.lines.assembly.pieces import Choice, End, Filled, Label, Load, Loop, Piece, Use
from gbcore.program.lines.assembly.project import File, Project, Site
from gbcore.program.lines.assembly.statements import UNKNOWN, Block, Statement, logical_lines, parse, split
from gbcore.program.lines.assembly.values import Value
from gbcore.program.lines.spans import BANK, SourceLine

_MOST_STATEMENTS = 300_000  # in one routine, with its loops and macros
_DEEPEST = 64  # as the assembler's default
_Item = TypeVar("_Item")
_ARGUMENT = re.compile(r"\\(?:([1-9])|<([^<>]*)>|([#@])|.)")
_SECTION = re.compile(r",\s*(\w+)\s*\[([^\[\]]+)\](?:.*\bbank\s*\[([^\[\]]+)\])?", re.IGNORECASE)
_DATA = ("db", "dw", "dl", "ds", "incbin")
_SILENT = frozenset(
    [
        "align",
        "assert",
        "charmap",
        "endc",
        "endu",
        "export",
        "global",
        "newcharmap",
        "nextu",
        "opt",
        "popc",
        "popo",
        "print",
        "printf",
        "printi",
        "println",
        "printt",
        "printv",
        "pushc",
        "pusho",
        "rsreset",
        "rsset",
        "setcharmap",
        "static_assert",
        "union",
        "warn",
        "fail",
    ]
)


class _Done(Exception):
    """The next routine begins."""


class _Break(Exception):
    """BREAK was met."""


class _Lost(Exception):
    """The statement cannot be followed."""


@dataclass(slots=True)
class _Frame:
    """A file, or a macro with its arguments. All that a macro makes has the `use` of its outermost caller."""

    block: Block
    file: File
    depth: int = 0
    use: Use | None = None
    arguments: list[str] = field(default_factory=list)
    shifted: list[int | None] = field(default_factory=lambda: [0])  # shared with the loops in the macro
    unique: str = UNKNOWN


class Expansion:
    """One routine. Its `chains` each lie in one section."""

    def __init__(self, project: Project, constants: Constants, labels: Mapping[str, Sequence[Place]]) -> None:
        self._project, self._constants, self._labels = project, constants, labels
        self._out: list[Piece] = []
        self.chains = [self._out]
        self._variables: dict[str, Value] = {}
        self._scope = UNKNOWN
        self._load: Load | None = None
        self._pushed: list[tuple[list[Piece], str, Load | None]] = []
        self._doubts = 0  # the conditions and loops around the statement that are unknown
        self._serial = count()
        self._left = _MOST_STATEMENTS

    def follow(self, start: Site, at: Place | None) -> list[list[Piece]]:
        """Expand from a label that is `at` a place, or from a section, up to the next start."""
        self._start = self._site = start
        self._first = at
        try:
            self._run(_Frame(start.file, start.file), start.row, len(start.file.statements))
            for _ in range(_DEEPEST):  # the end of an included file leads on in the file that includes it
                if len(start.file.included_at) != 1:
                    break
                start = start.file.included_at[0]
                self._run(_Frame(start.file, start.file), start.row + 1, len(start.file.statements))
        except (_Done, _Break, RecursionError):
            pass
        return self.chains

    # Symbols

    def _value(self, name: str) -> Value:
        if name in self._variables:
            return self._variables[name]
        if name == "_NARG":
            shifted = self._frame.shifted[0]
            return None if shifted is None else len(self._frame.arguments) - shifted
        if name.startswith("DEF "):
            return 1 if self._variables.get(name[4:]) is not None else None
        return self._constants.value(self._scope + name if name[:1] == "." else name, self._site)

    def _string(self, name: str) -> str | None:
        if name in self._variables:
            value = self._variables[name]
            return value if isinstance(value, str) else None
        return self._constants.string(name, self._site)

    def _evaluate(self, text: str) -> Value:
        return values.evaluate(values.expand(text, self._string), self._value)

    def _number(self, text: str) -> int | None:
        return values.number(values.expand(text, self._string), self._value)

    def _argument(self, match: re.Match[str]) -> str:
        frame, shifted = self._frame, self._frame.shifted[0]
        if not match.lastindex:
            return match[0]
        if match[3] == "@":
            return frame.unique
        if shifted is None:
            return UNKNOWN
        arguments = frame.arguments[shifted:]
        if match[3]:
            return ",".join(arguments)
        inner = match[1] or values.interpolate(_ARGUMENT.sub(self._argument, match[2]), self._value)
        number = values.number(inner, self._value)
        return arguments[number - (number > 0)] if number and abs(number) <= len(arguments) else UNKNOWN

    def _read(self, frame: _Frame, row: int) -> Statement:
        """A statement, with macro arguments and interpolations put in."""
        self._frame = frame
        if not frame.use:
            self._site = Site(frame.file, row)
        statement = frame.block.statements[row]
        if statement.is_literal:
            return statement
        return parse(values.interpolate(_ARGUMENT.sub(self._argument, statement.text), self._value))

    # Flow

    def _run(self, frame: _Frame, row: int, stop: int) -> None:
        block = frame.block
        while row < stop:
            key = block.statements[row].key
            self._count_statement()
            try:
                if key == "if":
                    self._condition(frame, row)
                elif key in ("rept", "for"):
                    self._loop(frame, row)
                elif key not in ("macro", "elif", "else"):  # a routine that began inside a clause skips the others
                    self._line(frame, row)
            except _Lost:
                if frame.use:
                    raise
                self._out.append(End())
                self._variables = dict.fromkeys(self._variables)
            while row in block.partner:
                row = block.partner[row]
            row += 1

    def _count_statement(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise _Done

    def _condition(self, frame: _Frame, row: int) -> None:
        possible: list[range] = []
        while frame.block.statements[row].key != "endc":
            if row not in frame.block.partner:
                raise _Lost
            statement, end = self._read(frame, row), frame.block.partner[row]
            holds = 1 if statement.key == "else" else self._number(statement.rest)
            if holds != 0:
                possible.append(range(row + 1, end))
            if holds:
                break
            row = end
        else:
            possible.append(range(0))
        if len(possible) == 1:
            self._run(frame, possible[0].start, possible[0].stop)
        else:
            self._out.append(Choice(self._doubtful(frame, possible)))

    def _loop(self, frame: _Frame, row: int) -> None:
        if row not in frame.block.partner:
            raise _Lost
        statement, end = self._read(frame, row), frame.block.partner[row]
        name, *bounds = split(statement.rest) if statement.key == "for" else ("", statement.rest)
        numbers = [number for number in map(self._number, bounds) if number is not None]
        if len(numbers) != len(bounds) or not 1 <= len(numbers) <= 3 or numbers[2:] == [0]:
            self._variables[name] = None
            while True:  # what one turn changes is unknown in the next
                before = dict(self._variables), frame.shifted[0], self._scope
                body, _ = self._doubtful(replace(frame, unique=UNKNOWN), [range(row + 1, end), range(0)])
                if before == (self._variables, frame.shifted[0], self._scope):
                    self._out.append(Loop(body))
                    return
        turns = range(*numbers)
        try:
            for self._variables[name] in turns:
                self._count_statement()
                self._run(replace(frame, unique=self._unique()), row + 1, end)
            self._variables[name] = turns.start + len(turns) * turns.step
        except _Break:
            pass

    def _doubtful(self, frame: _Frame, clauses: list[range]) -> list[list[Piece]]:
        """Expand clauses of which one was assembled. What they disagree on is unknown afterwards."""
        out, scope, load, shifted, pushed = self._out, self._scope, self._load, frame.shifted[0], self._pushed
        variables, outcomes = self._variables, []
        results: list[list[Piece]] = [[] for _ in clauses]
        self._doubts += 1
        try:
            for clause, pieces in zip(clauses, results, strict=True):
                self._out, self._scope, self._load, frame.shifted[0] = pieces, scope, load, shifted
                self._variables, self._pushed = dict(variables), list(pushed)
                try:
                    self._run(frame, clause.start, clause.stop)
                except _Done:
                    pieces.append(End())
                except _Break:
                    raise _Lost from None
                if self._out is not pieces or self._load is not load:
                    pieces.append(End())
                outcomes.append((self._variables, self._scope, frame.shifted[0]))
        finally:
            self._doubts -= 1
            self._out, self._load, self._pushed = out, load, pushed
        tables, scopes, shifts = zip(*outcomes, strict=True)
        names = {name for table in tables for name in table}
        self._variables = {name: _agreed([table.get(name) for table in tables], None) for name in names}
        self._scope, frame.shifted[0] = _agreed(scopes, UNKNOWN), _agreed(shifts, None)
        return results

    def _unique(self) -> str:
        return f"_u@{next(self._serial)}"  # like the assembler's, but never the name of a real label

    def _enter(self, frame: _Frame, start: int, stop: int) -> None:
        if frame.depth > _DEEPEST:
            raise _Lost
        self._run(frame, start, stop)

    # Statements

    def _line(self, frame: _Frame, row: int) -> None:
        statement = self._read(frame, row)
        here = not frame.use and self._site == self._start
        begins = not frame.use and row in frame.file.starts and not (here or self._pushed or self._load)
        if statement.label:
            self._label(statement.label, self._first if here else None)
        if begins and (not statement.label or statement.label in self._labels):
            raise _Done
        if statement.word or statement.rest:
            use = frame.use or Use(SourceLine(frame.file.path, row + 1), self._load)
            self._directive(frame, statement, use if use.load is self._load else Use(use.source, self._load))

    def _label(self, name: str, at: Place | None) -> None:
        if "." not in name:
            self._scope = name
        places = (at,) if at else self._labels.get(self._scope + name if name[0] == "." else name, ())
        if places := tuple(each for each in places if self._load or each[1] < 2 * BANK):
            self._out.append(Label(places, self._load))

    def _directive(self, frame: _Frame, statement: Statement, use: Use) -> None:
        _, _, word, key, rest, operator = statement
        if key in MNEMONICS or key in _DATA:
            self._code(f"{word} {rest}", use)
        elif key == "def":
            value = self._evaluate(rest) if operator.startswith("equ") or operator.endswith("=") else None
            if operator.endswith("=") and operator != "=":
                value = values.combine(operator[:-1], self._value(word), value)
            self._variables[word] = value if isinstance(value, str) == (operator == "equs") else None
        elif key == "purge":
            self._variables |= dict.fromkeys(split(rest))
        elif key == "shift":
            step, shifted = self._number(rest) if rest else 1, frame.shifted[0]
            frame.shifted[0] = None if step is None or shifted is None else max(0, shifted + step)
        elif key == "break":
            raise _Break
        elif key in ("section", "endsection", "pushs", "pops", "load", "endl"):
            self._section(key, rest)
        elif key == "include":
            name = self._evaluate(rest)
            if not isinstance(name, str) or not (file := self._project.find(name, frame.file)):
                raise _Lost
            site = self._site
            self._enter(_Frame(file, file, frame.depth + 1), 0, len(file.statements))
            self._site = site
        elif (text := self._string(word)) is not None:
            block = Block(logical_lines(f"{text} {rest}"))
            self._enter(replace(frame, block=block, depth=frame.depth + 1, use=use), 0, len(block.statements))
        elif key not in _SILENT:
            self._macro(frame, word, rest, use)

    def _macro(self, frame: _Frame, name: str, rest: str, use: Use) -> None:
        sites = self._project.seen_from(self._site.file, self._project.macros.get(name, []))
        if not sites or any(site.row not in site.file.partner for site in sites):
            raise _Lost
        arguments = [re.sub(r"\\([,()])", r"\1", each) for each in split(rest)]
        bodies = []
        for file, row in sites:
            inner = _Frame(file, frame.file, frame.depth + 1, use, arguments, unique=self._unique())
            bodies.append((inner, range(row + 1, file.partner[row])))
        if len(bodies) == 1:
            self._enter(inner, bodies[0][1].start, bodies[0][1].stop)
        elif frame.depth < _DEEPEST:  # defined in several ways, of which an IF chose one
            self._out.append(Choice([self._doubtful(inner, [body, range(0)])[0] for inner, body in bodies]))
        else:
            raise _Lost

    def _code(self, text: str, use: Use) -> None:
        for part in split(values.expand(text, self._string), "::"):
            _, _, _, key, rest, _ = parse(part)
            if key in _DATA:
                self._out += data_pieces(key, rest, use, self._frozen_names(rest), self._project.maps_characters)
            elif forms := encode(key, rest, lambda operand: values.number(operand, self._value)):
                is_new = self._constants.names_new_label(rest, self._site)
                self._out.append(Filled(use, () if is_new else forms, is_code=True))
            else:
                raise _Lost

    def _frozen_names(self, text: str) -> Callable[[str], Value]:
        """The symbols as they are now, for a size that depends on `@` and so is worked out later."""
        if "@" not in text:
            return self._value
        return {name: self._value(name) for name in re.findall(r"[\w.]+", text)}.get

    def _fixed_place(self, declaration: str) -> Place | None:
        """Where a section or a LOAD block begins, if its declaration says so."""
        found = _SECTION.search(declaration)
        if not found or found[1].lower() in ("bank", "align") or declaration.lower().startswith("fragment"):
            return None
        if found[1].lower() == "romx" and not found[3]:
            return None
        bank, address = self._number(found[3] or "0"), self._number(found[2])
        return None if bank is None or address is None else place(bank, address)

    def _section(self, key: str, rest: str) -> None:
        fixed = self._fixed_place(rest)
        if key == "pops" and self._pushed:
            self._out, self._scope, self._load = self._pushed.pop()
            return
        if key in ("load", "endl"):
            self._load = Load() if key == "load" else None
            if self._load and fixed:
                self._out.append(Label((fixed,), self._load))
            return
        if key == "pushs":
            self._pushed.append((self._out, self._scope, self._load))
        self._out, self._scope, self._load = [Label((fixed,))] if fixed and fixed[1] < 2 * BANK else [], UNKNOWN, None
        if not self._doubts:
            self.chains.append(self._out)


def _agreed(found: Sequence[_Item], otherwise: _Item) -> _Item:
    return found[0] if len(set(found)) == 1 else otherwise
