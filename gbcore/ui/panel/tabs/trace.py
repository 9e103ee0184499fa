"""The Trace tab: the instructions of a frame, and the log that writes them to a file."""

from bisect import bisect_left
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from gbcore.debug.views.trace import Steps, TraceLog
from gbcore.gameboy import GameBoy
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, toolbar
from gbcore.ui.panel.frame_choice import FrameChoice, draw_moment
from gbcore.ui.panel.shared import link, short_source
from gbcore.ui.panel.tab import Host, Tab

_FORMATS = {
    "labels": "Write the time, label, instruction, registers and source line",
    "registers": "Write the lines of Gameboy Doctor's format",
    "doctor": "Write those lines while LY reads $90, as Gameboy Doctor wants. It begins a new timeline",
}
_MOST_LINES = 10_000_000  # about a gigabyte, since a log that is forgotten would fill the disk in minutes


class TraceTab(Tab):
    title = "Trace"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._choice = FrameChoice[Steps](host)
        self._scroll = Scroll()
        self._format = "labels"
        self._log: TraceLog | None = None
        self._logged: GameBoy | None = None
        self._moment: object = None

    def key(self, event: pygame.Event) -> None:
        self._scroll.turn_page(event)

    def _ask_file(self) -> None:
        name = (self.gb.rom.beside(".trace.log") or Path("trace.log")).name
        self.host.ask("Write each instruction from now on to", self._start, name)

    def _start(self, name: str) -> None:
        self._log, self._logged = self.gb.debug.trace(Path(name).expanduser().absolute(), self._format), self.gb
        self.gb.frame_callbacks.append(self._watch)

    def _watch(self) -> None:
        if self._log and (self._log.closed or self._log.lines >= _MOST_LINES):
            self._stop()

    def _stop(self) -> None:
        if (log := self._log) and self._logged:
            self._logged.frame_callbacks.remove(self._watch)
            self._log = self._logged = None
            log.close()
            self.host.notify(f"Wrote {log.lines:,} lines to {log.path}")

    def draw(self, canvas: Canvas, area: Rect) -> None:
        if self._logged is not self.gb:
            self._stop()
        steps, log = self._choice.view(self.gb.debug.instructions), self._log
        buttons = [
            *self._choice.buttons(steps.frame),
            Button("  Stop  ", self._stop, True) if log else Button("To file…", self._ask_file),
            *(
                Button(
                    name.title(), None if log else partial(setattr, self, "_format", name), name == self._format, hint
                )
                for name, hint in _FORMATS.items()
            ),
        ]
        area = toolbar(canvas, area, buttons)
        spans = [(f"Frame {steps.frame}", theme.TEXT), (f": {len(steps):,} instructions  ", theme.MUTED)]
        spans += [(f"● {log.lines:,} lines in {log.path.name}", theme.BAD)] if log else []
        canvas.spans(*area.topleft, spans, area.width)
        area = below(area, area.y + LINE + PAD // 2)
        if self.host.paused:
            area.height -= BUTTON + PAD // 2
            draw_moment(canvas, Rect(area.x, area.bottom + PAD // 2, area.width, BUTTON), self.host)
        self._draw_steps(canvas, area, steps)

    def _draw_steps(self, canvas: Canvas, area: Rect, steps: Steps) -> None:
        now = bisect_left(range(len(steps)), self.gb.dots, key=steps.began)
        if self._moment != (moment := (self.gb.dots, area.height)):
            self._moment = moment
            self._scroll.reveal(now)
        label = max(14, min(28, area.width // CHAR - 78))
        for index, row in self._scroll.rows(canvas, area, len(steps)):
            step = steps[index]
            if index == now:
                canvas.fill(row, theme.SELECTED)
            lines = (step.where, step.text, step.registers, short_source(step.source)) if canvas.hovered(row) else ()
            link(canvas, row, partial(self._choice.go_to, step), "\n".join(lines))
            time = "LCD off" if step.line is None else f"{step.line:3}:{step.dot:03}"
            x = canvas.text(*row.topleft, time, theme.MUTED) + CHAR
            where = step.where if len(step.where) <= label else "…" + step.where[1 - label :]
            canvas.text(x, row.y, where, theme.LABEL)
            x += (label + 1) * CHAR
            spans = [(f"{step.text:24} ", theme.TEXT), (step.registers, theme.DIM)]
            canvas.spans(x, row.y, spans, row.right - x)
