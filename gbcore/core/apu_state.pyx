# The APU's state and its output.

cdef struct Apu:
    u8 registers[48]

cdef struct Mixer:
    u32 rate
    u32 count
    i16 samples[2]
