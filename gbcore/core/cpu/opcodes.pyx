# The instruction set. The chain in `cpu_execute` becomes one C switch as long as it only tests `opcode ==`.
# setup.py makes the handlers of cpu/threaded.pyx from the same lines, so each opcode takes one, ending in a comment.

cdef inline void cpu_store_sp(Regs* r, u32 address) noexcept nogil:
    cpu_write(r, address, r.sp & 0xFF)
    cpu_write(r, (address + 1) & 0xFFFF, r.sp >> 8)


cdef inline void cpu_set_sp(Regs* r, u32 value) noexcept nogil:
    r.sp = value
    cpu_idle(r)


cdef inline void cpu_add_sp(Regs* r) noexcept nogil:
    cdef u32 sp = alu_offset_sp(r)
    if r.sp - sp <= 0x80:
        marks_discard(r.gb, sp, r.sp - sp)
    cpu_set_sp(r, sp)


cdef inline void cpu_set_af(Regs* r, u32 value) noexcept nogil:
    r.a = value >> 8
    cpu_set_flags(r, value)


cdef inline void cpu_reti(Regs* r) noexcept nogil:
    cpu_jump(r, cpu_pop(r))
    cpu_enable_now(r.gb)


cdef inline void cpu_marker(Regs* r, u8 opcode) noexcept nogil:
    if unlikely(r.gb.tracing & TRACE_MARKERS):
        trace_marker(r, opcode)


cdef inline void cpu_prefixed(Regs* r, u32 opcode) noexcept nogil:
    cdef u32 operand = opcode & 7
    if operand == 0: r.b = alu_prefixed(r, opcode, r.b)
    elif operand == 1: r.c = alu_prefixed(r, opcode, r.c)
    elif operand == 2: r.d = alu_prefixed(r, opcode, r.d)
    elif operand == 3: r.e = alu_prefixed(r, opcode, r.e)
    elif operand == 4: cpu_set_h(r, alu_prefixed(r, opcode, r.hl >> 8))
    elif operand == 5: cpu_set_l(r, alu_prefixed(r, opcode, r.hl & 0xFF))
    elif operand == 7: r.a = alu_prefixed(r, opcode, r.a)
    elif opcode >> 6 == 1: alu_prefixed(r, opcode, cpu_poll(r, r.hl))
    else: cpu_write(r, r.hl, alu_prefixed(r, opcode, cpu_read(r, r.hl)))


cdef inline bint cpu_execute(Regs* r, u32 opcode) noexcept nogil:
    """False for what leaves the run loop: HALT, STOP, an illegal opcode and HOOKED."""
    if opcode == 0x00: pass  # nop
    elif opcode == 0x01: cpu_set_bc(r, cpu_operand16(r))  # ld bc, n16
    elif opcode == 0x02: cpu_write(r, cpu_bc(r), r.a)  # ld [bc], a
    elif opcode == 0x03: cpu_set_bc(r, cpu_step_pair(r, cpu_bc(r), 1))  # inc bc
    elif opcode == 0x04: r.b = alu_inc(r, r.b)  # inc b
    elif opcode == 0x05: r.b = alu_dec(r, r.b)  # dec b
    elif opcode == 0x06: r.b = cpu_operand(r)  # ld b, n8
    elif opcode == 0x07: alu_rotate_a(r, 0)  # rlca
    elif opcode == 0x08: cpu_store_sp(r, cpu_operand16(r))  # ld [n16], sp
    elif opcode == 0x09: alu_add_hl(r, cpu_bc(r))  # add hl, bc
    elif opcode == 0x0A: r.a = cpu_poll(r, cpu_bc(r))  # ld a, [bc]
    elif opcode == 0x0B: cpu_set_bc(r, cpu_step_pair(r, cpu_bc(r), -1))  # dec bc
    elif opcode == 0x0C: r.c = alu_inc(r, r.c)  # inc c
    elif opcode == 0x0D: r.c = alu_dec(r, r.c)  # dec c
    elif opcode == 0x0E: r.c = cpu_operand(r)  # ld c, n8
    elif opcode == 0x0F: alu_rotate_a(r, 1)  # rrca
    elif opcode == 0x11: cpu_set_de(r, cpu_operand16(r))  # ld de, n16
    elif opcode == 0x12: cpu_write(r, cpu_de(r), r.a)  # ld [de], a
    elif opcode == 0x13: cpu_set_de(r, cpu_step_pair(r, cpu_de(r), 1))  # inc de
    elif opcode == 0x14: r.d = alu_inc(r, r.d)  # inc d
    elif opcode == 0x15: r.d = alu_dec(r, r.d)  # dec d
    elif opcode == 0x16: r.d = cpu_operand(r)  # ld d, n8
    elif opcode == 0x17: alu_rotate_a(r, 2)  # rla
    elif opcode == 0x18: cpu_jr(r, True)  # jr
    elif opcode == 0x19: alu_add_hl(r, cpu_de(r))  # add hl, de
    elif opcode == 0x1A: r.a = cpu_poll(r, cpu_de(r))  # ld a, [de]
    elif opcode == 0x1B: cpu_set_de(r, cpu_step_pair(r, cpu_de(r), -1))  # dec de
    elif opcode == 0x1C: r.e = alu_inc(r, r.e)  # inc e
    elif opcode == 0x1D: r.e = alu_dec(r, r.e)  # dec e
    elif opcode == 0x1E: r.e = cpu_operand(r)  # ld e, n8
    elif opcode == 0x1F: alu_rotate_a(r, 3)  # rra
    elif opcode == 0x20: cpu_jr(r, r.result != 0)  # jr nz
    elif opcode == 0x21: r.hl = cpu_operand16(r)  # ld hl, n16
    elif opcode == 0x22: cpu_write_hl_stepping(r, 1)  # ld [hl+], a
    elif opcode == 0x23: r.hl = cpu_step_pair(r, r.hl, 1)  # inc hl
    elif opcode == 0x24: cpu_set_h(r, alu_inc(r, r.hl >> 8))  # inc h
    elif opcode == 0x25: cpu_set_h(r, alu_dec(r, r.hl >> 8))  # dec h
    elif opcode == 0x26: cpu_set_h(r, cpu_operand(r))  # ld h, n8
    elif opcode == 0x27: alu_daa(r)  # daa
    elif opcode == 0x28: cpu_jr(r, r.result == 0)  # jr z
    elif opcode == 0x29: alu_add_hl(r, r.hl)  # add hl, hl
    elif opcode == 0x2A: r.a = cpu_read_hl_stepping(r, 1)  # ld a, [hl+]
    elif opcode == 0x2B: r.hl = cpu_step_pair(r, r.hl, -1)  # dec hl
    elif opcode == 0x2C: cpu_set_l(r, alu_inc(r, r.hl & 0xFF))  # inc l
    elif opcode == 0x2D: cpu_set_l(r, alu_dec(r, r.hl & 0xFF))  # dec l
    elif opcode == 0x2E: cpu_set_l(r, cpu_operand(r))  # ld l, n8
    elif opcode == 0x2F: r.a, r.nibbles = r.a ^ 0xFF, NIBBLES_N | NIBBLES_H  # cpl
    elif opcode == 0x30: cpu_jr(r, not r.carry)  # jr nc
    elif opcode == 0x31: r.sp = cpu_operand16(r)  # ld sp, n16
    elif opcode == 0x32: cpu_write_hl_stepping(r, -1)  # ld [hl-], a
    elif opcode == 0x33: r.sp = cpu_step_pair(r, r.sp, 1)  # inc sp
    elif opcode == 0x34: cpu_write(r, r.hl, alu_inc(r, cpu_read(r, r.hl)))  # inc [hl]
    elif opcode == 0x35: cpu_write(r, r.hl, alu_dec(r, cpu_read(r, r.hl)))  # dec [hl]
    elif opcode == 0x36: cpu_write(r, r.hl, cpu_operand(r))  # ld [hl], n8
    elif opcode == 0x37: alu_set_carry(r, 1)  # scf
    elif opcode == 0x38: cpu_jr(r, r.carry)  # jr c
    elif opcode == 0x39: alu_add_hl(r, r.sp)  # add hl, sp
    elif opcode == 0x3A: r.a = cpu_read_hl_stepping(r, -1)  # ld a, [hl-]
    elif opcode == 0x3B: r.sp = cpu_step_pair(r, r.sp, -1)  # dec sp
    elif opcode == 0x3C: r.a = alu_inc(r, r.a)  # inc a
    elif opcode == 0x3D: r.a = alu_dec(r, r.a)  # dec a
    elif opcode == 0x3E: r.a = cpu_operand(r)  # ld a, n8
    elif opcode == 0x3F: alu_set_carry(r, r.carry ^ 1)  # ccf
    elif opcode == 0x40: cpu_marker(r, 0x40)  # ld b, b
    elif opcode == 0x41: r.b = r.c  # ld b, c
    elif opcode == 0x42: r.b = r.d  # ld b, d
    elif opcode == 0x43: r.b = r.e  # ld b, e
    elif opcode == 0x44: r.b = r.hl >> 8  # ld b, h
    elif opcode == 0x45: r.b = r.hl & 0xFF  # ld b, l
    elif opcode == 0x46: r.b = cpu_read(r, r.hl)  # ld b, [hl]
    elif opcode == 0x47: r.b = r.a  # ld b, a
    elif opcode == 0x48: r.c = r.b  # ld c, b
    elif opcode == 0x49: pass  # ld c, c
    elif opcode == 0x4A: r.c = r.d  # ld c, d
    elif opcode == 0x4B: r.c = r.e  # ld c, e
    elif opcode == 0x4C: r.c = r.hl >> 8  # ld c, h
    elif opcode == 0x4D: r.c = r.hl & 0xFF  # ld c, l
    elif opcode == 0x4E: r.c = cpu_read(r, r.hl)  # ld c, [hl]
    elif opcode == 0x4F: r.c = r.a  # ld c, a
    elif opcode == 0x50: r.d = r.b  # ld d, b
    elif opcode == 0x51: r.d = r.c  # ld d, c
    elif opcode == 0x52: cpu_marker(r, 0x52)  # ld d, d
    elif opcode == 0x53: r.d = r.e  # ld d, e
    elif opcode == 0x54: r.d = r.hl >> 8  # ld d, h
    elif opcode == 0x55: r.d = r.hl & 0xFF  # ld d, l
    elif opcode == 0x56: r.d = cpu_read(r, r.hl)  # ld d, [hl]
    elif opcode == 0x57: r.d = r.a  # ld d, a
    elif opcode == 0x58: r.e = r.b  # ld e, b
    elif opcode == 0x59: r.e = r.c  # ld e, c
    elif opcode == 0x5A: r.e = r.d  # ld e, d
    elif opcode == 0x5B: pass  # ld e, e
    elif opcode == 0x5C: r.e = r.hl >> 8  # ld e, h
    elif opcode == 0x5D: r.e = r.hl & 0xFF  # ld e, l
    elif opcode == 0x5E: r.e = cpu_read(r, r.hl)  # ld e, [hl]
    elif opcode == 0x5F: r.e = r.a  # ld e, a
    elif opcode == 0x60: cpu_set_h(r, r.b)  # ld h, b
    elif opcode == 0x61: cpu_set_h(r, r.c)  # ld h, c
    elif opcode == 0x62: cpu_set_h(r, r.d)  # ld h, d
    elif opcode == 0x63: cpu_set_h(r, r.e)  # ld h, e
    elif opcode == 0x64: pass  # ld h, h
    elif opcode == 0x65: cpu_set_h(r, r.hl & 0xFF)  # ld h, l
    elif opcode == 0x66: cpu_set_h(r, cpu_read(r, r.hl))  # ld h, [hl]
    elif opcode == 0x67: cpu_set_h(r, r.a)  # ld h, a
    elif opcode == 0x68: cpu_set_l(r, r.b)  # ld l, b
    elif opcode == 0x69: cpu_set_l(r, r.c)  # ld l, c
    elif opcode == 0x6A: cpu_set_l(r, r.d)  # ld l, d
    elif opcode == 0x6B: cpu_set_l(r, r.e)  # ld l, e
    elif opcode == 0x6C: cpu_set_l(r, r.hl >> 8)  # ld l, h
    elif opcode == 0x6D: pass  # ld l, l
    elif opcode == 0x6E: cpu_set_l(r, cpu_read(r, r.hl))  # ld l, [hl]
    elif opcode == 0x6F: cpu_set_l(r, r.a)  # ld l, a
    elif opcode == 0x70: cpu_write(r, r.hl, r.b)  # ld [hl], b
    elif opcode == 0x71: cpu_write(r, r.hl, r.c)  # ld [hl], c
    elif opcode == 0x72: cpu_write(r, r.hl, r.d)  # ld [hl], d
    elif opcode == 0x73: cpu_write(r, r.hl, r.e)  # ld [hl], e
    elif opcode == 0x74: cpu_write(r, r.hl, r.hl >> 8)  # ld [hl], h
    elif opcode == 0x75: cpu_write(r, r.hl, r.hl & 0xFF)  # ld [hl], l
    elif opcode == 0x77: cpu_write(r, r.hl, r.a)  # ld [hl], a
    elif opcode == 0x78: r.a = r.b  # ld a, b
    elif opcode == 0x79: r.a = r.c  # ld a, c
    elif opcode == 0x7A: r.a = r.d  # ld a, d
    elif opcode == 0x7B: r.a = r.e  # ld a, e
    elif opcode == 0x7C: r.a = r.hl >> 8  # ld a, h
    elif opcode == 0x7D: r.a = r.hl & 0xFF  # ld a, l
    elif opcode == 0x7E: r.a = cpu_poll(r, r.hl)  # ld a, [hl]
    elif opcode == 0x7F: pass  # ld a, a
    elif opcode == 0x80: alu_add(r, r.b, 0)  # add b
    elif opcode == 0x81: alu_add(r, r.c, 0)  # add c
    elif opcode == 0x82: alu_add(r, r.d, 0)  # add d
    elif opcode == 0x83: alu_add(r, r.e, 0)  # add e
    elif opcode == 0x84: alu_add(r, r.hl >> 8, 0)  # add h
    elif opcode == 0x85: alu_add(r, r.hl & 0xFF, 0)  # add l
    elif opcode == 0x86: alu_add(r, cpu_read(r, r.hl), 0)  # add [hl]
    elif opcode == 0x87: alu_add(r, r.a, 0)  # add a
    elif opcode == 0x88: alu_add(r, r.b, r.carry)  # adc b
    elif opcode == 0x89: alu_add(r, r.c, r.carry)  # adc c
    elif opcode == 0x8A: alu_add(r, r.d, r.carry)  # adc d
    elif opcode == 0x8B: alu_add(r, r.e, r.carry)  # adc e
    elif opcode == 0x8C: alu_add(r, r.hl >> 8, r.carry)  # adc h
    elif opcode == 0x8D: alu_add(r, r.hl & 0xFF, r.carry)  # adc l
    elif opcode == 0x8E: alu_add(r, cpu_read(r, r.hl), r.carry)  # adc [hl]
    elif opcode == 0x8F: alu_add(r, r.a, r.carry)  # adc a
    elif opcode == 0x90: r.a = alu_compare(r, r.b, 0)  # sub b
    elif opcode == 0x91: r.a = alu_compare(r, r.c, 0)  # sub c
    elif opcode == 0x92: r.a = alu_compare(r, r.d, 0)  # sub d
    elif opcode == 0x93: r.a = alu_compare(r, r.e, 0)  # sub e
    elif opcode == 0x94: r.a = alu_compare(r, r.hl >> 8, 0)  # sub h
    elif opcode == 0x95: r.a = alu_compare(r, r.hl & 0xFF, 0)  # sub l
    elif opcode == 0x96: r.a = alu_compare(r, cpu_read(r, r.hl), 0)  # sub [hl]
    elif opcode == 0x97: r.a = alu_compare(r, r.a, 0)  # sub a
    elif opcode == 0x98: r.a = alu_compare(r, r.b, r.carry)  # sbc b
    elif opcode == 0x99: r.a = alu_compare(r, r.c, r.carry)  # sbc c
    elif opcode == 0x9A: r.a = alu_compare(r, r.d, r.carry)  # sbc d
    elif opcode == 0x9B: r.a = alu_compare(r, r.e, r.carry)  # sbc e
    elif opcode == 0x9C: r.a = alu_compare(r, r.hl >> 8, r.carry)  # sbc h
    elif opcode == 0x9D: r.a = alu_compare(r, r.hl & 0xFF, r.carry)  # sbc l
    elif opcode == 0x9E: r.a = alu_compare(r, cpu_read(r, r.hl), r.carry)  # sbc [hl]
    elif opcode == 0x9F: r.a = alu_compare(r, r.a, r.carry)  # sbc a
    elif opcode == 0xA0: alu_and(r, r.b)  # and b
    elif opcode == 0xA1: alu_and(r, r.c)  # and c
    elif opcode == 0xA2: alu_and(r, r.d)  # and d
    elif opcode == 0xA3: alu_and(r, r.e)  # and e
    elif opcode == 0xA4: alu_and(r, r.hl >> 8)  # and h
    elif opcode == 0xA5: alu_and(r, r.hl & 0xFF)  # and l
    elif opcode == 0xA6: alu_and(r, cpu_read(r, r.hl))  # and [hl]
    elif opcode == 0xA7: alu_and(r, r.a)  # and a
    elif opcode == 0xA8: alu_xor(r, r.b)  # xor b
    elif opcode == 0xA9: alu_xor(r, r.c)  # xor c
    elif opcode == 0xAA: alu_xor(r, r.d)  # xor d
    elif opcode == 0xAB: alu_xor(r, r.e)  # xor e
    elif opcode == 0xAC: alu_xor(r, r.hl >> 8)  # xor h
    elif opcode == 0xAD: alu_xor(r, r.hl & 0xFF)  # xor l
    elif opcode == 0xAE: alu_xor(r, cpu_read(r, r.hl))  # xor [hl]
    elif opcode == 0xAF: alu_xor(r, r.a)  # xor a
    elif opcode == 0xB0: alu_or(r, r.b)  # or b
    elif opcode == 0xB1: alu_or(r, r.c)  # or c
    elif opcode == 0xB2: alu_or(r, r.d)  # or d
    elif opcode == 0xB3: alu_or(r, r.e)  # or e
    elif opcode == 0xB4: alu_or(r, r.hl >> 8)  # or h
    elif opcode == 0xB5: alu_or(r, r.hl & 0xFF)  # or l
    elif opcode == 0xB6: alu_or(r, cpu_read(r, r.hl))  # or [hl]
    elif opcode == 0xB7: alu_or(r, r.a)  # or a
    elif opcode == 0xB8: alu_compare(r, r.b, 0)  # cp b
    elif opcode == 0xB9: alu_compare(r, r.c, 0)  # cp c
    elif opcode == 0xBA: alu_compare(r, r.d, 0)  # cp d
    elif opcode == 0xBB: alu_compare(r, r.e, 0)  # cp e
    elif opcode == 0xBC: alu_compare(r, r.hl >> 8, 0)  # cp h
    elif opcode == 0xBD: alu_compare(r, r.hl & 0xFF, 0)  # cp l
    elif opcode == 0xBE: alu_compare(r, cpu_poll(r, r.hl), 0)  # cp [hl]
    elif opcode == 0xBF: alu_compare(r, r.a, 0)  # cp a
    elif opcode == 0xC0: cpu_ret_if(r, r.result != 0)  # ret nz
    elif opcode == 0xC1: cpu_set_bc(r, cpu_pop(r))  # pop bc
    elif opcode == 0xC2: cpu_jp(r, r.result != 0)  # jp nz
    elif opcode == 0xC3: cpu_jp(r, True)  # jp
    elif opcode == 0xC4: cpu_call(r, r.result != 0)  # call nz
    elif opcode == 0xC5: cpu_push(r, cpu_bc(r))  # push bc
    elif opcode == 0xC6: alu_add(r, cpu_operand(r), 0)  # add n8
    elif opcode == 0xC7: cpu_enter(r, 0x00)  # rst
    elif opcode == 0xC8: cpu_ret_if(r, r.result == 0)  # ret z
    elif opcode == 0xC9: cpu_jump(r, cpu_pop(r))  # ret
    elif opcode == 0xCA: cpu_jp(r, r.result == 0)  # jp z
    elif opcode == 0xCB: cpu_prefixed(r, cpu_operand(r))  # prefix
    elif opcode == 0xCC: cpu_call(r, r.result == 0)  # call z
    elif opcode == 0xCD: cpu_call(r, True)  # call
    elif opcode == 0xCE: alu_add(r, cpu_operand(r), r.carry)  # adc n8
    elif opcode == 0xCF: cpu_enter(r, 0x08)  # rst
    elif opcode == 0xD0: cpu_ret_if(r, not r.carry)  # ret nc
    elif opcode == 0xD1: cpu_set_de(r, cpu_pop(r))  # pop de
    elif opcode == 0xD2: cpu_jp(r, not r.carry)  # jp nc
    elif opcode == 0xD4: cpu_call(r, not r.carry)  # call nc
    elif opcode == 0xD5: cpu_push(r, cpu_de(r))  # push de
    elif opcode == 0xD6: r.a = alu_compare(r, cpu_operand(r), 0)  # sub n8
    elif opcode == 0xD7: cpu_enter(r, 0x10)  # rst
    elif opcode == 0xD8: cpu_ret_if(r, r.carry)  # ret c
    elif opcode == 0xD9: cpu_reti(r)  # reti
    elif opcode == 0xDA: cpu_jp(r, r.carry)  # jp c
    elif opcode == 0xDC: cpu_call(r, r.carry)  # call c
    elif opcode == 0xDE: r.a = alu_compare(r, cpu_operand(r), r.carry)  # sbc n8
    elif opcode == 0xDF: cpu_enter(r, 0x18)  # rst
    elif opcode == 0xE0: cpu_write_high(r, cpu_operand(r), r.a)  # ldh [n8], a
    elif opcode == 0xE1: r.hl = cpu_pop(r)  # pop hl
    elif opcode == 0xE2: cpu_write_high(r, r.c, r.a)  # ldh [c], a
    elif opcode == 0xE5: cpu_push(r, r.hl)  # push hl
    elif opcode == 0xE6: alu_and(r, cpu_operand(r))  # and n8
    elif opcode == 0xE7: cpu_enter(r, 0x20)  # rst
    elif opcode == 0xE8: cpu_add_sp(r)  # add sp, e8
    elif opcode == 0xE9: cpu_go_to(r, r.hl)  # jp hl
    elif opcode == 0xEA: cpu_write(r, cpu_operand16(r), r.a)  # ld [n16], a
    elif opcode == 0xEE: alu_xor(r, cpu_operand(r))  # xor n8
    elif opcode == 0xEF: cpu_enter(r, 0x28)  # rst
    elif opcode == 0xF0: r.a = cpu_read_high(r, cpu_operand(r))  # ldh a, [n8]
    elif opcode == 0xF1: cpu_set_af(r, cpu_pop(r))  # pop af
    elif opcode == 0xF2: r.a = cpu_read_high(r, r.c)  # ldh a, [c]
    elif opcode == 0xF3: r.gb.s.cpu.ime = False  # di
    elif opcode == 0xF5: cpu_push(r, r.a << 8 | cpu_flags(r))  # push af
    elif opcode == 0xF6: alu_or(r, cpu_operand(r))  # or n8
    elif opcode == 0xF7: cpu_enter(r, 0x30)  # rst
    elif opcode == 0xF8: r.hl = alu_offset_sp(r)  # ld hl, sp + e8
    elif opcode == 0xF9: cpu_set_sp(r, r.hl)  # ld sp, hl
    elif opcode == 0xFA: r.a = cpu_poll(r, cpu_operand16(r))  # ld a, [n16]
    elif opcode == 0xFB: cpu_enable_soon(r.gb)  # ei
    elif opcode == 0xFE: alu_compare(r, cpu_operand(r), 0)  # cp n8
    elif opcode == 0xFF: cpu_enter(r, 0x38)  # rst
    else: return False
    return True
