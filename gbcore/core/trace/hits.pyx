# What the debugger has to report. Hits wait in a queue until the run stops for Python.

cdef enum:
    HIT_QUEUE_LENGTH = 240  # a multiple of every field's size, so that dropping the oldest splits none
    SITE_MUTED = 0x8000
    SITES_IN_PAGE = 0x400
    BARE_MESSAGES = 1024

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
    u16 key  # its bank, and SITE_MUTED once its reads of suspect bytes are of no more interest
    u8 copies  # of suspect bytes
    u8 reported  # a bit for each kind of hit

# An `ld d,d` with no text.
cdef struct BareMessage:
    i64 frame, cycles
    i16 bank
    u16 pc, af, bc, de, hl, sp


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


cdef u32 trace_code(Core* gb, int offset) noexcept nogil:
    """A byte near the instruction under way."""
    cdef u32 address = (gb.instruction_pc + offset) & 0xFFFF
    return bus_peek(gb, address) if address < OAM_START or bus_in_hram(address) else 0


cdef u32 trace_code_word(Core* gb, int offset) noexcept nogil:
    return trace_code(gb, offset) | trace_code(gb, offset + 1) << 8


cdef inline u16 trace_site_key(Core* gb) noexcept nogil:
    return <size_t>gb.mapped[gb.instruction_pc >> 12] >> 14 & (SITE_MUTED - 1)


cdef inline bint trace_is_muted(Core* gb) noexcept nogil:
    return gb.trace.sites[gb.instruction_pc].key == trace_site_key(gb) | SITE_MUTED


cdef inline Site* trace_site(Core* gb) noexcept nogil:
    """The record of the instruction under way. One in another bank may take it over, which only costs time."""
    cdef Site* site = &gb.trace.sites[gb.instruction_pc]
    gb.trace.site_pages |= <u64>1 << gb.instruction_pc // SITES_IN_PAGE
    if unlikely(site.key & ~SITE_MUTED != trace_site_key(gb)):
        site[0] = Site(trace_site_key(gb), 0, 0)
    return site


cdef void trace_forget_sites(Trace* t) noexcept nogil:
    while t.site_pages:
        memset(&t.sites[lowest_bit(t.site_pages) * SITES_IN_PAGE], 0, SITES_IN_PAGE * sizeof(Site))
        t.site_pages &= t.site_pages - 1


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


cdef inline void trace_marker(Regs* r, u8 opcode) noexcept nogil:
    """Called for `ld b,b` and `ld d,d` under TRACE_MARKERS."""
    if opcode != 0x40:
        cpu_store(r)
        trace_message(cpu_publish(r))
    elif unlikely(r.gb.trace.break_on_marker):
        idle_give_up(cpu_publish(r))
        trace_hit(r.gb, HIT_BREAK, -1, 0)


cdef void trace_message(Core* gb) noexcept nogil:
    """Some programs use `ld d,d` to pass time, so those with no text can be kept without stopping."""
    cdef Trace* t = gb.trace
    cdef Cpu* cpu = &gb.s.cpu
    cdef u32 pc = gb.instruction_pc
    idle_give_up(gb)
    if not t.keeps_bare or trace_code(gb, 1) == 0x18 and trace_code_word(gb, 3) == 0x6464:
        trace_hit(gb, HIT_MESSAGE, -1, 0)
        return
    t.bare[t.bare_count % BARE_MESSAGES] = BareMessage(
        gb.s.frames, core_cycles(gb), bus_bank_at(gb, pc), pc,
        cpu.a << 8 | cpu.f, cpu.b << 8 | cpu.c, cpu.d << 8 | cpu.e, cpu.hl, cpu.sp,
    )
    t.bare_count += 1
