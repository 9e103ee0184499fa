# What the SNES makes of the Game Boy's four shades: colours, data that is sent as a picture, and the border.
# Lines are drawn as shades alone, and those that have changed are coloured as the frame ends.

cdef enum:
    BORDER_WIDTH = 256
    BORDER_HEIGHT = 224


cdef void sgb_read_picture(Core* gb, u8* target, u32 size) noexcept nogil:
    """Turn the shades back into the tiles that they were drawn from, twenty to a row."""
    cdef const u8* pixels
    cdef u32 offset, x, byte
    for offset in range(size):
        pixels = &gb.screen.indices[(offset // 320 * 8 + (offset >> 1 & 7)) * WIDTH + offset % 320 // 16 * 8]
        byte = 0
        for x in range(8):
            byte = byte << 1 | pixels[x] >> (offset & 1) & 1
        target[offset] = byte


cdef void sgb_finish_transfer(Core* gb) noexcept nogil:
    cdef Sgb* sgb = &gb.s.sgb
    cdef SgbMemory* memory = &gb.sgb_memory
    if sgb.transfer == SGB_PAL_TRN: sgb_read_picture(gb, memory.palettes, sizeof(memory.palettes))
    elif sgb.transfer == SGB_ATTR_TRN: sgb_read_picture(gb, memory.files, sizeof(memory.files))
    elif sgb.transfer == SGB_CHR_TRN:
        sgb_read_picture(gb, &memory.tiles[SGB_TRANSFER * (sgb.transfer_argument & 1)], SGB_TRANSFER)
    else:
        sgb_read_picture(gb, memory.border, sizeof(memory.border))
        sgb.has_border = True


cdef void sgb_color_picture(Core* gb, u8 mask) noexcept nogil:
    cdef Screen* screen = &gb.screen
    cdef Sgb* sgb = &gb.s.sgb
    cdef u32 colors[16]
    cdef const u32* palette
    cdef u32 line, cell, index
    for index in range(16):
        colors[index] = screen_expand(screen, 0 if mask == MASK_BLACK else sgb.colors[
            index if index & 3 and mask == MASK_NONE else 0
        ])
    for line in range(HEIGHT):
        if screen.recolor or screen.uncolored[line]:
            for cell in range(SGB_COLUMNS):
                palette = &colors[4 * (sgb.attributes[(line >> 3) * SGB_COLUMNS + cell] & 3)]
                for index in range(line * WIDTH + 8 * cell, line * WIDTH + 8 * cell + 8):
                    screen.rgba[index] = palette[screen.indices[index] & 3]
    memset(screen.uncolored, 0, HEIGHT)
    screen.recolor = False


cdef void sgb_end_frame(Core* gb, bint whole) noexcept nogil:
    """With no whole picture, as while the LCD is off, the last one stays."""
    cdef Sgb* sgb = &gb.s.sgb
    if whole and sgb.transfer_in:
        sgb.transfer_in -= 1
        if not sgb.transfer_in:
            sgb_finish_transfer(gb)
    if sgb.mask >= MASK_BLACK or (whole and sgb.mask == MASK_NONE):
        sgb_color_picture(gb, sgb.mask)


cdef void sgb_draw_border(Core* gb, u32* rgba) noexcept nogil:
    """Colour 0 is see-through. It shows the game in the middle, where it stays clear, and the backdrop around it."""
    cdef SgbMemory* memory = &gb.sgb_memory
    cdef const u8* planes
    cdef const u8* color
    cdef u32 x, y, entry, bit, index, backdrop = screen_expand(&gb.screen, gb.s.sgb.colors[0])
    for y in range(BORDER_HEIGHT):
        for x in range(BORDER_WIDTH):
            index = 2 * ((y >> 3 << 5) + (x >> 3))
            entry = memory.border[index] | memory.border[index + 1] << 8
            planes = &memory.tiles[32 * (entry & 0xFF) + 2 * ((~y if entry & 0x8000 else y) & 7)]
            bit = (x if entry & 0x4000 else ~x) & 7
            index = planes[0] >> bit & 1 | (planes[1] >> bit & 1) << 1
            index |= (planes[16] >> bit & 1) << 2 | (planes[17] >> bit & 1) << 3
            color = &memory.border[0x800 + 32 * (entry >> 10 & 3) + 2 * index]
            if index and not entry & 0x300:
                rgba[y * BORDER_WIDTH + x] = screen_expand(&gb.screen, color[0] | color[1] << 8)
            else:
                rgba[y * BORDER_WIDTH + x] = 0 if 48 <= x < 48 + WIDTH and 40 <= y < 40 + HEIGHT else backdrop
