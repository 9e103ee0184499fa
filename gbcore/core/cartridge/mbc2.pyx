# MBC2 (Pan Docs), which has 512 half-bytes of RAM in it. Bit 8 of the address chooses between its two registers.

cdef void mbc2_command(Core* gb, u32 address, u8 value) noexcept nogil:
    if address >= ROMX_START:
        return
    if address & 0x100:
        gb.s.cartridge.rom_bank = value & 15
    else:
        gb.s.cartridge.ram_enabled = cartridge_enables(value)


cdef Banks mbc2_banks(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    return Banks(0, c.rom_bank if c.rom_bank else 1, 0, RAM_GUARDED if c.ram_enabled else RAM_HIDDEN)


cdef list mbc2_registers(Core* gb):
    return cartridge_registers(gb)[:2]


cdef u8 mbc2_read(Core* gb, u32 address) noexcept nogil:
    return cartridge_ram_at(gb, address)[0] | 0xF0 if cartridge_ram_selected(gb) else 0xFF


cdef void mbc2_write(Core* gb, u32 address, u8 value) noexcept nogil:
    if cartridge_ram_selected(gb):
        cartridge_ram_at(gb, address)[0] = value


add_mapper("MBC2", {0x05: "ram", 0x06: "ram battery"}, 0x200, True)[0] = MapperParts(
    mbc2_command, mbc2_banks, mbc2_registers, mbc2_read, mbc2_write, NULL, NULL, 0
)
