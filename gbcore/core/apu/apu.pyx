# The APU of the DMG-B and CGB-E: its registers, and catching up with the clock.
#
# Nothing runs until a register is touched or a frame ends. Then the sequencer catches up, and each channel does
# only when something about it is to change or be read.

cdef u8[32] APU_UNREADABLE = [  # bits that read as 1
    0x80, 0x3F, 0x00, 0xFF, 0xBF, 0xFF, 0x3F, 0x00, 0xFF, 0xBF, 0x7F, 0xFF, 0x9F, 0xFF, 0xBF, 0xFF,
    0xFF, 0x00, 0x00, 0xBF, 0x00, 0x00, 0x70, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
]
cdef u8[16] DMG_WAVE_RAM = [  # what one unit holds at power-on; it differs between them
    0x84, 0x40, 0x43, 0xAA, 0x2D, 0x78, 0x92, 0x3C, 0x60, 0x59, 0x59, 0xB0, 0x34, 0xB8, 0x2E, 0xDA,
]


cdef void apu_sound(Core* gb) noexcept nogil:
    cdef int index
    for index in range(4):
        channel_sound(gb, index, gb.s.now)


cdef void apu_run_channels(Core* gb, i64 until) noexcept nogil:
    cdef int index
    for index in range(4):
        channel_run(gb, index, until)


cdef void apu_start_recording(Core* gb) noexcept nogil:
    """Begin at `Apu.synced`, with the high-pass filter charged to the present levels so that there is no pop."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef Gains gains
    cdef int index
    m.recording = False
    apu_run_channels(gb, a.synced)
    mixer_clear(m)
    m.recording = True
    m.filled = 0
    m.synced = a.synced
    m.origin = <u64>a.synced * m.rate >> SAMPLE_BITS << SAMPLE_BITS
    for index in range(4):
        gains = mixer_gains(gb, index)
        mixer_hold(m, index, gains, channel_analog(gb, index))


cdef void apu_advance(Core* gb) noexcept nogil:
    """Bring the sequencer to the present, and make room in the mixer for the steps up to it."""
    cdef Apu* a = &gb.s.apu
    cdef Mixer* m = &gb.mixer
    cdef u64 full = <u64>MIXER_SPAN << SAMPLE_BITS
    if m.recording:
        if m.synced != a.synced or mixer_place(m, a.synced) >= full:
            apu_start_recording(gb)
        while mixer_place(m, gb.s.now) >= full:
            sequencer_run(gb, mixer_time(m, full - 1, a.synced))
            apu_run_channels(gb, a.synced)
            mixer_flush(m, a.synced)
        m.synced = gb.s.now
    sequencer_run(gb, gb.s.now)


cdef void apu_sync(Core* gb) noexcept nogil:
    apu_advance(gb)
    apu_run_channels(gb, gb.s.now)


cdef void apu_switch_power(Core* gb, bint on) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u16 length
    cdef int index
    a.powered = on
    if on:
        a.phase = gb.s.now & (APU_DOUBLE_CYCLE - 1)
        # With the divider's bit set or just rising, the first tick does nothing (SameSuite div_write_trigger_10).
        a.sequencer_step = 7 if sequencer_input(gb, gb.s.now) or sequencer_input(gb, gb.s.now + gb.cycle) else 0
        return
    memset(a.registers, 0, sizeof(a.registers))
    memset(&a.sweep, 0, sizeof(Sweep))
    a.tick_ends_at = a.lfsr = a.noise_counter = a.lagging = 0
    for index in range(4):
        length = 0 if gb.s.cgb else a.channels[index].length  # a DMG's length timers stay powered
        memset(&a.channels[index], 0, sizeof(Channel))
        a.channels[index].length = length


cdef u8 apu_read(Core* gb, u32 reg) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u8 offset = (reg - REG_NR10) & 0x1F, value
    cdef u8* byte
    cdef int index
    if reg >= REG_PCM12:
        if not gb.s.cgb:
            return 0xFF
        apu_sync(gb)
        if reg == REG_PCM12:
            return pulse_digital(&a.channels[PULSE_1]) | pulse_digital(&a.channels[PULSE_2]) << 4
        return wave_digital(a) | noise_digital(a) << 4
    if reg >= WAVE_RAM_START:
        apu_advance(gb)
        channel_run(gb, WAVE, gb.s.now)
        byte = wave_access(gb, reg & 15)
        return byte[0] if byte else 0xFF
    if offset != NR52:
        return a.registers[offset] | APU_UNREADABLE[offset]
    apu_advance(gb)
    value = a.powered * POWER | APU_UNREADABLE[NR52]
    for index in range(4):
        value |= a.channels[index].active << index
    return value


cdef void apu_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u8 offset = reg - REG_NR10
    cdef u8* byte
    if reg >= WAVE_RAM_END:
        return
    sound_note_write(gb, reg, value)
    apu_advance(gb)
    if reg >= WAVE_RAM_START:
        channel_run(gb, WAVE, gb.s.now)
        byte = wave_access(gb, reg & 15)
        if byte:
            byte[0] = value
            if a.channels[WAVE].active:
                channel_sound(gb, WAVE, gb.s.now)
    elif offset == NR52:
        if (value & POWER != 0) != a.powered:
            apu_run_channels(gb, gb.s.now)
            apu_switch_power(gb, not a.powered)
    elif not a.powered:
        if not gb.s.cgb and offset in (NR11, NR21, NR31, NR41):
            channel_write_length(a, offset // 5, value)
    elif offset < NR50:
        channel_write(gb, offset, value)
    elif offset < NR52 and value != a.registers[offset]:
        apu_run_channels(gb, gb.s.now)
        a.registers[offset] = value
        apu_sound(gb)


cdef void apu_reset_divider(Core* gb, bint switching) noexcept nogil:
    """The divider is about to be cleared, which is a DIV-APU tick if its bit is set.

    A speed switch misses a bit that has only just risen (AGE spsw-ch2-lc-delay). A lag is the same M-cycle, not
    another (Gambatte speedchange2_ch2_nr52).
    """
    cdef i64 earlier = gb.s.now - (gb.cycle if switching and not sequencer_lag(gb) else 0)
    apu_advance(gb)
    if gb.s.apu.powered and sequencer_input(gb, gb.s.now) and sequencer_input(gb, earlier):
        sequencer_tick(gb, gb.s.now)


cdef void apu_switch_speed(Core* gb, bint double_speed) noexcept nogil:
    """Every other switch to double speed with the APU on delays its ticks (AGE spsw-ch2-lc-delay)."""
    apu_sync(gb)
    if double_speed and gb.s.apu.powered:
        gb.s.apu.lagging ^= 1


cdef void apu_begin_frame(Core* gb, bint sound) noexcept nogil:
    if not sound:
        gb.mixer.recording = False
    elif not gb.mixer.recording:
        apu_advance(gb)
        apu_start_recording(gb)


cdef void apu_end_frame(Core* gb) noexcept nogil:
    apu_sync(gb)
    if gb.mixer.recording:
        mixer_end_frame(&gb.mixer, gb.s.now)
    else:
        gb.mixer.count = 0


cdef void apu_init(Core* gb, u32 sample_rate) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef int i
    memset(a, 0, sizeof(Apu))
    a.synced = a.noise_synced = gb.s.now
    for i in range(16):
        a.wave_ram[i] = (0xFF if i & 1 else 0) if gb.s.cgb else DMG_WAVE_RAM[i]
    mixer_init(&gb.mixer, sample_rate, gb.s.cgb)


cdef void apu_skip_boot(Core* gb) noexcept nogil:
    """Leave channel 1 on the second note of the start-up chime, faded to nothing.

    The phases are the only ones that fit Gambatte's hardware tests ch1_init_pos and ch2_init_env_counter_timing.
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[PULSE_1]
    a.synced = a.noise_synced = gb.s.now
    apu_write(gb, REG_NR52, POWER)
    apu_write(gb, REG_NR11, 0x80)
    apu_write(gb, REG_NR12, 0xF3)
    apu_write(gb, REG_NR51, 0xF3)
    apu_write(gb, REG_NR50, 0x77)
    apu_write(gb, REG_NR13, 0xC1)
    apu_write(gb, REG_NR14, 0x87)
    c.triggered = 0
    c.envelope.volume = 0
    c.envelope.finished = True
    c.next_step = gb.s.now + (148 if gb.s.cgb else 24)
    pulse_move(a, PULSE_1, 6 if gb.s.cgb else 2)
    a.sequencer_step = 0 if gb.s.cgb else 1
