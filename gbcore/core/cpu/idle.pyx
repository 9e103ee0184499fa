# Skipping loops that only wait. Whole turns are skipped, and never past an event, so nothing can tell.
#
# Now and then a probe watches the CPU for a few instructions. If it comes back to the same registers and memory,
# having read nothing that changes by itself, every further turn is the same until the next event.

cdef enum:
    JOURNAL_SIZE = 12

cdef struct Idle:
    i64 probe_at
    i64 steady_until  # nothing that the probed loop read changes before this
    u32 interval, failures
    u32 length  # instructions in the last loop found
    bint probing
    u32 writes
    u8* places[JOURNAL_SIZE]
    u8 values[JOURNAL_SIZE]
    Polls polls

cdef enum:
    PROBE_SOONEST = 256  # dots between probes
    PROBE_LATEST = 8192
    PROBE_WORTHWHILE = 640  # dots to the next event; a shorter wait is cheaper to run
    PROBE_SHORT = 8  # instructions
    PROBE_LONG = 160


cdef inline bint idle_allowed(Core* gb) noexcept nogil:
    return gb.fast_paths & FAST_IDLE and not gb.tracing & (TRACE_STEPS | TRACE_READS)


cdef inline void idle_give_up(Core* gb) noexcept nogil:
    gb.idle.steady_until = 0


cdef inline const u8* idle_code(Core* gb, u32 address, u32 size) noexcept nogil:
    """That many bytes of code that the CPU would read as they are, or NULL."""
    cdef const u8* page = gb.code_pages[address >> 12]
    if likely(page != NULL):
        return page + (address & 0xFFF) if address & 0xFFF <= 0x1000 - size else NULL
    return &gb.s.hram[address & 0x7F] if threaded_in_hram(gb, address) and address + size <= HRAM_END else NULL


cdef void idle_note_read(Core* gb, u32 address) noexcept nogil:
    cdef Idle* idle = &gb.idle
    if address in (REG_LY, REG_STAT):
        if ppu_running(gb):
            idle.steady_until = min(idle.steady_until, idle_ly_steady_until(gb, gb.s.now) if address == REG_LY else 0)
    elif address >> 13 == 4:
        idle_give_up(gb)
    elif address >= OAM_START and address not in (REG_P1, REG_IF, REG_LCDC, REG_KEY1, REG_IE):
        idle_give_up(gb)


cdef void idle_note_write(Core* gb, u32 address) noexcept nogil:
    """Keep what a byte held before the probe first wrote it."""
    cdef Idle* idle = &gb.idle
    cdef u8* place = NULL
    cdef u32 index
    if address == REG_P1:
        place = &gb.s.joypad.select
    elif WRAM_START <= address < OAM_START or bus_in_hram(address):
        place = bus_locate(gb, MAPPED_BANK, address)
    for index in range(idle.writes):
        if idle.places[index] == place:
            return
    if not place or idle.writes == JOURNAL_SIZE:
        idle_give_up(gb)
        return
    idle.places[idle.writes] = place
    idle.values[idle.writes] = place[0]
    idle.writes += 1


cdef bint idle_memory_restored(Idle* idle) noexcept nogil:
    cdef u32 index
    for index in range(idle.writes):
        if idle.places[index][0] != idle.values[index]:
            return False
    return True


cdef inline bint idle_interrupt_due(Core* gb) noexcept nogil:
    return gb.s.cpu.ime and interrupt_pending(gb)


cdef bint idle_watch(Core* gb, u32 most) noexcept nogil:
    """Run up to that many instructions, and skip ahead if they make a turn of a waiting loop."""
    cdef Idle* idle = &gb.idle
    cdef State* s = &gb.s
    cdef i64 start = s.now, period
    cdef u32 instructions = 0
    cdef Cpu before
    memcpy(&before, &s.cpu, sizeof(Cpu))
    idle.steady_until = gb.next_event
    idle.writes = 0
    while instructions < most:
        instructions += 1
        gb.deadline = 0
        cpu_run(gb)
        if s.now >= idle.steady_until or gb.stop or s.cpu.mode != CPU_RUNNING or idle_interrupt_due(gb):
            return False
        if s.cpu.pc == before.pc and not memcmp(&before, &s.cpu, sizeof(Cpu)) and idle_memory_restored(idle):
            idle.length = instructions
            period = s.now - start
            if profile_wants_turn(gb):
                start, instructions = s.now, 0
                continue
            s.now += profile_repeat(gb, (idle.steady_until - s.now) // period, period) * period
            return True
    return False


cdef bint idle_skip_repeats(Core* gb) noexcept nogil:
    """Watch with every write sent the slow way. Only some probes look for a longer loop than the last one found."""
    cdef Idle* idle = &gb.idle
    cdef u8* write_pages[16]
    cdef bint hram_writable = gb.hram_writable
    memcpy(write_pages, gb.write_pages, sizeof(write_pages))
    memset(gb.write_pages, 0, sizeof(write_pages))
    gb.hram_writable = False
    idle.probing = True
    cdef bint found = idle_watch(gb, PROBE_LONG if idle.failures & 63 == 63 else max(<u32>PROBE_SHORT, idle.length))
    idle.probing = False
    if idle.steady_until:
        memcpy(gb.write_pages, write_pages, sizeof(write_pages))
        gb.hram_writable = hram_writable
    else:
        bus_map(gb)
    if idle.failures & 63 == 62 and not found:
        idle.length = 0
    return found


cdef void idle_probe(Core* gb) noexcept nogil:
    """Probes that fail come less and less often."""
    cdef Idle* idle = &gb.idle
    if idle_skip_countdown(gb) or idle_skip_repeats(gb):
        idle.failures = 0
        idle.interval = PROBE_SOONEST
    else:
        idle.failures += 1
        idle.interval = min(<u32>PROBE_LATEST, 2 * idle.interval + PROBE_SOONEST)
    idle.probe_at = gb.s.now + idle.interval


cdef i64 idle_ly_steady_until(Core* gb, i64 time) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, time)
    return time if dot < DOT_COMPARE_ZERO else gb.s.ppu.line_start + LINE_DOTS
