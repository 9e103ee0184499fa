# Loops that wait for the PPU: a read of LY or STAT, a test of it, and a jump back. Such a turn leaves nothing behind
# that the next does not overwrite, so the read itself moves on to the turn that ends the loop, or to the next event.

cdef enum:
    POLL_BYTES = 16  # of code, which is more than any such loop has
    POLL_PLACES = 64  # that are remembered

# The operations in bits 3-5 of an opcode. ADC and SBC are missing, as they depend on the turn before.
cdef enum:
    POLL_ADD = 0
    POLL_SUB = 2
    POLL_AND = 4
    POLL_XOR = 5
    POLL_OR = 6
    POLL_CP = 7
    POLL_CP_HL = 8  # A is compared with the value

cdef struct Poll:
    u8 code[POLL_BYTES]
    u16 start
    u8 cycles  # in a turn, or 0 if this is no such loop
    u8 mask, operation
    u8 operand, by_register  # a number, or the index of B, C, D or E
    u8 flag, wanted  # the loop goes on while F & flag == wanted

# The loop goes on while the masked value is inside, or else outside, a range.
cdef struct Test:
    u32 mask, first, count
    bint inside


cdef u32 poll_decode_test(Poll* poll, u32 at) noexcept nogil:
    """After a load of A: any NOPs, perhaps `and n8`, and perhaps one more operation. Returns where they end."""
    cdef const u8* code = poll.code
    while code[at] == 0x00 and at < 6:
        at += 1
    if code[at] == 0xE6:
        poll.mask, poll.flag, at = code[at + 1], 0x80, at + 2
    cdef u32 opcode = code[at]
    if opcode in (0xA7, 0xB7):  # and a, or a
        poll.flag = 0x80
    elif opcode == 0x3D:  # dec a
        poll.operation, poll.operand, poll.flag = POLL_SUB, 1, 0x80
    elif opcode == 0xCB and code[at + 1] & 0xC7 == 0x47:  # bit n, a
        poll.mask &= 1 << (code[at + 1] >> 3 & 7)
        poll.flag, at = 0x80, at + 1
    elif (opcode & 0xC7 == 0xC6 or opcode & 0xC4 == 0x80) and opcode >> 3 & 5 != 1:
        poll.operation, poll.by_register, poll.flag = opcode >> 3 & 7, opcode < 0xC0, 0x90
        poll.operand = opcode & 3 if poll.by_register else code[at + 1]
        at += not poll.by_register
    else:
        return at
    return at + 1


cdef void poll_decode(Poll* poll, const u8* code, u32 start) noexcept nogil:
    """At first `flag` holds the flags that the test sets."""
    memset(poll, 0, sizeof(Poll))
    memcpy(poll.code, code, POLL_BYTES)
    poll.start, poll.mask, poll.operation = start, 0xFF, POLL_OR
    cdef u32 at = 3 if code[0] == 0xFA else 2 if code[0] in (0xF0, 0xCB) else 1, target
    if code[0] == 0xBE:
        poll.operation, poll.flag = POLL_CP_HL, 0x90
    elif code[0] == 0xCB:
        poll.mask, poll.flag = 1 << (code[1] >> 3 & 7), 0x80
    else:
        at = poll_decode_test(poll, at)
    cdef u32 jump = code[at]
    if jump & 0xE7 == 0x20:
        target = start + at + 2 + <i8>code[at + 1]
    elif jump & 0xE7 == 0xC2:
        target = code[at + 1] | code[at + 2] << 8
    else:
        return
    poll.flag &= 0x10 if jump & 0x10 else 0x80
    poll.wanted = poll.flag if jump & 0x08 else 0
    if poll.flag and target == start:
        poll.cycles = at + 1 + (3 if jump < 0xC0 else 4)  # a cycle for each byte, one for the read, and the jump


cdef inline Test poll_test(Poll* poll, u32 operand) noexcept nogil:
    """Whatever the operation, it sets Z or C for a range of values."""
    cdef bint zero = poll.flag == 0x80
    cdef Test test = Test(poll.mask, operand, zero, poll.wanted != 0)
    if poll.operation in (POLL_SUB, POLL_CP):
        if not zero:
            test.first, test.count = 0, operand
    elif poll.operation == POLL_CP_HL:
        if not zero:
            test.first, test.count = operand + 1, 0x100
    elif poll.operation == POLL_ADD:
        test.first, test.count = -operand & 0xFF, 1 if zero else operand
    elif poll.operation == POLL_AND:
        test.mask, test.first = test.mask & operand, 0
    elif poll.operation == POLL_OR and operand:
        test.count = 0
    return test


cdef inline bint poll_goes_on(Test* test, u32 value) noexcept nogil:
    return ((value & test.mask) - test.first < test.count) == test.inside


cdef inline i64 poll_ly_until(Core* gb, Test* test) noexcept nogil:
    """No read of LY before this time ends the loop."""
    cdef i64 start = gb.s.ppu.line_start
    cdef u32 line = gb.s.ppu.line
    cdef bint sees_change = (gb.s.now - start) & 1  # see ppu_read_ly
    while start < gb.next_event:
        if start + DOT_LY > gb.s.now:
            if not poll_goes_on(test, line):
                return start + DOT_LY - sees_change
            if sees_change and not poll_goes_on(test, line & (line - 1)):
                return start + DOT_LY - 1
        if line == LINES - 1 and not poll_goes_on(test, 0):
            return start + DOT_LY
        start += LINE_DOTS
        line = line + 1 if line < LINES - 1 else 0
    return start


cdef inline i64 poll_stat_until(Core* gb, Test* test, u32 stat) noexcept nogil:
    """No read of STAT before this time ends the loop, which `stat` has not."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef int dot = <int>(gb.s.now - ppu.line_start)
    if dot < DOT_COMPARE_ZERO:
        return gb.s.now
    if ppu.line >= HEIGHT:
        return ppu.line_start + LINE_DOTS
    if poll_goes_on(test, stat & ~3) and not test.mask & 4:
        if poll_goes_on(test, stat & ~3 | 2) and poll_goes_on(test, stat | 3):
            return ppu.line_start + (HEIGHT - ppu.line) * LINE_DOTS
    if stat & 2 and poll_goes_on(test, stat | 3):
        return ppu.line_start + ppu_hblank_dot(gb, dot)
    return ppu.line_start + (DOT_DRAW if dot < DOT_DRAW + FIRST_LINE_DELAY else LINE_DOTS)


cdef inline u32 poll_value(Core* gb, u32 address) noexcept nogil:
    return ppu_read_ly(gb) if address == REG_LY else ppu_read_stat(gb)


cdef inline Poll* poll_find(Core* gb) noexcept nogil:
    """The loop that the instruction under way begins, or NULL."""
    cdef u32 start = gb.instruction_pc
    cdef const u8* code = idle_code(gb, start, POLL_BYTES)
    cdef Poll* poll = &gb.idle.polls[start % POLL_PLACES]
    if not code:
        return NULL
    if unlikely(poll.start != start or memcmp(poll.code, code, POLL_BYTES) != 0):
        poll_decode(poll, code, start)
    return poll if poll.cycles else NULL


cdef u32 poll_skip(Core* gb, Poll* poll, u32 address, u32 registers) noexcept nogil:
    """The last turn is left room to end before the next event, so that nothing sees its stale flags."""
    cdef u32 value = poll_value(gb, address), period = poll.cycles * gb.cycle, operand = poll.operand, turns
    if poll.by_register:
        operand = registers >> 8 * operand & 0xFF
    elif poll.operation == POLL_CP_HL:
        operand = gb.s.cpu.a
    cdef Test test = poll_test(poll, operand)
    cdef i64 until, last = gb.next_event - 2 * period
    while gb.s.now < last and poll_goes_on(&test, value):
        if not ppu_running(gb):
            until = last
        elif address == REG_LY:
            until = poll_ly_until(gb, &test)
        else:
            until = poll_stat_until(gb, &test, value)
        turns = <u32>max(0, min(until, last) - gb.s.now - 1) // period + 1
        gb.s.now += turns * period
        if gb.deadline <= gb.s.now:  # a probe that fell inside the wait; a later one is kept
            gb.deadline = gb.next_event
        value = poll_value(gb, address)
    return value


cdef u32 poll_read(Core* gb, u32 address, u32 registers) noexcept nogil:
    """As `bus_read`, of LY or STAT, but it may move the time on. A is stored; B to E are in `registers`."""
    if unlikely(gb.idle.probing or gb.bare != NULL or gb.tracing & TRACE_FIXED_LY):
        return bus_read(gb, address)
    scheduler_run(gb, gb.s.now)
    cdef Poll* poll = poll_find(gb) if gb.deadline and idle_allowed(gb) else NULL
    return poll_skip(gb, poll, address, registers) if poll else poll_value(gb, address)
