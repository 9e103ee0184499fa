# The PPU's state.

# The work on one line: the OAM scan, then the fetcher and the two pixel queues. All zero between lines.
cdef struct Pipeline:
    u64 background, objects, owners  # a byte a pixel, the next one lowest; see ppu/pixels.pyx
    u16 dot  # the next dot to run, or 0 before the first
    u16 address
    i16 x
    u8 queued, step, phase
    u8 tile, attributes, row, low, high
    u8 read_lost  # the fetcher's next read leaves its latch as it is
    u8 last_plane, tiles_switched  # the last byte read from below $9000, and whether LCDC bit 4 changed on this line
    u8 in_window, window_fresh, window_column, extra_pixel, no_gap
    u8 object_tile, object_attributes, object_low
    u8 scanned, count, next
    u8 slots[10]  # the line's objects, from left to right
    u8 xs[10]
    u8 ys[10]

cdef struct Ppu:
    i64 line_start
    Pipeline pipe
    u16 hblank  # the dot from which this line is in mode 0, once it is drawn; else 0
    u8 last_wait  # how many of the dots before that its last pixel has waited
    u8 line
    u8 first_line  # the LCD has just been switched on
    u8 hidden  # and it does not show the frame that follows
    u8 dark  # STOP has cut a CGB's PPU off from its palettes
    u8 window_reached, window_row, window_carried
    u8 coincidence  # LY=LYC as it was when the LCD was switched off
    u8 lcdc, stat, scy, scx, lyc, wy, wx
    u8 shades[3]  # BGP, OBP0, OBP1
    u8 color_index[2]  # BCPS, OCPS
    u8 last_plane  # as the last line on which LCDC bit 4 changed left it; other lines are not followed
    u8 vram_bank
    u8 opri, opri_written  # the priority mode in force, and the one that OPRI reads
    u8 colors[128]

cdef enum:
    MOST_CHANGES = 48

# A write in mode 3 that has yet to be drawn; see ppu/changes.pyx.
cdef struct Change:
    u8* target  # the register
    u16 dot
    u8 value, at_first_pixel

cdef struct Changes:
    u32 count
    u8 scx, scy  # as the line began
    u8 shades[3]
    bint scrolled
    Change listed[MOST_CHANGES + 1]

# The last whole scan, which the next line repeats if it has the same objects.
cdef struct Scan:
    u64 found  # a bit for each of them, or 0 once OAM has changed
    u8 count
    u8 slots[10]
    u8 xs[10]
    u8 ys[10]

# What drawing keeps at hand. It is derived from the state, or lasts for one write, and is not saved.
cdef struct Drawing:
    bint wx_changing, tile_select_changing
    u32 predicted_hblank
    u32 held_objects  # how many objects hold up the pixels in that prediction
    u8 object_dots[10]  # and for how long
    Changes changes
    Scan scan
    u64 object_rows[264]  # by OAM Y: the objects whose upper tile covers that row


cdef void ppu_fields(Walk* w, State* s) noexcept nogil:
    cdef Ppu* ppu = &s.ppu
    walk_section(w, "ppu", 1)
    walk_time(w, "ppu.line_start", &ppu.line_start)
    walk_u16(w, "ppu.hblank", &ppu.hblank, LINE_DOTS)
    walk_u8(w, "ppu.last_wait", &ppu.last_wait, 0xFF)
    walk_u8(w, "ppu.line", &ppu.line, LINES - 1)
    walk_u8(w, "ppu.first_line", &ppu.first_line, 1)
    walk_u8(w, "ppu.hidden", &ppu.hidden, 1)
    walk_u8(w, "ppu.dark", &ppu.dark, 1)
    walk_u8(w, "ppu.window_reached", &ppu.window_reached, 1)
    walk_u8(w, "ppu.window_row", &ppu.window_row, 0xFF)
    walk_u8(w, "ppu.window_carried", &ppu.window_carried, 1)
    walk_u8(w, "ppu.last_plane", &ppu.last_plane, 0xFF)
    walk_u8(w, "ppu.coincidence", &ppu.coincidence, 1)
    walk_u8(w, "ppu.lcdc", &ppu.lcdc, 0xFF)
    walk_u8(w, "ppu.stat", &ppu.stat, 0x78)
    walk_u8(w, "ppu.scy", &ppu.scy, 0xFF)
    walk_u8(w, "ppu.scx", &ppu.scx, 0xFF)
    walk_u8(w, "ppu.lyc", &ppu.lyc, 0xFF)
    walk_u8(w, "ppu.wy", &ppu.wy, 0xFF)
    walk_u8(w, "ppu.wx", &ppu.wx, 0xFF)
    walk_u8(w, "ppu.bgp", &ppu.shades[0], 0xFF)
    walk_u8(w, "ppu.obp0", &ppu.shades[1], 0xFF)
    walk_u8(w, "ppu.obp1", &ppu.shades[2], 0xFF)
    walk_u8(w, "ppu.bcps", &ppu.color_index[0], 0xFF)
    walk_u8(w, "ppu.ocps", &ppu.color_index[1], 0xFF)
    walk_u8(w, "ppu.vram_bank", &ppu.vram_bank, s.cgb)
    walk_u8(w, "ppu.opri", &ppu.opri, 1)
    walk_u8(w, "ppu.opri_written", &ppu.opri_written, 1)
    walk_bytes(w, "ppu.colors", ppu.colors, 128)
    pipeline_fields(w, &ppu.pipe)
    walk_require(w, "ppu.line_start", not ppu.lcdc & LCDC_ON or s.now - LINE_DOTS < ppu.line_start <= s.now)


cdef void pipeline_fields(Walk* w, Pipeline* pipe) noexcept nogil:
    cdef u32 index
    walk_array(w, "pipeline.background", &pipe.background, 8, 1, False)
    walk_array(w, "pipeline.objects", &pipe.objects, 8, 1, False)
    walk_array(w, "pipeline.owners", &pipe.owners, 8, 1, False)
    walk_u16(w, "pipeline.dot", &pipe.dot, LINE_DOTS - 1)
    walk_u16(w, "pipeline.address", &pipe.address, 0x3FFF)
    walk_array(w, "pipeline.x", &pipe.x, 2, 1, True)
    walk_require(w, "pipeline.x", X_START <= pipe.x < WIDTH)
    walk_u8(w, "pipeline.queued", &pipe.queued, 8)
    walk_u8(w, "pipeline.step", &pipe.step, FETCH_DONE)
    walk_u8(w, "pipeline.phase", &pipe.phase, PHASE_HIGH)
    walk_u8(w, "pipeline.tile", &pipe.tile, 0xFF)
    walk_u8(w, "pipeline.attributes", &pipe.attributes, 0xFF)
    walk_u8(w, "pipeline.row", &pipe.row, 0xFF)
    walk_u8(w, "pipeline.low", &pipe.low, 0xFF)
    walk_u8(w, "pipeline.high", &pipe.high, 0xFF)
    walk_u8(w, "pipeline.last_plane", &pipe.last_plane, 0xFF)
    walk_u8(w, "pipeline.tiles_switched", &pipe.tiles_switched, 1)
    walk_u8(w, "pipeline.read_lost", &pipe.read_lost, 1)
    walk_u8(w, "pipeline.in_window", &pipe.in_window, 1)
    walk_u8(w, "pipeline.window_fresh", &pipe.window_fresh, 1)
    walk_u8(w, "pipeline.window_column", &pipe.window_column, 0xFF)
    walk_u8(w, "pipeline.extra_pixel", &pipe.extra_pixel, 1)
    walk_u8(w, "pipeline.no_gap", &pipe.no_gap, 1)
    walk_u8(w, "pipeline.object_tile", &pipe.object_tile, 0xFF)
    walk_u8(w, "pipeline.object_attributes", &pipe.object_attributes, 0xFF)
    walk_u8(w, "pipeline.object_low", &pipe.object_low, 0xFF)
    walk_u8(w, "pipeline.scanned", &pipe.scanned, 40)
    walk_u8(w, "pipeline.count", &pipe.count, min(10, pipe.scanned))
    walk_u8(w, "pipeline.next", &pipe.next, pipe.count)
    walk_require(w, "pipeline.phase", pipe.next < pipe.count or not pipeline_fetching_object(pipe))
    walk_bytes(w, "pipeline.slots", pipe.slots, 10)
    walk_bytes(w, "pipeline.xs", pipe.xs, 10)
    walk_bytes(w, "pipeline.ys", pipe.ys, 10)
    for index in range(10):
        walk_require(w, "pipeline.slots", pipe.slots[index] < 40)
