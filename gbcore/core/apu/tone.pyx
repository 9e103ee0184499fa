# The pulse and wave channels' waveforms.

cdef u8[4] DUTY_PATTERNS = [0x80, 0x81, 0xE1, 0x7E]  # a bit for each position
cdef u8[4] DUTY_HIGHS = [1, 2, 4, 6]
cdef u8[4][8] DUTY_RUNS = [  # steps from each position to the next change
    [7, 6, 5, 4, 3, 2, 1, 1],
    [1, 6, 5, 4, 3, 2, 1, 2],
    [1, 4, 3, 2, 1, 4, 3, 2],
    [1, 6, 5, 4, 3, 2, 1, 2],
]
cdef u8[4] WAVE_SHIFTS = [4, 0, 1, 2]


cdef inline u32 channel_frequency(Apu* a, int index) noexcept nogil:
    return a.registers[5 * index + NR13] | (a.registers[5 * index + NR14] & 7) << 8


cdef inline u32 channel_count_steps(Channel* c, u32 period, i64 until) noexcept nogil:
    """Run a period divider that overflows at least once by `until`, and return how often it does."""
    cdef u32 count = <u32>(until - c.next_step) // period + 1
    c.next_step += <i64>count * period
    c.last_step = c.next_step - period
    return count


cdef inline u32 pulse_period(Apu* a, int index) noexcept nogil:
    return 4 * (2048 - channel_frequency(a, index))


cdef inline bint pulse_is_ultrasonic(Mixer* m, u32 period) noexcept nogil:
    """Whether the tone is above half the output rate, so that only its mean is heard."""
    return period * m.rate < SAMPLE_PLACES // 4


cdef inline u8 pulse_digital(Channel* c) noexcept nogil:
    return c.envelope.volume if c.active and c.latch else 0


cdef i32 pulse_analog(Core* gb, int index) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    if pulse_is_ultrasonic(&gb.mixer, pulse_period(a, index)):
        return mixer_dac(c.envelope.volume, DUTY_HIGHS[a.registers[5 * index + NR11] >> 6], 8)
    return mixer_dac(pulse_digital(c), 1, 1)


cdef inline void pulse_move(Apu* a, int index, u32 steps) noexcept nogil:
    # The duty is looked up only here, so a new one waits for the next step (SameSuite channel_1_duty_delay).
    cdef Channel* c = &a.channels[index]
    c.position = (c.position + steps) & 7
    c.latch = DUTY_PATTERNS[a.registers[5 * index + NR11] >> 6] >> c.position & 1


cdef void pulse_run(Core* gb, int index, i64 until) noexcept nogil:
    """Run an active pulse channel, with a step due, from edge to edge."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Channel* c = &a.channels[index]
    cdef Gains gains = mixer_gains(a, index)
    cdef u32 period = pulse_period(a, index), duty = a.registers[5 * index + NR11] >> 6
    cdef u32 position = (c.position + 1) & 7, volume = c.envelope.volume
    cdef i64 time = c.next_step
    if volume and mixer_hears(m, gains) and not pulse_is_ultrasonic(m, period):
        while time <= until:
            mixer_set(m, index, gains, mixer_place(m, time), mixer_dac(volume, DUTY_PATTERNS[duty] >> position & 1, 1))
            time += DUTY_RUNS[duty][position] * period
            position = (position + DUTY_RUNS[duty][position]) & 7
    pulse_move(a, index, channel_count_steps(c, period, until))


cdef void pulse_retime(Apu* a, int index, i64 time) noexcept nogil:
    """The divider reloads for a whole 1 MHz cycle, and takes up a period that changes during it.

    See SameSuite channel_1_freq_change_timing-cgbDE.
    """
    cdef Channel* c = &a.channels[index]
    if c.active and time - c.last_step < 4:
        c.next_step = c.last_step + pulse_period(a, index)


cdef inline u32 wave_period(Apu* a) noexcept nogil:
    return 2 * (2048 - channel_frequency(a, WAVE))


cdef inline u32 wave_shift(Apu* a) noexcept nogil:
    return WAVE_SHIFTS[a.registers[NR32] >> 5 & 3]


cdef inline u8 wave_nibble(u8 byte, u32 position) noexcept nogil:
    return byte & 15 if position & 1 else byte >> 4


cdef inline u8 wave_digital(Apu* a) noexcept nogil:
    cdef Channel* c = &a.channels[WAVE]
    return wave_nibble(c.latch, c.position) >> wave_shift(a) if c.active else 0


cdef inline u32 wave_group(Mixer* m, u32 period) noexcept nogil:
    """As `mixer_group`, or the whole wave if the tone is above half the output rate."""
    return 32 if period * m.rate < SAMPLE_PLACES // 16 else mixer_group(m, period)


cdef inline i32 wave_mean(Apu* a, u32 first, u32 group) noexcept nogil:
    cdef u32 position, shift = wave_shift(a), total = 0
    for position in range(first, first + group):
        total += wave_nibble(a.wave_ram[position >> 1], position) >> shift
    return mixer_dac(1, total, group)


cdef i32 wave_analog(Core* gb) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u32 group = wave_group(&gb.mixer, wave_period(a))
    if group == 1:
        return mixer_dac(wave_digital(a), 1, 1)
    return wave_mean(a, a.channels[WAVE].position & -group, group)


cdef inline void wave_move(Apu* a, u32 steps) noexcept nogil:
    cdef Channel* c = &a.channels[WAVE]
    c.position = (c.position + steps) & 31
    c.latch = a.wave_ram[c.position >> 1]


cdef void wave_render(Core* gb, Gains gains, u32 period, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Channel* c = &a.channels[WAVE]
    cdef u32 group = wave_group(m, period), wait = ~c.position & (group - 1)
    cdef u32 position = c.position + 1 + wait, shift = wave_shift(a), i
    cdef u64 place = mixer_place(m, c.next_step + wait * period), stride = <u64>group * period * m.rate
    cdef i64 left = until - c.next_step - wait * period
    if left < 0 or group == 32:
        return
    cdef u32 steps = min(<u32>left // (group * period) + 1, <u32>MOST_EDGES)
    cdef i32 level = mixer_analog(m, WAVE, gains), previous
    cdef i32 levels[32]
    cdef Edges edges
    cdef size_t count = 0
    if group == 1:
        for i in range(16):
            levels[2 * i] = mixer_dac(1, wave_nibble(a.wave_ram[i], 0) >> shift, 1)
            levels[2 * i + 1] = mixer_dac(1, wave_nibble(a.wave_ram[i], 1) >> shift, 1)
    else:
        for i in range(32 // group):
            levels[i * group] = wave_mean(a, i * group, group)
    for _ in range(steps):
        previous, level = level, levels[position & 31]
        count = edges_add(&edges, count, place, level - previous)
        position += group
        place += stride
    mixer_add_edges(m, WAVE, gains, &edges, count, level)


cdef void wave_run(Core* gb, i64 until) noexcept nogil:
    """Run the active wave channel, with a step due."""
    cdef Apu* a = &gb.s.apu
    cdef Gains gains = mixer_gains(a, WAVE)
    cdef u32 period = wave_period(a)
    if a.registers[NR32] & 0x60 and mixer_hears(&gb.mixer, gains):
        wave_render(gb, gains, period, until)
    wave_move(a, channel_count_steps(&a.channels[WAVE], period, until))


cdef u8* wave_access(Core* gb, u8 offset) noexcept nogil:
    """The byte of wave RAM that the CPU reaches, or NULL.

    A playing channel owns the address lines, and on a DMG the RAM answers only while the channel reads it.
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[WAVE]
    if not c.active:
        return &a.wave_ram[offset]
    if gb.s.cgb or gb.s.now - c.last_step < 2:
        return &a.wave_ram[c.position >> 1]
    return NULL


cdef void wave_trigger(Core* gb) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[WAVE]
    cdef u32 offset = (c.position + 1) >> 1 & 15
    # On a DMG, a trigger just as the channel reads copies that byte, or its row of four, to the start of wave RAM.
    if not gb.s.cgb and c.active and c.next_step - gb.s.now <= 2:
        if offset < 4:
            a.wave_ram[0] = a.wave_ram[offset]
        else:
            memmove(a.wave_ram, &a.wave_ram[offset & 12], 4)
    c.position = 0
    c.next_step = gb.s.now + wave_period(a) + 6
