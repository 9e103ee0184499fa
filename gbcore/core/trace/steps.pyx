# What the debugger learns by going one instruction at a time: calls, cycles, coverage and the stack's reach.

from libc.stdlib cimport realloc

cdef enum:
    MOST_CALLS = 256
    MOST_FRAME_TIMES = 36000

# The cycles of the instruction at one place, and of the calls that began there.
cdef struct Count:
    int bank, address
    bint is_entry
    u64 own, calls, total, worst

cdef struct Call:
    int sp  # where the return address is
    int caller_bank, caller, bank, address
    bint is_interrupt
    bint is_tail  # the routine was jumped to, and returns for its caller
    u32 count
    i64 began, interrupted

cdef struct FrameTime:
    i64 frame, busy, cycles

cdef struct Steps:
    bint following, profiling, leaving, returned
    int leave_above
    int sp, highest_sp
    i64 last_frame, last_dots
    u32 depth
    Call calls[MOST_CALLS]
    u32* count_at  # by byte of ROM, then by address from $8000: an index into `counts`, or 0
    Count* counts
    u32 counts_used, counts_room
    i64 busy, cycles, frame_busy, frame_cycles
    FrameTime* frame_times
    u64 frames


cdef u32 steps_count(Core* gb, Steps* s, int bank, u32 address) noexcept nogil:
    """The index of a place's count. The count at 0 takes what is not wanted, or has no room."""
    cdef void* larger
    if not s.profiling or bank == BOOT_BANK:
        return 0
    cdef u32 where = bank << 14 | address & 0x3FFF if address < 0x8000 else gb.rom_size + (address & 0x7FFF)
    if not s.count_at[where]:
        if s.counts_used == s.counts_room:
            larger = realloc(s.counts, 2 * <size_t>s.counts_room * sizeof(Count))
            if not larger:
                return 0
            s.counts, s.counts_room = <Count*>larger, 2 * s.counts_room
        s.counts[s.counts_used] = Count(bank, address, False, 0, 0, 0, 0)
        s.count_at[where] = s.counts_used
        s.counts_used += 1
    return s.count_at[where]


cdef void steps_enter(Core* gb, Steps* s, u32 address, int sp, bint is_interrupt, bint is_tail) noexcept nogil:
    cdef int bank = bus_bank_at(gb, address), caller = gb.instruction_pc
    cdef u32 count = steps_count(gb, s, bank, address)
    if s.profiling:
        s.counts[count].calls += 1
    if s.depth < MOST_CALLS:
        s.calls[s.depth] = Call(
            sp, bus_bank_at(gb, caller), caller, bank, address, is_interrupt, is_tail, count, s.busy, 0
        )
        s.depth += 1


cdef void steps_leave(Steps* s) noexcept nogil:
    s.depth -= 1
    cdef Call* call = &s.calls[s.depth]
    cdef u64 cycles = s.busy - call.began - call.interrupted
    if s.depth:
        s.calls[s.depth - 1].interrupted += call.interrupted + (cycles if call.is_interrupt else 0)
    if s.profiling:
        s.counts[call.count].worst = max(s.counts[call.count].worst, cycles)
        if not steps_is_open(s, call.count, s.depth):
            s.counts[call.count].total += cycles


cdef bint steps_is_open(Steps* s, u32 count, u32 depth) noexcept nogil:
    """Whether an outer call is of the same routine, and so will count the time of this one."""
    cdef u32 index
    for index in range(depth):
        if s.calls[index].count == count:
            return True
    return False


cdef void steps_arrive(Core* gb, Steps* s, u32 count) noexcept nogil:
    """The first instruction of a routine runs. Unless it was called or loops, it was jumped to."""
    cdef u32 depth = s.depth
    while depth and s.calls[depth - 1].sp == s.sp:
        if s.calls[depth - 1].count == count:
            while s.depth > depth:
                steps_leave(s)
            return
        depth -= 1
    steps_enter(gb, s, gb.instruction_pc, s.sp, False, True)


cdef void steps_check_stack(Core* gb, int sp, int before) noexcept nogil:
    cdef Cell* cells = (<Trace*>gb.trace).cells
    cdef int cell, address
    for address in range(before - 1, sp - 1, -1):
        cell = trace_cell_at(gb, MAPPED_BANK, address)
        if cell >= 0:
            cells[cell].flags |= CELL_PUSHED
            if cells[cell].flags & CELL_VARIABLE:
                trace_hit(gb, HIT_PUSH, cell, address)
                return


cdef void trace_step(Core* gb, bint interrupt, i64 began) noexcept nogil:
    """Called after each instruction or interrupt dispatch under TRACE_STEPS."""
    cdef Trace* t = <Trace*>gb.trace
    cdef Steps* s = &t.steps
    cdef int sp = gb.s.cpu.sp
    cdef i64 cycles = (gb.s.now - began) << gb.s.double_speed
    cdef u32 count = 0
    cdef u8 opcode = 0
    s.last_frame, s.last_dots = gb.s.frames, began
    if not interrupt and (sp != s.sp or s.leaving):
        opcode = bus_peek(gb, gb.instruction_pc)
    if s.profiling and not interrupt:
        count = steps_count(gb, s, bus_bank_at(gb, gb.instruction_pc), gb.instruction_pc)
        s.counts[count].own += cycles
        if s.counts[count].is_entry:
            steps_arrive(gb, s, count)
    if interrupt:
        steps_enter(gb, s, gb.s.cpu.pc, sp, True, False)
        if s.profiling:
            count = steps_count(gb, s, bus_bank_at(gb, gb.s.cpu.pc), gb.s.cpu.pc)
            s.counts[count].own += cycles
    s.busy += cycles
    if sp != s.sp:
        while s.depth and s.calls[s.depth - 1].sp < sp:
            steps_leave(s)
        if opcode == 0x31 or opcode == 0xF9:  # ld sp
            s.highest_sp = sp
        elif sp > s.sp and s.sp:
            s.highest_sp = max(s.highest_sp, sp)
        elif t.check_stack:
            steps_check_stack(gb, sp, s.sp if s.sp else 0x10000)
        if opcode == 0xCD or opcode & 0xE7 == 0xC4 or opcode & 0xC7 == 0xC7:  # call, rst
            steps_enter(gb, s, gb.s.cpu.pc, sp, False, False)
    if s.leaving and sp > s.leave_above and not s.returned:
        if opcode in (0xC9, 0xD9, 0xE9) or (opcode & 0xE7 == 0xC0 and sp != s.sp):  # ret, reti, jp hl
            s.returned = True
            trace_hit(gb, HIT_RETURN, -1, 0)
    s.sp = sp


cdef void steps_restart(Core* gb, Steps* s) noexcept nogil:
    """Nothing is known of the calls under way."""
    s.depth = 0
    s.sp = s.highest_sp = gb.s.cpu.sp
    s.last_dots = -1
    s.frame_busy, s.frame_cycles = s.busy, core_cycles(gb)


cdef void steps_end_frame(Core* gb, Steps* s) noexcept nogil:
    cdef i64 now = core_cycles(gb)
    s.frame_times[s.frames % MOST_FRAME_TIMES] = FrameTime(gb.s.frames - 1, s.busy - s.frame_busy, now - s.frame_cycles)
    s.frames += 1
    s.cycles += now - s.frame_cycles
    s.frame_busy, s.frame_cycles = s.busy, now
