# 32 KiB of ROM, and perhaps RAM that is always on (Pan Docs, "No MBC").

cdef void no_mapper_command(Core* _gb, u32 _address, u8 _value) noexcept nogil:
    pass


cdef Banks no_mapper_banks(Core* _gb) noexcept nogil:
    return Banks(0, 1, 0, RAM_PLAIN)


cdef list no_mapper_registers(Core* _gb):
    return []


add_mapper("NONE", {0x00: "", 0x08: "ram", 0x09: "ram battery"}, 0x2000)[0] = MapperParts(
    no_mapper_command, no_mapper_banks, no_mapper_registers, NULL, NULL, NULL, NULL, 0
)
