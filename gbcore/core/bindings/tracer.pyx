# `Tracer`, the face of trace/trace.pyx to gbcore.debug. See _core.pyi for what each member means.

HitKind = IntEnum(
    "HitKind", "WRITE UNWRITTEN LOCKED_READ LOCKED_WRITE PUSH BREAK MESSAGE RETURN", start=HIT_WRITE, module=__name__
)

cdef enum:
    PAGE_BYTES = 512  # the marks of 256 cells


cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count, size)
    if not memory:
        raise MemoryError
    return memory


@cython.final
@cython.no_gc_clear
cdef class Tracer:
    """Listens to one machine for as long as it exists."""

    cdef Allocation allocation
    cdef Trace* t
    cdef list watched, frozen

    def __cinit__(self, Machine machine not None, callback=None):
        cdef Core* gb = machine.core()
        if gb.trace:
            raise Error("this machine already has a debugger; use gb.debug")
        self.t = <Trace*>zeroed(1, sizeof(Trace))
        self.t.cell_count = CELLS_CARTRIDGE + (gb.ram_size + 0xFF & ~0xFF)
        self.t.changes = <u16*>zeroed(self.t.cell_count, sizeof(u16))
        self.t.cells = <Cell*>zeroed(self.t.cell_count, sizeof(Cell))
        self.t.live = callback is not None
        self.t.held = gb.s.joypad.held
        self.t.frame_end = self.t.edit_frame = -1
        self.watched, self.frozen = [], []
        self.allocation = machine.allocation
        machine.trace_callback = callback
        gb.trace = self.t
        self.listen(TRACE_WRITES | (TRACE_MARKERS if self.t.live else 0), True)

    def __dealloc__(self):
        if self.allocation is not None:
            self.allocation.gb.trace = NULL
            self.allocation.gb.tracing = 0
            bus_map(self.allocation.gb)
        if self.t:
            self.free_profile()
            free(self.t.changes)
            free(self.t.cells)
            free(self.t.inputs)
        free(self.t)

    cdef inline Trace* trace(self) except NULL:
        return <Trace*>self.allocation.core().trace

    cdef void listen(self, u32 kinds, bint on) except *:
        cdef Core* gb = self.allocation.core()
        gb.tracing = gb.tracing | kinds if on else gb.tracing & ~kinds
        bus_map(gb)

    cdef void update_stepping(self) except *:
        cdef Steps* s = &self.t.steps
        cdef bint on = s.following or s.profiling or s.leaving or self.t.check_stack
        if on and not self.allocation.gb.tracing & TRACE_STEPS:
            steps_restart(self.allocation.gb, s)
        self.listen(TRACE_STEPS, on)

    cdef inline Cell* cell_numbered(self, cell) except NULL:
        return &self.t.cells[checked(cell, 0, self.t.cell_count - 1, "a cell")]

    def cell(self, int bank, u16 address):
        return trace_cell_at(self.allocation.core(), bank, address)

    # The log

    @property
    def edited(self):
        return self.t.edited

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
        return self.t.edits

    @property
    def at_frame_end(self):
        return self.t.frame_end == self.allocation.core().s.now

    def note_edit(self):
        trace_edit(self.allocation.core())

    def begin(self, i64 frames):
        cdef Trace* t = self.trace()
        cdef u32 cell
        if self.allocation.gb.tracing & TRACE_READS:
            for cell in range(CELLS_WRAM, CELLS_CARTRIDGE):
                t.cells[cell].flags |= CELL_SEEN if t.changes[cell] else 0
        memset(t.changes, 0, t.cell_count * sizeof(u16))
        t.input_count = t.frame_count = t.edits = 0
        t.edit_frame = -1
        t.edited = t.loaded = False
        t.due_frame = self.allocation.gb.s.frames + min(frames, MOST_SPAN // 2)

    def log(self):
        cdef Trace* t = self.trace()
        cdef const u8* marks
        cdef u32 page, offset
        cdef u64 any_mark
        changes = {}
        for page in range(t.cell_count >> 8):
            marks = <u8*>t.changes + page * PAGE_BYTES
            any_mark = 0
            for offset in range(PAGE_BYTES // 8):
                any_mark |= load64(marks + 8 * offset)
            if any_mark:
                changes[page] = marks[:PAGE_BYTES]
        inputs = PyBytes_FromStringAndSize(<char*>t.inputs, t.input_count * sizeof(Input))
        return inputs, changes, t.buttons[:t.frame_count], t.sounds[:t.frame_count], t.edits, t.edit_frame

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

    def apply(self, bytes event not None):
        cdef Core* gb = self.allocation.core()
        cdef Input entry
        cdef u8* place
        if len(event) != sizeof(Input):
            raise InvalidValueError("that is not an entry of a tracer's log")
        memcpy(&entry, <const u8*>event, sizeof(Input))
        if not entry.is_poke:
            memcpy(gb.s.joypad.release_in, entry.release_in, sizeof(entry.release_in))
            joypad_set(gb, entry.value, gb.s.joypad.select)
            trace_buttons(gb)
        elif entry.bank == MAPPED_BANK:
            trace_poke(gb, entry.bank, entry.address, entry.value)
            bus_poke(gb, entry.address, entry.value)
        elif entry.address >= 0x8000:
            place = bus_locate(gb, entry.bank, entry.address)
            if place:
                trace_poke(gb, entry.bank, entry.address, entry.value)
                bus_store(gb, place, entry.value)

    # Watching and freezing

    def set_watched(self, masks):
        self.trace()
        for cell in self.watched:
            self.cell_numbered(cell).watched = 0
        self.watched = list(masks)
        self.t.guarded = self.watched or self.frozen
        for cell, mask in masks.items():
            self.cell_numbered(cell).watched = mask

    def set_frozen(self, masks):
        cdef Core* gb = self.allocation.core()
        cdef Cell* guard
        cdef u8* place
        for cell in self.frozen:
            if cell not in masks:
                self.cell_numbered(cell).frozen = 0
        self.frozen = list(masks)
        self.t.guarded = self.watched or self.frozen
        for cell, mask in masks.items():
            guard = self.cell_numbered(cell)
            place = trace_place(gb, cell)
            if place:
                guard.held = guard.held & guard.frozen | place[0] & ~guard.frozen
                guard.frozen = mask

    def frozen_value(self, cell):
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
                trace_edit(gb)

    def take_hits(self):
        cdef Trace* t = self.trace()
        cdef u64 end = t.hit_count, index
        cdef Hit* hit
        hits = []
        t.hit_count = 0
        for index in range(end - min(end, <u64>MOST_HITS), end):
            hit = &t.hits[index % MOST_HITS]
            hits.append((hit.kind, hit.cell, hit.address, hit.old, hit.new, hit.bank, hit.pc, hit.frame, hit.cycles))
        return hits

    # Checks

    @property
    def break_on_marker(self):
        return self.t.break_on_marker

    @break_on_marker.setter
    def break_on_marker(self, bint on):
        self.t.break_on_marker = on

    cdef void flag_all(self, u8 flag, bint on) except *:
        cdef Trace* t = self.trace()
        cdef u32 cell
        for cell in range(t.cell_count):
            t.cells[cell].flags = t.cells[cell].flags & ~flag | (flag if on else 0)

    def set_checks(self, bint unwritten, bint locked, variables):
        self.flag_all(CELL_VARIABLE, False)
        for cell in variables:
            self.cell_numbered(cell).flags |= CELL_VARIABLE
        self.t.check_stack = len(variables) > 0
        self.listen(TRACE_READS, unwritten)
        self.listen(TRACE_LOCKED, locked)
        self.update_stepping()

    def set_written(self, past):
        cdef const u8[::1] marks
        cdef u32 index
        cdef Cell* cells
        self.flag_all(CELL_SEEN, past is None)
        for changes in past or ():
            for page, marks in changes.items():
                cells = self.cell_numbered(page << 8)
                for index in range(min(256, marks.shape[0] // 2)):
                    cells[index].flags |= CELL_SEEN if marks[2 * index] | marks[2 * index + 1] else 0

    def pushed(self, u32 first, u32 count):
        cdef Trace* t = self.trace()
        cdef u32 cell
        for cell in range(first, min(first + count, t.cell_count)):
            if t.cells[cell].flags & CELL_PUSHED:
                return True
        return False

    # Calls and cycles

    def follow_calls(self, bint on):
        self.trace().steps.following = on
        self.update_stepping()

    def calls(self):
        cdef Steps* s = &self.trace().steps
        cdef Call call
        found = []
        for call in s.calls[:s.depth]:
            if not call.is_tail:
                found.append((call.sp, (call.caller_bank, call.caller), (call.bank, call.address), call.is_interrupt))
        return found, s.highest_sp

    @property
    def last_step(self):
        return None if self.t.steps.last_dots < 0 else (self.t.steps.last_frame, self.t.steps.last_dots)

    def stop_above(self, sp):
        cdef Steps* s = &self.trace().steps
        s.leaving, s.returned, s.leave_above = sp is not None, False, sp or 0
        self.update_stepping()

    @property
    def returned(self):
        return self.t.steps.returned

    cdef void free_profile(self) noexcept:
        cdef Steps* s = &self.t.steps
        free(s.count_at)
        free(s.counts)
        free(s.frame_times)
        s.count_at, s.counts, s.frame_times = NULL, NULL, NULL
        s.profiling = False
        s.counts_used = s.frames = s.cycles = 0

    def start_profile(self, entries):
        cdef Core* gb = self.allocation.core()
        cdef Steps* s = &self.t.steps
        cdef u32 bank, address, count
        self.free_profile()
        s.count_at = <u32*>zeroed(gb.rom_size + 0x8000, sizeof(u32))
        s.counts = <Count*>zeroed(1024, sizeof(Count))
        s.frame_times = <FrameTime*>zeroed(MOST_FRAME_TIMES, sizeof(FrameTime))
        s.counts_used, s.counts_room = 1, 1024
        s.profiling = True
        steps_restart(gb, s)
        for bank, address in entries:
            if bank < gb.rom_size >> 14 and address < 0x8000:
                count = steps_count(gb, s, bank, address)
                s.counts[count].is_entry = count != 0
        self.update_stepping()

    def stop_profile(self):
        cdef Steps* s = &self.trace().steps
        if s.profiling:
            while s.depth:
                steps_leave(s)
            s.cycles += core_cycles(self.allocation.gb) - s.frame_cycles
            s.profiling = False
            self.update_stepping()

    @property
    def profiling(self):
        return self.t.steps.profiling

    @property
    def profiled_cycles(self):
        cdef Steps* s = &self.trace().steps
        return s.cycles + (core_cycles(self.allocation.gb) - s.frame_cycles if s.profiling else 0)

    def counts(self):
        cdef Steps* s = &self.trace().steps
        cdef Count* count
        cdef Call* call
        cdef u32 index
        cdef i64 interrupted = 0
        unfinished = {}
        for index in reversed(range(s.depth if s.profiling else 0)):
            call = &s.calls[index]
            interrupted += call.interrupted
            unfinished[call.count] = s.busy - call.began - interrupted
            if call.is_interrupt:
                interrupted = s.busy - call.began
        found = []
        for index in range(1, s.counts_used):
            count = &s.counts[index]
            if count.own or count.calls:
                total = count.total + (unfinished.get(index, 0) if count.calls else 0)
                found.append(((count.bank, count.address), count.own, count.calls, total, count.worst))
        return found

    def frame_times(self, u64 most):
        cdef Steps* s = &self.trace().steps
        cdef FrameTime* time
        cdef u64 index
        times = []
        for index in range(s.frames - min(most, s.frames, <u64>MOST_FRAME_TIMES), s.frames):
            time = &s.frame_times[index % MOST_FRAME_TIMES]
            times.append((time.frame, time.busy, time.cycles))
        return times
