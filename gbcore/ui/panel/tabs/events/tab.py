"""The Events tab: where in the frame each write, interrupt, transfer and HALT happened."""

from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from gbcore.debug.views.events import DOTS, KINDS, Event, Events
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Scroll, below, toolbar
from gbcore.ui.panel.frame_choice import FrameChoice, draw_moment
from gbcore.ui.panel.shared import link, short_source
from gbcore.ui.panel.tab import Host, Tab
from gbcore.ui.panel.tabs.events.chart import COLORS, Chart, is_dark

_TITLES = {"lcd": "LCD", "vram": "VRAM", "dma": "DMA", "halt": "HALT"}
_MODES = ("HBlank", "VBlank", "OAM scan", "drawing")
_LIST_WIDTH = 52 * CHAR  # beside the chart
_LIST_HEIGHT = 4 * LINE  # the least, under it


def _tooltip(event: Event) -> str:
    mode = "LCD off" if event.mode is None else _MODES[event.mode]
    length = f", for {event.length:,} dots" * bool(event.length)
    lines = (event.text, event.detail, f"Line {event.line}, dot {event.dot} ({mode}){length}", event.where)
    return "\n".join(filter(None, (*lines, short_source(event.source))))


class EventsTab(Tab):
    title = "Events"
    keys = (("Page Up, Page Down", "The event before, the next"),)

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._choice = FrameChoice[Events](host)
        self._hidden = {"read"}
        self._scroll = Scroll()
        self._clicked: Event | None = None
        self._picture: tuple[Events, object, pygame.Surface] | None = None

    def _shown(self) -> tuple[Events, NDArray[np.intp]]:
        events = self._choice.view(self.gb.debug.events)
        return events, events.indices(*(kind for kind in KINDS if kind not in self._hidden))

    def _position(self, events: Events, shown: NDArray[np.intp]) -> tuple[int, bool]:
        """The row of the first event that the machine has not passed, and whether it is just before that one."""
        began, now = events.column("began")[shown], self.gb.dots
        first, end = int(began.searchsorted(now)), int(began.searchsorted(now, "right"))
        return next((row for row in range(first, end) if events[int(shown[row])] == self._clicked), first), end > first

    def _go_to(self, event: Event, row: int) -> None:
        self._choice.go_to(event)
        self._clicked = event
        self._scroll.reveal(row)

    def key(self, event: pygame.Event) -> None:
        if event.key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            events, shown = self._shown()
            row, on_it = self._position(events, shown)
            if 0 <= (row := row - 1 if event.key == pygame.K_PAGEUP else row + on_it) < len(shown):
                self._go_to(events[int(shown[row])], row)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        events, shown = self._shown()
        area = self._draw_filters(canvas, area, events)
        row, on_it = self._position(events, shown)
        current = events[int(shown[row])] if on_it else None
        if current:
            area.height -= BUTTON + PAD // 2
            draw_moment(canvas, Rect(area.x, area.bottom + PAD // 2, area.width, BUTTON), self.host)
        if area.width > max(2 * area.height, DOTS + _LIST_WIDTH):
            chart = Chart(area.move_to(width=area.width - _LIST_WIDTH))
            rest = Rect(chart.area.right + PAD, area.y, _LIST_WIDTH - PAD, area.height)
        else:
            chart = Chart(area.move_to(height=area.height - _LIST_HEIGHT))
            rest = below(area, chart.area.bottom + PAD // 2)
        hovered = self._draw_list(canvas, rest, events, shown, row if on_it else None)
        self._draw_chart(canvas, chart, events, shown, [current, hovered])

    def _draw_filters(self, canvas: Canvas, area: Rect, events: Events) -> Rect:
        """The frame's number, and a switch with a count for each kind."""
        rest = toolbar(canvas, area, self._choice.buttons(events.frame))
        x = canvas.text(area.x + 6 * CHAR + PAD + 2, area.y + 2, f"Frame {events.frame}", theme.TEXT)
        x, y = max(x, area.x + 20 * CHAR) + PAD, area.y
        for kind, count in events.counts.items():
            title, on = _TITLES.get(kind, kind.title()), kind not in self._hidden
            chip = Rect(x, y, (len(title) + 3) * CHAR, BUTTON)
            if chip.right > area.right:
                chip.topleft = area.x, chip.bottom + 1
            toggle = partial(self._hidden.symmetric_difference_update, {kind})
            if canvas.region(chip, toggle, hint=f"{KINDS[kind]}: {count:,}\nClick to {'hide' if on else 'show'} them"):
                canvas.fill(chip, theme.HOVER, radius=3)
            end = canvas.text(chip.x + 3, chip.y + 2, "■" if on else "□", COLORS[kind])
            canvas.text(end + 4, chip.y + 2, title, theme.TEXT if on and count else theme.DIM)
            x, y = chip.topright
        return below(rest, y + BUTTON + 2)

    def _draw_chart(
        self, canvas: Canvas, chart: Chart, events: Events, shown: NDArray[np.intp], ringed: list[Event | None]
    ) -> None:
        key = frozenset(self._hidden), chart.area.size
        if not self._picture or self._picture[0] is not events or self._picture[1] != key:
            self._picture = events, key, chart.render(events, shown, canvas.surface)
        canvas.surface.blit(self._picture[2], chart.area)
        chart.draw_scales(canvas)
        if is_dark(events):
            canvas.text_centered(chart.area, "The LCD is off", theme.MUTED)
        if canvas.hovered(chart.area):
            if (index := chart.event_at(canvas.mouse, events, shown)) is None:
                canvas.region(chart.area, hint="Line {}, dot {}".format(*chart.beam_at(canvas.mouse)))
            else:
                ringed.append(event := events[index])
                go = partial(self._go_to, event, int(shown.searchsorted(index)))
                canvas.region(chart.area, go, hint=_tooltip(event))
        with canvas.clip(chart.area.inflate(12, 12)):
            if events.reached:
                x, y = chart.point(*events.reached)
                canvas.line((chart.area.x, y), (x, y), theme.TEXT)
            for each in filter(None, ringed):
                for radius, color in ((8, theme.BACKDROP), (7, theme.TEXT)):
                    pygame.draw.circle(canvas.surface, color, chart.point(each.line, each.dot), radius, 2)

    def _draw_list(
        self, canvas: Canvas, area: Rect, events: Events, shown: NDArray[np.intp], current: int | None
    ) -> Event | None:
        """Gives the event under the mouse."""
        hovered = None
        if not len(shown):
            canvas.paragraph(area, "This frame has no event of the kinds that are shown.")
        for index, row in self._scroll.rows(canvas, area, len(shown)):
            event = events[int(shown[index])]
            if index == current:
                canvas.fill(row, theme.SELECTED)
            hovered = event if canvas.hovered(row) else hovered
            link(canvas, row, partial(self._go_to, event, index), _tooltip(event) if hovered is event else "")
            spans = [
                (f"{event.line:3}:{event.dot:03} ", theme.MUTED if event.mode is not None else theme.DIM),
                (f"{event.text:18} ", theme.BAD if event.refused else COLORS[event.kind]),
                (f"{event.where:{24 if self.gb.symbols.labels else 8}} ", theme.LABEL),
                (f"{event.length:,} dots" if event.length else event.detail, theme.DIM),
            ]
            canvas.spans(*row.topleft, spans, row.width)
        return hovered
