"""Disassembly as documents, which an editor opens in place of source that is not known."""

from typing import NamedTuple

from gbcore.debug import Instruction
from gbcore.editor.arguments import Arguments
from gbcore.editor.memory import instructions_before
from gbcore.editor.wire import Json
from gbcore.errors import InvalidValueError
from gbcore.files.symbols.places import Place, format_place
from gbcore.gameboy import GameBoy

_BEFORE, _AFTER = 20, 80  # instructions around the place that a listing is made for


class _Listing(NamedTuple):
    source: Json
    lines: list[str]
    places: list[Place]
    """Of each line."""


class Listings:
    """A listing never changes, since editors keep its text. Code that has changed gets another."""

    def __init__(self) -> None:
        self._listings: list[_Listing] = []
        self._lines: dict[Instruction, tuple[Json, int]] = {}

    def find(self, gb: GameBoy, place: Place) -> tuple[Json, int]:
        """The `Source` that shows a place, and its line there."""
        (instruction,) = gb.debug.disassemble(place, 1)
        if instruction not in self._lines:
            name = f"{format_place(*place).replace(':', '-')} (disassembly)"
            listing = _Listing({"name": name, "sourceReference": len(self._listings) + 1}, [], [])
            self._listings.append(listing)
            for each in (*instructions_before(gb, place, _BEFORE), *gb.debug.disassemble(place, _AFTER)):
                lines = str(each).split("\n")
                listing.lines.extend(lines)
                listing.places.extend([(each.bank, each.address)] * len(lines))
                self._lines.setdefault(each, (listing.source, len(listing.lines)))
        return self._lines[instruction]

    def place_at(self, number: int, line: int) -> Place:
        places = self._listing(number).places
        if not 1 <= line <= len(places):
            raise InvalidValueError(f"That disassembly has no line {line}.")
        return places[line - 1]

    def source(self, arguments: Arguments) -> Json:
        number = arguments.part("source").get("sourceReference", 0) or arguments.get("sourceReference", 0)
        return {"content": "\n".join(self._listing(number).lines) + "\n"}

    def _listing(self, number: int) -> _Listing:
        if not 1 <= number <= len(self._listings):
            raise InvalidValueError(f"There is no disassembly with the reference {number} in this run.")
        return self._listings[number - 1]
