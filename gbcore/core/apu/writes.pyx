# A running sum of what the program has told each sound channel, by which a test names the channel that went wrong.

cdef enum:
    SOUND_MASTER = 4  # after the four channels: the master volume and the power switch
    SOUND_PARTS = 5


cdef inline u32 sound_sum(u32 total, u32 value) noexcept nogil:
    return (total ^ value) * 0x01000193 + 1


cdef void sound_note_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef u32* sums = gb.sound_writes
    cdef int part
    if reg == REG_NR51:
        for part in range(4):
            if (value ^ gb.s.apu.registers[NR51]) >> part & 0x11:
                sums[part] = sound_sum(sums[part], reg << 8 | value >> part & 0x11)
    else:
        part = (reg - REG_NR10) // 5 if reg < REG_NR50 else WAVE if reg >= WAVE_RAM_START else SOUND_MASTER
        sums[part] = sound_sum(sums[part], reg << 8 | value)


cdef void sound_sum_settings(Core* gb, u32* sums) noexcept nogil:
    """Sum how each channel is set now. Where it is in its wave plays no part, since a cycle's delay changes that."""
    cdef Apu* a = &gb.s.apu
    cdef int part, index
    apu_sync(gb)
    for part in range(4):
        sums[part] = a.channels[part].active | (a.registers[NR51] >> part & 0x11) << 1
        sums[part] = sound_sum(sums[part], a.channels[part].envelope.volume)
        for index in range(5):
            sums[part] = sound_sum(sums[part], a.registers[5 * part + index])
    for index in range(16):
        sums[WAVE] = sound_sum(sums[WAVE], a.wave_ram[index])
    sums[SOUND_MASTER] = a.registers[NR50] << 1 | a.powered
