# The APU's interface to the rest of the core.

cdef void apu_init(Core* gb, u32 sample_rate) noexcept nogil:
    gb.mixer.rate = sample_rate


cdef void apu_skip_boot(Core* gb) noexcept nogil:
    pass


cdef u8 apu_read(Core* gb, u8 reg) noexcept nogil:
    return gb.s.apu.registers[reg - 0x10] if reg < 0x40 else 0


cdef void apu_write(Core* gb, u8 reg, u8 value) noexcept nogil:
    if reg < 0x40:
        gb.s.apu.registers[reg - 0x10] = value


cdef void apu_sync(Core* gb) noexcept nogil:
    pass


cdef void apu_reset_divider(Core* gb) noexcept nogil:
    pass


cdef void apu_begin_frame(Core* gb, bint sound) noexcept nogil:
    pass


cdef void apu_end_frame(Core* gb) noexcept nogil:
    pass


cdef void apu_fields(Walk* w, Apu* a) noexcept nogil:
    walk_bytes(w, "apu.registers", a.registers, 48)


cdef void mixer_fields(Walk* w, Mixer* m) noexcept nogil:
    pass


cdef bint apu_valid(State* s) noexcept nogil:
    return True
