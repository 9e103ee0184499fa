# The APU's slow units, which the divider clocks at 512 Hz: length timers, envelopes and channel 1's sweep.

cdef enum:
    DIV_APU_BIT = 4096  # in dots since the divider was reset: its bit 12, or bit 13 in double speed
    SWEEP_STOPPED = 0


cdef inline u8 envelope_pace(Apu* a, int index) noexcept nogil:
    return a.registers[5 * index + NR12] & 7


cdef inline void envelope_trigger(Envelope* e, u8 setting) noexcept nogil:
    e.volume = setting >> 4
    e.countdown = setting & 7
    e.due = False
    e.finished = False


cdef void envelope_rewrite(Envelope* e, u8 old, u8 new) noexcept nogil:
    """Writing NRx2 while the channel plays disturbs the volume counter ("zombie mode").

    Turning it round inverts it, and most changes clock it too. SameSuite channel_1_volume has the cases.
    """
    cdef bint turned = (old ^ new) & 8, was_still = old & 7 == 0
    cdef int clocks = 0
    if e.finished:
        pass
    elif not turned:
        if was_still:
            clocks = 1 if old & 8 else -1 if new & 7 else 0
    elif new & 8:
        clocks = 0 if was_still else 1
    else:
        clocks = 0 if was_still and new & 7 else -1
    e.volume = ((e.volume + clocks) ^ (15 if turned else 0)) & 15


cdef void envelope_move(Core* gb, int index, i64 time) noexcept nogil:
    cdef Envelope* e = &gb.s.apu.channels[index].envelope
    cdef bint rising = gb.s.apu.registers[5 * index + NR12] & 8
    if e.volume == (15 if rising else 0):
        e.finished = True
    else:
        channel_run(gb, index, time)
        e.volume += 1 if rising else -1
        channel_sound(gb, index, time)


cdef inline u32 sweep_sum(Apu* a) noexcept nogil:
    cdef u32 change = a.sweep.shadow >> (a.registers[NR10] & 7)
    return a.sweep.shadow - change if a.registers[NR10] & 8 else a.sweep.shadow + change


cdef inline void sweep_reload(Apu* a) noexcept nogil:
    a.sweep.countdown = (a.registers[NR10] >> 4 & 7) or 8


cdef inline void sweep_begin_sum(Apu* a, i64 time) noexcept nogil:
    """The shifter moves one bit a 1 MHz cycle, so an overflow is found late (SameSuite channel_1_sweep)."""
    a.sweep.check_at = apu_align(a, time, 4) + 4 * ((a.registers[NR10] & 7) + 1)
    if a.registers[NR10] & 8:
        a.sweep.subtracted = True


cdef inline void sweep_run(Core* gb, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef i64 time = a.sweep.check_at
    if time != SWEEP_STOPPED and time <= until:
        a.sweep.check_at = SWEEP_STOPPED
        if sweep_sum(a) > 2047:
            channel_stop(gb, PULSE_1, time)


cdef void sweep_tick(Core* gb, i64 time) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u32 frequency
    # A trigger holds the timer, for a cycle longer on a CGB-E (SameSuite channel_1_sweep_restart_2).
    if time - a.channels[PULSE_1].triggered <= (8 if gb.s.cgb else 4):
        return
    if a.sweep.countdown > 1:
        a.sweep.countdown -= 1
        return
    sweep_reload(a)
    if not (a.sweep.enabled and a.registers[NR10] & 0x70):
        return
    frequency = sweep_sum(a)
    if frequency <= 2047 and a.registers[NR10] & 7:
        channel_run(gb, PULSE_1, time)
        a.sweep.shadow = <u16>frequency
        a.registers[NR13] = frequency & 0xFF
        a.registers[NR14] = a.registers[NR14] & 0xF8 | frequency >> 8
        pulse_retime(a, PULSE_1, time)
        channel_sound(gb, PULSE_1, time)
    sweep_begin_sum(a, time)


cdef void sweep_trigger(Apu* a, i64 start) noexcept nogil:
    """`start` is when the channel's divider starts."""
    a.sweep.shadow = <u16>channel_frequency(a, PULSE_1)
    a.sweep.enabled = a.registers[NR10] & 0x77 != 0
    a.sweep.subtracted = False
    a.sweep.check_at = SWEEP_STOPPED
    sweep_reload(a)
    if a.registers[NR10] & 7:
        sweep_begin_sum(a, start)


cdef void sweep_write(Core* gb, u8 value) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    if a.sweep.subtracted and not value & 8:
        channel_stop(gb, PULSE_1, gb.s.now)
    if a.registers[NR10] & 7 and not value & 7:  # the shifter stops short (SameSuite channel_1_sweep_restart)
        a.sweep.check_at = SWEEP_STOPPED
    a.registers[NR10] = value


cdef inline void length_tick(Core* gb, int index, i64 time) noexcept nogil:
    cdef Channel* c = &gb.s.apu.channels[index]
    if c.length:
        c.length -= 1
        if c.length == 0:
            channel_stop(gb, index, time)


cdef inline void sequencer_rise(Apu* a) noexcept nogil:
    """Half way between ticks, an envelope that has counted down reloads, and its volume is due to move.

    So one that is switched on while it plays moves early (SameSuite channel_1_nrx2_speed_change).
    """
    cdef int index
    cdef Envelope* e
    for index in range(4):
        e = &a.channels[index].envelope
        if e.countdown == 0 and index != WAVE and envelope_pace(a, index):
            e.countdown = envelope_pace(a, index)
            e.due = True


cdef void sequencer_tick(Core* gb, i64 time) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u8 step = a.sequencer_step
    cdef Channel* c
    cdef int index
    a.sequencer_step = (step + 1) & 7
    for index in range(4):
        c = &a.channels[index]
        if c.envelope.due:
            c.envelope.due = False
            if c.active and not c.envelope.finished and envelope_pace(a, index):
                envelope_move(gb, index, time)
        if step == 6 and c.envelope.countdown and time - c.triggered > 4:  # a trigger holds it for a cycle
            c.envelope.countdown -= 1
        if step & 1 == 0 and a.registers[5 * index + NR14] & 0x40:
            length_tick(gb, index, time)
    if step & 3 == 2 and a.channels[PULSE_1].active:
        sweep_tick(gb, time)


cdef inline i64 sequencer_origin(Core* gb) noexcept nogil:
    return gb.s.timer.origin + 2 * (gb.s.apu.lagging & gb.s.double_speed)


cdef inline bint sequencer_input(Core* gb, i64 time) noexcept nogil:
    """The divider's bit whose fall is a DIV-APU tick."""
    cdef i64 age = time - sequencer_origin(gb)
    return not gb.s.timer.frozen and age > 0 and age & DIV_APU_BIT != 0


cdef void sequencer_run(Core* gb, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef i64 origin = sequencer_origin(gb)
    cdef i64 edge = origin + (max(a.synced - origin, 0) | (DIV_APU_BIT - 1)) + 1
    if a.powered and not gb.s.timer.frozen:
        while edge <= until:
            sweep_run(gb, edge)
            if sequencer_input(gb, edge):
                sequencer_rise(a)
            else:
                sequencer_tick(gb, edge)
            edge += DIV_APU_BIT
    sweep_run(gb, until)
    a.synced = until
