# What all mappers share (Pan Docs, "MBCs"). Each mapper is one part of this folder, which ends by calling `add_mapper`
# and is listed in _core.pyx.

from enum import IntEnum

cdef enum:
    MOST_MAPPERS = 32
    BOARD_WORDS = 40

cdef struct Cartridge:
    u16 rom_bank
    u8 ram_bank, ram_enabled, mode, motor
    u8 light  # its infrared light is on
    u64 board[BOARD_WORDS]  # room for a struct of the mapper's own, all zero at power-on

cdef enum:
    RAM_HIDDEN  # $A000 to $BFFF is the mapper's `read` and `write`, and no write reaches RAM
    RAM_GUARDED  # it is RAM, by way of `read` and `write`
    RAM_PLAIN

# What the mapper's registers select. A bank past the end of its memory wraps around.
cdef struct Banks:
    u32 rom0, romx, ram, access

cdef struct MapperParts:
    void (*command)(Core* gb, u32 address, u8 value) noexcept nogil  # a write to $0000 to $7FFF
    Banks (*banks)(Core* gb) noexcept nogil
    list (*registers)(Core* gb)  # the writes that put another emulator's mapper in this state
    # The rest may be NULL.
    u8 (*read)(Core* gb, u32 address) noexcept nogil
    void (*write)(Core* gb, u32 address, u8 value) noexcept nogil
    void (*pass_time)(Core* gb, i64 seconds) noexcept nogil  # bring a clock up to now, and that much further
    void (*fields)(Walk* w, State* s) noexcept nogil  # of the struct in `Cartridge.board`
    u32 memory_size  # of what it keeps at `cartridge_memory`, which is saved too

cdef MapperParts MAPPER_PARTS[MOST_MAPPERS]
cdef list MAPPER_NAMES = []
cdef dict MAPPER_TYPES = {}


cdef MapperParts* add_mapper(str name, dict types, u32 most_ram, bint fixed_ram=False) except NULL:
    """`types` says for each value of header byte $147 what else is on the board. The caller fills in the parts."""
    for code, board in types.items():
        MAPPER_TYPES[code] = len(MAPPER_NAMES), board, most_ram, fixed_ram
    MAPPER_NAMES.append(name)
    return &MAPPER_PARTS[len(MAPPER_NAMES) - 1]


cdef object mapper_enum():
    return IntEnum("Mapper", MAPPER_NAMES, start=0, module=__name__)


def cartridge_types():
    return {code: (Mapper(number), *rest) for code, (number, *rest) in MAPPER_TYPES.items()}


cdef inline bint cartridge_enables(u8 value) noexcept nogil:
    return value & 15 == 10


cdef inline Banks cartridge_select(Core* gb) noexcept nogil:
    cdef Banks banks = gb.mapper.banks(gb)
    banks.rom0 &= (gb.rom_size >> 14) - 1
    banks.romx &= (gb.rom_size >> 14) - 1
    if not gb.ram_size:
        banks.ram, banks.access = 0, RAM_HIDDEN
    banks.ram &= (gb.ram_size - 1) >> 13
    return banks


cdef inline u32 cartridge_rom_bank(Core* gb, bint upper) noexcept nogil:
    """The bank at $4000, or at $0000."""
    return gb.banks.romx if upper else gb.banks.rom0


cdef inline u32 cartridge_ram_offset(Core* gb) noexcept nogil:
    return gb.banks.ram << 13


cdef inline bint cartridge_ram_selected(Core* gb) noexcept nogil:
    return gb.banks.access != RAM_HIDDEN


cdef inline u8* cartridge_ram_at(Core* gb, u32 address) noexcept nogil:
    """There must be RAM."""
    return gb.ram + ((cartridge_ram_offset(gb) | (address & 0x1FFF)) & (gb.ram_size - 1))


cdef inline u8* cartridge_memory(Core* gb) noexcept nogil:
    return gb.ram + gb.ram_size


cdef const u8* cartridge_header(Core* gb) noexcept nogil:
    """The bank that a boot ROM would find at $0000."""
    return gb.rom + (cartridge_select(gb).rom0 << 14)


cdef u8 cartridge_read_ram(Core* gb, u32 address) noexcept nogil:
    if gb.banks.access == RAM_PLAIN:
        return cartridge_ram_at(gb, address)[0]
    return gb.mapper.read(gb, address) if gb.mapper.read else 0xFF


cdef void cartridge_write_ram(Core* gb, u32 address, u8 value) noexcept nogil:
    if gb.banks.access == RAM_PLAIN:
        cartridge_ram_at(gb, address)[0] = value
    elif gb.mapper.write:
        gb.mapper.write(gb, address, value)


cdef void cartridge_command(Core* gb, u32 address, u8 value) noexcept nogil:
    gb.mapper.command(gb, address, value)
    cdef Banks banks = cartridge_select(gb)
    if unlikely(banks.rom0 != gb.banks.rom0):
        gb.banks = banks
        bus_map_cartridge(gb)
    if banks.romx != gb.banks.romx:
        gb.banks.romx = banks.romx
        bus_map_rom_bank(gb)
    if banks.ram != gb.banks.ram or banks.access != gb.banks.access:
        gb.banks.ram, gb.banks.access = banks.ram, banks.access
        bus_map_cartridge_ram(gb)


cdef inline void cartridge_pass_time(Core* gb, i64 seconds) noexcept nogil:
    if gb.mapper.pass_time:
        gb.mapper.pass_time(gb, seconds)


cdef list cartridge_registers(Core* gb):
    """The three registers that most mappers have."""
    cdef Cartridge* c = &gb.s.cartridge
    return [(0x0000, 0x0A * c.ram_enabled), (0x2100, c.rom_bank & 0xFF), (0x4000, c.ram_bank)]


cdef void cartridge_fields(Walk* w, Core* gb, State* s) noexcept nogil:
    cdef Cartridge* c = &s.cartridge
    walk_section(w, "cartridge", 1)
    walk_u16(w, "cartridge.rom_bank", &c.rom_bank, 0x1FF)
    walk_u8(w, "cartridge.ram_bank", &c.ram_bank, 0x1F)
    walk_u8(w, "cartridge.ram_enabled", &c.ram_enabled, 1)
    walk_u8(w, "cartridge.mode", &c.mode, 15)
    walk_u8(w, "cartridge.motor", &c.motor, 1)
    if gb.mapper.fields:
        gb.mapper.fields(w, s)
