# Loops that count a register down, to wait or to copy or fill memory. They never repeat exactly, and so are
# recognised by their instructions instead. Real turns follow each skip, and set A and F right.

cdef enum:
    COUNTED_LONGEST = 12  # instructions

# Registers by their number in an opcode. A pair goes by its first, and NO_REGISTER is that of [HL].
cdef enum:
    REGISTER_H = 4
    NO_REGISTER = 6
    REGISTER_A = 7

cdef struct Counted:
    u32 cycles  # in a turn
    u32 counter, wide
    u32 source, target  # pairs that step by one, or NO_REGISTER
    u32 filler, number  # what is stored if there is no source: a register, or with NO_REGISTER the number
    u32 stepped, changed  # a bit for each register that a turn steps, and that it has changed in any way
    bint loaded  # A holds what is to be stored


cdef inline u8* counted_register(Cpu* cpu, u32 number) noexcept nogil:
    if number == REGISTER_A:
        return &cpu.a
    return &cpu.b + number if number < REGISTER_H else <u8*>&cpu.hl + (REGISTER_H + 1 - number)


cdef inline u32 counted_pair(Cpu* cpu, u32 number) noexcept nogil:
    return counted_register(cpu, number)[0] << 8 | counted_register(cpu, number + 1)[0]


cdef inline void counted_set_pair(Cpu* cpu, u32 number, u32 value) noexcept nogil:
    counted_register(cpu, number)[0] = value >> 8 & 0xFF
    counted_register(cpu, number + 1)[0] = value & 0xFF


cdef inline bint counted_change(Counted* loop, u32 registers) noexcept nogil:
    """Whether this is the turn's first change to them."""
    cdef bint first = not loop.changed & registers
    loop.changed |= registers
    return first


cdef inline bint counted_step(Counted* loop, u32 pair) noexcept nogil:
    loop.stepped |= 3 << pair
    return counted_change(loop, 3 << pair)


cdef bint counted_decode_move(Counted* loop, const u8* code) noexcept nogil:
    """One load of A, then one store of it, and after each access a step of its pair."""
    cdef u32 opcode = code[0], pair = min(opcode >> 3 & 6, <u32>REGISTER_H)
    cdef bint loads = opcode in (0x0A, 0x1A, 0x2A, 0x7E), stores = opcode in (0x02, 0x12, 0x22, 0x77)
    if opcode in (0x03, 0x13, 0x23):
        return counted_step(loop, pair)
    if loop.target != NO_REGISTER or ((loads or stores) and loop.changed & 3 << pair):
        return False
    if stores:
        loop.target = pair
        if loop.changed & 1 << REGISTER_A and not loop.loaded:
            return False
    elif not counted_change(loop, 1 << REGISTER_A):
        return False
    elif loads:
        loop.source, loop.loaded = pair, True
    elif opcode == 0x3E:
        loop.filler, loop.number, loop.loaded = NO_REGISTER, code[1], True
    elif 0x78 <= opcode <= 0x7D:
        loop.filler, loop.loaded = opcode & 7, True
    else:
        return False
    return opcode not in (0x22, 0x2A) or counted_step(loop, REGISTER_H)


cdef bint counted_is_whole(Counted* loop) noexcept nogil:
    if loop.target == NO_REGISTER:
        return not loop.stepped and loop.source == NO_REGISTER
    if loop.source != NO_REGISTER:
        return loop.source != loop.target and loop.stepped == 3 << loop.source | 3 << loop.target
    return loop.stepped == 3 << loop.target and not loop.changed >> loop.filler & 1


cdef bint counted_decode(Core* gb, u32 start, Counted* loop) noexcept nogil:
    """A turn of NOPs, jumps, moves, and one `dec r` or `dec rr; ld a, high; or low`, on which any condition is NZ."""
    cdef u32 pc = start, opcode, counts, _instruction
    cdef const u8* code
    cdef bint in_ram = False  # any part of the loop, which its own stores could then write over
    loop[0] = Counted(0, NO_REGISTER, False, NO_REGISTER, NO_REGISTER, REGISTER_A, 0, 0, 0, False)
    for _instruction in range(COUNTED_LONGEST):
        code = idle_code(gb, pc, 4)
        if not code:
            return False
        opcode, counts = code[0], 0
        in_ram |= pc >= ROM_END
        if opcode == 0x00:
            pc, loop.cycles = pc + 1, loop.cycles + 1
        elif opcode in (0x18, 0x20):
            pc, loop.cycles = (pc + 2 + <i8>code[1]) & 0xFFFF, loop.cycles + 3
        elif opcode in (0xC3, 0xC2):
            pc, loop.cycles = code[1] | code[2] << 8, loop.cycles + 4
        elif opcode in (0x05, 0x0D, 0x15, 0x1D, 0x3D):
            pc, loop.cycles, counts = pc + 1, loop.cycles + 1, 1 << (opcode >> 3)
        elif load32(code) & 0xFFFFFF in (0xB1780B, 0xB0790B, 0xB37A1B, 0xB27B1B):
            pc, loop.cycles, counts = pc + 3, loop.cycles + 4, 3 << (opcode >> 3 & 2)
            loop.changed |= 1 << REGISTER_A
            loop.wide, loop.loaded = True, loop.loaded and loop.target != NO_REGISTER
        elif not in_ram and counted_decode_move(loop, code):
            pc, loop.cycles = pc + 1 + (opcode == 0x3E), loop.cycles + 2 - (0x78 <= opcode <= 0x7D)
        else:
            return False
        if counts:
            if loop.counter != NO_REGISTER or not counted_change(loop, counts):
                return False
            loop.counter = lowest_bit(counts)
        if pc == start:
            return loop.counter != NO_REGISTER and counted_is_whole(loop) and (not in_ram or loop.target == NO_REGISTER)
    return False


cdef u32 counted_move(Core* gb, Counted* loop, u32 turns) noexcept nogil:
    """Copy or fill for as many of those turns as reach only plain memory or idle VRAM, and return how many."""
    cdef Cpu* cpu = &gb.s.cpu
    cdef u32 address = counted_pair(cpu, loop.target), origin = 0, step = loop.source != NO_REGISTER, index
    cdef u32 offset = gb.s.ppu.vram_bank << 13 | address & 0x1FFF
    cdef u8* target = gb.write_pages[address >> 12]
    cdef u8 filler = loop.number if loop.filler == NO_REGISTER else counted_register(cpu, loop.filler)[0]
    cdef const u8* source = &filler
    cdef bint traced = gb.tracing & TRACE_WRITES
    if not gb.fast_paths & FAST_COPIES or (traced and not trace_allows_bulk(gb.trace)):
        return 0
    turns = min(turns, 0x1000 - (address & 0xFFF))
    if step:
        origin = counted_pair(cpu, loop.source)
        if not gb.read_pages[origin >> 12]:
            return 0
        source, turns = gb.read_pages[origin >> 12] + (origin & 0xFFF), min(turns, 0x1000 - (origin & 0xFFF))
        if traced and unwritten_among(gb, origin, turns):
            return 0
    if target:
        target += address & 0xFFF
        if traced:
            trace_move(trace_changes_at(gb, address), target, source, step, turns)
        elif not step:
            memset(target, filler, turns)
        elif <size_t>target - <size_t>source >= turns:
            memmove(target, source, turns)
        else:
            for index in range(turns):  # the copy reads what it has written
                target[index] = source[index]
        memset(marks_at(gb, address), MARK_DATA, turns)
    elif VRAM_START <= address < VRAM_END:
        if ppu_visible_dot(gb) >= 0:
            return 0
        if ppu_running(gb):
            turns = min(turns, <u32>(ppu_next_time(&gb.s.ppu, gb.s.now, 0, 0) - gb.s.now) // (loop.cycles * gb.cycle))
        for index in range(turns):
            if traced:
                trace_store(gb.trace.changes + offset + index, &gb.s.vram[offset + index], source[index * step])
            ppu_change_vram(gb, offset + index, source[index * step])
    else:
        return 0
    counted_set_pair(cpu, loop.target, address + turns)
    if step:
        counted_set_pair(cpu, loop.source, origin + turns)
    return turns


cdef bint counted_skip(Core* gb) noexcept nogil:
    """Whether the CPU is in such a loop. If so, it passes all but the last turns before the next event."""
    cdef Cpu* cpu = &gb.s.cpu
    cdef Counted loop
    if cpu.f & 0x80 or cpu.enabling or cpu.halt_bug or cpu.prefetched or not counted_decode(gb, cpu.pc, &loop):
        return False
    cdef int count = counted_pair(cpu, loop.counter) if loop.wide else counted_register(cpu, loop.counter)[0]
    cdef int period = loop.cycles * gb.cycle
    cdef int turns = min(count - 2, <int>(gb.next_event - gb.s.now) // period - 1)
    if turns <= 0 or count >= OAM_START:  # a pair that points at OAM garbles it
        return True
    if loop.target != NO_REGISTER:
        turns = counted_move(gb, &loop, turns)
    gb.s.now += turns * period
    if loop.wide:
        counted_set_pair(cpu, loop.counter, count - turns)
    else:
        counted_register(cpu, loop.counter)[0] = count - turns
    return True
