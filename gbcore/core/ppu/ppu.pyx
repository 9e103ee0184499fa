# The PPU's progress through the frame. It lags behind the CPU, and catches up when it is touched.
#
# A "dot" here is time since the line began, and names the first moment at which the CPU can see a change.

cdef enum:
    LCDC_BACKGROUND = 0x01
    LCDC_OBJECTS = 0x02
    LCDC_TALL = 0x04
    LCDC_BACKGROUND_MAP = 0x08
    LCDC_LOW_TILES = 0x10
    LCDC_WINDOW = 0x20
    LCDC_WINDOW_MAP = 0x40
    LCDC_ON = 0x80

cdef enum:
    DOT_LY = 4  # LY changes (GBMicrotest's lcdon_to_ly)
    DOT_SCAN = 5  # STAT shows mode 2 (AGE's stat-mode)
    DOT_VBLANK = 6  # on line 144, the interrupt is requested (GBMicrotest's vblank_int)
    DOT_DRAW = 85  # STAT shows mode 3 (Mooneye's intr_2_mode3_timing)
    DOT_PIPELINE = 89  # the fetcher takes its first step, which is seen a dot later (Mealybug's m3_scx_low_3_bits)
    DOT_HBLANK = 257  # STAT shows mode 0, with nothing to lengthen mode 3 (Mooneye's intr_2_mode0_timing)
    FIRST_LINE_SKIPPED = 8  # the line after switching on is this much shorter (Mooneye's lcdon_timing)
    FIRST_LINE_DELAY = 2  # and draws this much later (GBMicrotest's lcdon_to_stat)


cdef inline bint ppu_running(Core* gb) noexcept nogil:
    """STOP halts a DMG's PPU with everything else."""
    return gb.s.ppu.lcdc & LCDC_ON and (gb.s.cpu.mode != CPU_STOPPED or gb.s.cgb)


cdef inline bint ppu_showing(Core* gb) noexcept nogil:
    return gb.render and not gb.s.ppu.hidden


cdef inline int ppu_delay(Ppu* ppu) noexcept nogil:
    return FIRST_LINE_DELAY * ppu.first_line


cdef inline int ppu_catch_up(Core* gb, i64 time) noexcept nogil:
    """Finish the lines that end by `time`, and return the dot in the current one. The PPU must be running."""
    if unlikely(time - gb.s.ppu.line_start >= LINE_DOTS):
        ppu_pass_lines(gb, time)
    return <int>(time - gb.s.ppu.line_start)


cdef void ppu_pass_lines(Core* gb, i64 time) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 lines = <u32>((time - ppu.line_start) // LINE_DOTS), count
    while lines:
        count = 1
        if ppu.line >= HEIGHT:
            count = min(lines, <u32>(LINES - ppu.line))
        elif ppu.hblank:
            pass
        elif ppu_line_is_plain(gb):
            count = ppu_finish_plain_lines(gb, lines)
        else:
            pipeline_run(gb, LINE_DOTS)
        lines -= count
        ppu.line_start += count * LINE_DOTS
        ppu.line += count
        ppu.hblank = ppu.first_line = ppu.last_wait = 0
        if ppu.line == LINES:
            ppu.line = ppu.window_reached = ppu.window_row = 0
    gb.drawing.predicted_hblank = 0


cdef inline int ppu_hblank_dot(Core* gb, int dot) noexcept nogil:
    """When mode 0 begins on this visible line, if that is by `dot`; else a later dot that is not past it."""
    if gb.s.ppu.hblank:
        return gb.s.ppu.hblank
    return DOT_HBLANK if dot < DOT_HBLANK else ppu_find_hblank_dot(gb, dot)


cdef int ppu_find_hblank_dot(Core* gb, int dot) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu_line_is_plain(gb) or not ppu_predict_hblank(gb):
        pipeline_run(gb, dot)
        return ppu.hblank if ppu.hblank else pipeline_soonest_end(&ppu.pipe)
    if dot >= <int>gb.drawing.predicted_hblank:
        ppu_finish_plain_lines(gb, 1)
        ppu.hblank, ppu.last_wait = gb.drawing.predicted_hblank, window_plain_last_wait(ppu)
    return gb.drawing.predicted_hblank


cdef inline int ppu_hblank_signal_dot(Core* gb, int dot) noexcept nogil:
    """As `ppu_hblank_dot`, for the interrupt. That does not wait with the last pixel (Gambatte's wxA6_spxA7_m0irq)."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef int end = ppu_hblank_dot(gb, dot)
    if unlikely(ppu.wx == LAST_WX) and not ppu.hblank and end == <int>gb.drawing.predicted_hblank:
        return end - window_plain_last_wait(ppu)
    if likely(not ppu.last_wait):
        return end
    return (ppu.hblank if ppu.hblank else pipeline_soonest_end(&ppu.pipe)) - ppu.last_wait


cdef void ppu_sync(Core* gb, i64 time) noexcept nogil:
    """Do all the drawing that is due by `time`. Call before anything that it reads is changed."""
    if not ppu_running(gb):
        return
    cdef int dot = ppu_catch_up(gb, time)
    if gb.s.ppu.line >= HEIGHT:
        return
    window_check_line(gb, dot)
    if gb.s.ppu.hblank:  # even if that is after `time`: the two writes of a push can land out of order
        return
    if dot > DOT_PIPELINE + ppu_delay(&gb.s.ppu) and dot < ppu_hblank_dot(gb, dot):
        pipeline_run(gb, dot)
        if gb.drawing.predicted_hblank:
            ppu_forget_prediction(gb, time)


cdef void ppu_forget_prediction(Core* gb, i64 time) noexcept nogil:
    """What is about to change may shorten mode 3, so the events that wait for its end must look again."""
    gb.drawing.predicted_hblank = 0
    if gb.s.ppu.stat & STAT_HBLANK:
        scheduler_set(gb, EVENT_STAT, min(gb.events[EVENT_STAT], time + 1))
    if gb.s.vram_dma.per_hblank:
        scheduler_set(gb, EVENT_VRAM_DMA, min(gb.events[EVENT_VRAM_DMA], time + 1))


cdef inline void ppu_scan_until(Core* gb, i64 time) noexcept nogil:
    if ppu_running(gb) and gb.s.ppu.line < HEIGHT and not gb.s.ppu.hblank:
        ppu_scan(gb, <int>(time - gb.s.ppu.line_start))


cdef void ppu_sync_scan(Core* gb, i64 time) noexcept nogil:
    """As `ppu_sync`, for what the OAM scan reads too."""
    ppu_sync(gb, time)
    ppu_scan_until(gb, time)


cdef inline i64 ppu_next_time(Ppu* ppu, i64 after, int line, int dot) noexcept nogil:
    """The first time after `after`, which lies in the current line, that the PPU is at that place."""
    cdef i64 time = ppu.line_start + (line - ppu.line) * LINE_DOTS + dot
    return time if time > after else time + DOTS_PER_FRAME


cdef i64 ppu_next_hblank(Core* gb, i64 after, int delay, bint signal) noexcept nogil:
    """A time after `after`, and no later than `delay` dots after the next HBlank, or its signal, begins."""
    cdef int dot = ppu_catch_up(gb, after)
    cdef Ppu* ppu = &gb.s.ppu
    cdef int due
    if ppu.line < HEIGHT:
        due = (ppu_hblank_signal_dot(gb, dot) if signal else ppu_hblank_dot(gb, dot)) + delay
        if due > dot:
            return ppu.line_start + due
    return ppu_next_time(ppu, after, ppu.line + 1 if ppu.line < HEIGHT - 1 else 0, DOT_HBLANK + delay)


cdef void ppu_vblank_event(Core* gb, i64 time) noexcept nogil:
    ppu_catch_up(gb, time)
    if gb.s.ppu.hidden and gb.render:
        screen_clear(gb)
    gb.s.ppu.hidden = False
    interrupt_request(gb, IRQ_VBLANK)
    scheduler_set(gb, EVENT_VBLANK, time + DOTS_PER_FRAME)


cdef void ppu_schedule(Core* gb, i64 after) noexcept nogil:
    """Set every event that hangs on the PPU's place in the frame."""
    cdef i64 vblank = NEVER
    if ppu_running(gb):
        ppu_catch_up(gb, after)
        vblank = ppu_next_time(&gb.s.ppu, after, HEIGHT, DOT_VBLANK)
    scheduler_set(gb, EVENT_VBLANK, vblank)
    ppu_schedule_stat(gb, after)
    vram_dma_schedule(gb, after)
    core_schedule_frame(gb, after)


cdef void ppu_place(Core* gb, u8 line, i64 line_start) noexcept nogil:
    """Start afresh on a line."""
    cdef Ppu* ppu = &gb.s.ppu
    pipeline_clear(&ppu.pipe)
    ppu.line = line
    ppu.line_start = line_start
    ppu.hblank = ppu.first_line = ppu.last_wait = 0
    ppu.window_reached = ppu.window_row = ppu.window_carried = 0
    gb.drawing.predicted_hblank = 0


cdef inline void ppu_stamp_vram(Screen* screen, u32 offset) noexcept nogil:
    cdef u64 stamp = screen_stamp(screen)
    if offset & 0x1800 == 0x1800:
        screen.map_stamps[offset >> 5 & 63] = stamp
    else:
        screen.tile_stamps[offset >> 4] = screen.tiles_stamp = stamp


cdef inline void ppu_change_vram(Core* gb, u32 offset, u8 value) noexcept nogil:
    """No drawing may be due."""
    if gb.s.vram[offset] != value:
        gb.s.vram[offset] = value
        ppu_stamp_vram(&gb.screen, offset)


cdef void ppu_store_vram(Core* gb, u32 offset, u8 value) noexcept nogil:
    if gb.s.vram[offset] != value:
        ppu_sync(gb, gb.s.now)
        ppu_change_vram(gb, offset, value)


cdef void ppu_write_vram(Core* gb, u32 offset, u8 value) noexcept nogil:
    if not ppu_vram_locked(gb, True):
        ppu_store_vram(gb, offset, value)


cdef void ppu_store_vram_block(Core* gb, u32 offset, const u8* block) noexcept nogil:
    if memcmp(&gb.s.vram[offset], block, 16):
        ppu_sync(gb, gb.s.now)
        memcpy(&gb.s.vram[offset], block, 16)
        ppu_stamp_vram(&gb.screen, offset)
