"""The Stack tab: what lies on the stack, routine by routine."""

from functools import partial

import pygame
from pygame import Rect

from gbcore.debug.places import locate
from gbcore.debug.views.stack import StackItem
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR
from gbcore.ui.drawing.widgets import Scroll, heading
from gbcore.ui.panel.shared import Throttled, link, short_source
from gbcore.ui.panel.tab import Host, Tab

_COLORS = {"return": theme.LABEL, "interrupt": theme.ACCENT, "variable": theme.TEXT, "data": theme.MUTED}


class StackTab(Tab):
    title = "Stack"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._items = Throttled[list[StackItem]](host)
        self._scroll = Scroll()

    def key(self, event: pygame.Event) -> None:
        self._scroll.turn_page(event)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        items = self._items.get(None, self.gb.debug.stack)
        if not items:
            canvas.paragraph(area, f"The stack is empty: SP is ${self.gb.register_file.SP:04X}.")
        rows: list[StackItem | str] = []
        for index, item in enumerate(items):
            rows += [item] if index and item.depth == items[index - 1].depth else [item.routine, item]
        for index, row in self._scroll.rows(canvas, area, len(rows)):
            if isinstance(entry := rows[index], str):
                heading(canvas, row, entry)
            else:
                self._draw_item(canvas, row, entry, entry.address - items[0].address)

    def _draw_item(self, canvas: Canvas, row: Rect, item: StackItem, offset: int) -> None:
        place = ("CPU", *item.code) if item.code else ("Memory", *locate(self.gb, item.address))
        hint = f"{item}\nClick for {'the code' if item.code else 'its bytes'}" if canvas.hovered(row) else ""
        link(canvas, row, partial(self.host.show, *place), hint)
        parts = [(f"{item.shown_value:6}", theme.NUMBER), (item.name, _COLORS[item.kind])]
        if item.kind == "variable":
            parts = [(f"{item.name} = ", theme.TEXT), (item.shown_value, theme.NUMBER)]
        spans = [(f" {item.address:04X} ", theme.DIM), (f"{f'sp+{offset}':7}", theme.DIM), *parts]
        end = canvas.spans(*row.topleft, spans, row.width)
        if end + (len(source := short_source(item.source)) + 2) * CHAR <= row.right:
            canvas.text_right(row.right, row.y, source, theme.DIM)
