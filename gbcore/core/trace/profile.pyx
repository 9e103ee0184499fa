# Counts the cycles of each instruction, and of the calls that begin at each.

from libc.stdlib cimport realloc

cdef enum:
    MOST_CALLS = 1024
    MOST_FRAME_TIMES = 36000
    MOST_ADDITIONS = 1024  # in a turn of a waiting loop

cdef struct Count:
    u64 own, calls, total, worst
    i16 bank
    u16 address
    u16 open  # how many of the calls under way began here
    u8 is_entry

cdef struct Call:
    int sp  # where the return address is
    bint is_interrupt
    bint is_jump  # the routine was jumped to, and returns for its caller if at all
    u32 count
    i64 began, interrupted

cdef struct FrameTime:
    i64 frame, busy, cycles

cdef struct Addition:
    u64* figure
    u64 amount

cdef struct Profile:
    bint on
    u32* count_at  # by byte of ROM, then by address from VRAM on: an index into `counts`, or 0
    u64* tallies  # likewise: 1, plus the cycles that `counts` lacks; or 0 if the instruction needs a closer look
    int innermost_sp  # of the calls under way
    Count* counts
    u32 counts_used, counts_room
    i64 busy, cycles, frame_busy, frame_cycles
    FrameTime* frame_times
    u64 frames
    u32 depth
    Call calls[MOST_CALLS]
    bint repeating  # a turn of a waiting loop is being noted, to be counted again for each that is skipped
    i64 turn_began
    u32 addition_count
    Addition additions[MOST_ADDITIONS]


cdef inline u32 profile_offset(Core* gb, int bank, u32 address) noexcept nogil:
    return bank << 14 | address & 0x3FFF if address < ROM_END else gb.rom_size + (address & 0x7FFF)


cdef u32 profile_count(Core* gb, Profile* p, int bank, u32 address) noexcept nogil:
    """The index of a place's count. The count at 0 takes what is not wanted, or has no room."""
    cdef void* larger
    if bank == BOOT_BANK:
        return 0
    cdef u32 where = profile_offset(gb, bank, address)
    if unlikely(not p.count_at[where]):
        p.addition_count = MOST_ADDITIONS  # the counts may move
        if p.counts_used == p.counts_room:
            larger = realloc(p.counts, 2 * <size_t>p.counts_room * sizeof(Count))
            if not larger:
                return 0
            p.counts, p.counts_room = <Count*>larger, 2 * p.counts_room
        p.counts[p.counts_used] = Count(0, 0, 0, 0, bank, address, 0, False)
        p.count_at[where] = p.counts_used
        p.counts_used += 1
    return p.count_at[where]


cdef inline u32 profile_known_count(Core* gb, Profile* p, u32 address) noexcept nogil:
    """The index of the count of an address in ROM that has one, and else 0."""
    cdef size_t offset = <size_t>gb.mapped[address >> 12] - <size_t>gb.rom
    return p.count_at[offset + (address & 0xFFF)] if likely(offset < gb.rom_size) else 0


cdef inline u32 profile_count_here(Core* gb, Profile* p, u32 address) noexcept nogil:
    cdef u32 index = profile_known_count(gb, p, address)
    return index if likely(index) else profile_count(gb, p, bus_bank_at(gb, address), address)


cdef inline void profile_add(Profile* p, u64* figure, u64 amount) noexcept nogil:
    figure[0] += amount
    if unlikely(p.repeating) and p.addition_count < MOST_ADDITIONS:
        p.additions[p.addition_count] = Addition(figure, amount)
        p.addition_count += 1


cdef inline u64* profile_tallies(Core* gb, size_t code, u32 pc) noexcept nogil:
    """The tallies, by address, of the code that is at `code` by address."""
    cdef size_t offset = code - <size_t>gb.rom if pc < ROM_END else gb.rom_size - <size_t>ROM_END
    return gb.trace.profile.tallies + <Py_ssize_t>offset


cdef inline bint profile_tally(Regs* r, u32 opcode) noexcept nogil:
    """Count an instruction that has run before, unless a routine begins or ends with it."""
    cdef Trace* t = r.gb.trace
    if unlikely(not r.tally[0]):
        return False
    if steps_moves_stack(opcode):
        if <int>r.sp > t.profile.innermost_sp or (steps_is_call(opcode) and <int>r.sp != t.steps.sp):
            return False
        t.steps.sp = r.sp
    r.tally[0] += (r.now - r.tallied) << r.gb.s.double_speed
    r.tallied = r.now
    return True


cdef inline void profile_end_tally(Regs* r) noexcept nogil:
    cdef Trace* t = r.gb.trace
    t.profile.busy += (r.tallied - t.steps.began) << r.gb.s.double_speed
    t.steps.began = r.tallied


cdef inline void profile_enter(Profile* p, u32 count, int sp, bint is_interrupt, bint is_jump) noexcept nogil:
    profile_add(p, &p.counts[count].calls, 1)
    if p.depth < MOST_CALLS:
        p.calls[p.depth] = Call(sp, is_interrupt, is_jump, count, p.busy, 0)
        p.counts[count].open += 1
        p.depth += 1


cdef inline i64 profile_leave(Profile* p, i64 ended) noexcept nogil:
    """End the innermost call, and say when it began. Of calls of one routine, the outermost counts the time."""
    p.depth -= 1
    cdef Call* call = &p.calls[p.depth]
    cdef Count* count = &p.counts[call.count]
    cdef u64 cycles = ended - call.began - call.interrupted
    if p.depth:
        p.calls[p.depth - 1].interrupted += call.interrupted + (cycles if call.is_interrupt else 0)
    count.worst = max(count.worst, cycles)
    count.open -= 1
    if not count.open:
        profile_add(p, &count.total, cycles)
    return call.began + call.interrupted


cdef void profile_unwind(Profile* p, u32 depth) noexcept nogil:
    """End calls that have not returned. A routine that was jumped to has then ended with its own jump to the next."""
    cdef i64 ended = p.busy, handed_over
    cdef bint by_jump
    while p.depth > depth:
        by_jump = p.calls[p.depth - 1].is_jump
        handed_over = profile_leave(p, ended)
        ended = handed_over if by_jump and p.depth and p.calls[p.depth - 1].is_jump else p.busy


cdef void profile_abandon(Profile* p, int sp) noexcept nogil:
    """End the calls whose return addresses have left the stack. Until another routine begins, they may yet return."""
    cdef u32 depth = p.depth
    while depth and p.calls[depth - 1].sp < sp:
        depth -= 1
    profile_unwind(p, depth)


cdef void profile_arrive(Profile* p, u32 count, int sp) noexcept nogil:
    """The first instruction of a routine runs. Unless it was called or loops, it was jumped to."""
    profile_abandon(p, sp)
    cdef u32 depth = p.depth
    cdef bint loops = False
    if depth and p.calls[depth - 1].count == count:
        return
    while depth and p.calls[depth - 1].is_jump:
        depth -= 1
        loops |= p.calls[depth].count == count
    if depth and p.calls[depth - 1].count == count:  # back in the routine that was called
        profile_unwind(p, depth)
        profile_add(p, &p.counts[count].calls, 1)
        return
    if loops:
        profile_unwind(p, depth)
    profile_enter(p, count, sp, False, True)


cdef void profile_step(Core* gb, Profile* p, u32 opcode, bint interrupt) noexcept nogil:
    cdef Steps* s = &gb.trace.steps
    cdef int sp = gb.s.cpu.sp
    cdef i64 cycles = (gb.s.now - s.began) << gb.s.double_speed
    cdef u32 count = profile_count_here(gb, p, gb.s.cpu.pc if interrupt else gb.instruction_pc)
    cdef u64* tally
    profile_add(p, &p.counts[count].own, cycles)
    if interrupt:
        profile_enter(p, count, sp, True, False)
    elif not p.counts[count].is_entry:
        tally = &p.tallies[profile_offset(gb, p.counts[count].bank, p.counts[count].address)]
        tally[0] += not tally[0]
    elif count:
        profile_arrive(p, count, s.sp)
    p.busy += cycles
    if (sp != s.sp or opcode == 0xE9) and not interrupt:
        profile_follow_stack(gb, p, opcode, sp)
    p.innermost_sp = p.calls[p.depth - 1].sp if p.depth else 0x10000


cdef inline void profile_follow_stack(Core* gb, Profile* p, u32 opcode, int sp) noexcept nogil:
    if steps_is_call(opcode):
        profile_abandon(p, gb.trace.steps.sp)
        profile_enter(p, profile_count_here(gb, p, gb.s.cpu.pc), sp, False, False)
    elif steps_returns(opcode):
        while p.depth and p.calls[p.depth - 1].sp < sp:
            profile_leave(p, p.busy)
            if p.calls[p.depth].is_interrupt:  # what it came into goes on, wherever that has put its stack
                break


cdef void profile_catch_up(Core* gb) noexcept nogil:
    """Time that was skipped in a waiting loop goes to the instruction that comes next in it."""
    cdef Profile* p = &gb.trace.profile
    cdef i64 cycles = (gb.s.now - gb.trace.steps.began) << gb.s.double_speed
    cdef u32 count
    if cycles:
        count = profile_count_here(gb, p, gb.s.cpu.pc)
        p.counts[count].own += cycles
        p.busy += cycles
    if p.repeating:
        p.repeating = False
        steps_choose(gb)


cdef bint profile_wants_turn(Core* gb) noexcept nogil:
    """A waiting loop has gone round once. Whether it must go round again, now that all its calls begin within it."""
    if not trace_records(gb) or not gb.trace.profile.on or gb.trace.profile.repeating:
        return False
    cdef Profile* p = &gb.trace.profile
    p.repeating, p.addition_count, p.turn_began = True, 0, p.busy
    steps_choose(gb)
    return True


cdef i64 profile_repeat(Core* gb, i64 turns, i64 period) noexcept nogil:
    """Count the last turn again for each that is about to be skipped, and say how many may be."""
    if not trace_records(gb) or not gb.trace.profile.on:
        return turns
    cdef Profile* p = &gb.trace.profile
    cdef i64 skipped = turns * (p.busy - p.turn_began)
    cdef u32 index
    if p.addition_count == MOST_ADDITIONS:
        return 0
    for index in range(p.addition_count):
        p.additions[index].figure[0] += turns * p.additions[index].amount
    for index in range(p.depth):
        if p.calls[index].began + p.calls[index].is_jump > p.turn_began:
            p.calls[index].began += skipped
    p.busy += skipped
    gb.trace.steps.began += turns * period
    return turns


cdef void profile_restart(Core* gb, Profile* p) noexcept nogil:
    """Nothing is known of the calls under way."""
    profile_unwind(p, 0)
    p.frame_busy, p.frame_cycles = p.busy, core_cycles(gb)


cdef void profile_end_frame(Core* gb, Profile* p) noexcept nogil:
    cdef i64 now = core_cycles(gb)
    p.frame_times[p.frames % MOST_FRAME_TIMES] = FrameTime(gb.s.frames - 1, p.busy - p.frame_busy, now - p.frame_cycles)
    p.frames += 1
    p.cycles += now - p.frame_cycles
    p.frame_busy, p.frame_cycles = p.busy, now
