# What the debugger has to report. Hits wait in a queue until the run stops for Python.

cdef enum:
    HIT_QUEUE_LENGTH = 240  # a multiple of every field's size, so that dropping the oldest splits none
    SITE_COUNT = 1024

cdef enum:
    HIT_WRITE
    HIT_UNWRITTEN
    HIT_LOCKED_READ
    HIT_LOCKED_WRITE
    HIT_PUSH
    HIT_BREAK
    HIT_MESSAGE
    HIT_RETURN
    HIT_TRAP

cdef enum:
    BY_CPU
    BY_EDIT
    BY_DMA

cdef struct HitRecord:
    int kind, by, cell, address, old, new, bank, pc
    int origin  # of a suspect byte: the cell that was never written, or -1
    int trap
    i64 frame, dots, cycles, count

# An instruction at which a check has found something.
cdef struct Site:
    size_t key
    u16 copies  # of suspect bytes
    u16 reported  # a bit for each kind of hit


cdef inline void trace_call_python(Core* gb) noexcept nogil:
    """At the next instruction boundary; from outside, before the next instruction."""
    if gb.trace.live:
        core_stop(gb, STOP_TRACE)


cdef inline HitRecord trace_record(Core* gb, int kind, int cell, u32 address) noexcept nogil:
    """What the instruction under way is doing."""
    cdef int pc = gb.instruction_pc, bank = bus_bank_at(gb, pc)
    return HitRecord(kind, BY_CPU, cell, address, 0, 0, bank, pc, -1, -1, gb.s.frames, gb.s.now, core_cycles(gb), 0)


cdef inline HitRecord* trace_queue(Trace* t, HitRecord hit) noexcept nogil:
    cdef HitRecord* place = &t.hits[t.hit_count % HIT_QUEUE_LENGTH]
    place[0] = hit
    t.hit_count += 1
    return place


cdef HitRecord* trace_hit(Core* gb, int kind, int cell, u32 address) noexcept nogil:
    trace_call_python(gb)
    return trace_queue(gb.trace, trace_record(gb, kind, cell, address))


cdef inline Site* trace_site(Core* gb) noexcept nogil:
    """The record of the instruction under way. Another may take it over, which only costs time."""
    cdef u32 pc = gb.instruction_pc
    cdef size_t key = (<size_t>gb.mapped[pc >> 12] << 16) + pc + 1
    cdef Site* site = &gb.trace.sites[pc % SITE_COUNT]
    if unlikely(site.key != key):
        site[0] = Site(key, 0, 0)
    return site


cdef bint trace_is_new(Core* gb, int kind) noexcept nogil:
    """Whether this is the first fault of its kind by the instruction under way."""
    cdef Site* site = trace_site(gb)
    cdef bint reported = site.reported >> kind & 1
    site.reported |= 1 << kind
    return not reported


cdef void trace_locked(Core* gb, u32 address, bint write) noexcept nogil:
    """Called for each refused access to VRAM or OAM under TRACE_LOCKED."""
    cdef int kind = HIT_LOCKED_WRITE if write else HIT_LOCKED_READ
    if trace_is_new(gb, kind):
        trace_hit(gb, kind, -1, address)


cdef void trace_marker(Core* gb, u8 opcode) noexcept nogil:
    """Called for `ld b,b` and `ld d,d` under TRACE_MARKERS."""
    if opcode != 0x40:
        idle_give_up(gb)
        trace_hit(gb, HIT_MESSAGE, -1, 0)
    elif gb.trace.break_on_marker:
        idle_give_up(gb)
        trace_hit(gb, HIT_BREAK, -1, 0)
