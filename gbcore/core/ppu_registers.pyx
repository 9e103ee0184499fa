# Reads and writes of the PPU's registers. A write reaches the PPU a dot or two before or after the moment at which
# the CPU would read, depending on the register and the model (Mealybug Tearoom).

cdef inline i64 ppu_reach(Core* gb, int offset) noexcept nogil:
    """Run the events up to the moment at which a write lands."""
    cdef i64 time = gb.s.now if gb.outside else gb.s.now + offset
    scheduler_run(gb, time)
    return time


cdef void ppu_write_drawn(Core* gb, u8* register, u8 value, int offset) noexcept nogil:
    """A register that only drawing reads."""
    if register[0] != value:
        ppu_sync(gb, ppu_reach(gb, offset))
        register[0] = value


cdef void ppu_write_compared(Core* gb, u8* register, u8 value, int offset) noexcept nogil:
    """STAT or LYC."""
    if register[0] == value:
        return
    cdef i64 time = ppu_reach(gb, offset)
    cdef bint before = ppu_stat_line(gb, time)
    register[0] = value
    if not before and ppu_stat_line(gb, time):
        interrupt_request(gb, IRQ_STAT)
    ppu_schedule_stat(gb, time)


cdef void ppu_write_stat(Core* gb, u8 value) noexcept nogil:
    """For a dot, a DMG enables every source (Pan Docs, "Spurious STAT interrupts"); a CGB keeps the old LYC bit."""
    cdef u8* stat = &gb.s.ppu.stat
    cdef u8 late = STAT_HBLANK if gb.s.double_speed else STAT_LYC
    if not gb.outside:
        ppu_write_compared(gb, stat, stat[0] & late | value & ~late if gb.s.cgb else 0x78, 0)
    ppu_write_compared(gb, stat, value, 1)


cdef void ppu_write_shades(Core* gb, u32 which, u8 value) noexcept nogil:
    cdef u8* register = &gb.s.ppu.shades[which]
    if register[0] == value:
        return
    if gb.s.cgb:
        ppu_write_drawn(gb, register, value, 0 if gb.s.double_speed else -2)
    else:
        # One pixel sees the old and the new bits together (m3_bgp_change).
        ppu_write_drawn(gb, register, register[0] | value, -2)
        screen_update_shades(gb, which)
        ppu_write_drawn(gb, register, value, -1)
    screen_update_shades(gb, which)


cdef void ppu_write_wx(Core* gb, u8 value) noexcept nogil:
    if gb.s.ppu.wx == value:
        return
    ppu_write_drawn(gb, &gb.s.ppu.wx, value, gb.s.cgb and not gb.s.double_speed)
    if not gb.s.cgb:
        gb.wx_changing = True
        ppu_sync(gb, ppu_reach(gb, 1))
        gb.wx_changing = False


cdef void ppu_switch(Core* gb, u8 lcdc) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef i64 now = ppu_reach(gb, 0)
    ppu_sync(gb, now)
    cdef bint before = ppu_stat_line(gb, now)
    if ppu_running(gb):
        ppu.coincidence = ppu_coincidence(gb, ppu_catch_up(gb, now))
        if gb.s.vram_dma.per_hblank and not vram_dma_in_hblank(gb):
            gb.s.vram_dma.due = 1
    ppu.lcdc = lcdc
    ppu_place(gb, 0, now - FIRST_LINE_SKIPPED)
    ppu.first_line = ppu.hidden = True
    ppu_check_window_line(ppu)
    if not before and ppu_stat_line(gb, now):
        interrupt_request(gb, IRQ_STAT)
    gb.deadline = 0
    ppu_schedule(gb, now)
    if gb.stop_line == 0 and not gb.outside:
        scheduler_set(gb, EVENT_FRAME, now)


cdef void ppu_write_lcdc(Core* gb, u8 value) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 changed = ppu.lcdc ^ value, cleared = ppu.lcdc & ~value
    if not changed:
        return
    if changed & LCDC_ON:
        ppu_switch(gb, value)
        return
    if gb.s.cgb:
        ppu_sync_scan(gb, ppu_reach(gb, 0))
        ppu.lcdc = value
        if changed & LCDC_LOW_TILES:
            gb.tile_select_changing = True
            ppu_sync(gb, ppu_reach(gb, 1))
            gb.tile_select_changing = False
    else:
        # Switching the background on, and cutting an object short, act a dot before the other bits.
        ppu_sync_scan(gb, ppu_reach(gb, -2))
        ppu.lcdc |= value & LCDC_BACKGROUND
        if ppu.pipe.dot and (ppu.pipe.x == 0 or pipeline_fetching_object(&ppu.pipe)):
            ppu.lcdc &= ~(cleared & LCDC_OBJECTS)
        ppu_sync_scan(gb, ppu_reach(gb, -1))
        if cleared & LCDC_WINDOW and ppu.pipe.window_fresh:
            ppu.pipe.no_gap = True
        ppu.lcdc = value
    if ppu_running(gb):
        ppu_check_window_line(ppu)


cdef u8 ppu_read_color(Core* gb, u32 which) noexcept nogil:
    if not gb.outside and ppu_colors_locked(gb):
        return 0xFF
    return gb.s.ppu.colors[64 * which + (gb.s.ppu.color_index[which] & 63)]


cdef void ppu_write_color(Core* gb, u32 which, u8 value) noexcept nogil:
    """The index advances even when the write is lost (blocking_bgpi_increase)."""
    cdef u8* index = &gb.s.ppu.color_index[which]
    cdef u32 offset = 64 * which + (index[0] & 63)
    if gb.s.ppu.colors[offset] != value and (gb.outside or not ppu_colors_locked(gb)):
        ppu_sync(gb, gb.s.now)
        gb.s.ppu.colors[offset] = value
        screen_update_color(gb, offset >> 1)
    if index[0] & 0x80:
        index[0] = (index[0] + 1) & 0xBF | 0x80


cdef u8 ppu_read(Core* gb, u8 reg) noexcept nogil:
    """$FF40 to $FF4B."""
    cdef Ppu* ppu = &gb.s.ppu
    if reg == 0x40: return ppu.lcdc
    elif reg == 0x41: return ppu_read_stat(gb)
    elif reg == 0x42: return ppu.scy
    elif reg == 0x43: return ppu.scx
    elif reg == 0x44: return ppu_read_ly(gb)
    elif reg == 0x45: return ppu.lyc
    elif reg == 0x46: return gb.s.oam_dma.register
    elif reg == 0x4A: return ppu.wy
    elif reg == 0x4B: return ppu.wx
    return ppu.shades[reg - 0x47]


cdef void ppu_write(Core* gb, u8 reg, u8 value) noexcept nogil:
    """$FF40 to $FF4B. Unlike other writes, these run the due events themselves."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef bint slow_cgb = gb.s.cgb and not gb.s.double_speed
    if reg == 0x40: ppu_write_lcdc(gb, value)
    elif reg == 0x41: ppu_write_stat(gb, value & 0x78)
    elif reg == 0x42: ppu_write_drawn(gb, &ppu.scy, value, 0 if gb.s.cgb else -1)
    elif reg == 0x43: ppu_write_drawn(gb, &ppu.scx, value, 0 if slow_cgb else -2)
    elif reg == 0x45: ppu_write_compared(gb, &ppu.lyc, value, slow_cgb)
    elif reg == 0x46:
        ppu_reach(gb, 0)
        oam_dma_write(gb, value)
    elif reg in (0x47, 0x48, 0x49): ppu_write_shades(gb, reg - 0x47, value)
    elif reg == 0x4A:
        if ppu.wy != value:
            ppu_write_drawn(gb, &ppu.wy, value, 0)
            if ppu_running(gb):
                ppu_check_window_line(ppu)
    elif reg == 0x4B: ppu_write_wx(gb, value)
