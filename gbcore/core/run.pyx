# The run loop: between bursts of instructions it runs events, transfers and interrupts, and it counts frames.

cdef enum:
    FRAMES_PER_BURST = 32  # between looks at Python's signals


cdef inline i64 core_cycles(Core* gb) noexcept nogil:
    cdef State* s = &gb.s
    return s.now + s.fast_dots + (s.now - s.speed_since if s.double_speed else 0)


cdef void core_schedule_frame(Core* gb, i64 after) noexcept nogil:
    cdef i64 time = max(after + 1, gb.s.frame_start + DOTS_PER_FRAME)
    if ppu_running(gb):
        ppu_catch_up(gb, after)
        if gb.pyboy_frames:
            time = ppu_next_time(&gb.s.ppu, after, 0, DOT_SCAN)
        else:
            time = ppu_next_time(&gb.s.ppu, after, HEIGHT, DOT_VBLANK)
    scheduler_set(gb, EVENT_FRAME, time)


cdef void core_frame_event(Core* gb, i64 time) noexcept nogil:
    gb.s.frame_start = time
    core_schedule_frame(gb, time)
    core_stop(gb, STOP_FRAME)


cdef void core_rebuild(Core* gb) noexcept nogil:
    """Derive everything else from `gb.s`, in which no event may be overdue."""
    gb.cycle = 4 >> gb.s.double_speed
    gb.drawing.predicted_hblank = gb.drawing.changes.count = 0
    gb.hook_time = -1
    search_restart(gb)
    screen_rebuild(gb)
    ppu_rebuild_rows(gb)
    gb.banks = cartridge_select(gb)
    bus_map(gb)
    timer_reschedule(gb)
    oam_dma_schedule(gb)
    ppu_schedule(gb, gb.s.now)


cdef void core_settle(Core* gb) noexcept nogil:
    """Bring every device up to now. The state is then the same whichever short cuts were taken."""
    ppu_sync_scan(gb, gb.s.now)
    oam_dma_sync(gb, gb.s.now)
    timer_sync(gb, gb.s.now)
    serial_sync(gb, gb.s.now)
    cartridge_pass_time(gb, 0)
    apu_sync(gb)


cdef inline void core_execute(Core* gb, bint stepping) noexcept nogil:
    gb.deadline = 0 if stepping else gb.next_event
    if stepping or not search_for_loops(gb):
        cpu_run(gb)


cdef u32 core_run(Core* gb) noexcept nogil:
    """Run to an instruction boundary with a reason to stop, and return the reasons."""
    cdef State* s = &gb.s
    cdef u32 reasons
    while True:
        scheduler_run(gb, s.now)
        if unlikely(gb.stop & (STOP_CODE | STOP_SPRUNG)):
            traps_judge(gb)
        if unlikely(gb.tracing & TRACE_JOURNAL):
            journal_turn(gb)
        if gb.stop:
            reasons = gb.stop
            gb.stop = 0
            return reasons
        if s.cpu.mode != CPU_RUNNING:
            cpu_wait(gb)
            continue
        if unlikely(s.vram_dma.due):
            vram_dma_copy_block(gb)
            continue
        if unlikely(trace_records(gb)):
            gb.trace.steps.began = s.now
        if s.cpu.ime and interrupt_pending(gb):
            cpu_dispatch(gb)
        else:
            core_execute(gb, gb.single_step or gb.tracing & TRACE_JOURNAL)
        if unlikely(trace_records(gb)) and gb.trace.profile.on:
            profile_catch_up(gb)
        if unlikely(gb.single_step) and not gb.stop & (STOP_HOOK | STOP_CODE):
            core_stop(gb, STOP_LIMIT)


cdef void core_end_frame(Core* gb) noexcept nogil:
    if gb.render and (gb.s.ppu.hidden or not ppu_running(gb)):
        screen_clear(gb)
    if unlikely(gb.s.model == MODEL_SGB):
        sgb_end_frame(gb, not gb.screen.blank)
    apu_end_frame(gb)
    joypad_end_frame(&gb.s.joypad)
    gb.s.frames += 1
    gb.frames_left -= 1
    trace_frame(gb)


cdef u32 core_run_frames(Core* gb) noexcept nogil:
    """Work on `gb.frames_left`, which must not be 0. Returns early when Python is needed, and now and then anyway."""
    cdef u32 reasons = 0
    cdef bint output
    cdef int _frame
    trace_find_edits(gb)
    for _frame in range(FRAMES_PER_BURST):
        output = gb.every_frame or gb.frames_left == 1
        gb.render = (output and gb.want_render) or gb.s.model == MODEL_SGB  # which reads data from the picture
        apu_begin_frame(gb, output and gb.want_sound)
        reasons = core_run(gb)
        if reasons & STOP_FRAME:
            core_end_frame(gb)
            if trace_keyframe_due(gb):
                reasons |= STOP_TRACE
        if reasons != STOP_FRAME or gb.report_frames or gb.single_step or not gb.frames_left:
            break
    trace_note_ram(gb)
    return reasons
