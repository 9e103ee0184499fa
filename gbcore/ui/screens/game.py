"""The game's screen: it runs the machine and answers the player's commands."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from gbcore.errors import Error
from gbcore.gameboy.options import PALETTES
from gbcore.recording import save_test
from gbcore.session.session import Session
from gbcore.ui.actions import SLOTS
from gbcore.ui.audio import Speaker
from gbcore.ui.canvas import Action, Canvas
from gbcore.ui.captures import Captures
from gbcore.ui.display import game_picture
from gbcore.ui.input import Press
from gbcore.ui.panel.frame import Panel
from gbcore.ui.screen import Screen
from gbcore.ui.screens.dialog import confirm
from gbcore.ui.screens.game_view import draw_game
from gbcore.ui.screens.help import Help
from gbcore.ui.screens.menus import MainMenu
from gbcore.ui.screens.slots import Slots
from gbcore.ui.settings import OVERLAYS

if TYPE_CHECKING:
    from gbcore.ui.app import App

FAST_FORWARD = 8
REWIND = 2
"""Frames in each pass."""
_REPEATING = ("step", "step_back", "previous_tab", "next_tab")


class GameScreen(Screen):
    def __init__(self, app: App, session: Session) -> None:
        super().__init__(app)
        self.session = session
        self.panel = Panel(app, session)
        self.speaker = Speaker(session.gb.sample_rate)
        self.captures = Captures(session.name, app.messages)
        self.slot = SLOTS[0]
        self.motion = ""
        """The action, while fast-forward or rewind is held."""
        self.message_area = Rect()
        self._shown: object = None
        settings, push = app.settings, app.stack.push
        self.commands: dict[str, Action] = {
            "menu": lambda: push(MainMenu(app, self)),
            "help": lambda: push(Help(app)),
            "slots": lambda: push(Slots(app, self)),
            "pause": lambda: setattr(session, "paused", not session.paused),
            "step": lambda: session.step(app.debouncer.buttons()),
            "step_back": lambda: session.seek(session.gb.frame_count - 1),
            "save_state": self.save_slot,
            "load_state": self.load_slot,
            "replay": session.come_back,
            "save_test": self._save_test,
            "screenshot": lambda: self.captures.screenshot(self.picture()),
            "record": self.captures.toggle_gif,
            "panel": partial(settings.cycle, "panel"),
            "previous_tab": partial(self.panel.turn, -1),
            "next_tab": partial(self.panel.turn, 1),
            "search": self.panel.search,
            "overlays": self._next_overlays,
            "palette": self._next_palette,
            "mute": partial(settings.cycle, "muted"),
            "fullscreen": partial(settings.cycle, "fullscreen"),
        }

    def close(self) -> None:
        """Save what is left to save."""
        try:
            self.session.close()
        finally:
            self.speaker.close()
            self.captures.close()

    def picture(self) -> Surface:
        return game_picture(self.session.gb, self.app.settings)

    @property
    def typing(self) -> bool:
        return self.panel.structs.searching

    def pause(self) -> None:
        self.speaker.rest()

    def press(self, press: Press) -> None:
        if press.action in self.commands and (not press.repeat or press.action in _REPEATING):
            self.commands[press.action]()

    def key(self, event: pygame.Event) -> None:
        if event.key - pygame.K_0 in SLOTS:
            self.slot = event.key - pygame.K_0
            self.app.messages.tell(f"Slot {self.slot}")
        elif self.app.settings.panel:
            self.panel.key(event)

    def type(self, event: pygame.Event) -> None:
        self.panel.structs.type(event)

    def update(self) -> None:
        app, session, settings = self.app, self.session, self.app.settings
        session.follow_files()
        motion = next((action for action in app.debouncer.held() if action in ("fast_forward", "rewind")), "")
        self.motion, before = motion, session.gb.dots
        # A finished game may run `ld b,b` by chance, which must not stop someone who is only playing.
        debugging = bool(session.gb.symbols.labels) or self.panel.current is not self.panel.structs
        session.gb.debug.break_on_marker = settings.panel and debugging
        if motion == "rewind":
            session.rewind(REWIND)
        elif not session.paused:
            session.run(app.debouncer.buttons(), FAST_FORWARD if motion else 1)
            self.needs_redraw = True
        playing = not (motion or session.paused)
        if playing and not settings.muted:
            self.speaker.play(session.gb.sound.ndarray, settings.volume)
        else:
            self.speaker.rest()
        app.devices.rumble(playing and session.gb.rumbling)
        if self.captures.recording and session.gb.dots != before:
            self.captures.present(self.picture())
        shown = (session.gb, session.gb.dots, motion, session.reloader.building, session.reloader.problem)
        self.needs_redraw |= shown != self._shown
        self._shown = shown
        if session.ended:
            app.quit()

    def tend(self) -> None:
        """What goes on under a menu too."""
        self.session.keep_battery()
        self.captures.poll()

    def draw(self, canvas: Canvas) -> None:
        self.message_area = draw_game(canvas, self)

    def save_slot(self) -> None:
        path = self.session.slot_path(self.slot)
        path.parent.mkdir(parents=True, exist_ok=True)
        self.session.gb.save_state(path)
        self.app.messages.tell(f"Saved slot {self.slot}")

    def load_slot(self) -> None:
        if not (path := self.session.slot_path(self.slot)).exists():
            raise Error(f"Slot {self.slot} is empty; {self.app.settings.key_label('save_state')} saves to it.")
        self.load_state(path)

    def load_state(self, path: Path) -> None:
        """Load a state, asking first if it is from another build of the game."""
        load = partial(self.session.load_state, path)
        if self.session.is_other_build(path):
            text = f"{path.name} was saved with another build of this game. If its code has moved, it may crash."
            confirm(self.app, "Another build", text, "Load it anyway", partial(load, other_build=True))
        else:
            load()

    def _save_test(self) -> None:
        path = save_test(self.session.gb, Path("tests").absolute())
        self.app.messages.tell(f"Saved {path}, with its replay and snapshot. pytest runs it.")

    def _next_overlays(self) -> None:
        layout, settings = self.session.gb.fields.layout, self.app.settings
        if not (layout.boxes or layout.grids):
            raise Error("This ROM has no overlays; declare boxes or grids in its layout file.")
        settings.cycle("overlays", OVERLAYS if layout.grids else OVERLAYS[:2])
        settings.panel = True
        self.app.messages.tell(f"Overlays: {settings.overlays}")

    def _next_palette(self) -> None:
        settings = self.app.settings
        if self.session.gb.cgb:
            settings.cycle("color_correction")
            self.app.messages.tell(f"Color LCD correction: {'on' if settings.color_correction else 'off'}")
        else:
            settings.cycle("palette", PALETTES)
            self.app.messages.tell(f"Palette: {settings.palette}")
