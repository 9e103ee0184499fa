# The CPU's working registers, and its bus cycles. Each access happens at `now`, and then its M-cycle passes.

# A local of the run loop. Every function that takes one is inlined, so its members live in machine registers.
cdef struct Regs:
    Core* gb
    bint traced, looking, threaded  # which copy of the run loop this is. The compiler drops the tests of a constant
    i64 now
    i64 cycle
    u32 a, b, c, d, e, hl, sp
    size_t pc  # as wide as a pointer, so that a fetch is one instruction of the host
    u32 result  # Z is set when this is 0
    u32 carry  # 0 or 1
    u32 nibbles  # H in bit 4, N in bit 9
    u32 unseen  # looking: the opcode that has run and has yet to be looked at, or HOOKED
    u64* tallies  # looking: by address in the code's page, or NULL with no profile; and this instruction's
    u64* tally
    i64 tallied  # up to this time
    # In a threaded loop only: a whole instruction lies at `code + pc`, until PC jumps or reaches `code_end`.
    size_t code
    size_t code_end
    size_t began  # the address of this instruction


cdef enum:
    NIBBLES_H = 0x10
    NIBBLES_N = 0x200


cdef inline u32 cpu_flags(Regs* r) noexcept nogil:
    return (r.result == 0) << 7 | (r.nibbles & NIBBLES_N) >> 3 | (r.nibbles & NIBBLES_H) << 1 | r.carry << 4


cdef inline void cpu_set_flags(Regs* r, u32 flags) noexcept nogil:
    r.result = ~flags & 0x80
    r.nibbles = (flags & 0x40) << 3 | (flags & 0x20) >> 1
    r.carry = flags >> 4 & 1


cdef inline void cpu_load(Regs* r, Core* gb) noexcept nogil:
    cdef Cpu* cpu = &gb.s.cpu
    r.gb, r.traced, r.looking, r.threaded = gb, False, False, False
    r.now = gb.s.now
    r.cycle = gb.cycle
    r.a, r.b, r.c, r.d, r.e = cpu.a, cpu.b, cpu.c, cpu.d, cpu.e
    r.hl, r.sp, r.pc = cpu.hl, cpu.sp, cpu.pc
    cpu_set_flags(r, cpu.f)


cdef inline void cpu_store_place(Regs* r) noexcept nogil:
    r.gb.s.now, r.gb.s.cpu.sp, r.gb.s.cpu.pc = r.now, r.sp, r.pc


cdef inline void cpu_store(Regs* r) noexcept nogil:
    cdef Cpu* cpu = &r.gb.s.cpu
    cpu_store_place(r)
    cpu.a, cpu.b, cpu.c, cpu.d, cpu.e = r.a, r.b, r.c, r.d, r.e
    cpu.hl = r.hl
    cpu.f = cpu_flags(r)


cdef inline u32 cpu_bc(Regs* r) noexcept nogil:
    return r.b << 8 | r.c


cdef inline u32 cpu_de(Regs* r) noexcept nogil:
    return r.d << 8 | r.e


cdef inline void cpu_set_bc(Regs* r, u32 value) noexcept nogil:
    r.b = value >> 8
    r.c = value & 0xFF


cdef inline void cpu_set_de(Regs* r, u32 value) noexcept nogil:
    r.d = value >> 8
    r.e = value & 0xFF


cdef inline void cpu_set_h(Regs* r, u32 value) noexcept nogil:
    r.hl = r.hl & 0xFF | value << 8


cdef inline void cpu_set_l(Regs* r, u32 value) noexcept nogil:
    r.hl = r.hl & 0xFF00 | value


cdef inline void cpu_idle(Regs* r) noexcept nogil:
    r.now += r.cycle


cdef inline Core* cpu_publish(Regs* r) noexcept nogil:
    """Tell the rest of the core where the CPU is, before calling on it."""
    r.gb.s.now = r.now
    if r.threaded:
        r.gb.instruction_pc = r.began
    return r.gb


cdef inline void cpu_go_to(Regs* r, u32 target) noexcept nogil:
    r.pc = target
    if r.threaded:
        threaded_find_code(r)


cdef inline void cpu_trace_read(Regs* r, u32 address) noexcept nogil:
    if r.traced and unlikely(marks_at(r.gb, address)[0] & r.gb.trace.suspect | r.gb.trace.reads_trapped):
        if not trace_is_muted(cpu_publish(r)) or r.gb.trace.reads_trapped:
            trace_read(r.gb, address)


cdef inline u32 cpu_read_bus(Regs* r, u32 address, bint may_poll) noexcept nogil:
    cdef const u8* page = r.gb.read_pages[address >> 12]
    cdef u32 value
    if likely(page != NULL):
        value = page[address & 0xFFF]
    elif may_poll and address in (REG_STAT, REG_LY):
        r.gb.s.cpu.a = r.a
        value = poll_read(cpu_publish(r), address, r.b | r.c << 8 | r.d << 16 | r.e << 24)
        r.now = r.gb.s.now
    else:
        value = bus_read(cpu_publish(r), address)
    cpu_idle(r)
    return value


cdef inline u32 cpu_read(Regs* r, u32 address) noexcept nogil:
    """A read of data."""
    cpu_trace_read(r, address)
    return cpu_read_bus(r, address, False)


cdef inline u32 cpu_poll(Regs* r, u32 address) noexcept nogil:
    """A read of data by an instruction with which loops wait for the PPU. It may skip turns of such a loop first."""
    cpu_trace_read(r, address)
    return cpu_read_bus(r, address, r.threaded)


cdef inline void cpu_write_bus(Regs* r, u32 address, u32 value) noexcept nogil:
    cdef u8* page = r.gb.write_pages[address >> 12]
    cdef u32 offset = address & 0xFFF
    if likely(page != NULL):
        if r.traced:
            trace_store(trace_changes_at(r.gb, address), page + offset, value)
        page[offset] = value
    else:
        if r.threaded and not r.traced:
            bus_write_commonly(cpu_publish(r), address, value)
        else:
            bus_write(cpu_publish(r), address, value)
        cpu_go_to(r, r.pc)  # the write may have mapped other code there
    cpu_idle(r)


cdef inline void cpu_write(Regs* r, u32 address, u32 value) noexcept nogil:
    """A write of data."""
    marks_at(r.gb, address)[0] = MARK_DATA
    cpu_write_bus(r, address, value)


cdef inline u32 cpu_read_high(Regs* r, u32 offset) noexcept nogil:
    if bus_in_hram(IO_START | offset) and likely(r.gb.hram_readable):
        cpu_trace_read(r, IO_START | offset)
        cpu_idle(r)
        return r.gb.s.hram[offset & 0x7F]
    return cpu_poll(r, IO_START | offset)


cdef inline void cpu_write_high(Regs* r, u32 offset, u32 value) noexcept nogil:
    if bus_in_hram(IO_START | offset) and likely(r.gb.hram_writable):
        cpu_idle(r)
        if r.traced:
            trace_store(trace_changes_at(r.gb, IO_START | offset), &r.gb.s.hram[offset & 0x7F], value)
        r.gb.s.hram[offset & 0x7F] = value
        r.gb.s.marks.bytes[MARKS_HRAM + (offset & 0x7F)] = MARK_DATA
    else:
        cpu_write(r, IO_START | offset, value)


cdef inline u32 cpu_step_pair(Regs* r, u32 value, int step) noexcept nogil:
    """A 16-bit increment or decrement, which puts the old value on the address bus."""
    if unlikely(value >> 8 == 0xFE):
        cpu_touch_oam(cpu_publish(r))
    cpu_idle(r)
    return (value + step) & 0xFFFF


cdef void cpu_touch_oam(Core* gb) noexcept nogil:
    scheduler_run(gb, gb.s.now)
    idle_give_up(gb)
    ppu_corrupt_oam(gb, ACCESS_STEP, OAM_START, 0)


cdef inline u32 cpu_read_hl_stepping(Regs* r, int step) noexcept nogil:
    cdef u32 value = cpu_read(r, r.hl)
    r.hl = (r.hl + step) & 0xFFFF
    return value


cdef inline void cpu_write_hl_stepping(Regs* r, int step) noexcept nogil:
    cpu_write(r, r.hl, r.a)
    r.hl = (r.hl + step) & 0xFFFF


cdef inline u32 cpu_fetch(Regs* r) noexcept nogil:
    """The next opcode, or HOOKED with nothing done."""
    cdef const u8* page = r.gb.code_pages[r.pc >> 12]
    cdef u32 opcode
    r.gb.instruction_pc = r.pc
    if r.traced and unwritten_is_code(r.gb, r.pc):
        r.gb.s.now = r.now
        unwritten_run(r.gb)
    if likely(page != NULL):
        opcode = page[r.pc & 0xFFF]
    else:
        r.gb.s.now = r.now
        opcode = bus_fetch(r.gb, r.pc)
        if opcode == HOOKED:
            return opcode
    r.pc = (r.pc + 1) & 0xFFFF
    cpu_idle(r)
    return opcode


cdef inline u32 cpu_operand(Regs* r) noexcept nogil:
    if r.threaded:
        return threaded_byte(r)
    cdef u32 value = cpu_read_bus(r, r.pc, False)
    r.pc = (r.pc + 1) & 0xFFFF
    return value


cdef inline u32 cpu_operand16(Regs* r) noexcept nogil:
    if r.threaded:
        return threaded_word(r)
    cdef u32 low = cpu_operand(r)
    return low | cpu_operand(r) << 8


cdef inline u8* cpu_whole_word(Regs* r, u32 address, bint write) noexcept nogil:
    """Where two bytes of the stack are, if a threaded loop may take them as one."""
    if not r.threaded or (r.traced and not write and unlikely(trace_checks_word(r.gb, address))):
        return NULL
    cdef u8* page = r.gb.write_pages[address >> 12] if write else r.gb.read_pages[address >> 12]
    if likely(page != NULL):
        if likely(address & 0xFFF != 0xFFF):
            return page + (address & 0xFFF)
    if HRAM_START <= address < HRAM_END - 1 and (r.gb.hram_writable if write else r.gb.hram_readable):
        return &r.gb.s.hram[address & 0x7F]
    return NULL


cdef inline void cpu_push_bus(Regs* r, u32 value) noexcept nogil:
    cdef u8* word = cpu_whole_word(r, (r.sp - 2) & 0xFFFF, True)
    if likely(word != NULL):
        if r.traced:
            trace_store_word(trace_changes_at(r.gb, r.sp - 2), word, value)
        store16(word, value)
        r.sp -= 2
        r.now += 3 * r.cycle
        return
    r.sp = cpu_step_pair(r, r.sp, -1)
    cpu_write_bus(r, r.sp, value >> 8)
    r.sp = (r.sp - 1) & 0xFFFF
    cpu_write_bus(r, r.sp, value & 0xFF)


cdef inline void cpu_push(Regs* r, u32 value) noexcept nogil:
    cpu_push_bus(r, value)
    marks_set_word(r.gb, r.sp, MARK_DATA, MARK_DATA)


cdef inline u32 cpu_pop(Regs* r) noexcept nogil:
    cdef const u8* word = cpu_whole_word(r, r.sp, False)
    cdef u32 value
    if likely(word != NULL):
        value = load16(word)
        r.now += 2 * r.cycle
    else:
        value = cpu_read(r, r.sp)
        value |= cpu_read(r, (r.sp + 1) & 0xFFFF) << 8
    marks_leave(r.gb, r.sp)
    r.sp = (r.sp + 2) & 0xFFFF
    return value
