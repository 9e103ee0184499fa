"""A game's numbered states."""

import os
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from gbcore.errors import REFUSALS
from gbcore.files.disk import newest
from gbcore.files.folders import spare_folder
from gbcore.session.saved_state import SavedState
from gbcore.session.session import Session

SLOTS = range(1, 10)


class Slots:
    """Each slot is a file with the battery save, or in the user's data folder if nothing can be written there."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def save(self, slot: int) -> None:
        """Save the game to a slot. What that replaces can be had back from the session's history."""
        data, history = self._session.gb.state_bytes(), self._session.history
        try:
            used = self.read(slot) is not None
        except REFUSALS:
            used = False
        with history.step(f"the save over slot {slot}", partial(self._capture, slot)) if used else nullcontext():
            self._write(slot, data)

    def _capture(self, slot: int) -> Callable[[], object]:
        state = self.read(slot)
        return partial(self._write, slot, state.data) if state else lambda: None

    def _write(self, slot: int, data: bytes) -> None:
        path, spare, _ = self._places(slot)
        self._session.outbox.write(path, data, spare, f"slot {slot}")

    def read(self, slot: int) -> SavedState | None:
        """What was last saved to a slot, wherever that went."""
        places = self._places(slot)
        if data := self._session.outbox.waiting(places[0]):
            return SavedState(places[0].name, data, time.time())
        path = newest(places)
        return SavedState.of(path) if path else None

    def _places(self, slot: int) -> tuple[Path, Path, Path]:
        """Its usual place, its spare place, and its place beside the ROM."""
        rom, name = self._session.rom, f"{self._session.name}.slot{slot}.state"
        spare = spare_folder("states", os.fsencode(rom.path.parent) if rom.path else rom.cartridge.digest) / name
        beside = rom.path.with_name(name) if rom.path else spare
        return self._session.folder / name if self._session.folder else beside, spare, beside
