"""Keeps a running game's battery save on disk, so that no progress is lost."""

import contextlib
import errno
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from gbcore.core import FRAME_DOTS, Machine
from gbcore.errors import BatteryError
from gbcore.files import battery
from gbcore.files.disk import StrPath, real_path, remove_drafts, spare_folder
from gbcore.files.rom import Rom

WRITE_INTERVAL = 0.5
"""Seconds between looks at whether the file is behind."""
_LONGEST_RUN = 600 * FRAME_DOTS  # more time than this between two polls was not played, but loaded
_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


class BatteryKeeper:
    """Loads the save beside a ROM into `machine`, and writes it back as it changes.

    Call `poll` on every pass of the main loop, `poll(jumped=True)` after loading a state, and `close` on the way out.
    Without a battery, or for a ROM with no path, it does nothing.
    """

    def __init__(self, machine: Machine, rom: Rom, path: StrPath | None = None) -> None:
        self._machine, self._cartridge = machine, rom.cartridge
        self.path = (Path(path) if path else rom.beside(".sav")) if rom.cartridge.battery else None
        """The file that is written. It changes if another program writes it too, or if its folder is read-only."""
        self.following = True
        """While false, the machine only shows a moment of its past, and the save stays as it was last seen."""
        self._messages: deque[str] = deque()
        self._writer = ThreadPoolExecutor(1, "battery")  # a slow disk must not stall the sound
        self._writing: Future[None] | None = None
        self._failure: str | None = None
        self._next_look = 0.0
        self._on_disk: bytes | None = None
        self._displaced: deque[bytes] = deque()
        self._is_progress = False  # whether the RAM holds something that no state file or backup does
        if self.path:
            self._load(self.path, None if path else battery.find_battery(rom))
        self._dots = machine.dots
        self._latest = self._saved = self._encode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def poll(self, jumped: bool = False) -> list[str]:
        """Start a write if one is due, and return what the player should be told."""
        if self.path:
            self._observe(jumped)
            if time.monotonic() >= self._next_look and (self._writing is None or self._writing.done()):
                self._next_look = time.monotonic() + WRITE_INTERVAL
                if self._is_behind():
                    self._writing = self._writer.submit(self._write, self._latest)
        return self._take_messages()

    def close(self) -> list[str]:
        """Write what is left and return the last messages, or raise `BatteryError`."""
        self._writer.shutdown()
        if self.path:
            self._observe(False)
            if self._is_behind():
                self._write(self._latest)
                if self._failure:
                    raise BatteryError(self._failure)
        return self._take_messages()

    def _take_messages(self) -> list[str]:
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def _load(self, path: Path, found: Path | None) -> None:
        source = path if path.is_file() else found
        spare = self._spare = spare_folder("saves", os.fsencode(path.absolute().parent)) / path.name
        if spare.is_file() and (source is None or spare.stat().st_mtime > source.stat().st_mtime):
            source = self.path = spare
        if source:
            data = battery.read_battery(source)
            battery.apply_battery(self._machine, self._cartridge, data, time.time())
            self._on_disk = data if source == self.path else None
            self._is_progress = True

    def _encode(self) -> bytes:
        return battery.encode_battery(self._machine, self._cartridge)

    def _same_ram(self, one: bytes, other: bytes) -> bool:
        return one[: self._cartridge.ram_size] == other[: self._cartridge.ram_size]

    def _observe(self, jumped: bool) -> None:
        if not self.following:
            return
        data, dots = self._encode(), self._machine.dots
        if not self._same_ram(data, self._latest):
            played = not jumped and 0 <= dots - self._dots <= _LONGEST_RUN
            if self._is_progress and not played:
                self._displaced.append(self._latest)
            self._is_progress = played
        self._latest, self._dots = data, dots

    def _is_behind(self) -> bool:
        if self._displaced or not self._same_ram(self._latest, self._saved):
            return True
        # A clock that keeps real time needs no write, once the file has it: the footer says when it was read.
        return self._cartridge.clock and (self._on_disk is None or battery.clock_drift(self._saved, self._latest) >= 2)

    def _write(self, data: bytes) -> None:
        assert self.path
        try:
            try:
                self._write_to(self.path, data)
            except OSError as error:
                spare = self._spare
                if error.errno not in _READ_ONLY or self.path.parent == spare.parent:
                    raise
                spare.parent.mkdir(parents=True, exist_ok=True)
                self._messages.append(f"{self.path} cannot be written, so the game is saved in {spare}.")
                theirs = battery.read_battery(spare) if spare.exists() else None
                if theirs:  # another window's, or older than the save that was loaded
                    self._messages.append(f"The save that was there is kept in {battery.back_up(spare, theirs)}.")
                self.path, self._on_disk = spare, theirs
                self._write_to(spare, data)
        except (OSError, BatteryError) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
            failure = f"{self.path} could not be written ({cause}); the game is not saved until that is mended."
            if failure != self._failure:
                self._messages.append(failure)
            self._failure = failure
        else:
            if self._failure:
                self._messages.append(f"{self.path} is up to date again.")
            self._failure, self._saved = None, data

    def _write_to(self, path: Path, data: bytes) -> None:
        with _locked(real_path(path).parent):
            remove_drafts(path)
            while self._displaced:
                self._messages.append(f"The newer save is kept in {battery.back_up(path, self._displaced[0])}.")
                self._displaced.popleft()
            known = self._saved if self._on_disk is None else self._on_disk
            if path.exists() and not self._same_ram(battery.read_battery(path), known):
                if self._same_ram(data, self._saved):
                    return  # only the clock differs, which is not worth a second file
                self.path = battery.free_name(path, "other")
                self._messages.append(f"{path} was changed by another program, so this game is saved in {self.path}.")
            assert self.path
            if backup := battery.write_battery(self.path, data):
                self._messages.append(f"{path} did not have the cartridge's size; the original is kept in {backup}.")
            self._on_disk = data


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other gbcore processes from writing a save between our look at it and our write, where folders lock."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
