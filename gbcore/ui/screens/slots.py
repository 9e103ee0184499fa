"""The state slots, each with the picture that its state holds."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from gbcore.errors import REFUSALS
from gbcore.output import HEIGHT, WIDTH
from gbcore.ui import theme
from gbcore.ui.actions import SLOTS
from gbcore.ui.canvas import Canvas
from gbcore.ui.display import game_picture
from gbcore.ui.screens.dialog import FRAME_HEIGHT, Dialog
from gbcore.ui.theme import BUTTON, LINE, PAD

if TYPE_CHECKING:
    from gbcore.ui.app import App
    from gbcore.ui.screens.game import GameScreen

_GAP = 12


class Slots(Dialog):
    def __init__(self, app: App, game: GameScreen) -> None:
        super().__init__(app)
        self._game = game
        self._columns = 3
        self._previews = {slot: self._preview(slot) for slot in SLOTS}

    def _preview(self, slot: int) -> tuple[Surface | None, str]:
        """A slot's picture, and when it was saved or why it has no picture."""
        path, scratch = self._game.session.slot_path(slot), self._game.session.gb.scratch_copy()
        try:
            saved = time.localtime(path.stat().st_mtime)
            scratch.load_state(path, other_build=True)
        except FileNotFoundError:
            return None, "empty"
        except REFUSALS:
            return None, "unusable"
        today = saved[:3] == time.localtime()[:3]
        picture = game_picture(scratch, self.app.settings).convert(self.app.canvas.surface)
        return picture, time.strftime("%H:%M:%S" if today else "%d %b %y", saved)

    def command(self, command: str) -> None:
        game = self._game
        moves = {"left": -1, "right": 1, "up": -self._columns, "down": self._columns}
        if command in moves and game.slot + moves[command] in SLOTS:
            game.slot += moves[command]
        elif command in ("choose", "load_state"):
            self._load()
        elif command in ("select", "save_state"):
            self._save()
        elif command == "slots":
            self.finish()

    def _load(self) -> None:
        if self._previews[self._game.slot][0]:
            self.app.stack.finish_from(1)
        self._game.load_slot()

    def _save(self) -> None:
        self._game.save_slot()
        self._previews[self._game.slot] = self._preview(self._game.slot)

    def draw(self, canvas: Canvas) -> None:
        game, room = self._game, canvas.surface.get_height() - FRAME_HEIGHT - BUTTON - PAD
        full = room >= 3 * (HEIGHT + LINE + _GAP) and canvas.surface.get_width() >= 4 * WIDTH
        width, height, self._columns = (WIDTH, HEIGHT, 3) if full else (WIDTH // 2, HEIGHT // 2, 5)
        across, down = width + (_GAP if full else PAD), height + LINE + _GAP
        rows = -(-len(SLOTS) // self._columns)
        footer = f"Enter load   {self.app.settings.key_label('save_state')} or Select save   Esc back"
        area = self.draw_frame(canvas, self._columns * across - PAD, rows * down + BUTTON, "State slots", footer)
        for index, (slot, (picture, caption)) in enumerate(self._previews.items()):
            row, column = divmod(index, self._columns)
            cell = Rect(area.x + column * across, area.y + row * down, width, height)
            hovered = canvas.region(cell, partial(setattr, game, "slot", slot))
            x = canvas.text(cell.x, cell.bottom + 3, f"{slot} ", theme.ACCENT if slot == game.slot else theme.TEXT)
            if picture:
                canvas.surface.blit(pygame.transform.smoothscale(picture, cell.size), cell)
                canvas.text(x, cell.bottom + 3, caption, theme.MUTED)
            else:
                canvas.fill(cell, theme.BACKDROP)
                canvas.text_centered(cell, caption, theme.DIM)
            if slot == game.slot or hovered:
                canvas.outline(cell.inflate(6, 6), theme.ACCENT if slot == game.slot else theme.BORDER, 3, 2)
        x = canvas.button(area.x, area.bottom - BUTTON, f"Save to slot {game.slot}", self._save)
        used = self._previews[game.slot][0] is not None
        canvas.button(x, area.bottom - BUTTON, f"Load slot {game.slot}", self._load if used else None)
