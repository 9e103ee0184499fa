"""Where the game plays while an editor debugs it: in its window, or nowhere."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Protocol

from gbcore.debug.hangs import find_lock_up
from gbcore.errors import Error
from gbcore.session.messages import Messages
from gbcore.session.session import Session

Serve = Callable[[float], object]
"""Answers the editor, and returns after that many seconds."""

_BURST = 0.005  # seconds of running between two looks at the editor's requests
_IDLE = 0.25


class Front(Protocol):
    messages: Messages
    has_player: bool

    @property
    def session(self) -> Session:
        """The game. In a window, the user may open another."""

    def begin(self, session: Session) -> None:
        """Make `session` the game, and close the one before."""

    def run(self, serve: Serve) -> None:
        """Play until `stop`, or until the user closes the window. A signal ends the process."""

    def refresh(self) -> None:
        """The editor may have changed what is shown."""

    def stop(self) -> None: ...

    def close(self) -> None: ...


class Unseen:
    """Runs as fast as it can, with no buttons but a replay's."""

    session: Session
    has_player = False

    def __init__(self) -> None:
        self.messages = Messages()
        self._stopped = False

    def begin(self, session: Session) -> None:
        self.session = session

    def run(self, serve: Serve) -> None:
        while not self._stopped:
            session, end = self.session, time.perf_counter() + _BURST
            while not session.paused and time.perf_counter() < end:
                if not self.messages.attempt(lambda: self.session.run(0)):
                    session.paused = True
                if find_lock_up(session.gb):
                    break
            serve(0)
            if self.session.paused and not self._stopped:
                serve(_IDLE)

    def refresh(self) -> None:
        """Nothing is shown."""

    def stop(self) -> None:
        self._stopped = True

    def close(self) -> None:
        """With no battery save, there is nothing to write."""


class InWindow:
    """The window of `gbcore play`, which answers the editor in the time that it would sleep."""

    has_player = True

    def __init__(self) -> None:
        from gbcore.ui.app import App

        self._cleanup = ExitStack()
        try:
            self._app = self._cleanup.enter_context(App(attended=False))
        except Error as error:
            raise Error(f'{error} To debug with no window, launch with "window": false.') from None
        self.messages = self._app.messages

    @property
    def session(self) -> Session:
        assert self._app.game
        return self._app.game.session

    def begin(self, session: Session) -> None:
        self._app.begin(session)

    def run(self, serve: Serve) -> None:
        if self._app.run(serve):
            raise SystemExit

    def refresh(self) -> None:
        for screen in self._app.stack.screens:
            screen.needs_redraw = True

    def stop(self) -> None:
        self._app.stop()

    def close(self) -> None:
        self._cleanup.close()
