# Devices are not stepped. Each keeps the time of its next visible event here, and catches up when it is touched.
# An event at time t is seen by an access at t or later.

cdef enum:
    EVENT_OAM_DMA
    EVENT_STAT
    EVENT_VBLANK
    EVENT_VRAM_DMA
    EVENT_TIMER
    EVENT_SERIAL
    EVENT_FRAME
    EVENT_LIMIT
    EVENT_NOT_STAT  # no event, but the earliest of all but STAT's, which may be set several times a line
    EVENT_COUNT


cdef inline void scheduler_set(Core* gb, int event, i64 time) noexcept nogil:
    gb.events[event] = time
    if event != EVENT_STAT:
        scheduler_find_others(gb)
    gb.next_event = min(gb.events[EVENT_STAT], gb.events[EVENT_NOT_STAT])
    gb.deadline = min(gb.deadline, gb.next_event)


cdef void scheduler_find_others(Core* gb) noexcept nogil:
    cdef i64 first = gb.events[EVENT_OAM_DMA]
    cdef int other
    for other in range(EVENT_STAT + 1, EVENT_NOT_STAT):
        first = min(first, gb.events[other])
    gb.events[EVENT_NOT_STAT] = first


cdef inline void scheduler_run(Core* gb, i64 until) noexcept nogil:
    while unlikely(gb.next_event <= until):
        scheduler_run_next(gb)


cdef void scheduler_run_next(Core* gb) noexcept nogil:
    """Each handler sets its own next time."""
    cdef i64 time = gb.next_event
    cdef int event = EVENT_STAT if time < gb.events[EVENT_NOT_STAT] else 0
    while gb.events[event] != time:
        event += 1
    if event == EVENT_OAM_DMA: oam_dma_event(gb, time)
    elif event == EVENT_STAT: ppu_stat_event(gb, time)
    elif event == EVENT_VBLANK: ppu_vblank_event(gb, time)
    elif event == EVENT_VRAM_DMA: vram_dma_event(gb, time)
    elif event == EVENT_TIMER: timer_event(gb, time)
    elif event == EVENT_SERIAL: serial_event(gb, time)
    elif event == EVENT_FRAME: core_frame_event(gb, time)
    else:
        scheduler_set(gb, EVENT_LIMIT, NEVER)
        core_stop(gb, STOP_LIMIT)


cdef inline void core_stop(Core* gb, u32 reason) noexcept nogil:
    """End the run at the next instruction boundary."""
    gb.stop |= reason
    gb.deadline = 0


cdef inline void interrupt_request(Core* gb, u8 sources) noexcept nogil:
    gb.s.cpu.requested |= sources
    if interrupt_pending(gb):
        gb.deadline = 0


cdef inline u8 interrupt_pending(Core* gb) noexcept nogil:
    return gb.s.cpu.requested & gb.s.cpu.enabled
