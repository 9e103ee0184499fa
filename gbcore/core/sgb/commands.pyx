# The packets that a game sends through P1, and what each command does. Those for the SNES's own code, sound and
# objects are taken and ignored.

cdef enum:
    SGB_PAL01 = 0x00
    SGB_PAL23 = 0x01
    SGB_PAL03 = 0x02
    SGB_PAL12 = 0x03
    SGB_ATTR_BLK = 0x04
    SGB_ATTR_LIN = 0x05
    SGB_ATTR_DIV = 0x06
    SGB_ATTR_CHR = 0x07
    SGB_PAL_SET = 0x0A
    SGB_PAL_TRN = 0x0B
    SGB_ICON_EN = 0x0E
    SGB_MLT_REQ = 0x11
    SGB_CHR_TRN = 0x13
    SGB_PCT_TRN = 0x14
    SGB_ATTR_TRN = 0x15
    SGB_ATTR_SET = 0x16
    SGB_MASK_EN = 0x17


cdef void sgb_set_palettes(Sgb* sgb, u32 first, u32 second) noexcept nogil:
    memcpy(&sgb.colors[0], &sgb.command[1], 2)
    memcpy(&sgb.colors[4 * first + 1], &sgb.command[3], 6)
    memcpy(&sgb.colors[4 * second + 1], &sgb.command[9], 6)


cdef void sgb_color_block(Sgb* sgb, const u8* block) noexcept nogil:
    """Its inside, edge and outside each have a palette. With only the inside or the outside, the edge follows that."""
    cdef u32 parts = block[0] & 7, palettes = block[1], part
    cdef int x, y, left = block[2] & 31, top = block[3] & 31, right = block[4] & 31, bottom = block[5] & 31
    if parts == 1 or parts == 4:
        palettes = palettes & 0x33 | (palettes if parts == 1 else palettes >> 4) << 2 & 0x0C
        parts |= 2
    for y in range(SGB_ROWS):
        for x in range(SGB_COLUMNS):
            part = 0 if left < x < right and top < y < bottom else 1 if left <= x <= right and top <= y <= bottom else 2
            if parts >> part & 1:
                sgb.attributes[y * SGB_COLUMNS + x] = palettes >> 2 * part & 3


cdef void sgb_color_line(Sgb* sgb, bint across, u32 line, u8 palette) noexcept nogil:
    cdef u32 cell
    for cell in range(SGB_ROWS * SGB_COLUMNS):
        if line == (cell // SGB_COLUMNS if across else cell % SGB_COLUMNS):
            sgb.attributes[cell] = palette & 3


cdef void sgb_color_halves(Sgb* sgb, u8 palettes, u32 divider) noexcept nogil:
    cdef u32 line
    for line in range(SGB_COLUMNS):
        sgb_color_line(sgb, palettes & 0x40, line, palettes >> (2 if line < divider else 4 if line == divider else 0))


cdef void sgb_color_cells(Sgb* sgb, u32 x, u32 y, bint down, const u8* palettes, u32 count) noexcept nogil:
    """Four to a byte, the first in the top bits."""
    cdef u32 index, cell = x * SGB_ROWS + y if down else y * SGB_COLUMNS + x, at
    if x >= SGB_COLUMNS or y >= SGB_ROWS:
        return
    for index in range(min(count, SGB_ROWS * SGB_COLUMNS - cell)):
        at = (cell + index) % SGB_ROWS * SGB_COLUMNS + (cell + index) // SGB_ROWS if down else cell + index
        sgb.attributes[at] = palettes[index >> 2] >> (6 - 2 * (index & 3)) & 3


cdef void sgb_use_file(Core* gb, u8 flags, bint apply) noexcept nogil:
    if apply and flags & 0x3F < SGB_FILES:
        sgb_color_cells(&gb.s.sgb, 0, 0, False, &gb.sgb_memory.files[(flags & 0x3F) * SGB_FILE], 4 * SGB_FILE)
    if flags & 0x40:
        gb.s.sgb.mask = MASK_NONE


cdef void sgb_use_palettes(Core* gb) noexcept nogil:
    cdef const u8* data = gb.s.sgb.command
    cdef u32 index, number
    for index in range(4):
        number = (data[1 + 2 * index] | data[2 + 2 * index] << 8) & 0x1FF
        memcpy(&gb.s.sgb.colors[4 * index], &gb.sgb_memory.palettes[8 * number], 8)
    sgb_use_file(gb, data[9], data[9] & 0x80)


cdef void sgb_set_players(State* s, u8 mask) noexcept nogil:
    """The mode that does not exist, 2, moves on by one player first (SameSuite command_mlt_req)."""
    s.sgb.player_mask = mask
    s.joypad.player = (s.joypad.player + (mask == 2)) & mask


cdef void sgb_execute(Core* gb, u32 size) noexcept nogil:
    cdef Sgb* sgb = &gb.s.sgb
    cdef const u8* data = sgb.command
    cdef u32 index, command = data[0] >> 3
    gb.screen.recolor = True
    if command == SGB_PAL01: sgb_set_palettes(sgb, 0, 1)
    elif command == SGB_PAL23: sgb_set_palettes(sgb, 2, 3)
    elif command == SGB_PAL03: sgb_set_palettes(sgb, 0, 3)
    elif command == SGB_PAL12: sgb_set_palettes(sgb, 1, 2)
    elif command == SGB_ATTR_BLK:
        for index in range(min(<u32>data[1], (size - 2) // 6)):
            sgb_color_block(sgb, &data[2 + 6 * index])
    elif command == SGB_ATTR_LIN:
        for index in range(2, min(<u32>data[1] + 2, size)):
            sgb_color_line(sgb, data[index] >> 7, data[index] & 31, data[index] >> 5)
    elif command == SGB_ATTR_DIV: sgb_color_halves(sgb, data[1], data[2] & 31)
    elif command == SGB_ATTR_CHR:
        sgb_color_cells(sgb, data[1], data[2], data[5] & 1, &data[6], min(<u32>(data[3] | data[4] << 8), 4 * size - 24))
    elif command == SGB_PAL_SET: sgb_use_palettes(gb)
    elif command == SGB_ATTR_SET: sgb_use_file(gb, data[1], True)
    elif command == SGB_ICON_EN: sgb.unlocked = not data[1] & 4
    elif command == SGB_MLT_REQ: sgb_set_players(&gb.s, data[1] & 3)
    elif command == SGB_MASK_EN: sgb.mask = data[1] & 3
    elif command in (SGB_PAL_TRN, SGB_CHR_TRN, SGB_PCT_TRN, SGB_ATTR_TRN):
        sgb.transfer, sgb.transfer_argument, sgb.transfer_in = command, data[1], 2  # the next whole frame


cdef void sgb_take_bit(Core* gb, bint bit) noexcept nogil:
    """128 bits, each byte's lowest first, and then a 0."""
    cdef Sgb* sgb = &gb.s.sgb
    cdef u8* byte
    if sgb.bits <= 8 * SGB_PACKET:
        byte = &sgb.command[SGB_PACKET * sgb.packets + (sgb.bits - 1) // 8]
        byte[0] = byte[0] >> 1 | bit << 7
        sgb.bits += 1
        return
    cdef u32 packets = sgb.packets + 1, wanted = sgb.command[0] & 7
    sgb.bits, sgb.packets = 0, packets if packets < wanted and not bit else 0
    if packets == wanted and not bit:
        sgb_execute(gb, SGB_PACKET * packets)


cdef void sgb_select(Core* gb, u8 select) noexcept nogil:
    """Called before P1 takes these two lines. Both low begin a packet; then one low, after both high, is a bit."""
    cdef State* s = &gb.s
    cdef u8 before = s.joypad.select
    if s.booting or not s.sgb.unlocked:
        return
    if s.sgb.bits or s.sgb.player_mask or not select:
        idle_give_up(gb)
    if select & ~before & 0x20 and s.sgb.player_mask != 2:
        s.joypad.player = (s.joypad.player + 1) & s.sgb.player_mask
    if not select:
        s.sgb.bits = 1
    elif s.sgb.bits and before == 0x30 and select != 0x30:
        sgb_take_bit(gb, select == 0x10)
