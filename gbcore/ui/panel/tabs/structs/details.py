"""The selected field: who wrote it last, its last seconds, and what can be done to it."""

import math
from functools import partial
from typing import Protocol

from pygame import Rect

from gbcore.hardware import ROM
from gbcore.structs.field import Field
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, wrap
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, below, plot, toolbar, toolbar_height
from gbcore.ui.panel.last_writer import LastWriter
from gbcore.ui.panel.tab import Host
from gbcore.ui.panel.tabs.structs.values import description_of, place_of, summary, value_span

PLOT_FRAMES = 300
_PLOT_HEIGHT = 64


class Selection(Protocol):
    """The tree, as the details of its selected field see it."""

    host: Host
    selected: Field | None

    @property
    def pins(self) -> list[str]: ...

    def toggle_pin(self, field: Field) -> None: ...

    def select(self, field: Field) -> None: ...


class Details:
    """The lower part of the struct tab."""

    def __init__(self, tab: Selection) -> None:
        self._tab, self._host = tab, tab.host
        self._writer = LastWriter(tab.host)

    def draw(self, canvas: Canvas, area: Rect, field: Field) -> int:
        """Draw along the bottom of `area`. Returns the height that it took."""
        buttons, roomy = self._buttons(field), area.height >= 400
        description = "\n".join(wrap(description_of(field), area.width)[: 2 if roomy else 1])
        plot_height = (_PLOT_HEIGHT if roomy else 2 * LINE + 4) if field.is_leaf else 0
        lines = 1 + len(description.splitlines()) + (not field.is_leaf)
        height = 2 * PAD + lines * LINE + BUTTON + 4 + toolbar_height(area.width, buttons) + plot_height
        area = below(area, area.bottom - height + PAD // 2)
        canvas.fill(Rect(area.x, area.y, area.width, 1), theme.BORDER)

        y = area.y + PAD
        canvas.button(area.right - 3 * CHAR, y - 2, "×", partial(setattr, self._tab, "selected", None))
        title = [(field.path, theme.ACCENT), (f"  {field.type_name} at {place_of(field)}", theme.DIM)]
        canvas.spans(area.x, y, title, area.width - 4 * CHAR)
        y = canvas.paragraph(below(area, y + LINE), description)
        if not field.is_leaf:
            canvas.spans(area.x, y, summary(field, self._host.gb.memory, self._host.settings.radix), area.width)
            y += LINE
        self._writer.draw(canvas, Rect(area.x, y + 2, area.width, BUTTON), field)
        area = toolbar(canvas, below(area, y + BUTTON + 6), buttons)
        if field.is_leaf:
            chart = Rect(area.x, area.y - 2, area.width, plot_height)
            values = self._host.gb.debug.history(field, PLOT_FRAMES)
            plot(canvas, chart, list(filter(math.isfinite, values)), PLOT_FRAMES)
            canvas.region(chart, hint="Its value over the last five seconds")
        return height

    def _buttons(self, field: Field) -> list[Button]:
        tab, debug, path = self._tab, self._host.gb.debug, field.path
        watch = debug.field_breaks.get(path)
        condition = watch and watch.condition
        buttons = [Button("Pin", partial(tab.toggle_pin, field), path in tab.pins, "Keep it at the top")]
        if field.is_leaf:
            frozen = path in debug.frozen
            buttons += [
                Button("Edit", partial(self.edit, field)),
                Button("Freeze", partial(debug.unfreeze if frozen else debug.freeze, path), frozen, "Hold its value"),
            ]
        on_change = watch is not None and not condition
        buttons.append(Button("Break on change", partial(self._break, field, None if on_change else ""), on_change))
        if field.is_leaf:
            label = f"Break if {condition}" if condition and isinstance(condition, str) else "Break if…"
            choose = partial(self._break, field, None) if condition else partial(self._ask_condition, field)
            buttons.append(Button(label, choose, bool(condition)))
        if field.is_pointer:
            buttons.append(Button("Follow", partial(self._follow, field), hint="Go to what it points to"))
        return [*buttons, Button("Memory", partial(self._host.show, "Memory", field.bank, field.address))]

    def edit(self, field: Field) -> None:
        """Ask for a leaf's new value, or turn a flag over."""
        memory = self._host.gb.memory
        value = field.read(memory)
        if isinstance(value, bool):
            self._store(field, not value)
        else:
            text = value_span(field, field.raw(memory), "decimal")[0]
            self._host.ask(f"New value of {field.path}", lambda text: self._store(field, field.parse(text)), text)

    def _store(self, field: Field, value: object) -> None:
        gb = self._host.gb
        if field.path in gb.debug.frozen:
            gb.debug.freeze(field.path, value)
        else:
            field.write(gb.memory, value)

    def _ask_condition(self, field: Field) -> None:
        question = f"Break when {field.path} becomes (such as < 3, == 0 or != 5)"
        self._host.ask(question, partial(self._break, field))

    def _break(self, field: Field, condition: str | None) -> None:
        """Break on a condition, on any change if that is empty, or not at all if it is None."""
        debug = self._host.gb.debug
        if condition is not None:
            debug.break_when(field, condition)
        elif watch := debug.field_breaks.get(field.path):
            watch.remove()

    def _follow(self, field: Field) -> None:
        gb = self._host.gb
        raw = field.raw(gb.memory)
        target = gb.fields.follow(field, raw)
        if target and gb.fields.get(target.path) is target:
            self._tab.select(target)
        elif where := gb.fields.target(field, raw):
            self._host.show("CPU" if where[1] in ROM and not target else "Memory", *where)
        else:
            self._host.notify(f"{field.path} is null, or its bank is not known.")
