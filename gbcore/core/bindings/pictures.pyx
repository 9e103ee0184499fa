# A whole picture, into a machine.


def set_picture(Machine machine not None, bytes pixels not None, bytes scroll not None):
    cdef Core* gb = machine.core()
    cdef Py_ssize_t index
    cdef const u8* source = pixels
    if len(pixels) != HEIGHT * WIDTH * (4 if gb.s.cgb else 1) or len(scroll) != 4 * HEIGHT:
        raise InvalidValueError("the picture has the wrong size")
    screen_rebuild(gb)
    memcpy(gb.screen.scroll, <const u8*>scroll, 4 * HEIGHT)
    if gb.s.cgb:
        memcpy(gb.screen.rgba, source, 4 * HEIGHT * WIDTH)
        return
    for index in range(HEIGHT * WIDTH):
        gb.screen.indices[index] = source[index] & 3
    screen_repaint(gb)
