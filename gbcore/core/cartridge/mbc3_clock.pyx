# The MBC3's clock, which runs on emulated time (Pan Docs, "MBC3"; rtc3test).

cdef struct Clock:
    i64 synced
    u32 fraction  # dots into the current second
    u8 running[5]
    u8 latched[5]

cdef enum:
    CLOCK_SECONDS
    CLOCK_MINUTES
    CLOCK_HOURS
    CLOCK_DAYS
    CLOCK_FLAGS

cdef enum:
    CLOCK_HALTED = 0x40
    CLOCK_CARRY = 0x80


cdef inline u8 clock_mask(u32 register) noexcept nogil:
    return (<const u8*>b"\x3f\x3f\x1f\xff\xc1")[register]


cdef i64 clock_count(u8* counter, i64 ticks, i64 limit, i64 size) noexcept nogil:
    """Advance one counter and return its carries. From a value past `limit` it wraps at `size`, with no carry."""
    cdef i64 value = counter[0] + ticks
    if counter[0] >= limit:
        if value < size:
            counter[0] = <u8>value
            return 0
        value -= size
    counter[0] = <u8>(value % limit)
    return value // limit


cdef void clock_advance(Clock* c, i64 seconds) noexcept nogil:
    if c.running[CLOCK_FLAGS] & CLOCK_HALTED:
        return
    cdef i64 minutes = clock_count(&c.running[CLOCK_SECONDS], seconds, 60, 64)
    cdef i64 hours = clock_count(&c.running[CLOCK_MINUTES], minutes, 60, 64)
    cdef i64 days = clock_count(&c.running[CLOCK_HOURS], hours, 24, 32)
    days += c.running[CLOCK_DAYS] | (c.running[CLOCK_FLAGS] & 1) << 8
    c.running[CLOCK_DAYS] = days & 0xFF
    c.running[CLOCK_FLAGS] = c.running[CLOCK_FLAGS] & 0xFE | days >> 8 & 1 | (CLOCK_CARRY if days > 511 else 0)


cdef void clock_sync(Core* gb) noexcept nogil:
    cdef Clock* c = &gb.s.clock
    cdef i64 dots = c.fraction + gb.s.now - c.synced
    c.synced = gb.s.now
    if gb.has_clock and not c.running[CLOCK_FLAGS] & CLOCK_HALTED:
        c.fraction = dots % DOTS_PER_SECOND
        clock_advance(c, dots // DOTS_PER_SECOND)


cdef void clock_latch(Core* gb) noexcept nogil:
    clock_sync(gb)
    memcpy(gb.s.clock.latched, gb.s.clock.running, 5)


cdef void clock_write(Core* gb, u32 register, u8 value) noexcept nogil:
    clock_sync(gb)
    gb.s.clock.running[register] = value & clock_mask(register)
    if register == CLOCK_SECONDS:
        gb.s.clock.fraction = 0


cdef void clock_fields(Walk* w, State* s) noexcept nogil:
    cdef Clock* c = &s.clock
    walk_section(w, "clock", 1)
    walk_u32(w, "clock.fraction", &c.fraction, DOTS_PER_SECOND - 1)
    walk_bytes(w, "clock.running", c.running, 5)
    walk_bytes(w, "clock.latched", c.latched, 5)
    c.synced = s.now
