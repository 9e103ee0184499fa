# Arithmetic and its flags.

cdef inline void alu_add(Regs* r, u32 value, u32 carry) noexcept nogil:
    cdef u32 total = r.a + value + carry
    r.nibbles = r.a ^ value ^ total
    r.carry = total >> 8
    r.a = r.result = total & 0xFF


cdef inline u32 alu_compare(Regs* r, u32 value, u32 carry) noexcept nogil:
    """Subtract from A, and return the difference."""
    cdef u32 difference = r.a - value - carry
    r.nibbles = r.a ^ value ^ difference | NIBBLES_N
    r.carry = difference >> 31
    r.result = difference & 0xFF
    return r.result


cdef inline void alu_logic(Regs* r, u32 value, u32 nibbles) noexcept nogil:
    r.a = r.result = value
    r.nibbles = nibbles
    r.carry = 0


cdef inline void alu_and(Regs* r, u32 value) noexcept nogil:
    alu_logic(r, r.a & value, NIBBLES_H)


cdef inline void alu_xor(Regs* r, u32 value) noexcept nogil:
    alu_logic(r, r.a ^ value, 0)


cdef inline void alu_or(Regs* r, u32 value) noexcept nogil:
    alu_logic(r, r.a | value, 0)


cdef inline u32 alu_inc(Regs* r, u32 value) noexcept nogil:
    r.result = (value + 1) & 0xFF
    r.nibbles = value ^ r.result
    return r.result


cdef inline u32 alu_dec(Regs* r, u32 value) noexcept nogil:
    r.result = (value - 1) & 0xFF
    r.nibbles = value ^ r.result | NIBBLES_N
    return r.result


cdef inline void alu_add_hl(Regs* r, u32 value) noexcept nogil:
    cdef u32 total = r.hl + value
    r.nibbles = (r.hl ^ value ^ total) >> 8
    r.carry = total >> 16
    r.hl = total & 0xFFFF
    cpu_idle(r)


cdef inline u32 alu_offset_sp(Regs* r) noexcept nogil:
    """SP plus a signed operand. The flags are those of adding the low bytes."""
    cdef u32 offset = <u32><i8>cpu_operand(r)
    cdef u32 total = r.sp + offset
    r.nibbles = (r.sp ^ offset ^ total) & 0x1FF
    r.carry = r.nibbles >> 8
    r.result = 1
    cpu_idle(r)
    return total & 0xFFFF


cdef inline void alu_daa(Regs* r) noexcept nogil:
    cdef bint adding = not r.nibbles & NIBBLES_N
    cdef u32 correction = 6 if r.nibbles & NIBBLES_H or (adding and r.a & 15 > 9) else 0
    if r.carry or (adding and r.a > 0x99):
        correction |= 0x60
        r.carry = 1
    r.a = r.result = (r.a + correction if adding else r.a - correction) & 0xFF
    r.nibbles &= NIBBLES_N


cdef inline void alu_set_carry(Regs* r, u32 carry) noexcept nogil:
    r.carry = carry
    r.nibbles = 0


cdef inline u32 alu_shift(Regs* r, u32 kind, u32 value) noexcept nogil:
    """RLC, RRC, RL, RR, SLA, SRA, SWAP or SRL."""
    cdef u32 shifted, out = value & 1
    if kind == 0: shifted, out = value << 1 | value >> 7, value >> 7
    elif kind == 1: shifted = value >> 1 | value << 7
    elif kind == 2: shifted, out = value << 1 | r.carry, value >> 7
    elif kind == 3: shifted = value >> 1 | r.carry << 7
    elif kind == 4: shifted, out = value << 1, value >> 7
    elif kind == 5: shifted = value >> 1 | value & 0x80
    elif kind == 6: shifted, out = value >> 4 | value << 4, 0
    else: shifted = value >> 1
    alu_set_carry(r, out)
    r.result = shifted & 0xFF
    return r.result


cdef inline void alu_rotate_a(Regs* r, u32 kind) noexcept nogil:
    r.a = alu_shift(r, kind, r.a)
    r.result = 1


cdef inline u32 alu_prefixed(Regs* r, u32 opcode, u32 value) noexcept nogil:
    """What a $CB opcode makes of its operand."""
    cdef u32 bit = 1 << (opcode >> 3 & 7)
    if opcode < 0x40:
        return alu_shift(r, opcode >> 3, value)
    if opcode < 0x80:
        r.result = value & bit
        r.nibbles = NIBBLES_H
        return value
    return value & ~bit if opcode < 0xC0 else value | bit
