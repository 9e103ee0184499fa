# `Tracer`, the face of trace/ to gbcore.debug. See _core.pyi for what each member means.

cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count, size)
    if not memory:
        raise MemoryError
    return memory


@cython.final
cdef class Counter:
    cdef public i64 count

    def __cinit__(self, i64 count=0):
        self.count = count


@cython.final
@cython.no_gc_clear
cdef class Tracer:
    cdef Allocation allocation
    cdef Trace* t
    cdef list watched, frozen, trapped
    cdef list traps  # what `t.traps` points into

    MOST_HITS = HIT_QUEUE_LENGTH

    def __cinit__(self, Machine machine not None, callback=None, bint record=True):
        cdef Core* gb = machine.core()
        if gb.trace:
            raise Error("this machine already has a debugger; use gb.debug")
        cdef Trace* t = <Trace*>zeroed(1, sizeof(Trace))
        self.t = t
        t.cell_count = CELLS_CARTRIDGE + (gb.ram_size + 0xFF & ~0xFF)
        t.changes = <u16*>zeroed(t.cell_count, sizeof(u16))
        t.change_pages[0xF] = &t.changes[CELLS_HIGH - (OAM_START & 0xFFF)]
        t.cells = <Cell*>zeroed(t.cell_count, sizeof(Cell))
        t.known_ram = <u8*>zeroed(gb.ram_size + 1, 1)
        memcpy(t.known_ram, gb.ram, gb.ram_size)
        t.live = callback is not None
        t.held = gb.s.joypad.held
        t.frame_end = t.edit_frame = -1
        steps_prepare(t)
        self.watched, self.frozen, self.trapped = [], [], []
        self.allocation = machine.allocation
        machine.trace_callback = callback
        gb.trace = t
        self.listen(TRACE_WRITES * record | TRACE_MARKERS * t.live, True)

    def __dealloc__(self):
        cdef Core* gb
        if self.allocation is not None:
            gb = self.allocation.gb
            gb.trace, gb.tracing, gb.trapped_pages = NULL, 0, 0
            bus_map(gb)
        if self.t:
            profile_free(&self.t.profile)
            free(self.t.changes)
            free(self.t.cells)
            free(self.t.known_ram)
            free(self.t.inputs)
            free(self.t.steps.trail)
            free(self.t.traps.all)
        free(self.t)

    cdef inline Trace* trace(self) except NULL:
        return self.allocation.core().trace

    cdef Trace* caught_up(self) except NULL:
        """The trace, with every edit in its log."""
        trace_find_edits(self.allocation.core())
        return self.t

    cdef void listen(self, u32 kinds, bint on) except *:
        cdef Core* gb = self.allocation.core()
        gb.tracing = gb.tracing | kinds if on else gb.tracing & ~kinds
        self.t.guarded = self.watched or self.frozen or self.trapped
        bus_map(gb)

    cdef inline Cell* cell_numbered(self, cell) except NULL:
        return &self.t.cells[checked(cell, 0, self.t.cell_count - 1, "a cell")]

    def cell(self, int bank, u16 address, bint rom=False):
        cdef Core* gb = self.allocation.core()
        return traps_cell_at(gb, bank, address) if rom else trace_cell_at(gb, bank, address)

    def place_of(self, cell):
        cdef int number = checked(cell, CELLS_WRAM, CELLS_CARTRIDGE - 1, "a cell")
        if number >= CELLS_HIGH:
            return 0, OAM_START + number - CELLS_HIGH
        cdef int bank = (number - CELLS_WRAM) >> 12
        return bank, (WRAMX_START if bank else WRAM_START) + (number & 0xFFF)

    def take_hits(self):
        cdef Trace* t = self.trace()
        cdef u64 end = t.hit_count, index
        t.hit_count = 0
        cdef u64 first = end - min(end, <u64>HIT_QUEUE_LENGTH)
        return [hit_of(&t.hits[index % HIT_QUEUE_LENGTH]) for index in range(first, end)]

    def keep_bare_messages(self, bint on):
        self.trace().keeps_bare = on

    def take_bare_messages(self):
        cdef Trace* t = self.trace()
        cdef u64 end = t.bare_count, index
        cdef BareMessage* m
        t.bare_count, messages = 0, []
        for index in range(end - min(end, <u64>BARE_MESSAGES), end):
            m = &t.bare[index % BARE_MESSAGES]
            messages.append((m.frame, m.cycles, (m.bank, m.pc), (m.af, m.bc, m.de, m.hl, m.sp)))
        return messages

    # The log

    @property
    def edited(self):
        return self.caught_up().edited

    @property
    def loaded(self):
        return self.t.loaded

    @property
    def jumped(self):
        return self.t.jumped

    @jumped.setter
    def jumped(self, bint value):
        self.t.jumped = value

    @property
    def due_frame(self):
        return self.t.due_frame

    @property
    def edits(self):
        return self.caught_up().edits

    @property
    def at_frame_end(self):
        return self.caught_up().frame_end == self.allocation.gb.s.now

    def note_edit(self):
        trace_edit(self.allocation.core())

    def begin(self, i64 frames):
        cdef Trace* t = self.caught_up()
        memset(t.changes, 0, t.cell_count * sizeof(u16))
        t.input_count = t.frame_count = t.edits = 0
        t.edit_frame = -1
        t.edited = t.loaded = False
        t.due_frame = self.allocation.gb.s.frames + min(frames, MOST_SPAN // 2)
        t.latest_frame = self.allocation.gb.s.frames + min(IDLE_SPANS * frames, MOST_SPAN // 2)
        t.work_left = frames * DOTS_PER_FRAME // 4

    def log(self):
        return log_of(self.caught_up())

    def take_log(self, Tracer other not None):
        cdef Trace* t = self.trace()
        cdef Trace* source = other.trace()
        if source == t or source.cell_count != t.cell_count:
            raise InvalidValueError("a log can only be taken from another machine with the same cartridge")
        if not trace_reserve(t, source.input_count + 1):
            raise MemoryError
        if source.input_count:
            memcpy(t.inputs, source.inputs, source.input_count * sizeof(Input))
        memcpy(t.changes, source.changes, t.cell_count * sizeof(u16))
        memcpy(t.buttons, source.buttons, source.frame_count)
        memcpy(t.sounds, source.sounds, source.frame_count)
        t.input_count, t.frame_count = source.input_count, source.frame_count
        t.edits, t.edit_frame = source.edits, source.edit_frame

    def apply(self, Log log not None, size_t index):
        cdef Core* gb = self.allocation.core()
        cdef Input entry
        cdef u8* place
        if not log.read_input(index, &entry):
            raise InvalidValueError("the log has no such input")
        if not entry.is_poke:
            memcpy(gb.s.joypad.release_in, entry.release_in, sizeof(entry.release_in))
            joypad_set(gb, entry.value, gb.s.joypad.select)
            trace_buttons(gb)
        elif entry.bank == MAPPED_BANK:
            trace_poke(gb, entry.bank, entry.address, entry.value)
            bus_poke(gb, entry.address, entry.value)
        elif entry.address >= ROM_END:
            place = bus_locate(gb, entry.bank, entry.address)
            if place:
                trace_poke(gb, entry.bank, entry.address, entry.value)
                bus_store(gb, place, entry.value)

    # Watching, freezing and trapping

    def set_watched(self, masks, quiet=()):
        self.trace()
        for cell in self.watched:
            self.cell_numbered(cell).watched = 0
        self.watched = list(masks)
        self.listen(0, True)
        for cell, mask in masks.items():
            self.cell_numbered(cell).watched = mask
            self.cell_numbered(cell).quiet = cell in quiet

    def set_frozen(self, masks):
        cdef Core* gb = self.allocation.core()
        cdef Cell* guard
        cdef u8* place
        for cell in self.frozen:
            if cell not in masks:
                self.cell_numbered(cell).frozen = 0
        self.frozen = list(masks)
        self.listen(0, True)
        for cell, mask in masks.items():
            guard = self.cell_numbered(cell)
            place = trace_place(gb, cell)
            if place:
                guard.held = guard.held & guard.frozen | place[0] & ~guard.frozen
                guard.frozen = mask

    def frozen_value(self, cell):
        self.caught_up()
        return self.cell_numbered(cell).held

    def restore_frozen(self):
        cdef Core* gb = self.allocation.core()
        cdef Cell* guard
        cdef u8* place
        for cell in self.frozen:
            guard = self.cell_numbered(cell)
            place = trace_place(gb, cell)
            if place and (place[0] ^ guard.held) & guard.frozen:
                bus_store(gb, place, place[0] & ~guard.frozen | guard.held & guard.frozen)
                memcpy(self.t.known_ram, gb.ram, gb.ram_size)
                trace_edit(gb)

    def set_traps(self, traps):
        cdef Core* gb = self.allocation.core()
        cdef Traps* kept = &self.t.traps
        for cell in self.trapped:
            self.cell_numbered(cell).trapped = False
        free(kept.all)
        memset(kept, 0, sizeof(Traps))
        self.t.reads_trapped = gb.trapped_pages = 0
        self.traps, self.trapped = [tuple(trap) for trap in traps], []
        try:
            kept.all = <Trap*>zeroed(len(self.traps) + 1, sizeof(Trap))
            for kind, bank, first, bits, condition, counter in self.traps:
                self.add_trap(TRAP_NAMES.index(kind), bank, first, bits, condition, counter)
        finally:
            self.listen(TRACE_READS, self.t.reads_trapped)

    cdef void add_trap(self, int kind, bank, first, bytes bits, Formula condition, Counter counter) except *:
        cdef Traps* traps = &self.t.traps
        cdef Trap* trap = &traps.all[traps.count]
        if not bits or counter is None:
            raise InvalidValueError("a trap needs bits and a counter")
        trap.number, trap.kind, trap.bits, trap.count = traps.count, kind, bits, &counter.count
        trap.bank = MAPPED_BANK if bank is None else checked(bank, BOOT_BANK, 0x1FF, "a bank")
        trap.first = checked(first, 0, 0xFFFF if kind == TRAP_CODE else 2 * CELLS_ROM, "a trap's place")
        trap.last = trap.first + len(bits) - 1
        if condition is not None:
            trap.condition, trap.condition_length = condition.terms, condition.count
        if kind == TRAP_CODE:
            traps.code[trap.first >> 3] |= 1 << (trap.first & 7)
            self.allocation.gb.trapped_pages |= 1 << (trap.first >> 12)
        elif kind in (TRAP_WRITE, TRAP_CHANGE):
            for cell, mask in enumerate(bits, first):
                if mask:
                    self.cell_numbered(cell).trapped = True
                    self.trapped.append(cell)
        self.t.reads_trapped |= kind == TRAP_READ
        traps.count += 1

    # Checks

    @property
    def break_on_marker(self):
        return self.t.break_on_marker

    @break_on_marker.setter
    def break_on_marker(self, bint on):
        self.t.break_on_marker = on
        self.listen(TRACE_MARKERS, on or self.t.live)

    @property
    def knows_written(self):
        return <bint>self.allocation.core().s.marks.complete

    def check_unwritten(self, bint on, allowed=()):
        cdef Core* gb = self.allocation.core()
        cdef int bank
        cdef u16 address
        cdef u8* mark
        self.t.suspect = MARK_SUSPECT * on
        if not on:
            self.t.looking &= ~LOOK_REGISTERS
            return
        unwritten_arm(gb)
        for bank, address in allowed:
            mark = marks_find(gb, bank, address)
            if mark:
                mark[0] &= ~MARK_SUSPECT

    def check_locked(self, bint on):
        self.listen(TRACE_LOCKED, on)

    def check_stack(self, variables):
        cdef Trace* t = self.trace()
        cdef u32 index
        for index in range(t.cell_count if t.check_stack else 0):
            t.cells[index].flags &= ~CELL_VARIABLE
        t.check_stack = len(variables) > 0
        for cell in variables:
            self.cell_numbered(cell).flags |= CELL_VARIABLE
        steps_choose(self.allocation.gb)

    def report_again(self):
        trace_forget_sites(self.trace())

    def pushed(self, u32 first, u32 count):
        cdef Trace* t = self.trace()
        cdef u32 cell
        for cell in range(first, min(first + count, t.cell_count)):
            if t.cells[cell].flags & CELL_PUSHED:
                return True
        return False

    # Calls and steps

    def return_addresses(self, u16 start, u16 stop):
        cdef Core* gb = self.allocation.core()
        cdef u32 address, kind
        found = []
        for address in range(start, stop):
            kind = marks_return_kind(gb, address)
            if kind:
                vector = None if kind == MARK_CALL else 0x40 + 8 * ((kind - MARK_INTERRUPT) // MARK_CALL)
                found.append((address, vector, range(marks_return_bank(gb, address), 0x200, MARKED_BANKS)))
        return found

    def is_unknown(self, u16 address):
        cdef Core* gb = self.allocation.core()
        return not gb.s.marks.complete and marks_at(gb, address)[0] & MARK_UNWRITTEN != 0

    def start_trail(self, u16 calls_from, u16 interrupts_from, bint every_turn):
        cdef Steps* s = &self.trace().steps
        if not s.trail:
            s.trail = <Footprint*>zeroed(TRAIL_LENGTH, sizeof(Footprint))
        s.trailing, s.trail_count, s.calls_from, s.interrupts_from = True, 0, calls_from, interrupts_from
        steps_find_depth(self.allocation.gb, s)
        steps_choose(self.allocation.gb)
        self.listen(TRACE_STEPS, every_turn)

    def stop_trail(self):
        self.trace().steps.trailing = False
        steps_choose(self.allocation.gb)
        self.listen(TRACE_STEPS, False)
        return self.t.steps.trail_count > TRAIL_LENGTH

    def footprint(self, u64 back):
        cdef Steps* s = &self.trace().steps
        if back >= min(s.trail_count, <u64>TRAIL_LENGTH):
            return None
        cdef Footprint* step = &s.trail[(s.trail_count - 1 - back) % TRAIL_LENGTH]
        return step.frame, step.dots, None if step.is_interrupt else (step.bank, step.pc)

    def stop_above(self, sp):
        cdef Steps* s = &self.trace().steps
        s.leaving, s.returned, s.leave_above = sp is not None, False, sp or 0
        steps_choose(self.allocation.gb)

    @property
    def returned(self):
        return self.t.steps.returned
