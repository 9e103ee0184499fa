# The saved format: each device names its fields once, and that one list measures, saves, loads and describes them.
# Fields are stored in order, little-endian, with no padding.

cdef enum:
    WALK_MEASURE
    WALK_SAVE
    WALK_LOAD

cdef struct WalkField:
    const char* name
    u32 offset, width, count
    bint is_signed

cdef struct Walk:
    int mode
    u8* data
    u32 offset
    const char* invalid  # the first field that was loaded with a value out of range
    WalkField* fields  # if set, takes a description of each field
    u32 count


cdef void walk_array(Walk* w, const char* name, void* place, u32 width, u32 count, bint is_signed) noexcept nogil:
    """`count` integers of `width` bytes, which may take any value."""
    if w.mode == WALK_SAVE:
        memcpy(w.data + w.offset, place, width * count)
    elif w.mode == WALK_LOAD:
        memcpy(place, w.data + w.offset, width * count)
    if w.fields:
        w.fields[w.count] = WalkField(name, w.offset, width, count, is_signed)
    w.count += 1
    w.offset += width * count


cdef void walk_require(Walk* w, const char* name, bint valid) noexcept nogil:
    if w.mode == WALK_LOAD and not valid and not w.invalid:
        w.invalid = name


cdef void walk_bytes(Walk* w, const char* name, u8* place, u32 count) noexcept nogil:
    walk_array(w, name, place, 1, count, False)


cdef void walk_u8(Walk* w, const char* name, u8* place, u8 most) noexcept nogil:
    walk_array(w, name, place, 1, 1, False)
    walk_require(w, name, place[0] <= most)


cdef void walk_u16(Walk* w, const char* name, u16* place, u16 most) noexcept nogil:
    walk_array(w, name, place, 2, 1, False)
    walk_require(w, name, place[0] <= most)


cdef void walk_u32(Walk* w, const char* name, u32* place, u32 most) noexcept nogil:
    walk_array(w, name, place, 4, 1, False)
    walk_require(w, name, place[0] <= most)


cdef void walk_time(Walk* w, const char* name, i64* place) noexcept nogil:
    """A time or a count, small enough that sums of them cannot overflow."""
    walk_array(w, name, place, 8, 1, True)
    walk_require(w, name, -(NEVER >> 4) < place[0] < NEVER >> 4)
