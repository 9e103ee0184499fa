"""The editor's breakpoints, kept in step with the breaks of whichever machine is being played."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from gbcore.debug import Break, Breakpoint
from gbcore.debug.break_text import parse_break
from gbcore.debug.places import find_field
from gbcore.editor.arguments import Arguments
from gbcore.editor.client import Client
from gbcore.editor.inspection import Inspection
from gbcore.editor.listings import Listings
from gbcore.editor.memory import place_of, reference
from gbcore.editor.wire import Json
from gbcore.errors import Error, InvalidValueError
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy
from gbcore.hardware import ROM
from gbcore.structs.field import Field

_ACCESS = {"write": "write", "read": "read", "readWrite": "access"}
_Group = str | Path | int
"""What one request replaces: a kind of breakpoint, or those of one file or of one listing."""


@dataclass(eq=False)
class _Entry:
    """A breakpoint that the editor has asked for. `make` sets it on a machine, or raises."""

    make: Callable[[GameBoy], Breakpoint]
    id: int = 0
    point: Breakpoint | None = None
    problem: str = ""


class Breakpoints:
    """Until `move_to` gives them a machine, breakpoints are pending."""

    def __init__(self, client: Client, listings: Listings, inspection: Inspection) -> None:
        self._client, self._listings, self._inspection = client, listings, inspection
        self._gb: GameBoy | None = None
        self._groups: dict[_Group, list[_Entry]] = {}
        self._numbers = count(1)
        self._unnamed: dict[str, Field] = {}  # locals and the like, by their `dataId`
        self._seen: list[Breakpoint] = []

    # Requests

    def set_lines(self, arguments: Arguments) -> Json:
        source, client = arguments.part("source"), self._client
        group = source.get("sourceReference", 0) or client.our_path(source.need("path", str))
        asked = arguments.parts("breakpoints") or [Arguments({"line": line}) for line in arguments.each("lines", int)]

        def make(each: Arguments, line: int, gb: GameBoy) -> Breakpoint:
            where = self._listings.place_at(group, line) if isinstance(group, int) else f"{group}:{max(0, line)}"
            return _set(gb, "code", where, each)

        return self._replace(group, [partial(make, each, client.our_line(each.need("line", int))) for each in asked])

    def set_functions(self, arguments: Arguments) -> Json:
        """A name may be any break that the panel takes, such as `read $C000..$C0FF`."""

        def make(each: Arguments, gb: GameBoy) -> Breakpoint:
            spec = parse_break(each.need("name", str))
            typed = {"condition": spec.condition, "hitCondition": spec.hit_condition, "logMessage": spec.log}
            return _set(gb, spec.kind, spec.where, Arguments(each.members | {k: v for k, v in typed.items() if v}))

        return self._replace("function", [partial(make, each) for each in arguments.parts("breakpoints")])

    def set_instructions(self, arguments: Arguments) -> Json:
        def make(each: Arguments, gb: GameBoy) -> Breakpoint:
            return _set(gb, "code", place_of(gb, each.need("instructionReference", str), each.get("offset", 0)), each)

        return self._replace("instruction", [partial(make, each) for each in arguments.parts("breakpoints")])

    def set_data(self, arguments: Arguments) -> Json:
        """A write stops on a field only if it changes it, and on a range or a hardware register always."""

        def make(each: Arguments, gb: GameBoy) -> Breakpoint:
            name = each.need("dataId", str)
            if not (kind := _ACCESS.get(each.get("accessType", "write"))):
                raise InvalidValueError(f'"accessType" must be one of {", ".join(_ACCESS)}.')
            kind = "change" if kind == "write" and ".." not in name else kind
            return _set(gb, kind, self._unnamed.get(name, name), each)

        return self._replace("data", [partial(make, each) for each in arguments.parts("breakpoints")])

    def set_events(self, asked: Iterable[tuple[str, Arguments]]) -> list[Json]:
        """The exception filters that are breaks, each as its kind and its options."""
        makers = [partial(_set, kind=kind, where="", options=options) for kind, options in asked]
        return list(self._replace("exception", makers)["breakpoints"])

    def data_info(self, gb: GameBoy, arguments: Arguments) -> Json:
        name, size = arguments.need("name", str), arguments.count("bytes")
        try:
            field, start, name = self._subject(gb, name, arguments)
        except Error as error:
            return {"dataId": None, "description": str(error)}
        data_id = self._field_id(gb, field) if field and not size else _span(start, size or 1)
        return {
            "dataId": data_id,
            "description": f"{size} bytes at {name}" if size else name,
            "accessTypes": ["read"] if start[1] in ROM else list(_ACCESS),
            "canPersist": data_id not in self._unnamed,
        }

    def _subject(self, gb: GameBoy, name: str, arguments: Arguments) -> tuple[Field | None, Place, str]:
        """What a data breakpoint would be on: its field if it has one, its place and its full name."""
        if arguments.get("asAddress", False):
            return None, place_of(gb, name), name
        row, depth = self._inspection.named_row(gb, arguments)
        if row.field:
            return row.field, (row.field.bank, row.field.address), row.expression
        if not (start := row.expression and gb.debug.address_of(row.expression, depth)):
            raise InvalidValueError(f"{name} is not in memory.")
        return None, start, row.expression

    def _field_id(self, gb: GameBoy, field: Field) -> str:
        with suppress(Error):
            if (named := find_field(gb, field.path)).pieces == field.pieces and named.type == field.type:
                return field.path
        self._unnamed[name := f"{field.path} at {field.bank:02X}:{field.address:04X}"] = field
        return name

    def locations(self, gb: GameBoy, arguments: Arguments) -> Json:
        client, source, first = self._client, arguments.part("source"), arguments.need("line", int)
        wanted = range(max(1, client.our_line(first)), client.our_line(arguments.get("endLine", first)) + 1)
        lines: Iterable[int] = ()
        with suppress(Error):
            path = gb.source_lines.find_file(client.our_path(source.need("path", str)))
            lines = gb.source_lines.code_lines(path, wanted)
        return {"breakpoints": [{"line": client.its_line(line)} for line in lines if line in wanted]}

    # The machine

    def move_to(self, gb: GameBoy) -> None:
        """Set them all on another machine, in place of any copies that a reload has made. They follow their lines."""
        specs = {entry: entry.point.spec for entry in self._entries() if entry.point}
        for entry in self._entries():
            self._clear(entry)
        others = self._gb.debug.stored_breaks if self._gb else []
        if self._gb:
            for point in gb.debug.breaks:
                point.remove()
            gb.debug.unplaced_breaks.clear()
        self._gb, self._unnamed = gb, {}
        for entry in self._entries():
            if (spec := specs.get(entry)) and spec.anchor:
                entry.make = partial(_follow, spec)
            self._place(entry)
            self._client.event("breakpoint", reason="changed", breakpoint=self._describe(entry))
        gb.debug.restore_breaks(others)
        self._seen = gb.debug.breaks

    def poll(self) -> None:
        """Tell the editor of the breakpoints that the panel has removed, and of those that it has put on lines."""
        if not self._gb or (points := self._gb.debug.breaks) == self._seen:
            return
        for entries in self._groups.values():
            for entry in [each for each in entries if each.point and each.point not in points]:
                entries.remove(entry)
                self._client.event("breakpoint", reason="removed", breakpoint=self._describe(entry))
        for point in points:
            if point.source and point not in self._seen and not point.condition and not point.spec.log:
                entry = _Entry(partial(_follow, point.spec), next(self._numbers), point)
                path = self._client.our_path(self._client.source(point.source.path)["path"])
                self._groups.setdefault(path, []).append(entry)
                self._client.event("breakpoint", reason="new", breakpoint=self._describe(entry))
        self._seen = points

    def explain(self, point: Breakpoint) -> Json:
        """The members of a `stopped` event that say which breakpoint it was."""
        for group, entries in self._groups.items():
            if ids := [entry.id for entry in entries if entry.point is point]:
                named = f"{group} breakpoint" if isinstance(group, str) else "breakpoint"
                return {"reason": "exception" if group == "exception" else named, "hitBreakpointIds": ids}
        return {"reason": "breakpoint" if point.places else "data breakpoint"}

    def _entries(self) -> Iterator[_Entry]:
        return (entry for entries in self._groups.values() for entry in entries)

    def _replace(self, group: _Group, makers: Iterable[Callable[[GameBoy], Breakpoint]]) -> Json:
        """One that is asked for again stays as it is, with its count of hits."""
        self.poll()
        old, new = self._groups.get(group, []), [_Entry(make, next(self._numbers)) for make in makers]
        for entry in new:
            self._place(entry)
            if same := next((each for each in old if self._is_same(each.point, entry.point)), None):
                old.remove(same)
                self._clear(entry)
                entry.id, entry.point = same.id, same.point
        for entry in old:
            self._clear(entry)
        self._groups[group] = new
        self._seen = self._gb.debug.breaks if self._gb else []
        return {"breakpoints": [self._describe(entry) for entry in new]}

    def _is_same(self, old: Breakpoint | None, new: Breakpoint | None) -> bool:
        if not (self._gb and old and new):
            return False
        return (old.spec, old.places) == (new.spec, new.places) and old in self._gb.debug.breaks

    def _place(self, entry: _Entry) -> None:
        try:
            entry.point, entry.problem = entry.make(self._gb) if self._gb else None, ""
        except Error as error:
            entry.problem = str(error)

    @staticmethod
    def _clear(entry: _Entry) -> None:
        if entry.point:
            entry.point.remove()
        entry.point = None

    def _describe(self, entry: _Entry) -> Json:
        point, body = entry.point, {"id": entry.id, "verified": entry.point is not None}
        if not (point and self._gb):
            pending = {"reason": "pending", "message": "The program has not been launched yet."}
            return body | ({"reason": "failed", "message": entry.problem} if entry.problem else pending)
        if not point.places:
            return body
        in_listing = any(entry in entries for group, entries in self._groups.items() if isinstance(group, int))
        line = None if in_listing else point.source or self._gb.source_lines.at(*point.places[0])
        return body | {"instructionReference": reference(self._gb, *point.places[0])} | self._client.location(line)


def _set(gb: GameBoy, kind: str, where: str | Place | Field, options: Arguments) -> Breakpoint:
    hits, log = options.get("hitCondition", ""), options.get("logMessage", "")
    return gb.debug.break_on(kind, where, options.get("condition", ""), hits=hits, log=log)


def _follow(spec: Break, gb: GameBoy) -> Breakpoint:
    return gb.debug.restore_break(spec)


def _span(start: Place, size: int) -> str:
    bank, address = start
    return f"{bank:02X}:{address:04X}..{bank:02X}:{min(address + size - 1, 0xFFFF):04X}"
