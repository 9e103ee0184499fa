"""The main loop: each pass reads input, updates the top screen, then draws."""

from __future__ import annotations

import copy
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pygame

from gbcore.errors import Error
from gbcore.files.patches import PATCH_SUFFIXES
from gbcore.gameboy import GameBoy
from gbcore.gameboy.link import Link
from gbcore.gameboy.program_files import SOURCE_SUFFIXES
from gbcore.gameboy.progress import CancelledError, listening
from gbcore.session.link_session import LinkSession
from gbcore.session.messages import Messages
from gbcore.session.patching import rom_to_play
from gbcore.session.saved_state import SavedState
from gbcore.session.session import Session
from gbcore.ui.devices.audio import Pacer
from gbcore.ui.devices.display import Display, Window
from gbcore.ui.devices.input import Debouncer, Devices, Press
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.pointer import Pointer
from gbcore.ui.screens.dialog import Question
from gbcore.ui.screens.game import GameScreen
from gbcore.ui.screens.linked import LinkedScreen
from gbcore.ui.screens.menus import UnsavedMenu
from gbcore.ui.screens.messages import draw_messages
from gbcore.ui.screens.picker import RomPicker
from gbcore.ui.screens.progress import Progress
from gbcore.ui.screens.screen import Stack
from gbcore.ui.settings import Settings, settings_path

_RECENT = 6


def play(
    gb: GameBoy | None = None,
    *,
    start: Callable[[GameBoy], object] | None = None,
    driver: Callable[[GameBoy], bool] | None = None,
    rebuild: Callable[[], object] | None = None,
    watch: Sequence[Path] = (),
    battery: bool = True,
    paused: bool = False,
    title: str | None = None,
    save_folder: Path | None = None,
    earlier_builds: Mapping[str, Path] | None = None,
    remember: bool = False,
    catch_up: Callable[[], object] | None = None,
    notices: Sequence[str] = (),
) -> None:
    """Play `gb` in a window until it is closed. With no machine, ask for a ROM.

    - `start(gb)` is called at power-on, once the battery save is loaded, and again after a reset or a reload.
    - `driver(gb)` sets the buttons before each frame in place of the player, and closes the window by returning false.
    - `rebuild()` is called on a thread when a path in `watch` changes. A refusal that it raises is shown.
    - `battery`: keep the battery save beside the ROM. A machine that has already run is played without it.
    - `paused`: open paused, with the panel shown.
    - `save_folder`: where the battery save and the slots are kept. Those beside the ROM are copied there.
    - `earlier_builds`: ROM files by version. A state of one of them opens on that ROM, without the battery save.
    - `remember`: offer to go on from where the game was closed, and turn on the cheats that were on then.
    - `catch_up()` is called once the window is open. A replay that it plays shows its progress, and can be cancelled.
    - `notices`: warnings to show as it opens.
    """
    with App(attended=rebuild is None) as app:
        for notice in notices:
            app.messages.tell(notice, bad=True)
        if catch_up:
            try:
                with app.showing_progress():
                    catch_up()
            except CancelledError as cancelled:
                app.messages.tell(str(cancelled))
        if gb is None:
            app.stack.push(RomPicker(app))
        else:
            session = Session(
                gb,
                app.messages,
                start=start,
                driver=driver,
                battery=battery,
                title=title,
                save_folder=save_folder,
                earlier_builds=earlier_builds,
            )
            game = app.begin(session, remember)
            if paused:
                session.paused = game.panel.shown = True
            if rebuild:
                game.reloader.rebuild_on_change(watch, rebuild)
        app.run()


def play_linked(first: GameBoy, second: GameBoy, *, start: Callable[[Link], object] | None = None) -> None:
    """Play two machines at power-on, side by side with a cable between them, until the window is closed.

    `start(link)` is called once their battery saves are loaded.
    """
    with App() as app:
        session = LinkSession(first, second, app.messages)
        app.on_close.callback(session.close)
        if start:
            start(session.link)
            session.poll(jumped=True)
        app.stack.push(LinkedScreen(app, session))
        app.run()


class App:
    """The screens and what they share. `step` makes one pass, which is all that tests and recordings need.

    It is `attended` if the user works in this window, and not in an editor that drives it.
    """

    def __init__(self, display: Display | None = None, attended: bool = True) -> None:
        self._attended, self.away = attended, False
        self.messages = Messages()
        self.settings = Settings()
        # A file that cannot be read is left as it is, for the user or for the release that wrote it.
        self._keeps_settings = self.messages.attempt(self._load_settings)
        self._stored = copy.deepcopy(self.settings)
        self.display = display or Window("gbcore", self.settings)
        self.canvas = Canvas(self.display.surface())
        self.debouncer = Debouncer(self.settings.bindings())
        self.devices = Devices(self.debouncer, self.messages.tell)
        self.stack = Stack()
        self.game: GameScreen | None = None
        self.on_close = ExitStack()
        """What is closed with the window. Whatever it tells the player then is printed."""
        self._pointer = Pointer(self.canvas)
        self._drawn: object = None
        self._skip_text = False

    def __enter__(self) -> App:
        return self

    def __exit__(self, *exception: object) -> None:
        self.messages.shown = []
        with ExitStack() as cleanup:
            cleanup.callback(self._print_messages)
            cleanup.callback(self.display.close)
            cleanup.callback(self.on_close.close)
            if self.game:
                cleanup.callback(self.game.close)
            self.save_settings()

    def _print_messages(self) -> None:
        for message in self.messages.shown:
            print(message.text, file=sys.stderr)

    def _load_settings(self) -> None:
        self.settings = Settings.load(settings_path())

    def save_settings(self) -> None:
        if self._keeps_settings and self.settings != self._stored:
            self.messages.attempt(self._write_settings)

    def _write_settings(self) -> None:
        self.settings.save_changes(settings_path(), self._stored)
        self._stored = copy.deepcopy(self.settings)

    def begin(self, session: Session, remember: bool = False) -> GameScreen:
        """Make `session` the game, in place of every screen."""
        old, self.game = self.game, GameScreen(self, session, remember)
        self.stack.finish_from(0)
        self.stack.push(self.game)
        if path := session.gb.rom.path:
            self.settings.recent = list(dict.fromkeys([str(path), *self.settings.recent]))[:_RECENT]
        if old:
            self.messages.attempt(old.close)
        return self.game

    def open(self, path: Path) -> None:
        """Open a ROM, or give the game a state or a replay."""
        suffix = path.suffix.lower()
        if suffix in (".sav", ".srm", ".ram", ".toml", *PATCH_SUFFIXES, *SOURCE_SUFFIXES):
            raise Error(f"{path} is not a ROM; put it beside its ROM, under the same name, and open that.")
        pair = next((screen.session for screen in self.stack.screens if isinstance(screen, LinkedScreen)), None)
        if pair and suffix == ".replay":
            raise Error(f"A linked pair plays no replay; open the ROM alone, and then {path.name}.")
        if pair and suffix == ".state":
            self.stack.finish_from(1)
            pair.load_state(SavedState.of(path))
        elif suffix in (".state", ".replay"):
            if not self.game:
                raise Error(f"{path} is not a ROM; open its ROM first.")
            self.stack.finish_from(1)
            if suffix == ".state":
                self.game.slots.load_state(SavedState.of(path))
            else:
                self.game.session.play_replay(path)
        elif self.game and self.game.session.rom.path == path.absolute():
            self.stack.finish_from(1)
            self.game.session.reset()
        else:
            with self.messages.showing_warnings():
                rom = rom_to_play(path, partial(self.messages.tell, bad=True))
                gb = GameBoy(rom, self.settings.models.get(rom.name))
                self._leave_game(lambda: self.begin(Session(gb, self.messages), remember=True))

    def quit(self) -> None:
        """Close the window, asking first if that would lose something."""
        self._leave_game(self.stop)

    def stop(self) -> None:
        """Close the window, with no question."""
        self.stack.finish_from(0)

    def _leave_game(self, leave: Callable[[], object]) -> None:
        if unsaved := next((screen for screen in self.stack.screens if not screen.flush()), None):
            self.stack.finish_from(1)
            self.stack.push(UnsavedMenu(self, unsaved.problems, partial(self._leave_game, leave), leave))
        else:
            leave()

    def run(self, sleep: Callable[[float], object] | None = None) -> bool:
        """Make passes until no screen is left, and say if a signal ended it. `sleep` may use the time between them."""
        pacer, signalled = Pacer(sleep), False

        def stop() -> None:
            nonlocal signalled
            signalled = True
            self.stop()

        with _on_signals(stop):
            while self.step():
                pacer.wait(self.game.speaker.stretch if self.game else 1)
        return signalled

    def step(self) -> bool:
        """One pass. Returns false once no screen is left."""
        self.stack.settle()
        for press in self.debouncer.advance():
            if self.stack.screens and not self.stack.top.typing:
                self._act(partial(self.stack.top.press, press))
        for event in pygame.event.get():
            self._act(partial(self._handle, event))
        if self.stack.screens:
            self._act(self.stack.top.update, redraw=False)
        if not self.stack.screens:
            return False
        if self.game:
            self.game.poll()
        self.messages.expire()
        self._draw()
        return True

    def _act(self, action: Callable[[], object], redraw: bool = True) -> None:
        """Run something on behalf of the top screen, which may change which that is."""
        if not self.stack.screens:
            return
        top = self.stack.top
        typing = top.typing
        top.needs_redraw |= redraw
        with self.showing_progress():
            self.messages.attempt(action)
        self.stack.settle()
        if self.stack.screens and (self.stack.top is not top or top.typing != typing):
            self.debouncer.spend()
            self._skip_text = True  # the key that opened a text field is not typed into it
            if self.stack.top is not top:
                self.canvas.regions = []

    def showing_progress(self) -> AbstractContextManager[None]:
        """Around work that may play a long replay, which raises `CancelledError` if the user stops it."""
        return listening(partial(self._show_progress, Progress(self)))

    def _show_progress(self, progress: Progress, done: int, total: int) -> None:
        if not progress.due(done, total):
            return
        for event in pygame.event.get():
            if press := self._feel(event):
                progress.press(press)
            elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                pygame.event.post(pygame.Event(pygame.QUIT))  # for the loop
                progress.finish()
            elif self._drawn is progress:
                self._pointer.handle(event, self.display.locate(getattr(event, "pos", (0, 0))))
        self.debouncer.spend()
        if self.stack.screens and self.stack.screens[0].finished:  # by a signal
            progress.finish()
        progress.raise_if_cancelled()
        self._configure()
        self._drawn, surface = progress, self.display.surface()
        self.canvas.begin(surface)
        self.canvas.fill(surface.get_rect(), theme.BACKDROP)
        progress.draw(self.canvas)
        self.display.present(surface)

    def _feel(self, event: pygame.Event) -> Press | None:
        """Follow the window and the devices. A controller is heard in the background too, where it is another's."""
        if event.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED):
            self.display.spoil()
            self._drawn = None
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.away = self._attended and self.settings.background_pause
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.away = False
        press = self.devices.handle(event)
        if self.away:
            self.debouncer.spend()
        return None if self.away else press

    def _handle(self, event: pygame.Event) -> None:
        top, press = self.stack.top, self._feel(event)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame.DROPFILE:
            self.open(Path(event.file))
        elif top.typing and event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self.debouncer.spend()
            self._skip_text &= press is None
            if not self._skip_text:
                top.type(event)
        elif press and (press.action or top is not self.game):
            top.press(press)
        elif event.type == pygame.KEYDOWN:
            top.key(event)
        else:
            self._pointer.handle(event, self.display.locate(getattr(event, "pos", (0, 0))))

    def _configure(self) -> None:
        game = self.game
        title = f"{game.session.title} - gbcore" if game else "gbcore"
        self.display.configure(title, self.settings, game is None or game.panel.shown)

    def _draw(self) -> None:
        self._configure()
        top, canvas, surface = self.stack.top, self.canvas, self.display.surface()
        problems = self.game.problems if self.game and not isinstance(top, UnsavedMenu) else []
        shown = (surface.get_size(), self.messages.shown, problems, self._pointer.resting)
        if not top.needs_redraw and shown == self._drawn:
            return
        top.needs_redraw, self._drawn = False, shown
        canvas.begin(surface)
        mouse, canvas.mouse = canvas.mouse, (-1, -1)
        if self.game is None:
            canvas.fill(surface.get_rect(), theme.BACKDROP)
        elif top is not self.game:
            self.game.draw(canvas)
            canvas.begin(surface)
        if isinstance(top, Question) and (asker := self.stack.screens[-2]) is not self.game:
            asker.draw(canvas)
            canvas.begin(surface)
        canvas.mouse = mouse
        top.draw(canvas)
        draw_messages(canvas, self.game.message_area if self.game else surface.get_rect(), self.messages, problems)
        self._pointer.draw_hint()
        self.display.present(surface)


@contextmanager
def _on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Turn the signals that would end the process at once into a call of `stop`, so that progress is saved."""
    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
                if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                    handlers.callback(signal.signal, number, signal.signal(number, lambda *_: stop()))
        yield
