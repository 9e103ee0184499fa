# A plain line, on which nothing changes during mode 3: its length is a sum, and it is drawn in one pass or kept
# from the last picture. The result is that of ppu/pipeline.pyx, which takes every other line.

cdef enum:
    LINE_MARGIN = 16


cdef inline bint ppu_line_is_plain(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    window_check_line(gb, LINE_DOTS)
    if ppu.pipe.dot or ppu.window_carried or gb.s.oam_dma.active or not gb.fast_paths & FAST_LINES:
        return False
    return window_is_plain(gb)


cdef int ppu_plain_hblank_dot(Core* gb) noexcept nogil:
    """Pan Docs, "Mode 3 length": each object takes six dots, once the tile under its left edge has been fetched.

    0 if the last pixel has to wait, which is left to the pipeline.
    """
    cdef Ppu* ppu = &gb.s.ppu
    cdef int wx = window_plain_wx(ppu)
    cdef int dot = DOT_HBLANK + ppu_delay(ppu) + (ppu.scx & 7) + (0 if wx == NO_WINDOW else WINDOW_DOTS)
    cdef int index, x, place, fetched = -1
    if wx == LAST_WX:
        return 0
    if not ppu.lcdc & LCDC_OBJECTS and not gb.s.cgb:
        return dot
    ppu_scan(gb, LINE_DOTS)
    for index in range(ppu.pipe.count):
        x = ppu.pipe.xs[index]
        if x >= WIDTH + 7:
            return 0 if x == WIDTH + 7 else dot
        place = 256 + x - 1 - wx if x > wx else x + (ppu.scx & 7) if x else 0
        dot += 6 if place >> 3 == fetched else 11 - min(5, place & 7)
        fetched = place >> 3
    return dot


cdef inline void ppu_finish_plain_line(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 wx = window_plain_wx(ppu)
    if ppu_showing(gb):
        ppu_show_plain_line(gb, wx)
    elif gb.pyboy_frames:  # PyBoy's game area follows the scrolling with no picture too
        ppu_note_scroll(gb)
    ppu.window_row += wx != NO_WINDOW
    if ppu.pipe.scanned:
        memset(&ppu.pipe, 0, sizeof(Pipeline))


cdef inline void ppu_note_scroll(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 scroll = ppu.scx | ppu.scy << 8 | ppu.wx << 16 | <u32>ppu.wy << 24
    memcpy(&gb.screen.scroll[4 * ppu.line], &scroll, 4)


cdef inline void ppu_show_plain_line(Core* gb, u32 wx) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef LineSource* source = &gb.screen.sources[ppu.line]
    cdef u64 registers = (
        ppu.lcdc | ppu.scx << 8 | ppu.scy << 16 | <u64>wx << 24 | <u64>(0 if wx == NO_WINDOW else ppu.window_row) << 32
        | <u64>ppu.shades[0] << 40 | <u64>ppu.shades[1] << 48 | <u64>ppu.shades[2] << 56
    )
    cdef bint same = source.registers == registers and source.stamp >= gb.screen.colors_stamp
    if source.count or ppu.pipe.count or ppu_objects_on_line(gb):
        same &= ppu_list_objects(gb, source)
    if not (same and gb.fast_paths & FAST_REUSE and (source.stamp == gb.screen.stamp or ppu_vram_kept(gb, source, wx))):
        source.registers = registers
        ppu_draw_line(gb, source, wx)
    source.stamp = gb.screen.stamp
    ppu_note_scroll(gb)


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


cdef inline bint ppu_map_row_kept(Core* gb, u64 stamp, u32 row, u32 column) noexcept nogil:
    cdef u32 index, place, attributes
    cdef u64 newest = gb.screen.map_stamps[row >> 5 & 63]
    if newest <= stamp < gb.screen.tiles_stamp:
        for index in range(21):
            place = row + (column + index & 31)
            attributes = gb.s.vram[0x2000 + place] if gb.s.cgb_mode else 0
            place = pixels_tile_address(gb.s.ppu.lcdc, gb.s.vram[place], attributes, 0)
            newest = max(newest, gb.screen.tile_stamps[place >> 4])
    return newest <= stamp


cdef bint ppu_vram_kept(Core* gb, LineSource* source, u32 wx) noexcept nogil:
    """Whether the parts of VRAM that this line shows are as they were when it was drawn."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 index
    for index in range(source.count):
        if gb.screen.tile_stamps[ppu_entry_address(gb, source.objects[index]) >> 4] > source.stamp:
            return False
    if wx > 7 and not ppu_map_row_kept(
        gb, source.stamp, pixels_map_address(ppu.lcdc & LCDC_BACKGROUND_MAP, ppu.line + ppu.scy), ppu.scx >> 3
    ):
        return False
    return wx == NO_WINDOW or ppu_map_row_kept(
        gb, source.stamp, pixels_map_address(ppu.lcdc & LCDC_WINDOW_MAP, ppu.window_row), 0
    )


cdef inline void ppu_draw_tiles(Core* gb, u8* target, bint high_map, u32 y, u32 column, u32 count) noexcept nogil:
    cdef const u8* vram = gb.s.vram
    cdef const u8* row = vram + pixels_map_address(high_map, y)
    cdef u32 lcdc = gb.s.ppu.lcdc, index, attributes
    cdef u32 kept = 0xFF if lcdc & LCDC_BACKGROUND else 0xFF ^ ATTRIBUTE_PRIORITY
    cdef const u8* planes
    if gb.s.cgb_mode:
        for index in range(count):
            attributes = row[0x2000 + (column + index & 31)] & kept
            planes = vram + pixels_tile_address(lcdc, row[column + index & 31], attributes, y)
            store64(target + 8 * index, pixels_background(planes[0], planes[1], attributes))
    else:
        for index in range(count):
            planes = vram + pixels_tile_address(lcdc, row[column + index & 31], 0, y)
            store64(target + 8 * index, pixels_decode(planes[0], planes[1], 0))


cdef inline void ppu_draw_objects(Core* gb, LineSource* source, u8* pixels) noexcept nogil:
    cdef u32 ordered[10]
    cdef u32 index, place, entry, x, attributes
    cdef bint by_x = not pixels_ordered_by_slot(gb)
    cdef const u8* planes
    for index in range(source.count):
        entry = source.objects[index]
        place = index
        while by_x and place and ordered[place - 1] & 0xFF00 > entry & 0xFF00:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = entry
    for index in range(source.count):
        entry = ordered[index]
        x = entry >> 8 & 0xFF
        if x < WIDTH + 8:
            attributes = entry >> 24 & (0xFF if gb.s.ppu.lcdc & LCDC_BACKGROUND else 0xFF ^ ATTRIBUTE_PRIORITY)
            planes = &gb.s.vram[ppu_entry_address(gb, entry)]
            store64(
                pixels + x - 8, pixels_mix(load64(pixels + x - 8), pixels_object(gb, planes[0], planes[1], attributes))
            )


cdef void ppu_draw_line(Core* gb, LineSource* source, u32 wx) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef u8 buffer[LINE_MARGIN + WIDTH + LINE_MARGIN]
    cdef u8* pixels = &buffer[LINE_MARGIN]
    store64(pixels - 8, 0)
    store64(pixels + WIDTH, 0)
    if not ppu.lcdc & LCDC_BACKGROUND and not gb.s.cgb_mode:
        memset(pixels, 0, WIDTH)
    else:
        if wx > 7:
            ppu_draw_tiles(
                gb, pixels - (ppu.scx & 7), ppu.lcdc & LCDC_BACKGROUND_MAP, ppu.line + ppu.scy, ppu.scx >> 3, 21
            )
        if wx != NO_WINDOW:
            ppu_draw_tiles(gb, pixels + wx - 7, ppu.lcdc & LCDC_WINDOW_MAP, ppu.window_row, 0, (174 - wx) >> 3)
    ppu_draw_objects(gb, source, pixels)
    screen_paint(gb, ppu.line, pixels, NULL if gb.s.cgb_mode else &gb.screen.remap[0])
