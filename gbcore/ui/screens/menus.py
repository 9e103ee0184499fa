"""The main menu, the settings, and the keys."""

from collections.abc import Iterable
from functools import partial

from gbcore.gameboy.options import PALETTES
from gbcore.hardware import Model
from gbcore.ui.actions import ACTIONS, UNBOUND_USES, input_label, is_pad
from gbcore.ui.devices.input import Press
from gbcore.ui.drawing.canvas import Action
from gbcore.ui.panel.frame import Panel
from gbcore.ui.screens.dialog import Item, Menu
from gbcore.ui.screens.game_menus import MODEL_NAMES, CheatsMenu, ModelMenu
from gbcore.ui.screens.game_view import GameView
from gbcore.ui.screens.picker import RomPicker
from gbcore.ui.screens.screen import Application
from gbcore.ui.settings import FAST_SPEEDS, OVERLAYS, SLOW_SPEEDS, ZOOMS


class MainMenu(Menu):
    def __init__(self, app: Application, game: GameView) -> None:
        super().__init__(app, game.session.title, self._items)
        self._game = game

    def _items(self) -> list[Item]:
        app, game, session = self.app, self._game, self._game.session

        def command(label: str, action: str, closes: bool = True) -> Item:
            choose = game.commands[action]
            return Item(label, partial(self.close_and, choose) if closes else choose, app.settings.key_label(action))

        def cheats() -> None:
            app.stack.push(CheatsMenu(app, session.rom.name, game.cheats))

        occasional = (
            game.resume and game.resume.possible and command("Go on from where you closed it", "replay"),
            session.history.to_undo and command(f"Undo {session.history.to_undo}", "undo"),
            session.history.to_redo and command(f"Redo {session.history.to_redo}", "redo"),
            session.playback and Item("Skip to the replay's end", partial(self._end_replay, True)),
            session.playback and Item("Stop the replay", partial(self._end_replay, False)),
        )
        return [
            Item("Resume", self.finish, "Esc"),
            *(item for item in occasional if isinstance(item, Item)),
            Item("Open a ROM…", lambda: app.stack.push(RomPicker(app))),
            command("State slots…", "slots", closes=False),
            Item("Reset", partial(self.close_and, self._reset)),
            Item("Model…", lambda: app.stack.push(ModelMenu(app, session)), MODEL_NAMES[Model(session.gb.model)]),
            Item("Cheats…", cheats, f"{len(game.cheats.on)} on" if game.cheats.on else ""),
            command("Save a PNG", "screenshot"),
            command("End the GIF" if game.captures.recording else "Start a GIF", "record"),
            command("End the video" if game.captures.video else "Start a video", "record_video"),
            command("Save the play as a test", "save_test"),
            Item("Settings…", lambda: app.stack.push(SettingsMenu(app, game.panel))),
            Item("Keys and controllers…", lambda: app.stack.push(KeysMenu(app))),
            command("Help", "help", closes=False),
            Item("Quit", app.quit),
        ]

    def _reset(self) -> None:
        self.app.messages.tell(f"Reset. {self.app.settings.key_label('undo')} undoes that.")
        self._game.session.reset()

    def _end_replay(self, skip: bool) -> None:
        self.close_and(partial(self._game.session.end_replay, skip))


class SettingsMenu(Menu):
    footer = "↑↓ move   ←→ change   Esc back"

    def __init__(self, app: Application, panel: Panel) -> None:
        super().__init__(app, "Settings", self._items)
        self._panel = panel

    def leave(self) -> None:
        self.app.save_settings()

    def _items(self) -> list[Item]:
        settings, panel = self.app.settings, self._panel
        zoom, volume = settings.zoom, settings.volume
        return [
            self._setting("Volume", "volume", range(0, 101, 10), f"{volume}%"),
            self._setting("Mute", "muted"),
            self._setting("Game Boy palette", "palette", PALETTES),
            self._setting("Color LCD correction", "color_correction"),
            self._setting("Frame blending", "blending"),
            self._setting("LCD grid", "grid"),
            self._setting("Fast-forward", "fast_forward", FAST_SPEEDS, f"{settings.fast_forward}×"),
            self._setting("Slow motion", "slow_motion", SLOW_SPEEDS, f"1/{settings.slow_motion}"),
            self._setting("Pause in the background", "background_pause"),
            self._setting("Full screen", "fullscreen"),
            Item("Panel", panel.toggle, "on" if panel.shown else "off", lambda _: panel.toggle()),
            self._setting("Overlays", "overlays", OVERLAYS),
            self._setting("Text size", "zoom", ZOOMS, f"{zoom}×" if zoom else "automatic"),
        ]

    def _setting(self, label: str, name: str, choices: Iterable[object] = (False, True), shown: str = "") -> Item:
        settings = self.app.settings
        value = getattr(settings, name)
        adjust = partial(settings.cycle, name, choices)
        return Item(label, adjust, shown or (value if isinstance(value, str) else "on" if value else "off"), adjust)


class KeysMenu(Menu):
    """Each action with its keys. Choosing one waits for its new key or controller button."""

    width = 520

    def __init__(self, app: Application) -> None:
        super().__init__(app, "Keys and controllers", self._items)
        self._waiting: str | None = None

    def _items(self) -> list[Item]:
        return [*map(self._item, ACTIONS), Item("Restore the defaults", self.app.settings.keys.clear)]

    def _item(self, action: str) -> Item:
        inputs = " · ".join(map(input_label, self.app.settings.inputs(action))) or "none"
        value = "press a key or a button…" if action == self._waiting else inputs
        return Item(ACTIONS[action].description, partial(setattr, self, "_waiting", action), value)

    def press(self, press: Press) -> None:
        if self._waiting is None:
            super().press(press)
        elif not press.repeat:
            if press.name != "escape":
                self._rebind(self._waiting, press.name)
            self._waiting = None
            self.app.debouncer.spend()

    def _rebind(self, action: str, name: str) -> None:
        settings, label = self.app.settings, input_label(name)
        if loser := settings.rebind(action, name):
            left = [input_label(other) for other in settings.inputs(loser) if is_pad(other) == is_pad(name)]
            rest = f"still has {' and '.join(left)}" if left else f"now has no {'button' if is_pad(name) else 'key'}"
            self.app.messages.tell(f'{label} was in use for "{ACTIONS[loser].description}", which {rest}.', bad=True)
        elif name in UNBOUND_USES:
            self.app.messages.tell(f"{label} was in use: it {UNBOUND_USES[name]}, and no longer does.", bad=True)

    def leave(self) -> None:
        self.app.debouncer.bindings = self.app.settings.bindings()
        self.app.save_settings()


class UnsavedMenu(Menu):
    """Asks before the game is left while something of it is on no disk."""

    width = 520

    def __init__(self, app: Application, problems: list[str], retry: Action, leave: Action) -> None:
        text = "\n\n".join([*problems, "Make some room, then try again. Leaving now loses what is not saved."])
        items = [
            Item("Try again", partial(self.close_and, retry)),
            Item("Leave without saving", partial(self.close_and, leave)),
            Item("Go on playing", self.finish, "Esc"),
        ]
        super().__init__(app, "Not saved", lambda: items, text)
