"""Screens, and the stack on which they sit."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

import pygame

from gbcore.session.messages import Messages
from gbcore.ui.devices.input import Debouncer, Devices, Press
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.settings import Settings


class Application(Protocol):
    """The main loop, as a screen sees it."""

    settings: Settings
    messages: Messages
    stack: Stack
    canvas: Canvas
    debouncer: Debouncer
    devices: Devices
    away: bool
    """Whether the player has turned to another window, so that the game should wait."""

    def open(self, path: Path) -> None:
        """Open a ROM, or give the game a state or a replay."""

    def quit(self) -> None:
        """Close the window, asking first if that would lose something."""

    def save_settings(self) -> None: ...


class Screen:
    """One state of the window. Only the top screen gets input and updates; the game is still drawn under it."""

    def __init__(self, app: Application) -> None:
        self.app = app
        self.needs_redraw = True
        self.finished = False
        """Set this to leave the stack."""

    @property
    def typing(self) -> bool:
        """Whether keys are text for now. They then come to `type`, and not to `press`."""
        return False

    @property
    def problems(self) -> list[str]:
        """What could not be written, for as long as that lasts."""
        return []

    def flush(self) -> bool:
        """Write everything now. Returns false if leaving would lose something."""
        return True

    def enter(self) -> None:
        """It has been put on the stack."""

    def pause(self) -> None:
        """Another screen has covered it."""

    def leave(self) -> None:
        """It has been taken off the stack."""

    def finish(self) -> None:
        self.finished = True

    def press(self, press: Press) -> None:
        """A key or a controller's button went down, or is being held."""

    def key(self, event: pygame.Event) -> None:
        """A key that is bound to no action went down."""

    def type(self, event: pygame.Event) -> None:
        """A key or text event, while `typing`."""

    def update(self) -> None:
        """One pass of the loop."""

    def draw(self, canvas: Canvas) -> None:
        """Draw itself, and record its controls."""


class Stack:
    """The screens, bottom first."""

    def __init__(self) -> None:
        self.screens: list[Screen] = []

    @property
    def top(self) -> Screen:
        return self.screens[-1]

    def push(self, screen: Screen) -> None:
        if self.screens:
            self.top.pause()
        self.screens.append(screen)
        screen.enter()

    def settle(self) -> None:
        """Take off every screen that has finished."""
        if finished := [screen for screen in self.screens if screen.finished]:
            uncovered = self.top.finished
            self.screens = [screen for screen in self.screens if not screen.finished]
            for screen in reversed(finished):
                screen.leave()
            if self.screens and uncovered:
                self.top.needs_redraw = True

    def finish_from(self, depth: int) -> None:
        """Finish every screen but the lowest `depth`."""
        for screen in self.screens[depth:]:
            screen.finish()
