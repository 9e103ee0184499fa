# Notes which bits of which cells each write changes, holds frozen bits, and reports watched ones. All of it is called
# under TRACE_WRITES only.

cdef inline bint trace_guards(Trace* t, size_t cell) noexcept nogil:
    return unlikely(t.guarded) and t.cells[cell].watched | t.cells[cell].frozen | t.cells[cell].trapped


cdef u8 trace_guard(Core* gb, int cell, u32 address, u8 old, u8 value, int by) noexcept nogil:
    """The byte to store in a cell that is frozen, watched or trapped."""
    cdef Trace* t = gb.trace
    cdef Cell* guard = &t.cells[cell]
    cdef HitRecord* hit
    if by == BY_EDIT:
        guard.held = value
    else:
        value ^= (old ^ value) & guard.frozen
        if guard.trapped:
            traps_access(gb, TRAP_WRITE, cell, address, old, value, by)
    if (old ^ value | CELL_WRITTEN) & guard.watched and not (by == BY_EDIT and t.live):
        hit = trace_queue(t, trace_record(gb, HIT_WRITE, cell, address))
        hit.old, hit.new, hit.by = old, value, by
        if not guard.quiet:
            trace_call_python(gb)
        idle_give_up(gb)
    return value


cdef inline u8 trace_change(Core* gb, int cell, u32 address, u8 old, u8 value, int by) noexcept nogil:
    cdef Trace* t = gb.trace
    if trace_guards(t, cell):
        value = trace_guard(gb, cell, address, old, value, by)
    t.changes[cell] |= old ^ value | CELL_WRITTEN
    return value


cdef inline void trace_map_page(Core* gb, u32 page) noexcept nogil:
    """The bus lets the CPU write to a page of RAM by itself."""
    cdef int cell = trace_cell(gb, gb.mapped[page])
    gb.trace.change_pages[page] = gb.trace.changes + cell
    gb.trace.ram_written |= cell >= CELLS_CARTRIDGE


cdef inline u16* trace_changes_at(Core* gb, u32 address) noexcept nogil:
    return gb.trace.change_pages[address >> 12 & 15] + (address & 0xFFF)


cdef inline void trace_store(u16* changes, u8* place, u8 value) noexcept nogil:
    """Called before a write to RAM that no guard has an interest in."""
    changes[0] |= place[0] ^ value | CELL_WRITTEN


cdef inline void trace_store_word(u16* changes, u8* place, u32 value) noexcept nogil:
    trace_store(changes, place, value & 0xFF)
    trace_store(changes + 1, place + 1, value >> 8)


cdef inline bint trace_allows_bulk(Trace* t) noexcept nogil:
    """Whether a loop's copy may be noted at once, since nothing has an interest in its single instructions."""
    return not (t.guarded or t.profile.on or t.looking & ~LOOK_STACK)


cdef void trace_move(u16* changes, u8* target, const u8* source, size_t step, size_t count) noexcept nogil:
    """Note and make such a copy, or with a `step` of 0 a fill."""
    cdef size_t index
    for index in range(count):
        trace_store(changes + index, target + index, source[index * step])
        target[index] = source[index * step]


cdef inline bint trace_write_quickly(Core* gb, u32 address, u8 value) noexcept nogil:
    """Note and make a write of the CPU that took the slow way, if it is one of the many that need nothing more."""
    cdef u8* place
    cdef size_t cell
    if WRAM_START <= address < WRAM_END:
        place = gb.mapped[address >> 12] + (address & 0xFFF)
        cell = CELLS_WRAM + (place - &gb.s.wram[0])
    elif bus_in_hram(address):
        place = &gb.s.hram[address & 0x7F]
        cell = CELLS_HIGH + (address & 0x1FF)
    else:
        return False
    if gb.idle.probing | oam_dma_busy(gb) or trace_guards(gb.trace, cell):
        return False
    trace_store(gb.trace.changes + cell, place, value)
    place[0] = value
    return True


cdef void trace_oam_dma(Core* gb, u32 page) noexcept nogil:
    """The core copies a transfer's bytes late, so they are all put down to the instruction that starts it."""
    cdef u32 index, source = page << 8 if page < 0xE0 else (page - 0x20) << 8
    cdef Trace* t = gb.trace
    cdef u8 old[160]
    scheduler_run(gb, gb.s.now)
    memcpy(old, &t.expected_oam[0] if t.oam_expected else &gb.s.oam[0], 160)
    if page >= 0xE0 and gb.s.cgb:
        memset(t.expected_oam, 0xFF, 160)
    elif gb.mapped[source >> 12]:
        memcpy(t.expected_oam, gb.mapped[source >> 12] + (source & 0xFFF), 160)
    else:
        for index in range(160):
            t.expected_oam[index] = bus_read_memory(gb, source | index)
    t.oam_expected = True
    cdef u16* changes = t.changes + <int>CELLS_HIGH
    if t.guarded:
        for index in range(160):
            trace_change(gb, CELLS_HIGH + index, OAM_START + index, old[index], t.expected_oam[index], BY_CPU)
    else:
        for index in range(160):
            old[index] ^= t.expected_oam[index]
        for index in range(160):
            changes[index] |= old[index] | CELL_WRITTEN


cdef void trace_oam_dma_end(Core* gb) noexcept nogil:
    """A bus conflict or a change of bank leaves other bytes than were expected."""
    cdef Trace* t = gb.trace
    if t.oam_expected and memcmp(t.expected_oam, gb.s.oam, 160):
        trace_oam_changes(gb, t.expected_oam, gb.s.oam, BY_DMA)
    t.oam_expected = False


cdef void trace_oam_changes(Core* gb, const u8* old, const u8* new, int by) noexcept nogil:
    """Called for what changes OAM with no write to it."""
    cdef u32 index
    for index in range(160):
        if old[index] != new[index]:
            trace_change(gb, CELLS_HIGH + index, OAM_START + index, old[index], new[index], by)


cdef void trace_vram_dma(Core* gb, u32 offset, u8* block, u32 size) noexcept nogil:
    """Called before DMA stores bytes in VRAM, which no instruction does."""
    cdef u32 index, cell
    cdef u16* changes = gb.trace.changes + offset
    if gb.trace.guarded:
        for index in range(size):
            cell = offset + index
            block[index] = trace_change(gb, cell, VRAM_START | cell & 0x1FFF, gb.s.vram[cell], block[index], BY_DMA)
    else:
        for index in range(size):
            changes[index] |= gb.s.vram[offset + <size_t>index] ^ block[index] | CELL_WRITTEN


cdef void trace_register(Core* gb, u32 address, u8 value) noexcept nogil:
    """A write can reach the PPU before `now`, so nothing here may bring the PPU up to that time."""
    cdef int cell = CELLS_HIGH + (address & 0x1FF)
    cdef u8 old
    if address == REG_DMA:
        trace_oam_dma(gb, value)
    # Reading a register is slow, so the debugger learns which bits changed only for one that it watches.
    if not (trace_guards(gb.trace, cell) or gb.stop & STOP_SPRUNG):
        old = ~value
    elif address == REG_STAT:
        old = gb.s.ppu.stat | value & 0x87
    elif address == REG_LY:
        old = value
    else:
        if not REG_LCDC <= address <= REG_WX:
            scheduler_run(gb, gb.s.now)
        old = bus_peek(gb, address)
    if unlikely(gb.stop & STOP_SPRUNG):
        traps_before_write(gb, address, old)
    trace_change(gb, cell, address, old, value, BY_CPU)


cdef inline u8 trace_write(Core* gb, u32 address, u8 value) noexcept nogil:
    """Called before a write of the CPU to the mapper or a register, or to HRAM. Returns the byte to store."""
    if bus_in_hram(address):
        return trace_change(gb, CELLS_HIGH + (address & 0x1FF), address, gb.s.hram[address & 0x7F], value, BY_CPU)
    if address >= IO_START:
        trace_register(gb, address, value)
    elif address < ROM_END and unlikely(gb.trace.traps.count):
        traps_access(gb, TRAP_MAPPER, address, address, value, value, BY_CPU)
    return value


cdef inline u8 trace_write_memory(Core* gb, u32 address, u8 value) noexcept nogil:
    """Called for a write of the CPU to any other memory, once it has not been refused. Returns the byte to store."""
    cdef int cell
    if VRAM_START <= address < VRAM_END:
        cell = gb.s.ppu.vram_bank << 13 | address & 0x1FFF
        return trace_change(gb, cell, address, gb.s.vram[cell], value, BY_CPU)
    gb.trace.ram_written |= SRAM_START <= address < SRAM_END
    if unlikely(gb.stop & STOP_SPRUNG):
        traps_before_write(gb, address, bus_peek(gb, address))
    cell = -1 if address < ROM_END else trace_cell_at(gb, MAPPED_BANK, address)
    return value if cell < 0 else trace_change(gb, cell, address, bus_peek(gb, address), value, BY_CPU)
