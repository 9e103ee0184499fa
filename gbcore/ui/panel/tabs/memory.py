"""The Memory tab: any bank as bytes, with the name and the last writer of the one selected."""

from functools import partial

import pygame
from pygame import Rect

from gbcore.debug.places import data_name, find_field, locate
from gbcore.files.symbols.places import Place, format_place
from gbcore.hardware import BANKED, HRAM, OAM, ROM, ROMX, SRAM, VRAM, WRAM, WRAMX
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas, Point
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Button, Scroll, below, toolbar
from gbcore.ui.panel.last_writer import LastWriter
from gbcore.ui.panel.shared import ask_number
from gbcore.ui.panel.tab import Host, Tab

_REGIONS = {
    "ROM": ROM.start,
    "VRAM": VRAM.start,
    "SRAM": SRAM.start,
    "WRAM": WRAM.start,
    "OAM": OAM.start,
    "HRAM": HRAM.start,
}
_PRINTABLE = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))
_ADDRESS_WIDTH = 9 * CHAR
_CHANGED = theme.mix(theme.PANEL, theme.CHANGED, 0.35)


class MemoryTab(Tab):
    title = "Memory"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._address = WRAM.start
        self._banks: dict[range, int] = {}
        """The banks that the user chose. Elsewhere the tab shows what is mapped."""
        self._scroll = Scroll()
        self._columns = 0
        self._moved = True
        self._writer = LastWriter(host)
        self._moment = -1
        self._rows: dict[Place, bytes] = {}
        self._earlier: dict[Place, bytes] = {}
        """The rows as they were before the machine last ran."""

    def show(self, bank: int, address: int) -> None:
        self._address, self._moved = address, True
        self._banks = {part: bank for part in BANKED if address in part and bank != self.gb.memory.bank_at(address)}

    def key(self, event: pygame.Event) -> None:
        self._scroll.turn_page(event)

    def _bank(self, address: int) -> int | None:
        """The bank in which to show an address, or None where there is only what the CPU sees."""
        memory = self.gb.memory
        for part in BANKED:
            if address in part and (count := memory.bank_count(address)):
                return min(self._banks.get(part, memory.bank_at(address)), count - 1)
        return None

    def _store(self, value: int) -> None:
        bank = self._bank(self._address) if self._address >= ROMX.start else 0  # with a bank, ROM is patched
        self.gb.memory[self._address if bank is None else (bank, self._address)] = value

    def _ask_place(self) -> None:
        self.host.ask("Go to a label, field or address", lambda text: self.show(*locate(self.gb, text)))

    def _next_bank(self) -> None:
        part, first = next(part for part in BANKED if self._address in part), int(self._address >= WRAMX.start)
        following = (self._bank(self._address) or 0) + 1
        self._banks[part] = following if following < self.gb.memory.bank_count(self._address) else first

    def draw(self, canvas: Canvas, area: Rect) -> None:
        bank = self._bank(self._address)
        buttons = [
            Button("Go to", self._ask_place),
            *(Button(name, partial(self._turn_to, address)) for name, address in _REGIONS.items()),
            Button(f"Bank {bank or 0}", None if bank is None else self._next_bank, hint="Show the next bank"),
        ]
        area = toolbar(canvas, area, buttons)
        footer = Rect(area.x, area.bottom - 2 * BUTTON - 2, area.width, 2 * BUTTON + 2)
        area.height -= footer.height + PAD // 2
        self._draw_bytes(canvas, area)
        self._draw_selected(canvas, footer, (bank or 0, self._address))

    def _turn_to(self, address: int) -> None:
        self.show(self.gb.memory.bank_at(address), address)

    def _draw_bytes(self, canvas: Canvas, area: Rect) -> None:
        room = (area.width - _ADDRESS_WIDTH - PAD) // CHAR
        columns = next((count for count in (32, 16) if room >= 3 * count), 8)
        if self._moved or columns != self._columns:
            self._scroll.top, self._columns, self._moved = self._address // columns, columns, False
        if self._moment != self.gb.dots:
            self._moment, self._earlier = self.gb.dots, self._rows
        self._rows = {}
        for index, row in self._scroll.rows(canvas, area, 0x10000 // columns):
            start, x = index * columns, row.x + _ADDRESS_WIDTH
            bank = self._bank(start)
            key = (bank or 0, start)
            data = self._rows[key] = self.gb.memory.read(start, columns, bank)
            earlier = self._earlier.get(key, data)
            cells = Rect(x - CHAR // 2, row.y, 3 * CHAR * columns, LINE)
            marks = {n: _CHANGED for n, (old, new) in enumerate(zip(earlier, data, strict=False)) if old != new}
            hint = ""
            if canvas.hovered(cells):
                offset = (canvas.mouse[0] - cells.x) // (3 * CHAR)
                marks[offset], hint = theme.HOVER, data_name(self.gb, key[0], start + offset)
            canvas.region(cells, drag=partial(self._select, start, cells), hint=hint)
            if 0 <= self._address - start < columns:
                marks[self._address - start] = theme.HIGHLIGHT
            for offset, color in marks.items():
                canvas.fill(Rect(cells.x + 3 * CHAR * offset, row.y, 3 * CHAR, LINE), color)
            canvas.text(row.x, row.y, f"{key[0]:02X}:{start:04X}", theme.MUTED)
            canvas.text(x, row.y, data.hex(" ").upper(), theme.NUMBER if any(data) else theme.DIM)
            if room > 4 * columns:
                canvas.text(cells.right + CHAR, row.y, data.translate(_PRINTABLE).decode(), theme.DIM)

    def _select(self, start: int, cells: Rect, point: Point) -> None:
        column = max(0, min(self._columns - 1, (point[0] - cells.x) // (3 * CHAR)))
        self._address = start + column

    def _draw_selected(self, canvas: Canvas, area: Rect, place: Place) -> None:
        gb, debug = self.gb, self.gb.debug
        value = gb.memory.read(place[1], 1, self._bank(place[1]))[0]
        path = (field := find_field(gb, place)).path
        frozen, watch = path in debug.frozen, debug.field_breaks.get(path)
        x = canvas.button(area.x, area.y, "Edit", partial(ask_number, self.host, path, f"${value:02X}", self._store))
        x = canvas.button(
            x, area.y, "Freeze", partial(debug.unfreeze if frozen else debug.freeze, place), active=frozen
        )
        toggle = watch.remove if watch else partial(debug.break_when, place)
        x = canvas.button(x, area.y, "Break", toggle, active=bool(watch), hint="Break when this byte changes")
        name = data_name(gb, *place)
        spans = (
            (f"{format_place(*place)} ", theme.MUTED),
            (f"{value} ", theme.NUMBER),
            ("" if name == path else name, theme.LABEL),
        )
        canvas.spans(x + PAD // 2, area.y + 2, spans, area.right - x)
        self._writer.draw(canvas, below(area, area.bottom - BUTTON), field)
