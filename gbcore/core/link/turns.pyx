# Running two linked machines in turns. The one that is behind runs, for as long as the other cannot affect it unseen:
# a whole frame, unless it waits for the other's clock. A frame of the pair is a frame of the first machine. The second
# is brought to the same moment, wherever that is in its own frame.

cdef enum:
    LONGEST_INSTRUCTION = 24  # dots
    NO_TURN = 2

# A port as the last turn left it, to see what has been done to the machine since.
cdef struct PortView:
    i64 now
    u8 data, listening, light

cdef struct Pair:
    Plug plugs[2]
    PortView left[2]
    i64 frame_end  # once the first machine has ended its frame; else NEVER
    i64 frames_left
    u8 turn  # the machine that Python has interrupted, or NO_TURN
    bint render, sound
    bint report_frames[2]
    HeldLines held


cdef inline PortView turns_view(Core* gb) noexcept nogil:
    return PortView(gb.s.now, gb.s.serial.data, wire_listens(gb), infrared_lit(gb))


cdef void turns_plug_in(Pair* pair) noexcept nogil:
    """The cable is in only while the pair runs. What was done meanwhile, a load or a run too, happened in no time."""
    cdef Plug* plug
    cdef PortView view, left
    cdef int side
    for side in range(2):
        plug, left = &pair.plugs[side], pair.left[side]
        view = turns_view(plug.gb)
        plug.gb.plug, plug.offset = plug, plug.known - view.now
        if view.now != left.now:
            plug.count = plug.bits = 0
            plug.data, plug.listening, plug.light = view.data, view.listening, view.light
            continue
        if view.data != left.data:
            wire_note(plug, view.now, SIGNAL_DATA, view.data, 0)
        if view.listening != left.listening:
            wire_note(plug, view.now, SIGNAL_LISTEN, view.listening, 0)
        if view.light != left.light:
            wire_note(plug, view.now, SIGNAL_LIGHT, view.light, 0)
    wire_reach(&pair.plugs[0], pair.plugs[0].gb.s.now, SIGNAL_READ)


cdef void turns_unplug(Pair* pair) noexcept nogil:
    cdef Core* gb
    cdef int side
    for side in range(2):
        gb = pair.plugs[side].gb
        if gb.screen.held:
            ppu_sync(gb, gb.s.now)  # lines that are due must not be drawn later, with nothing to hold the old ones
        gb.plug, gb.screen.held = NULL, NULL
        gb.stop &= ~STOP_LIMIT
        pair.left[side] = turns_view(gb)
        if wire_listens(gb) and gb.events[EVENT_SERIAL] != NEVER:
            serial_schedule(gb)


cdef i64 turns_quiet_until(Plug* plug) noexcept nogil:
    """Before this time its machine makes no further signal."""
    cdef Core* gb = plug.gb
    if gb.s.cpu.mode == CPU_HALTED and not gb.s.serial.edges_left and not interrupt_pending(gb):
        return max(plug.known, gb.next_event + plug.offset)
    return plug.known


cdef i64 turns_limit(Plug* plug) noexcept nogil:
    """How far it can run with no byte from the other arriving unseen, even if that one starts its fastest clock now.

    While both wait for a clock, the fast one would make turns very short, so it is not expected until it has been used.
    """
    cdef Core* other = plug.other.gb
    cdef u32 missing
    plug.trusting = False
    if plug.known < plug.careful_until:
        return turns_quiet_until(plug.other) - LONGEST_INSTRUCTION
    if not plug.listening or wire_last_bit(plug, &missing) != NEVER:
        return NEVER
    plug.trusting = other.s.cgb_mode and wire_listens(other) and not plug.other.was_fast
    cdef i64 bit_dots = (16 if other.s.cgb_mode and not plug.trusting else 512) >> other.s.double_speed
    return turns_quiet_until(plug.other) + (missing - 1) * bit_dots - LONGEST_INSTRUCTION


cdef bint turns_gives_way(Plug* plug) noexcept nogil:
    """Whether a machine just behind lets the other go first, so that its next instruction misses no clock edge."""
    cdef Plug* other = plug.other
    if not (plug.listening and other.gb.s.serial.edges_left) or other.known - plug.known > LONGEST_INSTRUCTION:
        return False
    return other.known >= other.careful_until and not wire_has(other, SIGNAL_READ)


cdef u32 turns_take(Pair* pair, int side) noexcept nogil:
    """Run one machine for a turn, and return why it stopped."""
    cdef Plug* plug = &pair.plugs[side]
    cdef Core* gb = plug.gb
    cdef i64 limit = turns_limit(plug), end = pair.frame_end
    cdef Joypad pad = gb.s.joypad
    if side:
        if end == NEVER:
            end = plug.other.gb.events[EVENT_FRAME] + plug.other.offset
        limit = min(limit, end)
        gb.screen.held = &pair.held if gb.events[EVENT_FRAME] + plug.offset > end else NULL
    if plug.listening and wire_due(plug) != gb.events[EVENT_SERIAL]:
        serial_schedule(gb)
    if limit != NEVER:
        scheduler_set(gb, EVENT_LIMIT, max(limit - plug.offset, gb.s.now + 1))
    # The second machine's last whole frame may have begun in the pair's last but one.
    gb.want_render = pair.render and pair.frames_left <= 1 + side
    gb.want_sound = pair.sound and pair.frames_left <= 1 + side
    gb.frames_left = 1
    cdef u32 reasons = core_run_frames(gb)
    if gb.events[EVENT_LIMIT] != NEVER:
        scheduler_set(gb, EVENT_LIMIT, NEVER)
    serial_sync(gb, gb.s.now)
    wire_reach(plug, gb.s.now, SIGNAL_READ)
    if reasons & STOP_FRAME and side:
        memset(pair.held.taken, 0, HEIGHT)
        if gb.s.joypad.held != pad.held or memcmp(gb.s.joypad.release_in, pad.release_in, sizeof(pad.release_in)):
            gb.s.joypad.held, gb.s.joypad.release_in = pad.held, pad.release_in  # they count the pair's frames
            trace_buttons(gb)
    elif reasons & STOP_FRAME:
        pair.frame_end = gb.s.frame_start + plug.offset
    return reasons


cdef void turns_end_frame(Pair* pair) noexcept nogil:
    cdef Core* second = pair.plugs[1].gb
    cdef Joypad before = second.s.joypad
    joypad_end_frame(&second.s.joypad)
    if memcmp(before.release_in, second.s.joypad.release_in, sizeof(before.release_in)):
        trace_buttons(second)
    pair.frame_end = NEVER
    pair.frames_left -= 1


cdef u32 turns_run(Pair* pair, int* last) noexcept nogil:
    """Work on `frames_left`, returning now and then. Gives any reasons for which machine `last` needs Python."""
    cdef i64 enough = max(0, pair.frames_left - FRAMES_PER_BURST)
    cdef u32 reasons
    cdef int side
    while pair.frames_left > enough:
        if pair.plugs[1].known >= pair.frame_end:
            turns_end_frame(pair)
            continue
        side = pair.turn
        if pair.frame_end != NEVER:
            side = 1
        elif side == NO_TURN:
            side = pair.plugs[1].known < pair.plugs[0].known
            side ^= turns_gives_way(&pair.plugs[side])
        reasons = turns_take(pair, side)
        pair.turn = NO_TURN if reasons & (STOP_LIMIT | STOP_FRAME) else side
        if reasons & ~(STOP_LIMIT if pair.report_frames[side] else STOP_LIMIT | STOP_FRAME):
            last[0] = side
            return reasons
    return 0


cdef void turns_fields(Walk* w, Pair* pair) noexcept nogil:
    """The machines are loaded first."""
    cdef Plug* plugs = pair.plugs
    cdef u8 ended = pair.frame_end != NEVER
    cdef int side
    for side in range(2):
        walk_section(w, <const char*>b"second_plug" if side else <const char*>b"first_plug", 1)
        wire_fields(w, &plugs[side], plugs[side].gb.s.now)
    walk_section(w, "pair", 1)
    walk_u8(w, "turn", &pair.turn, NO_TURN)
    walk_u8(w, "ended", &ended, 1)
    walk_require(w, "known", -4 * DOTS_PER_FRAME < plugs[0].known - plugs[1].known < 4 * DOTS_PER_FRAME)
    if w.mode == WALK_LOAD:
        pair.frame_end = plugs[0].gb.s.frame_start + plugs[0].offset if ended else NEVER
    held_fields(w, &pair.held)
