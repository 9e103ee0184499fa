# Where the debugger listens: it marks what is written, logs what comes from outside, and stops the run for what
# Python wants to know. A cell is a byte of RAM or a register, numbered through all the banks.

cdef enum:
    CELLS_VRAM = 0
    CELLS_WRAM = 0x4000
    CELLS_HIGH = 0xC000  # $FE00 to $FFFF
    CELLS_CARTRIDGE = 0xC200
    CELL_WRITTEN = 0x100  # beside the eight bits of a mask
    MOST_HITS = 240  # a multiple of every field's size, so that dropping the oldest splits no write
    MOST_SPAN = 4096  # frames between keyframes
    MOST_EVENTS = 8192  # between keyframes
    PC_EDIT = -1
    PC_DMA = -2

cdef enum:
    HIT_WRITE
    HIT_UNWRITTEN
    HIT_LOCKED_READ
    HIT_LOCKED_WRITE
    HIT_PUSH
    HIT_BREAK
    HIT_MESSAGE
    HIT_RETURN

cdef enum:
    CELL_SEEN = 1  # written since power-on, or already reported
    CELL_VARIABLE = 2
    CELL_PUSHED = 4

cdef struct Cell:
    u16 watched  # the bits whose change is a hit; with CELL_WRITTEN, any write is
    u8 frozen  # the bits that the program cannot change
    u8 held  # their values
    u8 flags

cdef struct Hit:
    int kind, cell, address, old, new, bank, pc
    i64 frame, cycles

cdef struct Input:
    i64 dots, frame
    i16 bank
    u16 address
    u8 is_poke, value
    u8 padding[2]
    u32 release_in[8]

cdef struct Trace:
    u16* changes  # by cell: the bits that have changed since the keyframe, and CELL_WRITTEN
    Cell* cells
    u32 cell_count
    bint guarded  # some cell is watched or frozen
    bint live  # the machine is the user's, not a spare
    bint break_on_marker, check_stack
    bint edited, loaded, jumped
    i64 due_frame, frame_end, edit_frame
    u32 edits
    Input* inputs
    u32 input_count, input_room
    u8 held
    u32 frame_count
    u8 buttons[MOST_SPAN]
    u8 sounds[MOST_SPAN]  # whether each frame made its sound
    bint foreseeing  # an OAM DMA is under way, and has been marked as leaving `foreseen`
    u8 foreseen[160]
    u64 hit_count
    Hit hits[MOST_HITS]
    Steps steps


cdef inline int trace_cell(Core* gb, u8* place) noexcept nogil:
    """The cell of a byte that `bus_locate` found in RAM below OAM, or else -1."""
    if <size_t>place - <size_t>&gb.s.wram[0] < sizeof(gb.s.wram):
        return CELLS_WRAM + <int>(place - &gb.s.wram[0])
    if <size_t>place - <size_t>&gb.s.vram[0] < sizeof(gb.s.vram):
        return CELLS_VRAM + <int>(place - &gb.s.vram[0])
    return CELLS_CARTRIDGE + <int>(place - gb.ram) if <size_t>place - <size_t>gb.ram < gb.ram_size else -1


cdef int trace_cell_at(Core* gb, int bank, u32 address) noexcept nogil:
    if address >= 0xFE00:
        return CELLS_HIGH + (address & 0x1FF)
    if bank == MAPPED_BANK and address >> 13 == 5 and not cartridge_ram_selected(gb):
        return -1
    return trace_cell(gb, bus_locate(gb, bank, address))


cdef u8* trace_place(Core* gb, int cell) noexcept nogil:
    """A cell's byte, or NULL for a register."""
    if cell >= CELLS_CARTRIDGE:
        return gb.ram + (cell - CELLS_CARTRIDGE)
    if cell >= CELLS_HIGH:
        return bus_locate(gb, 0, 0xFE00 + (cell - CELLS_HIGH))
    return &gb.s.wram[cell - CELLS_WRAM] if cell >= CELLS_WRAM else &gb.s.vram[cell]


cdef inline void trace_call_python(Core* gb) noexcept nogil:
    """At the next instruction boundary; from outside, before the next instruction."""
    if (<Trace*>gb.trace).live:
        core_stop(gb, STOP_TRACE)


cdef Hit* trace_hit(Core* gb, int kind, int cell, u32 address) noexcept nogil:
    cdef Trace* t = <Trace*>gb.trace
    cdef Hit* hit = &t.hits[t.hit_count % MOST_HITS]
    cdef int pc = gb.instruction_pc
    hit[0] = Hit(kind, cell, address, 0, 0, bus_bank_at(gb, pc), pc, gb.s.frames, core_cycles(gb))
    t.hit_count += 1
    trace_call_python(gb)
    return hit


cdef u8 trace_guard(Core* gb, int cell, u32 address, u8 old, u8 value, bint outside) noexcept nogil:
    """The byte to store in a cell that may be frozen or watched."""
    cdef Trace* t = <Trace*>gb.trace
    cdef Cell* guard = &t.cells[cell]
    cdef Hit* hit
    if outside:
        guard.held = value
    else:
        value ^= (old ^ value) & guard.frozen
    if (old ^ value | CELL_WRITTEN) & guard.watched and not (outside and t.live):
        hit = trace_hit(gb, HIT_WRITE, cell, address)
        hit.old, hit.new = old, value
        if outside:
            hit.pc = PC_EDIT
        idle_give_up(gb)
    return value


cdef inline u8 trace_mark(Core* gb, int cell, u32 address, u8 old, u8 value, bint outside) noexcept nogil:
    cdef Trace* t = <Trace*>gb.trace
    if unlikely(t.guarded):
        if t.cells[cell].watched | t.cells[cell].frozen:
            value = trace_guard(gb, cell, address, old, value, outside)
    t.changes[cell] |= old ^ value | CELL_WRITTEN
    return value


cdef inline bint trace_store(Core* gb, u32 address, u8 value) noexcept nogil:
    """Mark and make a write of the CPU under TRACE_WRITES, if it is one of the many that need nothing more."""
    cdef Trace* t = <Trace*>gb.trace
    cdef u8* place
    cdef size_t cell
    if address >> 13 == 6:
        place = gb.mapped[address >> 12] + (address & 0xFFF)
        cell = CELLS_WRAM + (place - &gb.s.wram[0])
    elif bus_in_hram(address):
        place = &gb.s.hram[address & 0x7F]
        cell = CELLS_HIGH + (address & 0x1FF)
    else:
        return False
    if gb.idle.probing | oam_dma_busy(gb) or (t.guarded and t.cells[cell].watched | t.cells[cell].frozen):
        return False
    t.changes[cell] |= place[0] ^ value | CELL_WRITTEN
    place[0] = value
    return True


cdef void trace_oam_dma(Core* gb, u32 page) noexcept nogil:
    """The core copies a transfer's bytes late, so they are all put down to the instruction that starts it."""
    cdef u32 index, source = page << 8 if page < 0xE0 else (page - 0x20) << 8
    cdef Trace* t = <Trace*>gb.trace
    cdef u8 old
    scheduler_run(gb, gb.s.now)
    for index in range(160):
        old = t.foreseen[index] if t.foreseeing else gb.s.oam[index]
        t.foreseen[index] = 0xFF if page >= 0xE0 and gb.s.cgb else bus_read_memory(gb, source | index)
        trace_mark(gb, CELLS_HIGH + index, 0xFE00 + index, old, t.foreseen[index], False)
    t.foreseeing = True


cdef void trace_oam_dma_end(Core* gb) noexcept nogil:
    """A bus conflict or a change of bank leaves other bytes than were foreseen."""
    cdef Trace* t = <Trace*>gb.trace
    if t.foreseeing:
        t.foreseeing = False
        trace_oam_changes(gb, t.foreseen, gb.s.oam, PC_DMA)


cdef void trace_oam_changes(Core* gb, const u8* old, const u8* new, int pc) noexcept nogil:
    """Called under TRACE_WRITES for what changes OAM with no write to it."""
    cdef u64 first = (<Trace*>gb.trace).hit_count
    cdef u32 index
    for index in range(160):
        if old[index] != new[index]:
            trace_mark(gb, CELLS_HIGH + index, 0xFE00 + index, old[index], new[index], False)
    trace_blame(<Trace*>gb.trace, first, pc)


cdef void trace_blame(Trace* t, u64 first, int pc) noexcept nogil:
    cdef u64 hit
    for hit in range(first, t.hit_count):
        t.hits[hit % MOST_HITS].pc = pc


cdef void trace_vram_dma(Core* gb, u32 offset, u8* block, u32 size) noexcept nogil:
    """Called under TRACE_WRITES before DMA stores bytes in VRAM, which no instruction does."""
    cdef Trace* t = <Trace*>gb.trace
    cdef u64 first = t.hit_count
    cdef u32 index, cell
    for index in range(size):
        cell = offset + index
        block[index] = trace_mark(gb, CELLS_VRAM + cell, 0x8000 | cell & 0x1FFF, gb.s.vram[cell], block[index], False)
    trace_blame(t, first, PC_DMA)


cdef void trace_register(Core* gb, u32 address, u8 value) noexcept nogil:
    """A write can reach the PPU before `now`, so nothing here may bring the PPU up to that time."""
    cdef int cell = CELLS_HIGH + (address & 0x1FF)
    cdef u8 old
    if address == 0xFF46:
        trace_oam_dma(gb, value)
    # Reading a register is slow, so the debugger learns which bits changed only for one that it watches.
    if not (<Trace*>gb.trace).cells[cell].watched:
        old = ~value
    elif address == 0xFF41:
        old = gb.s.ppu.stat | value & 0x87
    elif address == 0xFF44:
        old = value
    else:
        if not 0xFF40 <= address <= 0xFF4B:
            scheduler_run(gb, gb.s.now)
        old = bus_peek(gb, address)
    trace_mark(gb, cell, address, old, value, False)


cdef u8 trace_write(Core* gb, u32 address, u8 value) noexcept nogil:
    """Called before any other write of the CPU under TRACE_WRITES, which may be refused. Returns the byte to store."""
    if address < 0x8000:
        return value
    if address >= 0xFF00 and not bus_in_hram(address):
        trace_register(gb, address, value)
        return value
    scheduler_run(gb, gb.s.now)
    if 0xFE00 <= address < 0xFF00:
        if gb.s.oam_dma.active or ppu_oam_locked(gb, True):
            return value
    elif address < 0xFE00 and (oam_dma_conflicts(gb, address) or (address < 0xA000 and ppu_vram_locked(gb, True))):
        return value
    elif address < 0xFE00 and gb.s.oam_dma.active:
        address = oam_dma_divert(gb, address)
    cdef int cell = trace_cell_at(gb, MAPPED_BANK, address)
    return value if cell < 0 else trace_mark(gb, cell, address, bus_peek(gb, address), value, False)


cdef void trace_read(Core* gb, u32 address) noexcept nogil:
    """Called before each read of the CPU under TRACE_READS."""
    if not (0xC000 <= address < 0xFE00 or bus_in_hram(address)):
        return
    cdef Trace* t = <Trace*>gb.trace
    cdef int cell = trace_cell_at(gb, MAPPED_BANK, address)
    if not (t.changes[cell] or t.cells[cell].flags & CELL_SEEN):
        t.cells[cell].flags |= CELL_SEEN
        trace_hit(gb, HIT_UNWRITTEN, cell, address)


cdef void trace_locked(Core* gb, u32 address, bint write) noexcept nogil:
    """Called for each refused access to VRAM or OAM under TRACE_LOCKED."""
    trace_hit(gb, HIT_LOCKED_WRITE if write else HIT_LOCKED_READ, -1, address)


cdef void trace_marker(Core* gb, u8 opcode) noexcept nogil:
    """Called for `ld b,b` and `ld d,d` under TRACE_MARKERS."""
    if opcode != 0x40:
        trace_hit(gb, HIT_MESSAGE, -1, 0)
    elif (<Trace*>gb.trace).break_on_marker:
        trace_hit(gb, HIT_BREAK, -1, 0)


# The rest is called whether or not there is a `gb.trace`.

cdef void trace_frame(Core* gb) noexcept nogil:
    cdef Trace* t = <Trace*>gb.trace
    if not t:
        return
    if t.frame_count < MOST_SPAN:
        t.buttons[t.frame_count] = t.held
        t.sounds[t.frame_count] = gb.mixer.recording
        t.frame_count += 1
    t.held = gb.s.joypad.held
    t.frame_end = gb.s.now
    if t.steps.profiling:
        steps_end_frame(gb, &t.steps)


cdef inline bint trace_keyframe_due(Core* gb) noexcept nogil:
    return gb.trace and (<Trace*>gb.trace).live and gb.s.frames >= (<Trace*>gb.trace).due_frame


cdef void trace_log(Core* gb, bint is_poke, int bank, u32 address, u8 value) noexcept nogil:
    """Keep an input for the timeline. A keyframe takes over from a log that grows too long."""
    cdef Trace* t = <Trace*>gb.trace
    cdef Input* entry
    if t.input_count >= MOST_EVENTS or not trace_reserve(t, t.input_count + 1):
        t.edited = True
        trace_call_python(gb)
    if t.input_count < 16 * MOST_EVENTS and trace_reserve(t, t.input_count + 1):
        entry = &t.inputs[t.input_count]
        t.input_count += 1
        memset(entry, 0, sizeof(Input))
        entry.dots, entry.frame = gb.s.now, gb.s.frames
        entry.is_poke, entry.bank, entry.address, entry.value = is_poke, bank, address, value
        memcpy(entry.release_in, gb.s.joypad.release_in, sizeof(entry.release_in))


cdef bint trace_reserve(Trace* t, u32 count) noexcept nogil:
    cdef void* larger
    if count > t.input_room:
        larger = realloc(t.inputs, 2 * <size_t>count * sizeof(Input))
        if not larger:
            return False
        t.inputs, t.input_room = <Input*>larger, 2 * count
    return True


cdef void trace_count_edit(Core* gb) noexcept nogil:
    cdef Trace* t = <Trace*>gb.trace
    t.edits += 1
    t.edit_frame = gb.s.frames
    t.frame_end = -1


cdef void trace_poke(Core* gb, int bank, u32 address, u8 value) noexcept nogil:
    """Python is about to write a byte."""
    if not gb.trace:
        return
    if address < 0x8000 and bank != MAPPED_BANK:
        trace_load(gb)  # the past cannot be run again on a patched ROM
        return
    trace_log(gb, True, bank, address, value)
    trace_count_edit(gb)
    cdef int cell = trace_cell_at(gb, bank, address)
    cdef u8* place
    if cell >= 0:
        place = trace_place(gb, cell)
        trace_mark(gb, cell, address, place[0] if place and address < 0xFE00 else bus_peek(gb, address), value, True)


cdef void trace_buttons(Core* gb) noexcept nogil:
    """Python has changed the buttons."""
    if gb.trace:
        (<Trace*>gb.trace).held = gb.s.joypad.held
        trace_log(gb, False, 0, 0, gb.s.joypad.held)


cdef void trace_edit(Core* gb) noexcept nogil:
    """Python has changed the state in a way that only a keyframe can record."""
    cdef Trace* t = <Trace*>gb.trace
    if t:
        t.edited = True
        t.steps.sp = gb.s.cpu.sp
        trace_count_edit(gb)
        trace_call_python(gb)


cdef void trace_load(Core* gb) noexcept nogil:
    """Python has put the machine in a state that need not follow from the last."""
    cdef Trace* t = <Trace*>gb.trace
    if t:
        t.loaded = t.jumped = True
        t.foreseeing = False
        t.held = gb.s.joypad.held
        t.frame_end = -1
        if t.live:
            t.hit_count = 0
            steps_restart(gb, &t.steps)
        trace_call_python(gb)
