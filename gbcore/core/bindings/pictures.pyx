# Whole pictures, into and out of machines.

from cpython.bytearray cimport PyByteArray_FromStringAndSize


def pack_pictures(machines):
    cdef list listed = list(machines)
    cdef Py_ssize_t index, size = 3 * HEIGHT * WIDTH
    cdef object packed = PyByteArray_FromStringAndSize(NULL, size * len(listed))
    cdef char* target = packed
    cdef const u32* pixels
    cdef u64 left, right
    cdef u32 tail
    for machine in listed:
        if not isinstance(machine, Machine):
            raise InvalidValueError(f"{machine!r} is not a machine")
        pixels = (<Machine>machine).core().screen.rgba
        for index in range(0, HEIGHT * WIDTH, 4):
            left, right = load64(pixels + index), load64(pixels + index + 2)
            store64(target, left & 0xFFFFFF | (left >> 32 & 0xFFFFFF) << 24 | right << 48)
            tail = <u32>(right >> 16 & 0xFF | right >> 32 << 8)
            memcpy(target + 8, &tail, 4)
            target += 12
    return packed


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
