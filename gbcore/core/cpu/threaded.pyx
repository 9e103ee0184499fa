# The quick way to run instructions, for code in plain memory. Fetches go through a pointer, and each opcode has a
# handler that jumps straight to the next one.
#
# A processor remembers the targets of only a few thousand indirect jumps, and a frame of a large game has more. It
# remembers far more conditional ones, so a handler first compares the next opcode with those in successors.txt.

cdef extern from "cpu/threaded.h" nogil:
    # Labels and jumps, which Cython lacks.
    void threaded_start(u32 opcode)
    void threaded_label(int opcode)
    void threaded_guess(u32 opcode, int guess)
    void threaded_jump(u32 opcode)
    void threaded_leave_unless(bint ready)
    void threaded_end()

cdef enum:
    LONGEST_OPERAND = 2


cdef inline bint threaded_in_hram(Core* gb, u32 pc) noexcept nogil:
    return HRAM_START <= pc < HRAM_END - LONGEST_OPERAND and gb.hram_readable and not bus_page_hooked(gb, 15)


cdef inline bint threaded_reaches(Core* gb, u32 pc) noexcept nogil:
    cdef bint in_page = gb.code_pages[pc >> 12] != NULL and pc & 0xFFF < 0x1000 - LONGEST_OPERAND
    if unlikely(trace_records(gb)) and (gb.trace.looking & LOOK_ALWAYS or unwritten_is_code(gb, pc)):
        return False
    return (in_page or threaded_in_hram(gb, pc)) and gb.fast_paths & FAST_THREADED


cdef inline void threaded_find_code(Regs* r) noexcept nogil:
    cdef size_t page = <size_t>r.gb.code_pages[r.pc >> 12]
    if likely(page != 0):
        r.code, r.code_end = page - (r.pc & 0xF000), (r.pc | 0xFFF) + 1 - LONGEST_OPERAND
    else:
        r.code = <size_t>&r.gb.s.hram[0] - HRAM_START
        r.code_end = threaded_hram_end(r.gb, r.pc)
    if r.traced and unwritten_is_code(r.gb, r.pc):
        r.code_end = 0
    if r.looking and r.tallies != NULL:
        r.tallies = profile_tallies(r.gb, r.code, r.pc)


cdef inline u32 threaded_hram_end(Core* gb, u32 pc) noexcept nogil:
    return HRAM_END - LONGEST_OPERAND if threaded_in_hram(gb, pc) else 0


cdef inline u32 threaded_opcode(Regs* r) noexcept nogil:
    return (<const u8*>r.code)[r.pc]


cdef inline u32 threaded_byte(Regs* r) noexcept nogil:
    cdef u32 value = threaded_opcode(r)
    r.pc += 1
    cpu_idle(r)
    return value


cdef inline u32 threaded_word(Regs* r) noexcept nogil:
    cdef u32 value = load16(<const u8*>r.code + r.pc)
    r.pc += 2
    r.now += 2 * r.cycle
    return value


cdef inline void threaded_begin(Regs* r) noexcept nogil:
    r.began = r.pc
    if r.looking:
        r.tally = r.tallies + r.pc
    threaded_byte(r)


cdef inline u32 threaded_enter(Regs* r, Core* gb, bint traced, bint looking) noexcept nogil:
    """Return the first opcode."""
    if unlikely(gb.s.cpu.enabling):
        gb.s.cpu.enabling = False
        cpu_enable_now(gb)
    cpu_load(r, gb)
    r.threaded, r.traced, r.looking, r.unseen = True, traced, looking, HOOKED
    if looking:
        r.tallied, r.tallies = gb.trace.steps.began, gb.trace.profile.tallies if gb.trace.profile.on else NULL
    gb.instruction_pc = r.pc
    threaded_find_code(r)
    return threaded_opcode(r)


cdef inline void threaded_refuse(Regs* r, u32* refused) noexcept nogil:
    """HALT, STOP or an illegal opcode."""
    r.gb.instruction_pc = r.pc
    refused[0] = threaded_byte(r)


cdef inline void threaded_finish(Regs* r) noexcept nogil:
    if r.looking and r.tallies != NULL:
        profile_end_tally(r)
    if r.traced and not r.looking and unlikely(r.gb.trace.looking):
        r.unseen = bus_peek(r.gb, r.began)
    if r.traced and r.unseen != HOOKED:
        steps_after(r, r.unseen)
    cpu_store(r)


include "threaded.pxi"  # the loops, which setup.py writes from cpu/opcodes.pyx
