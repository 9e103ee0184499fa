# Mode 3 to the dot, for lines on which something changes meanwhile (Pan Docs, "Pixel FIFO"; Mealybug Tearoom).
#
# On each dot one pixel leaves the background queue and the fetcher takes one of its six steps: an address, then a
# read, for the tile and for each bit plane. It refills the queue when that is empty. The line starts with eight
# pixels that are thrown away; `x` waits below -8 for SCX's low bits, then counts from -8 to 160.

cdef enum:
    X_START = -16
    FETCH_DONE = 6

# Where the pipeline is in a dot's work. An object holds up the pixels from PHASE_WAIT to PHASE_HIGH.
cdef enum:
    PHASE_PIXELS
    PHASE_RESUME  # the window has been checked at this x
    PHASE_WAIT
    PHASE_OAM
    PHASE_OAM_READ
    PHASE_LOW
    PHASE_LOW_READ
    PHASE_HIGH


cdef inline bint pipeline_fetching_object(Pipeline* pipe) noexcept nogil:
    return pipe.phase >= PHASE_WAIT


cdef void pipeline_start(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    ppu_scan(gb, LINE_DOTS)
    pipe.dot = DOT_PIPELINE + ppu_delay(ppu)
    pipe.x = X_START
    pipe.queued = 8
    if ppu.window_carried:
        ppu.window_carried = False
        ppu.window_row += 1
        pipe.in_window = pipe.window_column = 1
    screen_hold(&gb.screen, ppu.line)
    if ppu_showing(gb) or gb.pyboy_frames:
        ppu_note_scroll(gb)


cdef void pipeline_finish(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if ppu_showing(gb):
        screen_paint(gb, ppu.line, &gb.screen.indices[ppu.line * WIDTH], NULL)
    # A DMG matches WX=166 too late for this line, and shows the window over all of the next (Pan Docs, "Window").
    ppu.window_carried = not gb.s.cgb and ppu.window_reached and ppu.lcdc & LCDC_WINDOW and ppu.wx == 166
    if ppu.window_carried and not ppu.pipe.in_window:
        ppu.window_row += 1
    ppu.hblank = ppu.pipe.dot
    memset(&ppu.pipe, 0, sizeof(Pipeline))


cdef inline u32 pipeline_row(Ppu* ppu) noexcept nogil:
    return (ppu.window_row - 1 if ppu.pipe.in_window else ppu.line + ppu.scy) & 0xFF


cdef inline void pipeline_address_tile(Core* gb, int x) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef u32 column
    if not ppu.lcdc & LCDC_WINDOW:
        pipe.in_window = False
    if pipe.in_window:
        column = pipe.window_column
    elif x < -8:
        column = ppu.scx >> 3
    else:
        column = (ppu.scx + x + 8 - (0 if pipeline_fetching_object(pipe) else gb.s.cgb)) >> 3
    pipe.row = pipeline_row(ppu)
    cdef u32 high_map = ppu.lcdc & (LCDC_WINDOW_MAP if pipe.in_window else LCDC_BACKGROUND_MAP)
    pipe.address = pixels_map_address(high_map, pipe.row) | column & 31


cdef inline void pipeline_address_plane(Core* gb, u32 plane) noexcept nogil:
    """A DMG reads SCY again for each plane (m3_scy_change)."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 row = ppu.pipe.row if gb.s.cgb else pipeline_row(ppu)
    ppu.pipe.address = pixels_tile_address(ppu.lcdc, ppu.pipe.tile, ppu.pipe.attributes, row) | plane


cdef inline u8 pipeline_read_plane(Core* gb) noexcept nogil:
    """A CGB that changes tile sets during the read gets the tile's number, or the last high plane it read."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    if unlikely(gb.drawing.tile_select_changing):
        if gb.s.ppu.lcdc & LCDC_LOW_TILES:
            return pipe.last_plane
        pipe.last_plane = gb.s.vram[pipe.address]
        if pipe.tile < 0x80:
            return pipe.tile
    return gb.s.vram[pipe.address]


cdef inline void pipeline_fetch(Core* gb, u32 step, u32 dots) noexcept nogil:
    """The fetcher's part, from `step`, in the last `dots` dots. If those are several, a pixel left in each."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef u32 steps = ((1 << dots) - 1) << step
    if steps & 1:
        pipeline_address_tile(gb, pipe.x + 1 - <int>dots)
    if steps & 2:
        pipe.tile = gb.s.vram[pipe.address]
        pipe.attributes = gb.s.vram[pipe.address | 0x2000] if gb.s.cgb_mode else 0
    if steps & 4:
        pipeline_address_plane(gb, 0)
    if steps & 8:
        pipe.low = pipeline_read_plane(gb)
    if steps & 16:
        pipeline_address_plane(gb, 1)
    if steps & 32:
        pipe.high = pipeline_read_plane(gb)
        if ppu.lcdc & LCDC_LOW_TILES:
            pipe.last_plane = pipe.high
        pipe.window_column += pipe.in_window
    pipe.step = min(<u32>FETCH_DONE, step + dots)
    if pipe.step < FETCH_DONE or pipe.queued:
        return
    if ppu.window_reached and not ppu.lcdc & LCDC_WINDOW and not gb.s.cgb and not pipe.no_gap:
        # A disabled window that would start on a tile's edge leaves a gap of one pixel (Pan Docs, "Window").
        if ppu.wx == max(0, pipe.x + 7):
            pipe.background = 0
            pipe.queued = 1
            return
    pipe.background = pixels_background(pipe.low, pipe.high, pipe.attributes)
    pipe.queued = 8
    pipe.step = 0


cdef inline bint pipeline_check_window(Core* gb) noexcept nogil:
    """Start the window if it is due at this x. True if that takes a dot of its own."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef int wx = ppu.wx, x = pipe.x
    if pipe.in_window:
        # A second match, just as a tile begins, slips in a blank pixel (m3_wx_4_change).
        if wx == x + 7 and not pipe.window_fresh and not pipe.step and pipe.queued == 8:
            pipe.extra_pixel = True
        return False
    if not ppu.window_reached or not ppu.lcdc & LCDC_WINDOW:
        return False
    if wx == 0:
        if x > -7 or (x == X_START and not ppu.scx & 7):
            return False
    elif wx > (166 if gb.s.cgb else 165):
        return False
    elif wx != x + 7 and (wx != x + 6 or gb.s.cgb or gb.drawing.wx_changing):
        return False  # on a DMG the match lasts a second dot (m3_lcdc_win_en_change_multiple_wx)
    ppu.window_row += 1
    pipe.in_window = pipe.window_fresh = True
    pipe.window_column = pipe.queued = pipe.step = 0
    return wx == 0 and ppu.scx & 7


cdef inline bint pipeline_object_due(Core* gb) noexcept nogil:
    """A CGB fetches objects even when they are switched off."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int x = max(0, pipe.x + 8)
    while pipe.next < pipe.count and pipe.xs[pipe.next] < x:
        pipe.next += 1
    return pipe.next < pipe.count and pipe.xs[pipe.next] == x and (gb.s.ppu.lcdc & LCDC_OBJECTS or gb.s.cgb)


cdef void pipeline_read_oam(Core* gb, int dot) noexcept nogil:
    """During OAM DMA the PPU gets the word being written instead (strikethrough)."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u32 offset = 4 * pipe.slots[pipe.next] + 2
    cdef i64 time = gb.s.ppu.line_start + dot
    if gb.s.oam_dma.active:
        oam_dma_copy(gb, time + gb.cycle)
        offset = min(<u32>159, oam_dma_index(gb, time + gb.cycle)) & 0xFE
    pipe.object_tile = gb.s.oam[offset]
    pipe.object_attributes = gb.s.oam[offset + 1]


cdef inline u8 pipeline_read_object(Core* gb, u32 plane) noexcept nogil:
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    return gb.s.vram[ppu_object_address(gb, pipe.ys[pipe.next], pipe.object_tile, pipe.object_attributes) | plane]


cdef void pipeline_queue_object(Core* gb) noexcept nogil:
    """`owners` holds 64 less the OAM slot of each queued pixel, or 0 where there is none."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    pipe.last_plane = pipeline_read_object(gb, 1)
    cdef u64 pixels = pixels_object(gb, pipe.object_low, pipe.last_plane, pipe.object_attributes)
    cdef u64 owner = EACH_BYTE * (64 - pipe.slots[pipe.next])
    cdef u64 taken = pixels_opaque(pipe.objects)
    if pixels_ordered_by_slot(gb):
        taken = ((pipe.owners | EACH_BYTE << 7) - owner) >> 7 & EACH_BYTE
    cdef u64 wins = pixels_opaque(pixels) & ~taken
    pipe.objects = pixels_choose(wins, pixels, pipe.objects)
    pipe.owners = pixels_choose(wins, owner, pipe.owners)
    pipe.next += 1


cdef int pipeline_fetch_object(Core* gb, int most) noexcept nogil:
    """Work on the object that is due for at most that many dots, and return how many were used."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int dots = 0
    cdef bint ready
    while pipe.phase == PHASE_WAIT and dots < most:
        ready = pipe.step >= FETCH_DONE - 1 and pipe.queued
        pipeline_fetch(gb, pipe.step, 1)
        pipe.phase += ready
        dots += 1
    cdef int count = min(most - dots, PHASE_HIGH + 1 - pipe.phase)
    cdef u32 phases = ((1 << count) - 1) << pipe.phase
    if phases >> PHASE_OAM & 1:
        pipeline_read_oam(gb, pipe.dot + dots)
    if phases >> PHASE_LOW & 1:
        pipe.object_low = pipeline_read_object(gb, 0)
    pipe.phase += count
    if pipe.phase > PHASE_HIGH:
        pipeline_queue_object(gb)
        pipe.phase = PHASE_RESUME
    return dots + count


cdef inline u64 pipeline_indices(Core* gb, u64 pixels) noexcept nogil:
    return pixels & EACH_BYTE * 63 if gb.s.cgb_mode else pixels_remap(pixels, gb.screen.remap)


cdef inline void pipeline_show(Core* gb, u64 pixels, u32 count) noexcept nogil:
    """Put the next pixels in the picture. All eight are stored, and the next call overwrites those past `count`."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u64 objects = ppu.pipe.objects if ppu.lcdc & LCDC_OBJECTS else 0
    cdef u8* target = &gb.screen.indices[ppu.line * WIDTH + ppu.pipe.x]
    if unlikely(not ppu.lcdc & LCDC_BACKGROUND):
        pixels = pixels_without_priority(pixels) if gb.s.cgb_mode else 0
        objects = pixels_without_priority(objects)
    if objects:
        pixels = pixels_mix(pixels, objects)
    pixels = pipeline_indices(gb, pixels)
    if unlikely(ppu.pipe.x > WIDTH - 8):
        pixels = pixels_choose(EACH_BYTE >> 8 * (8 - count), pixels, load64(target))
    store64(target, pixels)


cdef inline void pipeline_shift(Core* gb, u32 count, bint showing) noexcept nogil:
    """Let `count` pixels, at most eight, leave the queues."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u64 background = 0
    cdef int fine = gb.s.ppu.scx & 7
    if pipe.extra_pixel:
        pipe.extra_pixel = False
    else:
        background = pipe.background
        pipe.background = background >> 4 * count >> 4 * count
        pipe.queued -= count
    if pipe.x >= 0:
        if showing:
            pipeline_show(gb, background, count)
    elif pipe.x < -8:
        if pipe.x & 7 == fine or (pipe.window_fresh and pipe.x & 7 == 6 and fine == 7):
            pipe.x = -8
        elif pipe.x == -9:
            pipe.x = X_START - 1
    if pipe.owners:
        pipe.objects = pipe.objects >> 4 * count >> 4 * count
        pipe.owners = pipe.owners >> 4 * count >> 4 * count
    pipe.x += count
    pipe.window_fresh = False


cdef inline int pipeline_span(Core* gb, int dots) noexcept nogil:
    """How many pixels can leave with no checks: up to the next object, window match or edge of the picture."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int x = pipe.x
    if x < -8 or pipe.extra_pixel or not gb.fast_paths & FAST_LINES:
        return 1
    dots = min(dots, (0 if x < 0 else WIDTH) - x)
    if pipe.next < pipe.count:
        dots = min(dots, pipe.xs[pipe.next] - 8 - x)
    if gb.s.ppu.window_reached | pipe.in_window and gb.s.ppu.wx - 7 >= x:
        dots = min(dots, gb.s.ppu.wx - 7 - x)
    return max(1, dots)


cdef void pipeline_pass_tiles(Core* gb, u32 count, bint showing) noexcept nogil:
    """With both queues just emptied, put tiles straight in the picture, as a plain line does."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u8* target = &gb.screen.indices[gb.s.ppu.line * WIDTH + pipe.x]
    cdef u32 tile
    pipeline_address_tile(gb, pipe.x - 7)
    if showing:
        ppu_draw_tiles(gb, target, pipe.address & 0x400, pipe.row, pipe.address, count)
        for tile in range(count):
            store64(target + 8 * tile, pipeline_indices(gb, load64(target + 8 * tile)))
    pipe.x += 8 * count
    pipe.window_column += count * pipe.in_window


cdef inline int pipeline_flow(Core* gb, int dots, bint showing) noexcept nogil:
    """Run up to `dots` dots on each of which a pixel leaves, and return how many that was."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int left = dots, count
    while left and pipe.queued:
        count = min(left, <int>pipe.queued)
        if count == 8 and not pipe.step:  # a whole tile, for which the compiler drops every test of the step
            pipeline_shift(gb, 8, showing)
            if left >= 24 and not pipe.owners and gb.s.ppu.lcdc & LCDC_BACKGROUND:
                count = left & ~7
                pipeline_pass_tiles(gb, (count >> 3) - 1, showing)
            pipeline_fetch(gb, 0, 8)
        else:
            pipeline_shift(gb, count, showing)
            pipeline_fetch(gb, pipe.step, count)
        left -= count
    return dots - left


cdef void pipeline_run(Core* gb, int until) noexcept nogil:
    """Run the dots before `until`, or to the end of the line."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef bint showing = ppu_showing(gb)
    cdef int dots
    if not pipe.dot:
        pipeline_start(gb)
    if showing:
        gb.screen.sources[gb.s.ppu.line].stamp = 0
        gb.screen.blank = False
    if pipeline_fetching_object(pipe) and not gb.s.ppu.lcdc & LCDC_OBJECTS and not gb.s.cgb and pipe.dot < until:
        pipe.phase = PHASE_RESUME
    while pipe.dot < until:
        dots = 1
        if pipe.phase == PHASE_PIXELS and gb.s.ppu.window_reached | pipe.in_window and pipeline_check_window(gb):
            pipe.phase = PHASE_RESUME
        elif pipeline_fetching_object(pipe) or pipeline_object_due(gb):
            pipe.phase = max(pipe.phase, <u8>PHASE_WAIT)
            dots = pipeline_fetch_object(gb, until - pipe.dot)
        elif pipe.queued:
            pipe.phase = PHASE_PIXELS
            dots = pipeline_flow(gb, pipeline_span(gb, until - pipe.dot), showing)
        else:
            pipe.phase = PHASE_PIXELS
            pipeline_fetch(gb, pipe.step, 1)
        pipe.dot += dots
        if pipe.x >= WIDTH or pipe.dot >= LINE_DOTS:
            pipeline_finish(gb)
            return


cdef inline bint pipeline_began_read(Pipeline* pipe) noexcept nogil:
    """Whether a read of VRAM, which takes two dots, began on the last one."""
    return pipe.step & 1 != 0 or pipe.phase == PHASE_LOW_READ or (pipe.phase == PHASE_RESUME and pipe.next != 0)
