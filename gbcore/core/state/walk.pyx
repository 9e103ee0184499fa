# How a device is saved: it names its fields once, and that one list measures, saves, loads and checks them.
#
# A payload is a row of sections, and a section a row of fields; docs/formats.md has the bytes. Loading finds each
# field by name. So a field can be added (older states give it its power-on value), dropped, moved within its section
# or made wider with nothing more to do. If its meaning changes, raise the section's version, and convert the loaded
# value `if w.version < 2`. To convert from a dropped field, walk it into a local variable under the same condition.

from libc.string cimport strlen

cdef enum:
    WALK_MEASURE
    WALK_SAVE
    WALK_LOAD
    WALK_CHECK  # look for each field as loading does, but change nothing

cdef enum:
    RECORD_OVERHEAD = 6  # the name's length, the kind and the size
    KIND_SIGNED = 0x80

# A section, whose kind is its version, or a field, whose kind is the width of its numbers and KIND_SIGNED.
cdef struct Record:
    const u8* name
    u8* data
    u32 name_size, kind, size

# The records from `start` to `end`, and where the next is expected.
cdef struct Records:
    u8* start
    u8* end
    u8* next

cdef struct Walk:
    int mode
    u8* data
    u32 offset  # how much has been measured or saved
    u32 section_start
    u32 version  # of the section, as it is stored
    Records sections, fields
    bint missing  # some field was not there
    bint newer  # some section is from a later release
    const char* invalid  # the first field that was loaded with the wrong size, or a value out of range


cdef inline bint records_take(Records* records, Record* record) noexcept nogil:
    """Read the next record, unless there is no whole one."""
    cdef u8* at = records.next
    cdef size_t left = records.end - at
    if not left or left < <size_t>at[0] + RECORD_OVERHEAD:
        return False
    record.name, record.name_size = at + 1, at[0]
    record.kind, record.size = at[1 + at[0]], load32(at + 2 + at[0])
    record.data = at + at[0] + RECORD_OVERHEAD
    if record.size > left - at[0] - RECORD_OVERHEAD:
        return False
    records.next = record.data + record.size
    return True


cdef bint records_find(Records* records, const char* name, Record* record) noexcept nogil:
    """Look where the last one ended, which is nearly always right, and then from the start."""
    cdef size_t size = strlen(name)
    if records_take(records, record) and record.name_size == size and not memcmp(record.name, name, size):
        return True
    records.next = records.start
    while records_take(records, record):
        if record.name_size == size and not memcmp(record.name, name, size):
            return True
    return False


cdef inline Records records_in(const u8* data, size_t size) noexcept nogil:
    return Records(<u8*>data, <u8*>data + size, <u8*>data)


cdef bint records_whole(const u8* payload, size_t size) noexcept nogil:
    """Whether sections fill the payload, and fields of whole numbers fill each section."""
    cdef Records sections = records_in(payload, size), fields
    cdef Record record
    cdef u32 width
    while records_take(&sections, &record):
        fields = records_in(record.data, record.size)
        while records_take(&fields, &record):
            width = record.kind & ~KIND_SIGNED
            if width not in (1, 2, 4, 8) or record.size & (width - 1):
                return False
        if fields.next != fields.end:
            return False
    return sections.next == sections.end


cdef inline i64 number_at(const void* place, u32 kind) noexcept nogil:
    cdef u64 bits = 0
    cdef u32 unused = 64 - 8 * (kind & ~KIND_SIGNED)
    memcpy(&bits, place, kind & ~KIND_SIGNED)
    return <i64>(bits << unused) >> unused if kind & KIND_SIGNED else <i64>bits


cdef inline Walk walk_begin(int mode, const u8* data, size_t size) noexcept nogil:
    return Walk(mode, <u8*>data, 0, 0, 0, records_in(data, size), records_in(data, 0), False, False, NULL)


cdef inline u8* walk_write(Walk* w, const char* name, u8 kind, u32 size) noexcept nogil:
    """Add a record to the section under way. When saving, give the place of its data."""
    cdef u32 length = <u32>strlen(name), offset = w.offset
    w.offset += length + RECORD_OVERHEAD + size
    if w.mode == WALK_MEASURE:
        return NULL
    cdef u8* at = w.data + offset
    cdef u32 section_size = w.offset - w.section_start
    at[0] = length
    memcpy(at + 1, name, length)
    at[1 + length] = kind
    memcpy(at + 2 + length, &size, 4)
    memcpy(w.data + w.section_start - 4, &section_size, 4)
    return at + length + RECORD_OVERHEAD


cdef bint walk_section(Walk* w, const char* name, u8 version) noexcept nogil:
    """Begin a section. False if it is to be loaded and is not there."""
    cdef Record record
    w.version = version
    if w.mode in (WALK_MEASURE, WALK_SAVE):
        w.section_start = w.offset + <u32>strlen(name) + RECORD_OVERHEAD
        walk_write(w, name, version, 0)
        return True
    if not records_find(&w.sections, name, &record):
        w.fields = records_in(w.data, 0)
        return False
    w.fields = records_in(record.data, record.size)
    w.version = record.kind
    w.newer |= record.kind > version
    return True


cdef inline void walk_require(Walk* w, const char* name, bint valid) noexcept nogil:
    if not valid and w.mode in (WALK_LOAD, WALK_CHECK) and not w.invalid:
        w.invalid = name


cdef inline bint walk_read(Walk* w, const char* name, u32 count, Record* record) noexcept nogil:
    """Whether there is such a field to load now."""
    if not records_find(&w.fields, name, record):
        w.missing = True
        return False
    cdef bint fits = record.size == count * (record.kind & ~KIND_SIGNED)
    walk_require(w, name, fits)
    return fits and w.mode == WALK_LOAD


cdef void walk_array(Walk* w, const char* name, void* place, u32 width, u32 count, bint is_signed) noexcept nogil:
    """`count` integers of `width` bytes, which may take any value."""
    cdef u32 index, kind = width | KIND_SIGNED * is_signed
    cdef Record record
    cdef i64 value
    if w.mode == WALK_MEASURE:
        walk_write(w, name, kind, width * count)
    elif w.mode == WALK_SAVE:
        memcpy(walk_write(w, name, kind, width * count), place, width * count)
    elif not walk_read(w, name, count, &record):
        pass
    elif record.kind == kind:
        memcpy(place, record.data, record.size)
    else:
        for index in range(count):
            value = number_at(record.data + index * (record.kind & ~KIND_SIGNED), record.kind)
            memcpy(<u8*>place + index * width, &value, width)
            walk_require(w, name, number_at(<u8*>place + index * width, kind) == value)


cdef u8* walk_block(Walk* w, const char* name, u32 size) noexcept nogil:
    """Bytes that the caller converts itself: where to save them or load them from, or NULL if it is to do neither."""
    cdef Record record
    if w.mode in (WALK_MEASURE, WALK_SAVE):
        return walk_write(w, name, 1, size)
    return record.data if walk_read(w, name, size, &record) else NULL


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
    cdef bint valid = -(NEVER >> 4) < place[0] < NEVER >> 4
    walk_require(w, name, valid)
    if not valid and w.mode == WALK_LOAD:
        place[0] = 0
