# Channel 1's sweep: a timer, a shifter that moves one bit a 1 MHz cycle, and an adder.
#
# The adder always holds the next period. The timer's tick stores that in NR13 and NR14 and sets the shifter to work
# on the one after, and the channel stops whenever the adder carries. The tests named here are DocBoy's
# ch1_period_sweep_*, unless another suite is.

cdef enum:
    SWEEP_PACE = 0x70  # in NR10
    SWEEP_SUBTRACT = 0x08
    SWEEP_SHIFT = 0x07

cdef enum:
    # Dots from a trigger until the sweep restarts, with what has been written up to the end of the next cycle
    # (change_step_7_to_5_during_recalc_b).
    SWEEP_RESTART_DELAY = APU_CYCLE + 1
    # Dots from a trigger to the first shift (disable_on_trigger). It comes a cycle sooner if the shifter's clock is
    # still running (disable_on_double_trigger).
    SWEEP_START_DELAY = 14
    # Dots from the timer's tick to the first shift, or to the sum if there is nothing to shift (step0 to step7).
    SWEEP_TICK_DELAY = 4


cdef inline u8 sweep_pace(Apu* a) noexcept nogil:
    return (a.registers[NR10] & SWEEP_PACE) >> 4


cdef inline u8 sweep_shift(Apu* a) noexcept nogil:
    return a.registers[NR10] & SWEEP_SHIFT


cdef inline bint sweep_subtracts(Apu* a) noexcept nogil:
    return a.registers[NR10] & SWEEP_SUBTRACT != 0


cdef inline i64 sweep_align(Apu* a, i64 time) noexcept nogil:
    """The shifter moves half way through a 1 MHz cycle (step4_a1 to step4_d1, in double speed)."""
    return apu_align(a, time - APU_HALF_CYCLE, APU_CYCLE) + APU_HALF_CYCLE


cdef inline bint sweep_overflows(Apu* a, bint carry) noexcept nogil:
    return not sweep_subtracts(a) and a.sweep.shadow + a.sweep.addend + carry > HIGHEST_PERIOD


cdef inline void sweep_check(Core* gb, i64 time, bint carry) noexcept nogil:
    """Stop the channel if the adder carries out, given a `carry` in, unless a trigger is about to clear it."""
    if sweep_overflows(&gb.s.apu, carry) and not gb.s.apu.sweep.restart_at:
        channel_stop(gb, PULSE_1, time)


cdef inline void sweep_fill_adder(Apu* a, u32 frequency, u32 change) noexcept nogil:
    """To subtract, the adder takes the change inverted, and a carry in."""
    a.sweep.shadow = <u16>frequency
    a.sweep.addend = <u16>(change ^ HIGHEST_PERIOD if sweep_subtracts(a) else change)


cdef void sweep_step(Core* gb) noexcept nogil:
    """Shift by one bit. After the last, the adder takes the result, and the period as it is by then."""
    cdef Apu* a = &gb.s.apu
    cdef Sweep* s = &a.sweep
    cdef i64 time = max(s.step_at, a.synced)
    if s.shifts:
        s.shifter >>= 1
        s.shifts -= 1
    if s.shifts:
        s.step_at += APU_CYCLE
        return
    # On a DMG a carry from the last sum still ripples, so a new one of exactly 2047 overflows (step6_period93).
    cdef bint carry = not gb.s.cgb and s.addend != 0
    s.step_at = 0
    s.running = False
    sweep_fill_adder(a, channel_frequency(a, PULSE_1), s.shifter)
    sweep_check(gb, time, carry)


cdef inline void sweep_load(Apu* a) noexcept nogil:
    """What both a trigger and the timer's tick do."""
    a.sweep.countdown = sweep_pace(a)
    a.sweep.shifter = <u16>channel_frequency(a, PULSE_1)
    a.sweep.shifts = sweep_shift(a)
    a.sweep.running = True


cdef void sweep_restart(Core* gb) noexcept nogil:
    """A trigger clears the adder. With a shift of 0 it stays clear until the timer ticks (change_step_0_to_1)."""
    cdef Apu* a = &gb.s.apu
    cdef Sweep* s = &a.sweep
    cdef i64 trigger = s.restart_at - SWEEP_RESTART_DELAY
    s.step_at = trigger + SWEEP_START_DELAY - APU_CYCLE * s.running if sweep_shift(a) else 0
    s.held_until = trigger + 2 * APU_CYCLE if sweep_holds_late(gb) else 0
    s.restart_at = s.shadow = s.addend = 0
    sweep_load(a)


cdef inline bint sweep_step_due(Apu* a, i64 until) noexcept nogil:
    """A shift of 0 in NR10 pauses the shifter (change_step_7_to_0_during_recalc_then_7)."""
    return 0 < a.sweep.step_at <= until and (sweep_shift(a) or not a.sweep.shifts)


cdef inline void sweep_run(Core* gb, i64 until) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    if 0 < a.sweep.restart_at <= until:
        while sweep_step_due(a, a.sweep.restart_at):
            sweep_step(gb)
        sweep_restart(gb)
    while sweep_step_due(a, until):
        sweep_step(gb)


cdef void sweep_tick(Core* gb, i64 time) noexcept nogil:
    """The timer has run out: store the sum, and start on the next."""
    cdef Apu* a = &gb.s.apu
    cdef Sweep* s = &a.sweep
    cdef u32 frequency = (s.shadow + s.addend + sweep_subtracts(a)) & HIGHEST_PERIOD, old = pulse_period(a, PULSE_1)
    if sweep_shift(a) and a.channels[PULSE_1].active and not sweep_overflows(a, False):
        channel_run(gb, PULSE_1, time)
        a.registers[NR13] = frequency & 0xFF
        a.registers[NR14] = a.registers[NR14] & ~PERIOD_HIGH | frequency >> 8
        pulse_retime(a, PULSE_1, time, old)
        channel_sound(gb, PULSE_1, time)
    sweep_load(a)
    s.ticked_at = time
    s.step_at = sweep_align(a, time + SWEEP_TICK_DELAY) if s.shifts else time + SWEEP_TICK_DELAY


cdef inline bint sweep_holds_late(Core* gb) noexcept nogil:
    """A trigger holds the timer for the next cycle, or on a CGB with nothing in the adder for the one after.

    The first is in change_period_nr14_during_recalc. The second is in its double_trigger cases, SameSuite
    channel_1_sweep_restart_2 and Gambatte ch1_init_reset_sweep_counter_timing.
    """
    return gb.s.cgb and not gb.s.apu.sweep.shadow | gb.s.apu.sweep.addend


cdef void sweep_count(Core* gb, i64 time) noexcept nogil:
    """The timer's three bits count at 128 Hz whatever the pace, and wrap round (change_pace_0_to_2)."""
    cdef Apu* a = &gb.s.apu
    cdef Sweep* s = &a.sweep
    if time <= s.held_until or s.restart_at and time > a.channels[PULSE_1].triggered and not sweep_holds_late(gb):
        return
    s.countdown = (s.countdown - 1) & 7
    if s.countdown == 0 and sweep_pace(a):
        sweep_tick(gb, time)


cdef inline bint sweep_is_ticking(Core* gb) noexcept nogil:
    """Whether the timer's tick is still loading, so that a write counts (change_step_during_recalc)."""
    return gb.s.apu.sweep.ticked_at and gb.s.now - gb.s.apu.sweep.ticked_at < APU_HALF_CYCLE


cdef inline void sweep_write_period(Core* gb) noexcept nogil:
    if sweep_is_ticking(gb):
        gb.s.apu.sweep.shifter = <u16>channel_frequency(&gb.s.apu, PULSE_1)


cdef void sweep_write(Core* gb, u8 value) noexcept nogil:
    """Write NR10."""
    cdef Apu* a = &gb.s.apu
    cdef Sweep* s = &a.sweep
    # The carry in outlasts a subtraction (change_direction_twice). A DMG raises it in any write (change_step_6_to_5).
    cdef bint carry = sweep_subtracts(a) or not gb.s.cgb
    cdef bint paused = s.shifts and not sweep_shift(a)
    a.registers[NR10] = value
    sweep_check(gb, gb.s.now, carry)
    if sweep_is_ticking(gb) or s.countdown == 0 and sweep_pace(a) and not s.restart_at:
        sweep_tick(gb, gb.s.now)
    elif paused and sweep_shift(a):  # a DMG's shifter gains a cycle (change_step_7_to_0_during_recalc_then_7)
        s.step_at = max(s.step_at, sweep_align(a, gb.s.now) - (0 if gb.s.cgb else APU_CYCLE))
        sweep_run(gb, gb.s.now)
