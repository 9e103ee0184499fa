# A DMG's OAM corruption (Pan Docs, "OAM Corruption Bug"; the patterns are those of DocBoy's oam_bug tests).
#
# OAM is twenty rows of four words, and the scan opens one row in each M-cycle. When the CPU puts an OAM address on the
# bus meanwhile, the row that was open stays on the lines and is copied over the next. In the word that is being read
# several cells drive each line at once, and the bit that comes out is a vote between them.

cdef enum:
    OAM_ROWS = 20

# What put the address on the bus.
cdef enum:
    ACCESS_READ
    ACCESS_WRITE
    ACCESS_STEP  # a 16-bit increment or decrement


cdef inline u16 corruption_vote(u16 a, u16 b, u16 c) noexcept nogil:
    return a & b | b & c | a & c


cdef inline void corruption_copy(u16* words, int target, int source) noexcept nogil:
    memmove(&words[4 * target], &words[4 * source], 8)


cdef void corruption_read(u16* words, int row) noexcept nogil:
    """As the row's number counts up, the carry passes through other rows, which take part too."""
    cdef u16* before = &words[4 * (row - 1)]
    cdef u16 every = words[4 * row] & before[2], some = words[4 * row] | before[2]
    cdef u32 rows = 1 << row | (row & (row - 1) == 0), passed = row - 1
    cdef int _carry
    for _carry in range(min(2, lowest_bit(row))):
        passed &= passed - 1
        every &= words[4 * passed]
        some |= words[4 * passed]
        rows |= 1 << passed
    before[0] = before[0] & (0xFFFF if row & 1 else some) | every
    for passed in range(OAM_ROWS):
        if rows >> passed & 1:
            corruption_copy(words, passed, row - 1)


cdef void corruption_at_start(u16* words, int access, u32 word) noexcept nogil:
    """The CPU's row is still open as the scan opens its first."""
    cdef u16 own = words[word & ~3], first = words[0]
    corruption_copy(words, 0, word >> 2)
    words[0] = corruption_vote(first, own, words[word]) if access == ACCESS_WRITE else own | first & words[word]
    if access == ACCESS_READ:
        words[word & ~3] = words[0]


cdef void corruption_at_end(u16* words, int access, u32 word) noexcept nogil:
    """The scan's last row is still open as the CPU opens its own."""
    cdef u16* last = &words[4 * (OAM_ROWS - 1)]
    cdef u16* own = &words[word & ~3]
    cdef u32 column = word & 3
    cdef u16 voted = corruption_vote(last[column], own[column], last[2]), third = last[2]
    if column == 3 and access == ACCESS_READ:
        voted |= last[3]
    elif column == 3:
        third &= last[3] | own[2] | own[3]
    corruption_copy(words, word >> 2, OAM_ROWS - 1)
    own[2] = third
    own[column] = voted
    if access == ACCESS_READ:
        last[column] = voted


cdef void ppu_corrupt_oam(Core* gb, int access, u32 address, u8 value) noexcept nogil:
    """Call before an access to $FE00-$FEFF. `value` is what a write stores."""
    if gb.s.cgb or gb.s.oam_dma.active:
        return
    cdef int row = (ppu_visible_dot(gb) >> 2) - 1
    cdef u32 offset = address & 0xFF
    cdef bint reaches = access != ACCESS_STEP and address < OAM_END
    if gb.s.ppu.first_line or not (0 < row < OAM_ROWS or (reaches and 0 <= row <= OAM_ROWS)):
        return
    ppu_sync_scan(gb, gb.s.now)
    if 0 < row < OAM_ROWS:
        gb.s.ppu.pipe.scanned = 2 * row  # it misses the object that it was reading (oam_scan_blocked_by_cpu_write)
    cdef u16 words[4 * OAM_ROWS]
    cdef u8* oam = <u8*>words
    memcpy(oam, gb.s.oam, sizeof(words))
    if row == 0:
        if access == ACCESS_WRITE:
            oam[offset] = value
        corruption_at_start(words, access, offset >> 1)
    elif row == OAM_ROWS:
        corruption_at_end(words, access, offset >> 1)
    elif access == ACCESS_READ:
        corruption_read(words, row)
    else:
        words[4 * row] = corruption_vote(words[4 * row], words[4 * row - 4], words[4 * row - 2])
        memcpy(&words[4 * row + 1], &words[4 * row - 3], 6)
    if unlikely(gb.tracing & TRACE_WRITES):
        trace_oam_changes(gb, gb.s.oam, oam, BY_CPU)
    ppu_copy_to_oam(gb, oam, 0, 160)
