"""Python versions of the compiled field readers."""
# mypy: ignore-errors

from gbcore.errors import Error
from gbcore.structs.field import pieces


def _read(memory, runs):
    data = b""
    for bank, address, size in runs:
        try:
            data += memory.read(address, size, bank)
        except Error:
            data += b"\xff" * size
    return data


class BitField:
    def __init__(self, bank, address, size, big, shift, width, signed, flag, decode):
        self.all = (list(pieces(bank, address, size)), "big" if big else "little", shift, width, signed, flag, decode)

    def read(self, memory):
        runs, order, shift, width, signed, flag, decode = self.all
        raw = int.from_bytes(_read(memory, runs), order) >> shift & (1 << width) - 1
        return decode(raw) if decode else bool(raw) if flag else raw - (signed and raw >> width - 1 << width)


class FieldView:
    def __init__(self, memory, subject, count):
        vars(self).update(__memory__=memory, __subject__=subject, __count__=count)

    def __getattr__(self, name):
        part = self.__part__(name)
        return part.read(self.__memory__) if isinstance(part, BitField) else part

    def __getitem__(self, key):
        return self.__getattr__(key) if type(key) is int and 0 <= key < self.__count__ else self.__item__(key)


class Capture:
    def __init__(self, runs, offsets, masks):
        self.runs, self.mask = runs, 0
        self.fields = [(o, o + len(m), int.from_bytes(m, "little")) for o, m in zip(offsets, masks, strict=True)]
        for offset, _, mask in self.fields:
            self.mask |= mask << 8 * offset

    def take(self, memory):
        data = _read(memory, self.runs)
        return (int.from_bytes(data, "little") & self.mask).to_bytes(len(data), "little")

    def changed(self, a, b):
        return [
            index
            for index, (start, end, mask) in enumerate(self.fields)
            if (int.from_bytes(a[start:end], "little") ^ int.from_bytes(b[start:end], "little")) & mask
        ]
