"""PyBoy's battery files: `game.gb.ram` and `game.gb.rtc`."""

import contextlib
import os
import time
from pathlib import Path
from typing import IO

from gbcore.files.battery import (
    MAX_BATTERY_SIZE,
    apply_battery,
    battery_places,
    read_battery,
    split_battery,
    write_battery,
)
from gbcore.files.disk import locked, newest, remove_drafts, write_atomic
from gbcore.files.folders import spare_folder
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


class _LastOutcome:
    """The save that a script left after starting from a state. The script can make it again, unlike progress.

    A copy in the user's data folder tells it from progress. Without that, it is only kept in one backup more.
    """

    def __init__(self, save: Path) -> None:
        self._copy = spare_folder("scripts", os.fsencode(save.parent)) / save.name

    def set_aside(self, ram: bytes) -> bool:
        """Whether a save is that outcome. If so, the copy is kept until the next one is set aside."""
        with contextlib.suppress(OSError):
            if self._copy.read_bytes() == ram:
                self._copy.replace(self._copy.with_suffix(".previous.ram"))
                return True
        return False

    def note(self, ram: bytes) -> None:
        with contextlib.suppress(OSError):
            self._copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(self._copy, ram)


class Saves:
    """Loads a cartridge's RAM and clock, and writes them back without losing anybody's progress."""

    def __init__(self, gb: GameBoy, ram_file: IO[bytes] | None, rtc_file: IO[bytes] | None) -> None:
        self._gb, self._cartridge = gb, gb.rom.cartridge
        self._known = b""  # the save that was last read or written
        self._saved = b""  # the RAM at that time
        self._from_elsewhere = False  # whether the RAM came from a state or a stream
        self._by_hand = False  # whether a person is playing
        self._starts: list[tuple[IO[bytes], int]] = []  # the streams that were read, and from where
        if not self._cartridge.battery:
            return
        newer = None  # the save of another emulator, if that is the one to play on from
        if gb.rom.path:
            remove_drafts(gb.rom.path.parent)
            own = beside(gb, ".ram")
            latest = None if ram_file else newest([own, *battery_places(gb.rom)])
            newer = None if latest == own else latest
            self._known = _read(newer or own)
        data = self._read_stream(ram_file) if ram_file else self._known
        apply_battery(gb, self._cartridge, data, time.time())
        self._saved = self._ram()
        if self._cartridge.clock and rtc_file:
            self._load_clock(self._read_stream(rtc_file))
        elif self._cartridge.clock and gb.rom.path and not (newer and split_battery(data)[1]):
            self._load_clock(_read(beside(gb, ".rtc")))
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
        self._known, self._from_elsewhere = b"", True

    def keep_up(self) -> None:
        """Called after every frame, this writes what has changed once a second."""
        if self._gb.frame_count % 60 == 0 and self._ram() != self._saved:
            self.write(by_hand=True)

    def write(
        self, ram_file: IO[bytes] | None = None, rtc_file: IO[bytes] | None = None, by_hand: bool = False
    ) -> None:
        """Write to the streams that are given, and else beside the ROM."""
        self._by_hand |= by_hand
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
        with locked(path.parent):  # a pool of scripts may stop at once
            old, known, outcome = _read(path), self._known, _LastOutcome(path)
            if old and ram == self._saved:
                return  # no progress to keep, and the file may have another's
            if old and old not in (known, ram) and outcome.set_aside(old):
                known = old
            if kept := write_battery(path, ram, known):
                get_logger(__name__).warning("%s held another save, which is kept as %s.", path, kept)
            if self._from_elsewhere and not self._by_hand and ram != old:
                outcome.note(ram)
        self._known = self._saved = ram
