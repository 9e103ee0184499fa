# A payload's sections and fields as Python values.

from array import array


cdef object payload_value(Record* field):
    cdef u32 width = field.kind & ~KIND_SIGNED
    if field.kind == 1:
        return field.data[0] if field.size == 1 else field.data[:field.size]
    code = " BH I   Q"[width]
    numbers = array(code.lower() if field.kind & KIND_SIGNED else code, field.data[:field.size]).tolist()
    return numbers[0] if field.size == width else numbers


def decode_sections(bytes payload not None):
    cdef Records sections = records_in(payload, len(payload))
    cdef Records fields
    cdef Record section, field
    if not records_whole(payload, len(payload)):
        raise StateError("the state is damaged; load another")
    found = {}
    while records_take(&sections, &section):
        values = {}
        fields = records_in(section.data, section.size)
        while records_take(&fields, &field):
            values[field.name[:field.name_size].decode("latin-1")] = payload_value(&field)
        found[section.name[:section.name_size].decode("latin-1")] = section.kind, values
    return found


cdef bytes payload_record(str name, u8 kind, bytes data):
    cdef bytes encoded = name.encode("latin-1")
    return b"".join((bytes([len(encoded)]), encoded, bytes([kind]), len(data).to_bytes(4, "little"), data))


cdef bytes payload_field(str name, object value):
    if isinstance(value, (bytes, bytearray, memoryview)):
        return payload_record(name, 1, bytes(value))
    try:
        numbers = list(value) if isinstance(value, (list, tuple)) else [value]
        negative = min(numbers, default=0) < 0
        return payload_record(name, 8 | KIND_SIGNED * negative, array("q" if negative else "Q", numbers).tobytes())
    except (OverflowError, TypeError):
        raise StateError(f"the state holds an impossible {name}; load another") from None


def encode_section(str name not None, version, fields):
    return payload_record(name, version, b"".join([payload_field(key, value) for key, value in fields.items()]))


cdef dict payload_fields(Core* gb):
    fields = {}
    for _, values in decode_sections(saving_dump(gb, False)).values():
        fields.update(values)
    return fields


cdef bytes payload_changes(Core* gb, dict changes):
    """A payload that holds just these fields, which are taken out of `changes`."""
    sections = []
    for name, (version, values) in decode_sections(saving_dump(gb, False)).items():
        sections.append(encode_section(name, version, {key: changes.pop(key) for key in values if key in changes}))
    if changes:
        raise UnknownNameError(f"the state has no field {next(iter(changes))!r}; get_fields() lists them")
    return b"".join(sections)
