"""The requests that look at a machine: its call stack, its variables and expressions."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from gbcore.debug.places import here, label_at
from gbcore.editor.arguments import Arguments
from gbcore.editor.client import Client
from gbcore.editor.listings import Listings
from gbcore.editor.memory import reference
from gbcore.editor.values import Row, Rows
from gbcore.editor.wire import Json
from gbcore.errors import InvalidValueError, UnknownNameError
from gbcore.files.symbols.places import Place
from gbcore.gameboy import GameBoy

_ALL = slice(None)
_OTHER_BASE = re.compile(r"(?<=[\w\]]) \(-?\$?[0-9A-F]+\)$")  # what `Row.text` adds, left there by an edit


class _Parent(NamedTuple):
    """A scope, or a row that has children or a last writer."""

    children: Callable[[slice], Sequence[Row]]
    depth: int
    row: Row | None = None


class Inspection:
    """No reference is given out twice, so one from before `forget` is refused and never means something else."""

    def __init__(self, client: Client, listings: Listings) -> None:
        self._client, self._listings = client, listings
        self._numbers = count(1)
        self._frames: list[int] = []
        self._parents: dict[int, _Parent] = {}

    def forget(self) -> None:
        """The machine has moved."""
        self._frames, self._parents = [], {}

    # The stack

    def stack_trace(self, gb: GameBoy, arguments: Arguments) -> Json:
        calls = gb.debug.call_stack()
        places = [here(gb), *((call.bank, call.address) for call in calls)]
        self._frames += [next(self._numbers) for _ in places[len(self._frames) :]]
        frames = []
        for depth in range(len(places))[arguments.page("startFrame", "levels")]:
            frames.append({"id": self._frames[depth], **self._frame(gb, places[depth])})
            if depth < len(calls) and calls[depth].interrupt:
                frames[-1]["name"] += " (interrupt)"
        return {"stackFrames": frames, "totalFrames": len(places)}

    def _frame(self, gb: GameBoy, place: Place) -> Json:
        client = self._client
        frame = {"column": client.first_column, "instructionPointerReference": reference(gb, *place)}
        if line := gb.source_lines.at(*place):
            function = gb.source_lines.debug_file and gb.source_lines.debug_file.function_at(place)
            return {
                "name": function.name if function else label_at(gb.symbols, *place),
                **frame,
                **client.location(line),
            }
        source, number = self._listings.find(gb, place)
        return {"name": gb.symbols.describe(*place), **frame, "source": source, "line": client.its_line(number)}

    def _rows(self, gb: GameBoy, arguments: Arguments) -> Rows:
        if "frameId" not in arguments:
            return Rows(gb)
        if (number := arguments.need("frameId", int)) not in self._frames:
            raise InvalidValueError(f"There is no stack frame {number} at this moment; ask for the stack again.")
        return Rows(gb, self._frames.index(number))

    # Variables

    def scopes(self, gb: GameBoy, arguments: Arguments) -> Json:
        arguments.need("frameId", int)
        rows = self._rows(gb, arguments)
        kinds = {"Locals": rows.locals} if gb.debug.locals(rows.depth).function else {}
        kinds |= {"Registers": rows.registers, "Structs": rows.structs, "Hardware": rows.hardware}
        return {
            "scopes": [
                {"name": name, "variablesReference": self._keep(_Parent(children, rows.depth)), "expensive": False}
                | ({"presentationHint": name.lower()} if name in ("Locals", "Registers") else {})
                for name, children in kinds.items()
            ]
        }

    def variables(self, gb: GameBoy, arguments: Arguments) -> Json:
        parent = self._parent(arguments.need("variablesReference", int))
        unwanted = "named" if parent.row and parent.row.items else "indexed"
        rows = () if arguments.get("filter", "") == unwanted else parent.children(arguments.page("start", "count"))
        return {
            "variables": [
                {"name": row.name, **self._describe(gb, row, parent.depth, arguments)}
                | ({"evaluateName": row.expression} if row.expression else {})
                for row in rows
            ]
        }

    def evaluate(self, gb: GameBoy, arguments: Arguments) -> Json:
        rows = self._rows(gb, arguments)
        body = self._describe(gb, rows.evaluated(arguments.need("expression", str)), rows.depth, arguments)
        return {"result": body.pop("value"), **body}

    def set_variable(self, gb: GameBoy, arguments: Arguments) -> Json:
        row, depth = self.named_row(gb, arguments)
        self._assign(gb, row, depth, arguments)
        return self._describe(gb, self.named_row(gb, arguments)[0], depth, arguments)

    def set_expression(self, gb: GameBoy, arguments: Arguments) -> Json:
        rows, expression = self._rows(gb, arguments), arguments.need("expression", str)
        self._assign(gb, rows.evaluated(expression), rows.depth, arguments)
        return self._describe(gb, rows.evaluated(expression), rows.depth, arguments)

    def locations(self, gb: GameBoy, arguments: Arguments) -> Json:
        """The line that last wrote a field."""
        row = self._parent(arguments.need("locationReference", int)).row
        write = gb.debug.last_write(row.field) if row and row.field else None
        if not (write and write.source):
            raise InvalidValueError(str(write or "Nothing has written it since the recording began."))
        return self._client.location(write.source)

    def named_row(self, gb: GameBoy, arguments: Arguments) -> tuple[Row, int]:
        """The row that `name` means, as a child or else as an expression, and the depth of its call."""
        name = arguments.need("name", str)
        if not (number := arguments.get("variablesReference", 0)):
            rows = self._rows(gb, arguments)
            return rows.evaluated(name), rows.depth
        parent = self._parent(number)
        if row := next((each for each in parent.children(_ALL) if each.name == name), None):
            return row, parent.depth
        raise UnknownNameError(f"There is no variable {name!r} there.")

    def _assign(self, gb: GameBoy, row: Row, depth: int, arguments: Arguments) -> None:
        if row.read_only:
            raise InvalidValueError(f"{row.name} cannot be set.")
        gb.debug.assign(row.field or row.expression, _OTHER_BASE.sub("", arguments.need("value", str).strip()), depth)
        self._client.invalidate("stacks" if row.expression.lower() in ("pc", "sp") else "variables")

    def _describe(self, gb: GameBoy, row: Row, depth: int, arguments: Arguments) -> Json:
        number = self._keep(_Parent(row.children or (lambda _: ()), depth, row)) if row.children or row.field else 0
        optional = {
            "type": row.type,
            "indexedVariables": row.items,
            "memoryReference": row.place and reference(gb, *row.place),
            "valueLocationReference": row.field and row.field.is_leaf and number,
            "presentationHint": row.read_only and {"attributes": ["readOnly"]},
        }
        value = row.text(arguments.part("format").get("hex", False))
        given = {name: member for name, member in optional.items() if member}
        return {"value": value, "variablesReference": number if row.children else 0, **given}

    def _keep(self, parent: _Parent) -> int:
        self._parents[number := next(self._numbers)] = parent
        return number

    def _parent(self, number: int) -> _Parent:
        if number not in self._parents:
            raise InvalidValueError(f"There is no reference {number} at this moment; ask for the variables again.")
        return self._parents[number]
