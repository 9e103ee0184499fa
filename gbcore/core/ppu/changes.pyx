# Writes to the scroll and shade registers during mode 3 of a plain line. They do not change its length, so they are
# only listed, and the line is drawn in one pass when it ends. If the pipeline is needed after all, it replays them.
#
# A "turn" here is a dot on which a pixel leaves the queue, counted from 0. The fetcher begins a tile on every eighth.

cdef enum:
    SCROLL_SETTLED = -6  # from this x on, SCX's low bits no longer delay the line


cdef inline void changes_store(Core* gb, u8* target, u8 value) noexcept nogil:
    cdef size_t which = <size_t>target - <size_t>&gb.s.ppu.shades[0]
    target[0] = value
    if which < 3:
        screen_update_shades(gb, which)


cdef inline void changes_apply(Core* gb, Change* change, int x) noexcept nogil:
    changes_store(gb, change.target, change.value if x else change.at_first_pixel)


cdef inline int changes_fine(Core* gb) noexcept nogil:
    return gb.drawing.changes.scx & 7


cdef inline int changes_object_turn(Core* gb, u32 index) noexcept nogil:
    cdef int x = gb.s.ppu.pipe.xs[index]
    return x + changes_fine(gb) if x else 0


cdef inline int changes_hold(int turn, int held, int dots) noexcept nogil:
    """What is left of `turn` if turn `held` had to wait for some dots."""
    return min(turn, max(held, turn - dots))


cdef int changes_pixel_at(Core* gb, int dot) noexcept nogil:
    """The pipeline's x, had it run the dots before `dot`."""
    cdef int fine = changes_fine(gb), turn = dot - DOT_PIPELINE - ppu_delay(&gb.s.ppu), held
    cdef int window = window_plain_wx(&gb.s.ppu) + 1 + fine
    cdef u32 index
    for index in range(gb.drawing.held_objects):
        held = changes_object_turn(gb, index)
        if window <= held:
            turn, window = changes_hold(turn, window, WINDOW_DOTS), LINE_DOTS
        turn = changes_hold(turn, held, gb.drawing.object_dots[index])
    return changes_hold(turn, window, WINDOW_DOTS) - fine - 8


cdef bint changes_begin(Core* gb) noexcept nogil:
    cdef Changes* changes = &gb.drawing.changes
    if not ppu_line_is_plain(gb) or not ppu_predict_hblank(gb):
        return False
    changes.scx, changes.scy, changes.scrolled = gb.s.ppu.scx, gb.s.ppu.scy, False
    memcpy(changes.shades, gb.s.ppu.shades, 3)
    if ppu_showing(gb) or gb.pyboy_frames:
        ppu_note_scroll(gb, gb.s.ppu.line, ppu_scroll(&gb.s.ppu))
    return True


cdef inline bint changes_can_list(Core* gb, int dot, u8* target, u8 value) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef Changes* changes = &gb.drawing.changes
    if ppu.line >= HEIGHT or ppu.hblank or dot <= DOT_PIPELINE + ppu_delay(ppu):
        return False
    if not changes.count and not changes_begin(gb):
        return False
    if dot >= <int>gb.drawing.predicted_hblank or changes.count == MOST_CHANGES:
        return False
    return target != &ppu.scx or value & 7 == changes_fine(gb) or changes_pixel_at(gb, dot) >= SCROLL_SETTLED


cdef void changes_write(Core* gb, u8* target, u8 value, u8 at_first_pixel, int offset) noexcept nogil:
    """Write SCY, SCX, BGP, OBP0 or OBP1. If the line's first pixel is next, the value is `at_first_pixel`."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Changes* changes = &gb.drawing.changes
    cdef i64 time = ppu_reach(gb, offset)
    cdef int dot = ppu_catch_up(gb, time) if ppu_running(gb) else 0
    cdef Change change = Change(target, dot, value, at_first_pixel)
    if changes_can_list(gb, dot, target, value):
        changes.listed[changes.count] = change
        changes.count += 1
        changes.scrolled |= target == &ppu.scx or target == &ppu.scy
        changes_store(gb, target, value)
    else:
        ppu_sync(gb, time)
        changes_apply(gb, &change, ppu.pipe.x)


cdef u32 changes_undo(Core* gb) noexcept nogil:
    """Put the registers back as the line found them, and return the number of changes."""
    cdef Changes* changes = &gb.drawing.changes
    cdef u32 count = changes.count, which
    gb.s.ppu.scx, gb.s.ppu.scy, changes.count = changes.scx, changes.scy, 0
    for which in range(3):
        if gb.s.ppu.shades[which] != changes.shades[which]:
            changes_store(gb, &gb.s.ppu.shades[which], changes.shades[which])
    return count


cdef void changes_replay(Core* gb) noexcept nogil:
    cdef Change* listed = gb.drawing.changes.listed
    cdef u32 index
    for index in range(changes_undo(gb)):
        pipeline_run(gb, listed[index].dot)
        changes_apply(gb, &listed[index], gb.s.ppu.pipe.x)


cdef struct Scroll:
    Change* next
    int due  # its dot
    u32 x, row


cdef inline void changes_scroll_to(Core* gb, Scroll* scroll, int dot) noexcept nogil:
    """Move on to the scrolling that the fetcher sees on `dot`."""
    while unlikely(scroll.due <= dot):
        scroll.x = scroll.next.value if scroll.next.target == &gb.s.ppu.scx else scroll.x
        scroll.row = gb.s.ppu.line + scroll.next.value if scroll.next.target == &gb.s.ppu.scy else scroll.row
        scroll.next += 1
        scroll.due = scroll.next.dot


cdef inline int changes_next_held(Core* gb, u32 index) noexcept nogil:
    return changes_object_turn(gb, index) if index < gb.drawing.held_objects else LINE_DOTS


cdef inline void changes_draw_background(Core* gb, u8* pixels, bint cgb) noexcept nogil:
    """Fetch each tile with the scrolling of its own dots, as ppu/fetcher.pyx does. Objects delay only later ones."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Change* listed = gb.drawing.changes.listed
    cdef Scroll scroll = Scroll(listed, listed.dot, ppu.scx, ppu.line + ppu.scy)
    cdef int turn, start = DOT_PIPELINE + ppu_delay(ppu), fine = changes_fine(gb), held = changes_next_held(gb, 0)
    cdef u32 passed = 0, lcdc = ppu.lcdc, place, tile, attributes = 0, low
    for turn in range(0, WIDTH + 8, 8):
        while unlikely(held < turn):
            start += gb.drawing.object_dots[passed]
            passed += 1
            held = changes_next_held(gb, passed)
        changes_scroll_to(gb, &scroll, start + turn)
        place = (scroll.x + turn - fine + (not cgb and held != turn)) >> 3 & 31
        place |= pixels_map_address(lcdc & LCDC_BACKGROUND_MAP, scroll.row)
        tile = gb.s.vram[place]
        if cgb:
            attributes = fetcher_attributes(gb, place) & ppu_kept_attributes(lcdc)
        else:
            changes_scroll_to(gb, &scroll, start + turn + FETCH_LOW - 1)
        low = gb.s.vram[pixels_tile_address(lcdc, tile, attributes, scroll.row)]
        if not cgb:
            changes_scroll_to(gb, &scroll, start + turn + FETCH_HIGH - 1)
        place = pixels_tile_address(lcdc, tile, attributes, scroll.row) | 1
        store64(pixels + turn, pixels_background(low, gb.s.vram[place], attributes))


cdef void changes_draw_line(Core* gb, u32 wx) noexcept nogil:
    """Draw the line, and give each stretch of it the shades of its time."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Changes* changes = &gb.drawing.changes
    cdef LineSource* source = &gb.screen.sources[ppu.line]
    cdef u8 buffer[LINE_MARGIN + WIDTH + LINE_MARGIN]
    cdef u8 indices[WIDTH + LINE_MARGIN]
    cdef u8* pixels = &buffer[LINE_MARGIN]
    cdef u32 count = changes_undo(gb), index
    cdef int x = 0, end
    cdef Change* change
    changes.listed[count].dot = 2 * LINE_DOTS  # which ends the list
    if changes.scrolled and gb.s.cgb:
        changes_draw_background(gb, pixels - changes_fine(gb), True)
    elif changes.scrolled:
        changes_draw_background(gb, pixels - changes_fine(gb), False)
    ppu_list_objects(gb, source)
    source.stamp = 0
    ppu_compose_line(gb, source, pixels, wx, changes.scrolled)
    for index in range(count):
        change = &changes.listed[index]
        end = WIDTH
        if change.target != &ppu.scx and change.target != &ppu.scy:
            end = changes_pixel_at(gb, change.dot)
            pipeline_shade(gb, pixels, indices, x, end)
            x = max(x, end)
        changes_apply(gb, change, end)
    if x:
        pipeline_shade(gb, pixels, indices, x, WIDTH)
    screen_paint(gb, ppu.line, &indices[0] if x else pixels, NULL if x or gb.s.cgb_mode else &gb.screen.remap[0])
