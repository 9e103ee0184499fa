# MBC3 (Pan Docs), and the MBC30, which has one more line for each of ROM and RAM. The clock is in mbc3_clock.pyx.

cdef void mbc30_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if register == 0: c.ram_enabled = cartridge_enables(value)
    elif register == 1: c.rom_bank = value
    elif register == 2: c.ram_bank = value & 15
    elif gb.has_clock: clock_latch(gb)  # any write does (latch-rtc-test)


cdef void mbc3_command(Core* gb, u32 address, u8 value) noexcept nogil:
    mbc30_command(gb, address, value & 0x7F)


cdef inline Banks mbc3_wired(Cartridge* c, u32 ram_banks) noexcept nogil:
    cdef u32 access = RAM_PLAIN if c.ram_enabled and c.ram_bank < ram_banks else RAM_HIDDEN
    return Banks(0, c.rom_bank if c.rom_bank else 1, c.ram_bank, access)


cdef Banks mbc3_banks(Core* gb) noexcept nogil:
    """Beside a clock, the banks that the chip has no lines for select nothing (rtc-invalid-banks-test)."""
    return mbc3_wired(&gb.s.cartridge, 4 if gb.has_clock else 8)


cdef Banks mbc30_banks(Core* gb) noexcept nogil:
    return mbc3_wired(&gb.s.cartridge, 8)


cdef inline bint mbc3_clock_selected(Core* gb) noexcept nogil:
    return gb.has_clock and gb.s.cartridge.ram_enabled and 8 <= gb.s.cartridge.ram_bank <= 12


cdef u8 mbc3_read(Core* gb, u32 _address) noexcept nogil:
    if not mbc3_clock_selected(gb):
        return 0xFF
    return 0 if gb.clock_locked else gb.s.clock.latched[gb.s.cartridge.ram_bank - 8]


cdef void mbc3_write(Core* gb, u32 _address, u8 value) noexcept nogil:
    if mbc3_clock_selected(gb):
        clock_write(gb, gb.s.cartridge.ram_bank - 8, value)


cdef void mbc3_pass_time(Core* gb, i64 seconds) noexcept nogil:
    clock_sync(gb)
    if seconds:
        clock_advance(&gb.s.clock, seconds)


add_mapper(
    "MBC3", {0x0F: "clock battery", 0x10: "clock ram battery", 0x11: "", 0x12: "ram", 0x13: "ram battery"}, 0x10000
)[0] = MapperParts(
    mbc3_command, mbc3_banks, cartridge_registers, mbc3_read, mbc3_write, mbc3_pass_time, clock_fields, 0
)
add_mapper("MBC30", {}, 0x10000)[0] = MapperParts(
    mbc30_command, mbc30_banks, cartridge_registers, mbc3_read, mbc3_write, mbc3_pass_time, clock_fields, 0
)
