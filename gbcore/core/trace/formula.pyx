# Evaluates an expression that gbcore.program.expressions has compiled: each term takes its operands from a stack, and
# leaves its value there. Nothing here changes the machine.

cdef enum:
    TERM_NUMBER
    TERM_ARGUMENT
    TERM_AF
    TERM_BC
    TERM_DE
    TERM_HL
    TERM_SP
    TERM_PC
    TERM_IME
    TERM_RETURN_SLOT
    TERM_FRAME
    TERM_DOTS
    TERM_CYCLES
    TERM_DOTS_TO_VBLANK
    TERM_READ  # the first with one operand
    TERM_READ_BIG_ENDIAN
    TERM_BANK_AT
    TERM_TRUNCATE_FLOAT
    TERM_ORDER_FLOAT
    TERM_ORDER_INTEGER
    TERM_ADD  # the first with two
    TERM_SUBTRACT
    TERM_MULTIPLY
    TERM_DIVIDE
    TERM_MODULO
    TERM_SHIFT_LEFT
    TERM_SHIFT_RIGHT
    TERM_AND
    TERM_OR
    TERM_XOR
    TERM_EQUAL
    TERM_LESS
    TERM_CHOOSE  # three

cdef enum:
    FORMULA_DEPTH = 512
    FORMULA_ARGUMENTS = 4

cdef tuple TERM_NAMES = tuple(
    "number argument af bc de hl sp pc ime return_slot frame dots cycles dots_to_vblank read read_big_endian "
    "bank_at truncate_float order_float order_integer + - * / % << >> & | ^ == < choose".split()
)

cdef struct Term:
    int kind
    int bank  # of a read
    i64 number  # for a read, its size


cdef inline int formula_operands(int kind) noexcept nogil:
    return (kind >= TERM_READ) + (kind >= TERM_ADD) + (kind >= TERM_CHOOSE)


cdef i64 formula_leaf(Core* gb, const Term* term, const i64* arguments) noexcept nogil:
    cdef Cpu* cpu = &gb.s.cpu
    cdef int kind = term.kind
    if kind == TERM_NUMBER: return term.number
    elif kind == TERM_ARGUMENT: return arguments[<u64>term.number % FORMULA_ARGUMENTS]
    elif kind == TERM_AF: return cpu.a << 8 | cpu.f
    elif kind == TERM_BC: return cpu.b << 8 | cpu.c
    elif kind == TERM_DE: return cpu.d << 8 | cpu.e
    elif kind == TERM_HL: return cpu.hl
    elif kind == TERM_SP: return cpu.sp
    elif kind == TERM_PC: return cpu.pc
    elif kind == TERM_IME: return cpu.ime
    elif kind == TERM_RETURN_SLOT: return marks_return_slot(gb)
    elif kind == TERM_FRAME: return gb.s.frames
    elif kind == TERM_DOTS: return gb.s.now
    elif kind == TERM_CYCLES: return core_cycles(gb)
    if not ppu_running(gb):
        return 0
    ppu_catch_up(gb, gb.s.now)
    return ppu_next_time(&gb.s.ppu, gb.s.now, HEIGHT, DOT_VBLANK) - gb.s.now


cdef inline i64 formula_order(double value) noexcept nogil:
    """An integer that compares as the real number does."""
    cdef i64 bits
    memcpy(&bits, &value, 8)
    return -(bits & 0x7FFFFFFFFFFFFFFFLL) if bits < 0 else bits


cdef i64 formula_unary(Core* gb, const Term* term, i64 value) noexcept nogil:
    cdef u64 bits = 0
    cdef u32 index, size = min(<u64>term.number, <u64>8), address
    cdef float real
    if term.kind in (TERM_READ, TERM_READ_BIG_ENDIAN):
        for index in range(size):
            address = (<u64>value + (size - 1 - index if term.kind == TERM_READ else index)) & 0xFFFF
            if term.bank == MAPPED_BANK:
                bits = bits << 8 | bus_peek(gb, address)
            else:
                bits = bits << 8 | field_peek(gb, term.bank * (address >= ROMX_START), address)
        return bits
    if term.kind == TERM_BANK_AT:
        return bus_bank_at(gb, value & 0xFFFF)
    if term.kind == TERM_ORDER_INTEGER:
        return formula_order(<double>value)
    memcpy(&real, &value, 4)
    if term.kind == TERM_ORDER_FLOAT:
        return formula_order(real)
    return <i64>real if -1e18 < real < 1e18 else 0


cdef inline i64 formula_binary(int kind, i64 a, i64 b) noexcept nogil:
    """Division rounds down, and by 0 gives 0."""
    if kind == TERM_ADD: return <u64>a + <u64>b
    elif kind == TERM_SUBTRACT: return <u64>a - <u64>b
    elif kind == TERM_MULTIPLY: return <u64>a * <u64>b
    elif kind == TERM_SHIFT_LEFT: return <u64>a << (b & 63)
    elif kind == TERM_SHIFT_RIGHT: return a >> (b & 63)
    elif kind == TERM_AND: return a & b
    elif kind == TERM_OR: return a | b
    elif kind == TERM_XOR: return a ^ b
    elif kind == TERM_EQUAL: return a == b
    elif kind == TERM_LESS: return a < b
    if b == 0 or b == -1:
        return <u64>a * <u64>b if kind == TERM_DIVIDE else 0
    cdef bint below = a % b != 0 and (a < 0) != (b < 0)
    return a // b - below if kind == TERM_DIVIDE else a % b + b * below


cdef i64 formula_evaluate(Core* gb, const Term* terms, u32 count, const i64* arguments) noexcept nogil:
    """`Formula` has checked that the terms fit the stack, and leave one value."""
    cdef i64 stack[FORMULA_DEPTH]
    cdef i64* top = stack
    cdef const Term* term
    cdef u32 index
    cdef int operands
    stack[1] = 0
    for index in range(count):
        term = &terms[index]
        operands = formula_operands(term.kind)
        top += 1 - operands
        if operands == 0: top[0] = formula_leaf(gb, term, arguments)
        elif operands == 1: top[0] = formula_unary(gb, term, top[0])
        elif operands == 2: top[0] = formula_binary(term.kind, top[0], top[1])
        else: top[0] = top[1] if top[0] else top[2]
    return stack[1]
