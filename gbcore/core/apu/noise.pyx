# The noise channel: a divider, a counter of its overflows, and an LFSR clocked by one bit of that counter.
#
# Both widths of the LFSR go round one fixed cycle, which is tabled, so any number of steps costs the same.

cdef enum:
    LFSR_LONG = 32767
    LFSR_SHORT = 127
    LFSR_OVERLAP = 160  # the most outputs looked at past the end of a cycle

cdef enum:
    # Dots from a trigger until the divider is free to count (SameSuite channel_4_delay).
    NOISE_START_DELAY = 8
    NOISE_DIVIDER_STATES = 8  # it has three bits
    NOISE_COUNTER_BITS = 14
    NOISE_COUNTER_MASK = (1 << NOISE_COUNTER_BITS) - 1

cdef struct Cycle:
    u32 length  # also the mask of the bits that feed back, and the one value of them that never changes
    u16* places  # where each value of those bits comes in the cycle
    u8* ones  # how many outputs before each place are 1, modulo 256

# Constant after import.
cdef u16 LONG_PLACES[LFSR_LONG]
cdef u16 SHORT_PLACES[LFSR_SHORT]
cdef u8 LONG_ONES[LFSR_LONG + LFSR_OVERLAP]
cdef u8 SHORT_ONES[LFSR_SHORT + LFSR_OVERLAP]
cdef Cycle LFSR_CYCLES[2]


cdef inline u32 lfsr_step(u32 lfsr, bint narrow) noexcept nogil:
    cdef u32 inputs = 0x4040 if narrow else 0x4000
    return lfsr >> 1 & ~inputs | (0 if (lfsr ^ lfsr >> 1) & 1 else inputs)


cdef void lfsr_build_cycle(bint narrow, u32 length, u16* places, u8* ones) noexcept nogil:
    cdef u32 place, lfsr = 0
    LFSR_CYCLES[narrow].length = length
    LFSR_CYCLES[narrow].places = places
    LFSR_CYCLES[narrow].ones = ones
    for place in range(length + LFSR_OVERLAP - 1):
        if place < length:
            places[lfsr & length] = <u16>place
        ones[place + 1] = ones[place] + (lfsr & 1)
        lfsr = lfsr_step(lfsr, narrow)


lfsr_build_cycle(False, LFSR_LONG, LONG_PLACES, LONG_ONES)
lfsr_build_cycle(True, LFSR_SHORT, SHORT_PLACES, SHORT_ONES)


cdef u32 lfsr_skip(u32 lfsr, bint narrow, u32 steps) noexcept nogil:
    """The LFSR after `steps` steps."""
    cdef Cycle* cycle = &LFSR_CYCLES[narrow]
    cdef u32 bit, place
    if steps < 15:
        for _ in range(steps):
            lfsr = lfsr_step(lfsr, narrow)
        return lfsr
    if lfsr & cycle.length == cycle.length:
        return 0x7FFF
    # The register holds its next outputs. A narrow one holds seven, and above them the eight last fed back.
    place = (cycle.places[lfsr & cycle.length] + steps - narrow) % cycle.length
    lfsr = 0
    for bit in range(15):
        lfsr |= <u8>(cycle.ones[place + bit + 1] - cycle.ones[place + bit]) << bit
    return (lfsr & 0xFF) << 7 | lfsr >> 1 & 0x7F if narrow else lfsr


cdef inline bint noise_is_narrow(Apu* a) noexcept nogil:
    return a.registers[NR43] >> 3 & 1


cdef inline u32 noise_shift(Apu* a) noexcept nogil:
    return a.registers[NR43] >> 4


cdef inline u32 noise_ratio(Apu* a) noexcept nogil:
    return a.registers[NR43] & 7


cdef inline u32 noise_interval(Apu* a) noexcept nogil:
    """Dots between the divider's overflows."""
    return APU_DOUBLE_CYCLE * noise_ratio(a) or APU_CYCLE


cdef inline i64 noise_overflow_after(Apu* a, i64 time, u32 edges) noexcept nogil:
    """The divider counts edges of the 512 kHz clock from `time` on, and its overflow is seen a cycle after the last."""
    return (apu_align(a, time, APU_DOUBLE_CYCLE) + APU_DOUBLE_CYCLE * (edges - 1) if edges else time) + APU_CYCLE


cdef inline void noise_reload(Apu* a) noexcept nogil:
    """The divider misses an edge that comes with its overflow (DocBoy double_speed_apu_ch4_change_divider)."""
    cdef Channel* c = &a.channels[NOISE]
    c.next_step = noise_overflow_after(a, c.last_step + (noise_ratio(a) != 0), noise_ratio(a))


cdef inline bint noise_is_steady(Apu* a) noexcept nogil:
    """Whether all the coming overflows are `noise_interval` apart. The first after a write need not be."""
    return not noise_ratio(a) or (a.channels[NOISE].next_step - a.phase) & (APU_DOUBLE_CYCLE - 1) == APU_CYCLE


cdef inline u32 noise_period(Apu* a) noexcept nogil:
    return noise_interval(a) << (noise_shift(a) + 1)


cdef inline bint noise_clock(Apu* a) noexcept nogil:
    """The signal whose rise steps the LFSR. The counter has 14 bits, so shifts of 14 and 15 stop it."""
    return a.noise_counter >> noise_shift(a) & 1


cdef inline u8 noise_digital(Apu* a) noexcept nogil:
    return a.channels[NOISE].envelope.volume if a.channels[NOISE].active and a.lfsr & 1 else 0


cdef inline bint noise_is_dense(Core* gb) noexcept nogil:
    """Whether this is white noise with about a step a sample or more, which is heard sample by sample."""
    cdef Apu* a = &gb.s.apu
    return not noise_is_narrow(a) and <u64>noise_period(a) * gb.mixer.rate < 3 * SAMPLE_PLACES // 2


cdef u32 noise_group(Core* gb) noexcept nogil:
    """How many of the LFSR's coming outputs are heard as their mean."""
    cdef u32 period = noise_period(&gb.s.apu)
    if noise_is_dense(gb):
        return (SAMPLE_PLACES - 1) // (period * gb.mixer.rate) + 1
    return mixer_group(&gb.mixer, period)


cdef i32 noise_analog(Core* gb) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u32 group = noise_group(gb), lfsr = a.lfsr, total = 0
    for _ in range(group):
        total += lfsr & 1
        lfsr = lfsr_step(lfsr, noise_is_narrow(a))
    return mixer_dac(a.channels[NOISE].envelope.volume, total, group)


cdef inline u32 noise_counts_to_rise(Apu* a, u32 group) noexcept nogil:
    """Overflows after the next one until the LFSR step that begins a group."""
    cdef u32 bit = 1 << noise_shift(a)
    return (bit - a.noise_counter - 1) & (2 * bit * group - 1)


cdef void noise_render_groups(Core* gb, Gains gains, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Cycle* cycle = &LFSR_CYCLES[noise_is_narrow(a)]
    cdef u32 group = noise_group(gb), wait = noise_counts_to_rise(a, group), period = group * noise_period(a)
    cdef u32 at = cycle.places[a.lfsr & cycle.length] + 1 + (wait >> (noise_shift(a) + 1))
    cdef i64 time = a.channels[NOISE].next_step + wait * noise_interval(a)
    if time > until:
        return
    cdef i32 unit = DAC_ZERO - mixer_dac(a.channels[NOISE].envelope.volume, 1, group)
    cdef i32 level = mixer_analog(m, NOISE, gains), previous
    cdef u64 place = mixer_place(m, time), stride = <u64>period * m.rate
    cdef u32 length = cycle.length
    cdef u8* ones = cycle.ones
    cdef Edges edges
    cdef size_t count = 0
    for _ in range(min(<u32>(until - time) // period + 1, <u32>MOST_EDGES)):
        if at >= length:
            at -= length
        previous, level = level, DAC_ZERO - unit * <u8>(ones[at + group] - ones[at])
        count = edges_add(&edges, count, place, level - previous)
        at += group
        place += stride
    mixer_add_edges(m, NOISE, gains, &edges, count, level)


cdef void noise_render_dense(Core* gb, Gains gains, i64 until) noexcept nogil:
    """Give the level at each sample after `noise_synced`, up to `until`."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef i16 padded[MIXER_SPAN + 6]
    cdef i16* steps = padded + 3
    cdef u64 first = (mixer_place(m, a.noise_synced) >> SAMPLE_BITS) + 1, last = mixer_place(m, until) >> SAMPLE_BITS
    if first > last or last >= MIXER_SPAN:
        return
    cdef u64 period = noise_period(a) * m.rate, group = noise_group(gb), at = LONG_PLACES[a.lfsr]
    cdef u64 rise = mixer_place(m, a.channels[NOISE].next_step + noise_counts_to_rise(a, 1) * noise_interval(a))
    cdef i32 unit = DAC_ZERO - mixer_dac(a.channels[NOISE].envelope.volume, 1, <i32>group)
    cdef i32 level = mixer_analog(m, NOISE, gains), previous
    cdef int i = 0, count = <int>(last - first + 1)
    cdef u64 ahead, cursor, stride
    while i < count and (first + i) << SAMPLE_BITS < rise:
        previous, level = level, DAC_ZERO - unit * <u8>(LONG_ONES[at + group] - LONG_ONES[at])
        steps[i] = <i16>(level - previous)
        i += 1
    # The place in the cycle has 40 fraction bits. Rounded up, they stay too close to the truth to change its floor.
    ahead = ((first + i) << SAMPLE_BITS) - rise
    cursor = ((at + 1 + ahead // period) % LFSR_LONG << 40) + (ahead % period << 40) // period + 1
    stride = (<u64>SAMPLE_PLACES << 40) // period + 1
    while i < count:
        if cursor >= <u64>LFSR_LONG << 40:
            cursor -= <u64>LFSR_LONG << 40
        at = cursor >> 40
        previous, level = level, DAC_ZERO - unit * <u8>(LONG_ONES[at + group] - LONG_ONES[at])
        steps[i] = <i16>(level - previous)
        cursor += stride
        i += 1
    mixer_add_run(m, NOISE, gains, first, steps, count, level)


cdef void noise_run(Core* gb, i64 until) noexcept nogil:
    """Run the active noise channel, which is steady."""
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[NOISE]
    cdef Gains gains = mixer_gains(gb, NOISE)
    cdef u32 shift = noise_shift(a), wait = noise_counts_to_rise(a, 1), count
    cdef u32 mask = LFSR_CYCLES[noise_is_narrow(a)].length
    if c.envelope.volume and shift < NOISE_COUNTER_BITS and a.lfsr & mask != mask and mixer_hears(&gb.mixer, gains):
        if noise_is_dense(gb):
            noise_render_dense(gb, gains, until)
        else:
            noise_render_groups(gb, gains, until)
    if c.next_step <= until:
        count = channel_count_steps(c, noise_interval(a), until)
        a.noise_counter = (a.noise_counter + count) & NOISE_COUNTER_MASK
        if shift < NOISE_COUNTER_BITS and count > wait:
            a.lfsr = <u16>lfsr_skip(a.lfsr, noise_is_narrow(a), ((count - wait - 1) >> (shift + 1)) + 1)


cdef inline bint noise_overflow(Apu* a) noexcept nogil:
    """Count the divider's next overflow, and return whether the LFSR's clock rises."""
    cdef bint was_high = noise_clock(a)
    a.channels[NOISE].last_step = a.channels[NOISE].next_step
    noise_reload(a)
    a.noise_counter = (a.noise_counter + 1) & NOISE_COUNTER_MASK
    return noise_clock(a) and not was_high


cdef void noise_count_plainly(Core* gb, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[NOISE]
    while c.next_step <= until:
        if noise_overflow(a):
            a.lfsr = <u16>lfsr_step(a.lfsr, noise_is_narrow(a))
            if not noise_is_dense(gb) and a.noise_counter >> (noise_shift(a) + 1) & (noise_group(gb) - 1) == 0:
                channel_sound(gb, NOISE, c.last_step)


cdef void noise_run_plainly(Core* gb, i64 until) noexcept nogil:
    """What `noise_run` does, one overflow and one sample at a time."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Gains gains = mixer_gains(gb, NOISE)
    cdef u64 sample = (mixer_place(m, a.noise_synced) >> SAMPLE_BITS) + 1
    cdef i16 padded[7]
    cdef i32 level
    if mixer_hears(m, gains) and noise_is_dense(gb):
        while sample < MIXER_SPAN and sample << SAMPLE_BITS <= mixer_place(m, until):
            noise_count_plainly(gb, mixer_time(m, sample << SAMPLE_BITS, a.noise_synced))
            level = noise_analog(gb)
            padded[3] = <i16>(level - mixer_analog(m, NOISE, gains))
            mixer_add_run(m, NOISE, gains, sample, padded + 3, 1, level)
            sample += 1
    noise_count_plainly(gb, until)


cdef void noise_write_frequency(Core* gb, u8 value) noexcept nogil:
    """Write NR43. See SameSuite channel_4_freq_change."""
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[NOISE]
    cdef bint was_high = noise_clock(a)
    a.registers[NR43] = value
    if not c.active:
        return
    if gb.s.now - c.last_step < APU_HALF_CYCLE:  # a divider that is still reloading takes the new ratio
        noise_reload(a)
    # Choosing a bit of the counter that is set, in place of one that is clear, is a rise like any other.
    if noise_clock(a) and not was_high:
        a.lfsr = <u16>lfsr_step(a.lfsr, noise_is_narrow(a))


cdef void noise_trigger(Core* gb) noexcept nogil:
    """Restart the divider and the LFSR, but not the counter between them (SameSuite channel_4_lfsr_restart).

    See DocBoy double_speed_apu_ch4_retrigger for a channel that was playing, and SameSuite
    channel_4_frequency_alignment for one that was not.
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[NOISE]
    cdef i64 start = c.triggered + NOISE_START_DELAY
    cdef u32 edges = noise_ratio(a)
    while c.active and c.next_step <= c.triggered:
        noise_overflow(a)
    # An edge just as a ratio of 0 is loaded takes the divider past its overflow, and all the way round.
    if c.active and edges == 0 and apu_align(a, start, APU_DOUBLE_CYCLE) == start:
        edges = NOISE_DIVIDER_STATES
    c.next_step = noise_overflow_after(a, start, edges)
    if not c.active:  # its clock is let through a cycle later, which delays an edge at `start`
        c.next_step = max(c.next_step, start + APU_CYCLE * (2 if edges else 1))
    a.lfsr = 0
