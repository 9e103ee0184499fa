# The volume envelopes of the pulse and noise channels.

cdef enum:
    ENVELOPE_RISING = 0x08  # in NRx2
    ENVELOPE_PACE = 0x07


cdef inline u8 envelope_pace(Apu* a, int index) noexcept nogil:
    return a.registers[5 * index + NR12] & ENVELOPE_PACE


cdef inline void envelope_trigger(Envelope* e, u8 setting) noexcept nogil:
    e.volume = setting >> 4
    e.countdown = setting & ENVELOPE_PACE
    e.due = False
    e.finished = False


cdef void envelope_rewrite(Envelope* e, u8 old, u8 new) noexcept nogil:
    """Writing NRx2 while the channel plays disturbs the volume counter ("zombie mode").

    Turning it round inverts it, and most changes clock it too. SameSuite channel_1_volume has the cases, and DocBoy
    ch1_write_nr12 shows that an envelope which has finished is like one that moves.
    """
    cdef bint turned = (old ^ new) & ENVELOPE_RISING, was_still = not old & ENVELOPE_PACE and not e.finished
    cdef int clocks = 0
    if not turned:
        if was_still:
            clocks = 1 if old & ENVELOPE_RISING else -1 if new & ENVELOPE_PACE else 0
    elif new & ENVELOPE_RISING:
        clocks = 0 if was_still else 1
    else:
        clocks = 0 if was_still and new & ENVELOPE_PACE else -1
    e.volume = ((e.volume + clocks) ^ (15 if turned else 0)) & 15


cdef inline void envelope_reload(Apu* a, int index) noexcept nogil:
    """Half way between ticks, an envelope that has counted down reloads, and its volume is due to move.

    So one that is switched on while it plays can move early (SameSuite channel_1_nrx2_speed_change).
    """
    cdef Envelope* e = &a.channels[index].envelope
    if e.countdown == 0 and envelope_pace(a, index):
        e.countdown = envelope_pace(a, index)
        e.due = True


cdef void envelope_move(Core* gb, int index, i64 time) noexcept nogil:
    cdef Envelope* e = &gb.s.apu.channels[index].envelope
    cdef bint rising = gb.s.apu.registers[5 * index + NR12] & ENVELOPE_RISING
    if e.volume == (15 if rising else 0):
        e.finished = True
    else:
        channel_run(gb, index, time)
        e.volume += 1 if rising else -1
        channel_sound(gb, index, time)


cdef inline void envelope_tick(Core* gb, int index, i64 time, bint counts) noexcept nogil:
    """A DIV-APU tick, of which every eighth `counts`.

    The timer's three bits count whatever the pace, and wrap round, except while they reload (DocBoy
    ch1_change_volume_sweep_pace). A trigger holds them for a cycle (Gambatte ch2_init_reset_env_counter_timing).
    """
    cdef Channel* c = &gb.s.apu.channels[index]
    if c.envelope.due:
        c.envelope.due = False
        if c.active and not c.envelope.finished and envelope_pace(&gb.s.apu, index):
            envelope_move(gb, index, time)
    elif counts and time - c.triggered > APU_CYCLE:
        c.envelope.countdown = (c.envelope.countdown - 1) & 7
