"""Writes patches, and has one of each format that uses every kind of record."""

import struct
import zlib


def number(value):
    low, rest = value & 0x7F, value >> 7
    return bytes([low]) + number(rest - 1) if rest else bytes([low | 0x80])


def bps(source, target, actions=None, metadata=b""):
    actions = number((len(target) - 1) << 2 | 1) + target if actions is None else actions
    body = b"BPS1" + number(len(source)) + number(len(target)) + number(len(metadata)) + metadata + actions
    body += struct.pack("<II", zlib.crc32(source), zlib.crc32(target))
    return body + struct.pack("<I", zlib.crc32(body))


def ips(source, target):
    changes = ((at, new) for at, (old, new) in enumerate(zip(source, target, strict=True)) if old != new)
    return b"PATCH" + b"".join(at.to_bytes(3) + b"\0\1" + bytes([new]) for at, new in changes) + b"EOF"


SOURCE, TARGET = b"0123456789", b"012xyxyxyx78934x"
IPS = b"PATCH\0\0\3\0\0\0\x0dx" + b"\0\0\4\0\x0byxyxyx78934" + b"EOF"
# Keep 3; write "xy"; copy 5 of the target from 3; 3 of the source from 7; 2 from 7 before that; 1 of the target from 7.
BPS = bps(SOURCE, TARGET, b"\x88" + b"\x85xy" + b"\x93\x86" + b"\x8a\x8e" + b"\x86\x8f" + b"\x83\x83", b"<notes/>")
