# A mark beside each byte of WRAM and HRAM says what was last stored there: nothing yet, a return address, or data.
# Every machine keeps its marks and saves them, so that the check for unwritten RAM and the call stack need no past.

cdef enum:
    MARK_DATA = 0
    MARK_UNWRITTEN = 1
    MARK_SUSPECT = 2  # the check looks at reads of it. It is never saved, so the check changes no state
    # On the low byte of a return address, until it is popped: MARK_CALL, or MARK_INTERRUPT for the first vector, and
    # MARK_CALL more for each further one. The ROM bank of that moment is spread over the marks of both bytes.
    MARK_CALL = 4
    MARK_INTERRUPT = 8
    MARK_KIND = 0x1C
    MARK_BANK_HIGH = 0x60
    MARK_SECOND = 0x80  # the high byte
    MARK_BANK_LOW = 0x7C
    MARKED_BANKS = 128

cdef enum:
    MARKS_HIGH = 0x8000  # where the marks of the last page begin. Only those of HRAM mean anything
    MARKS_HRAM = MARKS_HIGH + 0xF80
    MARKS_END = MARKS_HRAM + 127
    MARKS_RUN = 3  # bytes in a saved run: its length, and its mark

cdef struct Marks:
    u8 complete  # they have been kept since power-on. If not, MARK_UNWRITTEN means that nothing is known
    u8 bytes[MARKS_HIGH + 0x1000]


cdef void marks_power_on(Core* gb) noexcept nogil:
    """Every page has marks, so that the CPU need not ask which is RAM. The bus maps those of the WRAM bank."""
    gb.s.marks.complete = True
    memset(gb.s.marks.bytes, MARK_UNWRITTEN, state_wram_size(&gb.s))
    memset(gb.s.marks.bytes + MARKS_HIGH, MARK_UNWRITTEN, MARKS_END - MARKS_HIGH)
    cdef u32 page
    for page in range(0xC):
        gb.mark_pages[page] = gb.unused_marks
    gb.mark_pages[0xC] = gb.mark_pages[0xE] = gb.s.marks.bytes
    gb.mark_pages[0xF] = gb.s.marks.bytes + MARKS_HIGH


cdef inline u8* marks_at(Core* gb, u32 address) noexcept nogil:
    return gb.mark_pages[address >> 12] + (address & 0xFFF)


cdef u8* marks_find(Core* gb, int bank, u32 address) noexcept nogil:
    """The mark of a byte of WRAM or HRAM, or else NULL."""
    if bus_in_hram(address) or (bank == MAPPED_BANK and WRAM_START <= address < WRAM_END):
        return marks_at(gb, address)
    cdef u8* place = bus_locate(gb, bank, address) if WRAM_START <= address < OAM_START else NULL
    return gb.s.marks.bytes + (place - &gb.s.wram[0]) if place else NULL


cdef inline void marks_set_word(Core* gb, u32 address, u32 low, u32 high) noexcept nogil:
    cdef u8* mark = marks_at(gb, address)
    if likely(address & 0xFFF != 0xFFF):
        store16(mark, low | high << 8)
    else:
        mark[0], marks_at(gb, (address + 1) & 0xFFFF)[0] = low, high


cdef inline void marks_enter(Core* gb, u32 sp, u32 kind) noexcept nogil:
    """A return address has been pushed."""
    cdef size_t offset = <size_t>gb.mapped[4] - <size_t>gb.rom
    marks_set_word(gb, sp, kind | offset >> 14 & MARK_BANK_HIGH, MARK_SECOND | offset >> 12 & MARK_BANK_LOW)


cdef inline void marks_leave(Core* gb, u32 address) noexcept nogil:
    marks_at(gb, address)[0] &= MARK_UNWRITTEN | MARK_SUSPECT


cdef void marks_discard(Core* gb, u32 sp, u32 count) noexcept nogil:
    """The stack has grown over old bytes without writing them."""
    cdef u32 address
    for address in range(sp, min(sp + count, 0x10000)):
        marks_leave(gb, address)


cdef inline u32 marks_return_kind(Core* gb, u32 address) noexcept nogil:
    """MARK_CALL or an interrupt's mark if a return address is there, and else 0."""
    cdef u8 mark = marks_at(gb, address)[0]
    if mark & MARK_SECOND or not mark & MARK_KIND or address >= 0xFFFE:
        return 0
    return mark & MARK_KIND if marks_at(gb, address + 1)[0] & MARK_SECOND else 0


cdef inline u32 marks_return_bank(Core* gb, u32 address) noexcept nogil:
    return (marks_at(gb, address)[0] & MARK_BANK_HIGH) | (marks_at(gb, address + 1)[0] & MARK_BANK_LOW) >> 2


cdef u32 marks_return_slot(Core* gb) noexcept nogil:
    """Where the return address of the routine under way is, or SP if there is none."""
    cdef u32 address, sp = gb.s.cpu.sp
    for address in range(sp, WRAM_END if WRAM_START <= sp < WRAM_END else HRAM_END if bus_in_hram(sp) else 0):
        if marks_return_kind(gb, address):
            return address
    return sp


cdef inline bint marks_all(const u8* marks, u32 words, u8 mark) noexcept nogil:
    """Whether that many words of marks would all be saved as this one."""
    cdef u64 differences = 0
    cdef u32 word
    for word in range(words):
        differences |= load64(marks + 8 * word) ^ mark * EACH_BYTE
    return not differences & ~(MARK_SUSPECT * EACH_BYTE)


cdef u32 marks_pack(const u8* marks, u32 count, u8* runs) noexcept nogil:
    """Write the runs of equal marks, unless `runs` is NULL, and return how many there are."""
    cdef u32 start = 0, end, found = 0
    cdef u8 saved = 0xFF ^ MARK_SUSPECT, mark
    while start < count:
        mark, end = marks[start] & saved, start + 1
        while end + 8 <= count and marks_all(marks + end, 1, mark):
            end += 8
            while end + 128 <= count and not end & 0x78 and marks_all(marks + end, 16, mark):
                end += 128
        while end < count and marks[end] & saved == mark:
            end += 1
        if runs:
            runs[0], runs[1], runs[2] = (end - start) & 0xFF, (end - start) >> 8, mark
            runs += MARKS_RUN
        start, found = end, found + 1
    return found


cdef void marks_walk(Walk* w, const char* name, u8* marks, u32 size) noexcept nogil:
    cdef bint saving = w.mode in (WALK_MEASURE, WALK_SAVE)
    cdef u32 count = marks_pack(marks, size, NULL) if saving else 0, length, _run
    cdef Record record
    if not saving and records_find(&w.fields, name, &record):
        count = min(record.size // MARKS_RUN, size)
    cdef u8* runs = walk_block(w, name, count * MARKS_RUN)
    if runs and saving:
        marks_pack(marks, size, runs)
    elif runs:
        for _run in range(count):
            length = min(<u32>(runs[0] | runs[1] << 8), size)
            memset(marks, runs[2] & ~MARK_SUSPECT, length)
            marks, size, runs = marks + length, size - length, runs + MARKS_RUN
        walk_require(w, name, not size)


cdef void marks_fields(Walk* w, State* s) noexcept nogil:
    if not walk_section(w, "marks", 1):
        s.marks.complete = False
    walk_u8(w, "marks.complete", &s.marks.complete, 1)
    marks_walk(w, "marks.wram", s.marks.bytes, state_wram_size(s))
    marks_walk(w, "marks.hram", s.marks.bytes + MARKS_HRAM, MARKS_END - MARKS_HRAM)
