# `Registers`: the CPU's registers as Python attributes.

CpuMode = IntEnum("CpuMode", {"RUNNING": CPU_RUNNING, "HALTED": CPU_HALTED, "STOPPED": CPU_STOPPED}, module=__name__)


@cython.final
@cython.internal
cdef class Register:
    """One register, or a pair, as the offsets in `Cpu` of its high and low bytes."""

    cdef str name
    cdef Py_ssize_t high, low  # `high` is negative for a single byte
    cdef u8 mask  # the bits of the low byte that exist

    def __get__(self, Registers registers, _owner):
        if registers is None:
            return self
        cdef u8* cpu = <u8*>&registers.allocation.core().s.cpu
        return cpu[self.low] if self.high < 0 else cpu[self.high] << 8 | cpu[self.low]

    def __set__(self, Registers registers not None, value):
        cdef u32 number = checked(value, 0, 0xFF if self.high < 0 else 0xFFFF, self.name)
        cdef u8* cpu = <u8*>&registers.allocation.core().s.cpu
        cpu[self.low] = number & self.mask
        if self.high >= 0:
            cpu[self.high] = number >> 8
        trace_edit(registers.allocation.gb)


cdef Cpu CPU_LAYOUT  # only its members' addresses are used


cdef Register register_at(str name, void* high, void* low, u8 mask=0xFF):
    cdef Register register = Register.__new__(Register)
    register.name, register.mask = name, mask
    register.high = <u8*>high - <u8*>&CPU_LAYOUT if high else -1
    register.low = <u8*>low - <u8*>&CPU_LAYOUT
    return register


cdef class Registers:
    cdef Allocation allocation

    A = register_at("A", NULL, &CPU_LAYOUT.a)
    F = register_at("F", NULL, &CPU_LAYOUT.f, 0xF0)
    B = register_at("B", NULL, &CPU_LAYOUT.b)
    C = register_at("C", NULL, &CPU_LAYOUT.c)
    D = register_at("D", NULL, &CPU_LAYOUT.d)
    E = register_at("E", NULL, &CPU_LAYOUT.e)
    H = register_at("H", NULL, <u8*>&CPU_LAYOUT.hl + 1)
    L = register_at("L", NULL, &CPU_LAYOUT.hl)
    AF = register_at("AF", &CPU_LAYOUT.a, &CPU_LAYOUT.f, 0xF0)
    BC = register_at("BC", &CPU_LAYOUT.b, &CPU_LAYOUT.c)
    DE = register_at("DE", &CPU_LAYOUT.d, &CPU_LAYOUT.e)
    HL = register_at("HL", <u8*>&CPU_LAYOUT.hl + 1, &CPU_LAYOUT.hl)
    SP = register_at("SP", <u8*>&CPU_LAYOUT.sp + 1, &CPU_LAYOUT.sp)
    PC = register_at("PC", <u8*>&CPU_LAYOUT.pc + 1, &CPU_LAYOUT.pc)

    def __cinit__(self, Machine machine not None):
        machine.core()
        self.allocation = machine.allocation

    @property
    def IME(self):
        return <bint>self.allocation.core().s.cpu.ime

    @IME.setter
    def IME(self, bint value):
        cdef Cpu* cpu = &self.allocation.core().s.cpu
        cpu.ime, cpu.enabling = value, False
        trace_edit(self.allocation.gb)

    @property
    def halted(self):
        return self.allocation.core().s.cpu.mode != CPU_RUNNING

    @halted.setter
    def halted(self, bint value):
        cdef Core* gb = self.allocation.core()
        if gb.s.cpu.mode == CPU_STOPPED:
            cpu_freeze(gb, False)
        cpu_set_mode(gb, CPU_HALTED if value else CPU_RUNNING)
        gb.s.cpu.halt_bug = gb.s.cpu.prefetched = gb.s.cpu.padded = False
        trace_edit(gb)
