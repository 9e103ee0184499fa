"""A state that a game keeps under one name, wherever there is room for it."""

import os
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from gbcore.errors import REFUSALS
from gbcore.files.disk import newest
from gbcore.files.folders import spare_folder
from gbcore.files.rom import Rom
from gbcore.session.outbox import Outbox
from gbcore.session.saved_state import SavedState
from gbcore.session.undo import History


class StateFile:
    """It is in `folder`, or else beside the ROM; or in the user's data folder if nothing can be written there.

    `label` is what the player knows it as.
    """

    def __init__(self, rom: Rom, folder: Path | None, name: str, label: str, outbox: Outbox) -> None:
        self._label, self._outbox = label, outbox
        self._spare = spare_folder("states", os.fsencode(rom.path.parent) if rom.path else rom.cartridge.digest) / name
        self._beside = rom.path.with_name(name) if rom.path else self._spare
        self._path = folder / name if folder else self._beside

    def read(self) -> SavedState | None:
        """What was last saved, wherever that went."""
        if data := self._outbox.waiting(self._path):
            return SavedState(self._path.name, data, time.time())
        path = newest((self._path, self._spare, self._beside))
        return SavedState.of(path) if path else None

    def write(self, data: bytes) -> None:
        self._outbox.write(self._path, data, self._spare, self._label)

    def save(self, data: bytes, history: History) -> None:
        """Write it. What that replaces can be had back from `history`."""
        try:
            old = self.read()
        except REFUSALS:
            old = None
        with history.step(f"the save over {self._label}", self._capture) if old else nullcontext():
            self.write(data)

    def _capture(self) -> Callable[[], object]:
        state = self.read()
        return partial(self.write, state.data) if state else lambda: None
