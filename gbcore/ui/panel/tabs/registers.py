"""The I/O tab: the hardware registers and their bit-fields."""

from functools import partial

from pygame import Rect

from gbcore.program.io_registers import IO_REGISTERS
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR
from gbcore.ui.drawing.widgets import Scroll
from gbcore.ui.panel.shared import ask_number, link
from gbcore.ui.panel.tab import Host, Tab

_INDENT = 15


class IoTab(Tab):
    title = "I/O"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._scroll = Scroll()

    def draw(self, canvas: Canvas, area: Rect) -> None:
        memory, room = self.gb.memory, area.width // CHAR - _INDENT - 2
        lines = []
        for register in IO_REGISTERS:
            if self.gb.cgb or not register.cgb_only:
                value = memory[register.address]
                head = [
                    (f"{register.address:04X} ", theme.DIM),
                    (f"{register.name:6}", theme.LABEL),
                    (f"{value:02X}  ", theme.NUMBER),
                ]
                spans, used = [*head, (f"{register.purpose}  ", theme.MUTED)], len(register.purpose) + 2
                for name, part in register.decode(value).items():
                    if used + len(name) + 3 > room:
                        lines.append((register, value, spans))
                        spans, used = [(" " * _INDENT, theme.DIM)], 0
                    spans.append((f"{name}={part} ", theme.TEXT if part else theme.DIM))
                    used += len(name) + 3
                lines.append((register, value, spans))
        for index, row in self._scroll.rows(canvas, area, len(lines)):
            register, value, spans = lines[index]
            store = partial(memory.__setitem__, register.address)
            edit = partial(ask_number, self.host, register.name, f"${value:02X}", store)
            link(canvas, row, edit, f"{value}, %{value:08b}. Click to write")
            canvas.spans(*row.topleft, spans, row.width)
