# HuC1 (Pan Docs), whose RAM is always on unless its infrared port takes that place.

cdef enum:
    HUC_INFRARED = 0x0E  # in `Cartridge.mode`


cdef void huc1_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if register == 0: c.mode = value & 15
    elif register == 1: c.rom_bank = value & 0x7F
    elif register == 2: c.ram_bank = value & 15


cdef Banks huc1_banks(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    return Banks(0, c.rom_bank, c.ram_bank, RAM_HIDDEN if c.mode == HUC_INFRARED else RAM_PLAIN)


cdef list huc1_registers(Core* gb):
    return [(0x0000, gb.s.cartridge.mode), *cartridge_registers(gb)[1:]]


cdef u8 huc1_read(Core* gb, u32 _address) noexcept nogil:
    return infrared_read(gb, 0xC0, 1) if gb.s.cartridge.mode == HUC_INFRARED else 0xFF


cdef void huc1_write(Core* gb, u32 _address, u8 value) noexcept nogil:
    if gb.s.cartridge.mode == HUC_INFRARED:
        gb.s.cartridge.light = value & 1
        infrared_changed(gb)


cdef void huc1_fields(Walk* w, State* s) noexcept nogil:
    walk_u8(w, "cartridge.light", &s.cartridge.light, 1)


add_mapper("HUC1", {0xFF: "ram battery"}, 0x20000)[0] = MapperParts(
    huc1_command, huc1_banks, huc1_registers, huc1_read, huc1_write, NULL, huc1_fields, 0
)
