"""The code as instructions."""

from functools import partial

from pygame import Rect

from gbcore.debug import Instruction
from gbcore.debug.places import here, locate, program_of
from gbcore.files.symbols.places import Place
from gbcore.files.symbols.places import area as area_of
from gbcore.program.disassembly import address_before, instructions
from gbcore.program.opcodes import Flow
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE
from gbcore.ui.panel.tab import Host
from gbcore.ui.panel.tabs.code.rows import Cursor, draw_margin

_CONTEXT = 3
"""Instructions shown before a place that is brought into view."""


class DisassemblyView:
    def __init__(self, host: Host, cursor: Cursor) -> None:
        self._host, self._cursor = host, cursor
        self._top: Place | None = None
        self._shown: list[Place] = []

    def reveal(self, place: Place) -> None:
        if place not in self._shown[:-1]:
            self._top = place[0], address_before(program_of(self._host.gb), *place, _CONTEXT)

    def turn_page(self, pages: int) -> None:
        self._scroll(pages * len(self._shown))

    def _scroll(self, count: int) -> None:
        gb = self._host.gb
        if self._top and self._shown:
            self._cursor.hold()
            if count < 0:
                bank, address = self._top
                if 0 < address == area_of(address).start:
                    bank, address = locate(gb, address - 1)
                self._top = bank, address_before(program_of(gb), bank, address, -count)
            else:
                self._top = self._shown[min(count, len(self._shown) - 1)]

    def draw(self, canvas: Canvas, area: Rect) -> None:
        gb, current = self._host.gb, here(self._host.gb)
        canvas.region(area, wheel=lambda notches: self._scroll(3 * notches))
        broken = {place for point in gb.debug.breakpoints for place in point.places}
        self._shown, y = [], area.y + 2
        for instruction in instructions(program_of(gb), *(self._top or current)):
            labels = instruction.labels[:2]
            if y + LINE * (len(labels) + 1) > area.bottom:
                break
            for label in labels:
                canvas.text(area.x + 3 * CHAR, y, f"{label}:", theme.LABEL, area.width - 3 * CHAR)
                y += LINE
            self._shown.append(place := (instruction.bank, instruction.address))
            row, marks = Rect(area.x, y, area.width, LINE), (place == current, place == self._cursor.selected)
            left = draw_margin(canvas, row, self._cursor, place, *marks, place in broken)
            self._draw_instruction(canvas, row, left, instruction)
            y += LINE

    def _draw_instruction(self, canvas: Canvas, row: Rect, left: int, instruction: Instruction) -> None:
        mnemonic, _, operands = instruction.text.partition(" ")
        where = f"{max(0, instruction.bank):02X}:{instruction.address:04X} "
        spans = (
            (where, theme.MUTED),
            (f"{instruction.data.hex().upper():7}", theme.DIM),
            (f"{mnemonic:5}", theme.TEXT if instruction.flow is Flow.NEXT else theme.ACCENT),
        )
        x = canvas.spans(left, row.y, spans)
        end = canvas.text(x, row.y, operands, theme.LABEL if instruction.target else theme.NUMBER, row.right - x)
        if target := instruction.target:
            tab = "Memory" if instruction.flow is Flow.NEXT else "CPU"
            hint = f"${target[1]:04X}" + (f" holds ${self._host.gb.memory[target[1]]:02X}" if tab == "Memory" else "")
            if canvas.region(Rect(x, row.y, end - x, LINE), partial(self._host.show, tab, *target), hint=hint):
                canvas.line((x, row.bottom - 2), (end, row.bottom - 2), theme.LABEL)
