"""Chooses a ROM from the recent ones, from a folder or by its path."""

import os
from functools import partial
from pathlib import Path

from gbcore.files.rom import ROM_SUFFIXES
from gbcore.ui.devices.input import Press
from gbcore.ui.drawing.widgets import pasted_text
from gbcore.ui.screens.dialog import ROW, Item, Menu, Question
from gbcore.ui.screens.screen import Application

_SUFFIXES = (*ROM_SUFFIXES, ".bin", ".rom", ".zip", ".gz")


class RomPicker(Menu):
    width = 560
    footer = "Enter open   ← folder above   a letter jumps   Tab type a path   Ctrl V paste"

    def __init__(self, app: Application) -> None:
        super().__init__(app, "Open a ROM", lambda: self._entries)
        self._entries: list[Item] = []
        self.folder = Path.cwd()

    def enter(self) -> None:
        recent = [Path(name) for name in self.app.settings.recent if os.path.isfile(name)]
        self.app.messages.attempt(partial(self._browse, self.folder))
        self._entries[:0] = [Item(path.name, partial(self.app.open, path), str(path.parent)) for path in recent]

    def _browse(self, folder: Path) -> None:
        with os.scandir(folder) as listing:
            entries = [(not os.path.isdir(entry), entry.name) for entry in listing if not entry.name.startswith(".")]
        items = [Item("../", partial(self._browse, folder.parent))] if folder.parent != folder else []
        for is_file, name in sorted(entries, key=lambda entry: (entry[0], entry[1].casefold())):
            if not is_file:
                items.append(Item(f"{name}/", partial(self._browse, folder / name)))
            elif name.lower().endswith(_SUFFIXES):
                items.append(Item(name, partial(self.app.open, folder / name), "ROM"))
        items.append(Item("Type or paste a path…", self._ask))
        self.folder, self._entries, self.cursor, self.scroll.top = folder, items, 0, 0
        self.title = f"Open a ROM: {folder}"

    def _ask(self, text: str = "") -> None:
        question = Question(self.app, "The path of a ROM or a folder", self._go, text)
        question.field.selected = False
        self.app.stack.push(question)

    def _go(self, text: str) -> None:
        path = typed_path(text, self.folder)
        if os.path.isdir(path):
            self._browse(path)
        else:
            self.app.open(path)

    def press(self, press: Press) -> None:
        if press.name in ("tab", "/", "ctrl v"):
            self._ask(pasted_text() if press.name == "ctrl v" else "/" * (press.name == "/"))
        elif len(press.name) == 1 and press.name.isalnum():
            order = [*range(self.cursor + 1, len(self._entries)), *range(self.cursor)]
            starting = (index for index in order if self._entries[index].label.lower().startswith(press.name))
            self.cursor = next(starting, self.cursor)
            self.scroll.reveal(self.cursor)
        else:
            super().press(press)

    def command(self, command: str) -> None:
        if command in ("left", "select"):
            self._browse(self.folder.parent)
        else:
            super().command(command)

    def contents_height(self, count: int) -> int:
        return 18 * ROW


def typed_path(text: str, folder: Path) -> Path:
    """A path as it is typed, or as a file manager copies it: perhaps in quotes, with ~, or as a file: address."""
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        text = text[1:-1]
    if text.startswith("file:"):
        from urllib.request import url2pathname

        text = url2pathname(text.removeprefix("file:").removeprefix("//").removeprefix("localhost"))
    return Path(os.path.normpath(folder / os.path.expanduser(text.replace("\0", ""))))
