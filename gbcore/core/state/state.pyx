# Everything a machine holds. `State` is what is emulated: plain data, copied with memcpy. The rest of `Core` is
# configuration, output, or derived from `State`. Times are in dots since power-on, in either CPU speed.

cdef struct State:
    i64 now
    i64 frame_start
    i64 frames
    i64 fast_dots  # spent in double speed before `speed_since`
    i64 speed_since
    u8 model
    u8 cgb  # the model is a CGB
    u8 cgb_mode  # a CGB that is not running a DMG game
    u8 double_speed, switch_armed, booting, key0, wram_bank, infrared
    u8 spare[4]  # the registers SPARE1 to SPARE4
    Cpu cpu
    Timer timer
    Serial serial
    Joypad joypad
    Cartridge cartridge
    Clock clock
    OamDma oam_dma
    VramDma vram_dma
    Ppu ppu
    Apu apu
    Printer printer
    Sgb sgb
    u8 hram[128]
    u8 oam[160]
    u8 vram[0x4000]  # the functions below name what comes from here on
    u8 wram[0x8000]
    Marks marks

cdef struct Core:
    i64 deadline  # the CPU runs on until this time
    i64 next_event
    u32 cycle  # dots in an M-cycle
    u32 stop
    u32 fast_paths, tracing
    u16 instruction_pc
    bint hram_readable, hram_writable
    # 4 KiB pages, NULL where an access must take the slow way.
    u8* code_pages[16]
    u8* read_pages[16]
    u8* write_pages[16]
    u8* mapped[16]  # the memory behind each page, whatever the way
    u8* mark_pages[16]
    Trace* trace
    i64 events[EVENT_COUNT]
    State s

    u8* rom
    u8* ram
    const u8* boot_rom
    u32 rom_size, ram_size, boot_size
    const MapperParts* mapper
    Banks banks
    bint has_clock, has_rumble
    bint clock_locked  # the program reads zeros from an MBC3's clock

    bint pyboy_frames  # a frame ends as line 0 begins, and when the LCD is switched; else at VBlank
    i64 frames_left
    bint render, want_render, want_sound, every_frame, single_step
    bint report_frames  # return to Python after every frame
    bint ram_shared  # Python has a view of cartridge RAM, through which it may write
    bint outside  # the access comes from Python, between instructions
    Drawing drawing
    Idle idle

    u8* hooks  # a bit an address
    u32 hooked_pages, trapped_pages
    i64 hook_time  # the hook at this time and address has been called
    u32 hook_address
    Plug* plug  # while it runs as one of a linked pair
    void* bare  # the flat memory of a `BareCpu`

    SerialLog serial_log
    u32 sound_writes[SOUND_PARTS]
    u8 muted  # a bit for each sound channel that the mixer leaves out
    Mixer mixer
    Screen screen
    u8 unused_marks[0x1000]
    SgbMemory sgb_memory
    u8 printer_memory[PRINTER_MEMORY]


cdef inline u32 state_vram_size(const State* s) noexcept nogil:
    return 0x4000 if s.cgb else 0x2000


cdef inline u32 state_wram_size(const State* s) noexcept nogil:
    return 0x8000 if s.cgb else 0x2000


cdef void state_clear_devices(State* s) noexcept nogil:
    """All but the memories and marks that a state holds whole."""
    memset(s, 0, <u8*>s.vram - <u8*>s)
    s.marks.complete = False
    memset(s.marks.bytes + MARKS_HIGH, 0, 0x1000)


cdef void state_copy(State* target, const State* source) noexcept nogil:
    """The banks that the model lacks are left out."""
    memcpy(target, source, <const u8*>source.vram - <const u8*>source + state_vram_size(source))
    memcpy(target.wram, source.wram, state_wram_size(source))
    target.marks.complete = source.marks.complete
    memcpy(target.marks.bytes, source.marks.bytes, state_wram_size(source))
    memcpy(target.marks.bytes + MARKS_HIGH, source.marks.bytes + MARKS_HIGH, 0x1000)
