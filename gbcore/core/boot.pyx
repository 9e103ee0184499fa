# Power-on, and the state that the boot ROMs leave (Pan Docs, "Power-Up Sequence").

cdef enum:
    HEADER_LOGO = 0x104
    HEADER_TITLE = 0x134
    HEADER_CGB = 0x143
    HEADER_NEW_LICENSEE = 0x144
    HEADER_OLD_LICENSEE = 0x14B
    HEADER_CHECKSUM = 0x14D
    NEW_LICENSEE = 0x33  # in place of an old code

# For its maker's own games, a CGB's boot ROM sums the title and looks for the sum in a list, which starts with 0.
cdef enum:
    TITLE_SUM_CLOCKS = 0x258
    TITLE_SEARCH_CLOCKS = 0x1108  # to the end of the list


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
        s.ppu.colors[index] = 0xFF >> (index & 1) if index < 64 else index * index * 53 >> 3 & 0xFF
    gb.cycle = 4
    gb.fast_paths = FAST_ALL
    for event in range(EVENT_COUNT):
        gb.events[event] = NEVER
    marks_power_on(gb)
    screen_init(&gb.screen)
    apu_init(gb, sample_rate)
    if not s.booting:
        boot_skip(gb)
    core_rebuild(gb)
    screen_clear(gb)
    if model == MODEL_SGB:
        sgb_power_on(gb)


cdef inline bint boot_chose_cgb_mode(State* s) noexcept nogil:
    return s.cgb and not s.key0 & (KEY0_DMG | KEY0_PGB)


cdef void boot_hand_over(Core* gb) noexcept nogil:
    """The boot ROM unmaps itself, and locks a CGB into the mode that it chose."""
    ppu_sync(gb, gb.s.now)
    oam_dma_sync(gb, gb.s.now)
    gb.s.booting = False
    gb.s.cgb_mode = boot_chose_cgb_mode(&gb.s)
    screen_rebuild(gb)
    bus_map(gb)


cdef void boot_set_phase(Core* gb, u8 line, int dot, u16 divider) noexcept nogil:
    ppu_place(gb, (line + dot // LINE_DOTS) % LINES, gb.s.now - dot % LINE_DOTS)
    gb.s.timer.origin = gb.s.now - (divider >> gb.s.double_speed)


cdef void boot_draw_logo(Core* gb) noexcept nogil:
    """The cartridge's own logo at twice its size, then a registered mark, as tiles 1 to 25."""
    cdef u8* vram = gb.s.vram
    cdef u32 index, bit, nibble, wide
    for index in range(96):
        nibble = cartridge_header(gb)[HEADER_LOGO + index // 2] >> (0 if index & 1 else 4)
        wide = 0
        for bit in range(4):
            wide |= (nibble >> bit & 1) * 3 << 2 * bit
        vram[16 + 4 * index] = vram[18 + 4 * index] = wide
    for index in range(8):
        vram[25 * 16 + 2 * index] = (<const u8*>b"\x3c\x42\xb9\xa5\xb9\xa5\x42\x3c")[index]


cdef void boot_place_logo(u8* vram) noexcept nogil:
    cdef u32 index
    for index in range(12):
        vram[0x1904 + index] = 1 + index
        vram[0x1924 + index] = 13 + index
    vram[0x1910] = 25


cdef bint boot_first_party(const u8* rom) noexcept nogil:
    cdef u8 old = rom[HEADER_OLD_LICENSEE]
    return old == 1 or (old == NEW_LICENSEE and not memcmp(rom + HEADER_NEW_LICENSEE, b"01", 2))


cdef u8 boot_title_sum(const u8* rom) noexcept nogil:
    """The sum by which a CGB picks colours for a DMG game; 0 unless the licensee is $01."""
    cdef u8 total = 0
    cdef int index
    if boot_first_party(rom):
        for index in range(16):
            total += rom[HEADER_TITLE + index]
    return total


cdef int boot_licensee_clocks(const u8* rom) noexcept nogil:
    """How much longer a CGB's boot ROM takes than for an old licensee code other than $01 (DocBoy's boot_div)."""
    cdef int clocks = 0
    if rom[HEADER_OLD_LICENSEE] == NEW_LICENSEE:
        clocks = 32 if rom[HEADER_NEW_LICENSEE] == ord("0") else -4
    if boot_first_party(rom):
        clocks += TITLE_SEARCH_CLOCKS if boot_title_sum(rom) else TITLE_SUM_CLOCKS
    return clocks


cdef void boot_set_colors(Ppu* ppu, u32 palette, u16 light, u16 dark) noexcept nogil:
    store64(&ppu.colors[8 * palette], 0x7FFF | <u64>light << 16 | <u64>dark << 32)


cdef void boot_skip_cgb(Core* gb) noexcept nogil:
    """The phases are those of Gambatte's display_startstate and start_inc, and DocBoy's boot_ppu_phase and boot_div."""
    cdef State* s = &gb.s
    cdef Cpu* cpu = &s.cpu
    cdef int later = boot_licensee_clocks(cartridge_header(gb))
    cpu.a, cpu.f = 0x11, 0x80
    s.vram_dma.source, s.vram_dma.target = 0xD430, 0x9900  # where its last transfer ended (hdma_transfer_write)
    if cartridge_header(gb)[HEADER_CGB] & 0x80:
        cpu.d, cpu.e, cpu.hl = 0xFF, 0x56, 0x000D
        s.key0 = cartridge_header(gb)[HEADER_CGB]
        s.ppu.color_index[0], s.ppu.color_index[1] = 0x80, 0x81
        boot_set_phase(gb, 144, 172 + later, 0x1EA0 + later)
    else:
        cpu.b, cpu.e, cpu.hl = boot_title_sum(cartridge_header(gb)), 0x08, 0x007C
        if cpu.b in (0x43, 0x58):
            boot_place_logo(s.vram)
            cpu.hl = 0x991A
        s.key0, s.ppu.opri = KEY0_DMG, 1
        s.joypad.select = 0x30
        s.ppu.color_index[0], s.ppu.color_index[1] = 0x88, 0x90
        boot_set_colors(&s.ppu, 0, 0x1BEF, 0x6180)
        boot_set_colors(&s.ppu, 8, 0x421F, 0x1CF2)
        boot_set_colors(&s.ppu, 9, 0x421F, 0x1CF2)
        boot_set_phase(gb, 148, 360 + later, 0x267C + later)
    s.cgb_mode = boot_chose_cgb_mode(s)


cdef void boot_skip(Core* gb) noexcept nogil:
    cdef State* s = &gb.s
    cdef Cpu* cpu = &s.cpu
    cpu.pc, cpu.sp, cpu.requested = 0x100, 0xFFFE, IRQ_VBLANK
    s.ppu.lcdc, s.ppu.shades[0] = 0x91, 0xFC
    boot_draw_logo(gb)
    if s.cgb:
        boot_skip_cgb(gb)
    else:
        cpu.a, cpu.c, cpu.e, cpu.hl = 0x01, 0x13, 0xD8, 0x014D
        cpu.f = 0xB0 if cartridge_header(gb)[HEADER_CHECKSUM] else 0x80
        boot_place_logo(s.vram)
        boot_set_phase(gb, 153, 404, 0xABCC)  # GBMicrotest's poweron tests, and Mooneye's boot_div
    apu_skip_boot(gb)
    if s.model == MODEL_SGB:
        sgb_skip_boot(gb)
