# What the debugger keeps beside a machine. A cell is a byte of RAM or a register, numbered through all the banks.

cdef enum:
    CELLS_VRAM = 0
    CELLS_WRAM = 0x4000
    CELLS_HIGH = 0xC000  # from OAM to IE
    CELLS_CARTRIDGE = 0xC200
    CELLS_ROM = 0x1000000  # for traps alone
    CELL_WRITTEN = 0x100  # beside the eight bits of a mask
    MOST_SPAN = 4096  # frames between keyframes
    IDLE_SPANS = 4  # how much further apart they may be while frames are quick to run again
    MOST_INPUTS = 8192  # between keyframes

cdef enum:
    CELL_VARIABLE = 1
    CELL_PUSHED = 2

# Why an instruction is looked at once it has run. The low eight bits are the registers that hold a suspect byte.
cdef enum:
    LOOK_REGISTERS = 0xFF
    LOOK_LOAD = 0x100  # it has read a suspect byte
    LOOK_STACK = 0x200  # it may have moved SP, or returned
    LOOK_ALWAYS = 0x400

cdef struct Cell:
    u16 watched  # the bits whose change is a hit; with CELL_WRITTEN, any write is
    u8 frozen  # the bits that the program cannot change
    u8 held  # their values
    u8 trapped  # a trap waits for a write to it
    u8 quiet  # its hits wait in the queue until something else calls Python
    u8 flags

cdef struct Input:
    i64 dots, frame
    i16 bank
    u16 address
    u8 is_poke, value
    u32 release_in[8]

cdef struct Trace:
    u16* changes  # by cell: the bits that have changed since the keyframe, and CELL_WRITTEN
    u16* change_pages[16]  # the part of `changes` for each page that the CPU can write quickly
    u32 looking  # the reasons to look that hold now
    u8 suspect  # MARK_SUSPECT while reads are checked
    u8 reads_trapped
    u16 looks[256]  # by opcode: the reasons that apply to it
    Cell* cells
    u32 cell_count
    bint guarded  # some cell is watched, frozen or trapped
    bint live  # the machine is the user's, not a spare
    bint break_on_marker, check_stack
    bint edited, loaded, jumped
    i64 due_frame, frame_end, edit_frame
    i64 work_left, latest_frame  # a keyframe is put off until the CPU has run for so many more dots, or until then
    u32 edits
    Input* inputs
    u32 input_count, input_room
    u8* known_ram  # cartridge RAM as the log has it, since Python can write there unseen
    bint ram_written  # perhaps, by the program, since `known_ram` was brought up to date
    u8 held
    u32 frame_count
    u8 buttons[MOST_SPAN]
    u8 sounds[MOST_SPAN]  # whether each frame made its sound
    bint oam_expected  # an OAM DMA is under way, and has been logged as leaving `expected_oam`
    u8 expected_oam[160]
    u64 hit_count
    HitRecord hits[HIT_QUEUE_LENGTH]
    bint keeps_bare
    u64 bare_count, site_pages
    Steps steps
    Profile profile
    Traps traps
    Journal* journal
    Unwritten unwritten
    BareMessage bare[BARE_MESSAGES]
    Site sites[0x10000]  # by address; `site_pages` says which are in use


cdef inline int trace_cell(Core* gb, u8* place) noexcept nogil:
    """The cell of a byte that `bus_locate` found in RAM below OAM, or else -1."""
    if <size_t>place - <size_t>&gb.s.wram[0] < sizeof(gb.s.wram):
        return CELLS_WRAM + <int>(place - &gb.s.wram[0])
    if <size_t>place - <size_t>&gb.s.vram[0] < sizeof(gb.s.vram):
        return CELLS_VRAM + <int>(place - &gb.s.vram[0])
    return CELLS_CARTRIDGE + <int>(place - gb.ram) if <size_t>place - <size_t>gb.ram < gb.ram_size else -1


cdef int trace_cell_at(Core* gb, int bank, u32 address) noexcept nogil:
    if address >= OAM_START:
        return CELLS_HIGH + (address & 0x1FF)
    if bank == MAPPED_BANK and SRAM_START <= address < SRAM_END and not cartridge_ram_selected(gb):
        return -1
    return trace_cell(gb, bus_locate(gb, bank, address))


cdef u8* trace_place(Core* gb, int cell) noexcept nogil:
    """A cell's byte, or NULL for a register."""
    if cell >= CELLS_CARTRIDGE:
        return gb.ram + (cell - CELLS_CARTRIDGE)
    if cell >= CELLS_HIGH:
        return bus_locate(gb, 0, OAM_START + (cell - CELLS_HIGH))
    return &gb.s.wram[cell - CELLS_WRAM] if cell >= CELLS_WRAM else &gb.s.vram[cell]
