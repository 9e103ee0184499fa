# Power-on, and the state that the boot ROMs leave (Pan Docs, "Power-Up Sequence").

cdef enum:
    HEADER_LOGO = 0x104
    HEADER_TITLE = 0x134
    HEADER_CGB = 0x143
    HEADER_NEW_LICENSEE = 0x144
    HEADER_OLD_LICENSEE = 0x14B
    HEADER_CHECKSUM = 0x14D


cdef void boot_power_on(Core* gb, u8 model, u32 sample_rate) noexcept nogil:
    cdef State* s = &gb.s
    cdef int event, index
    s.model = model
    s.cgb = s.cgb_mode = model == MODEL_CGB
    s.booting = gb.boot_size != 0
    s.cartridge.rom_bank = 1
    s.timer.reload_at = -1
    s.oam_dma.register = 0 if s.cgb else 0xFF
    s.vram_dma.remaining = 0x7F
    s.ppu.shades[1] = s.ppu.shades[2] = 0xFF
    # The boot ROM whitens the background's palettes. The objects' hold noise, which some games are seen by.
    for index in range(128):
        s.ppu.colors[index] = 0xFF if index < 64 else index * index * 53 >> 3 & 0xFF
    gb.cycle = 4
    gb.fast_paths = FAST_ALL
    for event in range(EVENT_COUNT):
        gb.events[event] = NEVER
    screen_init(&gb.screen)
    apu_init(gb, sample_rate)
    if not s.booting:
        boot_skip(gb)
    core_rebuild(gb)
    screen_clear(gb)


cdef void boot_hand_over(Core* gb) noexcept nogil:
    """The boot ROM unmaps itself, and locks a CGB into the mode that it chose."""
    ppu_sync(gb, gb.s.now)
    oam_dma_sync(gb, gb.s.now)
    gb.s.booting = False
    gb.s.cgb_mode = gb.s.cgb and not gb.s.key0 & 0x0C
    screen_rebuild(gb)
    bus_map(gb)


cdef void boot_set_phase(Core* gb, u8 line, int dot, u16 divider) noexcept nogil:
    ppu_place(gb, line, gb.s.now - dot)
    gb.s.timer.origin = gb.s.now - (divider >> gb.s.double_speed)


cdef void boot_draw_logo(Core* gb) noexcept nogil:
    """The cartridge's own logo at twice its size, then a registered mark, as tiles 1 to 25."""
    cdef u8* vram = gb.s.vram
    cdef u32 index, bit, nibble, wide
    for index in range(96):
        nibble = gb.rom[HEADER_LOGO + index // 2] >> (0 if index & 1 else 4)
        wide = 0
        for bit in range(4):
            wide |= (nibble >> bit & 1) * 3 << 2 * bit
        vram[16 + 4 * index] = vram[18 + 4 * index] = wide
    for index in range(8):
        vram[25 * 16 + 2 * index] = (<const u8*>b"\x3c\x42\xb9\xa5\xb9\xa5\x42\x3c")[index]
    if not gb.s.cgb:
        for index in range(12):
            vram[0x1904 + index] = 1 + index
            vram[0x1924 + index] = 13 + index
        vram[0x1910] = 25


cdef u8 boot_title_sum(const u8* rom) noexcept nogil:
    """The sum by which a CGB picks colours for a DMG game; 0 unless the licensee is $01."""
    cdef u8 total = 0
    cdef u8 old = rom[HEADER_OLD_LICENSEE]
    cdef int index
    if old == 1 or (old == 0x33 and not memcmp(rom + HEADER_NEW_LICENSEE, b"01", 2)):
        for index in range(16):
            total += rom[HEADER_TITLE + index]
    return total


cdef void boot_set_colors(Ppu* ppu, u32 palette, u16 light, u16 dark) noexcept nogil:
    store64(&ppu.colors[8 * palette], 0x7FFF | <u64>light << 16 | <u64>dark << 32)


cdef void boot_skip(Core* gb) noexcept nogil:
    cdef State* s = &gb.s
    cdef Cpu* cpu = &s.cpu
    cpu.pc, cpu.sp, cpu.requested = 0x100, 0xFFFE, IRQ_VBLANK
    s.ppu.lcdc, s.ppu.shades[0] = 0x91, 0xFC
    s.cgb_mode = s.cgb and gb.rom[HEADER_CGB] >> 7
    boot_draw_logo(gb)
    if not s.cgb:
        cpu.a, cpu.c, cpu.e, cpu.hl = 0x01, 0x13, 0xD8, 0x014D
        cpu.f = 0xB0 if gb.rom[HEADER_CHECKSUM] else 0x80
        boot_set_phase(gb, 153, 404, 0xABCC)
    elif s.cgb_mode:
        cpu.a, cpu.f, cpu.d, cpu.e, cpu.hl = 0x11, 0x80, 0xFF, 0x56, 0x000D
        s.key0 = gb.rom[HEADER_CGB]
        s.serial.control = 3
        s.ppu.color_index[0], s.ppu.color_index[1] = 0x80, 0x81
        boot_set_phase(gb, 144, 172, 0x1EA0)
    else:
        cpu.a, cpu.f, cpu.b, cpu.e = 0x11, 0x80, boot_title_sum(gb.rom), 0x08
        cpu.hl = 0x991A if cpu.b in (0x43, 0x58) else 0x007C
        s.key0, s.ppu.opri = 0x04, 1
        s.joypad.select = 0x30
        s.ppu.color_index[0], s.ppu.color_index[1] = 0x88, 0x90
        boot_set_colors(&s.ppu, 0, 0x1BEF, 0x6180)
        boot_set_colors(&s.ppu, 8, 0x421F, 0x1CF2)
        boot_set_colors(&s.ppu, 9, 0x421F, 0x1CF2)
        boot_set_phase(gb, 148, 356, 0x2678)
    apu_skip_boot(gb)
