# HuC3 (Pan Docs, "HuC-3"): a HuC1's banks and infrared port, and a microcontroller that counts minutes. Its tones are
# not played, and it answers each command at once.

cdef enum:  # what `Cartridge.mode` puts at $A000
    HUC3_READ_RAM = 0x00
    HUC3_RAM = 0x0A
    HUC3_COMMAND = 0x0B
    HUC3_RESPONSE = 0x0C
    HUC3_SEMAPHORE = 0x0D

cdef enum:  # places in the microcontroller's memory of half-bytes; a time is three for the minute and three for the day
    HUC3_COPY = 0x00
    HUC3_TIME = 0x10
    HUC3_EVENT = 0x58

cdef enum:
    HUC3_MINUTE = 60 * DOTS_PER_SECOND
    HUC3_DAY = 1440  # minutes
    HUC3_DAYS = 4096

cdef struct Huc3:
    i64 synced
    u32 fraction  # dots into the current minute
    u8 command, response, address
    u8 memory[256]


cdef inline Huc3* huc3_of(State* s) noexcept nogil:
    return <Huc3*>s.cartridge.board


cdef i64 huc3_minutes(const u8* time) noexcept nogil:
    return (time[0] | time[1] << 4 | time[2] << 8) + HUC3_DAY * (time[3] | time[4] << 4 | time[5] << 8)


cdef void huc3_add_minutes(u8* time, i64 minutes) noexcept nogil:
    cdef i64 period = HUC3_DAY * HUC3_DAYS
    cdef i64 total = (huc3_minutes(time) + minutes % period + period) % period
    cdef i64 digits = total % HUC3_DAY | total // HUC3_DAY << 12
    cdef int index
    for index in range(6):
        time[index] = digits >> 4 * index & 15


cdef void huc3_pass_time(Core* gb, i64 seconds) noexcept nogil:
    cdef Huc3* chip = huc3_of(&gb.s)
    cdef i64 dots = chip.fraction + gb.s.now - chip.synced + seconds % 60 * DOTS_PER_SECOND
    chip.synced, chip.fraction = gb.s.now, dots % HUC3_MINUTE
    if seconds >= 60 or dots >= HUC3_MINUTE:
        huc3_add_minutes(&chip.memory[HUC3_TIME], seconds // 60 + dots // HUC3_MINUTE)


cdef void huc3_execute(Core* gb) noexcept nogil:
    cdef Huc3* chip = huc3_of(&gb.s)
    cdef u8* memory = chip.memory
    cdef u8 command = chip.command >> 4, argument = chip.command & 15
    huc3_pass_time(gb, 0)
    if command == 1:
        chip.response = memory[chip.address]
        chip.address += 1
    elif command == 3:
        memory[chip.address] = argument
        chip.address += 1
    elif command == 4: chip.address = chip.address & 0xF0 | argument
    elif command == 5: chip.address = chip.address & 0x0F | argument << 4
    elif chip.command == 0x60: memcpy(&memory[HUC3_COPY], &memory[HUC3_TIME], 7)
    elif chip.command == 0x61:  # the event stays as far ahead as it was
        huc3_add_minutes(&memory[HUC3_EVENT], huc3_minutes(&memory[HUC3_COPY]) - huc3_minutes(&memory[HUC3_TIME]))
        memcpy(&memory[HUC3_TIME], &memory[HUC3_COPY], 7)
        chip.fraction = 0
    elif chip.command == 0x62: chip.response = 1


cdef Banks huc3_banks(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    return Banks(0, c.rom_bank, c.ram_bank, RAM_PLAIN if c.mode == HUC3_RAM else RAM_HIDDEN)


cdef u8 huc3_read(Core* gb, u32 address) noexcept nogil:
    cdef Huc3* chip = huc3_of(&gb.s)
    cdef u8 mode = gb.s.cartridge.mode
    if mode == HUC3_READ_RAM: return cartridge_ram_at(gb, address)[0] if gb.ram_size else 0xFF
    elif mode == HUC3_RESPONSE: return 0x80 | chip.command & 0x70 | chip.response
    elif mode == HUC3_SEMAPHORE: return 1
    return huc1_read(gb, address)


cdef void huc3_write(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef u8 mode = gb.s.cartridge.mode
    if mode == HUC3_COMMAND:
        huc3_of(&gb.s).command = value & 0x7F
    elif mode == HUC3_SEMAPHORE and not value & 1:
        huc3_execute(gb)
    else:
        huc1_write(gb, address, value)


cdef void huc3_fields(Walk* w, State* s) noexcept nogil:
    cdef Huc3* chip = huc3_of(s)
    cdef int index
    huc1_fields(w, s)
    walk_section(w, "huc3", 1)
    walk_u32(w, "huc3.fraction", &chip.fraction, HUC3_MINUTE - 1)
    walk_u8(w, "huc3.command", &chip.command, 0x7F)
    walk_u8(w, "huc3.response", &chip.response, 15)
    walk_u8(w, "huc3.address", &chip.address, 0xFF)
    walk_bytes(w, "huc3.memory", chip.memory, 256)
    for index in range(256):
        walk_require(w, "huc3.memory", chip.memory[index] < 16)
    chip.synced = s.now


add_mapper("HUC3", {0xFE: "clock ram battery"}, 0x20000)[0] = MapperParts(
    huc1_command, huc3_banks, huc1_registers, huc3_read, huc3_write, huc3_pass_time, huc3_fields, 0
)
