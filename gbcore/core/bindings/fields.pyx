# The hot paths of `gb.structs` and `gb.snapshot()`. gbcore.structs decides what the fields are.

from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject, PyObject_GenericGetAttr

cdef enum:
    FIELD_MAX_SIZE = 8
    VIEW_QUICK_NAMES = 8


cdef inline u8 field_peek(Core* gb, int bank, u32 address) noexcept nogil:
    """A byte of a field. A bank that the machine lacks reads as $FF."""
    if address >> 12 == 0xC:
        return gb.s.wram[address & 0xFFF]
    if address >= ECHO_START:
        return bus_peek(gb, address & 0xFFFF)
    cdef u8* place = bus_locate(gb, bank, address)
    return place[0] if place else 0xFF


cdef struct FieldPlace:
    int bank
    u32 address, size, shift, width
    bint big_endian, is_signed, is_real


cdef inline u64 field_bits(const FieldPlace* field, Core* gb) noexcept nogil:
    """A field's bits, with its sign extended if it has one."""
    cdef u64 bits = 0
    cdef u32 index, last = field.size - 1
    for index in range(field.size):
        bits = bits << 8 | field_peek(gb, field.bank, field.address + (index if field.big_endian else last - index))
    bits <<= 64 - field.shift - field.width
    return <u64>(<i64>bits >> (64 - field.width)) if field.is_signed else bits >> (64 - field.width)


cdef inline double field_number(const FieldPlace* field, Core* gb) noexcept nogil:
    cdef u64 bits = field_bits(field, gb)
    cdef u32 word = <u32>bits
    cdef float real
    if unlikely(field.is_real):
        memcpy(&real, &word, 4)
        return real
    return <double><i64>bits if field.is_signed or field.width < 64 else <double>bits


@cython.final
cdef class BitField:
    cdef FieldPlace place
    cdef bint is_flag
    cdef object decode

    def __cinit__(
        self, bank, address, size, bint big_endian, shift, width, bint is_signed, bint is_flag, bint is_real, decode
    ):
        cdef FieldPlace* place = &self.place
        place.bank, place.address = checked(bank, 0, 0xFFFF, "a bank"), checked(address, 0, 0xFFFF, "an address")
        place.size = checked(size, 1, FIELD_MAX_SIZE, "a field's size")
        place.width = checked(width, 1, 8 * place.size, "a field's width")
        place.shift = checked(shift, 0, 8 * place.size - place.width, "a field's shift")
        place.big_endian, place.is_signed, place.is_real = big_endian, is_signed, is_real
        self.is_flag, self.decode = is_flag, decode

    cdef inline object read(self, Core* gb):
        cdef u64 bits = field_bits(&self.place, gb)
        if self.is_flag:
            return bits != 0
        if self.decode is not None:
            return self.decode(bits << (64 - self.place.width) >> (64 - self.place.width))
        if self.place.is_signed:
            return <i64>bits
        return bits


cdef class FieldView:
    """Keeps the parts that a subclass's `__part__` gives for a name or an index: a `BitField`, or a further view.

    Names are searched by identity first, since those in source code are interned. Any other key goes to `__item__`.
    """

    cdef readonly Memory __memory__
    cdef readonly object __subject__
    cdef dict named
    cdef list items
    cdef PyObject* quick_names[VIEW_QUICK_NAMES]  # borrowed from `named`, which never drops an entry
    cdef PyObject* quick_parts[VIEW_QUICK_NAMES]
    cdef int quick_count

    def __cinit__(self, Memory memory not None, subject, Py_ssize_t count):
        self.__memory__, self.__subject__ = memory, subject
        self.named, self.items = {}, [None] * count

    def __getattribute__(self, name):
        cdef int index
        for index in range(self.quick_count):
            if self.quick_names[index] == <PyObject*>name:
                return self.value(self.quick_parts[index])
        cdef PyObject* part = PyDict_GetItemWithError(self.named, name)
        return self.value(part) if part else self.first_use(name)

    def __getitem__(self, key):
        cdef int overflow
        cdef long index
        if likely(type(key) is int):
            index = PyLong_AsLongAndOverflow(key, &overflow)
            if likely(0 <= index < len(self.items)):
                if unlikely(self.items[index] is None):
                    self.items[index] = self.__part__(key)
                return self.value(<PyObject*>self.items[index])
        return self.__item__(key)

    @cython.final
    cdef inline object value(self, PyObject* part):
        if type(<object>part) is BitField:
            return (<BitField>part).read(self.__memory__.allocation.core())
        return <object>part

    @cython.final
    cdef object first_use(self, name):
        if name.startswith("__") and name.endswith("__"):
            return PyObject_GenericGetAttr(self, name)
        part = self.__part__(name)
        if self.named.setdefault(name, part) is part and self.quick_count < VIEW_QUICK_NAMES:
            self.quick_names[self.quick_count] = <PyObject*>name
            self.quick_parts[self.quick_count] = <PyObject*>part
            self.quick_count += 1
        return self.value(<PyObject*>part)


ctypedef struct FieldRun:
    int bank
    u32 address, size


ctypedef struct FieldBits:
    u32 offset, size
    u8 mask[FIELD_MAX_SIZE]


cdef inline void field_fill(const FieldBits* field, u8* data) noexcept nogil:
    """Set all of a field's bits if any is set."""
    cdef u32 index
    cdef u8 found = 0
    for index in range(field.size):
        found |= data[field.offset + index] & field.mask[index]
    for index in range(field.size if found else 0):
        data[field.offset + index] |= field.mask[index]


@cython.final
cdef class Capture:
    """Copies `runs` of (bank, address, size) end to end, keeping the bits that `masks` name at their `offsets`.

    The fields whose indices are in `flags` get all their bits or none, so that equal values are equal bytes.
    """

    cdef FieldRun* runs
    cdef FieldBits* fields
    cdef FieldBits* flags
    cdef u8* kept
    cdef Py_ssize_t run_count, field_count, flag_count, size

    def __cinit__(self, list runs not None, list offsets not None, list masks not None, list flags not None):
        cdef FieldBits* field
        cdef u32 index
        self.runs = <FieldRun*>calloc(len(runs) + 1, sizeof(FieldRun))
        self.fields = <FieldBits*>calloc(len(offsets) + 1, sizeof(FieldBits))
        self.flags = <FieldBits*>calloc(len(flags) + 1, sizeof(FieldBits))
        if not self.runs or not self.fields or not self.flags:
            raise MemoryError
        for bank, address, size in runs:
            self.add_run(
                checked(bank, 0, 0xFFFF, "a bank"),
                checked(address, 0, 0xFFFF, "an address"),
                checked(size, 1, 0x10000 - address, "the size"),
            )
        self.kept = <u8*>calloc(self.size + 1, 1)
        if not self.kept:
            raise MemoryError
        for offset, mask in zip(offsets, masks):
            field = &self.fields[self.field_count]
            field.size = checked(len(mask), 1, FIELD_MAX_SIZE, "a field's size")
            field.offset = checked(offset, 0, self.size - field.size, "a field's offset")
            for index in range(field.size):
                field.mask[index] = mask[index]
                self.kept[field.offset + index] |= field.mask[index]
            self.field_count += 1
        for number in tuple(flags):
            self.flags[self.flag_count] = self.fields[checked(number, 0, self.field_count - 1, "a flag's index")]
            self.flag_count += 1

    def __dealloc__(self):
        free(self.runs)
        free(self.fields)
        free(self.flags)
        free(self.kept)

    cdef void add_run(self, int bank, u32 address, u32 size) noexcept:
        cdef FieldRun* last = &self.runs[max(self.run_count - 1, 0)]
        if self.run_count and last.bank == bank and last.address + last.size == address and address & 0xFFF:
            last.size += size
        else:
            self.runs[self.run_count] = FieldRun(bank, address, size)
            self.run_count += 1
        self.size += size

    def take(self, Memory memory not None):
        cdef Core* gb = memory.allocation.core()
        cdef bytes data = PyBytes_FromStringAndSize(NULL, self.size)
        cdef u8* target = data
        cdef const u8* kept = self.kept
        cdef const u8* source
        cdef FieldRun run
        cdef Py_ssize_t index
        for run in self.runs[:self.run_count]:
            source = bus_locate(gb, run.bank, run.address)
            if source and bus_locate(gb, run.bank, run.address + run.size - 1) == source + run.size - 1:
                for index in range(run.size):
                    target[index] = source[index] & kept[index]
            else:  # I/O registers, a missing bank, or a small RAM that repeats
                for index in range(run.size):
                    target[index] = field_peek(gb, run.bank, run.address + index) & kept[index]
            target += run.size
            kept += run.size
        for index in range(self.flag_count):
            field_fill(&self.flags[index], data)
        return data

    def changed(self, bytes old not None, bytes new not None):
        """The indices of the fields that differ between two results of `take`."""
        if len(old) != self.size or len(new) != self.size:
            raise InvalidValueError("these bytes are not a snapshot of these fields")
        cdef const u8* before = old
        cdef const u8* after = new
        cdef const FieldBits* field
        cdef Py_ssize_t number
        cdef u32 index
        cdef list found = []
        for number in range(0 if old == new else self.field_count):
            field = &self.fields[number]
            for index in range(field.size):
                if (before[field.offset + index] ^ after[field.offset + index]) & field.mask[index]:
                    found.append(number)
                    break
        return found
