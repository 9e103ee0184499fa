"""IPS and BPS patches, applied to a ROM's bytes in memory."""

import struct
import zlib
from pathlib import Path

from gbcore.errors import RomError
from gbcore.files.cartridge import MAX_ROM_SIZE
from gbcore.files.disk import read_bytes

PATCH_SUFFIXES = (".bps", ".ips")
"""BPS is preferred, since it can tell that it is for another ROM."""
_MAX_SIZE = 2 * MAX_ROM_SIZE
_CHECKSUMS = struct.Struct("<III")  # of the source, the target, and the patch up to here
_SOURCE_READ, _TARGET_READ, _SOURCE_COPY, _TARGET_COPY = range(4)
_LONGEST_NUMBER = 10  # bytes


def patch_image(image: bytes, path: Path) -> bytes:
    """A ROM's bytes as a patch file changes them, or `RomError`."""
    return apply_patch(image, read_bytes(path, _MAX_SIZE, "a patch", RomError), str(path))


def apply_patch(image: bytes, patch: bytes, name: str) -> bytes:
    """As `patch_image`. The format is told by the patch's first bytes."""
    if patch.startswith(b"PATCH"):
        return _apply_ips(image, _Reader(patch[5:], name))
    if patch.startswith(b"BPS1"):
        return _apply_bps(image, patch, name)
    raise RomError(f"{name} is not an IPS or BPS patch; download it again.")


class _Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name, self._at = data, name, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def require(self, condition: bool) -> None:
        if not condition:
            raise RomError(f"{self._name} is a damaged or incomplete patch; download it again.")

    def require_room(self, size: int) -> None:
        if size > MAX_ROM_SIZE:
            raise RomError(f"{self._name} makes a ROM of over 8 MiB; check that it is for a Game Boy game.")

    def take(self, count: int) -> bytes:
        self.require(count <= self.left)
        self._at += count
        return self._data[self._at - count : self._at]

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "big")

    def number(self) -> int:
        """Seven bits a byte, lowest first, until a byte has its top bit set. Each further byte counts from 1."""
        value = 0
        for place in range(_LONGEST_NUMBER):
            byte = self.fixed(1)
            value += ((byte & 0x7F) + (place > 0)) << 7 * place
            if byte & 0x80:
                break
        self.require(byte >= 0x80)
        return value


def _apply_ips(image: bytes, reader: _Reader) -> bytes:
    result = bytearray(image)
    # "EOF" is also the offset $454F46, so it is the end only if no record could follow.
    while (head := reader.take(3)) != b"EOF" or reader.left not in (0, 3):
        offset, size = int.from_bytes(head, "big"), reader.fixed(2)
        data = reader.take(size) if size else reader.fixed(2) * reader.take(1)
        reader.require_room(offset + len(data))
        result += bytes(max(0, offset - len(result)))
        result[offset : offset + len(data)] = data
    return bytes(result[: reader.fixed(3)] if reader.left else result)


def _apply_bps(image: bytes, patch: bytes, name: str) -> bytes:
    reader = _Reader(patch[4 : -_CHECKSUMS.size], name)
    source_size, target_size = reader.number(), reader.number()
    source_sum, target_sum, patch_sum = _CHECKSUMS.unpack(patch[-_CHECKSUMS.size :])
    reader.require(zlib.crc32(patch[:-4]) == patch_sum)
    if (found := (len(image), zlib.crc32(image))) != (source_size, source_sum):
        if found == (target_size, target_sum):
            raise RomError(f"{name} is already part of this ROM; remove the patch.")
        raise RomError(
            f"{name} is for another ROM, whose CRC-32 is {source_sum:08X} and not {found[1]:08X}; "
            "find the version of the game that the patch was made for."
        )
    reader.require_room(target_size)
    reader.take(reader.number())  # metadata
    result, cursors = bytearray(), {_SOURCE_COPY: 0, _TARGET_COPY: 0}
    while reader.left:
        length, action = divmod(reader.number() + 4, 4)
        reader.require(len(result) + length <= target_size)
        if action == _SOURCE_READ:
            data = image[len(result) : len(result) + length]
        elif action == _TARGET_READ:
            data = reader.take(length)
        else:
            distance, backwards = divmod(reader.number(), 2)
            start = cursors[action] + (-distance if backwards else distance)
            cursors[action] = start + length
            data = bytes((image if action == _SOURCE_COPY else result)[start : start + length])
            reader.require(start >= 0 and bool(data))
            if action == _TARGET_COPY:  # it may run on into what it writes itself
                data = (data * -(-length // len(data)))[:length]
        reader.require(len(data) == length)
        result += data
    reader.require((len(result), zlib.crc32(result)) == (target_size, target_sum))
    return bytes(result)
