# Integer types, and the constants that more than one device uses.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int8_t i8
ctypedef int16_t i16
ctypedef int32_t i32
ctypedef int64_t i64

cdef extern from "platform.h" nogil:
    const i64 NEVER
    const u64 EACH_BYTE  # 1 in each of the eight bytes
    bint likely(bint condition)
    bint unlikely(bint condition)
    int lowest_bit(u64 bits)
    u64 load64(const void* source)
    u16 load16(const void* source)
    void store16(void* target, u16 value)
    void store64(void* target, u64 value)
    u32 load32(const void* source)
    u64 reverse_bytes(u64 value)

cdef enum:
    WIDTH = 160
    HEIGHT = 144
    LINES = 154
    LINE_DOTS = 456
    DOTS_PER_FRAME = 70224
    DOTS_PER_SECOND = 4194304

cdef enum:
    IRQ_VBLANK = 1
    IRQ_STAT = 2
    IRQ_TIMER = 4
    IRQ_SERIAL = 8
    IRQ_JOYPAD = 16

# The short cuts. None changes what is emulated, and tests switch each off to show it.
cdef enum:
    FAST_LINES = 1
    FAST_REUSE = 2
    FAST_IDLE = 4
    FAST_PAGES = 8
    FAST_APU = 16
    FAST_HALT = 32
    FAST_THREADED = 64
    FAST_COPIES = 128
    FAST_ALL = 255

# Why the run loop returned; several can hold at once.
cdef enum:
    STOP_FRAME = 1
    STOP_LIMIT = 2
    STOP_HOOK = 4
    STOP_TRACE = 8
    STOP_LOCK_UP = 16
    STOP_CODE = 32  # these two are for the core alone, which then judges the debugger's traps
    STOP_SPRUNG = 64
    STOP_PRINT = 128

cdef enum:
    TRACE_WRITES = 1  # the debugger records
    TRACE_READS = 2  # no read may be skipped
    TRACE_LOCKED = 4
    TRACE_STEPS = 8  # no instruction may be skipped
    TRACE_MARKERS = 16
    TRACE_JOURNAL = 32  # each turn of the run loop is one instruction, and is looked at
    TRACE_FIXED_LY = 64  # LY reads as Gameboy Doctor wants

FRAME_DOTS = DOTS_PER_FRAME
cdef tuple MODELS = tuple(Model)
