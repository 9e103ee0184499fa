# The CGB's general-purpose and HBlank DMA (Pan Docs, "LCD VRAM DMA Transfers"). The CPU waits while a block moves.

cdef struct VramDma:
    u16 source, target
    u8 remaining  # blocks, less one, as in HDMA5
    u8 per_hblank  # an HBlank transfer is under way
    u8 due  # blocks to copy before the CPU goes on
    u8 holding  # the bus has been taken for them
    u8 blocked  # the PPU has VRAM as the next byte moves
    u8 missed  # the CPU fell asleep outside HBlank

cdef enum:
    VRAM_DMA_DELAY = 2  # dots from mode 0 to the request (hdma_hblank_timing)
    VRAM_DMA_BYTE_DOTS = 2  # in either speed (double_speed_gdma_speed)


cdef void vram_dma_schedule(Core* gb, i64 after) noexcept nogil:
    cdef bint waiting = gb.s.vram_dma.per_hblank and ppu_running(gb)
    scheduler_set(gb, EVENT_VRAM_DMA, ppu_next_hblank(gb, after, VRAM_DMA_DELAY, False) if waiting else NEVER)


cdef void vram_dma_event(Core* gb, i64 time) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, time)
    if gb.s.ppu.line < HEIGHT and dot == ppu_hblank_dot(gb, dot) + VRAM_DMA_DELAY:
        if gb.s.cpu.mode == CPU_RUNNING:
            gb.s.vram_dma.due = 1
            gb.deadline = 0
    vram_dma_schedule(gb, time)


cdef bint vram_dma_in_hblank(Core* gb, int overhang) noexcept nogil:
    """Whether this HBlank's request has been made. It counts until `overhang` dots into the next line.

    The request follows STAT's mode, so a mode 2 that reads as 0 counts too (hdma_remaining_length_ly0).
    """
    if not ppu_running(gb):
        return True
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    if gb.s.ppu.line < HEIGHT and dot < DOT_DRAW and ppu_scan_unseen(gb):
        return True
    if dot < overhang:
        return 0 < gb.s.ppu.line <= HEIGHT
    return gb.s.ppu.line < HEIGHT and ppu_hblank_dot(gb, dot) + VRAM_DMA_DELAY <= dot


cdef void vram_dma_sleep(Core* gb) noexcept nogil:
    gb.s.vram_dma.missed = gb.s.vram_dma.per_hblank and not vram_dma_in_hblank(gb, DOT_SCAN)


cdef void vram_dma_wake(Core* gb) noexcept nogil:
    """HALT holds the transfer back. It asks for a block if the CPU fell asleep outside HBlank and wakes within.

    Gambatte's hdma_late_m0halt and hdma_late_m0unhalt show where HBlank ends for each.
    """
    scheduler_run(gb, gb.s.now)
    if gb.s.vram_dma.missed and vram_dma_in_hblank(gb, DOT_SCAN):
        gb.s.vram_dma.due = 1


cdef inline bint vram_dma_has_source(VramDma* dma) noexcept nogil:
    return not (VRAM_START <= dma.source < VRAM_END or dma.source >= ECHO_START)


cdef inline void vram_dma_read_block(Core* gb, u8* block) noexcept nogil:
    cdef VramDma* dma = &gb.s.vram_dma
    cdef u8* page = gb.mapped[dma.source >> 12]
    cdef u32 index
    if not vram_dma_has_source(dma):
        # Nothing answers, but at first the cartridge's bus still holds its last byte (gdma_source_vram).
        memset(block, 0xFF, 16)
        if not dma.holding and gb.s.oam_dma.active and oam_dma_source_bus(gb) == BUS_CARTRIDGE:
            block[0] = oam_dma_source(gb, oam_dma_index(gb, gb.s.now))
        elif not dma.holding and oam_dma_bus(gb, gb.s.cpu.pc) == BUS_CARTRIDGE:
            block[0] = bus_read_memory(gb, gb.s.cpu.pc)
    elif page:
        memcpy(block, page + (dma.source & 0xFF0), 16)
    else:
        for index in range(16):
            block[index] = bus_read_memory(gb, dma.source & 0xFFF0 | index)


cdef inline bint vram_dma_undisturbed(Core* gb) noexcept nogil:
    """Whether a block that starts now has the buses to itself."""
    if gb.s.vram_dma.blocked or oam_dma_busy(gb) or not gb.fast_paths & FAST_PAGES:
        return False
    cdef int dot = ppu_visible_dot(gb)
    return dot < DOT_DRAW - 16 * VRAM_DMA_BYTE_DOTS or dot >= ppu_hblank_dot(gb, dot) + VRAM_DMA_DELAY


cdef inline void vram_dma_pass(Core* gb, int dots) noexcept nogil:
    """The next byte is lost if the PPU starts to read VRAM in the last two (gdma_ppu_on_pixel_transfer_conflict)."""
    cdef int dot
    gb.s.now += dots
    gb.s.vram_dma.blocked = False
    for dot in range(-2, 0):
        ppu_sync(gb, ppu_reach(gb, dot))
        gb.s.vram_dma.blocked |= fetcher_began_read(&gb.s.ppu.pipe)
    scheduler_run(gb, gb.s.now)


cdef void vram_dma_move_byte(Core* gb, u32 offset, u8 value) noexcept nogil:
    if offset & 1 or gb.s.double_speed:
        oam_dma_lose_bus(gb, gb.s.vram_dma.source | offset & 15, value)
    if not gb.s.vram_dma.blocked:
        oam_dma_sync(gb, gb.s.now)
        if unlikely(gb.tracing & TRACE_WRITES):
            trace_vram_dma(gb, offset, &value, 1)
        ppu_store_vram(gb, offset, value)
    vram_dma_pass(gb, VRAM_DMA_BYTE_DOTS)


cdef void vram_dma_copy_block(Core* gb) noexcept nogil:
    cdef VramDma* dma = &gb.s.vram_dma
    cdef u32 offset = gb.s.ppu.vram_bank << 13 | dma.target & 0x1FF0, index
    cdef u8 block[16]
    vram_dma_read_block(gb, block)
    if not dma.holding:
        dma.holding = True
        vram_dma_pass(gb, gb.cycle)
    if vram_dma_undisturbed(gb):
        if unlikely(gb.tracing & TRACE_WRITES):
            trace_vram_dma(gb, offset, block, 16)
        ppu_store_vram_block(gb, offset, block)
        gb.s.now += 16 * VRAM_DMA_BYTE_DOTS
        dma.due -= 1
    else:
        for index in range(16):
            dma.due -= index == 15  # a request that came before this is lost (hdma_transition_halt_late_unhalt)
            vram_dma_move_byte(gb, offset | index, block[index])

    dma.source += 16
    dma.target += 16
    dma.remaining = (dma.remaining - 1) & 0x7F
    if dma.remaining == 0x7F or not dma.target:
        dma.due = dma.per_hblank = 0
        scheduler_set(gb, EVENT_VRAM_DMA, NEVER)
    dma.holding = dma.due != 0 and not dma.per_hblank


cdef u8 vram_dma_read(Core* gb) noexcept nogil:
    return gb.s.vram_dma.remaining | (0 if gb.s.vram_dma.per_hblank else 0x80)


cdef void vram_dma_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef VramDma* dma = &gb.s.vram_dma
    if reg == REG_HDMA1: dma.source = dma.source & 0xF0 | value << 8
    elif reg == REG_HDMA2: dma.source = dma.source & 0xFF00 | value & 0xF0
    elif reg == REG_HDMA3: dma.target = dma.target & 0xF0 | value << 8
    elif reg == REG_HDMA4: dma.target = dma.target & 0xFF00 | value & 0xF0
    else:
        dma.remaining = value & 0x7F
        if value & 0x80:
            dma.due = vram_dma_in_hblank(gb, 2 * gb.s.double_speed)  # Gambatte's hdma_late_enable
        else:
            dma.due = dma.due if dma.per_hblank else dma.remaining + 1
        dma.per_hblank = value >> 7
        gb.deadline = 0
        vram_dma_schedule(gb, gb.s.now)


cdef void vram_dma_fields(Walk* w, State* s) noexcept nogil:
    cdef VramDma* dma = &s.vram_dma
    walk_section(w, "vram_dma", 1)
    walk_u16(w, "vram_dma.source", &dma.source, 0xFFFF)
    walk_u16(w, "vram_dma.target", &dma.target, 0xFFFF)
    walk_u8(w, "vram_dma.remaining", &dma.remaining, 0x7F)
    walk_u8(w, "vram_dma.per_hblank", &dma.per_hblank, 1)
    walk_u8(w, "vram_dma.due", &dma.due, 0x80)
    walk_u8(w, "vram_dma.holding", &dma.holding, 1)
    walk_u8(w, "vram_dma.blocked", &dma.blocked, 1)
    walk_u8(w, "vram_dma.missed", &dma.missed, 1)
    walk_require(w, "vram_dma.due", s.cgb or not (dma.due or dma.per_hblank))
