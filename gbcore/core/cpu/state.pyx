# The CPU's state between instructions.

cdef enum:
    CPU_RUNNING
    CPU_HALTED
    CPU_SWITCHING  # the pause of a speed switch, or after STOP: a HALT that also ends at `wake_at`
    CPU_STOPPED
    CPU_LOCKED

cdef struct Cpu:
    u8 a, f, b, c, d, e
    u16 hl, sp, pc
    u8 ime
    u8 enabling  # EI has run, and takes effect after the next opcode fetch
    u8 halt_bug  # the next opcode fetch does not advance PC
    u8 padded  # STOP skips the byte after it, as the CPU wakes
    u8 prefetched, opcode  # the next opcode was fetched as the CPU fell asleep, and takes no cycle of its own
    u8 mode
    u8 requested  # IF
    u8 enabled  # IE
    i64 wake_at


cdef void cpu_fields(Walk* w, State* s) noexcept nogil:
    cdef Cpu* cpu = &s.cpu
    walk_section(w, "cpu", 1)
    walk_u8(w, "cpu.a", &cpu.a, 0xFF)
    walk_u8(w, "cpu.f", &cpu.f, 0xF0)
    walk_u8(w, "cpu.b", &cpu.b, 0xFF)
    walk_u8(w, "cpu.c", &cpu.c, 0xFF)
    walk_u8(w, "cpu.d", &cpu.d, 0xFF)
    walk_u8(w, "cpu.e", &cpu.e, 0xFF)
    walk_u16(w, "cpu.hl", &cpu.hl, 0xFFFF)
    walk_u16(w, "cpu.sp", &cpu.sp, 0xFFFF)
    walk_u16(w, "cpu.pc", &cpu.pc, 0xFFFF)
    walk_u8(w, "cpu.ime", &cpu.ime, 1)
    walk_u8(w, "cpu.enabling", &cpu.enabling, 1)
    walk_u8(w, "cpu.halt_bug", &cpu.halt_bug, 1)
    walk_u8(w, "cpu.padded", &cpu.padded, 1)
    walk_u8(w, "cpu.prefetched", &cpu.prefetched, 1)
    walk_u8(w, "cpu.opcode", &cpu.opcode, 0xFF)
    walk_u8(w, "cpu.mode", &cpu.mode, CPU_LOCKED)
    walk_u8(w, "cpu.requested", &cpu.requested, 0x1F)
    walk_u8(w, "cpu.enabled", &cpu.enabled, 0xFF)
    walk_time(w, "cpu.wake_at", &cpu.wake_at)
    walk_require(w, "cpu.wake_at", cpu.wake_at <= s.now + SWITCH_CLOCKS)
