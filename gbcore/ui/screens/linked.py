"""The screen of two linked games, side by side."""

from functools import partial

from pygame import Rect

from gbcore.session.link_session import LinkSession
from gbcore.ui.actions import SECOND, WAYS
from gbcore.ui.devices.audio import Speaker
from gbcore.ui.devices.display import fit_game, game_picture
from gbcore.ui.devices.input import Press
from gbcore.ui.devices.lcd import Lcd
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas
from gbcore.ui.drawing.theme import LINE, PAD
from gbcore.ui.drawing.widgets import note
from gbcore.ui.screens.pace import REWIND, Pace
from gbcore.ui.screens.screen import Application, Screen

_BUTTONS = {"a": "A", "b": "B", "start": "Start", "select": "Select"}
_SHARED = {"pause": "pause", "rewind": "rewind", "save_state": "save", "load_state": "load", "menu": "quit"}


class LinkedScreen(Screen):
    """The first machine is the one that is heard."""

    def __init__(self, app: Application, session: LinkSession) -> None:
        super().__init__(app)
        self.session = session
        self.speaker = Speaker(session.link.first.sample_rate)
        self._pace = Pace(app.settings, app.debouncer)
        self._lcds = Lcd(), Lcd()
        self.commands: dict[str, Action] = {
            "menu": app.quit,
            "pause": lambda: setattr(session, "paused", not session.paused),
            "step": self._step,
            "step_back": self._step_back,
            "save_state": session.save_state,
            "load_state": session.load_state,
            "undo": lambda: app.messages.tell(session.history.undo()),
            "redo": lambda: app.messages.tell(session.history.redo()),
            "slow_motion": self._pace.toggle_slow_motion,
            "mute": partial(app.settings.cycle, "muted"),
            "fullscreen": partial(app.settings.cycle, "fullscreen"),
        }

    @property
    def problems(self) -> list[str]:
        return self.session.problems

    def flush(self) -> bool:
        return self.session.flush()

    def enter(self) -> None:
        self.app.devices.two_players = True

    def pause(self) -> None:
        self.speaker.rest()

    def leave(self) -> None:
        self.speaker.close()
        self.session.flush()

    def press(self, press: Press) -> None:
        if press.action in self.commands and (not press.repeat or press.action in ("step", "step_back")):
            self.commands[press.action]()

    def update(self) -> None:
        session, settings, motion = self.session, self.app.settings, self._pace.motion
        waiting = session.paused or self.app.away
        if motion == "rewind":
            session.rewind(REWIND)
        elif not waiting:
            for first, second in self._pace.frames(session.link.frame_count, "", SECOND):
                session.run(first, second)
        if waiting or settings.muted or motion:
            self.speaker.rest()
        else:
            self.speaker.play(session.link.first.sound.ndarray, settings.volume)
        session.poll()
        self.needs_redraw = True

    def draw(self, canvas: Canvas) -> None:
        whole, link, label = canvas.surface.get_rect(), self.session.link, self.app.settings.key_label
        room = Rect(0, LINE + PAD, (whole.width - PAD) // 2, whole.height - 4 * (LINE + PAD))
        places = (fit_game(room).move_to(right=room.right), fit_game(room).move_to(left=room.right + PAD))
        for number, (gb, place, prefix) in enumerate(zip((link.first, link.second), places, ("", SECOND), strict=True)):
            picture = game_picture(gb, self.app.settings)
            self._lcds[number].draw(picture, gb.frame_count, canvas.surface, place, self.app.settings)
            name = gb.rom.path.name if gb.rom.path else gb.rom.cartridge.title
            canvas.text(place.x, place.y - LINE - PAD // 2, f"Player {number + 1}: {name}", theme.TEXT, place.width)
            ways = " ".join(label(prefix + way) for way in WAYS)
            buttons = "   ".join(f"{label(prefix + button)}: {text}" for button, text in _BUTTONS.items())
            for row, text in enumerate((f"{ways}: move", buttons)):
                canvas.text(place.x, place.bottom + PAD + row * LINE, text, theme.MUTED, place.width)
        shared = "   ".join(f"{label(action)}: {text}" for action, text in _SHARED.items())
        canvas.text_centered(Rect(0, whole.bottom - LINE - PAD, whole.width, LINE), shared, theme.MUTED)
        if text := " ".join(self.session.problems) or ("‖ Paused" if self.session.paused or self.app.away else ""):
            color = theme.BAD if self.session.problems else theme.CHANGED
            note(canvas, text, color, places[0].width - 2 * PAD, topleft=(places[0].x + PAD, places[0].y + PAD))

    def _step(self) -> None:
        if self.session.paused:
            self.session.run(self.app.debouncer.buttons(), self.app.debouncer.buttons(SECOND))
        self.session.paused = True

    def _step_back(self) -> None:
        self.session.paused = True
        self.session.rewind(1)
