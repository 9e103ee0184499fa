# The link port. Its clock is a bit of the divider (boot_sclk_align). What can be plugged into it is in link/.

cdef struct Serial:
    i64 synced
    u8 data, control
    u8 edges_left  # two clock edges a bit

cdef enum:
    SERIAL_LOG_SIZE = 4096

# The latest bytes sent, for `take_serial`.
cdef struct SerialLog:
    u32 count
    u8 data[SERIAL_LOG_SIZE]


cdef inline int serial_shift(Core* gb) noexcept nogil:
    return 3 if gb.s.serial.control & 2 else 8


cdef void serial_shift_in(Core* gb, i64 time) noexcept nogil:
    """An empty port reads ones. So does a cable for now, until the other machine has come this far."""
    cdef bint bit = printer_shift(gb, time) if gb.s.printer.plugged and not gb.plug else True
    gb.s.serial.data = (gb.s.serial.data << 1 | bit) & 0xFF
    if gb.plug:
        wire_note(gb.plug, time, SIGNAL_SHIFT, 0, 0)


cdef void serial_clock(Core* gb, i64 edges, bint forced) noexcept nogil:
    """The divider's next edges since `synced`, or one that is `forced` now."""
    cdef Serial* port = &gb.s.serial
    cdef i64 edge = 0
    while edge < edges and port.edges_left:
        edge += 1
        port.edges_left -= 1
        if not port.edges_left & 1:
            serial_shift_in(gb, gb.s.now if forced else timer_edge_time(gb, port.synced, edge, serial_shift(gb)))
        if not port.edges_left:
            port.control &= 0x7F
            interrupt_request(gb, IRQ_SERIAL)
            if gb.plug:
                core_stop(gb, STOP_LIMIT)


cdef void serial_sync(Core* gb, i64 time) noexcept nogil:
    if not gb.s.timer.frozen:
        serial_clock(gb, timer_edges(gb, gb.s.serial.synced, time, serial_shift(gb)), False)
    gb.s.serial.synced = time
    if gb.plug:
        wire_reach(gb.plug, time, SIGNAL_SHIFT)


cdef void serial_schedule(Core* gb) noexcept nogil:
    cdef Serial* port = &gb.s.serial
    cdef i64 time = NEVER
    if port.edges_left and not gb.s.timer.frozen:
        time = timer_edge_time(gb, port.synced, port.edges_left, serial_shift(gb))
    elif gb.plug:
        time = wire_due(gb.plug)
    scheduler_set(gb, EVENT_SERIAL, time)


cdef void serial_event(Core* gb, i64 time) noexcept nogil:
    serial_sync(gb, time)
    serial_schedule(gb)


cdef void serial_reset_divider(Core* gb) noexcept nogil:
    serial_sync(gb, gb.s.now)
    if not gb.s.timer.frozen:
        serial_clock(gb, timer_bit(gb, serial_shift(gb)), True)


cdef u8 serial_read(Core* gb, u32 reg) noexcept nogil:
    if reg == REG_SC:  # which changes only by an event
        return gb.s.serial.control | (0x7C if io_cgb_registers(gb) else 0x7E)
    serial_sync(gb, gb.s.now)
    if gb.plug:
        wire_note_read(gb, 0, 0)
    return gb.s.serial.data


cdef void serial_write(Core* gb, u32 reg, u8 value) noexcept nogil:
    cdef Serial* port = &gb.s.serial
    serial_sync(gb, gb.s.now)
    if reg == REG_SB:
        port.data = value
        if gb.plug:
            wire_note(gb.plug, gb.s.now, SIGNAL_DATA, value, 0)
        return
    if port.edges_left & 1:  # the clock goes back to rest, which shifts in the bit under way (DocBoy's serial_abort_sb)
        serial_shift_in(gb, gb.s.now)
    if gb.plug != NULL and value & 0x83 == 0x83 and gb.s.cgb_mode:
        wire_begin_fast(gb.plug)
    if gb.plug != NULL and (port.control & 0x80 or value & 0x81 == 0x80):
        wire_note(gb.plug, gb.s.now, SIGNAL_LISTEN, value & 0x81 == 0x80, 0)
        core_stop(gb, STOP_LIMIT)
    port.control = value & (0x83 if io_cgb_registers(gb) else 0x81)
    port.edges_left = 16 if value & 0x81 == 0x81 else 0
    if port.edges_left:
        gb.serial_log.data[gb.serial_log.count % SERIAL_LOG_SIZE] = port.data
        gb.serial_log.count += 1
        if gb.serial_log.count == 2 * SERIAL_LOG_SIZE:
            gb.serial_log.count = SERIAL_LOG_SIZE
    serial_schedule(gb)


cdef void serial_fields(Walk* w, State* s) noexcept nogil:
    cdef Serial* port = &s.serial
    walk_section(w, "serial", 1)
    walk_u8(w, "serial.data", &port.data, 0xFF)
    walk_u8(w, "serial.control", &port.control, 0xFF)
    walk_u8(w, "serial.edges_left", &port.edges_left, 16)
    port.synced = s.now
