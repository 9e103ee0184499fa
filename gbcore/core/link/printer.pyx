# The Game Boy Printer (Pan Docs), on the far end of the link port. It takes packets a byte at a time, and hands each
# print to Python.

cdef enum:  # the byte of a packet that comes next
    PACKET_MAGIC
    PACKET_MORE_MAGIC
    PACKET_COMMAND
    PACKET_COMPRESSED
    PACKET_LENGTH_LOW
    PACKET_LENGTH_HIGH
    PACKET_DATA
    PACKET_SUM_LOW
    PACKET_SUM_HIGH
    PACKET_ALIVE
    PACKET_STATUS

cdef enum:
    PRINTER_INITIALIZE = 1
    PRINTER_PRINT = 2
    PRINTER_FILL = 4
    PRINTER_BREAK = 8

cdef enum:  # its status
    PRINTER_BAD_SUM = 0x01
    PRINTER_BUSY = 0x02
    PRINTER_FULL = 0x04
    PRINTER_UNPRINTED = 0x08

cdef enum:
    PRINTER_MEMORY = 0x2000
    PRINTER_PATIENCE = DOTS_PER_SECOND // 10  # after which it gives up on a packet
    PRINTER_BYTE_DOTS = 1024  # to print; a screen takes 1.4 seconds

cdef struct Printer:
    i64 heard_at, busy_until
    u16 left  # of the packet's data
    u16 total  # its bytes' sum, less the sum that it claims
    u16 filled, filling  # how much memory holds, without and with the packet under way
    u16 printed  # how much of it the last print took
    u8 plugged
    u8 incoming, reply, stage, command, compressed, status
    u8 run  # the control byte of compressed data, counting down; 0 before one
    u8 repeats
    u8 closed  # an empty packet has ended the data
    u8 arguments[4]  # sheets, margins, palette and exposure


cdef void printer_fill(Core* gb, u8 byte) noexcept nogil:
    """Compressed data is runs: n and then n + 1 bytes, or $80 + n and then one byte for n + 2."""
    cdef Printer* p = &gb.s.printer
    cdef u32 count = 1
    if p.compressed and not p.run:
        p.repeats = byte >> 7
        p.run = (byte & 0x7F) + 1 + p.repeats
        return
    if p.compressed:
        count = p.run if p.repeats else 1
        p.run -= count
    count = min(count, <u32>(PRINTER_MEMORY - p.filling))
    memset(&gb.printer_memory[0] + p.filling, byte, count)
    p.filling += count


cdef u8 printer_execute(Core* gb, i64 time) noexcept nogil:
    """Act on a whole packet, and give the status that answers it, which is from before the command took effect."""
    cdef Printer* p = &gb.s.printer
    cdef u8 status = p.status | (PRINTER_BUSY if time < p.busy_until else 0)
    if p.total:
        return status | PRINTER_BAD_SUM
    if time >= p.busy_until:
        p.status &= ~PRINTER_FULL
    if p.command == PRINTER_INITIALIZE or p.command == PRINTER_BREAK:
        p.filled = p.status = p.closed = status = p.busy_until = 0
    elif p.command == PRINTER_FILL:
        p.closed, p.filled = p.filling == p.filled, p.filling
        p.status |= PRINTER_UNPRINTED if p.filled else 0
    elif p.command == PRINTER_PRINT and (p.closed or not p.filled):
        p.printed, p.filled, p.closed, p.status = p.filled, 0, False, PRINTER_FULL
        p.busy_until = time + DOTS_PER_FRAME * 8 + <i64>p.printed * PRINTER_BYTE_DOTS
        core_stop(gb, STOP_PRINT)
    return status


cdef void printer_receive(Core* gb, u8 byte, i64 time) noexcept nogil:
    cdef Printer* p = &gb.s.printer
    cdef u8 stage = p.stage if time - p.heard_at < PRINTER_PATIENCE else PACKET_MAGIC
    p.heard_at, p.reply, p.stage = time, 0, stage + 1
    if PACKET_COMMAND <= stage <= PACKET_DATA:
        p.total += byte
    if stage == PACKET_MORE_MAGIC and byte == 0x33:
        p.total, p.run, p.filling = 0, 0, p.filled
    elif stage <= PACKET_MORE_MAGIC: p.stage = PACKET_MORE_MAGIC if byte == 0x88 else PACKET_MAGIC
    elif stage == PACKET_COMMAND: p.command = byte
    elif stage == PACKET_COMPRESSED: p.compressed = byte & 1
    elif stage == PACKET_LENGTH_LOW: p.left = byte
    elif stage == PACKET_LENGTH_HIGH: p.left |= byte << 8
    elif stage == PACKET_DATA:
        p.left -= 1
        if p.command == PRINTER_FILL:
            printer_fill(gb, byte)
        elif p.command == PRINTER_PRINT and p.left < 4:
            p.arguments[3 - p.left] = byte
    elif stage == PACKET_SUM_LOW: p.total -= byte
    elif stage == PACKET_SUM_HIGH: p.total, p.reply = p.total - (byte << 8), 0x81
    elif stage == PACKET_ALIVE: p.reply = printer_execute(gb, time)
    else: p.stage = PACKET_MAGIC
    if stage == PACKET_LENGTH_HIGH or stage == PACKET_DATA:
        p.stage = PACKET_DATA if p.left else PACKET_SUM_LOW


cdef bint printer_shift(Core* gb, i64 time) noexcept nogil:
    """Take the bit that is leaving SB, and give the one that comes in."""
    cdef Printer* p = &gb.s.printer
    cdef u32 left = gb.s.serial.edges_left >> 1 & 7
    cdef bint bit = p.reply >> left & 1
    p.incoming = (p.incoming << 1 | gb.s.serial.data >> 7) & 0xFF
    if not left:
        printer_receive(gb, p.incoming, time)
    return bit


cdef void printer_fields(Walk* w, State* s) noexcept nogil:
    """A machine with no printer saves no section for it."""
    cdef Printer* p = &s.printer
    if (w.mode != WALK_LOAD and not p.plugged) or not walk_section(w, "printer", 1):
        return
    walk_u8(w, "printer.plugged", &p.plugged, 1)
    walk_time(w, "printer.heard_at", &p.heard_at)
    walk_time(w, "printer.busy_until", &p.busy_until)
    walk_u16(w, "printer.left", &p.left, 0xFFFF)
    walk_u16(w, "printer.total", &p.total, 0xFFFF)
    walk_u16(w, "printer.filled", &p.filled, PRINTER_MEMORY)
    walk_u16(w, "printer.filling", &p.filling, PRINTER_MEMORY)
    walk_u8(w, "printer.incoming", &p.incoming, 0xFF)
    walk_u8(w, "printer.reply", &p.reply, 0xFF)
    walk_u8(w, "printer.stage", &p.stage, PACKET_STATUS)
    walk_u8(w, "printer.command", &p.command, 0xFF)
    walk_u8(w, "printer.compressed", &p.compressed, 1)
    walk_u8(w, "printer.status", &p.status, 0xFF)
    walk_u8(w, "printer.run", &p.run, 0xFF)
    walk_u8(w, "printer.repeats", &p.repeats, 1)
    walk_u8(w, "printer.closed", &p.closed, 1)
    walk_bytes(w, "printer.arguments", p.arguments, 4)
