# MBC5 (Pan Docs). A board with a motor drives it with the top line of the RAM bank.

cdef void mbc5_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 12
    if register in (0, 1): c.ram_enabled = cartridge_enables(value)
    elif register == 2: c.rom_bank = c.rom_bank & 0x100 | value
    elif register == 3: c.rom_bank = c.rom_bank & 0xFF | (value & 1) << 8
    elif register in (4, 5):
        c.ram_bank = value & (7 if gb.has_rumble else 15)
        c.motor = gb.has_rumble and value & 8 != 0


cdef Banks mbc5_banks(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    return Banks(0, c.rom_bank, c.ram_bank, RAM_PLAIN if c.ram_enabled else RAM_HIDDEN)


cdef list mbc5_registers(Core* gb):
    cdef Cartridge* c = &gb.s.cartridge
    return [*cartridge_registers(gb)[:2], (0x3000, c.rom_bank >> 8), (0x4000, c.ram_bank | 8 * c.motor)]


add_mapper(
    "MBC5",
    {0x19: "", 0x1A: "ram", 0x1B: "ram battery", 0x1C: "rumble", 0x1D: "rumble ram", 0x1E: "rumble ram battery"},
    0x20000,
)[0] = MapperParts(mbc5_command, mbc5_banks, mbc5_registers, NULL, NULL, NULL, NULL, 0)
