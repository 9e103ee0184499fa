# DIV and TIMA (Pan Docs, "Timer obscure behaviour"). TIMA counts the falling edges of one bit of the divider.

cdef struct Timer:
    i64 origin  # when the divider was zero
    i64 synced
    i64 reload_at  # the M-cycle in which TIMA was, or is about to be, loaded from TMA
    u8 reloading, frozen
    u8 tima, tma, tac


cdef inline i64 timer_counter(Core* gb, i64 time) noexcept nogil:
    """The divider at `time`, not cut to 16 bits."""
    return (time - gb.s.timer.origin) * (1 + gb.s.double_speed)


cdef inline i64 timer_edges(Core* gb, i64 since, i64 until, int shift) noexcept nogil:
    """How often bit `shift` - 1 of the divider falls after `since`, up to `until`."""
    return (timer_counter(gb, until) >> shift) - (timer_counter(gb, since) >> shift)


cdef inline i64 timer_edge_time(Core* gb, i64 since, i64 edges, int shift) noexcept nogil:
    """When that bit has fallen `edges` more times."""
    return gb.s.timer.origin + (((timer_counter(gb, since) >> shift) + edges) << shift >> gb.s.double_speed)


cdef inline bint timer_bit(Core* gb, int shift) noexcept nogil:
    return timer_counter(gb, gb.s.now) >> (shift - 1) & 1


cdef inline int timer_shift(u8 tac) noexcept nogil:
    return 2 + 2 * (tac & 3) if tac & 3 else 10


cdef inline bint timer_counting(Timer* t) noexcept nogil:
    return t.tac & 4 and not t.frozen


cdef void timer_overflow(Core* gb, i64 time) noexcept nogil:
    """TIMA reads 0 for one M-cycle before it is reloaded."""
    gb.s.timer.tima = 0
    gb.s.timer.reloading = True
    gb.s.timer.reload_at = time + gb.cycle


cdef void timer_sync(Core* gb, i64 time) noexcept nogil:
    cdef Timer* t = &gb.s.timer
    cdef int shift = timer_shift(t.tac)
    cdef i64 edges
    while True:
        if t.reloading and t.reload_at <= time:
            t.reloading = False
            t.tima = t.tma
            interrupt_request(gb, IRQ_TIMER)
        edges = timer_edges(gb, t.synced, time, shift) if timer_counting(t) else 0
        if t.tima + edges < 256:
            t.tima += <u8>edges
            t.synced = time
            return
        t.synced = timer_edge_time(gb, t.synced, 256 - t.tima, shift)
        timer_overflow(gb, t.synced)


cdef void timer_schedule(Core* gb) noexcept nogil:
    cdef Timer* t = &gb.s.timer
    cdef i64 time = NEVER
    if t.reloading:
        time = t.reload_at
    elif timer_counting(t):
        time = timer_edge_time(gb, t.synced, 256 - t.tima, timer_shift(t.tac)) + gb.cycle
    scheduler_set(gb, EVENT_TIMER, time)


cdef void timer_event(Core* gb, i64 time) noexcept nogil:
    timer_sync(gb, time)
    timer_schedule(gb)


cdef void timer_extra_edge(Core* gb) noexcept nogil:
    gb.s.timer.tima += 1
    if not gb.s.timer.tima:
        timer_overflow(gb, gb.s.now)


cdef inline bint timer_signal(Core* gb, u8 tac) noexcept nogil:
    return tac & 4 and timer_bit(gb, timer_shift(tac))


cdef void timer_reset_divider(Core* gb, bint switching) noexcept nogil:
    """Every divider bit that was set falls, and clocks what hangs on it. Callers then call `timer_reschedule`."""
    timer_sync(gb, gb.s.now)
    # On a CGB-E a speed switch misses a bit that has only just risen, the fastest aside (AGE spsw-tima).
    cdef int shift = timer_shift(gb.s.timer.tac)
    cdef bint missed = switching and shift > 4 and timer_counter(gb, gb.s.now) & ((1 << (shift - 1)) - 1) == 0
    if not gb.s.timer.frozen and not missed and timer_signal(gb, gb.s.timer.tac):
        timer_extra_edge(gb)
    serial_reset_divider(gb)
    apu_reset_divider(gb, switching)
    gb.s.timer.origin = gb.s.now


cdef void timer_reschedule(Core* gb) noexcept nogil:
    timer_schedule(gb)
    serial_schedule(gb)


cdef u8 timer_read(Core* gb, u32 reg) noexcept nogil:
    if reg == REG_DIV:
        return 0 if gb.s.timer.frozen else timer_counter(gb, gb.s.now) >> 8 & 0xFF
    if reg == REG_TIMA:
        timer_sync(gb, gb.s.now)
        return gb.s.timer.tima
    return gb.s.timer.tma if reg == REG_TMA else gb.s.timer.tac | 0xF8


cdef void timer_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef Timer* t = &gb.s.timer
    timer_sync(gb, gb.s.now)
    cdef bint just_reloaded = not t.reloading and t.reload_at == gb.s.now
    if reg == REG_DIV:
        timer_reset_divider(gb, False)
        serial_schedule(gb)
    elif reg == REG_TIMA:
        if not just_reloaded:
            t.tima = value
            if t.reloading:
                t.reloading = False
                t.reload_at = 0
    elif reg == REG_TMA:
        t.tma = value
        if just_reloaded:
            t.tima = value
    else:
        if timer_signal(gb, t.tac) and not timer_signal(gb, value):
            timer_extra_edge(gb)
        t.tac = value & 7
    timer_schedule(gb)


cdef void timer_fields(Walk* w, State* s) noexcept nogil:
    cdef Timer* t = &s.timer
    walk_section(w, "timer", 1)
    walk_time(w, "timer.origin", &t.origin)
    walk_time(w, "timer.reload_at", &t.reload_at)
    walk_u8(w, "timer.reloading", &t.reloading, 1)
    walk_u8(w, "timer.frozen", &t.frozen, 1)
    walk_u8(w, "timer.tima", &t.tima, 0xFF)
    walk_u8(w, "timer.tma", &t.tma, 0xFF)
    walk_u8(w, "timer.tac", &t.tac, 7)
    walk_require(w, "timer.origin", t.origin <= s.now)
    walk_require(w, "timer.reload_at", not t.reloading or s.now < t.reload_at <= s.now + 4)
    walk_require(w, "timer.frozen", t.frozen == (s.cpu.mode == CPU_STOPPED))
    t.synced = s.now
