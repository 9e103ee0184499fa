# PyBoy's `memory`, as quick as PyBoy's own. gbcore/pyboy/memory.py subclasses it.

cdef inline long pyboy_number(object value, long most) noexcept:
    """`value` if it is an int from 0 to `most`, and else -1."""
    cdef int overflow
    cdef long number = PyLong_AsLongAndOverflow(value, &overflow) if type(value) is int else -1
    return number if 0 <= number <= most else -1


cdef class QuickMemory(Memory):
    """Serves the keys that mean the same to PyBoy and to `Memory`, and has a subclass translate the others."""

    @cython.final
    cdef inline u8* plain_place(self, tuple key) except? NULL:
        cdef long bank = pyboy_number(key[0], 0x1FF), address = pyboy_number(key[1], 0xDFFF)
        if bank < 0 or address < 0 or (address >> 12 == 0xC if bank else address >> 14 == 1):
            return NULL
        return bus_locate(self.allocation.core(), bank, address)

    def __getitem__(self, key):
        cdef long start = pyboy_number(key, 0xFFFF), stop
        cdef u8* place
        if likely(start >= 0):
            return bus_peek(self.allocation.core(), start)
        if type(key) is tuple and len(<tuple>key) == 2:
            place = self.plain_place(<tuple>key)
            if place:
                return place[0]
        elif type(key) is slice and key.step is None:
            start, stop = pyboy_number(key.start, 0xFFFF), pyboy_number(key.stop, 0x10000)
            if 0 <= start < stop:
                return self.peek_list(MAPPED_BANK, start, stop - start, 1)
        return Memory.__getitem__(self, self._key(key))

    def __setitem__(self, key, value):
        cdef long address = pyboy_number(key, 0xFFFF), byte = pyboy_number(value, 0xFF)
        if likely(address >= 0 and byte >= 0):
            self.poke(MAPPED_BANK, address, byte)
        elif byte >= 0 and type(key) is tuple and len(<tuple>key) == 2 and self.plain_place(<tuple>key):
            self.poke(key[0], key[1], byte)
        else:
            key = self._key(key)
            Memory.__setitem__(self, key, self._value(key, value))
