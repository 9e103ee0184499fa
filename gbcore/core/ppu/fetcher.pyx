# The fetcher of the background's and the window's tiles (Pan Docs, "Pixel FIFO"; Mealybug Tearoom).
#
# It takes a step on each dot: an address, then a read, for the tile's number and for each bit plane. Then it waits
# until the queue is empty, and refills it.

cdef enum:
    FETCH_TILE = 1  # each is the step that reads; the one before it makes the address
    FETCH_LOW = 3
    FETCH_HIGH = 5
    FETCH_DONE = 6


cdef inline u32 fetcher_row(Ppu* ppu) noexcept nogil:
    return (ppu.window_row - 1 if ppu.pipe.in_window else ppu.line + ppu.scy) & 0xFF


cdef inline void fetcher_address_tile(Core* gb, int x) noexcept nogil:
    cdef Ppu* ppu = &gb.s.ppu
    cdef Pipeline* pipe = &ppu.pipe
    cdef u32 column
    if not ppu.lcdc & LCDC_WINDOW:
        pipe.in_window = False
    if pipe.in_window:
        column = pipe.window_column
    elif x < -8:
        column = ppu.scx >> 3
    else:
        column = (ppu.scx + x + 8 - (0 if pipeline_fetching_object(pipe) else gb.s.cgb)) >> 3
    pipe.row = fetcher_row(ppu)
    cdef u32 high_map = ppu.lcdc & (LCDC_WINDOW_MAP if pipe.in_window else LCDC_BACKGROUND_MAP)
    pipe.address = pixels_map_address(high_map, pipe.row) | column & 31


cdef inline void fetcher_address_plane(Core* gb, u32 plane) noexcept nogil:
    """A DMG works out the row again for each plane (m3_scy_change, DocBoy's window_turn_off)."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 row = ppu.pipe.row
    if not gb.s.cgb:
        if not ppu.lcdc & LCDC_WINDOW:
            ppu.pipe.in_window = False
        row = fetcher_row(ppu)
    ppu.pipe.address = pixels_tile_address(ppu.lcdc, ppu.pipe.tile, ppu.pipe.attributes, row) | plane


cdef inline u8 fetcher_read_plane(Core* gb) noexcept nogil:
    """A CGB's VRAM is two halves, and a read that changes halves under way gets the byte that the other gave last.

    Below $9000 that is a plane, and above it the tile's number (m3_lcdc_tile_sel_change, cgb-acid-hell).
    """
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u8 plane = gb.s.vram[pipe.address]
    if gb.s.cgb and not pipe.address & 0x1000:
        pipe.last_plane = plane
    if unlikely(gb.drawing.tile_select_changing) and pipe.tile < 0x80:
        return pipe.last_plane if gb.s.ppu.lcdc & LCDC_LOW_TILES else pipe.tile
    return plane


cdef inline void fetcher_pass_tiles(Core* gb, u32 count) noexcept nogil:
    """Note the last plane below $9000 of `count` tiles from the one addressed, which are not fetched step by step."""
    cdef Ppu* ppu = &gb.s.ppu
    cdef u32 place
    while count:
        count -= 1
        place = ppu.pipe.address & ~31 | ppu.pipe.address + count & 31
        if gb.s.vram[place] >= 0x80:
            ppu.pipe.last_plane = gb.s.vram[
                pixels_tile_address(0, gb.s.vram[place], fetcher_attributes(gb, place), ppu.pipe.row) | 1
            ]
            return


cdef inline u8 fetcher_attributes(Core* gb, u32 place) noexcept nogil:
    return gb.s.vram[place | 0x2000] if gb.s.cgb_mode else 0


cdef inline void fetcher_refill(Pipeline* pipe) noexcept nogil:
    pipe.background = pixels_background(pipe.low, pipe.high, pipe.attributes)
    pipe.queued = 8
    pipe.step = 0
    pipe.window_column += pipe.in_window


cdef void fetcher_cut_short(Core* gb) noexcept nogil:
    """Refill the queue from a fetch that is not done (DocBoy's m3_lcdc_win_en_change_multiple_wx).

    The high plane's latch holds the tile's number until then. A read under way also becomes the next tile's number.
    """
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u8 arriving = gb.s.vram[pipe.address]
    if pipe.step == FETCH_LOW:
        pipe.low = arriving
    pipe.high = arriving if pipe.step in (FETCH_TILE, FETCH_HIGH) else pipe.tile
    pipe.read_lost = pipe.step & 1
    if pipe.read_lost:
        pipe.tile = arriving
    fetcher_refill(pipe)


cdef inline void fetcher_run(Core* gb, u32 step, u32 dots) noexcept nogil:
    """The fetcher's part, from `step`, in the last `dots` dots. If those are several, a pixel left in each."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u32 steps = ((1 << dots) - 1) << step
    if unlikely(pipe.read_lost) and steps >> (step | 1) & 1:
        steps ^= 1 << (step | 1)
        pipe.read_lost = False
    if steps & 1 << FETCH_TILE - 1:
        fetcher_address_tile(gb, pipe.x + 1 - <int>dots)
    if steps & 1 << FETCH_TILE:
        pipe.tile = gb.s.vram[pipe.address]
        pipe.attributes = fetcher_attributes(gb, pipe.address)
    if steps & 1 << FETCH_LOW - 1:
        fetcher_address_plane(gb, 0)
    if steps & 1 << FETCH_LOW:
        pipe.low = fetcher_read_plane(gb)
    if steps & 1 << FETCH_HIGH - 1:
        fetcher_address_plane(gb, 1)
    if steps & 1 << FETCH_HIGH:
        pipe.high = fetcher_read_plane(gb)
    pipe.step = min(<u32>FETCH_DONE, step + dots)
    if pipe.queued:
        return
    if unlikely(pipe.step < FETCH_DONE):
        if not pipe.window_fresh:  # only the window's first tile is waited for
            fetcher_cut_short(gb)
    elif window_leaves_gap(gb):
        pipe.background = 0
        pipe.queued = 1
    else:
        fetcher_refill(pipe)


cdef inline bint fetcher_began_read(Pipeline* pipe) noexcept nogil:
    """Whether a read of VRAM for a tile or an object, which takes two dots, began on the last one."""
    return pipe.step & 1 != 0 or pipe.phase == PHASE_LOW_READ or (pipe.phase == PHASE_RESUME and pipe.next != 0)
