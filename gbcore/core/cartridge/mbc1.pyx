# MBC1 (Pan Docs). Its two-bit register is the RAM bank and the top of the ROM bank at once. A multicart wires the
# ROM bank's register with four bits in place of five.

cdef void mbc1_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if register == 0: c.ram_enabled = cartridge_enables(value)
    elif register == 1: c.rom_bank = value & 0x1F
    elif register == 2: c.ram_bank = value & 3
    else: c.mode = value & 1


cdef inline Banks mbc1_wired(Cartridge* c, u32 low_bits) noexcept nogil:
    cdef u32 low = (c.rom_bank if c.rom_bank else 1) & ((1 << low_bits) - 1), high = (c.ram_bank & 3) << low_bits
    cdef u32 access = RAM_PLAIN if c.ram_enabled else RAM_HIDDEN
    return Banks(high if c.mode else 0, high | low, c.ram_bank if c.mode else 0, access)


cdef Banks mbc1_banks(Core* gb) noexcept nogil:
    return mbc1_wired(&gb.s.cartridge, 5)


cdef Banks mbc1_multicart_banks(Core* gb) noexcept nogil:
    return mbc1_wired(&gb.s.cartridge, 4)


cdef list mbc1_registers(Core* gb):
    return [*cartridge_registers(gb), (0x6000, gb.s.cartridge.mode)]


add_mapper("MBC1", {0x01: "", 0x02: "ram", 0x03: "ram battery"}, 0x8000)[0] = MapperParts(
    mbc1_command, mbc1_banks, mbc1_registers, NULL, NULL, NULL, NULL, 0
)
add_mapper("MBC1_MULTICART", {}, 0x8000)[0] = MapperParts(
    mbc1_command, mbc1_multicart_banks, mbc1_registers, NULL, NULL, NULL, NULL, 0
)
