# Running instructions: threaded where that is possible, and else with every fetch going by the bus.

cdef enum:
    ONWARD = 0x200  # in place of an opcode: nothing that was run needs more work


cdef u32 cpu_run_plainly(Core* gb) noexcept nogil:
    """Run one instruction, and more until `gb.deadline` or code that can be threaded.

    Returns ONWARD, or the opcode that `cpu_execute` refused.
    """
    cdef Cpu* cpu = &gb.s.cpu
    cdef Regs r
    cpu_load(&r, gb)
    r.traced = trace_records(gb)
    cdef u32 opcode = cpu_fetch(&r)
    if opcode == HOOKED:
        return opcode
    if unlikely(cpu.enabling | cpu.halt_bug | cpu.prefetched):
        if cpu.enabling:
            cpu_enable_now(gb)
        r.pc = (r.pc - cpu.halt_bug) & 0xFFFF
        if cpu.prefetched:
            opcode = cpu.opcode
            r.now -= r.cycle
        cpu.enabling = cpu.halt_bug = cpu.prefetched = False
    while likely(cpu_execute(&r, opcode)):
        if r.traced:
            steps_after(&r, opcode)
        if r.now >= gb.deadline or threaded_reaches(gb, r.pc):
            opcode = ONWARD
            break
        opcode = cpu_fetch(&r)
    cpu_store(&r)
    return opcode


cdef inline void cpu_run(Core* gb) noexcept nogil:
    """Run one instruction, and more until `gb.deadline`."""
    cdef u32 opcode = ONWARD
    cdef i64 began = gb.s.now
    while True:
        if not threaded_reaches(gb, gb.s.cpu.pc) or gb.s.cpu.halt_bug | gb.s.cpu.prefetched:
            opcode = cpu_run_plainly(gb)
        elif likely(not trace_records(gb)):
            threaded_run(gb, &opcode)
        elif gb.trace.looking or gb.trace.profile.on:
            threaded_look(gb, &opcode)
        else:
            threaded_record(gb, &opcode)
        if opcode != ONWARD or gb.s.now >= gb.deadline:
            break
    if unlikely(trace_records(gb)):
        gb.trace.work_left -= gb.s.now - began
    if opcode == 0x76:
        cpu_halt(gb)
    elif opcode == 0x10:
        cpu_stop(gb)
    elif opcode < HOOKED:
        cpu_lock_up(gb)
    if opcode < HOOKED and trace_records(gb):
        steps_follow(gb, opcode, False)
