# Mode 3 to the dot, for lines on which something changes meanwhile (Pan Docs, "Pixel FIFO"; Mealybug Tearoom).
#
# On each dot one pixel leaves the background queue and the fetcher takes a step, unless the window's start or an
# object holds them up. The line starts with eight pixels that are thrown away; `x` waits below -8 for SCX's low bits,
# then counts from -8 to 160.

cdef enum:
    X_START = -16


cdef inline void pipeline_clear(Pipeline* pipe) noexcept nogil:
    """In halves, as GCC clears a larger block with a string instruction that is slow to start."""
    cdef size_t half = sizeof(Pipeline) // 2
    memset(pipe, 0, half)
    memset(<u8*>pipe + half, 0, sizeof(Pipeline) - half)


cdef void pipeline_start(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    ppu_scan(gb, LINE_DOTS)
    pipe.dot = DOT_PIPELINE + ppu_delay(ppu)
    pipe.x = X_START
    pipe.queued = 8
    pipe.last_plane = ppu.last_plane
    window_begin_line(ppu)
    screen_hold(&gb.screen, ppu.line)
    if ppu_showing(gb) or gb.pyboy_frames:
        ppu_note_scroll(gb, ppu.line, ppu_scroll(ppu))


cdef void pipeline_finish(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef int shown = max(0, ppu.pipe.x)
    if ppu_showing(gb):
        if unlikely(shown < WIDTH):  # writes to SCX have held the pixels up until the line's end
            memset(&gb.screen.indices[ppu.line * WIDTH + shown], 0, WIDTH - shown)
        screen_paint(gb, ppu.line, &gb.screen.indices[ppu.line * WIDTH], NULL)
    window_end_line(gb)
    if ppu.pipe.tiles_switched:
        ppu.last_plane = ppu.pipe.last_plane
    ppu.hblank = ppu.pipe.dot
    pipeline_clear(&ppu.pipe)


cdef inline u64 pipeline_indices(Core* gb, u64 pixels) noexcept nogil:
    return pixels & EACH_BYTE * 63 if gb.s.cgb_mode else pixels_remap(pixels, gb.screen.remap)


cdef inline void pipeline_shade(Core* gb, const u8* pixels, u8* indices, int start, int end) noexcept nogil:
    """`pipeline_indices` for a stretch of pixels, and for a few past its end."""
    cdef int x
    if gb.s.cgb_mode or not tiles_shade(indices + start, pixels + start, end - start, gb.screen.remap):
        for x in range(start, end, 8):
            store64(indices + x, pipeline_indices(gb, load64(pixels + x)))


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
    cdef u8 pixels[WIDTH + LINE_MARGIN]
    fetcher_address_tile(gb, pipe.x - 7)
    if showing:
        ppu_draw_layer(gb, pixels, pipe.address & 0x400, pipe.row, pipe.address & 31, count)
        pipeline_shade(gb, pixels, pixels, 0, 8 * count)
        memcpy(target, pixels, 8 * count)
    if gb.s.cgb and not gb.s.ppu.lcdc & LCDC_LOW_TILES:
        fetcher_pass_tiles(gb, count)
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
            if left >= 24 and not pipe.owners | pipe.read_lost and gb.s.ppu.lcdc & LCDC_BACKGROUND:
                count = left & ~7
                pipeline_pass_tiles(gb, (count >> 3) - 1, showing)
            fetcher_run(gb, 0, 8)
        else:
            pipeline_shift(gb, count, showing)
            fetcher_run(gb, pipe.step, count)
        left -= count
    return dots - left


cdef inline int pipeline_soonest_end(Pipeline* pipe) noexcept nogil:
    return pipe.dot + WIDTH - max(0, pipe.x)


cdef void pipeline_run(Core* gb, int until) noexcept nogil:
    """Run the dots before `until`, or to the end of the line."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef bint showing = ppu_showing(gb)
    cdef bint last
    cdef int dots
    if gb.drawing.changes.count:
        changes_replay(gb)
    if not pipe.dot:
        pipeline_start(gb)
    if showing:
        gb.screen.sources[gb.s.ppu.line].stamp = 0
        gb.screen.blank = False
    if pipeline_fetching_object(pipe) and not gb.s.ppu.lcdc & LCDC_OBJECTS and not gb.s.cgb and pipe.dot < until:
        pipe.phase = PHASE_RESUME
    while pipe.dot < until:
        dots = 1
        last = pipe.x == WIDTH - 1
        if pipe.phase == PHASE_PIXELS and gb.s.ppu.window_reached | pipe.in_window and window_check(gb):
            pipe.phase = PHASE_RESUME
        elif pipeline_fetching_object(pipe) or pipeline_object_due(gb):
            pipe.phase = max(pipe.phase, <u8>PHASE_WAIT)
            dots = pipeline_fetch_object(gb, until - pipe.dot)
        elif pipe.queued:
            pipe.phase = PHASE_PIXELS
            dots = pipeline_flow(gb, pipeline_span(gb, until - pipe.dot), showing)
        else:
            pipe.phase = PHASE_PIXELS
            fetcher_run(gb, pipe.step, 1)
        pipe.dot += dots
        if pipe.x >= WIDTH or pipe.dot >= LINE_DOTS:
            pipeline_finish(gb)
            return
        if unlikely(last):
            gb.s.ppu.last_wait += dots
