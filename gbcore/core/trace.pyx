# Where the debugger listens. Each is called only while its bit is set in `gb.tracing`.

cdef u8 trace_write(Core* gb, u32 address, u8 value) noexcept nogil:
    return value


cdef void trace_read(Core* gb, u32 address) noexcept nogil:
    pass


cdef void trace_locked(Core* gb, u32 address, bint write) noexcept nogil:
    pass


cdef void trace_step(Core* gb, bint interrupt) noexcept nogil:
    pass


cdef void trace_marker(Core* gb, u8 opcode) noexcept nogil:
    pass


# These are called whether or not there is a `gb.trace`.

cdef void trace_frame(Core* gb) noexcept nogil:
    pass


cdef void trace_poke(Core* gb, int bank, u32 address, u8 value) noexcept nogil:
    pass


cdef void trace_buttons(Core* gb) noexcept nogil:
    pass


cdef void trace_edit(Core* gb) noexcept nogil:
    pass


cdef void trace_load(Core* gb) noexcept nogil:
    pass

