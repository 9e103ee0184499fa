# Everything a machine holds. `State` is what is emulated: plain data, copied with memcpy. The rest of `Core` is
# configuration, output, or derived from `State`. Times are in dots since power-on, in either CPU speed.

cdef extern from "ppu/palette.h" nogil:
    ctypedef struct Palette:
        u32 rgba[64]
        u8 planes[3][64]
    void palette_paint(const Palette* palette, const u8* pixels, const u8* remap, u8* indices, u32* rgba)

cdef enum:
    CPU_RUNNING
    CPU_HALTED
    CPU_SWITCHING  # the pause of a speed switch: a HALT that also ends at `wake_at`
    CPU_STOPPED
    CPU_LOCKED

cdef struct Cpu:
    u8 a, f, b, c, d, e
    u16 hl, sp, pc
    u8 ime
    u8 enabling  # EI has run, and takes effect after the next opcode fetch
    u8 halt_bug  # the next opcode fetch does not advance PC
    u8 padded  # STOP skips the byte after it, as the CPU wakes
    u8 mode
    u8 requested  # IF
    u8 enabled  # IE
    i64 wake_at

cdef struct Timer:
    i64 origin  # when the divider was zero
    i64 synced
    i64 reload_at  # the M-cycle in which TIMA was, or is about to be, loaded from TMA
    u8 reloading, frozen
    u8 tima, tma, tac

cdef struct Serial:
    i64 synced
    u8 data, control
    u8 edges_left  # two clock edges a bit

cdef struct Joypad:
    u8 held, select
    u32 release_in[8]  # frames, or 0 to stay as it is

cdef struct Cartridge:
    u16 rom_bank
    u8 ram_bank, ram_enabled, mode, motor

cdef struct Clock:
    i64 synced
    u32 fraction  # dots into the current second
    u8 running[5]
    u8 latched[5]

cdef struct OamDma:
    i64 start  # the M-cycle of the first byte
    i64 queued_at  # when the transfer last asked for takes over
    u8 page, active, copied
    u8 register, queued
    u8 stale_y, stale_x  # what the PPU's OAM scan keeps seeing meanwhile

cdef struct VramDma:
    u16 source, target
    u8 remaining  # blocks, less one, as in HDMA5
    u8 per_hblank  # an HBlank transfer is under way
    u8 due  # blocks to copy before the CPU goes on
    u8 holding  # the bus has been taken for them
    u8 missed  # the CPU fell asleep outside HBlank

# The work on one line: the OAM scan, then the fetcher and the two pixel queues. All zero between lines.
cdef struct Pipeline:
    u64 background, objects, owners  # a byte a pixel, the next one lowest; see ppu/pixels.pyx
    u16 dot  # the next dot to run, or 0 before the first
    u16 address
    i16 x
    u8 queued, step, phase
    u8 tile, attributes, row, low, high, last_plane
    u8 in_window, window_fresh, window_column, extra_pixel, no_gap
    u8 object_tile, object_attributes, object_low
    u8 scanned, count, next
    u8 slots[10]  # the line's objects, from left to right
    u8 xs[10]
    u8 ys[10]

cdef struct Ppu:
    i64 line_start
    Pipeline pipe
    u16 hblank  # the dot from which this line is in mode 0, once it is drawn; else 0
    u8 line
    u8 first_line  # the LCD has just been switched on
    u8 hidden  # and it does not show the frame that follows
    u8 dark  # STOP has cut a CGB's PPU off from its palettes
    u8 window_reached, window_row, window_carried
    u8 coincidence  # LY=LYC as it was when the LCD was switched off
    u8 lcdc, stat, scy, scx, lyc, wy, wx
    u8 shades[3]  # BGP, OBP0, OBP1
    u8 color_index[2]  # BCPS, OCPS
    u8 vram_bank, opri
    u8 colors[128]

cdef struct State:
    i64 now
    i64 frame_start
    i64 frames
    i64 fast_dots  # spent in double speed before `speed_since`
    i64 speed_since
    u8 cgb
    u8 cgb_mode  # a CGB that is not running a DMG game
    u8 double_speed, switch_armed, booting, key0, wram_bank, infrared
    u8 spare[4]  # $FF72 to $FF75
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
    u8 hram[128]
    u8 oam[160]
    u8 vram[0x4000]
    u8 wram[0x8000]

# What a line of the picture was drawn from.
cdef struct LineSource:
    u64 registers
    u64 stamp  # 0 if it must be drawn again
    u32 count
    u32 objects[10]

cdef struct Screen:
    u32 rgba[HEIGHT * WIDTH]
    u8 indices[HEIGHT * WIDTH]
    u8 scroll[HEIGHT * 4]
    Palette palette
    u8 remap[16]  # BGP, OBP0 and OBP1 as one table
    u32 shades[4]
    u8 levels[32]
    bint blank
    # A count of changes to video memory, and its value at the last change of each part.
    u64 stamp, colors_stamp, tiles_stamp
    u64 map_stamps[64]
    u64 tile_stamps[1024]
    LineSource sources[HEIGHT]

cdef enum:
    EVENT_OAM_DMA
    EVENT_STAT
    EVENT_VBLANK
    EVENT_VRAM_DMA
    EVENT_TIMER
    EVENT_SERIAL
    EVENT_FRAME
    EVENT_LIMIT
    EVENT_COUNT

cdef enum:
    JOURNAL_SIZE = 12

# The search for loops that only wait; see cpu/idle.pyx.
cdef struct Idle:
    i64 probe_at
    i64 polled_at, next_poll  # when LY was last read, and from when a loop on it is worth another look
    i64 steady_until  # nothing that the probed loop read changes before this
    u32 interval, failures
    u32 length  # instructions in the last loop found
    u32 unknown_poll  # the address of a read of LY that is in no loop we know
    bint probing, polling
    u8 polled
    u32 writes
    u8* places[JOURNAL_SIZE]
    u8 values[JOURNAL_SIZE]

cdef enum:
    SERIAL_LOG_SIZE = 4096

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
    i64 events[EVENT_COUNT]
    State s

    u8* rom
    u8* ram
    const u8* boot_rom
    u32 rom_size, ram_size, boot_size
    u32 mapper
    bint has_clock, has_rumble

    u32 stop_line
    i64 frames_left
    bint render, want_render, want_sound, every_frame, single_step
    bint attended  # Python wants to hear of every frame
    bint outside  # the access comes from Python, between instructions
    bint wx_changing, tile_select_changing
    u32 predicted_hblank
    u64 object_rows[264]  # by OAM Y: the objects whose upper tile covers that row
    Idle idle

    u8* hooks  # a bit an address
    u32 hooked_pages
    i64 hook_time  # the hook at this time and address has been called
    u32 hook_address
    void* trace
    void* bare  # the flat memory of a `BareCpu`

    u32 serial_count
    u8 serial_log[SERIAL_LOG_SIZE]
    Mixer mixer
    Screen screen
