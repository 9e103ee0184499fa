# The printer and the Super Game Boy, as Python reaches them.

from cpython.bytearray cimport PyByteArray_FromStringAndSize


def plug_printer(Machine machine not None, callback):
    cdef Core* gb = machine.core()
    machine.print_callback = callback
    if gb.s.printer.plugged != (callback is not None):
        core_settle(gb)
        memset(&gb.s.printer, 0, sizeof(Printer))
        gb.s.printer.plugged = callback is not None
        trace_edit(gb)


cdef Core* super_game_boy(Machine machine) except NULL:
    if machine.core().s.model != MODEL_SGB:
        raise InvalidValueError('only a Super Game Boy has more than one controller; use model="sgb"')
    return machine.core()


def get_other_buttons(Machine machine not None):
    return tuple(super_game_boy(machine).s.joypad.others[:3])


def set_other_buttons(Machine machine not None, players):
    cdef Core* gb = super_game_boy(machine)
    cdef bytes held = bytes([checked(buttons, 0, 0xFF, "the buttons") for buttons in players]).ljust(3, b"\0")
    if len(held) > 3:
        raise InvalidValueError(f"a Super Game Boy has three more controllers, not {len(held)}")
    cdef u8 before = joypad_lines(&gb.s.joypad)
    if memcmp(gb.s.joypad.others, <const u8*>held, 3):
        memcpy(gb.s.joypad.others, <const u8*>held, 3)
        if joypad_lines(&gb.s.joypad) & ~before:
            interrupt_request(gb, IRQ_JOYPAD)
        trace_edit(gb)


def draw_border(Machine machine not None):
    cdef Core* gb = machine.core()
    if not gb.s.sgb.has_border:
        return None
    cdef object rgba = PyByteArray_FromStringAndSize(NULL, 4 * BORDER_WIDTH * BORDER_HEIGHT)
    sgb_draw_border(gb, <u32*><char*>rgba)
    return rgba
