"""Keeps the moment at which a game was closed, to go on from there."""

import contextlib
import os
import time
from pathlib import Path

from gbcore.errors import REFUSALS, Error
from gbcore.files.disk import write_atomic
from gbcore.files.folders import spare_folder
from gbcore.session.saved_state import SavedState
from gbcore.session.session import Session

_GLANCE = 3600  # frames: a minute from power-on is a look at the game, and not a new start


class Resume:
    """The moment is a state in the user's data folder. Make this as the session begins, before a frame has run.

    It is offered only if it has the same build and the same battery save as the game that was just opened.
    """

    def __init__(self, session: Session) -> None:
        self._session, self._gb = session, session.gb
        self._state: SavedState | None = None
        self._ram, self._frames = b"", 0
        self._declined = False
        with contextlib.suppress(*REFUSALS):
            self._look()

    def _look(self) -> None:
        gb = self._gb
        state, scratch = SavedState.of(_path(self._session)), gb.scratch_copy()
        scratch.load_state(state.data)
        self._ram, self._frames = bytes(scratch.cartridge_ram()), scratch.frame_count
        if not gb.dots and self._has_same_save():
            self._state = state

    def _has_same_save(self) -> bool:
        return not self._gb.rom.cartridge.battery or self._gb.cartridge_ram() == self._ram

    @property
    def possible(self) -> bool:
        """Before the player's first press, what the game has written to its RAM is no progress."""
        session = self._session
        return self._state is not None and session.gb is self._gb and (not session.presses or self._has_same_save())

    @property
    def offering(self) -> bool:
        """Whether the player should be asked. Playing is taken for a no."""
        session = self._session
        return not (self._declined or session.presses or session.history.to_undo) and self.possible

    def decline(self) -> None:
        self._declined = True

    def accept(self) -> None:
        """Go on from there. A cartridge's clock has run meanwhile."""
        if not (self._state and self.possible):
            raise Error("There is no earlier play to go on from.")
        state, self._state = self._state, None
        self._session.load_state(state._replace(name="the closed game"))
        if self._gb.rom.cartridge.clock:
            self._gb.advance_clock(max(0, int(time.time() - state.time)))

    def keep(self) -> None:
        """Note the present moment, unless the game was only looked at, or played apart from its battery save."""
        session = self._session
        if self.possible and session.gb.frame_count < min(self._frames, _GLANCE):
            return  # a stray key must not cost the longer play that could still be had
        if session.presses and not session.ignores_battery and session.gb.rom.patch == session.rom.patch:
            with contextlib.suppress(OSError):  # the battery save and the slots do not depend on it
                (path := _path(session)).parent.mkdir(parents=True, exist_ok=True)
                write_atomic(path, session.gb.state_bytes())


def _path(session: Session) -> Path:
    rom = session.rom
    folder = spare_folder("resume", os.fsencode(rom.path) if rom.path else rom.cartridge.digest)
    return folder / f"{session.name}{'.patched' * bool(rom.patch)}.{session.gb.model}.state"
