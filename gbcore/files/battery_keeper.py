"""Keeps a running game's battery save on disk, so that no progress is lost."""

import contextlib
import errno
import os
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gbcore.core import FRAME_DOTS, Machine
from gbcore.errors import REFUSALS, BatteryError
from gbcore.files import battery
from gbcore.files.disk import StrPath, locked, newest, real_path, remove_drafts
from gbcore.files.folders import spare_folder
from gbcore.files.rom import Rom

WRITE_INTERVAL = 0.5
"""Seconds between looks at whether the file is behind."""
_LONGEST_RUN = 600 * FRAME_DOTS  # more time than this between two polls was not played, but loaded


@dataclass
class _Place:
    """A file that the save is written to."""

    path: Path
    ours: bytes | None = None
    """What it held when it was loaded or last written."""
    older: bytes | None = None
    """What it held when a newer save was loaded from elsewhere."""


class BatteryKeeper:
    """Loads the newest of a ROM's saves into `machine`, and writes it to `game.sav` as it changes.

    That file is beside the ROM, unless its `path` or its `folder` is given. While it cannot be written, the save goes
    to a spare place in the user's data folder.

    Call `poll` on every pass of the main loop, `poll(jumped=True)` after loading a state, and `close` on the way out.
    Without a battery, or for a ROM with no path, it does nothing.
    """

    def __init__(self, machine: Machine, rom: Rom, path: StrPath | None = None, folder: Path | None = None) -> None:
        self._machine, self._cartridge, self._folder = machine, rom.cartridge, folder
        self.following = True
        """While false, the machine only shows a moment of its past, and the save stays as it was last seen."""
        self.problem = ""
        """Why the save is not up to date in its usual place, for as long as that lasts."""
        self._messages: deque[str] = deque()
        self._writer = ThreadPoolExecutor(1, "battery")  # a slow disk must not stall the sound
        self._writing: Future[None] | None = None
        self._next_look = 0.0
        self._displaced: deque[bytes] = deque()
        self._is_progress = False  # whether the RAM holds something that no state file or backup does
        self._home: _Place | None = None
        self._homeward = False  # whether the save that is on disk has yet to reach its usual place
        self._told_read_only = False
        if rom.cartridge.battery and (home := Path(path) if path else rom.beside(".sav")):
            spare = spare_folder("saves", os.fsencode((rom.path or home).absolute().parent)) / home.name
            self._home, self._spare = _Place(folder / home.name if folder else home), _Place(spare)
            self._load(self._home, [] if path else battery.battery_places(rom))
        self._dots = machine.dots
        self._latest = self._saved = self._encode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def poll(self, jumped: bool = False) -> list[str]:
        """Start a write if one is due, and return what the player should be told."""
        if self._home:
            self._observe(jumped)
            if time.monotonic() >= self._next_look and (self._writing is None or self._writing.done()):
                self._next_look = time.monotonic() + WRITE_INTERVAL
                if self._homeward or self._is_behind():
                    self._writing = self._writer.submit(self._write, self._home, self._latest)
        return self._take_messages()

    def flush(self) -> bool:
        """Write what is left, now. Returns whether all progress is on a disk."""
        if self._home is None:
            return True
        wait([self._writing] if self._writing else [])
        self._observe(False)
        if self._homeward or self._is_behind():
            self._write(self._home, self._latest)
        return not self._is_behind()

    def close(self) -> list[str]:
        """Write what is left and return the last messages, or raise `BatteryError`."""
        self._writer.shutdown()
        if not self.flush():
            raise BatteryError(self.problem)
        return self._take_messages() + ([self.problem] if self.problem else [])

    @property
    def path(self) -> Path | None:
        """The save's usual place, if the game has one."""
        return self._home.path if self._home else None

    def back_up(self, risk: str) -> None:
        """Keep the save as it is now, if there is one, before a `risk` ("the cheat") that may spoil it."""
        if not (self._home and (self._is_progress or self._home.ours or self._spare.ours)):
            return
        try:
            backup = battery.back_up(self._home.path, self._latest)
        except OSError:
            self._spare.path.parent.mkdir(parents=True, exist_ok=True)
            backup = battery.back_up(self._spare.path, self._latest)
        self._messages.append(f"The save from before {risk} is kept in {backup}.")

    def hand_over(self, machine: Machine, rom: Rom) -> "BatteryKeeper":
        """End, and return the keeper of a new build's machine, which has all the progress, written or not."""
        saved = self.flush()
        heir = BatteryKeeper(machine, rom, self.path, self._folder)
        self._writer.shutdown()
        heir._messages, heir._told_read_only = self._messages, self._told_read_only
        if not saved:
            battery.apply_battery(machine, rom.cartridge, self._latest)
            heir._displaced, heir.problem = self._displaced, self.problem
            heir._observe(False)
        return heir

    def _take_messages(self) -> list[str]:
        return [self._messages.popleft() for _ in range(len(self._messages))]

    def _load(self, home: _Place, others: list[Path]) -> None:
        remove_drafts(real_path(home.path).parent)
        if not (source := newest([self._spare.path, home.path, *others])):
            return
        data = battery.read_battery(source)
        if source == home.path:
            home.ours = data
        elif home.path.is_file():
            home.older = battery.read_battery(home.path)
            if self._cartridge.clock and not battery.split_battery(data)[1]:  # others keep the clock in another file
                data += battery.split_battery(home.older)[1]
        if source == self._spare.path:
            self._spare.ours = battery.read_battery(source)
        elif source.name != home.path.name:
            self._messages.append(f"Playing on from {source.name}, the newest save. Progress goes to {home.path.name}.")
        battery.apply_battery(self._machine, self._cartridge, data, time.time())
        self._is_progress, self._homeward = True, source.parent != home.path.parent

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
        if not self._cartridge.clock or self._home is None:
            return False
        # A clock that keeps real time needs no write, once a file has it: the footer says when it was read.
        unwritten = not (self._home.ours or self._home.older or self._spare.ours)
        return unwritten or battery.clock_drift(self._saved, self._latest) >= 2

    def _write(self, home: _Place, data: bytes) -> None:
        """Write to the usual place, which is tried first every time, or else to the spare one."""
        try:
            self._write_to(home, data)
        except REFUSALS as error:
            self._write_spare(home, data, error)
            return
        if self.problem:
            self._messages.append(f"{home.path} is up to date again.")
        self.problem, self._saved, self._homeward = "", data, False
        if self._spare.ours is not None and home.ours == data:
            with contextlib.suppress(*REFUSALS), locked(self._spare.path.parent):
                if battery.read_battery(self._spare.path) == self._spare.ours:
                    self._spare.path.unlink()
            self._spare.ours = None

    def _write_spare(self, home: _Place, data: bytes, error: Exception) -> None:
        spare, cause = self._spare, error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        failure = f"{home.path} could not be written ({cause})"
        try:
            if self._is_behind():
                spare.path.parent.mkdir(parents=True, exist_ok=True)
                if spare.ours is None and spare.path.exists():  # another window's, or older than the one loaded
                    spare.older = battery.read_battery(spare.path)
                self._write_to(spare, data)
        except REFUSALS:
            self.problem = f"{failure}, nor could the data folder. The game is not saved until that is mended."
            return
        self._saved, self._homeward = data, not _is_read_only(home.path, error)
        text = f"{failure}, so the game is saved in {spare.path}."
        self.problem = text if self._homeward and spare.ours else ""
        if spare.ours and not self._homeward and not self._told_read_only:
            self._told_read_only = True
            self._messages.append(text)

    def _write_to(self, place: _Place, data: bytes) -> None:
        path = place.path
        # The lock keeps other gbcore processes from writing a save between our look at it and our write.
        with locked(real_path(path).parent):
            while self._displaced:
                self._messages.append(f"The newer save is kept in {battery.back_up(path, self._displaced[0])}.")
                self._displaced.popleft()
            known = next(save for save in (place.ours, place.older, self._saved) if save is not None)
            if path.exists() and not self._same_ram(battery.read_battery(path), known):
                if not self._homeward and self._same_ram(data, self._saved):
                    return  # only the clock differs, which is not worth a second file
                place.path = battery.free_name(path, "other")
                self._messages.append(f"{path} was changed by another program, so this game is saved in {place.path}.")
            elif place.older and not self._same_ram(place.older, data):
                self._messages.append(f"The save that was there is kept in {battery.back_up(path, place.older)}.")
                place.ours, place.older = place.older, None
            if backup := battery.write_battery(place.path, data):
                self._messages.append(f"{path} did not have the cartridge's size; the original is kept in {backup}.")
            place.ours, place.older = data, None


def _is_read_only(path: Path, error: Exception) -> bool:
    """Whether a write failed for a reason that will not pass, as a full disk or another program's hold will."""
    if isinstance(error, PermissionError):
        return not all(os.access(each, os.W_OK) for each in (path, path.parent) if os.path.exists(each))
    return isinstance(error, OSError) and error.errno == errno.EROFS
