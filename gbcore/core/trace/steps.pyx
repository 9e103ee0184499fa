# Looks at instructions once they have run, for whichever part of the debugger has an interest in them.

cdef enum:
    TRAIL_LENGTH = 0x10000

# An instruction, or the dispatch of an interrupt, as it began.
cdef struct Footprint:
    i64 frame, dots
    i16 bank
    u16 pc
    bint is_interrupt

cdef struct Steps:
    i64 began  # when the next instruction begins
    int sp  # before it
    bint leaving, returned
    int leave_above
    Footprint* trail  # the latest instructions, while `trailing`
    u64 trail_count
    bint trailing
    int calls_from, interrupts_from  # the trail leaves out what a call, or an interrupt, below that address runs
    bint inside  # such a call or interrupt is under way
    bint moved  # SP, since `inside` was worked out


cdef inline bint steps_is_call(u32 op) noexcept nogil:
    return op == 0xCD or op & 0xE7 == 0xC4 or op & 0xC7 == 0xC7


cdef inline bint steps_returns(u32 op) noexcept nogil:
    """`ret` with or without a condition, `reti` and `jp hl`."""
    return op in (0xC9, 0xD9, 0xE9) or op & 0xE7 == 0xC0


cdef inline bint steps_leaves_code(u32 op) noexcept nogil:
    """Whether an opcode may return or jump, or starts a new stack."""
    return op in (0x18, 0x31, 0xC3, 0xC9, 0xD9, 0xE9) or op & 0xE7 in (0x20, 0xC0, 0xC2)


cdef inline bint steps_moves_stack(u32 op) noexcept nogil:
    """Whether an opcode may move SP, or return."""
    cdef bint listed = op in (0x31, 0x33, 0x3B, 0xC9, 0xD9, 0xE8, 0xE9, 0xF9)
    return listed or steps_is_call(op) or op & 0xE7 == 0xC0 or op & 0xCB == 0xC1


cdef void steps_prepare(Trace* t) noexcept nogil:
    """Work out which opcodes each reason to look applies to."""
    cdef u32 op
    for op in range(256):
        t.looks[op] = LOOK_LOAD | LOOK_ALWAYS | LOOK_STACK * steps_moves_stack(op) | unwritten_touches(op)


cdef void steps_choose(Core* gb) noexcept nogil:
    """Call when a part begins or ceases to follow instructions."""
    cdef Trace* t = gb.trace
    cdef Steps* s = &t.steps
    t.looking &= LOOK_REGISTERS | LOOK_LOAD
    t.looking |= LOOK_STACK * (t.check_stack or s.leaving) | LOOK_ALWAYS * (s.trailing or t.profile.repeating)
    s.sp = gb.s.cpu.sp


cdef inline void steps_publish(Regs* r, u32 opcode) noexcept nogil:
    r.gb.s.cpu.sp, r.gb.s.cpu.pc = r.sp, r.pc
    steps_follow(cpu_publish(r), opcode, False)


cdef inline void steps_after(Regs* r, u32 opcode) noexcept nogil:
    """Look at an instruction that has run under TRACE_WRITES, if there is a reason to."""
    cdef Trace* t = r.gb.trace
    cdef u32 reasons = t.looks[opcode] & t.looking
    if reasons & (LOOK_REGISTERS | LOOK_LOAD):
        cpu_store(r)
        unwritten_step(cpu_publish(r), opcode)
    if reasons or t.profile.on:
        steps_publish(r, opcode)


cdef inline bint steps_passes(Regs* r, u32 opcode) noexcept nogil:
    """The quick part of `steps_after`, for a threaded loop. False if the loop must end for the rest."""
    cdef Trace* t = r.gb.trace
    cdef u32 reasons = t.looks[opcode] & t.looking
    if unlikely(reasons) and not (steps_moves_stack(opcode) and reasons == LOOK_STACK):
        r.unseen = opcode
        return False
    if r.tallies != NULL and (reasons != 0 or not profile_tally(r, opcode)):
        profile_end_tally(r)
        steps_publish(r, opcode)
        r.tallied = r.now
    elif steps_moves_stack(opcode) and unlikely(reasons):
        steps_publish(r, opcode)
    return True


cdef void steps_follow(Core* gb, u32 opcode, bint interrupt) noexcept nogil:
    """Called after an instruction or a dispatch, with the time, SP and PC stored."""
    cdef Trace* t = gb.trace
    cdef Steps* s = &t.steps
    cdef int sp = gb.s.cpu.sp
    if t.profile.on:
        profile_step(gb, &t.profile, opcode, interrupt)
    if t.check_stack and sp != s.sp and (sp < s.sp or not s.sp) and opcode not in (0x31, 0xF9):  # ld sp
        steps_check_stack(gb, sp, s.sp if s.sp else 0x10000)
    if unlikely(s.leaving) and sp > s.leave_above and not s.returned:
        if steps_returns(opcode) and (sp != s.sp or opcode == 0xE9):
            s.returned = True
            idle_give_up(gb)
            trace_hit(gb, HIT_RETURN, -1, 0)
    if unlikely(s.trailing):
        steps_leave_footprint(gb, s, opcode, interrupt)
    s.sp, s.began = sp, gb.s.now


cdef void steps_leave_footprint(Core* gb, Steps* s, u32 opcode, bint interrupt) noexcept nogil:
    cdef u32 pc = gb.instruction_pc
    if not s.inside:
        s.trail[s.trail_count % TRAIL_LENGTH] = Footprint(gb.s.frames, s.began, bus_bank_at(gb, pc), pc, interrupt)
        s.trail_count += 1
    s.moved |= gb.s.cpu.sp != s.sp
    # A routine that pops its return address, as C does to drop its arguments, runs on until it jumps there.
    if s.moved and (not s.inside or steps_leaves_code(opcode)):
        steps_find_depth(gb, s)


cdef void steps_find_depth(Core* gb, Steps* s) noexcept nogil:
    cdef int address, kind
    s.inside = s.moved = False
    for address in range(max(<int>gb.s.cpu.sp, <int>WRAM_START), max(s.calls_from, s.interrupts_from)):
        kind = marks_return_kind(gb, address)
        if kind and address < (s.calls_from if kind == MARK_CALL else s.interrupts_from):
            s.inside = True
            return


cdef inline void steps_check_stack(Core* gb, int sp, int before) noexcept nogil:
    cdef Cell* cells = gb.trace.cells
    cdef int cell, address
    for address in range(before - 1, sp - 1, -1):
        if WRAM_START <= address < WRAM_END:
            cell = CELLS_WRAM + (gb.mapped[address >> 12] - &gb.s.wram[0]) + (address & 0xFFF)
        else:
            cell = trace_cell_at(gb, MAPPED_BANK, address)
        if cell >= 0:
            cells[cell].flags |= CELL_PUSHED
            if unlikely(cells[cell].flags & CELL_VARIABLE):
                if trace_is_new(gb, HIT_PUSH):
                    trace_hit(gb, HIT_PUSH, cell, address)
                return


cdef void trace_interrupt(Core* gb) noexcept nogil:
    """Called after each dispatch under TRACE_WRITES."""
    steps_follow(gb, 0, True)
    if gb.trace.traps.count:
        traps_access(gb, TRAP_INTERRUPT, gb.s.cpu.pc, gb.s.cpu.pc, 0, 0, BY_CPU)
