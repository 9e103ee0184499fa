# Finding the loops that can be skipped. Now and then a probe looks at whatever the CPU is doing. The head of a loop
# that it finds is remembered, and each jump to it is then a visit, for as long as those save more than they cost.
# These are only hints: every visit checks the loop afresh.

cdef enum:
    HEADS = 64
    NO_HEAD = 0xFFFF

cdef enum:
    PROBE_SOONEST = 0xFF  # dots between probes, which double as they fail
    PROBE_LATEST = 0x3FFFF
    PROBE_SCATTER = 0x3FFF
    PROBE_SHORT = 12  # instructions
    PROBE_LONG = 160
    PROBE_LONG_EVERY = 8

# In M-cycles of ordinary code that take the host as long.
cdef enum:
    WORTHWHILE = 160  # until the next event; a shorter wait is cheaper to run
    VISIT_COST = 64
    WATCH_COST = 24  # for each instruction that a probe watches
    MOST_CREDIT = 4096

cdef struct Search:
    u16 heads[HEADS]
    i16 credits[HEADS]
    u8 lengths[HEADS]  # the instructions in a turn of a loop that repeats, or 0 for one that counts
    i64 probe_at, visit_from
    u32 interval, probes
    bint arrived


cdef void search_restart(Core* gb) noexcept nogil:
    """The clock has jumped."""
    gb.idle.search.probe_at = gb.idle.search.visit_from = 0
    gb.idle.search.interval = PROBE_SOONEST


cdef inline void search_arrive(Core* gb, u32 target, i64 now) noexcept nogil:
    """Called for each relative or absolute jump."""
    cdef Search* search = &gb.idle.search
    if unlikely(search.heads[target % HEADS] == target):
        if now >= search.visit_from and search_has_time(gb, now):
            search.arrived = True
            gb.deadline = 0


cdef inline bint search_has_time(Core* gb, i64 now) noexcept nogil:
    return gb.next_event - now >= WORTHWHILE * gb.cycle


cdef inline int search_profit(Core* gb, i64 dots, u32 watched) noexcept nogil:
    return <int>(dots >> (2 - gb.s.double_speed)) - VISIT_COST - WATCH_COST * <int>watched


cdef void search_visit(Core* gb) noexcept nogil:
    cdef Search* search = &gb.idle.search
    cdef u32 slot = gb.s.cpu.pc % HEADS
    cdef i64 start = gb.s.now, skipped
    cdef int credit = search.credits[slot]
    if search_profit(gb, gb.next_event - start, search.lengths[slot]) < 0:  # a long turn, and little time
        search.visit_from = gb.next_event
        return
    if search.lengths[slot]:
        skipped = idle_skip_repeats(gb, search.lengths[slot])
        credit += search_profit(gb, skipped, gb.idle.instructions)
    else:
        counted_skip(gb)
        credit += search_profit(gb, gb.s.now - start, 0)
    search.credits[slot] = min(credit, MOST_CREDIT + 4 * WATCH_COST * search.lengths[slot])
    if credit < 0:
        search.heads[slot] = slot ^ 1  # which no address in this slot equals
    search.visit_from = gb.s.now + VISIT_COST * gb.cycle


cdef void search_probe(Core* gb) noexcept nogil:
    cdef Idle* idle = &gb.idle
    cdef Search* search = &idle.search
    cdef Counted loop
    search.probes += 1
    cdef i64 skipped = idle_skip_repeats(gb, PROBE_SHORT if search.probes % PROBE_LONG_EVERY else PROBE_LONG)
    cdef bint repeats = search_profit(gb, skipped, idle.instructions) > 0
    cdef u32 slot = idle.head % HEADS
    if idle.head != NO_HEAD and search.heads[slot] != idle.head and (repeats or counted_decode(gb, idle.head, &loop)):
        search.heads[slot], search.lengths[slot] = idle.head, idle.instructions * repeats
        search.credits[slot] = MOST_CREDIT // 8 + 2 * WATCH_COST * search.lengths[slot]
    search.interval = PROBE_SOONEST if repeats else (2 * search.interval + 1) & PROBE_LATEST
    search.probe_at = gb.s.now + search.interval


cdef inline bint search_for_loops(Core* gb) noexcept nogil:
    """Called as the CPU is about to run. True if it has run, or time has passed; else this may set `gb.deadline`."""
    cdef Search* search = &gb.idle.search
    cdef i64 now = gb.s.now
    cdef bint arrived = search.arrived
    search.arrived = False
    if not idle_allowed(gb):
        search.visit_from = gb.next_event
    elif oam_dma_busy(gb):
        counted_skip(gb)
    elif arrived and search.heads[gb.s.cpu.pc % HEADS] == gb.s.cpu.pc:
        search_visit(gb)
        return True
    elif search_has_time(gb, max(now, search.probe_at)):
        if now - search.probe_at > LONGEST_INSTRUCTION:  # it was missed, and now is no fair sample of the program
            search.probe_at = now + 1 + (<u32>now * <u32>2654435761 >> 12 & search.interval & PROBE_SCATTER)
        if now >= search.probe_at:
            search_probe(gb)
            return True
        gb.deadline = min(gb.deadline, search.probe_at)
    return False
