# Skipping loops that only wait. Whole turns are skipped, and never past an event, so nothing can tell.
#
# Now and then a probe watches the CPU for a few instructions. If it comes back to the same registers and memory,
# having read nothing that changes by itself, every further turn is the same until the next event.
# A loop on LY would end that way at every line, so the usual short ones are recognised and evaluated instead.

cdef enum:
    PROBE_SOONEST = 256  # dots between probes
    PROBE_LATEST = 16384
    PROBE_SHORT = 8  # instructions
    PROBE_LONG = 160
    POLL_LONGEST = 64  # dots in a turn of a polling loop


cdef inline bint idle_allowed(Core* gb) noexcept nogil:
    return gb.fast_paths & FAST_IDLE and not gb.tracing & (TRACE_STEPS | TRACE_READS) and not oam_dma_busy(gb)


cdef inline void idle_give_up(Core* gb) noexcept nogil:
    gb.idle.steady_until = 0


cdef void idle_note_read(Core* gb, u32 address) noexcept nogil:
    cdef Idle* idle = &gb.idle
    if address == 0xFF44:
        if gb.s.now - idle.polled_at <= POLL_LONGEST and gb.instruction_pc != idle.unknown_poll:
            idle.polling = True
            idle.polled = ppu_read_ly(gb)
            gb.deadline = 0
        idle.polled_at = gb.s.now
    if not idle.probing:
        return
    if address == 0xFF44 or address == 0xFF41:
        if ppu_running(gb):
            idle.steady_until = min(idle.steady_until, idle_ly_steady_until(gb, gb.s.now) if address == 0xFF44 else 0)
    elif address >> 13 == 4 or (address >= 0xFE00 and address not in (0xFF00, 0xFF0F, 0xFF40, 0xFF4D, 0xFFFF)):
        idle_give_up(gb)


cdef void idle_note_write(Core* gb, u32 address) noexcept nogil:
    """Keep what a byte held before the probe first wrote it."""
    cdef Idle* idle = &gb.idle
    cdef u8* place = NULL
    cdef u32 index
    if address == 0xFF00:
        place = &gb.s.joypad.select
    elif 0xC000 <= address < 0xFE00 or bus_in_hram(address):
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


cdef bint idle_watch(Core* gb, u32 instructions) noexcept nogil:
    """Run up to that many instructions, and skip ahead if they make a turn of a waiting loop."""
    cdef Idle* idle = &gb.idle
    cdef State* s = &gb.s
    cdef i64 start = s.now, period
    cdef Cpu before
    memcpy(&before, &s.cpu, sizeof(Cpu))
    idle.steady_until = gb.next_event
    idle.writes = 0
    while instructions:
        instructions -= 1
        gb.deadline = 0
        cpu_run(gb)
        if s.now >= idle.steady_until or gb.stop or s.cpu.mode != CPU_RUNNING or idle_interrupt_due(gb):
            return False
        if s.cpu.pc == before.pc and not memcmp(&before, &s.cpu, sizeof(Cpu)) and idle_memory_restored(idle):
            period = s.now - start
            s.now += (idle.steady_until - s.now) // period * period
            return True
    return False


cdef void idle_probe(Core* gb) noexcept nogil:
    """Probes that fail come less and less often, and only some of them look for a long loop."""
    cdef Idle* idle = &gb.idle
    cdef u8* write_pages[16]
    cdef bint hram_writable = gb.hram_writable
    memcpy(write_pages, gb.write_pages, sizeof(write_pages))
    memset(gb.write_pages, 0, sizeof(write_pages))
    gb.hram_writable = False
    idle.probing = True
    cdef bint found = idle_watch(gb, PROBE_LONG if idle.failures & 15 == 0 else PROBE_SHORT)
    idle.probing = False
    if idle.steady_until:
        memcpy(gb.write_pages, write_pages, sizeof(write_pages))
        gb.hram_writable = hram_writable
    else:
        bus_map(gb)
    idle.failures = 0 if found else idle.failures + 1
    idle.interval = PROBE_SOONEST if found else min(<u32>PROBE_LATEST, 2 * idle.interval + PROBE_SOONEST)
    idle.probe_at = gb.s.now + idle.interval


cdef i64 idle_ly_steady_until(Core* gb, i64 time) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, time)
    return time if dot < DOT_COMPARE_ZERO else gb.s.ppu.line_start + LINE_DOTS


cdef struct Poll:
    u32 operation  # bits 3-5 of the opcode
    u32 other  # what LY is combined with
    bint ly_first
    u32 flag, wanted  # the loop goes on while F & flag == wanted
    u32 period


cdef bint idle_recognise_poll(Core* gb, Poll* poll) noexcept nogil:
    """Just after its read: `ld a, [LY]; op x; jr cc`, or `cp [hl]; jr cc`, with any kind of load or jump."""
    cdef Cpu* cpu = &gb.s.cpu
    cdef u32 start = gb.instruction_pc, length = cpu.pc - start, cycles, target, opcode
    cdef const u8* code = gb.code_pages[start >> 12]
    if not code or start & 0xFFF > 0xFF0 or not 1 <= length <= 3:
        return False
    code += start & 0xFFF
    poll.ly_first = code[0] != 0xBE
    poll.operation, poll.other, cycles = 7, cpu.a, length + 1
    if poll.ly_first:
        opcode = code[length]
        if code[0] not in (0xF0, 0xF2, 0xFA, 0x7E, 0x0A, 0x1A) or opcode < 0x80:
            return False
        poll.operation = opcode >> 3 & 7
        if opcode & 0xC7 == 0xC6: poll.other = code[length + 1]
        elif opcode in (0xA7, 0xB7): poll.operation, poll.other = 6, 0
        elif opcode & 0xC4 == 0x80: poll.other = (&cpu.b)[opcode & 3]
        else: return False
        cycles += 1 + (opcode >= 0xC0)
        length += 1 + (opcode >= 0xC0)
    opcode = code[length]
    if opcode & 0xE7 == 0x20:
        target, cycles = start + length + 2 + <i8>code[length + 1], cycles + 3
    elif opcode & 0xE7 == 0xC2:
        target, cycles = code[length + 1] | code[length + 2] << 8, cycles + 4
    else:
        return False
    poll.flag = 0x10 if opcode & 0x10 else 0x80
    poll.wanted = poll.flag if opcode & 0x08 else 0
    poll.period = cycles * gb.cycle
    return target == start and poll.operation not in (1, 3)  # ADC and SBC depend on the turn before


cdef inline bint idle_poll_goes_on(Poll* poll, u32 ly) noexcept nogil:
    cdef Regs r
    r.a = ly if poll.ly_first else poll.other
    if poll.operation == 0: alu_add(&r, poll.other, 0)
    elif poll.operation == 4: alu_and(&r, poll.other)
    elif poll.operation == 5: alu_xor(&r, poll.other)
    elif poll.operation == 6: alu_or(&r, poll.other)
    else: alu_compare(&r, poll.other if poll.ly_first else ly, 0)
    return cpu_flags(&r) & poll.flag == poll.wanted


cdef void idle_skip_polling(Core* gb) noexcept nogil:
    """Skip to shortly before the line that ends the loop. Two real turns follow, which set A and F right."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Poll poll
    if gb.idle.polled_at + gb.cycle != gb.s.now or not ppu_running(gb):
        return
    if not idle_recognise_poll(gb, &poll):
        gb.idle.unknown_poll = gb.instruction_pc
        return
    cdef i64 until = ppu.line_start, last = gb.next_event - 2 * poll.period
    cdef u32 line = ppu.line
    cdef bint sees_change = (gb.s.now - ppu.line_start) & gb.cycle // 2  # see ppu_read_ly
    if not idle_poll_goes_on(&poll, gb.idle.polled):
        return
    while until < last and idle_poll_goes_on(&poll, line):
        if line == LINES - 1 and not idle_poll_goes_on(&poll, 0):
            break
        if sees_change and not idle_poll_goes_on(&poll, line & (line - 1)):
            break
        until += LINE_DOTS
        line = line + 1 if line < LINES - 1 else 0
    gb.s.now += max(0, min(until, last) - gb.s.now) // poll.period * poll.period
    gb.idle.probe_at = gb.s.now + PROBE_SOONEST
