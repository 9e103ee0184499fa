# A pair stops in the middle of the second machine's frame, when the top of its picture is already of the next one.
# So each line is put aside before it is drawn over, and the two change places while the pair is at rest.

cdef struct HeldLine:
    u32 rgba[WIDTH]
    u8 indices[WIDTH]

cdef struct HeldLines:
    u8 taken[HEIGHT]
    u64 stamps[HEIGHT]
    HeldLine lines[HEIGHT]


cdef void held_take(Screen* screen, u32 line) noexcept nogil:
    cdef HeldLines* held = screen.held
    if not held.taken[line]:
        held.taken[line] = True
        memcpy(held.lines[line].rgba, &screen.rgba[line * WIDTH], 4 * WIDTH)
        memcpy(held.lines[line].indices, &screen.indices[line * WIDTH], WIDTH)


cdef inline void held_swap(u8* one, u8* other, u32 size) noexcept nogil:
    cdef u8 piece[32]
    cdef u32 index
    for index in range(size // 32):
        memcpy(piece, one + 32 * index, 32)
        memcpy(one + 32 * index, other + 32 * index, 32)
        memcpy(other + 32 * index, piece, 32)


cdef void held_show_old(HeldLines* held, Screen* screen) noexcept nogil:
    """A machine that then runs by itself must draw these lines again."""
    cdef u32 line
    for line in range(HEIGHT):
        if held.taken[line]:
            held_swap(<u8*>held.lines[line].rgba, <u8*>&screen.rgba[line * WIDTH], 4 * WIDTH)
            held_swap(held.lines[line].indices, &screen.indices[line * WIDTH], WIDTH)
            held.stamps[line], screen.sources[line].stamp, screen.blank = screen.sources[line].stamp, 0, False


cdef void held_give_back(HeldLines* held, Screen* screen) noexcept nogil:
    cdef u32 line
    for line in range(HEIGHT):
        if held.taken[line]:
            memcpy(&screen.rgba[line * WIDTH], held.lines[line].rgba, 4 * WIDTH)
            memcpy(&screen.indices[line * WIDTH], held.lines[line].indices, WIDTH)
            screen.sources[line].stamp, screen.blank, held.taken[line] = held.stamps[line], False, False


cdef void held_fields(Walk* w, HeldLines* held) noexcept nogil:
    cdef u32 line, count = 0
    walk_bytes(w, "held", held.taken, HEIGHT)
    for line in range(HEIGHT):
        count += held.taken[line] != 0
    cdef u8* stored = walk_block(w, "held_lines", count * sizeof(HeldLine))
    for line in range(HEIGHT if stored else 0):
        if held.taken[line] and w.mode == WALK_SAVE:
            memcpy(stored, &held.lines[line], sizeof(HeldLine))
        elif held.taken[line]:
            memcpy(&held.lines[line], stored, sizeof(HeldLine))
            held.stamps[line] = 0
        stored += sizeof(HeldLine) * (held.taken[line] != 0)
