# The APU's state, and that of the mixer which turns it into samples.

cdef enum:
    # Indices into `Apu.registers`, from NR10. Channel n's five registers start at 5 * n.
    NR10 = REG_NR10 - REG_NR10
    NR11 = REG_NR11 - REG_NR10
    NR12 = REG_NR12 - REG_NR10
    NR13 = REG_NR13 - REG_NR10
    NR14 = REG_NR14 - REG_NR10
    NR21 = REG_NR21 - REG_NR10
    NR22 = REG_NR22 - REG_NR10
    NR23 = REG_NR23 - REG_NR10
    NR24 = REG_NR24 - REG_NR10
    NR30 = REG_NR30 - REG_NR10
    NR31 = REG_NR31 - REG_NR10
    NR32 = REG_NR32 - REG_NR10
    NR33 = REG_NR33 - REG_NR10
    NR34 = REG_NR34 - REG_NR10
    NR41 = REG_NR41 - REG_NR10
    NR42 = REG_NR42 - REG_NR10
    NR43 = REG_NR43 - REG_NR10
    NR44 = REG_NR44 - REG_NR10
    NR50 = REG_NR50 - REG_NR10
    NR51 = REG_NR51 - REG_NR10
    NR52 = REG_NR52 - REG_NR10

cdef enum:
    POWER = 0x80  # in NR52
    WAVE_DAC = 0x80  # in NR30
    WAVE_LEVEL = 0x60  # in NR32
    ENVELOPE_DAC = 0xF8  # in NRx2: the DAC is on unless these are all 0
    TRIGGER = 0x80  # in NRx4
    LENGTH_ENABLE = 0x40
    PERIOD_HIGH = 0x07
    HIGHEST_PERIOD = 0x7FF

cdef enum:
    # The periods, in dots, of the APU's clocks. They ignore double speed, and start when it is switched on (SameSuite
    # channel_1_align and channel_4_align).
    APU_HALF_CYCLE = 2  # 2 MHz, for the wave
    APU_CYCLE = 4  # 1 MHz, for triggers, the pulses and the sweep
    APU_DOUBLE_CYCLE = 8  # 512 kHz, for the noise

cdef enum:
    PULSE_1 = 0
    PULSE_2 = 1
    WAVE = 2
    NOISE = 3

cdef enum:
    MIXER_CAPACITY = 4832  # sample pairs: three frames at 96 kHz
    MIXER_SPAN = 832  # samples gathered before they are filtered: one frame at 48 kHz
    MIXER_TAIL = 20  # how far a step reaches past its own sample
    MIXER_PHASES = 64  # places of a step between two samples
    MIXER_ROW = 20  # a kernel row: four zeros, then sixteen taps

cdef enum:
    # What is panned to the centre is filtered once, for both sides.
    PLANE_CENTRE = 0
    PLANE_LEFT = 1
    PLANE_RIGHT = 2


cdef struct Envelope:
    u8 volume
    u8 countdown
    u8 due  # the volume moves at the next DIV-APU tick
    u8 finished  # it has run into 0 or 15, and stays there until the next trigger


cdef struct Channel:
    i64 next_step  # when its period divider next overflows
    i64 last_step  # when it last did, or 0 if it has not since the trigger
    i64 triggered  # when its last trigger takes effect, on the 1 MHz clock, or 0
    u16 length
    u8 active
    u8 position  # in the duty cycle or in wave RAM
    u8 latch  # the duty bit or the byte of wave RAM being played
    Envelope envelope


cdef struct Sweep:
    # Each time is 0 if there is none.
    i64 restart_at  # when a trigger reaches it
    i64 step_at  # when the shifter next moves, unless it is paused
    i64 ticked_at  # when the timer last ran out
    i64 held_until  # the timer does not count until after this
    u16 shadow  # the adder's inputs: the period, and what the shifter made of it
    u16 addend
    u16 shifter
    u8 shifts  # that are still to be made
    u8 running  # the shifter's clock, from a trigger or tick until the adder takes the result
    u8 countdown


cdef struct Apu:
    i64 synced  # how far the sequencer has run; a channel may lag until it is looked at
    i64 noise_synced
    i64 tick_ends_at  # when a DIV-APU tick that is under way reaches the envelopes and the sweep, or 0
    Channel channels[4]
    Sweep sweep
    u16 lfsr
    u16 noise_counter  # counts the noise divider's overflows; NR43 picks the bit that clocks the LFSR
    u8 registers[32]
    u8 wave_ram[16]
    u8 powered
    u8 phase  # the time of power-on modulo 8, to which the 1 MHz and 512 kHz clocks are aligned
    u8 lagging  # DIV-APU ticks come an M-cycle late while in double speed
    u8 sequencer_step  # what the next DIV-APU tick does, 0 to 7


cdef struct Mixer:
    u32 rate
    u32 count  # pairs in `samples` that the last frame made
    u32 filled  # pairs that the frame in progress has made, which come after those
    u8 recording
    u8 live_planes  # a bit for each plane that is not all zeros
    i16 leak  # what the high-pass filter loses in four samples, out of 65,536
    i64 synced  # `Apu.synced` when last heard; if they differ, another state has been loaded
    u64 origin  # the place of the planes' first sample. A dot is `rate` places, and a sample 1 << 22
    i16 levels[4][2]  # each channel's output, left and right
    i16 decay[4]  # a unit step after 0 to 3 samples in the high-pass filter, out of 16,384
    i16 kernel[MIXER_PHASES * MIXER_ROW + 4]
    u32 planes[3][MIXER_SPAN + MIXER_TAIL]
    i16 samples[2 * MIXER_CAPACITY]
