# `Memory`: the address space as Python indexes it.

from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.ref cimport Py_INCREF

cdef tuple BYTE_VALUES = tuple(range(256))  # quicker than asking Python for each


cdef class Memory:
    cdef Machine machine
    cdef Allocation allocation

    def __cinit__(self, Machine machine not None, *_args):
        machine.core()
        self.machine = machine
        self.allocation = machine.allocation

    def __getitem__(self, key):
        cdef int overflow
        cdef long address
        if likely(type(key) is int):
            address = PyLong_AsLongAndOverflow(key, &overflow)
            if likely(0 <= address <= 0xFFFF):
                return BYTE_VALUES[bus_peek(self.allocation.core(), address)]
        bank, where = self.split(key)
        if type(where) is not slice:
            return self.peek(bank, checked(where, 0, 0xFFFF, "an address"))
        cdef long start, count, step
        start, count, step = self.span(where)
        return self.peek_list(bank, start, count, step)

    def __setitem__(self, key, value):
        cdef long start, count, step, index
        bank, where = self.split(key)
        if type(where) is not slice:
            self.poke(bank, checked(where, 0, 0xFFFF, "an address"), checked(value, 0, 0xFF, "a byte"))
            return
        start, count, step = self.span(where)
        given = value if hasattr(value, "__len__") else [value] * count
        values = [checked(byte, 0, 0xFF, "a byte") for byte in given]
        if len(values) != count:
            raise InvalidValueError(f"{len(values)} values cannot fill {count} addresses")
        self.peek_list(bank, start, count, step)  # refuses a missing bank before anything is written
        for index in range(count):
            self.poke(bank, start + index * step, values[index])

    def __iter__(self):
        raise TypeError("memory cannot be iterated; take a slice of it")

    def read(self, address, size, bank=None):
        cdef long start = checked(address, 0, 0xFFFF, "an address"), index
        cdef long count = checked(size, 0, 0x10000 - start, "the size")
        cdef int which = MAPPED_BANK if bank is None else checked(bank, BOOT_BANK, 0x1FF, "a bank")
        cdef bytes data = PyBytes_FromStringAndSize(NULL, count)
        cdef u8* target = data
        for index in range(count):
            target[index] = self.peek(which, start + index)
        return data

    def bank_at(self, address):
        return bus_bank_at(self.allocation.core(), checked(address, 0, 0xFFFF, "an address"))

    def bank_count(self, address):
        return bus_bank_count(self.allocation.core(), checked(address, 0, 0xFFFF, "an address"))

    @cython.final
    cdef tuple split(self, object key):
        """The bank, and the address or slice."""
        if isinstance(key, str):
            key = self.machine.symbol_lookup(key)
        if not isinstance(key, tuple):
            return MAPPED_BANK, key
        if len(key) != 2:
            raise InvalidValueError(f"index memory with an address, or a bank and an address, not {key!r}")
        return checked(key[0], BOOT_BANK, 0x1FF, "a bank"), key[1]

    @cython.final
    cdef (long, long, long) span(self, slice where) except *:
        """The first address, the count and the step."""
        cdef long start = 0 if where.start is None else checked(where.start, 0, 0x10000, "a slice's start")
        cdef long stop = 0x10000 if where.stop is None else checked(where.stop, start, 0x10000, "a slice's end")
        cdef long step = 1 if where.step is None else checked(where.step, 1, 0x10000, "a slice's step")
        return start, (stop - start + step - 1) // step, step

    @cython.final
    cdef u8* locate(self, Core* gb, int bank, u32 address) except NULL:
        cdef u8* place = bus_locate(gb, bank, address)
        if not place:
            raise InvalidValueError(f"this machine has no bank {bank} at ${address:04X}")
        return place

    @cython.final
    cdef inline int peek(self, int bank, u32 address) except -1:
        cdef Core* gb = self.allocation.core()
        if bank == MAPPED_BANK or (bank == 0 and address >= ECHO_START):
            return bus_peek(gb, address)
        return self.locate(gb, bank, address)[0]

    @cython.final
    cdef list peek_list(self, int bank, long start, long count, long step):
        cdef list values = PyList_New(count)
        cdef long index
        for index in range(count):
            value = BYTE_VALUES[self.peek(bank, start + index * step)]
            Py_INCREF(value)
            PyList_SET_ITEM(values, index, value)
        return values

    @cython.final
    cdef int poke(self, int bank, u32 address, u8 value) except -1:
        cdef Core* gb = self.allocation.core()
        if bank == MAPPED_BANK or (bank == 0 and address >= ECHO_START):
            trace_poke(gb, MAPPED_BANK, address, value)
            bus_poke(gb, address, value)
            return 0
        if bank == BOOT_BANK:
            raise InvalidValueError("the boot ROM cannot be patched")
        self.locate(gb, bank, address)
        if address < ROM_END and type(self.allocation.rom) is not bytearray:
            self.allocation.use_rom(bytearray(self.allocation.rom))
            bus_map(gb)
        trace_poke(gb, bank, address, value)
        bus_store(gb, self.locate(gb, bank, address), value)
        return 0
