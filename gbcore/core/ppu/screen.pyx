# The finished picture and its colours. Nothing here is read back by the emulated machine.

cdef extern from "ppu/palette.h" nogil:
    ctypedef struct Palette:
        u32 rgba[64]
        u8 planes[3][64]
    void palette_paint(const Palette* palette, const u8* pixels, const u8* remap, u8* indices, u32* rgba)

cdef enum:
    CACHE_LINE = 64  # bytes, on the host

# What a line of the picture was drawn from.
cdef struct LineSource:
    u64 registers
    u64 stamp  # 0 if it must be drawn again
    u32 count
    u32 objects[10]

# The last change to any tile that a part of a map's row shows, as of a stamp. Eight lines share it.
cdef struct MapRow:
    u32 place
    u64 stamp, newest

cdef struct Screen:
    u32 rgba[HEIGHT * WIDTH]
    u8 indices[HEIGHT * WIDTH]
    u8 scroll[HEIGHT * 4]
    Palette palette
    u64 stale  # a bit for each of its colours that is worked out again before the next line is painted
    u8 remap[16]  # BGP, OBP0 and OBP1 as one table
    u32 shades[4]
    u8 levels[32]
    bint blank
    HeldLines* held  # takes each line before it is drawn over, for the second machine of a pair
    bint recolor  # on a Super Game Boy, all the lines have yet to be coloured
    u8 uncolored[HEIGHT]  # or these
    # A count of changes to video memory, and its value at the last change of each part.
    u64 stamp, colors_stamp, tiles_stamp
    MapRow rows[2]  # the background's and the window's
    u64 map_stamps[64]
    u64 tile_stamps[1024]
    LineSource sources[HEIGHT]


cdef inline u32 screen_rgba(u32 red, u32 green, u32 blue) noexcept nogil:
    return red | green << 8 | blue << 16 | <u32>0xFF << 24


cdef inline u32 screen_expand(Screen* screen, u32 color) noexcept nogil:
    return screen_rgba(screen.levels[color & 31], screen.levels[color >> 5 & 31], screen.levels[color >> 10 & 31])


cdef void screen_init(Screen* screen) noexcept nogil:
    cdef u32 index
    for index in range(4):
        screen.shades[index] = screen_rgba(255 - 85 * index, 255 - 85 * index, 255 - 85 * index)
    for index in range(32):
        screen.levels[index] = index << 3 | index >> 2


cdef inline u64 screen_stamp(Screen* screen) noexcept nogil:
    screen.stamp += 1
    return screen.stamp


cdef inline void screen_forget_colors(Screen* screen, u64 colors) noexcept nogil:
    screen.stale |= colors
    screen.colors_stamp = screen_stamp(screen)


cdef void screen_update_colors(Core* gb) noexcept nogil:
    cdef Screen* screen = &gb.screen
    cdef u64 stale = screen.stale
    cdef u32 index, color, lit = 0 if gb.s.ppu.dark else 0x7FFF
    cdef bint cgb = gb.s.cgb
    screen.stale = 0
    while stale:
        index = lowest_bit(stale)
        stale &= stale - 1
        color = screen_expand(screen, load16(&gb.s.ppu.colors[2 * index]) & lit) if cgb else screen.shades[index & 3]
        screen.palette.rgba[index] = color
        screen.palette.planes[0][index] = color & 0xFF
        screen.palette.planes[1][index] = color >> 8 & 0xFF
        screen.palette.planes[2][index] = color >> 16 & 0xFF


cdef void screen_update_shades(Core* gb, u32 which) noexcept nogil:
    """On a CGB, BGP, OBP0 and OBP1 choose among the colours of background palette 0 and object palettes 0 and 1."""
    cdef u32 first = 28 + 4 * which if gb.s.cgb and which else 0
    cdef u32 shades = gb.s.ppu.shades[which]
    shades = ((shades | shades << 6 | shades << 12 | shades << 18) & 0x03030303) + first * 0x01010101
    memcpy(&gb.screen.remap[4 * which], &shades, 4)


cdef void screen_rebuild(Core* gb) noexcept nogil:
    """Derive the colour tables anew, which also has every line drawn again."""
    cdef u32 index
    screen_forget_colors(&gb.screen, <u64>-1)
    for index in range(3):
        screen_update_shades(gb, index)
    gb.screen.blank = False
    gb.screen.recolor = True


cdef inline void screen_hold(Screen* screen, u32 line) noexcept nogil:
    if unlikely(screen.held != NULL):
        held_take(screen, line)


cdef inline void screen_paint(Core* gb, u32 line, const u8* pixels, const u8* remap) noexcept nogil:
    cdef Screen* screen = &gb.screen
    cdef u32 unseen[WIDTH]
    cdef u32* rgba = &screen.rgba[line * WIDTH]
    screen_hold(screen, line)
    if unlikely(screen.stale):
        screen_update_colors(gb)
    if unlikely(gb.s.model == MODEL_SGB):
        rgba, screen.uncolored[line] = unseen, True
    palette_paint(&screen.palette, pixels, remap, &screen.indices[line * WIDTH], rgba)
    screen.blank = False


cdef void screen_repaint(Core* gb) noexcept nogil:
    """A DMG's picture follows from its shades."""
    cdef u32 line
    for line in range(HEIGHT):
        screen_paint(gb, line, &gb.screen.indices[line * WIDTH], NULL)


cdef void screen_clear(Core* gb) noexcept nogil:
    cdef Screen* screen = &gb.screen
    cdef u32 white = screen_rgba(0xFF, 0xFF, 0xFF) if gb.s.cgb else screen.shades[0]
    cdef u32 index
    if screen.blank and gb.fast_paths & FAST_REUSE:
        return
    for index in range(HEIGHT):
        screen_hold(screen, index)
    if gb.s.model != MODEL_SGB:
        for index in range(HEIGHT * WIDTH):
            screen.rgba[index] = white
    screen.recolor = True
    memset(screen.indices, 0, sizeof(screen.indices))
    memset(screen.scroll, 0, sizeof(screen.scroll))
    screen.colors_stamp = screen_stamp(screen)
    screen.blank = True


cdef void screen_pack(Screen* screen, u8* stored) noexcept nogil:
    """Bit 15 marks the white of a blank screen, where that is brighter than the brightest level."""
    cdef const u32* rgba = screen.rgba
    cdef u32 color, white = screen_rgba(0xFF, 0xFF, 0xFF)
    cdef size_t index
    for index in range(HEIGHT * WIDTH):
        color = rgba[index]
        store16(stored + 2 * index, color >> 3 & 0x1F | color >> 6 & 0x3E0 | color >> 9 & 0x7C00)
    if screen.levels[31] != 0xFF and rgba[HEIGHT * WIDTH - 1] == white:  # the last to be drawn over
        for index in range(HEIGHT * WIDTH):
            stored[2 * index + 1] |= (rgba[index] == white) << 7


cdef void screen_unpack(Screen* screen, const u8* stored) noexcept nogil:
    """Most levels are five bits followed by zeros or by their own top three, which compilers make into vector code."""
    cdef u32* rgba = screen.rgba
    cdef u32 color, wide, level, low_bits = screen.levels[31] & 7
    cdef size_t index
    cdef bint regular = True
    for level in range(32):
        regular &= screen.levels[level] == level << 3 | level >> 2 & low_bits
    if regular:
        for index in range(HEIGHT * WIDTH):
            color = load16(stored + 2 * index)
            wide = screen_rgba(color << 3 & 0xF8, color >> 2 & 0xF8, color >> 7 & 0xF8)
            rgba[index] = wide | wide >> 5 & low_bits * 0x010101 | -(color >> 15)
    else:
        for index in range(HEIGHT * WIDTH):
            color = load16(stored + 2 * index)
            rgba[index] = screen_expand(screen, color) | -(color >> 15)


cdef void screen_fields(Walk* w, Core* gb) noexcept nogil:
    """A picture in colour is stored in its own 15-bit colours, so that it loads under any options."""
    cdef Screen* screen = &gb.screen
    walk_bytes(w, "screen.indices", screen.indices, HEIGHT * WIDTH)
    walk_bytes(w, "screen.scroll", screen.scroll, HEIGHT * 4)
    if gb.s.model == MODEL_DMG:
        if w.mode == WALK_LOAD:
            screen_repaint(gb)
        return
    cdef u8* stored = walk_block(w, "screen.colors", 2 * HEIGHT * WIDTH)
    if stored and w.mode == WALK_SAVE:
        screen_pack(screen, stored)
    elif stored:
        screen_unpack(screen, stored)
