# The buttons (Pan Docs, "Joypad Input").

cdef struct Joypad:
    u8 held, select
    u8 was_read  # by the program, in this frame
    u32 release_in[8]  # frames, or 0 to stay as it is
    i64 lag_frames

BUTTONS = ("right", "left", "up", "down", "a", "b", "select", "start")


cdef u8 joypad_lines(Joypad* pad) noexcept nogil:
    """The input lines that are pulled low, as set bits."""
    return (0 if pad.select & 0x10 else pad.held & 15) | (0 if pad.select & 0x20 else pad.held >> 4)


cdef u8 joypad_read(Core* gb) noexcept nogil:
    if not gb.outside:
        gb.s.joypad.was_read = True
    return (0xCF | gb.s.joypad.select) ^ joypad_lines(&gb.s.joypad)


cdef void joypad_set(Core* gb, u8 held, u8 select) noexcept nogil:
    cdef u8 before = joypad_lines(&gb.s.joypad)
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
