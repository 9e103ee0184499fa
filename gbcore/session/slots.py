"""A game's numbered states."""

import os
import time
from pathlib import Path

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
        path, spare, _ = self._places(slot)
        self._session.outbox.write(path, self._session.gb.state_bytes(), spare, f"slot {slot}")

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
