# MMM01 (Pan Docs), for several games in one cartridge. It starts in a menu in the last 32 KiB, which chooses a game's
# part of ROM and RAM, and then it is an MBC1 within that part until the power goes.

cdef enum:
    MMM01_MAPPED = 0x40  # in register 0
    MMM01_MODE_LOCKED = 0x40  # in register 2
    MMM01_MULTIPLEXED = 0x40  # in register 3


cdef inline u8* mmm01_of(State* s) noexcept nogil:
    """The four registers, of seven bits each."""
    return <u8*>s.cartridge.board


cdef inline u32 mmm01_rom_mask(const u8* r) noexcept nogil:
    return r[3] >> 1 & 0x1E


cdef inline u32 mmm01_ram_mask(const u8* r) noexcept nogil:
    return r[0] >> 4 & 3


cdef void mmm01_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef u8* r = mmm01_of(&gb.s)
    cdef u32 register = address >> 13
    cdef u32 writable = (<const u8*>b"\x0f\x1f\x03\x01")[register] if r[0] & MMM01_MAPPED else 0x7F
    if register == 1: writable &= ~mmm01_rom_mask(r)
    elif register == 2: writable &= ~mmm01_ram_mask(r)
    elif register == 3 and r[2] & MMM01_MODE_LOCKED: writable &= ~1
    r[register] = r[register] & ~writable | value & writable


cdef Banks mmm01_banks(Core* gb) noexcept nogil:
    cdef const u8* r = mmm01_of(&gb.s)
    cdef u32 low = r[1] & 0x1F, middle = r[1] >> 5, high = (r[2] >> 4 & 3) << 7
    cdef u32 two_bits = r[2] & 3, in_mode = two_bits if r[3] & 1 else two_bits & mmm01_ram_mask(r)
    cdef Banks banks = Banks(0x1FE, 0x1FF, r[2] & 0x0C, RAM_PLAIN if cartridge_enables(r[0]) else RAM_HIDDEN)
    cdef bint multiplexed = r[3] & MMM01_MULTIPLEXED
    banks.ram |= middle if multiplexed else in_mode
    if r[0] & MMM01_MAPPED:
        banks.rom0 = high | (in_mode if multiplexed else middle) << 5 | low & mmm01_rom_mask(r)
        banks.romx = high | (two_bits if multiplexed else middle) << 5 | low | (low & ~mmm01_rom_mask(r) == 0)
    return banks


cdef list mmm01_registers(Core* gb):
    """Each goes before the one that can lock it."""
    cdef const u8* r = mmm01_of(&gb.s)
    return [(0x2000, r[1]), (0x6000, r[3]), (0x4000, r[2]), (0x0000, r[0])]


cdef void mmm01_fields(Walk* w, State* s) noexcept nogil:
    walk_section(w, "mmm01", 1)
    walk_bytes(w, "mmm01.registers", mmm01_of(s), 4)


add_mapper("MMM01", {0x0B: "", 0x0C: "ram", 0x0D: "ram battery"}, 0x20000)[0] = MapperParts(
    mmm01_command, mmm01_banks, mmm01_registers, NULL, NULL, NULL, mmm01_fields, 0
)
