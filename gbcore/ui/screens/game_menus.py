"""The menus of what is chosen for each ROM: its model and its cheats."""

from collections.abc import Callable
from functools import partial

from gbcore.hardware import Model
from gbcore.session.cheat_list import CheatList
from gbcore.session.session import Session
from gbcore.ui.devices.input import Press
from gbcore.ui.screens.dialog import ROW, Item, Menu, Question
from gbcore.ui.screens.screen import Application

MODEL_NAMES = {Model.DMG: "Game Boy", Model.CGB: "Game Boy Color", Model.SGB: "Super Game Boy"}


class ModelMenu(Menu):
    def __init__(self, app: Application, session: Session) -> None:
        items = [
            Item(name, partial(self._choose, model), "in use" if model == session.gb.model else "")
            for model, name in MODEL_NAMES.items()
        ]
        text = "Another model starts the game again, with its battery save. The choice is kept for this ROM."
        super().__init__(app, "Model", lambda: items, text)
        self._session = session
        self.cursor = list(MODEL_NAMES).index(Model(session.gb.model))

    def _choose(self, model: Model) -> None:
        self.app.stack.finish_from(1)
        if model != self._session.gb.model:
            self._session.change_model(model, self._capture_choice)
        self._keep(model.value)

    def _capture_choice(self) -> Callable[[], None]:
        return partial(self._keep, self.app.settings.models.get(self._session.rom.name))

    def _keep(self, model: str | None) -> None:
        models, rom = self.app.settings.models, self._session.rom.name
        if model:
            models[rom] = model
        else:
            models.pop(rom, None)
        self.app.save_settings()


class CheatsMenu(Menu):
    width = 460
    footer = "Enter on or off   Delete remove   Esc back"

    def __init__(self, app: Application, rom: str, cheats: CheatList) -> None:
        super().__init__(app, "Cheats", self._items)
        self._rom, self._cheats = rom, cheats

    @property
    def _lines(self) -> list[str]:
        return self.app.settings.cheats.get(self._rom, [])

    def _items(self) -> list[Item]:
        question = "Game Genie or GameShark codes, and then a name if you like: 010238CD Health"
        add = Item("Add a code…", lambda: self.app.stack.push(Question(self.app, question, self._add)))
        on = self._cheats.on
        return [add, *(Item(line, partial(self._toggle, line), "on" if line in on else "off") for line in self._lines)]

    def contents_height(self, count: int) -> int:
        return max(count, 10) * ROW

    def _add(self, line: str) -> None:
        self._cheats.choose(line)
        self._store(list(dict.fromkeys([*self._lines, line])))

    def _toggle(self, line: str) -> None:
        (self._cheats.turn_off if line in self._cheats.on else self._cheats.choose)(line)
        self._store(self._lines)

    def press(self, press: Press) -> None:
        if press.name in ("delete", "backspace") and self.cursor and not press.repeat:
            self.cursor -= 1
            if (line := self._lines[self.cursor]) in self._cheats.on:
                self._cheats.turn_off(line)
            self._store([other for other in self._lines if other != line])
        else:
            super().press(press)

    def _store(self, lines: list[str]) -> None:
        settings = self.app.settings
        settings.cheats[self._rom], settings.cheats_on[self._rom] = lines, list(self._cheats.on)
        self.app.save_settings()
