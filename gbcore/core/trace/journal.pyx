# Follows a machine one turn of the run loop at a time, for the debugger's views: it can keep each instruction, each
# event of the frame, and the sound channels' waves. All of it is called under TRACE_JOURNAL only.

cdef enum:
    WAVE_DOTS = 128  # from one sample of the waves to the next
    MOST_WAVE_SAMPLES = 1200  # a frame in which the LCD is switched on can last twice as long as others
    MOST_HANDLERS = 8  # that have interrupted each other
    FIXED_LY = 0x90  # what LY reads under TRACE_FIXED_LY

cdef enum:
    TURN_NONE
    TURN_INSTRUCTION
    TURN_INTERRUPT
    TURN_VRAM_DMA
    TURN_ASLEEP

cdef enum:
    NOTE_WRITE
    NOTE_READ
    NOTE_INTERRUPT
    NOTE_VRAM_DMA
    NOTE_ASLEEP

# Where the PPU is. Dot 0 is where LY changes. With the LCD off, it is where it would be had it run on.
cdef struct Beam:
    u16 line, dot
    u8 lcd_on

# The machine as a turn begins.
cdef struct Turn:
    i64 dots, frame
    Beam beam
    i16 bank, operand_bank
    u16 pc, sp
    u8 registers[8]  # A, F, B, C, D, E, H, L
    u8 code[4]
    u8 kind

# An event. `gbcore.debug.events` reads these as an array, so the two must agree.
cdef packed struct Note:
    i64 began  # when its turn did
    u32 length  # in dots
    u16 line, dot, pc, address, value, source
    i16 bank
    u8 kind, lcd_on, refused

cdef struct Growing:
    u8* items
    u32 count, room

cdef struct Journal:
    bint keeps_turns, keeps_notes, keeps_waves
    bint short_of_memory
    Growing turns, notes
    Turn turn  # the one under way
    u16 dma_source, dma_target  # as it began
    int asleep  # the note of the sleep under way, or -1
    u32 handler_count
    u32 handlers[MOST_HANDLERS]  # the notes of the interrupts that have not returned
    u16 handler_stacks[MOST_HANDLERS]
    u16 hblanks[HEIGHT]  # the dot at which each line's mode 3 ended, or 0
    i64 next_sample
    u32 sample_count
    u8 samples[MOST_WAVE_SAMPLES][4]


cdef void* journal_append(Journal* j, Growing* kept, size_t size) noexcept nogil:
    cdef void* larger
    if kept.count == kept.room:
        larger = realloc(kept.items, (2 * <size_t>kept.room + 1024) * size)
        if not larger:
            j.short_of_memory = True
            return NULL
        kept.items, kept.room = <u8*>larger, 2 * kept.room + 1024
    kept.count += 1
    return kept.items + (kept.count - 1) * size


cdef inline Beam journal_beam(Core* gb) noexcept nogil:
    cdef bint on = ppu_running(gb)
    cdef i64 start = gb.s.frame_start - (DOT_SCAN if gb.pyboy_frames else HEIGHT * LINE_DOTS + DOT_VBLANK)
    if on:
        start = gb.s.ppu.line_start - gb.s.ppu.line * LINE_DOTS
    cdef u32 place = <u32>(gb.s.now - start + DOTS_PER_FRAME - DOT_LY) % DOTS_PER_FRAME
    return Beam(place // LINE_DOTS, place % LINE_DOTS, on)


cdef inline Note* journal_note_at(Journal* j, u32 index) noexcept nogil:
    return <Note*>j.notes.items + index


cdef Note* journal_note(Journal* j, int kind, Beam beam, u32 address, u32 value) noexcept nogil:
    """Add an event of the turn under way."""
    cdef Note* note = <Note*>journal_append(j, &j.notes, sizeof(Note))
    cdef Turn* turn = &j.turn
    if note:
        note[0] = Note(turn.dots, 0, beam.line, beam.dot, turn.pc, address, value, 0, turn.bank, kind, beam.lcd_on, 0)
    return note


cdef void journal_write(Core* gb, u32 address, u8 value) noexcept nogil:
    """Called before each write of the CPU to anything but WRAM and HRAM."""
    cdef Journal* j = gb.trace.journal
    cdef Note* note
    if j.keeps_notes and not (SRAM_START <= address < OAM_START or bus_in_hram(address)):
        note = journal_note(j, NOTE_WRITE, journal_beam(gb), address, value)
        if note and address == REG_DMA:
            note.length = 160 * gb.cycle


cdef inline bint journal_fixes(Core* gb, u32 address) noexcept nogil:
    """Whether the CPU reads FIXED_LY there. This alone is asked whether or not there is a journal."""
    return unlikely(gb.tracing & TRACE_FIXED_LY) and address == REG_LY


cdef void journal_read(Core* gb, u32 address) noexcept nogil:
    """Called before each read of data."""
    cdef Journal* j = gb.trace.journal
    cdef u8 value
    if j.keeps_notes and (VRAM_START <= address < VRAM_END or (address >= OAM_START and not bus_in_hram(address))):
        scheduler_run(gb, gb.s.now)
        value = FIXED_LY if journal_fixes(gb, address) else bus_peek(gb, address)
        journal_note(j, NOTE_READ, journal_beam(gb), address, value)


cdef void journal_refuse(Core* gb, u32 address) noexcept nogil:
    """The access that was just noted did not reach VRAM or OAM."""
    cdef Journal* j = gb.trace.journal
    if j.notes.count and journal_note_at(j, j.notes.count - 1).address == address:
        journal_note_at(j, j.notes.count - 1).refused = True


cdef void journal_note_vram_dma(Core* gb, Journal* j) noexcept nogil:
    """Blocks with no pause between them are one event."""
    cdef Note* note = journal_note_at(j, j.notes.count - 1) if j.notes.count else NULL
    if not (note and note.kind == NOTE_VRAM_DMA and note.began + note.length == j.turn.dots):
        note = journal_note(j, NOTE_VRAM_DMA, j.turn.beam, VRAM_START | j.dma_target & 0x1FF0, 0)
        if not note:
            return
        note.source = j.dma_source
    note.value += 16
    note.length = <u32>(gb.s.now - note.began)


cdef void journal_follow_handlers(Core* gb, Journal* j) noexcept nogil:
    """An interrupt lasts until its return address has left the stack."""
    cdef Note* note
    cdef u32 index
    if j.turn.kind == TURN_INTERRUPT:
        note = journal_note(j, NOTE_INTERRUPT, j.turn.beam, gb.s.cpu.pc, 0)
        if note and j.handler_count < MOST_HANDLERS:
            j.handlers[j.handler_count], j.handler_stacks[j.handler_count] = j.notes.count - 1, gb.s.cpu.sp
            j.handler_count += 1
    for index in range(j.handler_count):
        note = journal_note_at(j, j.handlers[index])
        note.length = <u32>(gb.s.now - note.began)
    while j.handler_count and gb.s.cpu.sp > j.handler_stacks[j.handler_count - 1]:
        j.handler_count -= 1


cdef void journal_follow_sleep(Core* gb, Journal* j) noexcept nogil:
    cdef u8 mode = gb.s.cpu.mode
    cdef Note* note
    if mode != CPU_RUNNING and j.asleep < 0:
        note = journal_note(j, NOTE_ASLEEP, j.turn.beam, 0, 0)
        if note:
            note.value = 0 if mode == CPU_HALTED else 1 if mode == CPU_STOPPED else 2 if mode == CPU_SWITCHING else 3
            note.pc -= j.turn.kind == TURN_ASLEEP and mode != CPU_LOCKED  # it fell asleep before the journal began
            j.asleep = j.notes.count - 1
    if j.asleep >= 0:
        note = journal_note_at(j, j.asleep)
        note.length = <u32>(gb.s.now - note.began)
    if mode == CPU_RUNNING:
        j.asleep = -1


cdef void journal_find_hblank(Core* gb, Journal* j) noexcept nogil:
    cdef int dot = ppu_catch_up(gb, gb.s.now), hblank
    if gb.s.ppu.line < HEIGHT:
        hblank = ppu_hblank_dot(gb, dot)
        if hblank <= dot:
            j.hblanks[gb.s.ppu.line] = hblank - DOT_LY


cdef void journal_sample(Core* gb, Journal* j) noexcept nogil:
    cdef Apu* a = &gb.s.apu
    cdef u8* sample
    while j.next_sample <= gb.s.now and j.sample_count < MOST_WAVE_SAMPLES:
        apu_sync(gb)
        sample = j.samples[j.sample_count]
        sample[PULSE_1], sample[PULSE_2] = pulse_digital(&a.channels[PULSE_1]), pulse_digital(&a.channels[PULSE_2])
        sample[WAVE], sample[NOISE] = wave_digital(a), noise_digital(a)
        j.sample_count += 1
        j.next_sample += WAVE_DOTS


cdef void journal_end_turn(Core* gb, Journal* j) noexcept nogil:
    cdef Turn* kept
    if j.keeps_turns and j.turn.kind in (TURN_INSTRUCTION, TURN_INTERRUPT):
        kept = <Turn*>journal_append(j, &j.turns, sizeof(Turn))
        if kept:
            kept[0] = j.turn
    if j.keeps_notes:
        if j.turn.kind == TURN_VRAM_DMA:
            journal_note_vram_dma(gb, j)
        journal_follow_handlers(gb, j)
        journal_follow_sleep(gb, j)
        if ppu_running(gb):
            journal_find_hblank(gb, j)
    if j.keeps_waves:
        journal_sample(gb, j)


cdef void journal_begin_turn(Core* gb, Journal* j) noexcept nogil:
    cdef Cpu* cpu = &gb.s.cpu
    cdef Turn* turn = &j.turn
    cdef u8* r = turn.registers
    cdef u32 index
    if cpu.mode != CPU_RUNNING:
        turn.kind = TURN_ASLEEP
    elif gb.s.vram_dma.due:
        turn.kind, j.dma_source, j.dma_target = TURN_VRAM_DMA, gb.s.vram_dma.source, gb.s.vram_dma.target
    else:
        turn.kind = TURN_INTERRUPT if cpu.ime and interrupt_pending(gb) else TURN_INSTRUCTION
    turn.dots, turn.frame, turn.beam = gb.s.now, gb.s.frames, journal_beam(gb)
    turn.pc, turn.sp, turn.bank = cpu.pc, cpu.sp, bus_bank_at(gb, cpu.pc)
    if j.keeps_turns:
        r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = cpu.a, cpu.f, cpu.b, cpu.c, cpu.d, cpu.e, cpu.hl >> 8, cpu.hl
        for index in range(4):
            turn.code[index] = bus_peek(gb, (cpu.pc + index) & 0xFFFF)
        turn.operand_bank = bus_bank_at(gb, turn.code[2] << 8 | turn.code[1])


cdef void journal_turn(Core* gb) noexcept nogil:
    """Called between any two turns of the run loop. A turn that a hook has put off did nothing."""
    cdef Journal* j = gb.trace.journal
    if j.turn.kind != TURN_NONE and (gb.s.now != j.turn.dots or gb.s.cpu.pc != j.turn.pc):
        journal_end_turn(gb, j)
    j.turn.kind = TURN_NONE
    if not gb.stop:
        journal_begin_turn(gb, j)
