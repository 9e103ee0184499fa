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

cdef enum:
    # Dots from a trigger until the divider starts.
    PULSE_START_DELAY = 8  # SameSuite channel_1_delay
    PULSE_RESTART_DELAY = 4  # of a channel that was playing (SameSuite channel_1_restart)
    WAVE_START_DELAY = 6  # SameSuite channel_3_delay


cdef inline u32 channel_frequency(Apu* a, int index) noexcept nogil:
    return a.registers[5 * index + NR13] | (a.registers[5 * index + NR14] & PERIOD_HIGH) << 8


cdef inline u32 channel_count_steps(Channel* c, u32 period, i64 until) noexcept nogil:
    """Run a period divider that overflows at least once by `until`, and return how often it does."""
    cdef u32 count = <u32>(until - c.next_step) // period + 1
    c.next_step += <i64>count * period
    c.last_step = c.next_step - period
    return count


cdef inline u32 pulse_period(Apu* a, int index) noexcept nogil:
    return APU_CYCLE * (2048 - channel_frequency(a, index))


cdef inline u32 pulse_duty(Apu* a, int index) noexcept nogil:
    return a.registers[5 * index + NR11] >> 6


cdef inline bint pulse_is_ultrasonic(Mixer* m, u32 period) noexcept nogil:
    """Whether the tone is above half the output rate, so that only its mean is heard."""
    return period * m.rate < SAMPLE_PLACES // 4


cdef inline u8 pulse_digital(Channel* c) noexcept nogil:
    return c.envelope.volume if c.active and c.latch else 0


cdef i32 pulse_analog(Core* gb, int index) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    if pulse_is_ultrasonic(&gb.mixer, pulse_period(a, index)):
        return mixer_dac(c.envelope.volume, DUTY_HIGHS[pulse_duty(a, index)], 8)
    return mixer_dac(pulse_digital(c), 1, 1)


cdef inline void pulse_move(Apu* a, int index, u32 steps) noexcept nogil:
    # The duty is looked up only here, so a new one waits for the next step (SameSuite channel_1_duty_delay).
    cdef Channel* c = &a.channels[index]
    c.position = (c.position + steps) & 7
    c.latch = DUTY_PATTERNS[pulse_duty(a, index)] >> c.position & 1


cdef void pulse_run(Core* gb, int index, i64 until) noexcept nogil:
    """Run an active pulse channel, with a step due, from edge to edge."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Channel* c = &a.channels[index]
    cdef Gains gains = mixer_gains(gb, index)
    cdef u32 period = pulse_period(a, index), duty = pulse_duty(a, index)
    cdef u32 position = (c.position + 1) & 7, volume = c.envelope.volume
    cdef i64 time = c.next_step
    if volume and mixer_hears(m, gains) and not pulse_is_ultrasonic(m, period):
        while time <= until:
            mixer_set(m, index, gains, mixer_place(m, time), mixer_dac(volume, DUTY_PATTERNS[duty] >> position & 1, 1))
            time += DUTY_RUNS[duty][position] * period
            position = (position + DUTY_RUNS[duty][position]) & 7
    pulse_move(a, index, channel_count_steps(c, period, until))


cdef inline i64 pulse_start(Channel* c, bint was_playing) noexcept nogil:
    return c.triggered + (PULSE_RESTART_DELAY if was_playing else PULSE_START_DELAY)


cdef void pulse_retime(Apu* a, int index, i64 time, u32 old_period) noexcept nogil:
    """The divider reloads for a whole cycle after a step or a trigger, and takes up a period that changes meanwhile.

    See SameSuite channel_1_freq_change_timing-cgbDE.
    """
    cdef Channel* c = &a.channels[index]
    cdef bint restarted = c.next_step - old_period == pulse_start(c, True)
    if not c.active:
        pass
    elif c.last_step and time - c.last_step < APU_CYCLE:
        c.next_step = c.last_step + pulse_period(a, index)
    elif c.triggered and time - c.triggered < APU_CYCLE:
        c.next_step = pulse_start(c, restarted) + pulse_period(a, index)


cdef void pulse_trigger(Apu* a, int index) noexcept nogil:
    """A pulse keeps its position, and makes the steps that come before the trigger takes effect.

    See DocBoy double_speed_apu_ch1_retrigger_same_period.
    """
    cdef Channel* c = &a.channels[index]
    if c.active and c.next_step <= c.triggered:
        pulse_move(a, index, channel_count_steps(c, pulse_period(a, index), c.triggered))
    c.next_step = pulse_start(c, c.active) + pulse_period(a, index)
    c.latch &= c.active


cdef inline u32 wave_period(Apu* a) noexcept nogil:
    return APU_HALF_CYCLE * (2048 - channel_frequency(a, WAVE))


cdef inline u32 wave_shift(Apu* a) noexcept nogil:
    return WAVE_SHIFTS[(a.registers[NR32] & WAVE_LEVEL) >> 5]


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
    cdef Gains gains = mixer_gains(gb, WAVE)
    cdef u32 period = wave_period(a)
    if a.registers[NR32] & WAVE_LEVEL and mixer_hears(&gb.mixer, gains):
        wave_render(gb, gains, period, until)
    wave_move(a, channel_count_steps(&a.channels[WAVE], period, until))


cdef u8* wave_access(Core* gb, u8 offset) noexcept nogil:
    """The byte of wave RAM that the CPU reaches, or NULL.

    A playing channel owns the address lines, and on a DMG the RAM answers only while the channel reads it.
    See Blargg's dmg_sound 09 and 12.
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[WAVE]
    if not c.active:
        return &a.wave_ram[offset]
    if gb.s.cgb or gb.s.now - c.last_step < APU_HALF_CYCLE:
        return &a.wave_ram[c.position >> 1]
    return NULL


cdef inline bint wave_is_fetching(Core* gb) noexcept nogil:
    """Whether the channel has begun a read of wave RAM, which goes ahead whatever is written now."""
    cdef Channel* c = &gb.s.apu.channels[WAVE]
    return c.active and c.next_step - gb.s.now <= APU_HALF_CYCLE


cdef void wave_switch_off(Core* gb) noexcept nogil:
    """The address lines go back to the CPU, so a read that has begun gets the byte at the next opcode's address.

    See DocBoy ch3_disable_channel_while_sampling.
    """
    if gb.outside or not wave_is_fetching(gb):
        return
    cdef u8 opcode = bus_peek(gb, gb.instruction_pc)
    # Of the instructions that write: LD [a16] from A or SP; LDH [a8], LD [HL] from n8 and the prefixed ones; the rest.
    cdef u32 length = 3 if opcode in (0xEA, 0x08) else 2 if opcode in (0xE0, 0x36, 0xCB) else 1
    gb.s.apu.channels[WAVE].latch = gb.s.apu.wave_ram[(gb.instruction_pc + length) & 15]


cdef void wave_trigger(Core* gb) noexcept nogil:
    """A read that has begun gets the first byte (DocBoy double_speed_apu_ch3_retrigger).

    On a DMG the byte that it was after, or its row of four, is copied there (Blargg's dmg_sound 10).
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[WAVE]
    cdef u32 offset = (c.position + 1) >> 1 & 15
    if wave_is_fetching(gb):
        if gb.s.cgb:
            pass
        elif offset < 4:
            a.wave_ram[0] = a.wave_ram[offset]
        else:
            memmove(a.wave_ram, &a.wave_ram[offset & 12], 4)
        c.latch = a.wave_ram[0]
    c.position = 0
    c.last_step = 0
    c.next_step = gb.s.now + WAVE_START_DELAY + wave_period(a)
