# The CPU on 64 KiB of flat memory, with its bus cycles recorded: what single-instruction test suites describe.

cdef enum:
    BARE_MOST_ACCESSES = 8

cdef struct BareAccess:
    i64 time
    u32 address
    u8 value
    bint write

cdef struct Bare:
    u8* memory
    u32 count
    BareAccess accesses[BARE_MOST_ACCESSES]


cdef u8 bare_access(Core* gb, u32 address, int value) noexcept nogil:
    """A write, or a read if `value` is negative."""
    cdef Bare* bare = <Bare*>gb.bare
    if value >= 0:
        bare.memory[address] = value
    bare.accesses[bare.count] = BareAccess(gb.s.now, address, bare.memory[address], value >= 0)
    bare.count += 1
    return bare.memory[address]


def run_bare_instruction(Machine machine not None, u8[::1] memory not None):
    cdef Core* gb = machine.core()
    cdef Bare bare
    cdef BareAccess access
    cdef i64 start = gb.s.now
    if memory.shape[0] != 0x10000:
        raise InvalidValueError("flat memory has 65,536 bytes")
    bare.memory, bare.count = &memory[0], 0
    gb.bare = &bare
    bus_close_pages(gb)
    gb.hram_readable = gb.hram_writable = False
    gb.deadline = 0
    cpu_run(gb)
    gb.bare = NULL
    bus_map(gb)
    scheduler_run(gb, gb.s.now)
    cycles = [None] * ((gb.s.now - start) // gb.cycle)
    for access in bare.accesses[:bare.count]:
        cycles[(access.time - start) // gb.cycle] = (access.address, access.value, access.write)
    return cycles
