# `Notebook`, the face of trace/journal.pyx. See _core.pyi for what each member means.

cdef tuple code_of(const Turn* turn):
    return turn.bank, turn.pc, None if turn.kind == TURN_INTERRUPT else turn.code[:3], turn.operand_bank


@cython.final
@cython.no_gc_clear
cdef class Notebook:
    cdef Tracer tracer
    cdef Journal j
    cdef dict texts  # what `describe` has said of each instruction
    cdef bint dispatched  # the last turn that was taken was an interrupt's

    SAMPLE_DOTS = WAVE_DOTS

    def __cinit__(self, Tracer tracer not None, *, bint instructions=False, bint events=False, bint waves=False):
        cdef Core* gb = tracer.allocation.core()
        if tracer.t.journal:
            raise Error("this machine is already being traced; close that trace first")
        self.j.keeps_turns, self.j.keeps_notes, self.j.keeps_waves = instructions, events, waves
        self.j.asleep, self.j.next_sample = -1, gb.s.now
        self.tracer, self.texts = tracer, {}
        tracer.t.journal = &self.j
        tracer.t.reads_trapped |= events
        tracer.listen(TRACE_JOURNAL, True)

    def __dealloc__(self):
        self.detach()
        free(self.j.turns.items)
        free(self.j.notes.items)

    cdef void detach(self) noexcept:
        if self.tracer is not None and self.tracer.t.journal == &self.j:
            self.tracer.allocation.gb.tracing &= ~TRACE_JOURNAL
            self.tracer.t.journal = NULL

    cdef Journal* journal(self) except NULL:
        self.tracer.trace()
        if self.j.short_of_memory:
            raise MemoryError
        return &self.j

    def stop(self):
        self.tracer.trace()
        self.detach()

    def events(self):
        cdef Journal* j = self.journal()
        return j.notes.items[:j.notes.count * sizeof(Note)] if j.notes.count else b""

    def hblanks(self):
        return list(self.journal().hblanks)

    def waves(self):
        return (<u8*>self.journal().samples)[:4 * self.j.sample_count]

    @property
    def beam(self):
        cdef Beam beam = journal_beam(self.tracer.allocation.core())
        return beam.line, beam.dot

    def __len__(self):
        return self.journal().turns.count

    def instruction(self, index):
        cdef Turn* turn = <Turn*>self.journal().turns.items + checked(index, 0, len(self) - 1, "the index")
        cdef char text[LONGEST_FIXED_TEXT]
        beam = (turn.beam.line, turn.beam.dot) if turn.beam.lcd_on else None
        return turn.dots, beam, code_of(turn), text[:log_registers(text, turn) - text].decode()

    def take_doctor_text(self):
        cdef Growing* turns = &self.journal().turns
        cdef bytearray text = bytearray(<size_t>turns.count * LONGEST_FIXED_TEXT)
        cdef char* out = text
        cdef Turn* turn = <Turn*>turns.items
        cdef u32 index
        for index in range(turns.count):
            if not self.dispatched:  # a line is the state after an instruction, so a dispatch makes none
                out = log_doctor_line(out, &turn[index])
            self.dispatched = turn[index].kind == TURN_INTERRUPT
        turns.count = 0
        return memoryview(text)[:out - <char*>text]

    def take_labelled_text(self, describe):
        cdef Growing* turns = &self.journal().turns
        cdef Turn turn
        cdef bytes before, after
        cdef u32 index
        cdef u64 key
        cdef size_t size = 0
        cdef list parts = []
        for index in range(turns.count):
            turn = (<Turn*>turns.items)[index]
            key = <u64>(turn.kind == TURN_INTERRUPT) << 20 | (turn.bank & 0x3FF) << 10 | turn.operand_bank & 0x3FF
            key = (key << 16 | turn.pc) << 24 | turn.code[0] << 16 | turn.code[1] << 8 | turn.code[2]
            part = self.texts.get(key)
            if part is None:
                part = self.texts[key] = tuple(describe(*code_of(&turn)))
            before, after = part
            size += LONGEST_FIXED_TEXT + len(before) + len(after)
            parts.append(part)
        cdef bytearray text = bytearray(size)
        cdef char* out = text
        for index in range(min(turns.count, <u32>len(parts))):
            before, after = parts[index]
            out = log_text(log_moment(out, <Turn*>turns.items + index), before, len(before))
            out = log_text(log_registers(out, <Turn*>turns.items + index), after, len(after))
        turns.count = 0
        return memoryview(text)[:out - <char*>text]


def fix_ly(Machine machine not None, bint on):
    cdef Core* gb = machine.core()
    if on != is_ly_fixed(machine):
        gb.tracing ^= TRACE_FIXED_LY
        trace_load(gb)


def is_ly_fixed(Machine machine not None):
    return machine.core().tracing & TRACE_FIXED_LY != 0
