"""The CPU tab: registers, source or disassembly, the call stack, variables, breaks and stepping."""

from functools import partial
from typing import Literal

import pygame
from pygame import Rect

from gbcore.debug import SourceLine
from gbcore.debug.places import here, locate
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.drawing.theme import LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, heading, toolbar
from gbcore.ui.panel.tab import Host, Tab
from gbcore.ui.panel.tabs.code.disassembly import DisassemblyView
from gbcore.ui.panel.tabs.code.lists import BREAK_HINT, Item, Lists, draw_items
from gbcore.ui.panel.tabs.code.registers import draw_registers
from gbcore.ui.panel.tabs.code.rows import Cursor
from gbcore.ui.panel.tabs.code.source import SourceView

_WIDE = 760
"""From this width on, the lists stand beside the code."""
_HEADING = LINE + 2


class CpuTab(Tab):
    title = "CPU"
    keys = (
        ("F6", "Step back"),
        ("Shift+F6", "Run back to a break"),
        ("F7", "Step into"),
        ("F8", "Step over"),
        ("Shift+F8", "Step out"),
        ("F9", "Breakpoint on or off"),
    )

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._lists = Lists(host, self.show)
        self._scrolls = {name: Scroll() for name in ("Call stack", "Variables", "Breaks")}
        self._cursor = Cursor(host)
        self._reversed = False
        self._stop: str | None = None
        self._build = b""
        self._revealed: object = None
        self._forget_build()

    def _forget_build(self) -> None:
        """The places in view may not exist in another ROM."""
        self._source, self._code = SourceView(self.host, self._cursor), DisassemblyView(self.host, self._cursor)
        self._follow()

    def _notice_changes(self) -> None:
        gb = self.gb
        if self._build != gb.rom.cartridge.digest:
            self._build = gb.rom.cartridge.digest
            self._forget_build()
        if self._stop != (stop := gb.debug.stop_reason):
            self._stop = stop
            if stop:
                self._follow()

    def show(self, bank: int, address: int) -> None:
        self._notice_changes()
        at_rest = self.host.paused and (bank, address) == here(self.gb)
        self._cursor.selected, self._revealed = None if at_rest else (bank, address), None

    def _follow(self) -> None:
        """Go back to showing the program counter."""
        self._cursor.selected = None
        self._revealed = None
        self._lists.follow()

    @property
    def _line(self) -> SourceLine | None:
        """The line that is shown, or None if disassembly is."""
        return self._cursor.line_at(self._cursor.place)

    def _step(self, how: Literal["into", "over", "out"], back: bool) -> None:
        """By a line in the source, and by an instruction in the disassembly."""
        debug, step = self.gb.debug, partial(self.gb.debug.step_line, how, back=back)
        by_instruction = {"into": debug.step_into, "over": debug.step_over, "out": debug.step_out}
        self._follow()
        if back:
            self.host.session.move(step if self._cursor.wants_source or how != "into" else debug.step_back)
        else:
            self.host.session.step_code(step if self._cursor.wants_source else by_instruction[how], how == "out")

    def _step_back(self) -> None:
        self._step("over" if self._cursor.line_at(here(self.gb)) else "into", True)

    def _run_back(self) -> None:
        self._follow()
        if not self.host.session.move(self.gb.debug.reverse_continue):
            self.host.notify("There is no earlier break; this is the start of the timeline.")

    def _toggle_pause(self) -> None:
        self._follow()
        if self.host.paused:
            self.host.session.resume()
        else:
            self.host.paused = True

    def _toggle_source(self) -> None:
        self._cursor.wants_source, self._revealed = not self._cursor.wants_source, None

    def _toggle_marker(self) -> None:
        debug, rom, settings = self.gb.debug, self.gb.rom, self.host.settings
        debug.break_on_marker = not debug.break_on_marker
        others = [name for name in settings.marker_breaks if name != rom.name]
        settings.marker_breaks = [*others, rom.name] if debug.break_on_marker and rom.path else others

    def _ask_place(self) -> None:
        self.host.ask("Go to a label, an address or file:line", lambda text: self.show(*locate(self.gb, text)))

    def key(self, event: pygame.Event) -> None:
        shift, view = event.mod & pygame.KMOD_SHIFT, self._source if self._line else self._code
        actions: dict[int, Action] = {
            pygame.K_F6: self._run_back if shift else self._step_back,
            pygame.K_F7: partial(self._step, "into", self._reversed),
            pygame.K_F8: partial(self._step, "out" if shift else "over", self._reversed),
            pygame.K_F9: lambda: self._cursor.toggle_breakpoint(self._cursor.place),
            pygame.K_PAGEUP: partial(view.turn_page, -1),
            pygame.K_PAGEDOWN: partial(view.turn_page, 1),
        }
        if action := actions.get(event.key):
            action()

    def _buttons(self) -> list[Button]:
        back, unit = self._reversed, "line" if self._line else "instruction"
        way, mark = ("back ", "◀") if back else ("", "")
        run = Button(" Run " if self.host.paused else "Pause", self._toggle_pause)
        return [
            Button("◀Run ", self._run_back, hint="Run back to the last break") if back and self.host.paused else run,
            Button("Back", self._step_back, hint=f"Undo one {unit} (F6)"),
            Button(f"{mark}Into", partial(self._step, "into", back), hint=f"Go {way}one {unit}, into a call (F7)"),
            Button(f"{mark}Over", partial(self._step, "over", back), hint=f"Go {way}one {unit}, or a whole call (F8)"),
            Button(f"{mark}Out", partial(self._step, "out", back), hint=f"Go {way}to the caller (Shift+F8)"),
            Button(
                "Reverse", partial(setattr, self, "_reversed", not back), back, "Make Run and the steps go backwards"
            ),
            Button("Disassembly", self._toggle_source, not self._cursor.wants_source, "Show and step by instructions"),
            Button("Go to", self._ask_place),
            Button("Break at", self._lists.ask_break, hint=BREAK_HINT),
            Button("Watch", self._lists.ask_watch, hint="Keep an expression's value in view"),
            Button(
                "ld b,b", self._toggle_marker, self.gb.debug.break_on_marker, "Break at each ld b,b. Kept for this ROM"
            ),
        ]

    def draw(self, canvas: Canvas, area: Rect) -> None:
        self._notice_changes()
        area = draw_registers(self.host, canvas, toolbar(canvas, area, self._buttons()))
        if self._stop:
            area = below(area, canvas.paragraph(area, self._stop, theme.CHANGED) + PAD // 2)
        variables = self._lists.variables()
        code, stack, values, breaks = _divide(area, len(variables))
        self._draw_code(canvas, code)
        no_calls = "Not inside a call" if self.host.paused else "Shown when paused"
        self._draw_list(canvas, stack, "Call stack", self._lists.stack(), no_calls)
        self._draw_list(canvas, breaks, "Breaks", self._lists.breaks(), "None")
        if variables:
            self._draw_list(canvas, values, "Variables", variables, "")

    def _draw_list(self, canvas: Canvas, area: Rect, title: str, items: list[Item], empty: str) -> None:
        draw_items(canvas, heading(canvas, area, title), self._scrolls[title], items, empty)

    def _draw_code(self, canvas: Canvas, area: Rect) -> None:
        place, line = self._cursor.place, self._line
        if self._revealed != (place, line):
            self._revealed = place, line
            if line:
                self._source.reveal(line, area)
            else:
                self._code.reveal(place)
        canvas.fill(area, theme.BACKDROP, radius=3)
        with canvas.clip(area):
            if line:
                self._source.draw(canvas, area, line)
            else:
                self._code.draw(canvas, area)


def _divide(area: Rect, variables: int) -> tuple[Rect, Rect, Rect, Rect]:
    """The areas of the code, the call stack, that many variables, and the breaks."""
    rows = area.height // LINE
    if area.width >= _WIDE:
        side = Rect(area.right - area.width // 3, area.y, area.width // 3, area.height)
        values = side.move_to(height=_HEADING + min(variables, rows // 2) * LINE + PAD if variables else 0)
        rest = below(side, values.bottom)
        stack = rest.move_to(height=rest.height // 2)
        return area.move_to(width=area.width - side.width - PAD), stack, values, below(rest, stack.bottom)
    height = max(2, min(5, rows // 5)) * LINE + _HEADING
    stack = Rect(area.x, area.bottom - height, (area.width - PAD) // 2, height)
    height = _HEADING + min(variables, max(1, rows // 5)) * LINE + PAD // 2 if variables else 0
    values = Rect(area.x, stack.y - height, area.width, height)
    code = area.move_to(height=max(0, values.y - area.y - PAD // 2))
    return code, stack, values, stack.move(stack.width + PAD, 0)
