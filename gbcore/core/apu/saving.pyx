# The APU's and the mixer's part of a saved state, which is always taken with both caught up.

cdef enum:
    LONGEST_STEP = 8208  # dots from a trigger to the first step of the lowest pulse, rounded up
    LONGEST_DELAY = 32  # and to anything else that it sets off
    MIXER_VERSION = 1  # of its section


cdef void walk_channels(Walk* w, const char* name, void* first, u32 width, i64 most) noexcept nogil:
    """One member of each of the four channels, from 0 to `most`. `first` is channel 1's."""
    cdef u8 packed[4 * 8]
    cdef u64 value
    cdef int index
    for index in range(4):
        memcpy(packed + index * width, <u8*>first + index * sizeof(Channel), width)
    walk_array(w, name, packed, width, 4, False)
    for index in range(4):
        value = 0
        memcpy(&value, packed + index * width, width)
        memcpy(<u8*>first + index * sizeof(Channel), &value, width)
        walk_require(w, name, value <= <u64>most)


cdef void sweep_fields(Walk* w, Sweep* s) noexcept nogil:
    walk_time(w, "apu.sweep.restart_at", &s.restart_at)
    walk_time(w, "apu.sweep.step_at", &s.step_at)
    walk_time(w, "apu.sweep.ticked_at", &s.ticked_at)
    walk_time(w, "apu.sweep.held_until", &s.held_until)
    walk_u16(w, "apu.sweep.shadow", &s.shadow, HIGHEST_PERIOD)
    walk_u16(w, "apu.sweep.addend", &s.addend, HIGHEST_PERIOD)
    walk_u16(w, "apu.sweep.shifter", &s.shifter, HIGHEST_PERIOD)
    walk_u8(w, "apu.sweep.shifts", &s.shifts, 7)
    walk_u8(w, "apu.sweep.running", &s.running, 1)
    walk_u8(w, "apu.sweep.countdown", &s.countdown, 7)


cdef void sweep_convert_fields(Walk* w, Apu* a) noexcept nogil:
    """Version 1 has the period that the next sum starts from, and when a sum that is under way ends."""
    cdef Sweep old
    memset(&old, 0, sizeof(Sweep))
    walk_time(w, "apu.sweep.check_at", &old.step_at)
    walk_u16(w, "apu.sweep.shadow", &old.shadow, HIGHEST_PERIOD)
    walk_u8(w, "apu.sweep.countdown", &old.countdown, 8)
    if w.mode != WALK_LOAD:
        return
    old.countdown &= 7
    old.shifter = old.shadow >> sweep_shift(a)
    old.running = old.step_at != 0
    a.sweep = old
    if sweep_shift(a) and not old.running:
        sweep_fill_adder(a, old.shadow, old.shifter)


cdef void apu_fields(Walk* w, State* s) noexcept nogil:
    cdef Apu* a = &s.apu
    cdef Channel* c = a.channels
    walk_section(w, "apu", 2)
    walk_u8(w, "apu.powered", &a.powered, 1)
    walk_u8(w, "apu.phase", &a.phase, 7)
    walk_u8(w, "apu.sequencer_step", &a.sequencer_step, 7)
    walk_u8(w, "apu.lagging", &a.lagging, 1)
    walk_bytes(w, "apu.registers", a.registers, NR52)
    walk_bytes(w, "apu.wave_ram", a.wave_ram, 16)
    walk_channels(w, "apu.active", &c.active, 1, 1)
    walk_channels(w, "apu.length", &c.length, 2, 256)
    walk_channels(w, "apu.next_step", &c.next_step, 8, NEVER)
    walk_channels(w, "apu.last_step", &c.last_step, 8, NEVER)
    walk_channels(w, "apu.triggered", &c.triggered, 8, NEVER)
    walk_channels(w, "apu.position", &c.position, 1, 31)
    walk_channels(w, "apu.latch", &c.latch, 1, 0xFF)
    walk_channels(w, "apu.envelope.volume", &c.envelope.volume, 1, 15)
    walk_channels(w, "apu.envelope.countdown", &c.envelope.countdown, 1, 7)
    walk_channels(w, "apu.envelope.due", &c.envelope.due, 1, 1)
    walk_channels(w, "apu.envelope.finished", &c.envelope.finished, 1, 1)
    walk_time(w, "apu.tick_ends_at", &a.tick_ends_at)
    if w.version < 2:
        sweep_convert_fields(w, a)
    else:
        sweep_fields(w, &a.sweep)
    walk_u16(w, "apu.lfsr", &a.lfsr, 0x7FFF)
    walk_u16(w, "apu.noise_counter", &a.noise_counter, NOISE_COUNTER_MASK)
    walk_require(w, "apu", w.mode != WALK_LOAD or w.invalid != NULL or apu_valid(s))
    a.synced = a.noise_synced = s.now


cdef bint apu_valid(State* s) noexcept nogil:
    """Whether nothing is overdue or far ahead, and every channel that plays could."""
    cdef Apu* a = &s.apu
    cdef Channel* c
    cdef int index
    for index in range(4):
        c = &a.channels[index]
        if c.active and not (a.powered and channel_has_dac(a, index)):
            return False
        if c.active and not c.last_step <= s.now < c.next_step <= s.now + LONGEST_STEP:
            return False
        if c.triggered > s.now + LONGEST_DELAY:
            return False
    if max(a.tick_ends_at, a.sweep.restart_at, a.sweep.step_at, a.sweep.held_until) > s.now + LONGEST_DELAY:
        return False
    return not (0 < a.tick_ends_at <= s.now or 0 < a.sweep.restart_at <= s.now or sweep_step_due(a, s.now))


cdef void mixer_fields(Walk* w, Mixer* m) noexcept nogil:
    cdef u32 rate = m.rate
    walk_u32(w, "mixer.rate", &rate, 96000)
    walk_u32(w, "mixer.count", &m.count, MIXER_CAPACITY)
    walk_u32(w, "mixer.filled", &m.filled, MIXER_CAPACITY - m.count)
    walk_u8(w, "mixer.recording", &m.recording, 1)
    walk_u8(w, "mixer.live_planes", &m.live_planes, 7)
    walk_time(w, "mixer.synced", &m.synced)
    walk_array(w, "mixer.origin", &m.origin, 8, 1, False)
    walk_array(w, "mixer.levels", m.levels, 2, 4 * 2, True)
    walk_array(w, "mixer.planes", m.planes, 4, 3 * (MIXER_SPAN + MIXER_TAIL), False)
    walk_array(w, "mixer.samples", m.samples, 2, 2 * MIXER_CAPACITY, True)
    if rate != m.rate:  # sound made at another rate is of no use
        m.recording = False
        m.count = 0
