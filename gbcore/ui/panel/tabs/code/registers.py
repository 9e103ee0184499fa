"""The CPU's registers and flags."""

from functools import partial

from pygame import Rect

from gbcore.debug.places import locate
from gbcore.hardware import ROMX, Register
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import below
from gbcore.ui.panel.shared import ask_number, link
from gbcore.ui.panel.tab import Host


def draw_registers(host: Host, canvas: Canvas, area: Rect) -> Rect:
    """Returns what is left of `area`."""
    gb, cpu = host.gb, host.gb.register_file
    for index, name in enumerate(("AF", "BC", "DE", "HL", "SP", "PC")):
        value = getattr(cpu, name)
        cell = Rect(area.x + index * 9 * CHAR, area.y, 7 * CHAR, LINE)
        edit = partial(ask_number, host, name, f"${value:04X}", partial(setattr, cpu, name))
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
