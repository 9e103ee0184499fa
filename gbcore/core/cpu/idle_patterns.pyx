# Two kinds of waiting loop that never repeat exactly, and so are recognised by their instructions instead:
# those that poll LY, and those that count a register down. Real turns follow each skip, and set A and F right.

cdef enum:
    COUNTDOWN_LONGEST = 12  # instructions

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
    """Skip to shortly before the line that ends the loop."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Poll poll
    if gb.idle.polled_at + gb.cycle != gb.s.now or not ppu_running(gb):
        return
    if not idle_recognise_poll(gb, &poll):
        gb.idle.unknown_poll = gb.instruction_pc
        return
    cdef i64 until = ppu.line_start, last = gb.next_event - 2 * poll.period
    cdef u32 line = ppu.line
    cdef bint sees_change = (gb.s.now - ppu.line_start) & 1  # see ppu_read_ly
    if not idle_poll_goes_on(&poll, gb.idle.polled):
        gb.idle.next_poll = ppu.line_start + LINE_DOTS
        return
    while until < last and idle_poll_goes_on(&poll, line):
        if line == LINES - 1 and not idle_poll_goes_on(&poll, 0):
            break
        if sees_change and not idle_poll_goes_on(&poll, line & (line - 1)):
            break
        until += LINE_DOTS
        line = line + 1 if line < LINES - 1 else 0
    gb.s.now += max(0, min(until, last) - gb.s.now) // poll.period * poll.period
    gb.idle.probe_at = gb.s.now + PROBE_WORTHWHILE


cdef const u8* idle_code(Core* gb, u32 address) noexcept nogil:
    """Four bytes of code that the CPU would read as they are, or NULL."""
    if HRAM_START <= address <= 0xFFFB and gb.hram_readable and not bus_page_hooked(gb, 15):
        return &gb.s.hram[address & 0x7F]
    cdef const u8* page = gb.code_pages[address >> 12]
    return page + (address & 0xFFF) if page and address & 0xFFF <= 0xFFC else NULL


cdef bint idle_skip_countdown(Core* gb) noexcept nogil:
    """A turn of NOPs, jumps, and one `dec r` or `dec rr; ld a, high; or low`, on which any condition is NZ."""
    cdef Cpu* cpu = &gb.s.cpu
    cdef u32 pc = cpu.pc, cycles = 0, opcode, _instruction
    cdef u8* low = NULL
    cdef u8* high = NULL
    cdef const u8* code
    if cpu.f & 0x80 or cpu.enabling or cpu.halt_bug or cpu.prefetched:
        return False
    for _instruction in range(COUNTDOWN_LONGEST):
        code = idle_code(gb, pc)
        if not code:
            return False
        opcode = code[0]
        if opcode == 0x00:
            pc, cycles = pc + 1, cycles + 1
        elif opcode in (0x18, 0x20):
            pc, cycles = (pc + 2 + <i8>code[1]) & 0xFFFF, cycles + 3
        elif opcode in (0xC3, 0xC2):
            pc, cycles = code[1] | code[2] << 8, cycles + 4
        elif low:
            return False
        elif opcode in (0x05, 0x0D, 0x15, 0x1D, 0x3D):
            low = &cpu.a if opcode == 0x3D else &cpu.b + (opcode >> 3)
            pc, cycles = pc + 1, cycles + 1
        elif load32(code) & 0xFFFFFF in (0xB1780B, 0xB0790B, 0xB37A1B, 0xB27B1B):
            high = &cpu.b + (opcode >> 3 & 2)
            low = high + 1
            pc, cycles = pc + 3, cycles + 4
        else:
            return False
        if pc == cpu.pc:
            return low != NULL and idle_count_down(gb, high, low, cycles * gb.cycle)
    return False


cdef bint idle_count_down(Core* gb, u8* high, u8* low, i64 period) noexcept nogil:
    cdef i64 count = low[0] | (high[0] << 8 if high else 0)
    cdef i64 turns = min(count - 2, (gb.next_event - gb.s.now) // period - 1)
    if turns <= 0 or count >= OAM_START:  # a pair that points at OAM garbles it
        return False
    gb.s.now += turns * period
    low[0] = (count - turns) & 0xFF
    if high:
        high[0] = (count - turns) >> 8
    return True
