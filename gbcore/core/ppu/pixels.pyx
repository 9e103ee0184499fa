# Eight pixels at a time, a byte each, with the leftmost in the lowest byte. Both ways of drawing a line use these.
#
# Bits 0-1 of a pixel are its colour, bits 2-5 its palette, and bit 7 its priority. On a CGB, palettes 0-7 are the
# background's and 8-15 the objects'; otherwise 0, 1 and 2 stand for BGP, OBP0 and OBP1.

cdef enum:
    ATTRIBUTE_BANK = 0x08
    ATTRIBUTE_OBP1 = 0x10
    ATTRIBUTE_FLIP_X = 0x20
    ATTRIBUTE_FLIP_Y = 0x40
    ATTRIBUTE_PRIORITY = 0x80

# A bit plane spread over eight bytes, and from 256 on the same mirrored. Filled once, at import.
cdef u64 PIXELS_SPREAD[512]


cdef void pixels_init() noexcept nogil:
    cdef int plane, bit
    for plane in range(256):
        for bit in range(8):
            PIXELS_SPREAD[256 + plane] |= <u64>(plane >> bit & 1) << 8 * bit
        PIXELS_SPREAD[plane] = reverse_bytes(PIXELS_SPREAD[256 + plane])


pixels_init()


cdef inline u64 pixels_decode(u32 low, u32 high, u32 attributes) noexcept nogil:
    cdef const u64* spread = &PIXELS_SPREAD[(attributes & ATTRIBUTE_FLIP_X) << 3]
    return spread[low] + 2 * spread[high]


cdef inline u64 pixels_background(u32 low, u32 high, u32 attributes) noexcept nogil:
    return pixels_decode(low, high, attributes) | EACH_BYTE * ((attributes & 7) << 2 | attributes & ATTRIBUTE_PRIORITY)


cdef inline u64 pixels_object(Core* gb, u32 low, u32 high, u32 attributes) noexcept nogil:
    cdef u32 palette = 8 + (attributes & 7) if gb.s.cgb_mode else 2 if attributes & ATTRIBUTE_OBP1 else 1
    return pixels_decode(low, high, attributes) | EACH_BYTE * (palette << 2 | attributes & ATTRIBUTE_PRIORITY)


cdef inline u64 pixels_opaque(u64 pixels) noexcept nogil:
    """1 in each byte whose colour is not 0."""
    return (pixels | pixels >> 1) & EACH_BYTE


cdef inline u64 pixels_without_priority(u64 pixels) noexcept nogil:
    return pixels & EACH_BYTE * 0x7F


cdef inline u64 pixels_choose(u64 where, u64 chosen, u64 other) noexcept nogil:
    return other ^ (chosen ^ other) & where * 0xFF


cdef inline u64 pixels_mix(u64 under, u64 objects) noexcept nogil:
    """Lay an object over the picture. Its opaque pixels, shown or not, then hide any object laid later."""
    cdef u64 opaque = pixels_opaque(objects)
    cdef u64 hidden = pixels_opaque(under) & (under | objects) >> 7
    return pixels_choose(opaque & ~hidden, objects, under) | opaque << 7


cdef inline u64 pixels_remap(u64 pixels, const u8* remap) noexcept nogil:
    """Look up bits 0-3 of each pixel."""
    cdef u64 low = pixels & EACH_BYTE, high = pixels >> 1 & EACH_BYTE, both = low & high, result = 0
    cdef u64 neither = EACH_BYTE ^ (low | high)
    cdef int _pixel
    if not pixels & EACH_BYTE * 12:
        return neither * remap[0] | (low ^ both) * remap[1] | (high ^ both) * remap[2] | both * remap[3]
    for _pixel in range(8):
        result = result << 8 | remap[pixels >> 56 & 15]
        pixels <<= 8
    return result


cdef inline u32 pixels_tile_bias(u32 lcdc) noexcept nogil:
    """128 if tile numbers are signed, and else 0."""
    return (~lcdc & LCDC_LOW_TILES) << 3


cdef inline u32 pixels_tile_address(u32 lcdc, u32 tile, u32 attributes, u32 y) noexcept nogil:
    """Where in VRAM row `y` of a background tile is."""
    cdef u32 number = (tile ^ pixels_tile_bias(lcdc)) + pixels_tile_bias(lcdc)
    cdef u32 row = (y ^ (7 if attributes & ATTRIBUTE_FLIP_Y else 0)) & 7
    return (attributes & ATTRIBUTE_BANK) << 10 | number << 4 | row << 1


cdef inline u32 pixels_map_address(bint high_map, u32 y) noexcept nogil:
    """Where in VRAM the map's row for pixel row `y` starts."""
    return (0x1C00 if high_map else 0x1800) | (y & 0xF8) << 2


cdef inline bint pixels_ordered_by_slot(Core* gb) noexcept nogil:
    """Whether the object earlier in OAM wins, rather than the one further left."""
    return gb.s.cgb and not gb.s.ppu.opri
