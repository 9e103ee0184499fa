# A pair stops in the middle of the second machine's frame, when the top of its picture is already of the next one.
# So each line is put aside before it is drawn over, and the two change places while the pair is at rest.

cdef struct HeldLine:
    u32 rgba[WIDTH]
    u8 indices[WIDTH]

cdef struct HeldLines:
    u8 taken[HEIGHT]
    u64 stamps[HEIGHT]
    HeldLine lines[HEIGHT]


cdef inline void held_copy(HeldLine* target, Screen* screen, u32 line) noexcept nogil:
    memcpy(target.rgba, &screen.rgba[line * WIDTH], sizeof(target.rgba))
    memcpy(target.indices, &screen.indices[line * WIDTH], WIDTH)


cdef void held_take(Screen* screen, u32 line) noexcept nogil:
    cdef HeldLines* held = screen.held
    if not held.taken[line]:
        held.taken[line], held.stamps[line] = True, 0
        held_copy(&held.lines[line], screen, line)


cdef void held_exchange(HeldLines* held, Screen* screen) noexcept nogil:
    cdef HeldLine shown
    cdef u32 line
    for line in range(HEIGHT):
        if held.taken[line]:
            held_copy(&shown, screen, line)
            memcpy(&screen.rgba[line * WIDTH], held.lines[line].rgba, sizeof(shown.rgba))
            memcpy(&screen.indices[line * WIDTH], held.lines[line].indices, WIDTH)
            held.lines[line] = shown
            held.stamps[line], screen.sources[line].stamp = screen.sources[line].stamp, held.stamps[line]
            screen.blank = False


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
