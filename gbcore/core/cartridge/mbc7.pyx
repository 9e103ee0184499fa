# MBC7 (Pan Docs): an accelerometer, and a 93LC56 EEPROM of 128 words behind four pins. Programming takes no time.

cdef enum:
    EEPROM_OUT = 0x01
    EEPROM_IN = 0x02
    EEPROM_CLOCK = 0x40
    EEPROM_SELECT = 0x80
    EEPROM_WHOLE = 0x400  # where the start bit is once a command's ten bits have followed it

cdef enum:
    TILT_ERASED = 0x8000
    TILT_LEVEL = 0x81D0
    TILT_GRAVITY = 0x70

cdef struct Mbc7:
    i16 tilt[2]  # to the right and toward the bottom, in the sensor's steps
    u16 latched[2]  # less TILT_ERASED
    u16 command  # the bits so far, from the start bit on
    u16 word  # on its way in or out
    u8 bits_left  # of that word
    u8 pins  # with EEPROM_OUT turned over, since it is high at rest
    u8 erased, writable


cdef inline Mbc7* mbc7_of(State* s) noexcept nogil:
    return <Mbc7*>s.cartridge.board


cdef void mbc7_command(Core* gb, u32 address, u8 value) noexcept nogil:
    """`mode` is the second of the two switches that open $A000."""
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if register == 0: c.ram_enabled = cartridge_enables(value)
    elif register == 1: c.rom_bank = value
    elif register == 2: c.mode = value == 0x40


cdef Banks mbc7_banks(Core* gb) noexcept nogil:
    return Banks(0, gb.s.cartridge.rom_bank, 0, RAM_HIDDEN)


cdef list mbc7_registers(Core* gb):
    return [*cartridge_registers(gb)[:2], (0x4000, 0x40 * gb.s.cartridge.mode)]


cdef void eeprom_store(Core* gb, u32 first, u32 count, u16 word) noexcept nogil:
    """The save holds each word with its low byte first."""
    cdef u32 index
    if mbc7_of(&gb.s).writable and gb.ram_size >= 256:
        for index in range(first, first + count):
            gb.ram[2 * index], gb.ram[2 * index + 1] = word & 0xFF, word >> 8
    mbc7_of(&gb.s).command = 0


cdef void eeprom_fetch(Core* gb) noexcept nogil:
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef u32 at = 2 * (chip.command & 0x7F)
    chip.word = gb.ram[at] | gb.ram[at + 1] << 8 if gb.ram_size >= 256 else 0xFFFF
    chip.bits_left = 16


cdef bint eeprom_begin(Core* gb) noexcept nogil:
    """Act on a whole command, and give the output pin, which is low before the first bit that is read."""
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef u32 opcode = chip.command >> 6 & 15
    if opcode >> 2 == 2:
        eeprom_fetch(gb)
        return False
    if opcode >> 2 == 3: eeprom_store(gb, chip.command & 0x7F, 1, 0xFFFF)
    elif opcode == 2: eeprom_store(gb, 0, 128, 0xFFFF)
    elif opcode == 0 or opcode == 3: chip.writable, chip.command = opcode == 3, 0
    else: chip.bits_left = 16
    return True


cdef bint eeprom_clock(Core* gb, bint bit) noexcept nogil:
    """Take one bit, and give the output pin. A read goes on into the next word for as long as the clock does."""
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef bint out = chip.word >> 15
    if chip.command < EEPROM_WHOLE:
        chip.command = chip.command << 1 | bit
        return chip.command < EEPROM_WHOLE or eeprom_begin(gb)
    chip.word = (chip.word << 1 | bit) & 0xFFFF
    chip.bits_left -= chip.bits_left != 0
    if chip.command >> 8 & 3 == 2:
        if not chip.bits_left:
            chip.command = chip.command & ~0x7F | (chip.command + 1) & 0x7F
            eeprom_fetch(gb)
        return out
    if not chip.bits_left and chip.command >> 8 & 1:
        eeprom_store(gb, chip.command & 0x7F, 1, chip.word)
    elif not chip.bits_left:
        eeprom_store(gb, 0, 128, chip.word)
    return True


cdef void eeprom_set_pins(Core* gb, u8 pins) noexcept nogil:
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef bint out = not chip.pins & EEPROM_OUT
    if not pins & EEPROM_SELECT:
        chip.command, chip.bits_left, out = 0, 0, True
    elif pins & ~chip.pins & EEPROM_CLOCK:
        out = eeprom_clock(gb, pins & EEPROM_IN != 0)
    chip.pins = pins & (EEPROM_SELECT | EEPROM_CLOCK | EEPROM_IN) | (0 if out else EEPROM_OUT)


cdef inline int mbc7_register(Core* gb, u32 address) noexcept nogil:
    return address >> 4 & 15 if gb.s.cartridge.ram_enabled and gb.s.cartridge.mode and not address & 0x1000 else -1


cdef u8 mbc7_read(Core* gb, u32 address) noexcept nogil:
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef int register = mbc7_register(gb, address)
    if 2 <= register <= 5:
        return (chip.latched[register >> 2] + TILT_ERASED) >> 8 * (register & 1) & 0xFF
    return 0 if register == 6 else chip.pins ^ EEPROM_OUT if register == 8 else 0xFF


cdef void mbc7_write(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Mbc7* chip = mbc7_of(&gb.s)
    cdef int axis, register = mbc7_register(gb, address)
    if register == 0 and value == 0x55:
        chip.erased, chip.latched[0], chip.latched[1] = True, 0, 0
    elif register == 1 and value == 0xAA and chip.erased:
        chip.erased = False
        for axis in range(2):
            chip.latched[axis] = (TILT_LEVEL - TILT_ERASED - chip.tilt[axis]) & 0xFFFF
    elif register == 8:
        eeprom_set_pins(gb, value)


cdef void mbc7_fields(Walk* w, State* s) noexcept nogil:
    cdef Mbc7* chip = mbc7_of(s)
    walk_section(w, "mbc7", 1)
    walk_array(w, "mbc7.tilt", chip.tilt, 2, 2, True)
    walk_array(w, "mbc7.latched", chip.latched, 2, 2, False)
    walk_u16(w, "mbc7.command", &chip.command, 2 * EEPROM_WHOLE - 1)
    walk_u16(w, "mbc7.word", &chip.word, 0xFFFF)
    walk_u8(w, "mbc7.bits_left", &chip.bits_left, 16)
    walk_u8(w, "mbc7.pins", &chip.pins, 0xFF)
    walk_u8(w, "mbc7.erased", &chip.erased, 1)
    walk_u8(w, "mbc7.writable", &chip.writable, 1)


cdef i16* mbc7_tilt(Machine machine) except NULL:
    if machine.core().mapper.command != mbc7_command:
        raise InvalidValueError("this cartridge has no accelerometer; only an MBC7 can be tilted")
    return mbc7_of(&machine.core().s).tilt


def get_tilt(Machine machine not None):
    cdef i16* tilt = mbc7_tilt(machine)
    return tilt[0] / <double>TILT_GRAVITY, tilt[1] / <double>TILT_GRAVITY


def set_tilt(Machine machine not None, double x, double y):
    cdef i16* tilt = mbc7_tilt(machine)
    if not (abs(x) <= 4 and abs(y) <= 4):
        raise InvalidValueError(f"a tilt is two numbers from -4 to 4, in units of gravity, not {x} and {y}")
    steps = round(x * TILT_GRAVITY), round(y * TILT_GRAVITY)
    if steps != (tilt[0], tilt[1]):
        tilt[0], tilt[1] = steps
        trace_edit(machine.core())


add_mapper("MBC7", {0x22: "ram battery"}, 0x100, True)[0] = MapperParts(
    mbc7_command, mbc7_banks, mbc7_registers, mbc7_read, mbc7_write, NULL, mbc7_fields, 0
)
