# Loops that count a register down never repeat exactly, and so are recognised by their instructions instead.
# Real turns follow each skip, and set A and F right.

cdef enum:
    COUNTDOWN_LONGEST = 12  # instructions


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
        code = idle_code(gb, pc, 4)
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
