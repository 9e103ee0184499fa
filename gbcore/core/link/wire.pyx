# What passes between two linked machines: the cable's bits, and infrared light.
#
# The two run in turns, so one is always ahead. Each notes what it does at its port as timed signals, and the signals of
# both are played in order of time, as far as both have come. That is where the bits are exchanged. A machine's own
# clock needs nothing of the other, and runs in devices/serial.pyx. turns.pyx keeps a machine from outrunning a signal.

cdef enum:
    SIGNAL_SHIFT  # this machine's clock has moved a bit
    SIGNAL_DATA  # it has written SB
    SIGNAL_LISTEN  # it has begun to wait for the other's clock, or stopped
    SIGNAL_LIGHT
    SIGNAL_READ  # it has loaded A from a port before the other had come so far, and A must be put right

cdef enum:
    MOST_SIGNALS = 64
    SIGNALS_SPARE = 16  # more than one instruction makes
    CAREFUL_DOTS = 4 * DOTS_PER_FRAME

cdef struct Signal:
    i64 time
    u8 kind, value
    u8 light_bit  # for a read of infrared: the bit of `value` that light turns over

# One end. Its times are the cable's, which is its machine's plus `offset`.
cdef struct Plug:
    Core* gb
    Plug* other
    i64 offset
    i64 known  # all its signals up to this time have been noted
    i64 careful_until  # it reads a port in a way that cannot be put right, so it must not run ahead
    u8 data, listening, bits, light  # as of the last signal played
    u8 was_fast  # its machine has used a CGB's fast clock
    u8 trusting  # its last turn counted on the other's not using that
    u32 first, count
    Signal signals[MOST_SIGNALS]


cdef inline Signal* wire_signal(Plug* plug, u32 index) noexcept nogil:
    return &plug.signals[(plug.first + index) % MOST_SIGNALS]


cdef inline bint wire_listens(Core* gb) noexcept nogil:
    return gb.s.serial.control & 0x81 == 0x80


cdef void wire_note(Plug* plug, i64 time, u8 kind, u8 value, u8 light_bit) noexcept nogil:
    """`time` is the machine's own."""
    if plug.count < MOST_SIGNALS:
        wire_signal(plug, plug.count)[0] = Signal(time + plug.offset, kind, value, light_bit)
        plug.count += 1
    if plug.count >= MOST_SIGNALS - SIGNALS_SPARE:
        core_stop(plug.gb, STOP_LIMIT)


cdef void wire_begin_fast(Plug* plug) noexcept nogil:
    """If the other has run on past this, trusting that it would not come, the byte starts where that one has got to.

    So every bit is right on both sides, and the two consoles' clocks slip, once, by a millisecond at most.
    """
    cdef i64 slip = max(0, plug.other.known - plug.known) if plug.other.trusting and not plug.was_fast else 0
    plug.was_fast = True
    plug.offset += slip
    plug.known += slip


cdef bint wire_has(Plug* plug, u8 kind) noexcept nogil:
    cdef u32 index
    for index in range(plug.count):
        if wire_signal(plug, index).kind == kind:
            return True
    return False


cdef void wire_shift(Plug* plug) noexcept nogil:
    """Against an end that is not listening, the clock's owner takes in ones, as with no cable."""
    cdef Plug* other = plug.other
    cdef u8 out = plug.data >> 7
    plug.data = (plug.data << 1 | (other.data >> 7 if other.listening else 1)) & 0xFF
    if not other.listening:
        return
    other.data = (other.data << 1 | out) & 0xFF
    other.bits += 1
    if other.bits == 8:
        other.listening = other.bits = 0
        if wire_listens(other.gb) and not wire_has(other, SIGNAL_LISTEN):
            other.gb.s.serial.control &= 0x7F
        interrupt_request(other.gb, IRQ_SERIAL)
        trace_edit(other.gb)


cdef void wire_play_next(Plug* plug) noexcept nogil:
    cdef Signal* signal = wire_signal(plug, 0)
    plug.first, plug.count = (plug.first + 1) % MOST_SIGNALS, plug.count - 1
    if signal.kind == SIGNAL_SHIFT: wire_shift(plug)
    elif signal.kind == SIGNAL_DATA: plug.data = signal.value
    elif signal.kind == SIGNAL_LISTEN: plug.listening, plug.bits = signal.value != 0, 0
    elif signal.kind == SIGNAL_LIGHT: plug.light = signal.value != 0
    else:
        plug.gb.s.cpu.a = signal.value ^ signal.light_bit * plug.other.light if signal.light_bit else plug.data
        trace_edit(plug.gb)


cdef inline i64 wire_order(Plug* plug, i64 until) noexcept nogil:
    """Of signals at one time, a clock's edge goes first and a read last."""
    cdef Signal* signal = wire_signal(plug, 0)
    return 8 * signal.time + signal.kind if plug.count and 8 * signal.time + signal.kind <= until else NEVER


cdef inline void wire_deliver(Plug* plug) noexcept nogil:
    if not plug.count and plug.gb.s.serial.data != plug.data:
        plug.gb.s.serial.data = plug.data
        trace_edit(plug.gb)


cdef void wire_reach(Plug* plug, i64 time, u8 last_kind) noexcept nogil:
    """Its machine has noted its signals before its own `time`, and at it up to `last_kind`. Play what both have."""
    plug.known = max(plug.known, time + plug.offset)
    if not (plug.count or plug.other.count):
        return
    cdef i64 until = min(8 * plug.known + last_kind, 8 * plug.other.known + SIGNAL_READ), own, others
    while True:
        own, others = wire_order(plug, until), wire_order(plug.other, until)
        if own == others == NEVER:
            break
        wire_play_next(plug if own <= others else plug.other)
    wire_deliver(plug)
    wire_deliver(plug.other)


cdef i64 wire_last_bit(Plug* plug, u32* missing) noexcept nogil:
    """When the other's noted signals end the byte that this end waits for; or NEVER, and how many bits they lack."""
    cdef u32 index
    cdef Signal* signal
    missing[0] = 8 - plug.bits
    for index in range(plug.other.count):
        signal = wire_signal(plug.other, index)
        missing[0] -= signal.kind == SIGNAL_SHIFT
        if not missing[0]:
            return signal.time
    return NEVER


cdef i64 wire_due(Plug* plug) noexcept nogil:
    """The machine's own time at which the byte that it waits for is whole, if that is known."""
    cdef u32 missing
    cdef i64 time = wire_last_bit(plug, &missing) if plug.listening and not plug.count else NEVER
    return time if time == NEVER else time - plug.offset


cdef bint wire_loads_a(Core* gb) noexcept nogil:
    """Whether the instruction under way is a load of A. One that is fetched from a port is not looked at again."""
    cdef u32 pc = gb.instruction_pc
    if gb.mapped[pc >> 12] == NULL and not bus_in_hram(pc):
        return False
    return bus_peek(gb, pc) in (0x0A, 0x1A, 0x2A, 0x3A, 0x7E, 0xF0, 0xF2, 0xFA)


cdef void wire_note_read(Core* gb, u8 value, u8 light_bit) noexcept nogil:
    """The CPU reads SB or a sensor. If the other machine is behind and may change that, it has to catch up first."""
    cdef Plug* plug = gb.plug
    wire_reach(plug, gb.s.now, SIGNAL_READ)
    if gb.outside or not (light_bit or plug.count or gb.s.serial.control & 0x80):
        return
    if not wire_loads_a(gb):
        if plug.careful_until < plug.known:
            core_stop(gb, STOP_LIMIT)
        plug.careful_until = plug.known + CAREFUL_DOTS
    elif plug.other.known < plug.known:
        wire_note(plug, gb.s.now, SIGNAL_READ, value, light_bit)
        core_stop(gb, STOP_LIMIT)


cdef inline bint infrared_lit(Core* gb) noexcept nogil:
    return gb.s.infrared & 1 | gb.s.cartridge.light


cdef void infrared_changed(Core* gb) noexcept nogil:
    if gb.plug:
        serial_sync(gb, gb.s.now)
        wire_note(gb.plug, gb.s.now, SIGNAL_LIGHT, infrared_lit(gb), 0)


cdef u8 infrared_read(Core* gb, u8 dark, u8 light_bit) noexcept nogil:
    """A sensor's register, which is `dark` with `light_bit` turned over while the other machine's light is on."""
    if not gb.plug:
        return dark
    idle_give_up(gb)
    serial_sync(gb, gb.s.now)
    wire_note_read(gb, dark, light_bit)
    if gb.plug.other.light:
        trace_edit(gb)
    return dark ^ light_bit * gb.plug.other.light


cdef void wire_fields(Walk* w, Plug* plug, i64 now) noexcept nogil:
    """Signals are saved from the start of their array."""
    cdef i64 times[MOST_SIGNALS]
    cdef u8 parts[MOST_SIGNALS][3]
    cdef Signal* signal
    cdef u32 index
    memset(times, 0, sizeof(times))
    memset(parts, 0, sizeof(parts))
    for index in range(plug.count):
        signal = wire_signal(plug, index)
        times[index] = signal.time
        parts[index][0], parts[index][1], parts[index][2] = signal.kind, signal.value, signal.light_bit
    walk_time(w, "known", &plug.known)
    walk_time(w, "careful_until", &plug.careful_until)
    walk_u8(w, "data", &plug.data, 0xFF)
    walk_u8(w, "listening", &plug.listening, 1)
    walk_u8(w, "bits", &plug.bits, 7)
    walk_u8(w, "light", &plug.light, 1)
    walk_u8(w, "was_fast", &plug.was_fast, 1)
    walk_u8(w, "trusting", &plug.trusting, 1)
    walk_u32(w, "count", &plug.count, MOST_SIGNALS)
    walk_array(w, "times", times, 8, MOST_SIGNALS, True)
    walk_bytes(w, "signals", &parts[0][0], 3 * MOST_SIGNALS)
    if w.mode != WALK_LOAD or w.invalid:
        return
    plug.first, plug.offset = 0, plug.known - now
    for index in range(plug.count):
        plug.signals[index] = Signal(times[index], parts[index][0], parts[index][1], parts[index][2])
        walk_require(w, "times", (times[index - 1] if index else 0) <= times[index] <= plug.known)
