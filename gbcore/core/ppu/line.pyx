# A plain line, on which nothing changes during mode 3: its length is a sum, and it is drawn in one pass or kept
# from the last picture. The result is that of ppu/pipeline.pyx, which takes every other line.

cdef inline bint ppu_line_is_plain(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    if gb.drawing.changes.count:  # which are listed on plain lines only
        return True
    window_check_line(gb, LINE_DOTS)
    if ppu.pipe.dot or ppu.window_carried or gb.s.oam_dma.active or not gb.fast_paths & FAST_LINES:
        return False
    return window_is_plain(gb)


cdef int ppu_plain_hblank_dot(Core* gb) noexcept nogil:
    """Pan Docs, "Mode 3 length": each object takes six dots, once the tile under its left edge has been fetched.

    0 if the last pixel has to wait for an object, which is left to the pipeline.
    """
    cdef Ppu* ppu = &gb.s.ppu
    cdef int wx = window_plain_wx(ppu)
    cdef int dot = DOT_HBLANK + ppu_delay(ppu) + (ppu.scx & 7) + (0 if wx == NO_WINDOW else WINDOW_DOTS)
    cdef int index, x, place, fetched = -1
    gb.drawing.held_objects = 0
    if not ppu.lcdc & LCDC_OBJECTS and not gb.s.cgb:
        return dot
    ppu_scan(gb, LINE_DOTS)
    for index in range(ppu.pipe.count):
        x = ppu.pipe.xs[index]
        if x >= WIDTH + 7:
            return 0 if x == WIDTH + 7 else dot
        place = 256 + x - 1 - wx if x > wx else x + (ppu.scx & 7) if x else 0
        gb.drawing.object_dots[index] = 6 if place >> 3 == fetched else 11 - min(5, place & 7)
        gb.drawing.held_objects = index + 1
        dot += gb.drawing.object_dots[index]
        fetched = place >> 3
    return dot


cdef inline u32 ppu_predict_hblank(Core* gb) noexcept nogil:
    if not gb.drawing.predicted_hblank:
        gb.drawing.predicted_hblank = ppu_plain_hblank_dot(gb)
    return gb.drawing.predicted_hblank


cdef inline u32 ppu_finish_plain_lines(Core* gb, u32 most) noexcept nogil:
    """Finish this line, and with it those after it that are sure to be plain in the same way. Returns how many."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 wx = window_plain_wx(ppu), first = ppu.line, line, scroll
    cdef u32 end = first + 1 if ppu.pipe.scanned | gb.drawing.changes.count else min(first + most, <u32>HEIGHT)
    if first < ppu.wy and not ppu.window_reached:
        end = min(end, <u32>ppu.wy)
    cdef u8 window_row = ppu.window_row + (end - first) * (wx != NO_WINDOW)
    if gb.drawing.changes.count:
        if ppu_showing(gb):
            changes_draw_line(gb, wx)
        gb.drawing.changes.count = 0
    elif ppu_showing(gb):
        ppu_show_plain_lines(gb, wx, end)
    elif gb.pyboy_frames:  # PyBoy's game area follows the scrolling with no picture too
        scroll = ppu_scroll(ppu)
        for line in range(first, end):
            ppu_note_scroll(gb, line, scroll)
    ppu.line, ppu.window_row = first, window_row
    if ppu.pipe.scanned:
        pipeline_clear(&ppu.pipe)
    return end - first


cdef inline u32 ppu_scroll(Ppu* ppu) noexcept nogil:
    return ppu.scx | ppu.scy << 8 | ppu.wx << 16 | <u32>ppu.wy << 24


cdef inline void ppu_note_scroll(Core* gb, u32 line, u32 scroll) noexcept nogil:
    memcpy(&gb.screen.scroll[4 * <size_t>line], &scroll, 4)


cdef void ppu_show_plain_lines(Core* gb, u32 wx, u32 end) noexcept nogil:
    """This moves the PPU's line and window row along, and the caller sets them right."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u64 registers = (
        ppu.lcdc | ppu.scx << 8 | ppu.scy << 16 | <u64>wx << 24
        | <u64>ppu.shades[0] << 32 | <u64>ppu.shades[1] << 40 | <u64>ppu.shades[2] << 48
    )
    cdef u64 next_row = <u64>(wx != NO_WINDOW) << 56, stamp = gb.screen.stamp
    cdef u64 oldest = gb.screen.colors_stamp if gb.fast_paths & FAST_REUSE else <u64>NEVER
    cdef LineSource* source
    cdef u32 line, scroll = ppu_scroll(ppu)
    cdef bint same, scanned = ppu.pipe.count
    registers += next_row * ppu.window_row
    for line in range(ppu.line, end):
        source = &gb.screen.sources[line]
        same = source.registers == registers and source.stamp >= oldest
        ppu.line, ppu.window_row = line, registers >> 56
        if source.count | scanned | ppu_objects_on_line(gb):
            same &= ppu_list_objects(gb, source)
        if not (same and (source.stamp == stamp or ppu_vram_kept(gb, source, wx))):
            source.registers = registers
            ppu_draw_line(gb, source, wx)
        source.stamp = stamp
        ppu_note_scroll(gb, line, scroll)
        registers += next_row


cdef bint ppu_list_objects(Core* gb, LineSource* source) noexcept nogil:
    """Note the line's objects, in the order of OAM. True if they are those that it was last drawn with."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u32 count = 0, changed = 0, entry, index, slot
    cdef u64 found = 0
    cdef u32 positions[40]
    cdef bint scanned = pipe.scanned
    if gb.s.ppu.lcdc & LCDC_OBJECTS and scanned:
        ppu_scan(gb, LINE_DOTS)
        for index in range(pipe.count):
            found |= <u64>1 << pipe.slots[index]
            positions[pipe.slots[index]] = pipe.ys[index] | pipe.xs[index] << 8
    elif gb.s.ppu.lcdc & LCDC_OBJECTS:
        found = ppu_objects_on_line(gb)
    while found and count < 10:
        slot = lowest_bit(found)
        found &= found - 1
        entry = load32(&gb.s.oam[4 * slot])
        if scanned:
            entry = entry >> 16 << 16 | positions[slot]
        changed |= entry ^ source.objects[count]
        source.objects[count] = entry
        count += 1
    changed |= count ^ source.count
    source.count = count
    return not changed


cdef inline u32 ppu_entry_address(Core* gb, u32 entry) noexcept nogil:
    return ppu_object_address(gb, entry & 0xFF, entry >> 16 & 0xFF, entry >> 24)


cdef u64 ppu_newest_tile(Core* gb, u32 row, u32 column) noexcept nogil:
    cdef u32 index, place
    cdef u32 lcdc = gb.s.ppu.lcdc, kept = ATTRIBUTE_BANK if gb.s.cgb_mode else 0
    cdef u64 newest = 0
    for index in range(21):
        place = row + (column + index & 31)
        place = pixels_tile_address(lcdc, gb.s.vram[place], gb.s.vram[place | 0x2000] & kept, 0)
        newest = max(newest, gb.screen.tile_stamps[place >> 4])
    return newest


cdef inline bint ppu_map_row_kept(Core* gb, u64 stamp, MapRow* known, u32 row, u32 column) noexcept nogil:
    if gb.screen.map_stamps[row >> 5 & 63] > stamp:
        return False
    if gb.screen.tiles_stamp <= stamp:
        return True
    cdef u32 place = row | column | (gb.s.ppu.lcdc & LCDC_LOW_TILES) << 16
    if known.place != place or known.stamp != gb.screen.stamp:
        known[0] = MapRow(place, gb.screen.stamp, ppu_newest_tile(gb, row, column))
    return known.newest <= stamp


cdef inline bint ppu_vram_kept(Core* gb, LineSource* source, u32 wx) noexcept nogil:
    """Whether the parts of VRAM that this line shows are as they were when it was drawn."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 index, row = pixels_map_address(ppu.lcdc & LCDC_BACKGROUND_MAP, ppu.line + ppu.scy)
    for index in range(source.count if gb.screen.tiles_stamp > source.stamp else 0):
        if gb.screen.tile_stamps[ppu_entry_address(gb, source.objects[index]) >> 4] > source.stamp:
            return False
    if wx > 7 and not ppu_map_row_kept(gb, source.stamp, &gb.screen.rows[0], row, ppu.scx >> 3):
        return False
    row = pixels_map_address(ppu.lcdc & LCDC_WINDOW_MAP, ppu.window_row)
    return wx == NO_WINDOW or ppu_map_row_kept(gb, source.stamp, &gb.screen.rows[1], row, 0)
