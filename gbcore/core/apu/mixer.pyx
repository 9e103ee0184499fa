# The mixer: changes in the channels' levels become band-limited steps at the output rate.
#
# One recurrence both sums the steps and is the console's high-pass filter: y[n] = k * y[n - 1] + step[n].
# It runs as y[n] = k**4 * y[n - 4] + (step[n] + k * step[n - 1] + ...), four samples at once, and the
# bracket is part of the kernel. All of it is exact integer arithmetic, so the order of steps does not matter.

cdef extern from "apu/vector.h" nogil:
    void vector_add_taps(u32* plane, const i16* taps, i16 height) noexcept
    void vector_add_steps(u32* plane, const i16* steps, Py_ssize_t count, const i16* taps, i16 gain) noexcept
    void vector_filter(u32* plane, i16* out, Py_ssize_t count, i16 leak) noexcept
    void vector_interleave(i16* out, const i16* centre, const i16* left, const i16* right, Py_ssize_t count) noexcept

cdef enum:
    SAMPLE_BITS = 22  # a second is 1 << 22 dots
    SAMPLE_PLACES = 1 << 22
    STEP_WIDTH = 12  # samples that a band-limited step takes to rise
    MOST_EDGES = 1280  # of one channel in the planes: `mixer_group` keeps them to three in two samples
    DAC_UNIT = 224  # one of a DAC's 15 levels. At full master volume it comes to 448 in the output
    DAC_ZERO = 1680  # digital 0 is the highest analog level (Pan Docs, "DACs")
    # The high-pass filter's charge factors, 0.999958 and 0.998943 a dot, as rates of decay a second.
    DMG_DECAY = 176
    CGB_DECAY = 4436

# A unit step at each phase, as the rise from one sample to the next, out of 16,384. Constant after import.
cdef i16 STEP_RISES[MIXER_PHASES][STEP_WIDTH + 1]
cdef i16 MIXER_SILENCE[MIXER_SPAN]


cdef struct Gains:
    # A channel's panning and master volume, 0 to 8.
    i32 left
    i32 right


cdef struct Edges:
    # Changes of one channel's DAC.
    u32 places[MOST_EDGES]
    i16 heights[MOST_EDGES]


cdef void mixer_build_steps() noexcept nogil:
    """Integrate a sinc that cuts off at 25/64 of the rate, under the window (1 - x**2)**2."""
    cdef i64 area[STEP_WIDTH * MIXER_PHASES + 1]
    cdef i64 half = STEP_WIDTH * MIXER_PHASES // 2, x, window, height, before, after
    # The sine turns by 2 * pi * 25 / 4096 an entry, starting half a turn of that from the centre. 30 fraction bits.
    cdef i64 twice_cosine = 2145904705, sine = 20587480, previous = -20587480
    cdef int phase, tap
    area[half] = 0
    for x in range(half):
        window = 4 * half * half - (2 * x + 1) * (2 * x + 1)
        height = sine // (2 * x + 1) * (window * window >> 16) >> 16
        area[half + x + 1] = area[half + x] + height
        area[half - x - 1] = -area[half + x + 1]
        sine, previous = (twice_cosine * sine >> 30) - previous, sine
    for phase in range(MIXER_PHASES):
        before = 0
        for tap in range(STEP_WIDTH + 1):
            x = min((tap + 1) * MIXER_PHASES - phase, 2 * half)
            after = ((area[x] + area[2 * half]) * 16384 + area[2 * half]) // (2 * area[2 * half])
            STEP_RISES[phase][tap] = <i16>(after - before)
            before = after


mixer_build_steps()


cdef void mixer_init(Mixer* m, u32 rate, bint cgb) noexcept nogil:
    cdef i64 one = 1 << 30, power = one, total
    cdef i64 k = one - (one >> 10) * (CGB_DECAY if cgb else DMG_DECAY) // rate
    cdef int phase, tap, age
    memset(m, 0, sizeof(Mixer))
    m.rate = rate
    for _ in range(10):
        k = k * k >> 30
    k = max(k, one * 841 // 1000)  # keeps `leak` in 15 bits; only a CGB below 26 kHz meets this
    for age in range(4):
        m.decay[age] = <i16>(power >> 16)
        power = power * k >> 30
    m.leak = <i16>((one - power) >> 14)
    for phase in range(MIXER_PHASES):
        for tap in range(STEP_WIDTH + 4):
            total = 8192
            for age in range(max(0, tap - STEP_WIDTH), min(tap, 3) + 1):
                total += STEP_RISES[phase][tap - age] * m.decay[age]
            m.kernel[phase * MIXER_ROW + 4 + tap] = <i16>(total >> 14)


cdef inline u64 mixer_place(Mixer* m, i64 time) noexcept nogil:
    return <u64>time * m.rate - m.origin


cdef inline i64 mixer_time(Mixer* m, u64 place, i64 earlier) noexcept nogil:
    """The last dot at or before `place`, given one that is no later."""
    return earlier + <i64>((place - mixer_place(m, earlier)) // m.rate)


cdef inline i32 mixer_dac(i32 volume, i32 total, i32 count) noexcept nogil:
    """A DAC's mean output for `count` digital values that add up to `volume * total`."""
    return DAC_ZERO - DAC_UNIT * volume // count * total


cdef inline u32 mixer_group(Mixer* m, u32 period) noexcept nogil:
    """How many steps are heard as their mean: the power of two that lasts two thirds of a sample."""
    cdef u32 group = 1
    while <u64>group * period * m.rate < 2 * SAMPLE_PLACES // 3:
        group *= 2
    return group


cdef inline Gains mixer_gains(Core* gb, int index) noexcept nogil:
    cdef Gains gains
    cdef u8 master = gb.s.apu.registers[NR50], panning = (gb.s.apu.registers[NR51] & ~(gb.muted * 0x11)) >> index
    gains.left = (master >> 4 & 7) + 1 if panning & 0x10 else 0
    gains.right = (master & 7) + 1 if panning & 1 else 0
    return gains


cdef inline bint mixer_hears(Mixer* m, Gains gains) noexcept nogil:
    return m.recording and (gains.left | gains.right) != 0


cdef inline i32 mixer_analog(Mixer* m, int index, Gains gains) noexcept nogil:
    """Where the DAC of a channel that is heard stands."""
    return m.levels[index][0] // gains.left if gains.left else m.levels[index][1] // gains.right


cdef inline void mixer_hold(Mixer* m, int index, Gains gains, i32 analog) noexcept nogil:
    m.levels[index][0] = <i16>(analog * gains.left)
    m.levels[index][1] = <i16>(analog * gains.right)


cdef inline i16 mixer_open_plane(Mixer* m, int plane, Gains gains) noexcept nogil:
    """A channel's gain in a plane that is about to be added to."""
    cdef i32 gain = gains.right if plane == PLANE_RIGHT else gains.left
    if gain == 0 or (gains.left == gains.right) != (plane == PLANE_CENTRE):
        return 0
    m.live_planes |= 1 << plane
    return <i16>gain


cdef inline void mixer_add_step(Mixer* m, u32* plane, u32 place, i16 height) noexcept nogil:
    # Whole groups of four are written, so that the next step reads just what this one stored.
    cdef size_t sample = place >> SAMPLE_BITS
    cdef size_t phase = (place & (SAMPLE_PLACES - 1)) * MIXER_PHASES >> SAMPLE_BITS
    if sample < MIXER_SPAN:
        vector_add_taps(plane + (sample & ~3), &m.kernel[phase * MIXER_ROW + 4 - (sample & 3)], height)


cdef inline void mixer_step(Mixer* m, int plane, u64 place, i16 height) noexcept nogil:
    if height:
        mixer_add_step(m, m.planes[plane], <u32>place, height)
        m.live_planes |= 1 << plane


cdef inline void mixer_set(Mixer* m, int index, Gains gains, u64 place, i32 analog) noexcept nogil:
    """Move a channel's DAC to `analog`."""
    cdef i16 left = <i16>(analog * gains.left - m.levels[index][0])
    cdef i16 right = <i16>(analog * gains.right - m.levels[index][1])
    mixer_hold(m, index, gains, analog)
    if left == right:
        mixer_step(m, PLANE_CENTRE, place, left)
    else:
        mixer_step(m, PLANE_LEFT, place, left)
        mixer_step(m, PLANE_RIGHT, place, right)


cdef inline size_t edges_add(Edges* edges, size_t count, u64 place, i32 height) noexcept nogil:
    """Append an edge unless its height is 0, with no branch to mispredict, and return the new count."""
    edges.places[count] = <u32>place
    edges.heights[count] = <i16>height
    return count + (height != 0)


cdef void mixer_add_edges(Mixer* m, int index, Gains gains, Edges* edges, size_t count, i32 last) noexcept nogil:
    """Move a channel's DAC by `edges`, to end at `last`."""
    cdef size_t i, half = count // 2
    cdef int plane
    cdef i16 gain
    cdef u32* values
    for plane in range(3 if count else 0):
        gain = mixer_open_plane(m, plane, gains)
        values = m.planes[plane]
        if gain:
            for i in range(half):  # neighbours overlap and wait for each other, so take two far apart
                mixer_add_step(m, values, edges.places[i], edges.heights[i] * gain)
                mixer_add_step(m, values, edges.places[half + i], edges.heights[half + i] * gain)
            if count & 1:
                mixer_add_step(m, values, edges.places[count - 1], edges.heights[count - 1] * gain)
    mixer_hold(m, index, gains, last)


cdef void mixer_add_run(Mixer* m, int index, Gains gains, u64 sample, i16* steps, int count, i32 last) noexcept nogil:
    """Move a channel's DAC by `steps`, one a sample, to end at `last`. `steps` has room for three more at each end.

    These steps fall on samples, so they need no band-limiting.
    """
    cdef int plane
    cdef i16 gain
    memset(steps - 3, 0, 3 * sizeof(i16))
    memset(steps + count, 0, 3 * sizeof(i16))
    for plane in range(3):
        gain = mixer_open_plane(m, plane, gains)
        if gain:
            vector_add_steps(&m.planes[plane][sample + STEP_WIDTH // 2], steps, count, m.decay, gain)
    mixer_hold(m, index, gains, last)


cdef void mixer_drop_last_frame(Mixer* m) noexcept nogil:
    memmove(m.samples, m.samples + 2 * m.count, m.filled * 2 * sizeof(i16))
    m.count = 0


cdef void mixer_flush(Mixer* m, i64 time) noexcept nogil:
    """Filter the samples that are complete at `time`, and move the planes on. Every channel has run to `time`."""
    cdef i16 filtered[3][MIXER_SPAN]
    cdef const i16* sources[3]
    cdef u32 count = <u32>min(mixer_place(m, time) >> SAMPLE_BITS, <u64>MIXER_SPAN)
    cdef u32 kept = min(count, MIXER_CAPACITY - m.filled)
    cdef u32* values
    cdef int plane
    if m.count + m.filled + kept > MIXER_CAPACITY:
        mixer_drop_last_frame(m)
    cdef i16* out = m.samples + 2 * (m.count + m.filled)
    for plane in range(3):
        sources[plane] = MIXER_SILENCE
        if m.live_planes >> plane & 1:
            values = m.planes[plane]
            vector_filter(values, filtered[plane], count, m.leak)
            memmove(values, values + count, MIXER_TAIL * sizeof(u32))
            memset(values + max(count, <u32>MIXER_TAIL), 0, min(count, <u32>MIXER_TAIL) * sizeof(u32))
            sources[plane] = filtered[plane]
    if m.live_planes:
        vector_interleave(out, sources[0], sources[1], sources[2], kept)
    else:
        memset(out, 0, kept * 2 * sizeof(i16))
    m.filled += kept
    m.origin += <u64>count << SAMPLE_BITS


cdef void mixer_end_frame(Mixer* m, i64 time) noexcept nogil:
    """Publish the frame's samples, and stop filtering the planes that have died away."""
    cdef int plane, i
    cdef u32 left_over
    mixer_drop_last_frame(m)
    mixer_flush(m, time)
    m.count = m.filled
    m.filled = 0
    for plane in range(3):
        if m.live_planes >> plane & 1:
            left_over = 0
            for i in range(4):
                left_over |= m.planes[plane][i] >> 16
            for i in range(4, MIXER_TAIL):
                left_over |= m.planes[plane][i]
            if left_over == 0:
                memset(m.planes[plane], 0, 4 * sizeof(u32))
                m.live_planes &= ~(1 << plane)


cdef void mixer_clear(Mixer* m) noexcept nogil:
    """Drop the steps that have not been filtered yet, and the filter's charge."""
    cdef int plane
    for plane in range(3):
        if m.live_planes >> plane & 1:
            memset(m.planes[plane], 0, sizeof(m.planes[plane]))
    m.live_planes = 0
