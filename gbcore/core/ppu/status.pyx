# What the CPU can learn of the PPU: LY, STAT, its interrupt, and the locks on its memories.
# All are functions of the line and dot, so nothing runs at a mode change unless an interrupt hangs on it.
# The dots follow Mooneye's acceptance/ppu tests and GBMicrotest.

cdef enum:
    STAT_HBLANK = 0x08
    STAT_VBLANK = 0x10
    STAT_SCAN = 0x20
    STAT_LYC = 0x40

cdef enum:
    DOT_COMPARE = 6  # LYC's interrupt follows the new line (GBMicrotest's lyc1_int)
    DOT_COMPARE_ZERO = 14  # and line 0, during line 153 (GBMicrotest's line_153_lyc0)


cdef inline int ppu_previous_line(Ppu* ppu) noexcept nogil:
    return ppu.line - 1 if ppu.line else 0


cdef u8 ppu_read_ly(Core* gb) noexcept nogil:
    """LY is 153 for one M-cycle, and a dot more on a CGB-E (AGE's ly)."""
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu_running(gb):
        return ppu.line
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    if dot < DOT_LY:
        # A CGB that has changed speed can read as it changes, and sees the bits that both values have (lcd-align-ly).
        return ppu_previous_line(ppu) & (ppu.line if dot == DOT_LY - 1 else 0xFF)
    return 0 if ppu.line == LINES - 1 and dot >= DOT_LY + 4 + gb.s.cgb else ppu.line


cdef inline bint ppu_coincidence(Core* gb, int dot) noexcept nogil:
    """STAT's LY=LYC flag. On a DMG it drops while LY changes, though the interrupt line holds."""
    cdef Ppu* ppu = &gb.s.ppu
    if dot < DOT_COMPARE - 1 and ppu.line:
        return ppu.lyc == ppu.line - 1 and (gb.s.cgb or dot < DOT_LY)
    if ppu.line < LINES - 1:
        return ppu.lyc == ppu.line
    if dot < DOT_COMPARE_ZERO - 1:
        return ppu.lyc == ppu.line and (gb.s.cgb or dot <= DOT_LY + 4)
    return ppu.lyc == 0


cdef inline bint ppu_scan_unseen(Core* gb) noexcept nogil:
    """Mode 2 reads as mode 0 while the scan does not have OAM (lcdon_timing, dma_during_oam_scan_check_stat)."""
    return gb.s.ppu.first_line | gb.s.oam_dma.active


cdef inline u8 ppu_mode(Core* gb, int dot) noexcept nogil:
    """A CGB shows mode 1 a dot later (single_speed_ppu_sx_vblank), and in double speed mode 0 (AGE's stat-mode-ds)."""
    cdef Ppu* ppu = &gb.s.ppu
    if ppu.line >= HEIGHT:
        return ppu.line > HEIGHT or dot >= DOT_SCAN + gb.s.cgb
    if dot < DOT_SCAN:
        return ppu.line == 0 and (dot < DOT_LY or gb.s.cgb)
    if dot < DOT_DRAW + ppu_delay(ppu):
        return 0 if ppu_scan_unseen(gb) else 2
    return 3 if dot < ppu_hblank_dot(gb, dot) + gb.s.double_speed else 0


cdef inline u8 ppu_read_stat(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu_running(gb):
        return 0x80 | ppu.stat | ppu.coincidence << 2
    cdef int dot = ppu_catch_up(gb, gb.s.now)
    return 0x80 | ppu.stat | ppu_coincidence(gb, dot) << 2 | ppu_mode(gb, dot)


cdef inline int ppu_scan_pulse_dot(int line) noexcept nogil:
    """Mode 2's interrupt comes before the mode does, but not on line 0 (GBMicrotest's oam_int, AGE's stat-int)."""
    return DOT_LY if line else DOT_COMPARE


cdef inline bint ppu_lyc_source(Ppu* ppu, int dot) noexcept nogil:
    """Line 143's match ends just before VBlank, and so does not block its interrupt."""
    if dot < DOT_COMPARE:
        return ppu.lyc == ppu_previous_line(ppu) and (ppu.line != HEIGHT or dot < DOT_COMPARE - 1)
    return ppu.lyc == (0 if ppu.line == LINES - 1 and dot >= DOT_COMPARE_ZERO else ppu.line)


cdef inline u8 ppu_stat_sources(Core* gb, int dot) noexcept nogil:
    """The conditions that hold, as STAT's enable bits. The scan's is a pulse as a line begins, line 144 included."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 sources = STAT_LYC if ppu_lyc_source(ppu, dot) else 0
    if ppu.line >= HEIGHT:
        if ppu.line > HEIGHT or dot >= DOT_VBLANK:
            return sources | STAT_VBLANK
        return sources | STAT_HBLANK | (STAT_SCAN if dot >= DOT_LY else 0)
    if dot < ppu_scan_pulse_dot(ppu.line):
        return sources | (STAT_HBLANK if ppu.line else STAT_VBLANK)
    if dot <= DOT_COMPARE:
        return sources | STAT_SCAN
    return sources | STAT_HBLANK if dot > ppu_hblank_signal_dot(gb, dot) else sources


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
            time = ppu_next_hblank(gb, after, 1, True)
        if ppu.stat & STAT_VBLANK:
            time = min(time, ppu_next_time(ppu, after, HEIGHT, DOT_VBLANK))
        if ppu.stat & STAT_SCAN:
            line = ppu.line + (dot >= ppu_scan_pulse_dot(ppu.line))
            line = line if line <= HEIGHT else 0
            time = min(time, ppu_next_time(ppu, after, line, ppu_scan_pulse_dot(line)))
        if ppu.stat & STAT_LYC and ppu.lyc == 0:
            time = min(time, ppu_next_time(ppu, after, LINES - 1, DOT_COMPARE_ZERO))
        elif ppu.stat & STAT_LYC and ppu.lyc < LINES:
            time = min(time, ppu_next_time(ppu, after, ppu.lyc, DOT_COMPARE))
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


cdef inline bint ppu_rests(Core* gb) noexcept nogil:
    """A quick test that is true for most of the time in which VRAM and the palettes are free and no drawing is due."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef i64 dot = gb.s.now - ppu.line_start
    if dot < DOT_DRAW or not ppu.lcdc & LCDC_ON:
        return True
    return dot < LINE_DOTS and (ppu.line >= HEIGHT or (ppu.hblank != 0 and dot >= ppu.hblank + 4))


cdef bint ppu_vram_locked(Core* gb, bint write) noexcept nogil:
    """A DMG refuses reads an M-cycle before mode 3, and a CGB is late (AGE's vram-read, Gambatte's vram_m3)."""
    cdef int dot = ppu_visible_dot(gb)
    cdef int first = DOT_DRAW + ppu_delay(&gb.s.ppu)
    if gb.s.cgb and not gb.s.double_speed:
        first += 2 + gb.s.ppu.first_line
    elif not gb.s.cgb and not write and not gb.s.ppu.first_line:
        first -= 4
    return dot >= first and dot < ppu_hblank_dot(gb, dot) + gb.s.double_speed


cdef bint ppu_oam_locked(Core* gb, bint write) noexcept nogil:
    """From the change of LY to mode 0, give or take a dot (AGE's oam-read and oam-write)."""
    cdef int dot = ppu_visible_dot(gb)
    cdef int first = DOT_LY
    if gb.s.ppu.first_line:
        first = DOT_DRAW + (0 if write and gb.s.double_speed else FIRST_LINE_DELAY)
    elif write and gb.s.cgb:
        first -= gb.s.double_speed
    elif write:
        if DOT_DRAW - 4 <= dot < DOT_DRAW:  # a gap between the scan and mode 3 (lcdon_write_timing)
            return False
        first = DOT_SCAN
    return dot >= first and dot < ppu_hblank_dot(gb, dot) + (gb.s.double_speed if write else gb.s.cgb)


cdef bint ppu_colors_locked(Core* gb) noexcept nogil:
    """The palettes are in use for as long as mode 3, but an M-cycle later (Gambatte's cgbpal_m3)."""
    cdef int dot = ppu_visible_dot(gb)
    return dot >= DOT_DRAW + 3 + gb.s.ppu.first_line and dot < ppu_hblank_dot(gb, dot) + 4 - gb.s.double_speed
