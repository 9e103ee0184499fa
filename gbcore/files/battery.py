"""Battery saves: cartridge RAM, and the clock footer that emulators and flash cartridges share."""

import itertools
import math
import struct
import time
from collections.abc import Iterator
from pathlib import Path

from gbcore.core import Machine, Mapper
from gbcore.errors import BatteryError
from gbcore.files import huc3_clock
from gbcore.files.cartridge import Cartridge
from gbcore.files.disk import MIB, StrPath, as_path, newest, read_bytes, write_atomic
from gbcore.files.rom import Rom, companion
from gbcore.files.states.container import MAGIC

MAX_BATTERY_SIZE = MIB
_HALTED = 0x40

# The clock's five registers, their latched copies, and the Unix time of the save; by the footer's size.
_FOOTERS = {48: struct.Struct("<10IQ"), 44: struct.Struct("<10II")}
_HUC3_FOOTERS = (huc3_clock.FOOTER.size, huc3_clock.MGBA_FOOTER.size)


def battery_places(rom: Rom) -> list[Path]:
    """Where a ROM may have a save: `game.sav`, PyBoy's `game.gb.ram` and RetroArch's `game.srm`."""
    if rom.path is None:
        return []
    stem = companion(rom.path, "").name
    names = ((stem, ".sav"), (rom.path.name, ".ram"), (stem, ".srm"))
    return [rom.path.with_name(name + case(suffix)) for name, suffix in names for case in (str.lower, str.upper)]


def find_battery(rom: Rom) -> Path | None:
    """The newest of the saves beside a ROM."""
    return newest(battery_places(rom))


def read_battery(path: StrPath) -> bytes:
    """The bytes of a battery save."""
    data = read_bytes(path, MAX_BATTERY_SIZE, "a battery save", BatteryError)
    if data.startswith(MAGIC):
        raise BatteryError(f"{path} is a saved state, not a battery save; load it as a state.")
    return data


def split_battery(data: bytes) -> tuple[bytes, bytes]:
    """A save's RAM, and its clock footer if it has one."""
    footer = len(data) % 256
    return (data[:-footer], data[-footer:]) if footer in _FOOTERS or footer in _HUC3_FOOTERS else (data, b"")


def apply_battery(machine: Machine, cartridge: Cartridge, data: bytes, now: float | None = None) -> None:
    """Load what fits of a save. Given the Unix time `now`, the clock advances by the time since it was saved."""
    put_battery(machine, cartridge, data, now)
    if not machine.dots:  # the save is then part of the power-on from which a timeline starts, and no edit on it
        machine.restore(machine.dump())


def put_battery(machine: Machine, cartridge: Cartridge, data: bytes, now: float | None = None) -> None:
    """As `apply_battery`, for a machine that no debugger records."""
    saved, footer = split_battery(data) if cartridge.clock else (data, b"")
    ram = machine.cartridge_ram()
    if cartridge.mapper == Mapper.MBC2 and len(saved) == 256:  # some emulators pack two of its half-bytes in one
        saved = bytes(0xF0 | half for byte in saved for half in (byte & 0x0F, byte >> 4))
    size = min(len(ram), len(saved))
    if size:
        ram[:size] = saved[:size]
    saved_at = 0
    if cartridge.mapper == Mapper.HUC3 and len(footer) in _HUC3_FOOTERS:
        fields, saved_at = huc3_clock.decode_footer(footer)
        machine.set_fields(fields)
    elif len(footer) in _FOOTERS:
        *words, saved_at = _FOOTERS[len(footer)].unpack(footer)
        registers = bytes(word & 0xFF for word in words)
        machine.set_clock(registers[:5], registers[5:])
    if now is not None and 0 < saved_at < now:
        machine.advance_clock(int(now) - saved_at)


def encode_battery(machine: Machine, cartridge: Cartridge, now: float | None = None) -> bytes:
    """The bytes of a save: the RAM, and a footer if the cartridge has a clock."""
    data = bytes(machine.cartridge_ram())
    now = time.time() if now is None else now
    if cartridge.mapper == Mapper.HUC3:
        data += huc3_clock.encode_footer(machine.get_fields(), now)
    elif cartridge.clock:
        running, latched = machine.get_clock()
        data += _FOOTERS[48].pack(*running, *latched, int(now))
    return data


def clock_drift(earlier: bytes, later: bytes) -> float:
    """By how many seconds the clock of one of our saves is off from what an earlier one foretells."""
    if len(footer := split_battery(later)[1]) in _HUC3_FOOTERS:
        return huc3_clock.drift(split_battery(earlier)[1], footer)
    (*old, then), (*new, now) = (_FOOTERS[48].unpack(data[-48:]) for data in (earlier, later))
    if old[4] != new[4]:  # the halt flag, the carry or the ninth bit of the day
        return math.inf
    run = sum((b - a) * unit for a, b, unit in zip(old, new, (1, 60, 3600, 86400), strict=False))
    return float(abs(run - (0 if new[4] & _HALTED else now - then)))


def write_battery(path: StrPath, data: bytes, known: bytes | None = None) -> Path | None:
    """Write a save, and return the path of the backup if the file there was first kept as one.

    It is kept if it has another size, or if it is neither this save nor `known`, the one that this was played on from.
    """
    path, backup = as_path(path, "a battery save"), None
    if path.is_file() and (old := read_battery(path)):
        old_ram, ram = split_battery(old)[0], split_battery(data)[0]
        unknown = known is not None and old_ram not in (ram, split_battery(known)[0])
        if unknown or len(old_ram) != len(ram) or len(old) > len(data):
            backup = back_up(path, old)
    write_atomic(path, data)
    return backup


def back_up(path: Path, data: bytes) -> Path:
    """Keep a save as the first free `game.backup-N.sav`, unless one of them has it already."""
    for backup in _numbered(path, "backup"):
        if not backup.exists():
            write_atomic(backup, data)
            break
        if backup.stat().st_size == len(data) and backup.read_bytes() == data:
            break
    return backup


def free_name(path: Path, word: str) -> Path:
    """The first `game.word-N.sav` that does not exist."""
    return next(other for other in _numbered(path, word) if not other.exists())


def _numbered(path: Path, word: str) -> Iterator[Path]:
    return (path.with_name(f"{path.stem}.{word}-{number}{path.suffix}") for number in itertools.count(1))
