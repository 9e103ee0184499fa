"""What a project's assembly files hold, found in one quick pass: labels, constants, macros and includes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from gbcore.program.lines.assembly.statements import Block, Statement, logical_lines, split
from gbcore.program.lines.files import SourceFiles

SUFFIXES = (".asm", ".inc", ".s", ".z80", ".sm83", ".gbz80", ".rgbasm", ".rgbinc")

_TESTED = re.compile(r"\bdef\s*\(\s*(\w+)\s*\)", re.IGNORECASE)
_ONE_TO_ONE = re.compile(r"""(["'])(?:[ -\[\]-z|~]|\\[nrt0"'\\{}])\1\s*,[^,\\{]*""")
_LEAVES_SECTION = ("section", "load", "pushs")
_Node = TypeVar("_Node")


class File(Block):
    """An assembly file. Its `starts` are the statements that begin a routine: global labels, and sections."""

    def __init__(self, path: Path, lines: Iterable[str]) -> None:
        super().__init__(lines)
        self.path = path
        self.starts: dict[int, str] = {}
        """The label at each, or "" for a section."""
        self.required_labels: list[str] = []
        """The labels that are outside every IF."""
        self.includes: dict[int, File] = {}
        self.included_at: list[Site] = []

    @cached_property
    def _start_list(self) -> list[int]:
        return list(self.starts)

    def start_before(self, index: int) -> int | None:
        """The start of the routine that holds a statement."""
        found = bisect_right(self._start_list, index)
        return self._start_list[found - 1] if found else None


class Site(NamedTuple):
    """A statement in a file."""

    file: File
    row: int

    @property
    def statement(self) -> Statement:
        return self.file.statements[self.row]


class Project:
    """The assembly files among some source files. Which of them were built, and with what options, is not known."""

    def __init__(self, sources: SourceFiles, translate: Callable[[list[str]], Iterable[str]]) -> None:
        self.sources, self._translate = sources, translate
        self.files: dict[Path, File] = {}
        self.labels: dict[str, list[Site]] = defaultdict(list)
        self.macros: dict[str, list[Site]] = defaultdict(list)
        self.definitions: dict[str, list[Site]] = defaultdict(list)
        self.clause_ends: dict[Site, int] = {}
        """For a definition inside an IF, where its clause ends."""
        self.changing: set[str] = set()
        """Symbols that a macro or a loop sets, or that are tested with DEF and so may come from the command line."""
        self.maps_characters = False
        """Whether a string may have another length in the ROM than in the source."""
        self._visible: dict[File, set[File]] = {}
        for path in sources.with_suffix(*SUFFIXES):
            self._read(path)
        self._note_arguments_that_are_set()

    def _read(self, path: Path) -> File:
        if path not in self.files:
            text = self.sources.read(path)
            self.changing.update(_TESTED.findall(text))
            file = self.files[path] = File(path, self._translate(logical_lines(text)))
            self._scan(file)
        return self.files[path]

    def _scan(self, file: File) -> None:
        repeated_until = -1  # the end of the macro or loop that the statement is in
        clauses: list[int] = []
        pushed, loading = 0, False
        for index, statement in enumerate(file.statements):
            _, label, word, key, rest, _ = statement
            if key == "charmap":
                self.maps_characters |= not _ONE_TO_ONE.fullmatch(rest)
            if index <= repeated_until:
                if key == "def":
                    self.changing.add(word)
                continue
            while clauses and clauses[-1] <= index:
                clauses.pop()
            if label and not (pushed or loading) and label.isidentifier():
                file.starts[index] = label
                self.labels[label].append(Site(file, index))
                if not clauses:
                    file.required_labels.append(label)
            if key == "def":
                self.definitions[word].append(Site(file, index))
                if clauses:
                    self.clause_ends[Site(file, index)] = clauses[-1]
            elif key in ("macro", "rept", "for"):
                repeated_until = file.partner.get(index, index)
                if key == "macro":
                    self.macros[rest].append(Site(file, index))
                elif key == "for":
                    self.changing.add(rest.partition(",")[0].strip())
            elif key in ("if", "elif", "else"):
                clauses.append(file.partner.get(index, index))
            elif key == "include" and (included := self.find(rest.strip('"'), file)):
                file.includes[index] = included
                included.included_at.append(Site(file, index))
            elif key in ("pushs", "pops", "load", "endl", "section"):
                pushed, loading = max(0, pushed + (key == "pushs") - (key == "pops")), key == "load"
                if key == "section" and not pushed:
                    file.starts.setdefault(index, "")

    def _note_arguments_that_are_set(self) -> None:
        """A macro that sets a symbol of a computed name may set any that it is given, and so may its callers."""
        setters = self._macros_with(lambda each: each.key == "def" and not each.word.isidentifier() and _sets(each))
        uses = (each for file in self.files.values() for each in file.statements if each.key in setters)
        for use in uses if setters else ():
            self.changing.update(split(use.rest))

    def _macros_with(self, holds: Callable[[Statement], bool]) -> set[str]:
        """The macros, in lower case, that have such a statement or use another of them."""
        bodies = [
            (name.lower(), site.file.statements[site.row + 1 : site.file.partner.get(site.row, 0)])
            for name, sites in self.macros.items()
            for site in sites
        ]
        found = {name for name, body in bodies if any(map(holds, body))}
        users: dict[str, set[str]] = defaultdict(set)
        for name, body in bodies:
            for statement in body:
                users[statement.key].add(name)
        return _closure(found, lambda name: users[name])

    def find(self, name: str, includer: File) -> File | None:
        """The file that an INCLUDE means, if one is nearer to the includer than all others of that name."""
        found = self.sources.named(name, includer.path.parent)
        return self._read(found[0]) if len(found) == 1 else None

    def assembled_with(self, file: File) -> set[File]:
        """The files that INCLUDEs join to one."""
        if file not in self._visible:
            roots = _closure([file], lambda each: (site.file for site in each.included_at))
            self._visible[file] = _closure(roots, lambda each: each.includes.values())
        return self._visible[file]

    def seen_from(self, file: File, sites: list[Site]) -> list[Site]:
        """Those of some definitions that may be assembled along with a file."""
        visible = [site for site in sites if site.file in self.assembled_with(file)]
        # A file that nothing includes and that holds no code may have been given to rgbasm -P.
        return visible or [site for site in sites if not site.file.starts]

    def routines_around(self, site: Site) -> set[Site]:
        """The starts from which a statement is reached: the one before it, or those around its file's INCLUDEs."""

        def outward(each: Site) -> list[Site]:
            return each.file.included_at if each.file.start_before(each.row) is None else []

        found = ((each.file, each.file.start_before(each.row)) for each in _closure([site], outward))
        return {Site(file, start) for file, start in found if start is not None}

    @cached_property
    def irregular_routines(self) -> set[Site]:
        """The routines that may put code where no label of their own leads: sections, and those that leave theirs."""

        def leaves(statement: Statement) -> bool:
            computed = statement.label[:1] not in ("", ".") and not statement.label.replace(".", "_").isidentifier()
            return computed or statement.key in _LEAVES_SECTION

        macros = self._macros_with(lambda each: leaves(each) or each.label.isidentifier() or each.key == "include")

        def is_irregular(file: File, index: int, statement: Statement) -> bool:
            includes_unseen = statement.key == "include" and index not in file.includes
            return leaves(statement) or statement.key in macros or includes_unseen

        return {
            start
            for file in self.files.values()
            for index, statement in enumerate(file.statements)
            if is_irregular(file, index, statement)
            for start in self.routines_around(Site(file, index))
        }


def _sets(definition: Statement) -> bool:
    """Whether it may change a symbol that already has a value."""
    return definition.operator.endswith("=") or "redef" in definition.text.lower()


def _closure(start: Iterable[_Node], step: Callable[[_Node], Iterable[_Node]]) -> set[_Node]:
    found = set(start)
    waiting = list(found)
    while waiting:
        new = set(step(waiting.pop())) - found
        found |= new
        waiting += new
    return found
