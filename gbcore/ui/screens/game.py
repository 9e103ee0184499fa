"""The game's screen: it runs the machine and answers the player's commands."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from gbcore.core import Mapper
from gbcore.errors import Error
from gbcore.gameboy.options import PALETTES
from gbcore.hardware import Model
from gbcore.recording import save_test
from gbcore.session.reloading import Reloader
from gbcore.session.session import Session
from gbcore.session.slots import SLOTS
from gbcore.ui.actions import SECOND
from gbcore.ui.devices.audio import Speaker
from gbcore.ui.devices.input import Press
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.panel.frame import Panel
from gbcore.ui.screens.captures import Captures
from gbcore.ui.screens.dialog import Question
from gbcore.ui.screens.game_view import GameView, draw_game
from gbcore.ui.screens.help import Help
from gbcore.ui.screens.menus import MainMenu
from gbcore.ui.screens.screen import Application, Screen
from gbcore.ui.screens.slots import SlotCommands, SlotsDialog
from gbcore.ui.settings import OVERLAYS

FAST_FORWARD = 8
REWIND = 2
"""Frames in each pass."""
_REPEATING = ("step", "step_back", "previous_tab", "next_tab")


class GameScreen(Screen):
    def __init__(self, app: Application, session: Session) -> None:
        super().__init__(app)
        self.session = session
        self.reloader = Reloader(session)
        self.panel = Panel(session, app.settings, lambda *question: app.stack.push(Question(app, *question)))
        self.speaker = Speaker(session.gb.sample_rate)
        self.captures = Captures(session)
        self.slots = SlotCommands(app, session)
        self.message_area = Rect()
        self._shown: object = None
        settings, push = app.settings, app.stack.push
        self.commands: dict[str, Action] = {
            "menu": lambda: push(MainMenu(app, self.view)),
            "help": lambda: push(Help(app)),
            "slots": lambda: push(SlotsDialog(app, self.slots)),
            "pause": lambda: setattr(session, "paused", not session.paused),
            "step": lambda: session.step(app.debouncer.buttons()),
            "step_back": lambda: session.seek(session.gb.frame_count - 1),
            "save_state": self.slots.save,
            "load_state": self.slots.load,
            "replay": self.reloader.come_back,
            "save_test": self._save_test,
            "screenshot": lambda: self.captures.screenshot(self.view.picture()),
            "record": self.captures.toggle_gif,
            "record_video": self.captures.toggle_video,
            "panel": partial(settings.cycle, "panel"),
            "previous_tab": partial(self.panel.turn, -1),
            "next_tab": partial(self.panel.turn, 1),
            "search": self.panel.search,
            "overlays": self._next_overlays,
            "palette": self._next_palette,
            "mute": partial(settings.cycle, "muted"),
            "fullscreen": partial(settings.cycle, "fullscreen"),
        }
        self.view = GameView(settings, session, self.reloader, self.panel, self.captures, self.commands)
        if session.gb.rom.name in settings.marker_breaks:
            session.gb.debug.break_on_marker = True

    def poll(self) -> None:
        """Keep the files up to date, which goes on under a menu too."""
        self.captures.poll()
        self.session.poll()

    def flush(self) -> bool:
        """Write everything now. Returns false if closing would lose something."""
        self.captures.finish()
        return self.session.flush()

    def close(self) -> None:
        """Save what is left to save."""
        with ExitStack() as steps:
            for step in (self.reloader.close, self.speaker.close, self.session.close, self.captures.finish):
                steps.callback(step)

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
            self.slots.slot = event.key - pygame.K_0
            self.app.messages.tell(f"Slot {self.slots.slot}")
        elif self.app.settings.panel:
            self.panel.key(event)

    def type(self, event: pygame.Event) -> None:
        self.panel.structs.type(event)

    def update(self) -> None:
        app, session, settings = self.app, self.session, self.app.settings
        self.reloader.poll()
        motion = next((action for action in app.debouncer.held() if action in ("fast_forward", "rewind")), "")
        self.view.motion, before = motion, session.gb.dots
        if motion == "rewind":
            session.rewind(REWIND)
        elif not session.paused:
            self._give_other_inputs()
            session.run(app.debouncer.buttons(), FAST_FORWARD if motion else 1)
            self.needs_redraw = True
        playing = not (motion or session.paused)
        if playing and not settings.muted:
            self.speaker.play(session.gb.sound.ndarray, settings.volume)
        else:
            self.speaker.rest()
        app.devices.rumble(playing and session.gb.rumbling)
        if self.captures.recording and session.gb.dots != before:
            self.captures.present(self.view.picture())
        shown = (session.gb, session.gb.dots, motion, self.reloader.building, self.reloader.problem)
        self.needs_redraw |= shown != self._shown
        self._shown = shown
        if session.ended:
            app.stack.finish_from(0)

    def _give_other_inputs(self) -> None:
        gb, devices = self.session.gb, self.app.devices
        devices.two_players = gb.model == Model.SGB
        if devices.two_players:
            gb.other_buttons = [self.app.debouncer.buttons(SECOND)]
        if gb.rom.cartridge.mapper == Mapper.MBC7:
            gb.tilt = devices.tilt()

    def draw(self, canvas: Canvas) -> None:
        self.message_area = draw_game(canvas, self.view)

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
        if self.session.gb.model == Model.SGB:
            raise Error("A Super Game Boy shows the game's own colours.")
        if self.session.gb.cgb:
            settings.cycle("color_correction")
            self.app.messages.tell(f"Color LCD correction: {'on' if settings.color_correction else 'off'}")
        else:
            settings.cycle("palette", PALETTES)
            self.app.messages.tell(f"Palette: {settings.palette}")
