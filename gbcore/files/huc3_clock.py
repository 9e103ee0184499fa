"""A HuC3's clock in a battery save: SameBoy's footer, which is BESS's HUC3 block too, and mGBA's."""

import struct
from collections.abc import Mapping
from typing import Any

from gbcore.hardware import CLOCK_RATE

# The Unix time at which the minute began; the minute and the day; those of the alarm; and whether it is on.
FOOTER = struct.Struct("<Q4HB")
# All of the clock's memory, two half-bytes to a byte, and the Unix time.
MGBA_FOOTER = struct.Struct("<128sQ")

_PLACES = ((0x10, 3), (0x13, 3), (0x58, 3), (0x5B, 3), (0x5F, 1))  # of FOOTER's values, in half-bytes


def encode_footer(fields: Mapping[str, Any], now: float) -> bytes:
    """From `Machine.get_fields`."""
    memory = fields["huc3.memory"]
    *times, alarm = (sum(memory[start + n] << 4 * n for n in range(size)) for start, size in _PLACES)
    return FOOTER.pack(max(0, int(now) - fields["huc3.fraction"] // CLOCK_RATE), *times, alarm & 1)


def decode_footer(footer: bytes) -> tuple[dict[str, Any], int]:
    """What to give `Machine.set_fields`, and the Unix time at which that held."""
    if len(footer) == MGBA_FOOTER.size:
        packed, saved_at = MGBA_FOOTER.unpack(footer)
        memory = bytearray(half for byte in packed for half in (byte & 15, byte >> 4))
    else:
        saved_at, *values = FOOTER.unpack(footer)
        memory = bytearray(256)
        for value, (start, size) in zip(values, _PLACES, strict=True):
            memory[start : start + size] = [value >> 4 * n & 15 for n in range(size)]
    return {"huc3.memory": bytes(memory), "huc3.fraction": 0}, saved_at


def drift(earlier: bytes, later: bytes) -> float:
    """By how many seconds one of our footers is off from what an earlier one foretells; infinite if the alarm moved."""
    (then, *old), (now, *new) = FOOTER.unpack(earlier), FOOTER.unpack(later)
    run = 60 * (new[0] - old[0]) + 86400 * (new[1] - old[1])
    return float(abs(run - (now - then)) if old[2:] == new[2:] else "inf")
