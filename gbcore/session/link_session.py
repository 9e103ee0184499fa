"""Two linked games being played: a battery save for each, one state slot, and rewinding."""

from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from functools import partial
from pathlib import Path

from gbcore.errors import Error
from gbcore.files.battery_keeper import BatteryKeeper
from gbcore.files.disk import real_path, write_atomic
from gbcore.files.rom import Rom
from gbcore.gameboy import GameBoy
from gbcore.gameboy.link import Link
from gbcore.session.messages import Messages
from gbcore.session.patching import announce_patch, back_up_for_patch
from gbcore.session.save_folder import prepare_save_folder
from gbcore.session.undo import History

HISTORY = 60 * 60  # frames


class LinkSession:
    """Both machines are at power-on. Call `poll` on every pass, and `close` at the end.

    If the two would share a battery save, the second's is `game.player2.sav`.
    """

    def __init__(self, first: GameBoy, second: GameBoy, messages: Messages) -> None:
        self.link, self.messages = Link(first, second, history=HISTORY), messages
        self.paused = False
        self.history = History()
        first_folder, second_folder = (prepare_save_folder(gb.rom, messages) for gb in (first, second))
        self.state_path = _file_of(first.rom, first_folder, ".link.state")
        one, other = _file_of(first.rom, first_folder, ".sav"), _file_of(second.rom, second_folder, ".sav")
        shared = one and other and real_path(one) == real_path(other)
        self._keepers = [
            BatteryKeeper(first, first.rom, folder=first_folder),
            BatteryKeeper(second, second.rom, second.rom.beside(".player2.sav") if shared else None, second_folder),
        ]
        for gb, keeper in zip((first, second), self._keepers, strict=True):
            announce_patch(gb.rom, messages)
            back_up_for_patch(keeper, gb.rom)

    @property
    def problems(self) -> list[str]:
        """What could not be written, for as long as that lasts."""
        return [keeper.problem for keeper in self._keepers if keeper.problem]

    def poll(self, jumped: bool = False) -> None:
        """Keep the battery saves up to date."""
        for keeper in self._keepers:
            self._tell(keeper.poll(jumped))

    def flush(self) -> bool:
        """Write them now. Returns false if closing would lose something."""
        return all([keeper.flush() for keeper in self._keepers])

    def close(self) -> None:
        """Write them, and raise `BatteryError` if one could not be written."""
        with ExitStack() as steps:
            for keeper in self._keepers:
                steps.callback(self._close, keeper)

    def _close(self, keeper: BatteryKeeper) -> None:
        self._tell(keeper.close())

    def run(self, first_buttons: int, second_buttons: int, frames: int = 1) -> None:
        """Run frames with each player's buttons."""
        self._follow(True)
        self.link.first.buttons, self.link.second.buttons = first_buttons, second_buttons
        self.link.tick(frames)

    def rewind(self, frames: int) -> None:
        """Go back. The battery saves follow only once the players go on from there."""
        self._follow(False)
        self.link.rewind(frames)

    def save_state(self) -> None:
        """Save the pair. The state that was there is kept beside it."""
        path = self._slot()

        def capture() -> Callable[[], object]:
            return partial(write_atomic, path, path.read_bytes())

        with self.history.step(f"the save over {path.name}", capture) if path.exists() else nullcontext():
            if path.exists():
                write_atomic(path.with_suffix(".previous.state"), path.read_bytes())
            self.link.save_state(path)
        self.messages.tell(f"Saved both in {path.name}.")

    def load_state(self) -> None:
        """Load the pair. Progress in a battery save that this displaces is kept in a backup."""
        path = self._slot()
        with self.history.step(f"the load of {path.name}", lambda: partial(self._load, self.link.state_bytes())):
            self._load(path)
        self.messages.tell(f"Loaded {path.name}.")

    def _load(self, state: Path | bytes) -> None:
        self.poll()
        self.link.load_state(state)
        self._follow(True)
        self.poll(jumped=True)

    def _slot(self) -> Path:
        if self.state_path is None:
            raise Error("A ROM given as bytes has no place for a state.")
        return self.state_path

    def _follow(self, following: bool) -> None:
        if following != self._keepers[0].following:
            self.poll()
            for keeper in self._keepers:
                keeper.following = following
            self.poll(jumped=following)

    def _tell(self, texts: list[str]) -> None:
        for text in texts:
            self.messages.tell(text, bad=True)


def _file_of(rom: Rom, folder: Path | None, suffix: str) -> Path | None:
    path = rom.beside(suffix)
    return folder / path.name if folder and path else path
