"""The panel's frame: its row of tabs, and what they may ask of the window."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from gbcore.errors import REFUSALS, explain
from gbcore.gameboy import GameBoy
from gbcore.session.session import Session
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, PAD
from gbcore.ui.drawing.widgets import below
from gbcore.ui.panel.tab import Submit, Tab
from gbcore.ui.panel.tabs import TABS
from gbcore.ui.panel.tabs.structs.tab import StructsTab
from gbcore.ui.settings import Settings

BAR_HEIGHT = 32
_ROW_HEIGHT = 22
_LEAST_WIDTH = 10 * CHAR  # a tiling window manager ignores the window's least size


class Panel:
    """The tabs, and their `Host`."""

    def __init__(self, session: Session, settings: Settings, ask: Callable[[str, Submit, str], object]) -> None:
        self.session, self.settings, self._ask = session, settings, ask
        self.tabs = [tab(self) for tab in TABS]
        self.structs = next(tab for tab in self.tabs if isinstance(tab, StructsTab))
        self.current: Tab = self.structs
        gb = session.gb
        self._setting = "panel" if gb.symbols.labels or gb.files.find(gb.rom)[1] else "plain_panel"

    @property
    def shown(self) -> bool:
        """It is remembered apart for ROMs with no symbols, whose players start without it."""
        return bool(getattr(self.settings, self._setting))

    @shown.setter
    def shown(self, shown: bool) -> None:
        setattr(self.settings, self._setting, shown)

    def toggle(self) -> None:
        self.shown = not self.shown

    @property
    def gb(self) -> GameBoy:
        return self.session.gb

    @property
    def paused(self) -> bool:
        return self.session.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.session.paused = paused

    def notify(self, message: str) -> None:
        self.session.messages.tell(message)

    def ask(self, question: str, submit: Submit, text: str = "") -> None:
        self._ask(question, submit, text)

    def show(self, title: str, bank: int, address: int) -> None:
        self.turn_to(next(tab for tab in self.tabs if tab.title == title))
        self.current.show(bank, address)

    def turn_to(self, tab: Tab) -> None:
        self.current, self.shown = tab, True
        self.structs.searching = False

    def turn(self, step: int) -> None:
        self.turn_to(self.tabs[(self.tabs.index(self.current) + step) % len(self.tabs)])

    def search(self) -> None:
        self.turn_to(self.structs)
        self.structs.begin_search()

    def key(self, event: pygame.Event) -> None:
        self.current.key(event)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        canvas.fill(area, theme.PANEL)
        inner = self._draw_bars(canvas, area).inflate(-2 * PAD, -2 * PAD)
        if inner.width < _LEAST_WIDTH:
            return
        with canvas.clip(inner):
            try:
                self.current.draw(canvas, inner)
            except REFUSALS as error:
                canvas.fill(inner, theme.PANEL)
                canvas.paragraph(inner, explain(error), theme.BAD)

    def _draw_bars(self, canvas: Canvas, area: Rect) -> Rect:
        """The tabs take a second row if they need it. Returns what is left of `area`."""
        half = (len(self.tabs) + 1) // 2
        fit = sum(len(tab.title) + 1 for tab in self.tabs) * CHAR <= area.width
        rows, height = ([self.tabs], BAR_HEIGHT) if fit else ([self.tabs[:half], self.tabs[half:]], _ROW_HEIGHT)
        for index, tabs in enumerate(rows):
            self._draw_bar(canvas, Rect(area.x, area.y + index * height, area.width, height), tabs)
        return below(area, area.y + len(rows) * height)

    def _draw_bar(self, canvas: Canvas, bar: Rect, tabs: list[Tab]) -> None:
        canvas.fill(Rect(bar.x, bar.bottom - 1, bar.width, 1), theme.BORDER)
        spare = bar.width - sum(len(tab.title) for tab in tabs) * CHAR
        margin, x = max(0, min(2 * PAD + 4, spare // len(tabs))), bar.x
        for tab in tabs:
            area = Rect(x, bar.y, len(tab.title) * CHAR + margin, bar.height)
            hovered = canvas.region(area, partial(self.turn_to, tab))
            canvas.text_centered(area, tab.title, theme.TEXT if hovered or tab is self.current else theme.MUTED)
            if tab is self.current:
                canvas.fill(Rect(x, bar.bottom - 2, area.width, 2), theme.ACCENT)
            if margin < 2 * CHAR and x > bar.x:  # the titles would read as one sentence
                canvas.fill(Rect(x - 1, bar.y + PAD, 1, bar.height - 2 * PAD), theme.BORDER)
            x = area.right
