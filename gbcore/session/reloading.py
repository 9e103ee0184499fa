"""Takes a game to its new build, and back to the same moment."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from gbcore.errors import REFUSALS, Error, explain
from gbcore.gameboy import GameBoy
from gbcore.gameboy.progress import CancelledError
from gbcore.session.changes import FileChanges
from gbcore.session.session import Preparation, Session
from gbcore.session.watcher import Watcher


class Reloader:
    """Reloads a session when its files change, and rebuilds them if there is a way to. Call `poll` on each pass."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = FileChanges(session.gb)
        self._moment: Preparation | None = None
        self._presses = 0  # the session's, at the last new build
        self._offered = False
        self.watcher: Watcher | None = None
        self.building = False
        self.problem = ""
        """Why the last build or reload failed, if it did."""

    @property
    def offering(self) -> bool:
        """Whether the player should be asked to `come_back`. Playing on is taken for a no."""
        return self._offered and self._presses == self._session.presses

    def decline(self) -> None:
        self._offered = False

    def rebuild_on_change(self, paths: Iterable[Path], rebuild: Callable[[], object]) -> None:
        def build() -> None:
            self.building = True
            try:
                rebuild()
                self.problem = ""
            except Exception as error:  # whatever is wrong with a build, the next one must still happen
                self.problem = explain(error)
            finally:
                self.building = False

        def fail(error: OSError) -> None:
            self.problem = f"The sources cannot be watched: {explain(error)}"

        self.watcher = Watcher(paths, build, fail)

    def poll(self) -> None:
        """Reload if the ROM, its symbols or its layout have changed."""
        if not self.building and self._files.changed():
            try:
                with self._session.messages.showing_warnings():
                    self.reload()
                self.problem = ""
            except REFUSALS as error:
                self.problem = explain(error)

    def reload(self) -> None:
        """Read the files again. A new ROM starts afresh; with the same ROM, the game stays where it is."""
        session = self._session
        gb = session.reopen()
        if gb.rom.cartridge.digest == session.gb.rom.cartridge.digest:
            self._continue_on(gb)
            session.messages.tell("Reloaded the symbols and the layout")
            return
        # After two builds in a row with no play between, the moment to come back to is still the first.
        moment = self._moment if self._moment and self._presses == session.presses else session.route_to_now()
        started = session.replace_machine(gb, session.power_on)
        self._moment, self._presses, self._offered = moment, session.presses, started and not session.driven

    def come_back(self) -> None:
        """Play the buttons from before the reload again, on the new build, and pause there."""
        session = self._session
        if self._moment is None:
            raise Error("There is nothing to replay until the ROM changes on disk.")
        session.paused = session.replace_machine(session.reopen(), self._moment)
        self._moment, self._offered = None, False
        if session.paused:
            session.messages.tell(f"Back at frame {session.gb.frame_count}, paused")

    def close(self) -> None:
        if self.watcher:
            self.watcher.close()

    def _continue_on(self, gb: GameBoy) -> None:
        session = self._session
        old, route, paused = session.gb, session.route_to_now(), session.paused

        def catch_up(gb: GameBoy) -> None:
            with suppress(CancelledError):
                route(gb)  # which keeps the timeline, if the buttons alone lead here
            if gb.dump(False) != old.dump(False):
                session.restore(old.state_bytes())

        session.replace_machine(gb, catch_up)
        session.paused = paused
