# The sequencer, which the divider clocks at 512 Hz ("DIV-APU"). It clocks the length timers, envelopes and sweep.

cdef enum:
    DIV_APU_BIT = 4096  # in dots since the divider was reset: its bit 12, or bit 13 in double speed
    ENVELOPE_STEP = 6  # the one of the sequencer's eight steps on which the envelopes count
    SWEEP_STEP = 2  # and the one in four on which the sweep does. Length timers count on the even ones


cdef inline void length_tick(Core* gb, int index, i64 time) noexcept nogil:
    cdef Channel* c = &gb.s.apu.channels[index]
    if c.length:
        c.length -= 1
        if c.length == 0:
            channel_stop(gb, index, time)


cdef void sequencer_finish_tick(Core* gb, i64 time) noexcept nogil:
    """The tick reaches the envelopes and the sweep."""
    cdef u8 step = (gb.s.apu.sequencer_step - 1) & 7
    cdef int index
    for index in range(4):
        if index != WAVE:
            envelope_tick(gb, index, time, step == ENVELOPE_STEP)
    if step & 3 == SWEEP_STEP:
        sweep_count(gb, time)


cdef void sequencer_tick(Core* gb, i64 time) noexcept nogil:
    """In double speed, the envelopes and the sweep get a tick an M-cycle after the divider's fall, lagging or not.

    See DocBoy double_speed_apu_ch2_volume_sweep and speed_switch_to_double_apu_ch2_volume_sweep.
    """
    cdef Apu* a = &gb.s.apu
    cdef int index
    if a.sequencer_step & 1 == 0:
        for index in range(4):
            if a.registers[5 * index + NR14] & LENGTH_ENABLE:
                length_tick(gb, index, time)
    a.sequencer_step = (a.sequencer_step + 1) & 7
    if gb.s.double_speed and not a.lagging:
        a.tick_ends_at = time + APU_HALF_CYCLE
    else:
        sequencer_finish_tick(gb, time)


cdef inline i64 sequencer_lag(Core* gb) noexcept nogil:
    """Dots by which the sequencer is behind the divider. See `apu_switch_speed`."""
    return APU_HALF_CYCLE * (gb.s.apu.lagging & gb.s.double_speed)


cdef inline i64 sequencer_origin(Core* gb) noexcept nogil:
    return gb.s.timer.origin + sequencer_lag(gb)


cdef inline bint sequencer_input(Core* gb, i64 time) noexcept nogil:
    """The divider's bit whose fall is a DIV-APU tick."""
    cdef i64 age = time - sequencer_origin(gb)
    return not gb.s.timer.frozen and age > 0 and age & DIV_APU_BIT != 0


cdef inline void sequencer_run_between_edges(Core* gb, i64 until) noexcept nogil:
    cdef i64 time = gb.s.apu.tick_ends_at
    if 0 < time <= until:
        gb.s.apu.tick_ends_at = 0
        sweep_run(gb, time)
        sequencer_finish_tick(gb, time)
    sweep_run(gb, until)


cdef void sequencer_run(Core* gb, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef i64 origin = sequencer_origin(gb)
    cdef i64 edge = origin + (max(a.synced - origin, 0) | (DIV_APU_BIT - 1)) + 1
    cdef int index
    if a.powered and not gb.s.timer.frozen:
        while edge <= until:
            sequencer_run_between_edges(gb, edge)
            if sequencer_input(gb, edge):
                for index in range(4):
                    if index != WAVE:
                        envelope_reload(a, index)
            else:
                sequencer_tick(gb, edge)
            edge += DIV_APU_BIT
    sequencer_run_between_edges(gb, until)
    a.synced = until
