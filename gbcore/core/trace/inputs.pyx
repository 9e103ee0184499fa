# Logs what comes from outside, so that the timeline can run the past again. The bindings call these functions whether
# or not there is a `gb.trace`.

cdef inline bint trace_records(Core* gb) noexcept nogil:
    return gb.tracing & TRACE_WRITES != 0


cdef void trace_frame(Core* gb) noexcept nogil:
    cdef Trace* t = gb.trace
    if not trace_records(gb):
        return
    if t.frame_count < MOST_SPAN:
        t.buttons[t.frame_count] = t.held
        t.sounds[t.frame_count] = gb.mixer.recording
        t.frame_count += 1
    t.held = gb.s.joypad.held
    t.frame_end = gb.s.now
    t.due_frame += t.due_frame == gb.s.frames and t.work_left > 0 and t.due_frame < t.latest_frame
    if t.profile.on:
        profile_end_frame(gb, &t.profile)


cdef inline bint trace_keyframe_due(Core* gb) noexcept nogil:
    return trace_records(gb) and gb.trace.live and gb.s.frames >= gb.trace.due_frame


cdef void trace_log(Core* gb, bint is_poke, int bank, u32 address, u8 value) noexcept nogil:
    """Keep an input for the timeline. A keyframe takes over from a log that grows too long."""
    cdef Trace* t = gb.trace
    cdef Input* entry
    if t.input_count >= MOST_INPUTS or not trace_reserve(t, t.input_count + 1):
        t.edited = True
        trace_call_python(gb)
    if t.input_count < 16 * MOST_INPUTS and trace_reserve(t, t.input_count + 1):
        entry = &t.inputs[t.input_count]
        t.input_count += 1
        entry.dots, entry.frame = gb.s.now, gb.s.frames
        entry.is_poke, entry.bank, entry.address, entry.value = is_poke, bank, address, value
        memcpy(entry.release_in, gb.s.joypad.release_in, sizeof(entry.release_in))


cdef bint trace_reserve(Trace* t, u32 count) noexcept nogil:
    cdef void* larger
    if count > t.input_room:
        larger = realloc(t.inputs, 2 * <size_t>count * sizeof(Input))
        if not larger:
            return False
        t.inputs, t.input_room = <Input*>larger, 2 * count
    return True


cdef void trace_count_edit(Core* gb) noexcept nogil:
    cdef Trace* t = gb.trace
    t.edits += 1
    t.edit_frame = gb.s.frames
    t.frame_end = -1


cdef void trace_share_ram(Core* gb) noexcept nogil:
    """Python is given a view of cartridge RAM."""
    if not gb.ram_shared and trace_records(gb):
        memcpy(gb.trace.known_ram, gb.ram, gb.ram_size)
    gb.ram_shared = True


cdef inline void trace_note_ram(Core* gb) noexcept nogil:
    """Called as a run ends: what has changed in cartridge RAM so far is the program's doing."""
    if unlikely(gb.ram_shared) and trace_records(gb) and gb.trace.ram_written:
        gb.trace.ram_written = gb.mapped[SRAM_START >> 12] != NULL
        memcpy(gb.trace.known_ram, gb.ram, gb.ram_size)


cdef inline void trace_find_edits(Core* gb) noexcept nogil:
    """Log what Python has written through a view of cartridge RAM. Call before the machine runs or the log is read."""
    if unlikely(gb.ram_shared) and trace_records(gb) and memcmp(gb.ram, gb.trace.known_ram, gb.ram_size):
        trace_log_ram(gb)


cdef void trace_log_ram(Core* gb) noexcept nogil:
    cdef u8* known = gb.trace.known_ram
    cdef u32 offset, address
    for offset in range(gb.ram_size):
        if gb.ram[offset] != known[offset]:
            address = SRAM_START + (offset & 0x1FFF)
            trace_log(gb, True, offset >> 13, address, gb.ram[offset])
            trace_change(gb, CELLS_CARTRIDGE + offset, address, known[offset], gb.ram[offset], BY_EDIT)
            known[offset] = gb.ram[offset]
    trace_count_edit(gb)


cdef void trace_poke(Core* gb, int bank, u32 address, u8 value) noexcept nogil:
    """Python is about to write a byte."""
    cdef u8* mark = marks_find(gb, bank, address)
    if mark:
        mark[0] = MARK_DATA
    if not trace_records(gb):
        return
    if address < ROM_END and bank != MAPPED_BANK:
        trace_load(gb)  # the past cannot be run again on a patched ROM
        return
    cdef int cell = trace_cell_at(gb, bank, address)
    cdef u8* place = trace_place(gb, cell) if cell >= 0 and address < OAM_START else NULL
    if cell >= CELLS_CARTRIDGE:
        if place[0] != gb.trace.known_ram[cell - CELLS_CARTRIDGE]:
            trace_find_edits(gb)
        gb.trace.known_ram[cell - CELLS_CARTRIDGE] = value
    trace_log(gb, True, bank, address, value)
    trace_count_edit(gb)
    if cell >= 0:
        trace_change(gb, cell, address, place[0] if place else bus_peek(gb, address), value, BY_EDIT)


cdef void trace_buttons(Core* gb) noexcept nogil:
    """Python has changed the buttons."""
    if trace_records(gb):
        gb.trace.held = gb.s.joypad.held
        trace_log(gb, False, 0, 0, gb.s.joypad.held)


cdef void trace_edit(Core* gb) noexcept nogil:
    """Python has changed the state in a way that only a keyframe can record."""
    cdef Trace* t = gb.trace
    if trace_records(gb):
        t.edited = True
        t.steps.sp = gb.s.cpu.sp
        t.looking &= ~LOOK_REGISTERS
        trace_count_edit(gb)
        trace_call_python(gb)


cdef void trace_load(Core* gb) noexcept nogil:
    """Python has put the machine in a state that need not follow from the last."""
    cdef Trace* t = gb.trace
    if trace_records(gb):
        t.loaded = t.jumped = True
        t.oam_expected = False
        t.held = gb.s.joypad.held
        t.frame_end = -1
        t.steps.sp = gb.s.cpu.sp
        memcpy(t.known_ram, gb.ram, gb.ram_size)
        if t.live:
            t.hit_count = 0
            unwritten_forget(t)
            profile_restart(gb, &t.profile)
        trace_call_python(gb)
