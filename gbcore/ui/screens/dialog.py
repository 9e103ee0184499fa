"""What covers the game: a dialog's frame, a list of choices, and a question."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Rect

from gbcore.errors import REFUSALS, explain
from gbcore.ui.devices.input import Press
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Action, Canvas, wrap
from gbcore.ui.drawing.theme import BUTTON, CHAR, LINE, PAD
from gbcore.ui.drawing.widgets import Scroll, TextField, card
from gbcore.ui.screens.screen import Application, Screen

ROW = 22
FRAME_HEIGHT = 72
"""What a dialog's title, footer and margins add to the height of its contents."""

# These keys work in every dialog however the user has bound them, so that no binding can lock a menu.
_KEYS = {"return": "choose", "enter": "choose", "escape": "back", "backspace": "select"}
_KEYS |= {name: name for name in ("up", "down", "left", "right", "page up", "page down", "home", "end")}
_ACTIONS = {"a": "choose", "start": "choose", "b": "back", "menu": "back"}
_MOVES = ("up", "down", "left", "right", "page up", "page down")


class Dialog(Screen):
    """A card in the middle of the window."""

    def press(self, press: Press) -> None:
        command = _KEYS.get(press.name) or _ACTIONS.get(press.action or "", press.action or "")
        if press.repeat and command not in _MOVES:
            return
        if command == "back":
            self.finish()
        else:
            self.command(command)

    def command(self, command: str) -> None:
        """Take "choose", a move such as "up" or "page down", or the name of any other action."""

    def draw_frame(self, canvas: Canvas, width: int, height: int, title: str, footer: str) -> Rect:
        """Darken the window and draw a card for contents of that size. Returns as much of it as fits."""
        whole = canvas.surface.get_rect()
        canvas.surface.fill((90, 90, 100), special_flags=pygame.BLEND_RGB_MULT)
        if self in self.app.stack.screens[1:]:
            canvas.region(whole, self.finish)
        size = min(width + 4 * PAD, whole.width - PAD), min(height + FRAME_HEIGHT, whole.height - PAD)
        area = Rect((0, 0), size).move_to(center=whole.center)
        card(canvas, area)
        canvas.region(area, lambda: None)
        x, room = area.x + 2 * PAD, area.width - 4 * PAD
        canvas.text(x, area.y + 10, title, theme.ACCENT, room - 4 * CHAR)
        canvas.button(area.right - PAD - 3 * CHAR, area.y + PAD, "×", self.finish)
        canvas.text(x, area.bottom - LINE - PAD, footer, theme.DIM, room)
        return Rect(x, area.y + 38, room, area.height - FRAME_HEIGHT)


class Item(NamedTuple):
    label: str
    choose: Action
    value: str = ""
    adjust: Callable[[int], object] | None = None
    """Called with -1 or 1 for left or right."""


class Menu(Dialog):
    """A list to choose from. `items` is asked afresh each time, so that values are never stale."""

    width = 360
    footer = "↑↓ move   Enter choose   Esc back"

    def __init__(self, app: Application, title: str, items: Callable[[], Sequence[Item]], text: str = "") -> None:
        super().__init__(app)
        self.title, self.items, self.text = title, items, text
        self.cursor = 0
        self.scroll = Scroll()

    def command(self, command: str) -> None:
        if not (items := self.items()):
            return
        item, last, page = items[self.cursor], len(items) - 1, self.scroll.visible
        moves = {
            "up": (self.cursor - 1) % len(items),
            "down": (self.cursor + 1) % len(items),
            "page up": max(0, self.cursor - page),
            "page down": min(last, self.cursor + page),
            "home": 0,
            "end": last,
        }
        if command in moves:
            self.cursor = moves[command]
            self.scroll.reveal(self.cursor)
        elif command == "choose":
            item.choose()
        elif command in ("left", "right") and item.adjust:
            item.adjust(-1 if command == "left" else 1)

    def close_and(self, action: Action) -> None:
        self.finish()
        action()

    def _click(self, index: int) -> None:
        self.cursor = index
        self.command("choose")

    def contents_height(self, count: int) -> int:
        return count * ROW

    def draw(self, canvas: Canvas) -> None:
        items = self.items()
        above = len(wrap(self.text, self.width)) * LINE + PAD if self.text else 0
        area = self.draw_frame(canvas, self.width, above + self.contents_height(len(items)), self.title, self.footer)
        canvas.paragraph(area, self.text, theme.TEXT)
        area = Rect(area.x - PAD, area.y + above, area.width + 2 * PAD, area.height - above)
        for index, row in self.scroll.rows(canvas, area, len(items), ROW):
            item = items[index]
            hovered = canvas.region(row, partial(self._click, index))
            if index == self.cursor or hovered:
                canvas.fill(row, theme.SELECTED if index == self.cursor else theme.RAISED, radius=3)
            x = canvas.text(row.x + PAD, row.y + 3, item.label, theme.TEXT, row.width - 2 * PAD)
            value = f"◀ {item.value} ▶" if item.adjust and index == self.cursor else item.value
            room = (row.right - x) // CHAR - 3
            if room > 1:
                value = value if len(value) <= room else "…" + value[1 - room :]
                canvas.text_right(row.right - PAD, row.y + 3, value, theme.NUMBER if item.adjust else theme.MUTED)


def confirm(app: Application, title: str, text: str, label: str, action: Action) -> None:
    """Ask before doing something."""
    menu: Menu = Menu(app, title, lambda: items, text)
    items = [Item(label, partial(menu.close_and, action)), Item("Cancel", menu.finish)]
    app.stack.push(menu)


class Question(Screen):
    """Asks for a line of text, next to the mouse. It stays until the answer is accepted or withdrawn."""

    width = 400

    def __init__(self, app: Application, question: str, submit: Callable[[str], object], text: str = "") -> None:
        super().__init__(app)
        self.question, self.submit = question, submit
        self.field = TextField(text)
        self.refusal = ""
        self._near = app.canvas.mouse

    @property
    def typing(self) -> bool:
        return True

    def press(self, press: Press) -> None:
        if press.action in ("b", "menu"):
            self.finish()

    def type(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_ESCAPE:
            self.finish()
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            try:
                self.submit(self.field.text.strip())
            except REFUSALS as error:
                self.refusal, self.field.selected = explain(error), True
            else:
                self.finish()
        else:
            self.field.handle(event)

    def draw(self, canvas: Canvas) -> None:
        whole, room = canvas.surface.get_rect(), self.width - 2 * PAD
        footer = self.refusal or "Enter accepts   Esc cancels"
        lines = len(wrap(self.question, room)) + len(wrap(footer, room))
        area = Rect(0, 0, self.width, lines * LINE + BUTTON + 3 * PAD)
        x, y = self._near
        area = area.move_to(midtop=(x, y + LINE)) if whole.collidepoint(x, y) else area.move_to(center=whole.center)
        area.clamp_ip(whole.inflate(-PAD, -PAD))
        canvas.region(whole, self.finish)
        canvas.region(area, lambda: None)
        card(canvas, area, theme.ACCENT)
        inner = area.inflate(-2 * PAD, -2 * PAD)
        y = canvas.paragraph(inner, self.question, theme.TEXT) + 4
        self.field.draw(canvas, Rect(inner.x, y, room, BUTTON))
        canvas.paragraph(inner.move_to(y=y + BUTTON + 4), footer, theme.BAD if self.refusal else theme.DIM)
