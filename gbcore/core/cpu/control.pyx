# Jumps, interrupts, and the states in which the CPU runs no instructions.

cdef enum:
    SWITCH_CLOCKS = 0x20004  # the pause of a speed switch, in clocks of the new speed (speed_switch_timing)


cdef inline void cpu_jump(Regs* r, u32 target) noexcept nogil:
    cpu_go_to(r, target)
    cpu_idle(r)


cdef inline void cpu_branch(Regs* r, u32 target) noexcept nogil:
    """A jump that seldom leaves its page, so that the next fetch need not wait for the page table."""
    if not r.threaded:
        cpu_go_to(r, target)
    elif unlikely(target ^ r.began >= 0x1000):
        cpu_go_to(r, target)
    elif unlikely(target >= (WRAM_START if r.traced else ECHOX_START)):  # it may be unwritten, or leave HRAM
        cpu_go_to(r, target)
    else:
        r.pc = target
    cpu_idle(r)
    search_arrive(r.gb, target, r.now)


cdef inline void cpu_jr(Regs* r, bint taken) noexcept nogil:
    cdef int offset = <i8>cpu_operand(r)
    if taken:
        cpu_branch(r, (r.pc + offset) & 0xFFFF)


cdef inline void cpu_jp(Regs* r, bint taken) noexcept nogil:
    cdef u32 target = cpu_operand16(r)
    if taken:
        cpu_branch(r, target)


cdef inline void cpu_enter(Regs* r, u32 target) noexcept nogil:
    cpu_push_bus(r, r.pc)
    marks_enter(r.gb, r.sp, MARK_CALL)
    cpu_go_to(r, target)


cdef inline void cpu_call(Regs* r, bint taken) noexcept nogil:
    cdef u32 target = cpu_operand16(r)
    if taken:
        cpu_enter(r, target)


cdef inline void cpu_ret_if(Regs* r, bint taken) noexcept nogil:
    cpu_idle(r)
    if taken:
        cpu_jump(r, cpu_pop(r))


cdef inline void cpu_enable_now(Core* gb) noexcept nogil:
    gb.s.cpu.ime = True
    if interrupt_pending(gb):
        gb.deadline = 0


cdef inline void cpu_enable_soon(Core* gb) noexcept nogil:
    gb.s.cpu.enabling = True
    gb.deadline = 0


cdef void cpu_dispatch(Core* gb) noexcept nogil:
    """The interrupt is chosen between the two pushes, so the first can cancel it by landing on IE (ie_push)."""
    cdef Cpu* cpu = &gb.s.cpu
    cdef Regs r
    cpu_load(&r, gb)
    r.traced = trace_records(gb)
    r.pc = (r.pc - cpu.halt_bug) & 0xFFFF
    gb.instruction_pc = r.pc
    cpu.ime = cpu.halt_bug = cpu.enabling = cpu.prefetched = False
    cpu_idle(&r)
    cpu_step_pair(&r, r.pc, -1)
    r.sp = cpu_step_pair(&r, r.sp, -1)
    cpu_write(&r, r.sp, r.pc >> 8)
    scheduler_run(gb, r.now)
    cdef u32 pending = interrupt_pending(gb)
    r.sp = (r.sp - 1) & 0xFFFF
    cpu_write(&r, r.sp, r.pc & 0xFF)
    r.pc = 0
    if pending:
        scheduler_run(gb, r.now - r.cycle // 2)
        cpu.requested &= ~(1 << lowest_bit(pending))
        r.pc = 0x40 + 8 * lowest_bit(pending)
    marks_enter(gb, r.sp, MARK_INTERRUPT + MARK_CALL * lowest_bit(pending) if pending else MARK_CALL)
    cpu_store_place(&r)
    if r.traced:
        trace_interrupt(gb)


cdef inline void cpu_set_mode(Core* gb, u8 mode) noexcept nogil:
    if unlikely(gb.s.oam_dma.active):
        scheduler_run(gb, gb.s.now)
        oam_dma_sync(gb, gb.s.now)
    gb.s.cpu.mode = mode
    if unlikely(gb.s.oam_dma.active):
        oam_dma_resume(gb)


cdef inline void cpu_fall_asleep(Core* gb, u8 mode, int dots) noexcept nogil:
    """A block of VRAM DMA that is due waits for the CPU to wake, and none falls due in these last dots."""
    cdef u8 due = gb.s.vram_dma.due
    vram_dma_sleep(gb)
    gb.s.now += dots
    if mode != CPU_HALTED:
        scheduler_run(gb, gb.s.now)
    cpu_set_mode(gb, mode)
    gb.s.vram_dma.due = due


cdef void cpu_prefetch(Core* gb) noexcept nogil:
    gb.s.cpu.opcode = bus_peek(gb, gb.s.cpu.pc)
    gb.s.cpu.prefetched = True


cdef void cpu_halt(Core* gb) noexcept nogil:
    """With an interrupt already pending the CPU stays awake, and fails to advance PC (Pan Docs, "halt bug")."""
    scheduler_run(gb, gb.s.now)
    if interrupt_pending(gb):
        gb.s.cpu.halt_bug = True
        return
    if gb.s.vram_dma.due and not gb.s.cpu.ime:  # the next opcode runs twice (hdma_late_m3halt_m2unhalt_inc)
        cpu_prefetch(gb)
        gb.s.cpu.halt_bug = True
    cpu_fall_asleep(gb, CPU_HALTED, gb.cycle)


cdef void cpu_switch_speed(Core* gb, bint pause) noexcept nogil:
    """The divider restarts a cycle after STOP, and the two clocks come out of step (AGE's speed-switch tests)."""
    cdef State* s = &gb.s
    if s.vram_dma.due or not pause:
        # The byte after STOP runs (stop_key1_joypad0_interrupt1, hdma_late_speedchange_inc).
        cpu_prefetch(gb)
        s.cpu.padded = False
    cpu_fall_asleep(gb, CPU_SWITCHING, gb.cycle - (0 if pause else s.double_speed))
    timer_reset_divider(gb, True)
    apu_switch_speed(gb, not s.double_speed)
    s.fast_dots = core_cycles(gb) - s.now
    s.speed_since = s.now
    s.double_speed ^= 1
    s.switch_armed = False
    gb.cycle = 4 >> s.double_speed
    if not pause:
        cpu_set_mode(gb, CPU_RUNNING)
    elif s.double_speed:
        s.cpu.wake_at = s.now + SWITCH_CLOCKS // 2
    else:
        s.timer.origin -= 1
        s.cpu.wake_at = s.timer.origin + SWITCH_CLOCKS
        s.now = s.timer.origin + gb.cycle
    timer_reschedule(gb)


cdef void cpu_stop(Core* gb) noexcept nogil:
    """Pan Docs, "Using the STOP instruction"."""
    cdef State* s = &gb.s
    scheduler_run(gb, s.now)
    idle_give_up(gb)
    cdef bint pending = interrupt_pending(gb)
    s.cpu.padded = not pending
    if joypad_lines(&s.joypad):
        if not pending:
            cpu_set_mode(gb, CPU_HALTED)
    elif s.switch_armed:
        cpu_switch_speed(gb, not pending)
    else:
        s.now += gb.cycle
        scheduler_run(gb, s.now)
        timer_reset_divider(gb, False)
        cpu_freeze(gb, True)


cdef void cpu_freeze(Core* gb, bint frozen) noexcept nogil:
    """Enter or leave STOP. A CGB's PPU runs on, in black unless it had its memories at that moment (stop_instr).

    On leaving, the CPU waits for the oscillator as after a speed switch, while all else runs (stop_read_ly).
    """
    cdef State* s = &gb.s
    ppu_sync_scan(gb, s.now)
    timer_sync(gb, s.now)
    serial_sync(gb, s.now)
    apu_sync(gb)
    s.ppu.dark = frozen and s.cgb and not ppu_vram_locked(gb, False)
    s.ppu.hidden |= not frozen and not s.cgb  # what is left of the frame is no whole picture
    cpu_set_mode(gb, CPU_STOPPED if frozen else CPU_SWITCHING)
    s.cpu.wake_at = s.now + (SWITCH_CLOCKS >> s.double_speed)
    s.timer.frozen = frozen
    s.timer.origin = s.now
    screen_rebuild(gb)
    timer_reschedule(gb)
    ppu_schedule(gb, s.now)


cdef void cpu_lock_up(Core* gb) noexcept nogil:
    gb.s.cpu.pc = gb.instruction_pc
    gb.s.cpu.mode = CPU_LOCKED
    core_stop(gb, STOP_LOCK_UP)


cdef inline void cpu_wake(Core* gb) noexcept nogil:
    cdef Cpu* cpu = &gb.s.cpu
    cpu_set_mode(gb, CPU_RUNNING)
    cpu.pc += cpu.padded
    cpu.padded = False
    if gb.s.vram_dma.per_hblank:
        vram_dma_wake(gb)


cdef void cpu_wait(Core* gb) noexcept nogil:
    """Pass one M-cycle asleep, after those in which nothing can happen."""
    cdef State* s = &gb.s
    cdef u8 mode = s.cpu.mode
    cdef bint wakes = mode == CPU_HALTED or mode == CPU_SWITCHING
    cdef i64 until = min(gb.next_event, s.cpu.wake_at) if mode == CPU_SWITCHING else gb.next_event
    cdef i64 start = s.now
    if mode == CPU_STOPPED and joypad_lines(&s.joypad):
        cpu_freeze(gb, False)
        return
    if gb.fast_paths & FAST_HALT and not (wakes and interrupt_pending(gb)):
        s.now += max(0, until - s.now - 1) & -<i64>gb.cycle
    # A DMG looks for interrupts half way through the cycle, a CGB as it starts (halt_ime1_timing2).
    if wakes and not s.cgb:
        scheduler_run(gb, s.now + 2)
    s.now += gb.cycle
    if mode == CPU_STOPPED and not s.cgb and s.ppu.lcdc & LCDC_ON:
        s.ppu.line_start += s.now - start
    if wakes and (interrupt_pending(gb) or (mode == CPU_SWITCHING and s.now >= s.cpu.wake_at)):
        cpu_wake(gb)
