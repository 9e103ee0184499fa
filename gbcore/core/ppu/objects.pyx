# OAM: the scan that picks a line's objects, and the ways in which it is written.

cdef inline int ppu_object_height(Ppu* ppu) noexcept nogil:
    return 16 if ppu.lcdc & LCDC_TALL else 8


cdef inline void ppu_toggle_rows(Core* gb, u32 slot, u32 y) noexcept nogil:
    cdef u64* rows = &gb.drawing.object_rows[y]
    cdef int row
    for row in range(8):
        rows[row] ^= <u64>1 << slot


cdef void ppu_rebuild_rows(Core* gb) noexcept nogil:
    cdef u32 slot
    gb.drawing.scan.found = 0
    memset(gb.drawing.object_rows, 0, sizeof(gb.drawing.object_rows))
    for slot in range(40):
        ppu_toggle_rows(gb, slot, gb.s.oam[4 * slot])


cdef inline void ppu_store_oam(Core* gb, u32 offset, u8 value) noexcept nogil:
    if not offset & 3 and gb.s.oam[offset] != value:
        ppu_toggle_rows(gb, offset >> 2, gb.s.oam[offset])
        ppu_toggle_rows(gb, offset >> 2, value)
    gb.s.oam[offset] = value
    gb.drawing.scan.found = 0


cdef void ppu_copy_to_oam(Core* gb, const u8* source, u32 start, u32 end) noexcept nogil:
    """Take the bytes from `start` to `end` of a whole OAM at `source`."""
    cdef u32 slot
    for slot in range((start + 3) >> 2, (end + 3) >> 2):
        ppu_store_oam(gb, 4 * slot, source[4 * slot])
    memcpy(&gb.s.oam[start], source + start, end - start)
    gb.drawing.scan.found = 0


cdef inline u64 ppu_objects_on_line(Core* gb) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    return gb.drawing.object_rows[ppu.line + 16] | (gb.drawing.object_rows[ppu.line + 8] if ppu.lcdc & LCDC_TALL else 0)


cdef inline void ppu_pick_object(Pipeline* pipe, u8 slot, u8 y, u8 x) noexcept nogil:
    cdef u32 place = pipe.count
    while place and pipe.xs[place - 1] > x:
        pipe.slots[place] = pipe.slots[place - 1]
        pipe.xs[place] = pipe.xs[place - 1]
        pipe.ys[place] = pipe.ys[place - 1]
        place -= 1
    pipe.slots[place] = slot
    pipe.xs[place] = x
    pipe.ys[place] = y
    pipe.count += 1


cdef inline void ppu_pick_objects(Core* gb, u64 found) noexcept nogil:
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u32 slot
    while found and pipe.count < 10:
        slot = lowest_bit(found)
        found &= found - 1
        ppu_pick_object(pipe, slot, gb.s.oam[4 * slot], gb.s.oam[4 * slot + 1])


cdef inline void ppu_pick_first_objects(Core* gb, u64 found) noexcept nogil:
    """As `ppu_pick_objects`, on a line that has none yet."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef Scan* last = &gb.drawing.scan
    if found == last.found:
        pipe.count, pipe.slots, pipe.xs, pipe.ys = last.count, last.slots, last.xs, last.ys
    else:
        ppu_pick_objects(gb, found)
        last.found, last.count, last.slots, last.xs, last.ys = found, pipe.count, pipe.slots, pipe.xs, pipe.ys


cdef void ppu_scan(Core* gb, int dot) noexcept nogil:
    """Look at the objects that are due by `dot`, one every two dots (DocBoy's oam_scan_blocked_by_dma)."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef OamDma* dma = &gb.s.oam_dma
    cdef int end = min(40, (dot - DOT_SCAN) >> 1)
    cdef int slot
    cdef u64 found
    cdef u8 y, x
    if end <= pipe.scanned or ppu.first_line:
        return
    if gb.fast_paths & FAST_LINES and not dma.active:
        found = ppu_objects_on_line(gb) & ((<u64>1 << end) - (<u64>1 << pipe.scanned))
        if pipe.count:
            ppu_pick_objects(gb, found)
        elif found:
            ppu_pick_first_objects(gb, found)
    else:
        for slot in range(pipe.scanned, end):
            y = dma.stale_y if dma.active else gb.s.oam[4 * slot]
            x = dma.stale_x if dma.active else gb.s.oam[4 * slot + 1]
            if pipe.count < 10 and 0 <= ppu.line + 16 - y < ppu_object_height(ppu):
                ppu_pick_object(pipe, slot, y, x)
    pipe.scanned = end


cdef inline u32 ppu_object_address(Core* gb, u32 y, u32 tile, u32 attributes) noexcept nogil:
    """Where in VRAM this line's row of an object is."""
    cdef u32 last = ppu_object_height(&gb.s.ppu) - 1
    cdef u32 row = (gb.s.ppu.line + 16 - y ^ (last if attributes & ATTRIBUTE_FLIP_Y else 0)) & last
    cdef u32 bank = (attributes & ATTRIBUTE_BANK) << 10 if gb.s.cgb_mode else 0
    return bank | (tile & ~(last >> 3)) << 4 | row << 1
