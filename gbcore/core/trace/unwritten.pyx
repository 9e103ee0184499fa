# The check for RAM that was never written. A read of such a byte is a fault at once, unless it may be part of a copy.
# Then the byte is followed through registers and memory, and is a fault when an instruction computes with it, takes
# it as an address, or gives it to the hardware.

cdef enum:
    # Registers are numbered as in opcodes, with F in the place of [hl].
    NUMBER_F = 6
    NUMBER_A = 7
    USES_BC = 0x03
    USES_C = 0x02
    USES_DE = 0x0C
    USES_HL = 0x30
    USES_F = 0x40
    USES_A = 0x80
    NEARBY = 12  # bytes of code in which the other loads of a copy are looked for
    # Following is slow. Once this many bytes have been, copies by an instruction that makes many count as written.
    MOST_FOLLOWED = 20000
    MANY_COPIES = 16

# Where a suspect byte came from, and the instruction that loaded it.
cdef struct Suspect:
    int cell, origin, address, bank, pc

cdef struct Unwritten:
    Suspect registers[8]
    Suspect loads[2]  # of the instruction under way
    u32 load_count
    u64 followed
    bint ran, any_origins
    u16 origins[MARKS_END]  # by mark, for a copy: the cell that was never written, or 0 if that is not known


cdef inline u32 unwritten_operand(u32 number) noexcept nogil:
    return USES_HL if number == 6 else 1 << number


cdef inline u32 unwritten_pair(u32 op) noexcept nogil:
    return 0 if op >> 4 & 3 == 3 else 3 << (op >> 3 & 6)


cdef u32 unwritten_uses(u32 op) noexcept nogil:
    """The registers that an instruction computes with, or takes an address from."""
    cdef u32 row = op >> 3 & 7, column = op & 7, carry = USES_F * (row == 1 or row == 3)
    if op in (0x97, 0xAF, 0xBF, 0x9F):  # sub, xor, cp and sbc of A with itself
        return carry
    if op >> 6 == 1:
        return USES_HL * (op != 0x76 and (row == 6 or column == 6))
    if op >> 6 == 2 or op & 0xC7 == 0xC6:
        return USES_A | carry | (unwritten_operand(column) if op >> 6 == 2 else 0)
    if op & 0xC6 == 0x04 or op == 0x36:  # inc, dec
        return unwritten_operand(row)
    if op & 0xC7 == 0x03:  # inc and dec of a pair
        return unwritten_pair(op)
    if op & 0xCF == 0x09:  # add hl
        return unwritten_pair(op) | USES_HL
    if op & 0xC7 == 0x02:
        return USES_HL if row >= 4 else unwritten_pair(op)
    if op & 0xC7 == 0x07:  # rotations, daa, cpl, scf and ccf
        return USES_A * (row < 6) | USES_F * (row in (2, 3, 4, 7))
    if op & 0xE7 in (0x20, 0xC0, 0xC2, 0xC4):  # with a condition
        return USES_F
    return USES_HL if op in (0xE9, 0xF9) else USES_C if op in (0xE2, 0xF2) else 0


cdef u32 unwritten_sets(u32 op) noexcept nogil:
    """The registers that an instruction gives a new value."""
    cdef u32 row = op >> 3 & 7
    if op >> 6 == 1 or op & 0xC7 == 0x06:
        return 0 if row == 6 else 1 << row
    if op >> 6 == 2 or op & 0xC7 == 0xC6:
        return USES_F | USES_A * (row != 7)
    if op & 0xCF in (0x01, 0xC1):
        return USES_A | USES_F if op == 0xF1 else unwritten_pair(op)
    if op & 0xCF == 0x0A or op in (0xF0, 0xF2, 0xFA):
        return USES_A
    if op & 0xC6 == 0x04 or op & 0xC7 == 0x07 or op & 0xCF == 0x09 or op in (0xCB, 0xE8, 0xF8):
        return USES_F | USES_HL * (op == 0xF8)
    return 0


cdef u32 unwritten_moves(u32 op) noexcept nogil:
    """The registers that an instruction copies to another, or to memory."""
    if op >> 6 == 1:
        return 0 if op & 7 == 6 else 1 << (op & 7)
    if op & 0xCF == 0xC5:
        return USES_A | USES_F if op == 0xF5 else unwritten_pair(op)
    return USES_A * (op & 0xCF == 0x02 or op in (0xE0, 0xE2, 0xEA))


cdef u32 unwritten_touches(u32 op) noexcept nogil:
    return LOOK_REGISTERS if op == 0xCB else unwritten_uses(op) | unwritten_sets(op) | unwritten_moves(op)


cdef bint unwritten_may_copy(Core* gb, u32 address) noexcept nogil:
    """Whether the instruction under way only loads, and does not single the byte out from its neighbours."""
    cdef u32 op = trace_code(gb, 0), near
    cdef int offset, size = 3 if op == 0xFA else 2 if op == 0xF0 else 1
    if op & 0xCF == 0xC1 or op in (0x2A, 0x3A, 0xF2):  # pop, and loads that step or index
        return True
    if not (op & 0xC7 == 0x46 or op in (0x0A, 0x1A, 0xF0, 0xFA)):
        return False
    if size == 1 and (trace_code(gb, -3) & 0xCF != 0x01 or trace_code_word(gb, -2) != address):
        return True  # the address was worked out
    op = trace_code(gb, size)
    if op & 0xCF == 0xC5:  # push
        return True
    if size > 1 and not (unwritten_moves(op) == USES_A or op & 0xCF == 0x01 or op == 0xF8):  # a store, or its pointer
        return False
    for offset in range(-NEARBY if size > 1 else 1, NEARBY + 1):
        op = trace_code(gb, offset)
        if size == 1 and (op & 0xC7 == 0x03 or op & 0xCE == 0x0C):  # the pointer is stepped
            return True
        near = IO_START | trace_code(gb, offset + 1) if op == 0xF0 else trace_code_word(gb, offset + 1)
        if (op in (0xF0, 0xFA) or op & 0xCF == 0x01) and (near == address + 1 or near + 1 == address):
            return True
    return False


cdef void unwritten_report(Core* gb, Suspect* suspect) noexcept nogil:
    """A byte that was never written is put down to its reader, and a copy to its user."""
    cdef HitRecord* hit
    if trace_is_new(gb, HIT_UNWRITTEN):
        hit = trace_hit(gb, HIT_UNWRITTEN, suspect.cell, suspect.address)
        hit.origin = suspect.origin
        if suspect.origin == suspect.cell:
            hit.bank, hit.pc = suspect.bank, suspect.pc


cdef Suspect unwritten_suspect(Core* gb, u32 address) noexcept nogil:
    cdef u8* mark = marks_at(gb, address)
    cdef int cell = trace_cell_at(gb, MAPPED_BANK, address), pc = gb.instruction_pc
    cdef int origin = cell if mark[0] & MARK_UNWRITTEN else gb.trace.unwritten.origins[mark - &gb.s.marks.bytes[0]]
    return Suspect(cell, origin if origin else -1, address, bus_bank_at(gb, pc), pc)


cdef void unwritten_use(Core* gb, u32 address) noexcept nogil:
    cdef Suspect suspect = unwritten_suspect(gb, address)
    unwritten_report(gb, &suspect)
    trace_site(gb).key |= SITE_MUTED


cdef inline bint unwritten_is_code(Core* gb, u32 pc) noexcept nogil:
    return unlikely(pc >= WRAM_START) and marks_at(gb, pc)[0] & gb.trace.suspect != 0


cdef bint unwritten_among(Core* gb, u32 address, size_t count) noexcept nogil:
    """Whether any of these bytes of one page is suspect."""
    cdef const u8* marks = marks_at(gb, address)
    cdef u8 found = 0
    cdef size_t index
    for index in range(count):
        found |= marks[index]
    return found & gb.trace.suspect


cdef void unwritten_run(Core* gb) noexcept nogil:
    """The CPU is about to run a suspect byte. Only the first is a fault, since it goes on to thousands."""
    if not gb.trace.unwritten.ran:
        gb.trace.unwritten.ran = True
        unwritten_use(gb, gb.instruction_pc)


cdef void unwritten_read(Core* gb, u32 address) noexcept nogil:
    """The CPU is about to read a byte whose mark is suspect."""
    cdef Site* site = trace_site(gb)
    cdef Unwritten* u = &gb.trace.unwritten
    if not unwritten_may_copy(gb, address):
        unwritten_use(gb, address)
        return
    site.copies += site.copies < MANY_COPIES
    u.followed += 1
    if site.copies == MANY_COPIES and u.followed > MOST_FOLLOWED:
        site.key |= SITE_MUTED
    u.loads[u.load_count & 1] = unwritten_suspect(gb, address)
    u.load_count += 1
    gb.trace.looking |= LOOK_LOAD
    gb.deadline = 0  # the loop that runs may be one that does not look


cdef void unwritten_store(Core* gb, u32 number, u32 address) noexcept nogil:
    """A register has been written to memory. Pictures, palettes, waves and saves take copies like any RAM."""
    cdef Unwritten* u = &gb.trace.unwritten
    cdef u8* mark = marks_at(gb, address)
    if not gb.trace.looking >> number & 1:
        return
    if WRAM_START <= address < ECHOX_START or bus_in_hram(address):
        mark[0] = MARK_SUSPECT
        u.origins[mark - &gb.s.marks.bytes[0]] = max(0, u.registers[number].origin)
        u.any_origins = True
    elif address < ROM_END or address >= IO_START:
        if not WAVE_RAM_START <= address < WAVE_RAM_END and address not in (REG_BCPD, REG_OCPD):
            unwritten_report(gb, &u.registers[number])


cdef void unwritten_step(Core* gb, u32 op) noexcept nogil:
    """Called after an instruction that has read a suspect byte, or touches a register that holds one."""
    cdef Trace* t = gb.trace
    cdef Unwritten* u = &t.unwritten
    cdef Cpu* cpu = &gb.s.cpu
    cdef u32 uses = unwritten_uses(op), sets = unwritten_sets(op), row = op >> 3 & 7, column = op & 7, number, index
    cdef u32 high = NUMBER_A if row == 6 else row, low = NUMBER_F if row == 6 else row + 1, code
    if op == 0xCB:
        code = trace_code(gb, 1)
        uses, sets = unwritten_operand(code & 7) | USES_F * (code >> 4 == 1), USES_F * (code < 0x80)
    elif op == 0xE6 and not trace_code(gb, 1) or op == 0xF6 and trace_code(gb, 1) == 0xFF:
        uses = 0  # the result is a constant
    if uses & t.looking:
        unwritten_report(gb, &u.registers[lowest_bit(uses & t.looking)])
        t.looking &= ~uses
    cdef u32 suspects = t.looking & LOOK_REGISTERS & ~sets
    if op & 0xF8 == 0x70 and column != 6:
        unwritten_store(gb, column, cpu.hl)
    elif op >> 6 == 1 and column != 6 and t.looking >> column & 1:
        u.registers[row] = u.registers[column]
        suspects |= 1 << row
    elif op & 0xCF == 0xC5:
        unwritten_store(gb, low, cpu.sp)
        unwritten_store(gb, high, (cpu.sp + 1) & 0xFFFF)
    elif op == 0x02: unwritten_store(gb, NUMBER_A, cpu.b << 8 | cpu.c)
    elif op == 0x12: unwritten_store(gb, NUMBER_A, cpu.d << 8 | cpu.e)
    elif op == 0x22: unwritten_store(gb, NUMBER_A, (cpu.hl - 1) & 0xFFFF)
    elif op == 0x32: unwritten_store(gb, NUMBER_A, (cpu.hl + 1) & 0xFFFF)
    elif op == 0xE0: unwritten_store(gb, NUMBER_A, IO_START | trace_code(gb, 1))
    elif op == 0xE2: unwritten_store(gb, NUMBER_A, IO_START | cpu.c)
    elif op == 0xEA: unwritten_store(gb, NUMBER_A, trace_code_word(gb, 1))
    for index in range(min(u.load_count, 2) if sets else 0):
        if op & 0xCF == 0xC1:
            number = low if u.loads[index].address == (cpu.sp - 2) & 0xFFFF else high
        else:
            number = lowest_bit(sets)
        u.registers[number] = u.loads[index]
        suspects |= 1 << number
    u.load_count = 0
    t.looking = t.looking & ~(LOOK_REGISTERS | LOOK_LOAD) | suspects


cdef void unwritten_arm(Core* gb) noexcept nogil:
    """Suspect each byte that was never written, and follow afresh."""
    cdef Trace* t = gb.trace
    cdef u8* marks = gb.s.marks.bytes
    cdef u32 index
    if gb.s.marks.complete:
        for index in range(0, state_wram_size(&gb.s), 8):
            store64(marks + index, load64(marks + index) | (load64(marks + index) & EACH_BYTE) * MARK_SUSPECT)
        for index in range(MARKS_HRAM, MARKS_END):
            marks[index] |= (marks[index] & MARK_UNWRITTEN) * MARK_SUSPECT
    t.unwritten.followed, t.unwritten.ran = 0, False


cdef void unwritten_forget(Trace* t) noexcept nogil:
    """The machine has jumped to another moment, whose copies came from elsewhere."""
    t.looking &= ~LOOK_REGISTERS
    if t.unwritten.any_origins:
        memset(t.unwritten.origins, 0, sizeof(t.unwritten.origins))
        t.unwritten.any_origins = False


cdef inline bint trace_checks_word(Core* gb, u32 address) noexcept nogil:
    """Whether a read of two bytes may need `trace_read`."""
    cdef const u8* marks = marks_at(gb, address)
    return address & 0xFFF == 0xFFF or (marks[0] | marks[1]) & gb.trace.suspect | gb.trace.reads_trapped


cdef void trace_read(Core* gb, u32 address) noexcept nogil:
    """Called under TRACE_WRITES before the CPU reads data, if the byte is suspect or any read is trapped."""
    if marks_at(gb, address)[0] & gb.trace.suspect and not trace_is_muted(gb):
        unwritten_read(gb, address)
    if unlikely(gb.trace.reads_trapped):
        traps_read(gb, address)
        if gb.tracing & TRACE_JOURNAL:
            journal_read(gb, address)
