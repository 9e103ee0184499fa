"""The Search tab: narrows all RAM down to the place of a number, and names it."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from gbcore.debug.places import parse_number
from gbcore.debug.views.search import Match, RamSearch
from gbcore.files.symbols.places import format_place
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, toolbar
from gbcore.ui.panel.shared import link
from gbcore.ui.panel.tab import Host, Tab

_TYPES = {"u8": "A byte", "i8": "A signed byte", "u16": "Two bytes", "u16be": "Two bytes, high first", "u24": "Three"}
_STEPS = {
    "Changed": RamSearch.changed,
    "Same": RamSearch.unchanged,
    "Rose": RamSearch.rose,
    "Fell": RamSearch.fell,
}
_ADVICE = "Play until the number changes, and say how. Repeat until few are left."


class SearchTab(Tab):
    title = "Search"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._search: RamSearch | None = None
        self._scroll = Scroll()

    @property
    def search(self) -> RamSearch:
        """It outlasts a reload, such as the one that naming a match brings about."""
        if self._search is None or not self._search.move_to(self.gb):
            self._search = self.gb.debug.search()
        return self._search

    def key(self, event: pygame.Event) -> None:
        self._scroll.turn_page(event)

    def _begin(self, kind: str, bcd: bool) -> None:
        self._search = self.gb.debug.search(kind, bcd=bcd)

    def _ask(self, question: str, step: Callable[[RamSearch, int], object]) -> None:
        self.host.ask(question, lambda text: step(self.search, parse_number(self.gb, text)))

    def _ask_name(self, match: Match) -> None:
        def name(text: str) -> None:
            path = self.search.name(text.strip(), match)
            self.host.notify(f"Added {text.strip()} to {path}")

        self.host.ask(f"Name {format_place(*match.place)} in the layout file", name)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        search = self.search
        kind, bcd = search.type, search.bcd
        unsigned = kind.replace("i", "u")
        buttons = [
            Button("New", partial(self._begin, kind, bcd), hint="Begin again, from RAM as it is now"),
            *(
                Button(name, partial(self._begin, name, bcd and name[0] == "u"), name == kind, f"{hint}. Begins again")
                for name, hint in _TYPES.items()
            ),
            Button("BCD", partial(self._begin, unsigned, not bcd), bcd, "Two decimal digits in a byte. Begins again"),
        ]
        area = toolbar(canvas, area, buttons)
        buttons = [
            *(Button(name, partial(step, search), hint="Since the last step") for name, step in _STEPS.items()),
            Button("Equals…", partial(self._ask, "The number is now", RamSearch.equal)),
            Button("By…", partial(self._ask, "It changed by, as in 10 or -1", RamSearch.rose)),
            Button("Undo", search.undo if search.steps else None),
        ]
        area = toolbar(canvas, below(area, area.y - PAD // 2), buttons)
        count = f"{len(search):,} match{'es' * (len(search) != 1)}  "
        x = canvas.text(area.x, area.y, count, theme.TEXT if search else theme.BAD)
        y = canvas.paragraph(Rect(x, area.y, area.right - x, 2 * LINE), ", ".join(search.steps[-8:]) or _ADVICE)
        self._draw_matches(canvas, below(area, max(y, area.y + LINE) + PAD // 2), search)

    def _draw_matches(self, canvas: Canvas, area: Rect, search: RamSearch) -> None:
        canvas.text(area.x, area.y, f"{'Place':8}{'Now':>9}{'Before':>9}  Field", theme.DIM, area.width)
        for index, row in self._scroll.rows(canvas, below(area, area.y + LINE + 2), len(search)):
            match, button = search[index], Rect(row.right - 7 * CHAR, row.y, 7 * CHAR, LINE)
            link(canvas, row, partial(self.host.show, "Memory", *match.place), "Click for its bytes and last writer")
            spans = [
                (f"{format_place(*match.place):8}", theme.MUTED),
                (f"{match.value:9}", theme.NUMBER if match.value == match.previous else theme.CHANGED),
                (f"{match.previous:9}  ", theme.DIM),
                (match.name, theme.LABEL),
            ]
            canvas.spans(*row.topleft, spans, button.x - row.x)
            over = canvas.region(button, partial(self._ask_name, match), hint="Add it to the layout file")
            canvas.text_centered(button, "Name…", theme.TEXT if over else theme.ACCENT)
