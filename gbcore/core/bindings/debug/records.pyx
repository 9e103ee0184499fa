# What a `Tracer` hands to Python: hits, and the log between two keyframes. See _core.pyi for what each member means.

HitKind = IntEnum(
    "HitKind",
    "WRITE UNWRITTEN LOCKED_READ LOCKED_WRITE PUSH BREAK MESSAGE RETURN TRAP",
    start=HIT_WRITE,
    module=__name__,
)
ANY_WRITE = CELL_WRITTEN

cdef tuple WRITERS = ("cpu", "edit", "dma")

cdef enum:
    PAGE_BYTES = 512  # the changes of 256 cells


@cython.final
@cython.freelist(16)
cdef class Hit:
    cdef readonly int kind, cell, address, old, new, bank, pc, origin, trap
    cdef readonly i64 frame, dots, cycles, count
    cdef readonly str by


cdef Hit hit_of(const HitRecord* record):
    cdef Hit hit = Hit.__new__(Hit)
    hit.kind, hit.by, hit.cell, hit.address = record.kind, WRITERS[record.by], record.cell, record.address
    hit.old, hit.new, hit.bank, hit.pc = record.old, record.new, record.bank, record.pc
    hit.origin, hit.trap, hit.count = record.origin, record.trap, record.count
    hit.frame, hit.dots, hit.cycles = record.frame, record.dots, record.cycles
    return hit


@cython.final
cdef class Log:
    cdef bytes inputs
    cdef dict changes  # by page of 256 cells
    cdef readonly bytes buttons, sounds
    cdef readonly i64 edit_frame

    def __cinit__(self):
        self.inputs = self.buttons = self.sounds = b""
        self.changes, self.edit_frame = {}, -1

    cdef bint read_input(self, size_t index, Input* entry) except -1:
        if index >= len(self.inputs) // sizeof(Input):
            return False
        memcpy(entry, <const u8*>self.inputs + index * sizeof(Input), sizeof(Input))
        return True

    def input_time(self, size_t index):
        cdef Input entry
        return (entry.frame, entry.dots) if self.read_input(index, &entry) else None

    def touches(self, dict masks not None):
        cdef u32 cell
        cdef u16 mask, bits
        for cell, mask in masks.items():
            page = self.changes.get(cell >> 8)
            if page is not None:
                memcpy(&bits, <const u8*><bytes>page + 2 * (cell & 0xFF), 2)
                if bits & mask:
                    return True
        return False

    def add_to(self, dict seen not None):
        cdef bint more = False
        for page, changes in self.changes.items():
            before = seen.get(page, 0)
            seen[page] = after = before | int.from_bytes(changes, "little")
            more |= after != before
        return more

    @property
    def input_size(self):
        return len(self.inputs)

    @property
    def size(self):
        return len(self.inputs) + 2 * len(self.buttons) + (PAGE_BYTES + 128) * (len(self.changes) + 1)


cdef Log log_of(Trace* t):
    cdef Log log = Log.__new__(Log)
    cdef const u8* changes
    cdef u32 page, offset
    cdef u64 any_change
    for page in range(t.cell_count >> 8):
        changes = <u8*>t.changes + page * PAGE_BYTES
        any_change = 0
        for offset in range(PAGE_BYTES // 8):
            any_change |= load64(changes + 8 * offset)
        if any_change:
            log.changes[page] = changes[:PAGE_BYTES]
    log.inputs = PyBytes_FromStringAndSize(<char*>t.inputs, t.input_count * sizeof(Input))
    log.buttons, log.sounds, log.edit_frame = t.buttons[:t.frame_count], t.sounds[:t.frame_count], t.edit_frame
    return log
