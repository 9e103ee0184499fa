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


cdef inline u8 ppu_land(u8 old, u8 value, u8 rising, u8 falling) noexcept nogil:
    """A register after some of the bits that a write sets, and some of those that it clears, have arrived."""
    return (old | value & rising) & (value | ~falling)


cdef void ppu_write_compared(Core* gb, u8* register, u8 value, int offset) noexcept nogil:
    """STAT or LYC. The write and whatever else changes on its dot make one step of the interrupt line."""
    if register[0] == value:
        return
    cdef i64 time = ppu_reach(gb, offset - 1)
    cdef bint before = ppu_stat_line(gb, time)
    register[0] = value
    time += not gb.outside
    if not before and ppu_stat_line(gb, time):
        interrupt_request(gb, IRQ_STAT)
    ppu_schedule_stat(gb, time)


cdef void ppu_write_stat(Core* gb, u8 value) noexcept nogil:
    """A DMG enables every source for a moment (Pan Docs, "Spurious STAT interrupts").

    A CGB's bits arrive over several dots, in the order that Gambatte's m0enable, m1, m2enable and lycEnable show.
    """
    cdef u8* stat = &gb.s.ppu.stat
    if gb.outside:
        ppu_write_compared(gb, stat, value, 0)
    elif not gb.s.cgb:
        ppu_write_compared(gb, stat, stat[0] | STAT_SCAN, -1)
        ppu_write_compared(gb, stat, 0x78, 0)
        ppu_write_compared(gb, stat, value, 1)
    elif gb.s.double_speed:
        ppu_write_compared(gb, stat, ppu_land(stat[0], value, 0x78 ^ STAT_LYC, 0x78 ^ STAT_HBLANK), 1)
        ppu_write_compared(gb, stat, value, 2)
    else:
        ppu_write_compared(gb, stat, ppu_land(stat[0], value, STAT_HBLANK, 0), 0)
        ppu_write_compared(gb, stat, ppu_land(stat[0], value, STAT_SCAN, STAT_SCAN), 1)
        ppu_write_compared(gb, stat, ppu_land(stat[0], value, 0x78, STAT_VBLANK), 2)
        ppu_write_compared(gb, stat, value, 3)


cdef void ppu_write_shades(Core* gb, u32 which, u8 value) noexcept nogil:
    cdef u8* register = &gb.s.ppu.shades[which]
    if register[0] == value:
        return
    if gb.s.cgb:
        changes_write(gb, register, value, value, 0 if gb.s.double_speed else -2)
        return
    # One pixel, unless it is a line's first, sees the old and the new bits together (m3_bgp_change).
    changes_write(gb, register, register[0] | value, value, -2)
    if register[0] != value:
        changes_write(gb, register, value, value, -1)


cdef inline void ppu_write_scroll(Core* gb, u8* register, u8 value, int offset) noexcept nogil:
    if register[0] != value:
        changes_write(gb, register, value, value, offset)


cdef void ppu_write_wx(Core* gb, u8 value) noexcept nogil:
    """A CGB sees it a dot later than a DMG (m3_wx_4_change, Gambatte's late_wx)."""
    if gb.s.ppu.wx == value:
        return
    ppu_write_drawn(gb, &gb.s.ppu.wx, value, gb.s.cgb - gb.s.double_speed)
    if not gb.s.cgb:
        gb.drawing.wx_changing = True
        ppu_sync(gb, ppu_reach(gb, 1))
        gb.drawing.wx_changing = False


cdef void ppu_switch(Core* gb, u8 lcdc) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef i64 now = ppu_reach(gb, 0)
    ppu_sync(gb, now)
    cdef bint before = ppu_stat_line(gb, now)
    if ppu_running(gb):
        ppu.coincidence = ppu_coincidence(gb, ppu_catch_up(gb, now))
        if gb.s.vram_dma.per_hblank and not vram_dma_in_hblank(gb, 0):
            gb.s.vram_dma.due = 1
    ppu.lcdc = lcdc
    ppu_place(gb, 0, now - FIRST_LINE_SKIPPED)
    ppu.first_line = ppu.hidden = True
    if not before and ppu_stat_line(gb, now):
        interrupt_request(gb, IRQ_STAT)
    gb.deadline = 0
    ppu_schedule(gb, now)
    if gb.pyboy_frames and not gb.outside:
        scheduler_set(gb, EVENT_FRAME, now)


cdef void ppu_step_lcdc(Core* gb, u8 value, int offset) noexcept nogil:
    cdef u8 changed = gb.s.ppu.lcdc ^ value
    if not changed:
        return
    cdef i64 time = ppu_reach(gb, offset)
    ppu_sync(gb, time)
    if changed & LCDC_TALL:
        ppu_scan_until(gb, gb.s.now)
    if gb.s.cgb and changed & ~value & LCDC_WINDOW:
        window_switch_off_cgb(gb)
    gb.s.ppu.lcdc = value
    if changed & LCDC_WINDOW:
        ppu_sync(gb, time)


cdef void ppu_write_lcdc_dmg(Core* gb, u8 value) noexcept nogil:
    """The fetcher sees the write first. The pixels, but for a line's first, and a starting window lag by a dot."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 early = 0xFF
    ppu_sync(gb, ppu_reach(gb, -2))
    if ppu.pipe.x != 0:
        early ^= LCDC_BACKGROUND | (0 if pipeline_fetching_object(&ppu.pipe) else LCDC_OBJECTS)
    if ppu.lcdc & ~value & LCDC_WINDOW and ppu.pipe.window_fresh:
        ppu.pipe.no_gap = True
    ppu_step_lcdc(gb, ppu_land(ppu.lcdc, value, early & ~LCDC_WINDOW, early), -2)
    ppu_step_lcdc(gb, value, -1)


cdef void ppu_write_lcdc_cgb(Core* gb, u8 value) noexcept nogil:
    """The window comes on, and objects shrink, a dot after the rest (Mealybug's m3_lcdc, AGE's m3-bg-lcdc-ds)."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 fetched = LCDC_BACKGROUND_MAP | LCDC_LOW_TILES
    cdef bint other_tiles = (ppu.lcdc ^ value) & LCDC_LOW_TILES
    if gb.s.double_speed:
        ppu_step_lcdc(gb, ppu_land(ppu.lcdc, value, fetched, fetched | LCDC_WINDOW), -1)
        ppu_step_lcdc(gb, value, 0)
        return
    ppu_step_lcdc(gb, ppu_land(ppu.lcdc, value, 0xFF ^ LCDC_WINDOW, 0xFF ^ LCDC_TALL), 0)
    if other_tiles:
        gb.drawing.tile_select_changing = True
        ppu_sync(gb, ppu_reach(gb, 1))
        gb.drawing.tile_select_changing = False
        ppu.pipe.tiles_switched = ppu.pipe.dot != 0
    ppu_step_lcdc(gb, value, 1)


cdef void ppu_write_lcdc(Core* gb, u8 value) noexcept nogil:
    if (gb.s.ppu.lcdc ^ value) & LCDC_ON:
        ppu_switch(gb, value)
    elif gb.s.cgb:
        ppu_write_lcdc_cgb(gb, value)
    elif gb.s.ppu.lcdc != value:
        ppu_write_lcdc_dmg(gb, value)


cdef void ppu_write_wy(Core* gb, u8 value) noexcept nogil:
    """A CGB compares with the new value an M-cycle later than a DMG (Gambatte's late_wy)."""
    cdef int offset = 1 if gb.s.double_speed else 4 * gb.s.cgb
    if gb.s.ppu.wy != value:
        ppu_write_drawn(gb, &gb.s.ppu.wy, value, offset)
        ppu_sync(gb, ppu_reach(gb, offset))


cdef u8 ppu_read_color(Core* gb, u32 which) noexcept nogil:
    if not gb.outside and ppu_colors_locked(gb):
        return 0xFF
    return gb.s.ppu.colors[64 * which + (gb.s.ppu.color_index[which] & 63)]


cdef inline void ppu_write_color(Core* gb, u32 which, u8 value, bint resting) noexcept nogil:
    """The index advances even when the write is lost (blocking_bgpi_increase). `resting` is `ppu_rests`, or False."""
    cdef u8* index = &gb.s.ppu.color_index[which]
    cdef u32 offset = 64 * which + (index[0] & 63)
    if gb.s.ppu.colors[offset] != value and (resting or gb.outside or not ppu_colors_locked(gb)):
        if not resting:
            ppu_sync(gb, gb.s.now)
        gb.s.ppu.colors[offset] = value
        screen_forget_colors(&gb.screen, <u64>1 << (offset >> 1))
    if index[0] & 0x80:
        index[0] = (index[0] + 1) & 0xBF | 0x80


cdef u8 ppu_read(Core* gb, u32 reg) noexcept nogil:
    """LCDC to WX."""
    cdef Ppu* ppu = &gb.s.ppu
    if reg == REG_LCDC: return ppu.lcdc
    elif reg == REG_STAT: return ppu_read_stat(gb)
    elif reg == REG_SCY: return ppu.scy
    elif reg == REG_SCX: return ppu.scx
    elif reg == REG_LY: return ppu_read_ly(gb)
    elif reg == REG_LYC: return ppu.lyc
    elif reg == REG_DMA: return gb.s.oam_dma.register
    elif reg == REG_WY: return ppu.wy
    elif reg == REG_WX: return ppu.wx
    return ppu.shades[reg - REG_BGP]


cdef void ppu_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    """LCDC to WX. Unlike other writes, these run the due events themselves.

    The dots are those of m3_scy_change and AGE's m3-bg-scx for scrolling, and of Gambatte's lycEnable for LYC.
    """
    cdef Ppu* ppu = &gb.s.ppu
    cdef bint slow_cgb = gb.s.cgb and not gb.s.double_speed
    if reg == REG_LCDC: ppu_write_lcdc(gb, value)
    elif reg == REG_STAT: ppu_write_stat(gb, value & 0x78)
    elif reg == REG_SCY: ppu_write_scroll(gb, &ppu.scy, value, 0 if slow_cgb else -2)
    elif reg == REG_SCX: ppu_write_scroll(gb, &ppu.scx, value, -gb.s.double_speed if gb.s.cgb else -2)
    elif reg == REG_LYC: ppu_write_compared(gb, &ppu.lyc, value, 4 if slow_cgb else 2)
    elif reg == REG_DMA:
        ppu_reach(gb, 0)
        oam_dma_write(gb, value)
    elif reg in (REG_BGP, REG_OBP0, REG_OBP1): ppu_write_shades(gb, reg - REG_BGP, value)
    elif reg == REG_WY: ppu_write_wy(gb, value)
    elif reg == REG_WX: ppu_write_wx(gb, value)
