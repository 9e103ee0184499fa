# What the four channels share: their DACs, running them, triggers and length timers.

cdef inline i64 apu_align(Apu* a, i64 time, i64 period) noexcept nogil:
    """The first time from `time` on that is a whole number of one of the APU's clock periods after power-on."""
    return time + ((a.phase - time) & (period - 1))


cdef inline bint channel_has_dac(Apu* a, int index) noexcept nogil:
    return (a.registers[NR30] & WAVE_DAC if index == WAVE else a.registers[5 * index + NR12] & ENVELOPE_DAC) != 0


cdef inline bint apu_has_dac(Apu* a) noexcept nogil:
    return (a.registers[NR12] | a.registers[NR22] | a.registers[NR42]) & ENVELOPE_DAC or a.registers[NR30] & WAVE_DAC


cdef i32 channel_analog(Core* gb, int index) noexcept nogil:
    if not channel_has_dac(&gb.s.apu, index):
        return 0
    if not gb.s.apu.channels[index].active:
        return DAC_ZERO
    if index == WAVE:
        return wave_analog(gb)
    return noise_analog(gb) if index == NOISE else pulse_analog(gb, index)


cdef inline void channel_sound(Core* gb, int index, i64 time) noexcept nogil:
    """Tell the mixer of a channel that may have changed at `time`.

    With every DAC off the high-pass filter is disconnected and keeps its charge, so there is no pop.
    """
    cdef Mixer* m = &gb.mixer
    if m.recording and apu_has_dac(&gb.s.apu):
        mixer_set(m, index, mixer_gains(gb, index), mixer_place(m, time), channel_analog(gb, index))


cdef void tone_run_plainly(Core* gb, int index, i64 until) noexcept nogil:
    """What `pulse_run` and `wave_run` do, one step at a time."""
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    while c.next_step <= until:
        if index == WAVE:
            wave_move(a, channel_count_steps(c, wave_period(a), c.next_step))
        else:
            pulse_move(a, index, channel_count_steps(c, pulse_period(a, index), c.next_step))
        channel_sound(gb, index, c.last_step)


cdef void channel_run(Core* gb, int index, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    if index == NOISE:
        if c.active and not noise_is_steady(a) and c.next_step <= until:
            noise_run_plainly(gb, c.next_step)
            a.noise_synced = c.last_step
        if not c.active:
            pass
        elif gb.fast_paths & FAST_APU and noise_is_steady(a):
            noise_run(gb, until)
        else:
            noise_run_plainly(gb, until)
        a.noise_synced = until
    elif c.active and c.next_step <= until:
        if not gb.fast_paths & FAST_APU:
            tone_run_plainly(gb, index, until)
        elif index == WAVE:
            wave_run(gb, until)
        else:
            pulse_run(gb, index, until)


cdef void channel_stop(Core* gb, int index, i64 time) noexcept nogil:
    channel_run(gb, index, time)
    gb.s.apu.channels[index].active = False
    channel_sound(gb, index, time)


cdef void channel_trigger(Core* gb, int index) noexcept nogil:
    """The trigger of a pulse or the noise takes effect on the 1 MHz clock, and takes three cycles to pass.

    Another in its second cycle is lost, and one in its third waits (DocBoy double_speed_apu_ch4_double_retrigger and
    ch1_period_sweep_disable_on_double_trigger).
    """
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    cdef i64 time = apu_align(a, gb.s.now, APU_CYCLE)
    envelope_trigger(&c.envelope, a.registers[5 * index + NR12])
    if not c.triggered:
        c.triggered = time
    elif time > c.triggered + APU_CYCLE:
        c.triggered = max(time, c.triggered + 3 * APU_CYCLE)
    elif c.active:
        return
    if index == NOISE:
        noise_trigger(gb)
    else:
        pulse_trigger(a, index)
    if index == PULSE_1:
        a.sweep.restart_at = c.triggered + SWEEP_RESTART_DELAY
    c.last_step = 0


cdef inline void channel_write_length(Apu* a, int index, u8 value) noexcept nogil:
    a.channels[index].length = 256 - value if index == WAVE else 64 - (value & 63)


cdef void channel_write_control(Core* gb, int index, u8 old, u8 value) noexcept nogil:
    """Write NRx4. Enabling the length timer while its clock is high counts once (Pan Docs, "Obscure Behavior")."""
    cdef Apu* a = &gb.s.apu
    cdef Channel* c = &a.channels[index]
    cdef bint counts = value & LENGTH_ENABLE and a.sequencer_step & 1
    if counts and not old & LENGTH_ENABLE and c.length:
        c.length -= 1
        if c.length == 0 and not value & TRIGGER:
            c.active = False
    if value & TRIGGER:
        if c.length == 0:
            c.length = (256 if index == WAVE else 64) - (1 if counts else 0)
        if index == WAVE:
            wave_trigger(gb)
        else:
            channel_trigger(gb, index)
        c.active = True


cdef void channel_write_period(Core* gb, int index, u8 offset, u8 value) noexcept nogil:
    """Write NRx3 or NRx4."""
    cdef Apu* a = &gb.s.apu
    cdef u32 old_period = pulse_period(a, index)
    a.registers[offset] = value
    if index < WAVE:
        pulse_retime(a, index, gb.s.now, old_period)
    if index == PULSE_1:
        sweep_write_period(gb)


cdef void channel_write(Core* gb, u8 offset, u8 value) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef int index = offset // 5
    cdef Channel* c = &a.channels[index]
    cdef bint had_dac = apu_has_dac(a)
    cdef u8 old = a.registers[offset]
    channel_run(gb, index, gb.s.now)
    if offset == NR10:
        sweep_write(gb, value)
    elif offset == NR30:
        if not value & WAVE_DAC:
            wave_switch_off(gb)
    elif offset in (NR11, NR21, NR31, NR41):
        channel_write_length(a, index, value)
    elif offset in (NR12, NR22, NR42):
        if c.active:
            envelope_rewrite(&c.envelope, old, value)
    elif offset == NR43:
        noise_write_frequency(gb, value)
    elif offset in (NR13, NR23):
        channel_write_period(gb, index, offset, value)
    elif offset in (NR14, NR24, NR34, NR44):
        channel_write_period(gb, index, offset, value)
        channel_write_control(gb, index, old, value)
    a.registers[offset] = value
    if not channel_has_dac(a, index):
        c.active = False
    if had_dac:
        channel_sound(gb, index, gb.s.now)
    else:
        apu_sound(gb)
