"""Two linked games being played: a battery save for each, one state slot, and rewinding."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from gbcore.errors import Error
from gbcore.files.battery_keeper import BatteryKeeper
from gbcore.files.disk import real_path
from gbcore.files.rom import Rom
from gbcore.files.states.container import StateSource, is_of_pair
from gbcore.gameboy import GameBoy
from gbcore.gameboy.link import Link
from gbcore.session.messages import Messages
from gbcore.session.outbox import Outbox
from gbcore.session.patching import announce_patch, back_up_for_patch
from gbcore.session.save_folder import prepare_save_folder
from gbcore.session.saved_state import SavedState
from gbcore.session.state_file import StateFile
from gbcore.session.undo import History

HISTORY = 60 * 60  # frames


class LinkSession:
    """Both machines are at power-on. Call `poll` on every pass, and `close` at the end.

    If the two would share a battery save, the second's is `game.player2.sav`.
    """

    def __init__(self, first: GameBoy, second: GameBoy, messages: Messages) -> None:
        self.link, self.messages = Link(first, second, history=HISTORY), messages
        self.paused = False
        self.history, self._outbox = History(), Outbox(messages)
        first_folder, second_folder = (prepare_save_folder(gb.rom, messages) for gb in (first, second))
        game = (first.rom.beside("") or Path("gbcore")).name
        self._slot, self._previous = (
            StateFile(first.rom, first_folder, name, name, self._outbox)
            for name in (f"{game}.link.state", f"{game}.link.previous.state")
        )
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
        problems = (*(keeper.problem for keeper in self._keepers), self._outbox.problem)
        return [problem for problem in problems if problem]

    def poll(self, jumped: bool = False) -> None:
        """Keep the files up to date."""
        self._outbox.poll()
        for keeper in self._keepers:
            self._tell(keeper.poll(jumped))

    def flush(self) -> bool:
        """Write them now. Returns false if closing would lose something."""
        return all([self._outbox.flush(), *(keeper.flush() for keeper in self._keepers)])

    def close(self) -> None:
        """Write them, and raise `BatteryError` if a battery save could not be written."""
        self._outbox.close()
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
        if old := self._slot.read():
            self._previous.write(old.data)
        self._slot.save(self.link.state_bytes(), self.history)

    def load_state(self, state: SavedState | None = None) -> None:
        """Load the pair, by default from its slot. Progress in a battery save that this displaces gets a backup."""
        if not (state := state or self._slot.read()):
            raise Error("The pair's slot is empty; save a state first.")
        name = Path(state.name).name
        if not is_of_pair(state.data, state.name):
            raise Error(f"{name} is the state of one machine; open its ROM alone, and then that.")
        with self.history.step(f"the load of {name}", lambda: partial(self._load, self.link.state_bytes())):
            self._load(state.stream())
        self.messages.tell(f"Loaded {name}.")

    def _load(self, state: StateSource) -> None:
        self.poll()
        self.link.load_state(state)
        self._follow(True)
        self.poll(jumped=True)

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
