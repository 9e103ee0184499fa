# Skipping loops that only wait. Whole turns are skipped, and never past an event, so nothing can tell.
#
# A probe watches the CPU for a few instructions. If it comes back to the same registers and memory, having read
# nothing that changes by itself, every further turn is the same until the next event. cpu/idle_search.pyx says when.

cdef enum:
    JOURNAL_SIZE = 12

cdef struct Idle:
    Search search
    i64 steady_until  # nothing that the probed loop read changes before this
    bint probing
    u32 instructions  # that the probe has run
    u32 head, head_sp  # where the outermost jump back that it saw went, or NO_HEAD
    u32 writes
    u8* places[JOURNAL_SIZE]
    u8 values[JOURNAL_SIZE]
    Poll polls[POLL_PLACES]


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


cdef inline void idle_note_jump(Core* gb) noexcept nogil:
    cdef Cpu* cpu = &gb.s.cpu
    if cpu.pc <= gb.instruction_pc < OAM_START and cpu.sp >= gb.idle.head_sp:
        if bus_peek(gb, gb.instruction_pc) in (0x18, 0x20, 0x28, 0x30, 0x38, 0xC2, 0xC3, 0xCA, 0xD2, 0xDA):
            gb.idle.head, gb.idle.head_sp = cpu.pc, cpu.sp


cdef i64 idle_watch(Core* gb, u32 most) noexcept nogil:
    """Run up to that many instructions. If they make a turn of a waiting loop, skip ahead and return by how much."""
    cdef Idle* idle = &gb.idle
    cdef State* s = &gb.s
    cdef i64 start = s.now, period, skipped
    cdef Cpu before
    memcpy(&before, &s.cpu, sizeof(Cpu))
    idle.steady_until = gb.next_event
    idle.writes = idle.instructions = idle.head_sp = 0
    idle.head = NO_HEAD
    while idle.instructions < most:
        idle.instructions += 1
        gb.deadline = 0
        cpu_run(gb)
        idle_note_jump(gb)
        if s.now >= idle.steady_until or gb.stop or s.cpu.mode != CPU_RUNNING or idle_interrupt_due(gb):
            return 0
        if s.cpu.pc == before.pc and not memcmp(&before, &s.cpu, sizeof(Cpu)) and idle_memory_restored(idle):
            period = s.now - start
            if profile_wants_turn(gb):
                start, idle.instructions = s.now, 0
                continue
            skipped = profile_repeat(gb, (idle.steady_until - s.now) // period, period) * period
            s.now += skipped
            return skipped
    return 0


cdef i64 idle_skip_repeats(Core* gb, u32 most) noexcept nogil:
    """Watch with every write sent the slow way."""
    cdef Idle* idle = &gb.idle
    cdef u8* write_pages[16]
    cdef bint hram_writable = gb.hram_writable
    memcpy(write_pages, gb.write_pages, sizeof(write_pages))
    memset(gb.write_pages, 0, sizeof(write_pages))
    gb.hram_writable = False
    idle.probing = True
    cdef i64 skipped = idle_watch(gb, most)
    idle.probing = False
    if idle.steady_until:
        memcpy(gb.write_pages, write_pages, sizeof(write_pages))
        gb.hram_writable = hram_writable
    else:
        bus_map(gb)
    return skipped


cdef i64 idle_ly_steady_until(Core* gb, i64 time) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, time)
    return time if dot < DOT_COMPARE_ZERO else gb.s.ppu.line_start + LINE_DOTS
