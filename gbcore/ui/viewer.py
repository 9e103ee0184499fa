"""A plain window for a script that runs the machine itself."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import pygame

from gbcore.output import HEIGHT, WIDTH
from gbcore.ui.devices.audio import FRAME_SECONDS, Pacer, Speaker
from gbcore.ui.devices.display import Window, in_border, live_picture
from gbcore.ui.devices.input import Debouncer, Devices
from gbcore.ui.settings import Settings

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy


class Viewer:
    """Shows a machine's picture and plays its sound. It never runs the machine or presses its buttons."""

    def __init__(self, gb: GameBoy, scale: int = 3, title: str | None = None, sound: bool = True) -> None:
        self.gb = gb
        self.volume = 100
        self._window = Window(title or "gbcore", (WIDTH * scale, HEIGHT * scale))
        self._devices = Devices(Debouncer(Settings.stored().bindings()))
        self._speaker = Speaker(gb.sample_rate) if sound else None
        self._pacer = Pacer()
        self._held: list[str] = []
        self._heard = -1
        self._drawn_at = 0.0

    def show(self, speed: float = 1.0) -> None:
        """Show the last frame and wait for the time of the next. At speed 0, never wait, and draw 60 times a second."""
        gb, speaker = self.gb, self._speaker
        if speaker and speed == 1 and gb.dots != self._heard:
            speaker.play(gb.sound.ndarray, self.volume)
        elif speaker:
            speaker.rest()
        self._heard = gb.dots
        if 0 < speed <= 1 or time.perf_counter() - self._drawn_at >= FRAME_SECONDS:
            self._drawn_at = time.perf_counter()
            self._window.present(in_border(gb, live_picture(gb)))
        if speed > 0:
            self._pacer.wait((speaker.stretch if speaker else 1) / speed)

    def poll(self) -> list[tuple[str, bool]]:
        """Each action that was pressed (true) or released (false) since the last call; "quit" if it was closed."""
        self._devices.debouncer.advance()
        changes = []
        for event in pygame.event.get():
            self._devices.handle(event)
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                changes = [("quit", True)]
        before, self._held = self._held, list(dict.fromkeys(self._devices.debouncer.held()))
        changes += [(action, False) for action in before if action not in self._held]
        return changes + [(action, True) for action in self._held if action not in before]

    def set_title(self, title: str) -> None:
        self._window.set_title(title)

    def close(self) -> None:
        if self._speaker:
            self._speaker.close()
        self._window.close()
