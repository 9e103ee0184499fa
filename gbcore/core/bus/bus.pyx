# The address space. Plain memory is reached through a table of 4 KiB pages; everything else, and any page that a
# transfer, a hook or the debugger has an interest in, takes the slow way here.

cdef enum:
    MAPPED_BANK = -2  # in place of a bank: whichever is mapped
    BOOT_BANK = -1
    HOOKED = 0x100  # in place of an opcode


cdef inline bint bus_readable(Core* gb) noexcept nogil:
    return gb.fast_paths & FAST_PAGES


cdef inline bint bus_writable(Core* gb) noexcept nogil:
    return gb.fast_paths & FAST_PAGES and not gb.idle.probing and not (gb.trace and gb.trace.guarded)


cdef inline bint bus_page_hooked(Core* gb, u32 page) noexcept nogil:
    return (gb.hooked_pages | gb.trapped_pages) >> page & 1


cdef inline void bus_map_pages(Core* gb, u32 first, u32 count, u8* memory, bint writable) noexcept nogil:
    cdef bint free_bus = not oam_dma_busy(gb)
    cdef bint readable = free_bus and bus_readable(gb)
    cdef u32 page
    cdef u8* start
    writable = writable and free_bus and bus_writable(gb)
    for page in range(first, first + count):
        start = memory + ((page - first) << 12) if memory else NULL
        gb.mapped[page] = start
        gb.read_pages[page] = start if readable else NULL
        gb.code_pages[page] = start if readable and not bus_page_hooked(gb, page) else NULL
        gb.write_pages[page] = start if writable else NULL
        if writable and start and unlikely(trace_records(gb)):
            trace_map_page(gb, page)


cdef void bus_map_rom_bank(Core* gb) noexcept nogil:
    bus_map_pages(gb, 4, 4, gb.rom + (cartridge_rom_bank(gb, True) << 14), False)


cdef void bus_map_cartridge_ram(Core* gb) noexcept nogil:
    cdef bint whole = gb.banks.access == RAM_PLAIN and gb.ram_size >= 0x2000
    bus_map_pages(gb, 0xA, 2, gb.ram + cartridge_ram_offset(gb) if whole else NULL, True)


cdef void bus_map_cartridge(Core* gb) noexcept nogil:
    bus_map_pages(gb, 0, 4, gb.rom + (cartridge_rom_bank(gb, False) << 14), False)
    if gb.s.booting:
        bus_map_pages(gb, 0, 1, NULL, False)
    bus_map_rom_bank(gb)
    bus_map_cartridge_ram(gb)


cdef void bus_map_vram(Core* gb) noexcept nogil:
    gb.mapped[8] = &gb.s.vram[gb.s.ppu.vram_bank << 13]
    gb.mapped[9] = gb.mapped[8] + 0x1000


cdef inline u32 bus_wram_bank(Core* gb) noexcept nogil:
    return gb.s.wram_bank if gb.s.wram_bank else 1


cdef void bus_map_wram(Core* gb) noexcept nogil:
    bus_map_pages(gb, 0xD, 1, &gb.s.wram[bus_wram_bank(gb) << 12], True)
    gb.mark_pages[0xD] = &gb.s.marks.bytes[bus_wram_bank(gb) << 12]


cdef void bus_map(Core* gb) noexcept nogil:
    bus_map_cartridge(gb)
    bus_map_vram(gb)
    bus_map_pages(gb, 0xC, 1, gb.s.wram, True)
    bus_map_wram(gb)
    bus_map_pages(gb, 0xE, 1, gb.s.wram, True)
    gb.hram_readable = bus_readable(gb)
    gb.hram_writable = bus_writable(gb)


cdef void bus_close_pages(Core* gb) noexcept nogil:
    memset(gb.code_pages, 0, sizeof(gb.code_pages))
    memset(gb.read_pages, 0, sizeof(gb.read_pages))
    memset(gb.write_pages, 0, sizeof(gb.write_pages))


cdef inline bint bus_in_hram(u32 address) noexcept nogil:
    return address - <u32>HRAM_START < <u32>(HRAM_END - HRAM_START)


cdef inline bint bus_in_boot_rom(Core* gb, u32 address) noexcept nogil:
    return address < gb.boot_size and address >> 8 != 1


cdef u8 bus_read_memory(Core* gb, u32 address) noexcept nogil:
    """What lies at an address below OAM."""
    cdef u8* page = gb.mapped[address >> 12]
    if likely(page != NULL):
        return page[address & 0xFFF]
    if address >= ECHOX_START:
        return gb.mapped[0xD][address & 0xFFF]
    if address >= SRAM_START:
        return cartridge_read_ram(gb, address)
    if bus_in_boot_rom(gb, address):
        return gb.boot_rom[address]
    return gb.rom[cartridge_rom_bank(gb, False) << 14 | address]


cdef void bus_write_memory(Core* gb, u32 address, u8 value) noexcept nogil:
    if address < ROM_END:
        cartridge_command(gb, address, value)
    elif address < VRAM_END:
        ppu_store_vram(gb, gb.s.ppu.vram_bank << 13 | address & 0x1FFF, value)
    elif address < SRAM_END:
        cartridge_write_ram(gb, address, value)
    else:
        gb.mapped[0xC | address >> 12 & 1][address & 0xFFF] = value
        gb.mark_pages[0xC | address >> 12 & 1][address & 0xFFF] = MARK_DATA


cdef u8 bus_read_oam(Core* gb, u32 address) noexcept nogil:
    if address < OAM_END:
        return gb.s.oam[address & 0xFF]
    return (address & 0xF0) * 0x11 >> 4 if gb.s.cgb else 0  # Pan Docs, "FEA0-FEFF range"


cdef void bus_write_oam(Core* gb, u32 address, u8 value) noexcept nogil:
    if address < OAM_END:
        ppu_sync_scan(gb, gb.s.now)
        ppu_store_oam(gb, address & 0xFF, value)


cdef inline bint bus_refuses(Core* gb, u32 address, bint write, u8 value) noexcept nogil:
    """Whether the PPU or a transfer keeps the CPU out of VRAM or OAM. `value` is what a write would store."""
    cdef bint locked = False
    if address >= OAM_START:
        locked = gb.s.oam_dma.active or ppu_oam_locked(gb, write)
        ppu_corrupt_oam(gb, ACCESS_WRITE if write else ACCESS_READ, address, value)
    elif address >> 13 == 4:
        locked = ppu_vram_locked(gb, write)
    if locked and gb.tracing & TRACE_JOURNAL:
        journal_refuse(gb, address)
    if locked and gb.tracing & TRACE_LOCKED:
        trace_locked(gb, address, write)
    return locked


cdef u8 bus_read(Core* gb, u32 address) noexcept nogil:
    """The CPU's read, at `gb.s.now`."""
    if unlikely(gb.bare != NULL):
        return bare_access(gb, address, -1)
    if bus_in_hram(address):
        return gb.s.hram[address & 0x7F]
    scheduler_run(gb, gb.s.now)
    if unlikely(gb.idle.probing):
        idle_note_read(gb, address)
    if address >= IO_START:
        return FIXED_LY if journal_fixes(gb, address) else io_read(gb, address)
    if gb.s.oam_dma.active and address < OAM_START:
        if oam_dma_conflicts(gb, address):
            return oam_dma_collide(gb, -1)
        address = oam_dma_divert(gb, address)
    if bus_refuses(gb, address, False, 0):
        return 0xFF
    return bus_read_oam(gb, address) if address >= OAM_START else bus_read_memory(gb, address)


cdef void bus_write(Core* gb, u32 address, u8 value) noexcept nogil:
    """The CPU's write, at `gb.s.now`."""
    if not (gb.tracing & TRACE_WRITES and trace_write_quickly(gb, address, value)):
        bus_write_slowly(gb, address, value)


cdef void bus_write_commonly(Core* gb, u32 address, u8 value) noexcept nogil:
    """As `bus_write`, going straight to what games write most when nothing else has an interest."""
    if unlikely(gb.tracing | gb.idle.probing | gb.s.oam_dma.active) or unlikely(gb.next_event <= gb.s.now):
        bus_write(gb, address, value)
    elif address < ROM_END:
        cartridge_command(gb, address, value)
    elif address < VRAM_END:
        bus_write_vram(gb, address, value)
    elif REG_LCDC <= address <= REG_WX:
        ppu_write(gb, address, value)
    elif address in (REG_BCPD, REG_OCPD) and gb.s.cgb_mode:
        ppu_write_color(gb, address >> 1 & 1, value, ppu_rests(gb))
    else:
        bus_write(gb, address, value)


cdef inline void bus_write_vram(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef u32 offset = gb.s.ppu.vram_bank << 13 | address & 0x1FFF
    if likely(ppu_rests(gb)):
        ppu_change_vram(gb, offset, value)
    else:
        ppu_write_vram(gb, offset, value)


cdef void bus_write_slowly(Core* gb, u32 address, u8 value) noexcept nogil:
    if unlikely(gb.tracing & TRACE_WRITES):
        if gb.tracing & TRACE_JOURNAL:
            journal_write(gb, address, value)
        value = trace_write(gb, address, value)
    if unlikely(gb.idle.probing):
        idle_note_write(gb, address)
    if unlikely(gb.bare != NULL):
        bare_access(gb, address, value)
    elif bus_in_hram(address):
        gb.s.hram[address & 0x7F] = value
    elif address >= IO_START:
        io_write(gb, address, value)
    else:
        scheduler_run(gb, gb.s.now)
        if gb.s.oam_dma.active and address < OAM_START:
            if oam_dma_conflicts(gb, address):
                oam_dma_collide(gb, value)
                return
            oam_dma_sync(gb, gb.s.now)
            address = oam_dma_divert(gb, address)
        if address >= VRAM_START and bus_refuses(gb, address, True, value):
            return
        if unlikely(gb.tracing & TRACE_WRITES):
            value = trace_write_memory(gb, address, value)
        if address >= OAM_START:
            bus_write_oam(gb, address, value)
        else:
            bus_write_memory(gb, address, value)


cdef u32 bus_fetch(Core* gb, u32 address) noexcept nogil:
    """The CPU's read of an opcode, or HOOKED if a hook or a trap comes first."""
    cdef bint hooked = gb.hooks and gb.hooks[address >> 3] >> (address & 7) & 1, trapped = traps_code_at(gb, address)
    if hooked or trapped:
        idle_give_up(gb)
        if gb.hook_time != gb.s.now or gb.hook_address != address:
            gb.hook_time = gb.s.now
            gb.hook_address = address
            core_stop(gb, STOP_HOOK * hooked | STOP_CODE * trapped)
            return HOOKED
    return bus_read(gb, address)


cdef inline u8 bus_peek(Core* gb, u32 address) noexcept nogil:
    """A read from outside, between instructions: it sees through locks, and changes nothing."""
    cdef const u8* page = gb.mapped[address >> 12]
    return page[address & 0xFFF] if likely(page != NULL) else bus_peek_slowly(gb, address)


cdef u8 bus_peek_slowly(Core* gb, u32 address) noexcept nogil:
    if address < OAM_START:
        return bus_read_memory(gb, address)
    if bus_in_hram(address):
        return gb.s.hram[address & 0x7F]
    if address < IO_START:
        oam_dma_sync(gb, gb.s.now)
        return bus_read_oam(gb, address)
    cdef bint outside = gb.outside
    gb.outside = True
    cdef u8 value = io_read(gb, address)
    gb.outside = outside
    return value


cdef void bus_poke(Core* gb, u32 address, u8 value) noexcept nogil:
    """A write from outside, between instructions: as the CPU's, but through locks."""
    oam_dma_sync(gb, gb.s.now)
    if address < OAM_START:
        bus_write_memory(gb, address, value)
    elif address < IO_START:
        bus_write_oam(gb, address, value)
    elif bus_in_hram(address):
        gb.s.hram[address & 0x7F] = value
    else:
        gb.outside = True
        io_write(gb, address, value)
        gb.outside = False


cdef int bus_bank_at(Core* gb, u32 address) noexcept nogil:
    if address < ROM_END:
        if gb.s.booting and bus_in_boot_rom(gb, address):
            return BOOT_BANK
        return cartridge_rom_bank(gb, address >= ROMX_START)
    if address < VRAM_END:
        return gb.s.ppu.vram_bank
    if address < SRAM_END:
        return cartridge_ram_offset(gb) >> 13
    return bus_wram_bank(gb) if address >> 12 == 0xD else 0


cdef int bus_bank_count(Core* gb, u32 address) noexcept nogil:
    if address < ROM_END:
        return gb.rom_size >> 14
    if address < VRAM_END:
        return 2 if gb.s.cgb else 1
    if address < SRAM_END:
        return (gb.ram_size + 0x1FFF) >> 13
    if address < WRAM_END:
        return 8 if gb.s.cgb else 2
    return 1


cdef u8* bus_locate(Core* gb, int bank, u32 address) noexcept nogil:
    """The byte of ROM or RAM at `address` in `bank` or MAPPED_BANK; NULL for I/O and for a bank that is not there.

    Bank 0 at $4000 and $D000 is how a linker numbers a program without banks, so it stands for bank 1.
    """
    if ECHO_START <= address < OAM_START:
        address -= 0x2000
    if bank == MAPPED_BANK:
        bank = bus_bank_at(gb, address)
    elif bank == 0 and (address >> 14 == 1 or address >> 12 == 0xD):
        bank = 1
    if bank == BOOT_BANK:
        return <u8*>gb.boot_rom + address if address < gb.boot_size else NULL
    if not 0 <= bank < bus_bank_count(gb, address):
        return NULL
    if address < ROM_END:
        return gb.rom + (bank << 14 | address & 0x3FFF)
    if address < VRAM_END:
        return &gb.s.vram[bank << 13 | address & 0x1FFF]
    if address < SRAM_END:
        return gb.ram + ((bank << 13 | address & 0x1FFF) & (gb.ram_size - 1))
    if address < WRAM_END:
        return &gb.s.wram[(bank << 12 if address >= WRAMX_START else 0) | address & 0xFFF]
    if address < OAM_END:
        return &gb.s.oam[address & 0xFF]
    return &gb.s.hram[address & 0x7F] if bus_in_hram(address) else NULL


cdef void bus_store(Core* gb, u8* place, u8 value) noexcept nogil:
    """Write from outside to a byte of RAM that `bus_locate` found."""
    oam_dma_sync(gb, gb.s.now)
    if <size_t>place - <size_t>&gb.s.vram[0] < sizeof(gb.s.vram):
        ppu_store_vram(gb, <u32>(place - &gb.s.vram[0]), value)
    elif <size_t>place - <size_t>&gb.s.oam[0] < sizeof(gb.s.oam):
        bus_write_oam(gb, OAM_START + <u32>(place - &gb.s.oam[0]), value)
    else:
        place[0] = value
