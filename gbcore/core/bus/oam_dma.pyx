# OAM DMA (Pan Docs, "OAM DMA Transfer"): a byte an M-cycle, copied only when somebody could see the difference.

cdef struct OamDma:
    i64 start  # the M-cycle of the first byte
    i64 queued_at  # when the transfer last asked for takes over
    u8 page, active, copied
    u8 register, queued
    u8 stale_y, stale_x  # what the PPU's OAM scan keeps seeing meanwhile

cdef enum:
    BUS_CARTRIDGE
    BUS_VIDEO
    BUS_WORK


cdef inline int oam_dma_bus(Core* gb, u32 address) noexcept nogil:
    if VRAM_START <= address < VRAM_END:
        return BUS_VIDEO
    return BUS_WORK if gb.s.cgb and address >= WRAM_START else BUS_CARTRIDGE


cdef inline bint oam_dma_busy(Core* gb) noexcept nogil:
    return gb.s.oam_dma.active | gb.s.oam_dma.queued


cdef inline bint oam_dma_paused(Core* gb) noexcept nogil:
    """The transfer runs on the CPU's clock, which HALT stops."""
    return gb.s.cpu.mode != CPU_RUNNING and gb.s.cpu.mode != CPU_LOCKED


cdef inline int oam_dma_source_bus(Core* gb) noexcept nogil:
    return BUS_CARTRIDGE if gb.s.oam_dma.page >= 0xE0 else oam_dma_bus(gb, gb.s.oam_dma.page << 8)


cdef inline bint oam_dma_conflicts(Core* gb, u32 address) noexcept nogil:
    """Whether the transfer is driving the bus that `address`, below OAM, is on."""
    return gb.s.oam_dma.active and oam_dma_bus(gb, address) == oam_dma_source_bus(gb)


cdef inline u32 oam_dma_index(Core* gb, i64 time) noexcept nogil:
    """The byte on its way at `time`; 160 once all have arrived."""
    if oam_dma_paused(gb):
        return gb.s.oam_dma.copied
    return <u32>max(0, min(160, (time - gb.s.oam_dma.start) >> (2 - gb.s.double_speed)))


cdef u32 oam_dma_divert(Core* gb, u32 address) noexcept nogil:
    """A CGB's work RAM has a bus of its own, but takes one address line from a transfer out of the cartridge."""
    if oam_dma_bus(gb, address) == BUS_WORK and oam_dma_source_bus(gb) == BUS_CARTRIDGE:
        return address & 0xCFFF | (gb.s.oam_dma.page & 0x10) << 8
    return address


cdef u8 oam_dma_collide(Core* gb, int written) noexcept nogil:
    """The CPU reads the byte on its way, or with `written` not negative puts its own in that byte's place."""
    cdef u32 index = oam_dma_index(gb, gb.s.now)
    cdef u8 value = oam_dma_source(gb, index), stored = value
    cdef int bus = oam_dma_source_bus(gb)
    if gb.s.cgb and bus == BUS_VIDEO:
        stored = 0
    elif written >= 0 and bus != BUS_WORK:
        stored = written & value if gb.s.oam_dma.page >= 0xC0 and not gb.s.cgb else written
    if stored != value:
        oam_dma_sync(gb, gb.s.now)
        ppu_store_oam(gb, index, stored)
        gb.s.oam_dma.copied = index + 1
    return value


cdef void oam_dma_lose_bus(Core* gb, u32 address, u8 value) noexcept nogil:
    """VRAM DMA takes the bus from under this cycle's byte, so its own address and value reach OAM instead."""
    cdef u32 index = oam_dma_index(gb, gb.s.now)
    if gb.s.oam_dma.active and index < 160 and not oam_dma_paused(gb):
        oam_dma_sync(gb, gb.s.now)
        if address & 0xFF < 160:
            ppu_store_oam(gb, address & 0xFF, value)
        gb.s.oam_dma.copied = index + 1


cdef u8 oam_dma_source(Core* gb, u32 index) noexcept nogil:
    cdef u32 address = gb.s.oam_dma.page << 8 | index
    if address >= ECHO_START:
        return 0xFF if gb.s.cgb else bus_read_memory(gb, address - 0x2000)
    return bus_read_memory(gb, address)


cdef void oam_dma_copy(Core* gb, i64 time) noexcept nogil:
    cdef OamDma* dma = &gb.s.oam_dma
    cdef u32 end = oam_dma_index(gb, time)
    cdef u8* page = gb.mapped[dma.page >> 4]
    cdef u32 index
    if end <= dma.copied:
        return
    if page and dma.page < 0xE0:
        ppu_copy_to_oam(gb, page + (dma.page << 8 & 0xFFF), dma.copied, end)
    else:
        for index in range(dma.copied, end):
            ppu_store_oam(gb, index, oam_dma_source(gb, index))
    dma.copied = end


cdef void oam_dma_sync(Core* gb, i64 time) noexcept nogil:
    """Call before the source or its mapping changes."""
    if gb.s.oam_dma.active:
        ppu_sync_scan(gb, time)
        oam_dma_copy(gb, time)


cdef void oam_dma_schedule(Core* gb) noexcept nogil:
    cdef OamDma* dma = &gb.s.oam_dma
    cdef i64 end = dma.start + 160 * gb.cycle if dma.active and not oam_dma_paused(gb) else NEVER
    scheduler_set(gb, EVENT_OAM_DMA, min(end, dma.queued_at) if dma.queued else end)


cdef void oam_dma_resume(Core* gb) noexcept nogil:
    """Go on from the bytes copied so far, after the CPU has changed its speed or mode."""
    if gb.s.oam_dma.active:
        gb.s.oam_dma.start = gb.s.now - gb.s.oam_dma.copied * gb.cycle
        oam_dma_schedule(gb)


cdef void oam_dma_event(Core* gb, i64 time) noexcept nogil:
    cdef OamDma* dma = &gb.s.oam_dma
    cdef u32 last
    ppu_sync_scan(gb, time)
    if dma.active:
        oam_dma_copy(gb, time)
    else:
        last = gb.s.ppu.pipe.scanned - 1 if gb.s.ppu.pipe.scanned else 39
        dma.stale_y = gb.s.oam[4 * last]
        dma.stale_x = gb.s.oam[4 * last + 1]
    dma.active = dma.queued and dma.queued_at <= time
    if dma.active:
        dma.queued = False
        dma.page = dma.register
        dma.start = time
        dma.copied = 0
    else:
        bus_map(gb)
        if unlikely(gb.tracing & TRACE_WRITES) and not dma.queued:
            trace_oam_dma_end(gb)
    oam_dma_schedule(gb)


cdef void oam_dma_write(Core* gb, u8 value) noexcept nogil:
    """A transfer starts after one M-cycle of set-up, in which an earlier one goes on (oam_dma_start)."""
    cdef OamDma* dma = &gb.s.oam_dma
    dma.register = value
    dma.queued = True
    dma.queued_at = gb.s.now + 2 * gb.cycle
    bus_close_pages(gb)
    oam_dma_schedule(gb)


cdef void oam_dma_fields(Walk* w, State* s) noexcept nogil:
    cdef OamDma* dma = &s.oam_dma
    walk_section(w, "oam_dma", 1)
    walk_time(w, "oam_dma.start", &dma.start)
    walk_time(w, "oam_dma.queued_at", &dma.queued_at)
    walk_u8(w, "oam_dma.page", &dma.page, 0xFF)
    walk_u8(w, "oam_dma.active", &dma.active, 1)
    walk_u8(w, "oam_dma.copied", &dma.copied, 160)
    walk_u8(w, "oam_dma.register", &dma.register, 0xFF)
    walk_u8(w, "oam_dma.queued", &dma.queued, 1)
    walk_u8(w, "oam_dma.stale_y", &dma.stale_y, 0xFF)
    walk_u8(w, "oam_dma.stale_x", &dma.stale_x, 0xFF)
    cdef bint asleep = s.cpu.mode not in (CPU_RUNNING, CPU_LOCKED)
    walk_require(w, "oam_dma.start", not dma.active or dma.start <= s.now)
    walk_require(w, "oam_dma.start", not dma.active or asleep or s.now - (320 if s.double_speed else 640) < dma.start)
    walk_require(w, "oam_dma.queued_at", not dma.queued or s.now < dma.queued_at <= s.now + 8)
