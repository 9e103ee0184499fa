# Drawing a plain line in one pass: the background, the window over it, and then the objects.

cdef extern from "ppu/tiles.h" nogil:
    bint tiles_draw(u8* target, const u8* vram, u32 row, u32 y, u32 column, u32 count, u32 bias, u32 kept)
    bint tiles_shade(u8* indices, const u8* pixels, int count, const u8* remap)

cdef enum:
    LINE_MARGIN = 48  # pixels on each side of a line's buffer, which may be drawn over


cdef inline u32 ppu_kept_attributes(u32 lcdc) noexcept nogil:
    return 0xFF if lcdc & LCDC_BACKGROUND else 0xFF ^ ATTRIBUTE_PRIORITY


cdef void ppu_draw_tiles(Core* gb, u8* target, bint high_map, u32 y, u32 column, u32 count) noexcept nogil:
    cdef const u8* vram = gb.s.vram
    cdef const u8* row = vram + pixels_map_address(high_map, y)
    cdef u32 lcdc = gb.s.ppu.lcdc, index, attributes
    cdef u32 kept = ppu_kept_attributes(lcdc)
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


cdef inline void ppu_draw_layer(Core* gb, u8* target, bint high_map, u32 y, u32 column, u32 count) noexcept nogil:
    """As `ppu_draw_tiles`, but it may draw up to three tiles more."""
    cdef u32 lcdc = gb.s.ppu.lcdc, kept = ppu_kept_attributes(lcdc) if gb.s.cgb_mode else 0
    cdef u32 row = pixels_map_address(high_map, y)
    if not tiles_draw(target, gb.s.vram, row, y, column, count, pixels_tile_bias(lcdc), kept):
        ppu_draw_tiles(gb, target, high_map, y, column, count)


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
            attributes = entry >> 24 & ppu_kept_attributes(gb.s.ppu.lcdc)
            planes = &gb.s.vram[ppu_entry_address(gb, entry)]
            store64(
                pixels + x - 8, pixels_mix(load64(pixels + x - 8), pixels_object(gb, planes[0], planes[1], attributes))
            )


cdef inline void ppu_compose_line(Core* gb, LineSource* source, u8* pixels, u32 wx, bint scrolled) noexcept nogil:
    """If the line was `scrolled` as it went, its background is there already."""
    cdef Ppu* ppu = &gb.s.ppu
    if not ppu.lcdc & LCDC_BACKGROUND and not gb.s.cgb_mode:
        memset(pixels, 0, WIDTH)
    else:
        if wx > 7 and not scrolled:
            ppu_draw_layer(
                gb, pixels - (ppu.scx & 7), ppu.lcdc & LCDC_BACKGROUND_MAP, ppu.line + ppu.scy, ppu.scx >> 3,
                (WIDTH + 7 + (ppu.scx & 7)) >> 3,
            )
        if wx != NO_WINDOW:
            ppu_draw_layer(gb, pixels + wx - 7, ppu.lcdc & LCDC_WINDOW_MAP, ppu.window_row, 0, (174 - wx) >> 3)
    if source.count:
        store64(pixels - 8, 0)
        store64(pixels + WIDTH, 0)
        ppu_draw_objects(gb, source, pixels)


cdef void ppu_draw_line(Core* gb, LineSource* source, u32 wx) noexcept nogil:
    cdef u8 buffer[LINE_MARGIN + WIDTH + LINE_MARGIN]
    ppu_compose_line(gb, source, &buffer[LINE_MARGIN], wx, False)
    screen_paint(gb, gb.s.ppu.line, &buffer[LINE_MARGIN], NULL if gb.s.cgb_mode else &gb.screen.remap[0])
