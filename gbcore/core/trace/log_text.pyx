# The text of a trace log. Each function writes at `out`, and returns where it ended.

cdef enum:
    LONGEST_FIXED_TEXT = 96  # of a line, apart from its label, instruction and source

cdef const char* HEX_DIGITS = "0123456789ABCDEF"


cdef inline char* log_text(char* out, const char* text, size_t size) noexcept nogil:
    memcpy(out, text, size)
    return out + size


cdef inline char* log_byte(char* out, const char* before, size_t size, u32 value) noexcept nogil:
    out = log_text(out, before, size)
    out[0], out[1] = HEX_DIGITS[value >> 4 & 15], HEX_DIGITS[value & 15]
    return out + 2


cdef inline char* log_word(char* out, const char* before, size_t size, u32 value) noexcept nogil:
    return log_byte(log_byte(out, before, size, value >> 8), "", 0, value)


cdef inline char* log_decimal(char* out, u64 value, int width, char padding) noexcept nogil:
    cdef char digits[20]
    cdef int count = 0
    while value or not count:
        digits[19 - count] = HEX_DIGITS[value % 10]
        value //= 10
        count += 1
    while count < width:
        digits[19 - count] = padding
        count += 1
    return log_text(out, &digits[20 - count], count)


cdef char* log_doctor_line(char* out, const Turn* turn) noexcept nogil:
    """As Gameboy Doctor's README has it."""
    cdef const u8* r = turn.registers
    out = log_byte(log_byte(log_byte(log_byte(out, "A:", 2, r[0]), " F:", 3, r[1]), " B:", 3, r[2]), " C:", 3, r[3])
    out = log_byte(log_byte(log_byte(log_byte(out, " D:", 3, r[4]), " E:", 3, r[5]), " H:", 3, r[6]), " L:", 3, r[7])
    out = log_word(log_word(out, " SP:", 4, turn.sp), " PC:", 4, turn.pc)
    out = log_byte(log_byte(out, " PCMEM:", 7, turn.code[0]), ",", 1, turn.code[1])
    return log_text(log_byte(log_byte(out, ",", 1, turn.code[2]), ",", 1, turn.code[3]), "\n", 1)


cdef char* log_moment(char* out, const Turn* turn) noexcept nogil:
    out = log_text(log_decimal(out, turn.frame, 6, c" "), " ", 1)
    if not turn.beam.lcd_on:
        return log_text(out, "LCD off", 7)
    return log_decimal(log_text(log_decimal(out, turn.beam.line, 3, c" "), ":", 1), turn.beam.dot, 3, c"0")


cdef char* log_registers(char* out, const Turn* turn) noexcept nogil:
    cdef const u8* r = turn.registers
    cdef const char* names = "ZNHC"
    cdef int flag
    out = log_text(log_byte(out, "A:", 2, r[0]), " F:", 3)
    for flag in range(4):
        out[flag] = names[flag] if r[1] & 0x80 >> flag else c"-"
    out = log_word(log_word(out + 4, " BC:", 4, r[2] << 8 | r[3]), " DE:", 4, r[4] << 8 | r[5])
    return log_word(log_word(out, " HL:", 4, r[6] << 8 | r[7]), " SP:", 4, turn.sp)
