# The mappers (Pan Docs, "MBCs").

cdef struct Cartridge:
    u16 rom_bank
    u8 ram_bank, ram_enabled, mode, motor


from enum import IntEnum

cdef enum:
    MAPPER_NONE
    MAPPER_MBC1
    MAPPER_MBC1_MULTICART
    MAPPER_MBC2
    MAPPER_MBC3
    MAPPER_MBC30
    MAPPER_MBC5

Mapper = IntEnum("Mapper", "NONE MBC1 MBC1_MULTICART MBC2 MBC3 MBC30 MBC5", start=MAPPER_NONE, module=__name__)


cdef inline bint cartridge_is_mbc1(Core* gb) noexcept nogil:
    return gb.mapper == MAPPER_MBC1 or gb.mapper == MAPPER_MBC1_MULTICART


cdef inline bint cartridge_is_mbc3(Core* gb) noexcept nogil:
    return gb.mapper == MAPPER_MBC3 or gb.mapper == MAPPER_MBC30


cdef u32 cartridge_rom_bank(Core* gb, bint upper) noexcept nogil:
    """The bank at $4000, or at $0000."""
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 bank = 0, low_bits
    if upper:
        bank = c.rom_bank if c.rom_bank or gb.mapper == MAPPER_MBC5 else 1
    if cartridge_is_mbc1(gb):
        low_bits = 5 if gb.mapper == MAPPER_MBC1 else 4
        bank &= (1 << low_bits) - 1
        if upper or c.mode:
            bank |= (c.ram_bank & 3) << low_bits
    return bank & ((gb.rom_size >> 14) - 1)


cdef u32 cartridge_ram_offset(Core* gb) noexcept nogil:
    if not gb.ram_size or (cartridge_is_mbc1(gb) and not gb.s.cartridge.mode):
        return 0
    return (gb.s.cartridge.ram_bank << 13) & (gb.ram_size - 1)


cdef bint cartridge_ram_selected(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    if cartridge_is_mbc3(gb):
        # Beside a clock, the banks that the chip has no lines for select nothing (rtc-invalid-banks-test).
        if c.ram_bank >= (4 if gb.has_clock and gb.mapper == MAPPER_MBC3 else 8):
            return False
    return gb.ram_size and (c.ram_enabled or gb.mapper == MAPPER_NONE)


cdef bint cartridge_clock_selected(Core* gb) noexcept nogil:
    return gb.has_clock and gb.s.cartridge.ram_enabled and 8 <= gb.s.cartridge.ram_bank <= 12


cdef inline u8* cartridge_ram_at(Core* gb, u32 address) noexcept nogil:
    return gb.ram + ((cartridge_ram_offset(gb) | (address & 0x1FFF)) & (gb.ram_size - 1))


cdef u8 cartridge_read_ram(Core* gb, u32 address) noexcept nogil:
    if cartridge_ram_selected(gb):
        return cartridge_ram_at(gb, address)[0] | (0xF0 if gb.mapper == MAPPER_MBC2 else 0)
    if cartridge_clock_selected(gb):
        return gb.s.clock.latched[gb.s.cartridge.ram_bank - 8]
    return 0xFF


cdef void cartridge_write_ram(Core* gb, u32 address, u8 value) noexcept nogil:
    if cartridge_ram_selected(gb):
        cartridge_ram_at(gb, address)[0] = value
    elif cartridge_clock_selected(gb):
        clock_write(gb, gb.s.cartridge.ram_bank - 8, value)


cdef void cartridge_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if gb.mapper == MAPPER_NONE:
        return
    if gb.mapper == MAPPER_MBC2:
        if register > 1:
            return
        register = address >> 8 & 1
        value &= 15

    cdef Cartridge before = c[0]
    if register == 0:
        c.ram_enabled = value & 15 == 10
    elif register == 1 and gb.mapper != MAPPER_MBC5:
        c.rom_bank = value & (0x1F if cartridge_is_mbc1(gb) else 0x7F if gb.mapper == MAPPER_MBC3 else 0xFF)
    elif register == 1:
        c.rom_bank = c.rom_bank & 0x100 | value if address < 0x3000 else c.rom_bank & 0xFF | (value & 1) << 8
    elif register == 2:
        c.ram_bank = value & (3 if cartridge_is_mbc1(gb) else 7 if gb.has_rumble else 15)
        c.motor = gb.has_rumble and value & 8 != 0
    elif cartridge_is_mbc1(gb):
        c.mode = value & 1
    elif gb.has_clock:
        clock_latch(gb)  # any write does (latch-rtc-test)

    if c.rom_bank != before.rom_bank:
        bus_map_rom_bank(gb)
    elif cartridge_is_mbc1(gb) and (c.ram_bank != before.ram_bank or c.mode != before.mode):
        bus_map_cartridge(gb)
    elif c.ram_bank != before.ram_bank or c.ram_enabled != before.ram_enabled:
        bus_map_cartridge_ram(gb)


cdef void cartridge_fields(Walk* w, State* s) noexcept nogil:
    cdef Cartridge* c = &s.cartridge
    walk_section(w, "cartridge", 1)
    walk_u16(w, "cartridge.rom_bank", &c.rom_bank, 0x1FF)
    walk_u8(w, "cartridge.ram_bank", &c.ram_bank, 15)
    walk_u8(w, "cartridge.ram_enabled", &c.ram_enabled, 1)
    walk_u8(w, "cartridge.mode", &c.mode, 1)
    walk_u8(w, "cartridge.motor", &c.motor, 1)
