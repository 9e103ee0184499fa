# $FF00 to $FF7F and IE: which device answers, and the registers that belong to none.

# The mode that a CGB's boot ROM sets, from header byte $143 (Pan Docs, "KEY0"). Either bit leaves CGB mode.
cdef enum:
    KEY0_DMG = 0x04
    KEY0_PGB = 0x08


cdef inline bint io_cgb_registers(Core* gb) noexcept nogil:
    """PGB mode draws as DMG mode does, but keeps the CGB's registers, colours and VRAM DMA aside (cgb_dmg_ext_mode)."""
    return gb.s.cgb_mode or gb.s.key0 & KEY0_PGB


cdef u8 io_read(Core* gb, u32 reg) noexcept nogil:
    cdef State* s = &gb.s
    if REG_LCDC <= reg <= REG_WX:
        return ppu_read(gb, reg)
    if REG_NR10 <= reg < WAVE_RAM_END:
        return apu_read(gb, reg)
    if reg == REG_P1: return joypad_read(gb)
    elif reg in (REG_SB, REG_SC): return serial_read(gb, reg)
    elif reg in (REG_DIV, REG_TIMA, REG_TMA, REG_TAC): return timer_read(gb, reg)
    elif reg == REG_IF: return s.cpu.requested | 0xE0
    elif reg == REG_IE: return s.cpu.enabled
    if s.cgb:
        if reg == REG_VBK: return s.ppu.vram_bank | 0xFE
        elif reg in (REG_BCPS, REG_OCPS): return s.ppu.color_index[reg >> 1 & 1] | 0x40
        elif reg in (REG_SPARE1, REG_SPARE2): return s.spare[reg - REG_SPARE1]
        elif reg == REG_SPARE4: return s.spare[3] | 0x8F
        elif reg in (REG_PCM12, REG_PCM34): return apu_read(gb, reg)
    if s.cgb_mode:
        if reg == REG_HDMA5: return vram_dma_read(gb)
        elif reg in (REG_BCPD, REG_OCPD): return ppu_read_color(gb, reg >> 1 & 1)
    if io_cgb_registers(gb):
        if reg == REG_KEY1: return s.double_speed << 7 | 0x7E | s.switch_armed
        elif reg == REG_RP:
            return infrared_read(gb, s.infrared | 0x3E, 2) if s.infrared >= 0xC0 else s.infrared | 0x3E
        elif reg == REG_OPRI: return s.ppu.opri_written | 0xFE
        elif reg == REG_SVBK: return s.wram_bank | 0xF8
        elif reg == REG_SPARE3: return s.spare[2]
    return 0xFF


cdef void io_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef State* s = &gb.s
    if REG_LCDC <= reg <= REG_WX:
        ppu_write(gb, reg, value)
        return
    # The CPU's write to IF wins over a request on the same dot.
    scheduler_run(gb, s.now + (reg == REG_IF and not gb.outside))
    if REG_NR10 <= reg < WAVE_RAM_END:
        apu_write(gb, reg, value)
    elif reg == REG_P1: joypad_set(gb, s.joypad.held, value)
    elif reg in (REG_SB, REG_SC): serial_write(gb, reg, value)
    elif reg in (REG_DIV, REG_TIMA, REG_TMA, REG_TAC): timer_write(gb, reg, value)
    elif reg == REG_IF:
        s.cpu.requested = value & 0x1F
        gb.deadline = 0
    elif reg == REG_IE:
        s.cpu.enabled = value
        gb.deadline = 0
    elif reg == REG_BANK:
        if s.booting and value & 1:
            boot_hand_over(gb)
    elif s.cgb:
        io_write_cgb(gb, reg, value)


cdef void io_write_cgb(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef State* s = &gb.s
    if reg in (REG_BCPS, REG_OCPS): s.ppu.color_index[reg >> 1 & 1] = value & 0xBF
    elif reg in (REG_SPARE1, REG_SPARE2, REG_SPARE3, REG_SPARE4): s.spare[reg - REG_SPARE1] = value
    if s.cgb_mode:
        if reg in (REG_HDMA1, REG_HDMA2, REG_HDMA3, REG_HDMA4, REG_HDMA5): vram_dma_write(gb, reg, value)
        elif reg in (REG_BCPD, REG_OCPD): ppu_write_color(gb, reg >> 1 & 1, value, False)
    if not io_cgb_registers(gb):
        return
    if reg == REG_KEY0:
        if s.booting:
            s.key0 = value
    elif reg == REG_KEY1: s.switch_armed = value & 1
    elif reg == REG_VBK:
        oam_dma_sync(gb, s.now)
        s.ppu.vram_bank = value & 1
        bus_map_vram(gb)
    elif reg == REG_RP:
        s.infrared = value & 0xC1
        infrared_changed(gb)
    elif reg == REG_OPRI:
        s.ppu.opri_written = value & 1
        if s.booting or not s.cgb_mode:  # in CGB mode it only reads back (obj_priority_change_opri)
            ppu_write_drawn(gb, &s.ppu.opri, value & 1, 0)
            screen_rebuild(gb)
    elif reg == REG_SVBK:
        oam_dma_sync(gb, s.now)
        s.wram_bank = value & 7
        bus_map_wram(gb)
