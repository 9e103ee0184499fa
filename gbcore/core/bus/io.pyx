# $FF00 to $FF7F and IE: which device answers, and the registers that belong to none.

cdef u8 io_read(Core* gb, u8 reg) noexcept nogil:
    cdef State* s = &gb.s
    if 0x40 <= reg <= 0x4B:
        return ppu_read(gb, reg)
    if 0x10 <= reg < 0x40:
        return apu_read(gb, reg)
    if reg == 0x00: return joypad_read(gb)
    elif reg in (0x01, 0x02): return serial_read(gb, reg)
    elif reg in (0x04, 0x05, 0x06, 0x07): return timer_read(gb, reg)
    elif reg == 0x0F: return s.cpu.requested | 0xE0
    elif reg == 0xFF: return s.cpu.enabled
    if s.cgb:
        if reg == 0x4F: return s.ppu.vram_bank | 0xFE
        elif reg in (0x68, 0x6A): return s.ppu.color_index[reg >> 1 & 1] | 0x40
        elif reg in (0x72, 0x73): return s.spare[reg - 0x72]
        elif reg == 0x75: return s.spare[3] | 0x8F
        elif reg in (0x76, 0x77): return apu_read(gb, reg)
    if s.cgb_mode:
        if reg == 0x4D: return s.double_speed << 7 | 0x7E | s.switch_armed
        elif reg == 0x55: return vram_dma_read(gb)
        elif reg == 0x56: return s.infrared | 0x3E
        elif reg in (0x69, 0x6B): return ppu_read_color(gb, reg >> 1 & 1)
        elif reg == 0x6C: return s.ppu.opri | 0xFE
        elif reg == 0x70: return s.wram_bank | 0xF8
        elif reg == 0x74: return s.spare[2]
    return 0xFF


cdef void io_write(Core* gb, u8 reg, u8 value) noexcept nogil:
    cdef State* s = &gb.s
    if 0x40 <= reg <= 0x4B:
        ppu_write(gb, reg, value)
        return
    # The CPU's write to IF wins over a request on the same dot.
    scheduler_run(gb, s.now + (reg == 0x0F and not gb.outside))
    if 0x10 <= reg < 0x40:
        apu_write(gb, reg, value)
    elif reg == 0x00: joypad_set(gb, s.joypad.held, value)
    elif reg in (0x01, 0x02): serial_write(gb, reg, value)
    elif reg in (0x04, 0x05, 0x06, 0x07): timer_write(gb, reg, value)
    elif reg == 0x0F:
        s.cpu.requested = value & 0x1F
        gb.deadline = 0
    elif reg == 0xFF:
        s.cpu.enabled = value
        gb.deadline = 0
    elif reg == 0x50:
        if s.booting and value & 1:
            boot_hand_over(gb)
    elif s.cgb:
        io_write_cgb(gb, reg, value)


cdef void io_write_cgb(Core* gb, u8 reg, u8 value) noexcept nogil:
    cdef State* s = &gb.s
    if reg in (0x68, 0x6A): s.ppu.color_index[reg >> 1 & 1] = value & 0xBF
    elif reg in (0x72, 0x73, 0x74, 0x75): s.spare[reg - 0x72] = value
    if not s.cgb_mode:
        return
    if reg == 0x4C:
        if s.booting:
            s.key0 = value
    elif reg == 0x4D: s.switch_armed = value & 1
    elif reg == 0x4F:
        oam_dma_sync(gb, s.now)
        s.ppu.vram_bank = value & 1
        bus_map_vram(gb)
    elif reg in (0x51, 0x52, 0x53, 0x54, 0x55): vram_dma_write(gb, reg, value)
    elif reg == 0x56: s.infrared = value & 0xC1
    elif reg in (0x69, 0x6B): ppu_write_color(gb, reg >> 1 & 1, value)
    elif reg == 0x6C:
        if s.booting:
            ppu_write_drawn(gb, &s.ppu.opri, value & 1, 0)
            screen_rebuild(gb)
    elif reg == 0x70:
        oam_dma_sync(gb, s.now)
        s.wram_bank = value & 7
        bus_map_wram(gb)
