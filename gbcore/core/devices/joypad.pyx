# The buttons (Pan Docs, "Joypad Input").

cdef struct Joypad:
    u8 held, select
    u8 was_read  # by the program, in this frame
    u8 player  # on a Super Game Boy, the controller that is being read
    u8 others[3]  # and the buttons of those after the first
    u32 release_in[8]  # frames, or 0 to stay as it is
    i64 lag_frames

BUTTONS = ("right", "left", "up", "down", "a", "b", "select", "start")


cdef u8 joypad_lines(Joypad* pad) noexcept nogil:
    """The input lines that are pulled low, as set bits."""
    cdef u8 held = pad.others[pad.player - 1] if unlikely(pad.player) else pad.held
    return (0 if pad.select & 0x10 else held & 15) | (0 if pad.select & 0x20 else held >> 4)


cdef u8 joypad_read(Core* gb) noexcept nogil:
    if not gb.outside:
        gb.s.joypad.was_read = True
    cdef Joypad* pad = &gb.s.joypad
    return (0xCF | pad.select) ^ (pad.player if pad.select == 0x30 else joypad_lines(pad))


cdef void joypad_set(Core* gb, u8 held, u8 select) noexcept nogil:
    cdef u8 before = joypad_lines(&gb.s.joypad)
    if unlikely(gb.s.model == MODEL_SGB) and select & 0x30 != gb.s.joypad.select:
        sgb_select(gb, select & 0x30)
    gb.s.joypad.held = held
    gb.s.joypad.select = select & 0x30
    if joypad_lines(&gb.s.joypad) & ~before:
        interrupt_request(gb, IRQ_JOYPAD)


cdef void joypad_end_frame(Joypad* pad) noexcept nogil:
    cdef int button
    pad.lag_frames += not pad.was_read
    pad.was_read = False
    for button in range(8):
        if pad.release_in[button]:
            pad.release_in[button] -= 1
            if not pad.release_in[button]:
                pad.held &= ~(1 << button)


cdef void joypad_fields(Walk* w, State* s) noexcept nogil:
    cdef Joypad* pad = &s.joypad
    walk_section(w, "joypad", 1)
    walk_u8(w, "joypad.held", &pad.held, 0xFF)
    walk_u8(w, "joypad.select", &pad.select, 0x30)
    walk_array(w, "joypad.release_in", pad.release_in, 4, 8, False)
    walk_u8(w, "joypad.was_read", &pad.was_read, 1)
    walk_time(w, "joypad.lag_frames", &pad.lag_frames)
