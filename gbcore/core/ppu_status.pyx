# What the CPU can learn of the PPU: LY, STAT, its interrupt, and the locks on its memories.
# All are functions of the line and dot, so nothing runs at a mode change unless an interrupt hangs on it.
# The dots follow Mooneye's acceptance/ppu tests and GBMicrotest.

cdef enum:
    STAT_HBLANK = 0x08
    STAT_VBLANK = 0x10
    STAT_SCAN = 0x20
    STAT_LYC = 0x40

cdef enum:
    DOT_LY_IN_VBLANK = 3
    DOT_LYC_ZERO = 13  # on line 153, where LY has already gone back to 0


cdef inline int ppu_previous_line(Ppu* ppu) noexcept nogil:
    return ppu.line - 1 if ppu.line else 0


cdef inline int ppu_ly_zero_dot(Core* gb) noexcept nogil:
    return 9 if gb.s.cgb else 7


cdef inline int ppu_compare_dot(Core* gb, int line) noexcept nogil:
    """When LYC starts to be compared with `line`."""
    return 7 if line == LINES - 1 and not gb.s.cgb else DOT_SCAN


cdef u8 ppu_read_ly(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu_running(gb):
        return ppu.line
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    if dot < (DOT_LY if ppu.line < HEIGHT else DOT_LY_IN_VBLANK):
        return ppu_previous_line(ppu)
    return 0 if ppu.line == LINES - 1 and dot >= ppu_ly_zero_dot(gb) else ppu.line


cdef inline int ppu_compared_line(Core* gb, int dot) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if dot < ppu_compare_dot(gb, ppu.line):
        return ppu_previous_line(ppu)
    return 0 if ppu.line == LINES - 1 and dot >= DOT_LYC_ZERO else ppu.line


cdef bint ppu_coincidence(Core* gb, int dot) noexcept nogil:
    """STAT's LY=LYC flag. On a DMG it drops while LY changes, though the interrupt line holds."""
    cdef Ppu* ppu = &gb.s.ppu
    if dot < DOT_LYC_ZERO and ppu.line and not gb.s.cgb:
        if (DOT_LY if ppu.line < HEIGHT else 1) <= dot < ppu_compare_dot(gb, ppu.line):
            return False
        if ppu.line == LINES - 1 and dot >= 9:
            return False
    return ppu_compared_line(gb, dot) == ppu.lyc


cdef u8 ppu_mode(Core* gb, int dot) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if ppu.line >= HEIGHT:
        return ppu.line > HEIGHT or dot >= DOT_VBLANK
    if dot < DOT_SCAN:
        return ppu.line == 0 and (dot < DOT_LY or gb.s.cgb)
    if dot < DOT_DRAW + ppu_delay(ppu):
        return 0 if ppu.first_line else 2
    return 3 if dot < ppu_hblank_dot(gb, dot) + gb.s.double_speed else 0


cdef u8 ppu_read_stat(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu_running(gb):
        return 0x80 | ppu.stat | ppu.coincidence << 2
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    return 0x80 | ppu.stat | ppu_coincidence(gb, dot) << 2 | ppu_mode(gb, dot)


cdef u8 ppu_stat_sources(Core* gb, int dot) noexcept nogil:
    """The conditions that hold, as STAT's enable bits. The scan's is only a pulse as the line begins."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 sources = STAT_LYC if ppu_compared_line(gb, dot) == ppu.lyc else 0
    if ppu.line > HEIGHT:
        return sources | STAT_VBLANK
    if ppu.line == HEIGHT:
        if dot >= DOT_VBLANK:
            return sources | STAT_VBLANK
        return sources | STAT_HBLANK | (STAT_SCAN if dot >= DOT_LY_IN_VBLANK else 0)
    if dot < ppu_scan_pulse_dot(ppu.line):
        return sources | (STAT_HBLANK if ppu.line else STAT_VBLANK)
    if dot <= DOT_SCAN:
        return sources | STAT_SCAN
    return sources | STAT_HBLANK if dot > ppu_hblank_dot(gb, dot) else sources


cdef inline int ppu_scan_pulse_dot(int line) noexcept nogil:
    return DOT_SCAN if line == 0 else DOT_LY if line < HEIGHT else DOT_LY_IN_VBLANK


cdef bint ppu_stat_line(Core* gb, i64 time) noexcept nogil:
    """The interrupt is requested when this rises (Pan Docs, "STAT blocking")."""
    if not ppu_running(gb):
        return gb.s.ppu.coincidence and gb.s.ppu.stat & STAT_LYC
    return gb.s.ppu.stat and ppu_stat_sources(gb, ppu_catch_up(gb, time)) & gb.s.ppu.stat


cdef void ppu_schedule_stat(Core* gb, i64 after) noexcept nogil:
    """Wake at the next moment at which an enabled condition may start to hold."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef i64 time = NEVER
    cdef int dot, line
    if ppu.stat and ppu_running(gb):
        dot = ppu_catch_up(gb, after)
        if ppu.stat & STAT_HBLANK:
            time = ppu_next_hblank(gb, after, 1)
        if ppu.stat & STAT_VBLANK:
            time = min(time, ppu_next_time(ppu, after, HEIGHT, DOT_VBLANK))
        if ppu.stat & STAT_SCAN:
            line = ppu.line + (dot >= ppu_scan_pulse_dot(ppu.line))
            line = line if line <= HEIGHT else 0
            time = min(time, ppu_next_time(ppu, after, line, ppu_scan_pulse_dot(line)))
        if ppu.stat & STAT_LYC and ppu.lyc == 0:
            time = min(time, ppu_next_time(ppu, after, LINES - 1, DOT_LYC_ZERO))
        elif ppu.stat & STAT_LYC and ppu.lyc < LINES:
            time = min(time, ppu_next_time(ppu, after, ppu.lyc, ppu_compare_dot(gb, ppu.lyc)))
    scheduler_set(gb, EVENT_STAT, time)


cdef void ppu_stat_event(Core* gb, i64 time) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, time)
    if ppu_stat_sources(gb, dot) & gb.s.ppu.stat and not ppu_stat_sources(gb, dot - 1) & gb.s.ppu.stat:
        interrupt_request(gb, IRQ_STAT)
    ppu_schedule_stat(gb, time)


cdef inline int ppu_visible_dot(Core* gb) noexcept nogil:
    """The dot now, or -1 when the PPU is on no visible line."""
    if not ppu_running(gb):
        return -1
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    return dot if gb.s.ppu.line < HEIGHT else -1


cdef bint ppu_vram_locked(Core* gb, bint write) noexcept nogil:
    cdef int dot = ppu_visible_dot(gb)
    cdef int first = DOT_DRAW if write or gb.s.cgb else DOT_DRAW - 4
    if gb.s.ppu.first_line:
        first = DOT_DRAW + FIRST_LINE_DELAY + (3 if gb.s.cgb and not gb.s.double_speed else 0)
    return dot >= first and dot < ppu_hblank_dot(gb, dot) + gb.s.double_speed


cdef bint ppu_oam_locked(Core* gb, bint write) noexcept nogil:
    cdef int dot = ppu_visible_dot(gb)
    cdef int first = DOT_LY
    if gb.s.ppu.first_line:
        first = DOT_DRAW + FIRST_LINE_DELAY
    elif write and gb.s.cgb:
        first = 3 if gb.s.double_speed else 1
    elif write:
        if DOT_DRAW - 4 <= dot < DOT_DRAW:  # a gap between the scan and mode 3 (lcdon_write_timing)
            return False
        first = DOT_SCAN
    return dot >= first and dot < ppu_hblank_dot(gb, dot) + (gb.s.double_speed if write else gb.s.cgb)


cdef bint ppu_colors_locked(Core* gb) noexcept nogil:
    cdef int dot = ppu_visible_dot(gb)
    return dot >= DOT_DRAW + 3 and dot < ppu_hblank_dot(gb, dot) + (3 if gb.s.double_speed else 5)
