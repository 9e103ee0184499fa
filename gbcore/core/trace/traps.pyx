# Breaks, as far as the core can judge them. A trap is sprung by an instruction or an access; its condition is tried
# between instructions, and only one that holds is a hit.

cdef enum:
    TRAP_CODE  # before the instruction at `first`, in `bank`, which may be MAPPED_BANK for any
    TRAP_READ  # the rest wait for a cell or an address from `first` to `last`
    TRAP_WRITE
    TRAP_CHANGE
    TRAP_MAPPER
    TRAP_INTERRUPT  # by its vector

cdef tuple TRAP_NAMES = ("code", "read", "write", "change", "mapper", "interrupt")

cdef struct Trap:
    int kind, first, last, bank
    const u8* bits  # for each from `first`: those that count
    const Term* condition
    u32 condition_length
    i64* count  # how often it has been sprung. Several may share one
    int number
    bint sprung
    bint unread  # it has been sprung by a read of a device, whose value is not known yet
    HitRecord hit

cdef struct Traps:
    u32 count
    Trap* all
    u8 code[0x2000]  # a bit an address


cdef int traps_cell_at(Core* gb, int bank, u32 address) noexcept nogil:
    """As `trace_cell_at`, and for ROM too."""
    if address >= ROM_END:
        return trace_cell_at(gb, bank, address)
    cdef size_t offset = <size_t>bus_locate(gb, bank, address) - <size_t>gb.rom
    return CELLS_ROM + <int>offset if offset < gb.rom_size else -1


cdef void traps_access(Core* gb, int kind, int where, u32 address, u8 old, u8 value, int by) noexcept nogil:
    cdef Traps* traps = &gb.trace.traps
    cdef Trap* trap
    cdef u32 index
    cdef u8 touched
    for index in range(traps.count):
        trap = &traps.all[index]
        if trap.first <= where <= trap.last and not trap.sprung:
            touched = old ^ value if trap.kind == TRAP_CHANGE and kind == TRAP_WRITE else 0xFF * (trap.kind == kind)
            if touched and trap.bits[where - trap.first] & touched:
                trap.sprung, trap.unread = True, kind == TRAP_READ and traps_is_device(address)
                trap.hit = trace_record(gb, HIT_TRAP, where, address)
                trap.hit.old, trap.hit.new, trap.hit.by = old, value, by
                idle_give_up(gb)
                core_stop(gb, STOP_SPRUNG)


cdef inline bint traps_is_device(u32 address) noexcept nogil:
    """Whether a look at an address has to wait until the instruction is over."""
    return address >= OAM_START and not bus_in_hram(address)


cdef void traps_read(Core* gb, u32 address) noexcept nogil:
    cdef u8 value = 0 if traps_is_device(address) else bus_peek(gb, address)
    traps_access(gb, TRAP_READ, traps_cell_at(gb, MAPPED_BANK, address), address, value, value, BY_CPU)


cdef void traps_before_write(Core* gb, u32 address, u8 old) noexcept nogil:
    """An instruction such as `dec [hl]` is about to replace the byte that it read."""
    cdef Trap* trap
    cdef u32 index
    for index in range(gb.trace.traps.count):
        trap = &gb.trace.traps.all[index]
        if trap.sprung and trap.unread and trap.hit.address == address:
            trap.hit.old, trap.hit.new, trap.unread = old, old, False


cdef inline bint traps_code_at(Core* gb, u32 address) noexcept nogil:
    return gb.trapped_pages and gb.trace.traps.code[address >> 3] >> (address & 7) & 1


cdef void traps_judge(Core* gb) noexcept nogil:
    """Called between instructions for STOP_SPRUNG and STOP_CODE."""
    cdef Traps* traps = &gb.trace.traps
    cdef Trap* trap
    cdef u32 index, pc = gb.s.cpu.pc
    cdef i64 arguments[FORMULA_ARGUMENTS]
    cdef bint arrived = gb.stop & STOP_CODE
    gb.stop &= ~(STOP_SPRUNG | STOP_CODE)
    for index in range(traps.count if gb.trace else 0):
        trap = &traps.all[index]
        if trap.kind == TRAP_CODE and arrived and trap.first == <int>pc:
            trap.sprung = bus_locate(gb, trap.bank, pc) == bus_locate(gb, MAPPED_BANK, pc)
            trap.hit = trace_record(gb, HIT_TRAP, -1, pc)
        if not trap.sprung:
            continue
        trap.sprung = False
        trap.count[0] += 1
        if trap.unread:
            trap.hit.old = trap.hit.new = bus_peek(gb, trap.hit.address)
        arguments[0], arguments[1], arguments[2], arguments[3] = trap.count[0], trap.hit.new, trap.hit.address, 0
        if not trap.condition or formula_evaluate(gb, trap.condition, trap.condition_length, arguments):
            trap.hit.trap, trap.hit.count, trap.hit.dots = trap.number, trap.count[0], gb.s.now
            trace_queue(gb.trace, trap.hit)
            trace_call_python(gb)
