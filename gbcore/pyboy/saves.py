"""PyBoy's battery files: `game.gb.ram` and `game.gb.rtc`."""

import time
from pathlib import Path
from typing import IO

from gbcore.files.battery import MAX_BATTERY_SIZE, apply_battery, find_battery, read_battery, write_battery
from gbcore.files.disk import write_atomic
from gbcore.files.states.portable import MalformedError
from gbcore.files.states.pyboy_state import decode_clock_file, encode_clock_file
from gbcore.gameboy import GameBoy
from gbcore.pyboy.logging import get_logger
from gbcore.pyboy.utils import PyBoyAssertException, PyBoyInvalidOperationException

_BANK_SIZE = 0x2000


def beside(gb: GameBoy, suffix: str) -> Path:
    """The ROM's whole name with a suffix added, as PyBoy names its files."""
    if gb.rom.path is None:
        raise PyBoyInvalidOperationException(f"A ROM from a stream has no {suffix} file; give a stream for that too.")
    return gb.rom.path.with_name(gb.rom.path.name + suffix)


def _read(path: Path) -> bytes:
    return read_battery(path) if path.is_file() else b""


class Saves:
    """Loads a cartridge's RAM and clock, and writes them back without losing anybody's progress."""

    def __init__(self, gb: GameBoy, ram_file: IO[bytes] | None, rtc_file: IO[bytes] | None) -> None:
        self._gb, self._cartridge = gb, gb.rom.cartridge
        self._known = b""  # what game.gb.ram held when it was last read or written
        self._saved = b""  # the RAM at that time
        self._starts: list[tuple[IO[bytes], int]] = []  # the streams that were read, and from where
        if not self._cartridge.battery:
            return
        if gb.rom.path:
            self._known = _read(beside(gb, ".ram"))
        if ram_file:
            data = self._read_stream(ram_file)
        else:
            other = None if self._known else find_battery(gb.rom)
            data = read_battery(other) if other else self._known
        apply_battery(gb, self._cartridge, data, time.time())
        self._saved = self._ram()
        if self._cartridge.clock and (rtc_file or gb.rom.path):
            self._load_clock(self._read_stream(rtc_file) if rtc_file else _read(beside(gb, ".rtc")))
        if ram_file:
            self.forget()

    def _read_stream(self, stream: IO[bytes]) -> bytes:
        start = stream.tell() if hasattr(stream, "seekable") and stream.seekable() else None
        data = stream.read(MAX_BATTERY_SIZE)
        if start and not data:
            raise PyBoyAssertException("The stream with the save is at its end; call seek(0) on it first.")
        if start is not None:
            self._starts.append((stream, start))
        return data

    def _write_stream(self, stream: IO[bytes], data: bytes) -> None:
        """In the stream that it was loaded from, a save replaces the old one; put after it, it would never be read."""
        for known, start in self._starts:
            if known is stream:
                stream.seek(start)
        stream.write(data)

    def _load_clock(self, data: bytes) -> None:
        if data:
            try:
                registers, seconds = decode_clock_file(data, time.time())
            except MalformedError as error:
                raise PyBoyAssertException(f"The .rtc file cannot be loaded, for {error}; remove it.") from None
            self._gb.set_clock(registers, registers)
            self._gb.advance_clock(seconds)

    def _ram(self) -> bytes:
        return bytes(self._gb.cartridge_ram()).ljust(_BANK_SIZE, b"\0")

    def forget(self) -> None:
        """The RAM came from elsewhere, so the file may hold newer progress, which must be kept."""
        self._known = b""

    def keep_up(self) -> None:
        """Called after every frame, this writes what has changed once a second."""
        if self._gb.frame_count % 60 == 0 and self._ram() != self._saved:
            self.write()

    def write(self, ram_file: IO[bytes] | None = None, rtc_file: IO[bytes] | None = None) -> None:
        """Write to the streams that are given, and else beside the ROM."""
        if not self._cartridge.battery:
            return
        if ram_file:
            self._write_stream(ram_file, self._ram())
        elif self._gb.rom.path or self._ram() != self._saved:
            self._write_ram(beside(self._gb, ".ram"), self._ram())
        if self._cartridge.clock:
            clock = encode_clock_file(self._gb.get_clock()[0], time.time())
            if rtc_file:
                self._write_stream(rtc_file, clock)
            elif self._gb.rom.path:
                write_atomic(beside(self._gb, ".rtc"), clock)

    def _write_ram(self, path: Path, ram: bytes) -> None:
        if _read(path) and ram == self._saved:
            return  # no progress to keep, and the file may have another's
        if kept := write_battery(path, ram, self._known):
            get_logger(__name__).warning("%s held another save, which is kept as %s.", path, kept)
        self._known = self._saved = ram
