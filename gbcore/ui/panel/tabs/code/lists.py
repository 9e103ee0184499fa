"""The lists beside the code: the call stack, variables and breaks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pygame import Rect

from gbcore.debug import Call
from gbcore.debug.break_text import format_break, parse_break
from gbcore.errors import Error
from gbcore.structs.field import Field
from gbcore.structs.values import format_value
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, Color
from gbcore.ui.drawing.widgets import Scroll
from gbcore.ui.panel.shared import Throttled, go_to_cause, link, short_source
from gbcore.ui.panel.tab import Host

BREAK_HINT = (
    "Or click in the margin (F9). Type a place, such as player.asm:42 or Main.loop; or change, read, write or access "
    "with a field or $C000..$C0FF; or mapper; or interrupt vblank. Then, if you like: if a == 3 hits 5 log x is {wX}"
)


class Item(NamedTuple):
    spans: list[tuple[str, Color]]
    click: Action | None = None
    hint: str = ""
    remove: Action | None = None


def draw_items(canvas: Canvas, area: Rect, scroll: Scroll, items: list[Item], empty: str) -> None:
    if not items:
        canvas.paragraph(area, empty, theme.DIM)
    for index, row in scroll.rows(canvas, area, len(items)):
        spans, click, hint, remove = items[index]
        link(canvas, row, click, hint or "".join(text for text, _ in spans))
        if remove:
            over = canvas.region(Rect(row.x, row.y, 2 * CHAR, LINE), remove, hint="Remove")
            spans = [("× ", theme.BAD if over else theme.MUTED), *spans]
        canvas.spans(*row.topleft, spans, row.width)


class Lists:
    """`show` brings a place of the code into view."""

    def __init__(self, host: Host, show: Callable[[int, int], object]) -> None:
        self._host, self._show = host, show
        self._watches: list[str] = []
        self._chosen = (-1, 0)  # a time, and the call whose variables are shown at it
        self._calls = Throttled[list[Call]](host)
        self._values = Throttled[list[Item]](host)

    @property
    def _depth(self) -> int:
        return self._chosen[1] if self._chosen[0] == self._host.gb.dots else 0

    def stack(self) -> list[Item]:
        calls = self._calls.get(None, self._host.gb.debug.call_stack) if self._host.paused else []
        return [
            Item(
                [
                    (call.routine, theme.LABEL),
                    (" ← ", theme.DIM),
                    (short_source(call.source) or call.caller, theme.TEXT if depth == self._depth else theme.MUTED),
                ],
                partial(self._choose, depth, call),
                str(call),
            )
            for depth, call in enumerate(calls, 1)
        ]

    def _choose(self, depth: int, call: Call) -> None:
        """A second click goes back to the routine that is running."""
        self._chosen = self._host.gb.dots, 0 if depth == self._depth else depth
        self._show(call.bank, call.address)

    def follow(self) -> None:
        self._chosen = -1, 0

    def variables(self) -> list[Item]:
        """A C function's, while the game is paused, and then the watches."""
        key = self._depth, tuple(self._watches), self._host.paused or self._host.gb.frame_count // 6
        return self._values.get(key, lambda: [*self._locals(), *map(self._watched, self._watches)])

    def _locals(self) -> Iterator[Item]:
        if self._host.paused and self._host.gb.source_lines.debug_file:
            found = self._host.gb.debug.locals(self._depth)
            for name, value in found.items():
                yield self._variable(name, value, found.fields.get(name), found.type_names[name])

    def _watched(self, text: str) -> Item:
        debug, remove = self._host.gb.debug, partial(self._watches.remove, text)
        try:
            value, field = debug.evaluate(text, self._depth), debug.field_of(text, self._depth)
        except Error as error:
            return Item([(f"{text} ", theme.LABEL), (str(error), theme.DIM)], remove=remove)
        return self._variable(text, value, field, field.type_name if field else "")._replace(remove=remove)

    def _variable(self, name: str, value: object, field: Field | None, kind: str) -> Item:
        text = _value_text(value) + (f" (${value:02X})" if type(value) is int and value > 9 else "")
        spans = [
            (f"{name} ", theme.LABEL),
            (text, theme.DIM if text[0] == "<" else theme.NUMBER),
            (f" {kind}", theme.DIM),
        ]
        if not field:
            return Item(spans)
        return Item(
            spans, partial(self._go_to_writer, field), f"{name} = {text}\nClick to go to the line that wrote it"
        )

    def _go_to_writer(self, field: Field) -> None:
        if not (write := self._host.gb.debug.last_write(field)):
            raise Error(f"{field.path} has not been written since the recording began.")
        go_to_cause(self._host, write)
        self._host.notify(str(write))

    def ask_watch(self) -> None:
        def add(text: str) -> None:
            if not self._host.gb.source_lines.debug_file:  # a C local may be watched from outside its function
                self._host.gb.debug.evaluate(text)
            if (watch := text.strip()) and watch not in self._watches:
                self._watches.append(watch)

        self._host.ask("Watch, as in: wFoes[b].x + [hl]", add)

    def breaks(self) -> list[Item]:
        debug, items = self._host.gb.debug, []
        for point in debug.breaks:
            text = format_break(point.spec, point.label) + " if (function)" * bool(point.function)
            spans = [(text, theme.LABEL), (f" ({point.hits})" if point.hits else "", theme.DIM)]
            items.append(Item(spans, partial(self._show, *point.places[0]) if point.places else None, "", point.remove))
        for spec in debug.unplaced_breaks:
            hint = f"{format_break(spec)} has no place in this build. It is kept for the next"
            items.append(
                Item([(format_break(spec), theme.DIM)], None, hint, partial(debug.unplaced_breaks.remove, spec))
            )
        return items

    def ask_break(self) -> None:
        question = "Break at, as in: player.asm:42 if a == 3, read wHp, mapper, interrupt vblank"
        self._host.ask(question, lambda text: self._host.gb.debug.restore_break(parse_break(text)))


def _value_text(value: object, most: int = 40) -> str:
    """An array or a struct is cut to `most` parts."""
    if isinstance(value, list):
        return f"[{', '.join(map(_value_text, value[:most]))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_value_text(part)}" for name, part in list(value.items())[:most]) + "}"
    return format_value(value) if isinstance(value, int) else str(value)
