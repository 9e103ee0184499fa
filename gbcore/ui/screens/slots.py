"""The state slots, each with the picture that its state holds."""

import time
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect, Surface

from gbcore.errors import REFUSALS, Error
from gbcore.output import HEIGHT, WIDTH
from gbcore.session.saved_state import SavedState
from gbcore.session.session import Session
from gbcore.session.slots import SLOTS, Slots
from gbcore.ui.devices.display import game_picture
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.drawing.theme import BUTTON, LINE, PAD
from gbcore.ui.screens.dialog import FRAME_HEIGHT, Dialog, confirm
from gbcore.ui.screens.screen import Application

_GAP = 12


class SlotCommands:
    """The chosen slot, and what the keys do with it."""

    def __init__(self, app: Application, session: Session) -> None:
        self._app, self.session = app, session
        self.files = Slots(session)
        self.slot = SLOTS[0]

    def save(self) -> None:
        self.files.save(self.slot)

    def load(self) -> None:
        if not (state := self.files.read(self.slot)):
            raise Error(f"Slot {self.slot} is empty; {self._app.settings.key_label('save_state')} saves to it.")
        self.load_state(state)

    def load_state(self, state: SavedState) -> None:
        """Load a state, asking first if it is from another build of the game."""
        name = Path(state.name).name

        def load(other_build: bool = False) -> None:
            self.session.load_state(state, other_build)
            self._app.messages.tell(f"Loaded {name}. {self._app.settings.key_label('undo')} undoes that.")

        if self.session.is_other_build(state):
            text = f"{name} was saved with another build of this game. If its code has moved, it may crash."
            confirm(self._app, "Another build", text, "Load it anyway", partial(load, other_build=True))
        else:
            load()


class SlotsDialog(Dialog):
    def __init__(self, app: Application, slots: SlotCommands) -> None:
        super().__init__(app)
        self._slots = slots
        self._columns = 3
        self._previews = {slot: self._preview(slot) for slot in SLOTS}

    def _preview(self, slot: int) -> tuple[Surface | None, str]:
        """A slot's picture, and when it was saved or why it has no picture."""
        scratch = self._slots.session.gb.scratch_copy()
        try:
            if not (state := self._slots.files.read(slot)):
                return None, "empty"
            scratch.load_state(state.data, other_build=True)
        except REFUSALS:
            return None, "unusable"
        saved = time.localtime(state.time)
        today = saved[:3] == time.localtime()[:3]
        picture = game_picture(scratch, self.app.settings).convert(self.app.canvas.surface)
        return picture, time.strftime("%H:%M:%S" if today else "%d %b %y", saved)

    def command(self, command: str) -> None:
        slots = self._slots
        moves = {"left": -1, "right": 1, "up": -self._columns, "down": self._columns}
        if command in moves and slots.slot + moves[command] in SLOTS:
            slots.slot += moves[command]
        elif command in ("choose", "load_state"):
            self._load()
        elif command in ("select", "save_state"):
            self._save()
        elif command == "slots":
            self.finish()

    def _load(self) -> None:
        if self._previews[self._slots.slot][0]:
            self.app.stack.finish_from(1)
        self._slots.load()

    def _save(self) -> None:
        self._slots.save()
        self._previews[self._slots.slot] = self._preview(self._slots.slot)

    def draw(self, canvas: Canvas) -> None:
        slots, room = self._slots, canvas.surface.get_height() - FRAME_HEIGHT - BUTTON - PAD
        full = room >= 3 * (HEIGHT + LINE + _GAP) and canvas.surface.get_width() >= 4 * WIDTH
        width, height, self._columns = (WIDTH, HEIGHT, 3) if full else (WIDTH // 2, HEIGHT // 2, 5)
        across, down = width + (_GAP if full else PAD), height + LINE + _GAP
        rows = -(-len(SLOTS) // self._columns)
        footer = f"Enter load   {self.app.settings.key_label('save_state')} or Select save   Esc back"
        area = self.draw_frame(canvas, self._columns * across - PAD, rows * down + BUTTON, "State slots", footer)
        for index, (slot, (picture, caption)) in enumerate(self._previews.items()):
            row, column = divmod(index, self._columns)
            cell = Rect(area.x + column * across, area.y + row * down, width, height)
            hovered = canvas.region(cell, partial(setattr, slots, "slot", slot))
            x = canvas.text(cell.x, cell.bottom + 3, f"{slot} ", theme.ACCENT if slot == slots.slot else theme.TEXT)
            if picture:
                canvas.surface.blit(pygame.transform.smoothscale(picture, cell.size), cell)
                canvas.text(x, cell.bottom + 3, caption, theme.MUTED)
            else:
                canvas.fill(cell, theme.BACKDROP)
                canvas.text_centered(cell, caption, theme.DIM)
            if slot == slots.slot or hovered:
                canvas.outline(cell.inflate(6, 6), theme.ACCENT if slot == slots.slot else theme.BORDER, 3, 2)
        x = canvas.button(area.x, area.bottom - BUTTON, f"Save to slot {slots.slot}", self._save)
        used = self._previews[slots.slot][0] is not None
        canvas.button(x, area.bottom - BUTTON, f"Load slot {slots.slot}", self._load if used else None)
