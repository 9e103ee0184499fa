# Saved states: a flags byte, the devices' fields, the cartridge's RAM, and if flagged the sound and the picture.

from cpython.bytes cimport PyBytes_FromStringAndSize

from struct import calcsize, pack_into, unpack_from
from struct import error as PackingError

cdef enum:
    SAVED_CGB = 1
    SAVED_OUTPUT = 2
    MOST_FIELDS = 512

STATE_VERSION = 1

cdef struct Loaded:
    State s
    Mixer mixer


cdef void saving_state_fields(Walk* w, State* s) noexcept nogil:
    walk_time(w, "now", &s.now)
    walk_time(w, "frame_start", &s.frame_start)
    walk_time(w, "frames", &s.frames)
    walk_time(w, "fast_dots", &s.fast_dots)
    walk_time(w, "speed_since", &s.speed_since)
    walk_u8(w, "cgb_mode", &s.cgb_mode, s.cgb)
    walk_u8(w, "double_speed", &s.double_speed, s.cgb)
    walk_u8(w, "switch_armed", &s.switch_armed, s.cgb)
    walk_u8(w, "booting", &s.booting, 1)
    walk_u8(w, "key0", &s.key0, 0xFF)
    walk_u8(w, "wram_bank", &s.wram_bank, 7 * s.cgb)
    walk_u8(w, "infrared", &s.infrared, 0xFF)
    walk_bytes(w, "spare", s.spare, 4)
    cpu_fields(w, &s.cpu)
    timer_fields(w, &s.timer)
    serial_fields(w, &s.serial)
    joypad_fields(w, &s.joypad)
    cartridge_fields(w, &s.cartridge)
    clock_fields(w, &s.clock)
    oam_dma_fields(w, &s.oam_dma)
    vram_dma_fields(w, &s.vram_dma)
    ppu_fields(w, &s.ppu)
    apu_fields(w, &s.apu)
    walk_bytes(w, "hram", s.hram, 127)
    walk_bytes(w, "oam", s.oam, 160)
    walk_bytes(w, "vram", s.vram, 0x4000 if s.cgb else 0x2000)
    walk_bytes(w, "wram", s.wram, 0x8000 if s.cgb else 0x2000)


cdef void saving_check(Walk* w, Core* gb, State* s) noexcept nogil:
    """What must hold between fields for the machine to run: above all, that no device is far from `now`."""
    cdef i64 now = s.now, dma_dots = 320 if s.double_speed else 640
    cdef bint lcd_on = s.ppu.lcdc & LCDC_ON, asleep = s.cpu.mode not in (CPU_RUNNING, CPU_LOCKED)
    walk_require(w, "now", now >= 0 and s.frames >= 0)
    walk_require(w, "frame_start", s.frame_start <= now)
    walk_require(w, "booting", not s.booting or gb.boot_size)
    walk_require(w, "cpu.wake_at", s.cpu.wake_at <= now + SWITCH_CLOCKS)
    walk_require(w, "timer.origin", s.timer.origin <= now)
    walk_require(w, "timer.reload_at", not s.timer.reloading or now < s.timer.reload_at <= now + 4)
    walk_require(w, "timer.frozen", s.timer.frozen == (s.cpu.mode == CPU_STOPPED))
    walk_require(w, "oam_dma.start", not s.oam_dma.active or s.oam_dma.start <= now)
    walk_require(w, "oam_dma.start", not s.oam_dma.active or asleep or now - dma_dots < s.oam_dma.start)
    walk_require(w, "oam_dma.queued_at", not s.oam_dma.queued or now < s.oam_dma.queued_at <= now + 8)
    walk_require(w, "vram_dma.due", s.cgb or not (s.vram_dma.due or s.vram_dma.per_hblank))
    walk_require(w, "ppu.line_start", not lcd_on or now - LINE_DOTS < s.ppu.line_start <= now)
    walk_require(w, "ppu.vram_bank", s.ppu.vram_bank <= s.cgb)
    walk_require(w, "apu", w.invalid != NULL or apu_valid(s))


cdef u32 saving_walk(Walk* w, Core* gb, bint output) noexcept nogil:
    """Measure or save the whole machine, and return the size."""
    cdef u8 flags = gb.s.cgb * SAVED_CGB | output * SAVED_OUTPUT
    walk_u8(w, "flags", &flags, 0xFF)
    saving_state_fields(w, &gb.s)
    walk_bytes(w, "cartridge.ram", gb.ram, gb.ram_size)
    if output:
        mixer_fields(w, &gb.mixer)
        screen_fields(w, gb)
    return w.offset


cdef Walk saving_begin(int mode, const u8* data) noexcept nogil:
    return Walk(mode, <u8*>data, 0, NULL, NULL, 0)


cdef u32 saving_size(Core* gb, bint output) noexcept nogil:
    cdef Walk w = saving_begin(WALK_MEASURE, NULL)
    return saving_walk(&w, gb, output)


cdef const char* saving_load(Core* gb, const u8* data, Loaded* loaded) noexcept nogil:
    """Load data of the right size and model by way of `loaded`, or name the field that is wrong and change nothing."""
    cdef Walk w = saving_begin(WALK_LOAD, data)
    cdef State* s = &loaded.s
    cdef bint output = data[0] & SAVED_OUTPUT
    memset(s, 0, sizeof(State))
    s.cgb = gb.s.cgb
    w.offset = 1
    saving_state_fields(&w, s)
    s.timer.synced = s.serial.synced = s.clock.synced = s.apu.synced = s.apu.noise_synced = s.now
    saving_check(&w, gb, s)
    cdef const u8* ram = data + w.offset
    w.offset += gb.ram_size
    loaded.mixer = gb.mixer
    if output:
        mixer_fields(&w, &loaded.mixer)
    if w.invalid:
        return w.invalid
    memcpy(&gb.s, s, sizeof(State))
    memcpy(gb.ram, ram, gb.ram_size)
    gb.mixer = loaded.mixer
    gb.stop = 0
    core_rebuild(gb)
    if output:
        screen_fields(&w, gb)
    return NULL


cdef bytes saving_dump(Core* gb, bint output):
    cdef bytes data = PyBytes_FromStringAndSize(NULL, saving_size(gb, output))
    cdef Walk w = saving_begin(WALK_SAVE, data)
    core_settle(gb)
    saving_walk(&w, gb, output)
    return data


cdef void saving_restore(Core* gb, const u8[::1] data) except *:
    if not data.shape[0] or data[0] > SAVED_CGB | SAVED_OUTPUT:
        raise StateError("the state is damaged; load another")
    if data[0] & SAVED_CGB != gb.s.cgb:
        model = "cgb" if data[0] & SAVED_CGB else "dmg"
        raise StateError(f'the state was saved on a {model.upper()}; load it on a machine with model="{model}"')
    if data.shape[0] != saving_size(gb, data[0] & SAVED_OUTPUT != 0):
        raise StateError("the state has the wrong size for this cartridge; load one that was saved with this game")
    cdef Loaded* loaded = <Loaded*>malloc(sizeof(Loaded))
    if not loaded:
        raise MemoryError
    cdef const char* invalid = saving_load(gb, &data[0], loaded)
    free(loaded)
    if invalid == NULL:
        return
    if invalid == b"booting":
        raise StateError("the state was saved while a boot ROM ran; load it on a machine with that boot ROM")
    raise StateError(f"the state holds an impossible {invalid.decode()}; load another")


cdef dict saving_formats(Core* gb):
    """For each field of a dump without output: its offset, its `struct` format, and whether that has one item."""
    cdef WalkField fields[MOST_FIELDS]
    cdef Walk w = saving_begin(WALK_MEASURE, NULL)
    cdef WalkField field
    w.fields = fields
    saving_walk(&w, gb, False)
    formats = {}
    for field in fields[1:w.count]:
        code = "s" if field.width == 1 and field.count != 1 else " BH I   Q"[field.width]
        layout = f"<{field.count}{code.lower() if field.is_signed else code}"
        formats[field.name.decode()] = (field.offset, layout, field.count == 1 or code == "s")
    return formats


cdef dict saving_get_fields(Core* gb):
    data = saving_dump(gb, False)
    fields = {}
    for name, (offset, layout, single) in saving_formats(gb).items():
        values = unpack_from(layout, data, offset)
        fields[name] = values[0] if single else list(values)
    return fields


cdef bytearray saving_with_fields(Core* gb, dict fields):
    data = bytearray(saving_dump(gb, False))
    formats = saving_formats(gb)
    for name, value in fields.items():
        if name not in formats:
            raise UnknownNameError(f"the state has no field {name!r}; get_fields() lists them")
        offset, layout, single = formats[name]
        try:
            if layout.endswith("s") and len(value) != calcsize(layout):
                raise PackingError
            pack_into(layout, data, offset, *([value] if single else value))
        except (PackingError, TypeError):
            raise StateError(f"the state holds an impossible {name}; load another") from None
    return data
