"""The CPU tab: registers, disassembly, the call stack, breakpoints and stepping."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from gbcore.debug import Breakpoint, Call, Instruction
from gbcore.debug.places import here, locate, program_of
from gbcore.files.symbols.places import Place
from gbcore.files.symbols.places import area as area_of
from gbcore.hardware import ROMX, Register
from gbcore.program.disassembly import address_before, instructions
from gbcore.program.opcodes import Flow
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, heading, toolbar
from gbcore.ui.panel.shared import Throttled, ask_number, link
from gbcore.ui.panel.tab import Host, Tab

_WIDE = 660
"""From this width on, the call stack and the breakpoints stand beside the code."""
_CONTEXT = 3
"""Instructions shown before a place that is brought into view."""


class CpuTab(Tab):
    title = "CPU"
    keys = (
        ("F6", "Step back"),
        ("F7", "Step into"),
        ("F8", "Step over"),
        ("Shift+F8", "Step out"),
        ("F9", "Breakpoint on or off"),
    )

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._top: Place | None = None
        self._selected: Place | None = None
        """The place that the user turned to. With none, the view follows the program counter."""
        self._shown: list[Place] = []
        self._followed: Place | None = None
        self._stop: str | None = None
        self._stack = Throttled[list[Call]](host)
        self._scrolls = Scroll(), Scroll()

    def show(self, bank: int, address: int) -> None:
        self._selected = bank, address
        self._bring_into_view(self._selected)

    def _bring_into_view(self, place: Place) -> None:
        if place not in self._shown[:-1]:
            self._top = place[0], address_before(program_of(self.gb), *place, _CONTEXT)

    def _scroll(self, count: int) -> None:
        if self._top and self._shown:
            self._selected = self._selected or self._followed
            if count < 0:
                bank, address = self._top
                if 0 < address == area_of(address).start:
                    bank, address = locate(self.gb, address - 1)
                self._top = bank, address_before(program_of(self.gb), bank, address, -count)
            else:
                self._top = self._shown[min(count, len(self._shown) - 1)]

    def _step(self, step: Callable[[], None]) -> None:
        self.host.paused = True
        self._selected = self._followed = None
        step()

    def _toggle_pause(self) -> None:
        self.host.paused = not self.host.paused
        self._selected = self._followed = None

    def _toggle_breakpoint(self, place: Place) -> None:
        points = [point for point in self.gb.debug.breakpoints if place in point.places]
        for point in points:
            point.remove()
        if not points:
            self.gb.debug.break_at(place)

    def _toggle_marker(self) -> None:
        debug, rom, settings = self.gb.debug, self.gb.rom, self.host.settings
        debug.break_on_marker = not debug.break_on_marker
        others = [name for name in settings.marker_breaks if name != rom.name]
        settings.marker_breaks = [*others, rom.name] if debug.break_on_marker and rom.path else others

    def _ask_place(self) -> None:
        self.host.ask("Go to a label or address", lambda text: self.show(*locate(self.gb, text)))

    def _ask_breakpoint(self) -> None:
        def add(text: str) -> None:
            where, _, condition = text.partition(" if ")
            self.gb.debug.break_at(where, condition)

        self.host.ask("Break at, as in: Main.loop if a == 3", add)

    def key(self, event: pygame.Event) -> None:
        debug = self.gb.debug
        over = debug.step_out if event.mod & pygame.KMOD_SHIFT else debug.step_over
        actions: dict[int, Action] = {
            pygame.K_F6: partial(self._step, debug.step_back),
            pygame.K_F7: partial(self._step, debug.step_into),
            pygame.K_F8: partial(self._step, over),
            pygame.K_F9: lambda: self._toggle_breakpoint(self._selected or here(self.gb)),
            pygame.K_PAGEUP: partial(self._scroll, -len(self._shown)),
            pygame.K_PAGEDOWN: partial(self._scroll, len(self._shown)),
        }
        if action := actions.get(event.key):
            action()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        debug = self.gb.debug
        steps = (
            ("Back", debug.step_back, "Undo one instruction (F6)"),
            ("Into", debug.step_into, "Run one instruction (F7)"),
            ("Over", debug.step_over, "Run one instruction, or a whole call (F8)"),
            ("Out", debug.step_out, "Run until this routine returns (Shift+F8)"),
        )
        buttons = [
            Button(" Run " if self.host.paused else "Pause", self._toggle_pause),
            *(Button(label, partial(self._step, step), hint=hint) for label, step, hint in steps),
            Button("Go to", self._ask_place),
            Button("Break at", self._ask_breakpoint, hint="Or click in the margin of an instruction (F9)"),
            Button("ld b,b", self._toggle_marker, debug.break_on_marker, "Break at each ld b,b. Kept for this ROM"),
        ]
        area = self._draw_registers(canvas, toolbar(canvas, area, buttons))
        if debug.stop_reason:
            area = below(area, canvas.paragraph(area, debug.stop_reason, theme.CHANGED) + PAD // 2)
        if area.width >= _WIDE:
            side = Rect(area.right - area.width * 2 // 5, area.y, area.width * 2 // 5, area.height // 2)
            code, stack, breaks = Rect(area), side, side.move(0, side.height)
            code.width -= side.width + PAD
        else:
            height = max(2, min(5, area.height // LINE // 5)) * LINE + LINE + 2
            code = Rect(area.x, area.y, area.width, area.height - height - PAD // 2)
            stack = Rect(area.x, area.bottom - height, (area.width - PAD) // 2, height)
            breaks = stack.move(stack.width + PAD, 0)
        self._draw_code(canvas, code)
        self._draw_stack(canvas, heading(canvas, stack, "Call stack"))
        self._draw_breaks(canvas, heading(canvas, breaks, "Breaks"))

    def _draw_registers(self, canvas: Canvas, area: Rect) -> Rect:
        gb, cpu = self.gb, self.gb.register_file
        for index, name in enumerate(("AF", "BC", "DE", "HL", "SP", "PC")):
            value = getattr(cpu, name)
            cell = Rect(area.x + index * 9 * CHAR, area.y, 7 * CHAR, LINE)
            edit = partial(ask_number, self.host, name, f"${value:04X}", partial(setattr, cpu, name))
            link(canvas, cell, edit, f"{gb.fields.describe(*locate(gb, value))}\n{value}. Click to edit")
            canvas.spans(*cell.topleft, ((f"{name} ", theme.MUTED), (f"{value:04X}", theme.NUMBER)))
        y = area.y + LINE
        for index, flag in enumerate("ZNHC"):
            bit, cell = 0x80 >> index, Rect(area.x + index * 2 * CHAR, y, CHAR, LINE)
            link(canvas, cell, partial(setattr, cpu, "F", cpu.F ^ bit), "Click to flip")
            canvas.text(*cell.topleft, flag, theme.GOOD if cpu.F & bit else theme.DIM)
        state = "locked" if gb.illegal_opcode is not None else "halted" if cpu.halted else ""
        spans = (
            ("IME      ", theme.GOOD if cpu.IME else theme.DIM),
            ("LY ", theme.MUTED),
            (f"{gb.memory[Register.LY]:<6}", theme.NUMBER),
            ("Bank ", theme.MUTED),
            (f"{gb.memory.bank_at(ROMX.start):<4}", theme.NUMBER),
            (state, theme.CHANGED),
        )
        canvas.spans(area.x + 9 * CHAR, y, spans)
        return below(area, y + LINE + PAD // 2)

    def _draw_code(self, canvas: Canvas, area: Rect) -> None:
        gb, current = self.gb, here(self.gb)
        if self._stop != gb.debug.stop_reason:
            self._stop = gb.debug.stop_reason
            if self._stop:
                self._selected = self._followed = None
        if self._top and self._top[0] >= max(1, gb.memory.bank_count(self._top[1])):  # another ROM has been opened
            self._top, self._selected, self._shown = None, None, []
        if self._top is None or (self._selected is None and current != self._followed):
            self._followed = current
            self._bring_into_view(current)
        canvas.fill(area, theme.BACKDROP, radius=3)
        canvas.region(area, wheel=lambda notches: self._scroll(3 * notches))
        points = {place: point for point in gb.debug.breakpoints for place in point.places}
        self._shown, y = [], area.y + 2
        for instruction in instructions(program_of(gb), *(self._top or current)):
            labels = instruction.labels[:2]
            if y + LINE * (len(labels) + 1) > area.bottom:
                break
            for label in labels:
                canvas.text(area.x + 3 * CHAR, y, f"{label}:", theme.LABEL, area.width - 3 * CHAR)
                y += LINE
            place = instruction.bank, instruction.address
            self._shown.append(place)
            self._draw_instruction(canvas, Rect(area.x, y, area.width, LINE), instruction, current, points.get(place))
            y += LINE

    def _draw_instruction(
        self, canvas: Canvas, row: Rect, instruction: Instruction, current: Place, point: Breakpoint | None
    ) -> None:
        place = instruction.bank, instruction.address
        link(canvas, row, partial(setattr, self, "_selected", place))
        if place in (current, self._selected):
            canvas.fill(row, theme.SELECTED if place == current else theme.HOVER)
        margin = Rect(row.x, row.y, 3 * CHAR, LINE)
        over = canvas.region(margin, partial(self._toggle_breakpoint, place), hint="Breakpoint on or off")
        if point or over:
            canvas.text(row.x + 2, row.y, "●" if point else "○", theme.BAD)
        if place == current:
            canvas.text(row.x + 2 + CHAR, row.y, "▶", theme.CHANGED)
        mnemonic, _, operands = instruction.text.partition(" ")
        where = f"{max(0, instruction.bank):02X}:{instruction.address:04X} "
        spans = (
            (where, theme.MUTED),
            (f"{instruction.data.hex().upper():7}", theme.DIM),
            (f"{mnemonic:5}", theme.TEXT if instruction.flow is Flow.NEXT else theme.ACCENT),
        )
        x = canvas.spans(margin.right, row.y, spans)
        end = canvas.text(x, row.y, operands, theme.LABEL if instruction.target else theme.NUMBER, row.right - x)
        if target := instruction.target:
            tab = "Memory" if instruction.flow is Flow.NEXT else self.title
            hint = f"${target[1]:04X}" + (f" holds ${self.gb.memory[target[1]]:02X}" if tab == "Memory" else "")
            if canvas.region(Rect(x, row.y, end - x, LINE), partial(self.host.show, tab, *target), hint=hint):
                canvas.line((x, row.bottom - 2), (end, row.bottom - 2), theme.LABEL)

    def _draw_stack(self, canvas: Canvas, area: Rect) -> None:
        calls = self._stack.get(None, self.gb.debug.call_stack) if self.host.paused else []
        if not calls:
            canvas.paragraph(area, "Not inside a call" if self.host.paused else "Shown when paused", theme.DIM)
        for index, row in self._scrolls[0].rows(canvas, area, len(calls)):
            call = calls[index]
            link(canvas, row, partial(self.show, call.bank, call.address), str(call))
            spans = ((call.routine, theme.LABEL), (" ← ", theme.DIM), (call.caller, theme.MUTED))
            canvas.spans(*row.topleft, spans, row.width)

    def _draw_breaks(self, canvas: Canvas, area: Rect) -> None:
        debug = self.gb.debug
        breaks: list[tuple[str, object, Action, Action | None]] = [
            *(
                (each.label, each.condition, each.remove, partial(self.show, *each.places[0]))
                for each in debug.breakpoints
            ),
            *((path, each.condition or "changes", each.remove, None) for path, each in debug.field_breaks.items()),
        ]
        if not breaks:
            canvas.paragraph(area, "None", theme.DIM)
        for index, row in self._scrolls[1].rows(canvas, area, len(breaks)):
            name, condition, remove, show = breaks[index]
            text = condition if isinstance(condition, str) else "(function)"
            link(canvas, row, show, f"{name} {text}")
            over = canvas.region(Rect(row.x, row.y, 2 * CHAR, LINE), remove, hint="Remove")
            spans = (("× ", theme.BAD if over else theme.MUTED), (name, theme.LABEL), (f" {text}", theme.MUTED))
            canvas.spans(*row.topleft, spans, row.width)
