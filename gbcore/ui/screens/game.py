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
from gbcore.session.cheat_list import CheatList
from gbcore.session.reloading import Reloader
from gbcore.session.resuming import Resume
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
from gbcore.ui.screens.pace import REWIND, Pace
from gbcore.ui.screens.screen import Application, Screen
from gbcore.ui.screens.slots import SlotCommands, SlotsDialog
from gbcore.ui.settings import OVERLAYS

_REPEATING = ("step", "step_back", "previous_tab", "next_tab")


class GameScreen(Screen):
    """With `remember`, the game is offered where it was closed, and has the cheats that were on then."""

    def __init__(self, app: Application, session: Session, remember: bool = False) -> None:
        super().__init__(app)
        self.session = session
        self.reloader = Reloader(session)
        self.panel = Panel(session, app.settings, lambda *question: app.stack.push(Question(app, *question)))
        self.speaker = Speaker(session.gb.sample_rate)
        self.captures = Captures(session)
        self.slots = SlotCommands(app, session)
        self.cheats = CheatList(session)
        self.resume_point = Resume(session) if remember else None
        self._pace = Pace(app.settings, app.debouncer)
        self._gb = session.gb
        self.message_area = Rect()
        self._shown: object = None
        settings, push = app.settings, app.stack.push
        self.commands: dict[str, Action] = {
            "menu": lambda: push(MainMenu(app, self.view)),
            "help": lambda: push(Help(app)),
            "slots": lambda: push(SlotsDialog(app, self.slots)),
            "pause": lambda: setattr(session, "paused", not session.paused),
            "step": lambda: session.step(app.debouncer.buttons(frame=session.gb.frame_count)),
            "step_back": lambda: session.seek(session.gb.frame_count - 1),
            "save_state": self.slots.save,
            "load_state": self.slots.load,
            "slow_motion": self._pace.toggle_slow_motion,
            "undo": lambda: app.messages.tell(session.history.undo()),
            "redo": lambda: app.messages.tell(session.history.redo()),
            "replay": self._come_back,
            "save_test": self._save_test,
            "screenshot": lambda: self.captures.screenshot(self.view.picture()),
            "record": self.captures.toggle_gif,
            "record_video": self.captures.toggle_video,
            "panel": self.panel.toggle,
            "previous_tab": partial(self.panel.turn, -1),
            "next_tab": partial(self.panel.turn, 1),
            "search": self.panel.search,
            "overlays": self._next_overlays,
            "palette": self._next_palette,
            "mute": partial(settings.cycle, "muted"),
            "fullscreen": partial(settings.cycle, "fullscreen"),
        }
        self.view = GameView(
            settings, session, self.reloader, self.panel, self.captures, self.commands, self.cheats, self.resume_point
        )
        if remember and (lines := settings.cheats_on.get(session.rom.name)):
            app.messages.tell(f"Cheats are on: {', '.join(lines)}", bad=True)
            for line in lines:
                app.messages.attempt(partial(self.cheats.turn_on, line))
        if session.gb.rom.name in settings.marker_breaks:
            session.gb.debug.break_on_marker = True

    def poll(self) -> None:
        """Keep the files up to date, which goes on under a menu too."""
        self.captures.poll()
        self.session.poll()

    @property
    def problems(self) -> list[str]:
        return self.session.problems

    def flush(self) -> bool:
        self.captures.finish()
        return self.session.flush()

    def close(self) -> None:
        """Save what is left to save."""
        with ExitStack() as steps:
            for step in (self.reloader.close, self.speaker.close, self.session.close, self.captures.finish):
                steps.callback(step)
            if self.resume_point:
                self.resume_point.keep()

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
        elif self.panel.shown:
            self.panel.key(event)

    def type(self, event: pygame.Event) -> None:
        self.panel.structs.type(event)

    def update(self) -> None:
        app, session, settings = self.app, self.session, self.app.settings
        self.reloader.poll()
        self.cheats.poll()
        if session.gb is not self._gb:  # a new build is there to be looked at, from another window too
            self._gb, app.away = session.gb, False
        motion, away = self._pace.motion, app.away and not (session.driven or session.playback)
        self.view.motion, self.view.away, before = motion, away, session.gb.dots
        if motion == "rewind":
            session.rewind(REWIND)
        elif not (session.paused or away):
            self._give_other_inputs()
            for (buttons,) in self._pace.frames(session.gb.frame_count, ""):
                if not (session.paused or session.ended):
                    session.run(buttons)
            self.needs_redraw = True
        playing = not (motion or session.paused or away)
        if playing and not settings.muted:
            self.speaker.play(session.gb.sound.ndarray, settings.volume)
        else:
            self.speaker.rest()
        app.devices.rumble(playing and session.gb.rumbling)
        if self.captures.recording and session.gb.dots != before:
            self.captures.present(self.view.picture())
        shown = (session.gb, session.gb.dots, motion, away, self.reloader.building, self.reloader.problem)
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
        self.view.away &= self.app.away  # under a menu, there is no update
        self.message_area = draw_game(canvas, self.view)

    def _come_back(self) -> None:
        if self.resume_point and self.resume_point.possible:
            self.resume_point.accept()
        else:
            self.reloader.come_back()

    def _save_test(self) -> None:
        path = save_test(self.session.gb, Path("tests").absolute())
        self.app.messages.tell(f"Saved {path}, with its replay and snapshot. pytest runs it.")

    def _next_overlays(self) -> None:
        layout, settings = self.session.gb.fields.layout, self.app.settings
        if not (layout.boxes or layout.grids):
            raise Error("This ROM has no overlays; declare boxes or grids in its layout file.")
        settings.cycle("overlays", OVERLAYS if layout.grids else OVERLAYS[:2])
        self.panel.shown = True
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
