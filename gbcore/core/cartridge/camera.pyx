# The Game Boy Camera (Pan Docs). What is before its lens is a picture that the user gives, kept after the RAM.
# Exposure, edge enhancement, inversion and dithering are followed; gain and the voltage references are not.

cdef enum:
    CAMERA_WIDTH = 128
    CAMERA_HEIGHT = 112
    CAMERA_BANK = 0x10  # the bit of the RAM bank that selects the registers
    CAMERA_IMAGE = 0x100  # where in RAM the tiles go
    CAMERA_EXPOSURE = 0x0800  # that of a bright room, at which the sensor gives the picture as it is

cdef enum:  # registers
    CAMERA_TRIGGER = 0
    CAMERA_EDGE_MODE = 1
    CAMERA_TIME = 2
    CAMERA_EDGE_RATIO = 4
    CAMERA_MATRIX = 6
    CAMERA_REGISTERS = 0x36

cdef struct Camera:
    i64 done_at  # when the capture ends
    i64 paused  # the dots left of a capture that has been stopped
    u8 registers[CAMERA_REGISTERS]


cdef inline Camera* camera_of(State* s) noexcept nogil:
    return <Camera*>s.cartridge.board


cdef void camera_command(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef u32 register = address >> 13
    if register == 0: c.ram_enabled = cartridge_enables(value)
    elif register == 1: c.rom_bank = value & 0x3F
    elif register == 2: c.ram_bank = value & 0x1F


cdef Banks camera_banks(Core* gb) noexcept nogil:
    cdef Cartridge* c = &gb.s.cartridge
    cdef bint writable = c.ram_enabled and not c.ram_bank & CAMERA_BANK
    return Banks(0, c.rom_bank, c.ram_bank & 15, RAM_GUARDED if writable else RAM_HIDDEN)


cdef inline int camera_light(Core* gb, int x, int y) noexcept nogil:
    """The picture is kept less 128, so that at power-on it is grey."""
    x, y = max(0, min(x, CAMERA_WIDTH - 1)), max(0, min(y, CAMERA_HEIGHT - 1))
    return cartridge_memory(gb)[y * CAMERA_WIDTH + x] ^ 0x80


cdef inline u32 camera_exposure(const u8* r) noexcept nogil:
    return r[CAMERA_TIME] << 8 | r[CAMERA_TIME + 1]


cdef int camera_level(Core* gb, int x, int y) noexcept nogil:
    """What the sensor puts out for one pixel, from 0 to 255."""
    cdef const u8* r = camera_of(&gb.s).registers
    cdef int light = camera_light(gb, x, y), edge = 0
    cdef int quarters = (<const u8*>b"\x02\x03\x04\x05\x08\x0c\x10\x14")[r[CAMERA_EDGE_RATIO] >> 4 & 7]
    if r[CAMERA_EDGE_MODE] & 0x20:
        edge += 2 * light - camera_light(gb, x - 1, y) - camera_light(gb, x + 1, y)
    if r[CAMERA_EDGE_MODE] & 0x40:
        edge += 2 * light - camera_light(gb, x, y - 1) - camera_light(gb, x, y + 1)
    cdef i64 level = (0 if r[CAMERA_EDGE_RATIO] & 0x80 else 4 * light) + edge * quarters  # bit 7 leaves only the edges
    level = max(0, min(255, level * camera_exposure(r) // (4 * CAMERA_EXPOSURE)))
    return <int>(255 - level if r[CAMERA_EDGE_RATIO] & 8 else level)


cdef void camera_capture(Core* gb) noexcept nogil:
    """RAM cannot be read until the capture ends, so the picture is put there at once."""
    cdef const u8* limits
    cdef u8* row
    cdef int x, y, level, shade
    for y in range(CAMERA_HEIGHT):
        for x in range(CAMERA_WIDTH):
            level = camera_level(gb, x, y)
            limits = &camera_of(&gb.s).registers[CAMERA_MATRIX + 3 * (4 * (y & 3) + (x & 3))]
            shade = 3 if level < limits[0] else 2 if level < limits[1] else level < limits[2]
            row = gb.ram + CAMERA_IMAGE + (y >> 3 << 8) + (x >> 3 << 4) + 2 * (y & 7)
            row[0] = (row[0] << 1 | shade & 1) & 0xFF
            row[1] = (row[1] << 1 | shade >> 1) & 0xFF


cdef void camera_trigger(Core* gb, bint start) noexcept nogil:
    cdef Camera* camera = camera_of(&gb.s)
    cdef const u8* r = camera.registers
    cdef i64 left = camera.done_at - gb.s.now
    if left > 0 and not start:
        camera.paused, camera.done_at = left, 0
    elif left <= 0 and start:
        left = camera.paused
        if not left:
            left = gb.cycle * <i64>(32446 + (0 if r[CAMERA_EDGE_MODE] & 0x80 else 512) + 16 * camera_exposure(r))
            if gb.ram_size >= 0x2000:
                camera_capture(gb)
        camera.paused, camera.done_at = 0, gb.s.now + left


cdef u8 camera_read(Core* gb, u32 address) noexcept nogil:
    cdef Camera* camera = camera_of(&gb.s)
    cdef bint busy = gb.s.now < camera.done_at
    if busy:
        idle_give_up(gb)
    if gb.s.cartridge.ram_bank & CAMERA_BANK:
        return camera.registers[CAMERA_TRIGGER] & 6 | busy if address & 0x7F == CAMERA_TRIGGER else 0
    return 0 if busy or not gb.ram_size else cartridge_ram_at(gb, address)[0]


cdef void camera_write(Core* gb, u32 address, u8 value) noexcept nogil:
    cdef Camera* camera = camera_of(&gb.s)
    cdef u32 register = address & 0x7F
    if not gb.s.cartridge.ram_bank & CAMERA_BANK:
        if cartridge_ram_selected(gb) and gb.s.now >= camera.done_at:
            cartridge_ram_at(gb, address)[0] = value
    elif register < CAMERA_REGISTERS:
        camera.registers[register] = value
        if register == CAMERA_TRIGGER:
            camera_trigger(gb, value & 1)


cdef void camera_fields(Walk* w, State* s) noexcept nogil:
    cdef Camera* camera = camera_of(s)
    walk_section(w, "camera", 1)
    walk_time(w, "camera.done_at", &camera.done_at)
    walk_time(w, "camera.paused", &camera.paused)
    walk_bytes(w, "camera.registers", camera.registers, CAMERA_REGISTERS)


def set_camera_picture(Machine machine not None, bytes levels not None):
    cdef Core* gb = machine.core()
    cdef int index
    if gb.mapper.command != camera_command:
        raise InvalidValueError("this cartridge is not a Game Boy Camera, so it cannot be shown a picture")
    if len(levels) != CAMERA_WIDTH * CAMERA_HEIGHT:
        raise InvalidValueError("the camera's picture has 128 by 112 bytes")
    for index in range(CAMERA_WIDTH * CAMERA_HEIGHT):
        cartridge_memory(gb)[index] = (<const u8*>levels)[index] ^ 0x80
    trace_edit(gb)


add_mapper("CAMERA", {0xFC: "ram battery"}, 0x20000, True)[0] = MapperParts(
    camera_command, camera_banks, cartridge_registers, camera_read, camera_write, NULL, camera_fields,
    CAMERA_WIDTH * CAMERA_HEIGHT,
)
