# Saving and loading a whole machine: a section for each device, and with `output` for the sound and the picture.
# A machine is saved with every device caught up, and a state is checked in full before any of it is taken.

from cpython.bytes cimport PyBytes_FromStringAndSize

STATE_VERSION = 2

cdef struct Loaded:
    State s
    Mixer mixer
    u8 model


cdef void saving_state_fields(Walk* w, Core* gb, State* s, u8* model) noexcept nogil:
    """A device's checks may rely on those before it. Above all, none may be far from `now`."""
    walk_section(w, "machine", 1)
    walk_u8(w, "model", model, s.model)
    walk_require(w, "model", model[0] == s.model)
    walk_time(w, "now", &s.now)
    walk_time(w, "frame_start", &s.frame_start)
    walk_time(w, "frames", &s.frames)
    walk_time(w, "fast_dots", &s.fast_dots)
    walk_time(w, "speed_since", &s.speed_since)
    walk_u8(w, "cgb_mode", &s.cgb_mode, s.cgb)
    walk_u8(w, "double_speed", &s.double_speed, s.cgb)
    walk_u8(w, "switch_armed", &s.switch_armed, s.cgb)
    walk_u8(w, "booting", &s.booting, gb.boot_size != 0)
    walk_u8(w, "key0", &s.key0, 0xFF)
    walk_u8(w, "wram_bank", &s.wram_bank, 7 * s.cgb)
    walk_u8(w, "infrared", &s.infrared, 0xFF)
    walk_bytes(w, "spare", s.spare, 4)
    walk_require(w, "now", s.now >= 0 and s.frames >= 0)
    walk_require(w, "frame_start", s.frame_start <= s.now)
    cpu_fields(w, s)
    timer_fields(w, s)
    serial_fields(w, s)
    joypad_fields(w, s)
    cartridge_fields(w, gb, s)
    oam_dma_fields(w, s)
    vram_dma_fields(w, s)
    ppu_fields(w, s)
    apu_fields(w, s)
    printer_fields(w, s)
    if s.model == MODEL_SGB:
        sgb_fields(w, s)
    walk_section(w, "memory", 1)
    walk_bytes(w, "hram", s.hram, 127)
    walk_bytes(w, "oam", s.oam, 160)
    walk_bytes(w, "vram", s.vram, state_vram_size(s))
    walk_bytes(w, "wram", s.wram, state_wram_size(s))
    marks_fields(w, s)


cdef void saving_bulk_fields(Walk* w, Core* gb, bint output) noexcept nogil:
    """What is large, lies outside `State`, and may hold any bytes. It is loaded in place, once all is checked."""
    walk_section(w, "cartridge_ram", 1)
    walk_bytes(w, "cartridge.ram", gb.ram, gb.ram_size)
    if gb.mapper.memory_size:
        walk_bytes(w, "cartridge.memory", cartridge_memory(gb), gb.mapper.memory_size)
    if gb.s.model == MODEL_SGB:
        sgb_memory_fields(w, &gb.sgb_memory)
    if (gb.s.printer.plugged or w.mode == WALK_CHECK) and walk_section(w, "printer_memory", 1):
        walk_bytes(w, "printer.memory", gb.printer_memory, PRINTER_MEMORY)
    if output and walk_section(w, "screen", 1):
        screen_fields(w, gb)


cdef u32 saving_save(int mode, u8* data, Core* gb, bint output) noexcept nogil:
    """Measure or save the whole machine, and return the size."""
    cdef Walk w = walk_begin(mode, data, 0)
    saving_state_fields(&w, gb, &gb.s, &gb.s.model)
    if output:
        walk_section(&w, "mixer", MIXER_VERSION)
        mixer_fields(&w, &gb.mixer)
    saving_bulk_fields(&w, gb, output)
    return w.offset


cdef bytes saving_dump(Core* gb, bint output):
    core_settle(gb)
    cdef bytes data = PyBytes_FromStringAndSize(NULL, saving_save(WALK_MEASURE, NULL, gb, output))
    saving_save(WALK_SAVE, data, gb, output)
    return data


cdef Walk saving_read(Core* gb, const u8[::1] data, Loaded* loaded) noexcept:
    """Load the devices over what `loaded` holds."""
    cdef Walk w = walk_begin(WALK_LOAD, &data[0], data.shape[0])
    loaded.model = loaded.s.model = gb.s.model
    loaded.s.cgb = gb.s.cgb
    saving_state_fields(&w, gb, &loaded.s, &loaded.model)
    return w


cdef void saving_power_on(Core* gb, State* s) except *:
    """Make `s` the state of such a machine switched on at `s.now`."""
    cdef Core* fresh = <Core*>calloc(1, sizeof(Core))
    if not fresh:
        raise MemoryError
    fresh.rom, fresh.rom_size, fresh.ram, fresh.ram_size = gb.rom, gb.rom_size, gb.ram, gb.ram_size
    fresh.mapper = gb.mapper
    fresh.s.now = fresh.s.frame_start = max(0, s.now)
    boot_power_on(fresh, gb.s.model, gb.mixer.rate)
    s[0] = fresh.s
    free(fresh)


cdef void saving_refuse(Walk* w, u8 model) except *:
    if w.newer:
        raise StateError("the state is from a newer release of gbcore; upgrade gbcore to load it")
    if w.invalid == NULL:
        return
    if w.invalid == b"model" and model < len(MODELS):
        name = MODELS[model]
        raise StateError(f'the state was saved on a {name.upper()}; load it on a machine with model="{name}"')
    if w.invalid == b"booting":
        raise StateError("the state was saved while a boot ROM ran; load it on a machine with that boot ROM")
    if w.invalid == b"cartridge.ram":
        raise StateError("the state has the wrong size for this cartridge; load one that was saved with this game")
    raise StateError(f"the state holds an impossible {w.invalid.decode()}; load another")


cdef void saving_load(Core* gb, const u8[::1] data, bint partial, Loaded* loaded) except *:
    if partial:
        core_settle(gb)
        state_copy(&loaded.s, &gb.s)
    else:
        state_clear_devices(&loaded.s)
    cdef Walk w = saving_read(gb, data, loaded)
    if w.missing and not partial:
        saving_power_on(gb, &loaded.s)
        w = saving_read(gb, data, loaded)
    cdef bint sound = walk_section(&w, "mixer", MIXER_VERSION)
    if sound:
        loaded.mixer = gb.mixer
        mixer_fields(&w, &loaded.mixer)
    w.mode = WALK_CHECK
    saving_bulk_fields(&w, gb, True)
    saving_refuse(&w, loaded.model)

    state_copy(&gb.s, &loaded.s)
    if sound:
        gb.mixer = loaded.mixer
    gb.stop = 0
    core_rebuild(gb)
    if not partial and not walk_section(&w, "cartridge_ram", 1):
        memset(gb.ram, 0xFF, gb.ram_size)
    w.mode = WALK_LOAD
    saving_bulk_fields(&w, gb, True)


cdef void saving_restore(Core* gb, const u8[::1] data, bint partial) except *:
    """What `data` lacks stays as it is if `partial`, and else takes its power-on value."""
    if not data.shape[0] or not records_whole(&data[0], data.shape[0]):
        raise StateError("the state is damaged; load another")
    cdef Loaded* loaded = <Loaded*>malloc(sizeof(Loaded))
    if not loaded:
        raise MemoryError
    try:
        saving_load(gb, data, partial, loaded)
    finally:
        free(loaded)
