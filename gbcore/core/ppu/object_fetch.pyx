# Fetching an object in mode 3, which holds up the pixels for 6 to 11 dots (Pan Docs, "Mode 3 length").

# Where the pipeline is in a dot's work. An object holds up the pixels from PHASE_WAIT to PHASE_HIGH.
cdef enum:
    PHASE_PIXELS
    PHASE_RESUME  # the window has been checked at this x
    PHASE_WAIT
    PHASE_OAM
    PHASE_OAM_READ
    PHASE_LOW
    PHASE_LOW_READ
    PHASE_HIGH


cdef inline bint pipeline_fetching_object(Pipeline* pipe) noexcept nogil:
    return pipe.phase >= PHASE_WAIT


cdef inline bint pipeline_object_due(Core* gb) noexcept nogil:
    """A CGB fetches objects even when they are switched off."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int x = max(0, pipe.x + 8)
    while pipe.next < pipe.count and pipe.xs[pipe.next] < x:
        pipe.next += 1
    return pipe.next < pipe.count and pipe.xs[pipe.next] == x and (gb.s.ppu.lcdc & LCDC_OBJECTS or gb.s.cgb)


cdef void pipeline_read_oam(Core* gb, int dot) noexcept nogil:
    """During OAM DMA the PPU gets the word being written instead (strikethrough)."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef u32 offset = 4 * pipe.slots[pipe.next] + 2
    cdef i64 time = gb.s.ppu.line_start + dot
    if gb.s.oam_dma.active:
        oam_dma_copy(gb, time + gb.cycle)
        offset = min(<u32>159, oam_dma_index(gb, time + gb.cycle)) & 0xFE
    pipe.object_tile = gb.s.oam[offset]
    pipe.object_attributes = gb.s.oam[offset + 1]


cdef inline u8 pipeline_read_object(Core* gb, u32 plane) noexcept nogil:
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    return gb.s.vram[ppu_object_address(gb, pipe.ys[pipe.next], pipe.object_tile, pipe.object_attributes) | plane]


cdef void pipeline_queue_object(Core* gb) noexcept nogil:
    """`owners` holds 64 less the OAM slot of each queued pixel, or 0 where there is none."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    pipe.last_plane = pipeline_read_object(gb, 1)
    cdef u64 pixels = pixels_object(gb, pipe.object_low, pipe.last_plane, pipe.object_attributes)
    cdef u64 owner = EACH_BYTE * (64 - pipe.slots[pipe.next])
    cdef u64 taken = pixels_opaque(pipe.objects)
    if pixels_ordered_by_slot(gb):
        taken = ((pipe.owners | EACH_BYTE << 7) - owner) >> 7 & EACH_BYTE
    cdef u64 wins = pixels_opaque(pixels) & ~taken
    pipe.objects = pixels_choose(wins, pixels, pipe.objects)
    pipe.owners = pixels_choose(wins, owner, pipe.owners)
    pipe.next += 1


cdef int pipeline_fetch_object(Core* gb, int most) noexcept nogil:
    """Work on the object that is due for at most that many dots, and return how many were used."""
    cdef Pipeline* pipe = &gb.s.ppu.pipe
    cdef int dots = 0
    cdef bint ready
    while pipe.phase == PHASE_WAIT and dots < most:
        ready = pipe.step >= FETCH_DONE - 1 and pipe.queued
        fetcher_run(gb, pipe.step, 1)
        pipe.phase += ready
        dots += 1
    cdef int count = min(most - dots, PHASE_HIGH + 1 - pipe.phase)
    cdef u32 phases = ((1 << count) - 1) << pipe.phase
    if phases >> PHASE_OAM & 1:
        pipeline_read_oam(gb, pipe.dot + dots)
    if phases >> PHASE_LOW & 1:
        pipe.object_low = pipeline_read_object(gb, 0)
    pipe.phase += count
    if pipe.phase > PHASE_HIGH:
        pipeline_queue_object(gb)
        pipe.phase = PHASE_RESUME
    return dots + count
