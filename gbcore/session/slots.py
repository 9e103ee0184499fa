"""A game's numbered states."""

from gbcore.session.saved_state import SavedState
from gbcore.session.session import Session
from gbcore.session.state_file import StateFile

SLOTS = range(1, 10)


class Slots:
    """Each slot is a file with the battery save, or in the user's data folder if nothing can be written there."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def save(self, slot: int) -> None:
        """Save the game to a slot. What that replaces can be had back from the session's history."""
        self._file(slot).save(self._session.gb.state_bytes(), self._session.history)

    def read(self, slot: int) -> SavedState | None:
        """What was last saved to a slot, wherever that went."""
        return self._file(slot).read()

    def _file(self, slot: int) -> StateFile:
        session = self._session
        name = f"{session.name}.slot{slot}.state"
        return StateFile(session.rom, session.folder, name, f"slot {slot}", session.outbox)
