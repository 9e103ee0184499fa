"""The live tree of the program's structs."""

from __future__ import annotations

from collections.abc import Container
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from gbcore.files.symbols.places import format_place
from gbcore.structs.field import Field
from gbcore.structs.formulas import is_free
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, button_width
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, TextField, below, toolbar
from gbcore.ui.panel.tab import Host, Tab
from gbcore.ui.panel.tabs.structs.details import Details
from gbcore.ui.panel.tabs.structs.tree import Row, Tree
from gbcore.ui.panel.tabs.structs.values import Span, description_of, place_of, summary, value_span
from gbcore.ui.settings import RADIXES

_INDENT = 2 * CHAR
_GLOW_FRAMES = 40
_GLOWS = [theme.mix(theme.PANEL, theme.CHANGED, amount) for amount in (0.34, 0.27, 0.2, 0.13, 0.07)]


class _Seen(NamedTuple):
    """What a row showed when it was last drawn."""

    key: object
    data: int | bytes
    spans: list[Span]
    changed_at: int | None


class StructsTab(Tab):
    title = "Structs"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.settings = host.settings
        self.searching = False
        self.selected: Field | None = None
        self.scroll = Scroll()
        self._tree = Tree(self.gb.fields)
        self._search = TextField()
        self._details = Details(self)
        self._seen: dict[Field, _Seen] = {}
        self._last_seen: dict[Field, _Seen] = {}
        self._free: dict[Field, bool] = {}
        self._badges: list[tuple[Container[str], Span]] = []

    @property
    def tree(self) -> Tree:
        tree, table = self._tree, self.gb.fields
        if tree.table is not table:
            tree.table, self.selected = table, self.selected and table.get(self.selected.path)
            tree.refresh()
        return tree

    @property
    def pins(self) -> list[str]:
        return self.settings.pins.get(self.gb.rom.name, [])

    def toggle_pin(self, field: Field) -> None:
        others = [path for path in self.pins if path != field.path]
        self.settings.pins[self.gb.rom.name] = others if field.path in self.pins else [*others, field.path]

    def select(self, field: Field) -> None:
        """Select a field and bring it into view, with its parts."""
        self._clear_search()
        index, self.selected = self.tree.reveal(field), field
        if index is not None:
            self.scroll.top = index - 2

    def begin_search(self) -> None:
        self._search, self.searching = TextField(self._search.text), True

    def type(self, event: pygame.Event) -> None:
        """Take a key or text for the search. Enter selects the first match, and Esc clears the search."""
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.searching = False
            if self.tree.query and self.tree.rows:
                self.selected = self.tree.rows[0].field
        elif key == pygame.K_ESCAPE:
            self._clear_search()
        else:
            self._search.handle(event)
            self._filter()

    def _clear_search(self) -> None:
        self._search, self.searching = TextField(), False
        self._filter()

    def _filter(self) -> None:
        if self._search.text != self.tree.query:
            self.tree.query, self.scroll.top = self._search.text, 0
            self.tree.refresh()

    def key(self, event: pygame.Event) -> None:
        self.scroll.turn_page(event)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        tree = self.tree
        self._last_seen, self._seen, self._free = self._seen, {}, {}
        debug = self.gb.debug
        self._badges = [(debug.field_breaks, ("break", theme.BAD)), (debug.frozen, ("frozen", theme.ACCENT))]
        area = self._draw_toolbar(canvas, area)
        if tree.table.layout.by_address:
            area = below(area, canvas.paragraph(area, tree.table.symbols.no_ram_advice) + PAD)
        if self.selected:
            area.height -= self._details.draw(canvas, area, self.selected)
        pinned = [field for path in self.pins if (field := tree.table.get(path))][: area.height // LINE // 2]
        for field in pinned:
            self._draw_row(canvas, Rect(area.x, area.y, area.width - PAD - 2, LINE), Row(field, 0, field.path), True)
            area = below(area, area.y + LINE)
        if pinned:
            canvas.fill(Rect(area.x, area.y + 3, area.width, 1), theme.BORDER)
            area = below(area, area.y + 7)
        if not tree.rows:
            canvas.paragraph(area, f"No field has {tree.query!r} in its path." if tree.query else "No variables.")
        for index, row in self.scroll.rows(canvas, area, len(tree.rows)):
            self._draw_row(canvas, row, tree.rows[index])

    def _draw_toolbar(self, canvas: Canvas, area: Rect) -> Rect:
        settings = self.settings
        buttons = [
            Button(label, partial(setattr, settings, "radix", radix), settings.radix == radix)
            for label, radix in zip(("Dec", "Hex", "Bits"), RADIXES, strict=True)
        ]
        buttons += [Button("Open all", self.tree.open_all), Button("Close all", self.tree.close_all)]
        width = sum(button_width(button.label) + PAD // 2 for button in buttons)
        box = Rect(area.x, area.y, area.width - width, BUTTON)
        canvas.region(box, self.begin_search, hint="Lists the fields whose paths have every word that you type")
        self._search.draw(canvas, box, self.searching, f"Search ({settings.key_label('search')})")
        if self._search.text:
            cross = Rect(box.right - 3 * CHAR, box.y, 3 * CHAR, BUTTON)
            canvas.text_centered(cross, "×", theme.TEXT if canvas.region(cross, self._clear_search) else theme.MUTED)
        rest = toolbar(canvas, Rect(box.right + PAD // 2, area.y, width, area.height), buttons)
        return below(area, rest.y)

    def _draw_row(self, canvas: Canvas, area: Rect, row: Row, pinned: bool = False) -> None:
        field, tree = row.field, self._tree
        opened = not pinned and not field.is_leaf and field.path in tree.open
        free = self._is_free(field)
        hovered = canvas.region(area, partial(self._click, field, pinned))
        if hovered:
            hint = f"{field.path}\n{field.type_name} at {place_of(field)}\n{description_of(field)}"
            canvas.region(area, hint=hint.strip())
        if hovered or field is self.selected:
            canvas.fill(area, theme.SELECTED if field is self.selected else theme.RAISED)

        x, y = area.x + row.depth * _INDENT, area.y
        if pinned:
            canvas.text(x + 2, y, "◆", theme.ACCENT)
        elif not field.is_leaf:
            canvas.text(x + 2, y, "▾" if opened else "▸", theme.DIM if free else theme.MUTED)
            canvas.region(Rect(x, y, _INDENT, LINE), partial(tree.toggle, field))
        x = canvas.text(x + _INDENT, y, row.label, theme.DIM if free else theme.TEXT, area.width * 2 // 3) + 2 * CHAR
        if field.is_leaf or not row.label.startswith("["):
            x = max(x, area.x + min(max(26, tree.longest + 4) * CHAR, area.width * 3 // 5))

        right = canvas.text_right(area.right - 2, y, format_place(field.bank, field.address), theme.DIM) - CHAR
        for paths, badge in self._badges:
            if field.path in paths:
                right = canvas.text_right(right, y, *badge) - CHAR
        if opened:
            canvas.text(x, y, field.type_name, theme.DIM, right - x)
        else:
            self._draw_value(canvas, Rect(x, y, right - x, LINE), field, free)

    def _draw_value(self, canvas: Canvas, area: Rect, field: Field, free: bool) -> None:
        seen = self._seen.get(field) or self._look(field, free)
        width = min(area.width, sum(len(text) for text, _ in seen.spans) * CHAR)
        box = Rect(area.x - 3, area.y + 1, width + 6, LINE - 1)
        age = _GLOW_FRAMES if seen.changed_at is None else abs(self.gb.frame_count - seen.changed_at)
        if age < _GLOW_FRAMES:
            glow = _GLOWS[age * len(_GLOWS) // _GLOW_FRAMES]
            if field.is_leaf:
                canvas.fill(box, glow)
            else:
                canvas.fill(Rect(box.x - 3, box.y, 3, box.height), theme.mix(glow, theme.CHANGED, 0.4))
        if field.is_leaf:
            target = box.move_to(width=max(box.width, 6 * CHAR))
            if canvas.region(target, partial(self._edit, field)):
                canvas.outline(target, theme.ACCENT)
            if age < _GLOW_FRAMES // 2:
                canvas.text(area.x, area.y, seen.spans[0][0], theme.CHANGED, area.width)
                return
        canvas.spans(area.x, area.y, seen.spans, area.width)

    def _look(self, field: Field, free: bool) -> _Seen:
        """Read a field, and put it into words again only if it has changed since the last picture."""
        memory, radix, before = self.gb.memory, self.settings.radix, self._last_seen.get(field)
        data = field.raw(memory) if field.is_leaf else field.read_bytes(memory)
        if before and before.data == data and before.key == (radix, free):
            self._seen[field] = before
            return before
        spans = [value_span(field, data, radix)] if isinstance(data, int) else summary(field, memory, radix)
        if free:
            spans = [("".join(text for text, _ in spans), theme.DIM)]
        changed_at = None if before is None else before.changed_at if before.data == data else self.gb.frame_count
        seen = self._seen[field] = _Seen((radix, free), data, spans, changed_at)
        return seen

    def _is_free(self, field: Field) -> bool:
        """Whether it is a free slot or a part of one."""
        if field.is_leaf:
            return field.parent is not None and self._is_free(field.parent)
        if field not in self._free:
            inherited = field.parent is not None and self._is_free(field.parent)
            self._free[field] = inherited or is_free(field, self.gb.memory)
        return self._free[field]

    def _click(self, field: Field, pinned: bool) -> None:
        if not (field.is_leaf or pinned) and (field is self.selected or field.path not in self.tree.open):
            self.tree.toggle(field)
        self.selected, self.searching = field, False
        if not pinned and (index := self.tree.index(field)) is not None:
            self.scroll.reveal(index)  # the details may have just covered it

    def _edit(self, field: Field) -> None:
        self.selected, self.searching = field, False
        self._details.edit(field)
