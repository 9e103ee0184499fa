# The window: on which lines it shows, at which dot it starts, and what that costs (Pan Docs, "Window").
#
# When the pixel counter reaches WX, the queue is emptied and the pixels wait for the window's first tile.

cdef enum:
    WINDOW_DOTS = FETCH_DONE  # that wait, on a plain line (m3_window_timing)
    LAST_WX = 166
    NO_WINDOW = 0xFF


cdef inline void window_check_line(Core* gb, int dot) noexcept nogil:
    """WY is compared all the time, so call this before the line is drawn, and on both sides of a change.

    For the first dots of a line the comparison is still with the line before (Gambatte's late_wy and late_enable).
    """
    cdef Ppu* ppu = &gb.s.ppu
    cdef int lag = DOT_LY - 1 << gb.s.double_speed if ppu.line else DOT_SCAN + 4 * gb.s.cgb + gb.s.double_speed
    if ppu.line - (dot < lag) == ppu.wy and ppu.lcdc & LCDC_WINDOW:
        ppu.window_reached = True


cdef inline bint window_is_plain(Core* gb) noexcept nogil:
    """Whether none of the quirks below can show on a line with no writes."""
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu.window_reached or ppu.wx > LAST_WX:
        return True
    if ppu.lcdc & LCDC_WINDOW:
        return not (ppu.wx == 0 and ppu.scx & 7) and (ppu.wx < LAST_WX or gb.s.cgb)
    return gb.s.cgb or (ppu.wx + ppu.scx) & 7 != 7


cdef inline u32 window_plain_wx(Ppu* ppu) noexcept nogil:
    return ppu.wx if ppu.window_reached and ppu.lcdc & LCDC_WINDOW and ppu.wx <= LAST_WX else NO_WINDOW


cdef inline u32 window_plain_last_wait(Ppu* ppu) noexcept nogil:
    """How long a plain line's last pixel waits for the window."""
    return WINDOW_DOTS if window_plain_wx(ppu) == LAST_WX else 0


cdef inline void window_begin_line(Ppu* ppu) noexcept nogil:
    if ppu.window_carried:
        ppu.window_carried = False
        ppu.window_row += 1
        ppu.pipe.in_window = ppu.pipe.window_column = 1


cdef inline void window_end_line(Core* gb) noexcept nogil:
    """A DMG matches WX=166 too late for this line, and shows the window over all of the next."""
    cdef Ppu* ppu = &gb.s.ppu
    ppu.window_carried = not gb.s.cgb and window_plain_wx(ppu) == LAST_WX
    if ppu.window_carried and not ppu.pipe.in_window:
        ppu.window_row += 1


cdef inline bint window_check(Core* gb) noexcept nogil:
    """Start the window if it is due at this x. True if that takes a dot of its own."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef int wx = ppu.wx, x = pipe.x
    if pipe.in_window:
        if wx == x + 7 and not pipe.window_fresh:
            window_match_again(gb)
        return False
    if not ppu.window_reached or not ppu.lcdc & LCDC_WINDOW:
        return False
    if wx == 0:
        if x > -7 or (x == X_START and not ppu.scx & 7):
            return False
    elif wx > (LAST_WX if gb.s.cgb else LAST_WX - 1):
        return False
    elif wx != x + 7 and (wx != x + 6 or gb.s.cgb or gb.drawing.wx_changing):
        return False  # on a DMG the match lasts a second dot (m3_lcdc_win_en_change_multiple_wx)
    ppu.window_row += 1
    pipe.in_window = pipe.window_fresh = True
    pipe.window_column = pipe.queued = pipe.step = 0
    if wx or not ppu.scx & 7:
        return False
    pipe.window_column = gb.s.cgb  # which skips the first tile (DocBoy's window_wx0_scx)
    return True


cdef inline void window_match_again(Core* gb) noexcept nogil:
    """As a tile begins this slips in a blank pixel (m3_wx_4_change). Later it costs a CGB a read (change_wx_glitch)."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    if not pipe.step and pipe.queued == 8:
        pipe.extra_pixel = True
    elif gb.s.cgb and gb.s.ppu.wx and pipe.step in (FETCH_TILE, FETCH_LOW):
        pipe.read_lost = True


cdef inline bint window_leaves_gap(Core* gb) noexcept nogil:
    """On a DMG, a disabled window that would start on a tile's edge leaves a gap of one pixel."""
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu.window_reached or ppu.lcdc & LCDC_WINDOW or gb.s.cgb or ppu.pipe.no_gap:
        return False
    return ppu.wx == max(0, ppu.pipe.x + 7)


cdef void window_switch_off_cgb(Core* gb) noexcept nogil:
    """Call just before LCDC changes. The pixels stop waiting at once (DocBoy's m3_lcdc_win_en_change_multiple_wx).

    If the window starts on that very dot they never wait, and the rest of the tile is what the fetcher had latched.
    """
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u8 queued = pipe.queued, step = pipe.step
    if pipe.window_fresh:
        if not queued:
            fetcher_cut_short(gb)
    elif pipe.dot and pipe.phase == PHASE_PIXELS and not pipe.in_window:
        window_check(gb)
        if not pipe.window_fresh:
            return
        pipe.in_window = pipe.window_fresh = False
        if FETCH_TILE < step < FETCH_DONE:
            pipe.high = pipe.low if step == FETCH_HIGH else pipe.tile
        if step == FETCH_LOW:
            pipe.low = pipe.tile
        fetcher_refill(pipe)
        pipe.queued = max(1, queued & 7)
