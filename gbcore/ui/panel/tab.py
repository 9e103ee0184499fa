"""What a tab of the panel is, and what it may ask of the window."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Protocol

import pygame
from pygame import Rect

from gbcore.gameboy import GameBoy
from gbcore.session.session import Session
from gbcore.ui.drawing.canvas import Canvas
from gbcore.ui.settings import Settings

Submit = Callable[[str], object]


class Host(Protocol):
    """The window, as a tab sees it."""

    paused: bool
    settings: Settings

    @property
    def gb(self) -> GameBoy:
        """The machine. A reload replaces it, so a tab keeps nothing that came from it."""

    @property
    def session(self) -> Session:
        """The game, through which the debugger's steps are made."""

    def notify(self, message: str) -> None:
        """Show a message for a few seconds."""

    def ask(self, question: str, submit: Submit, text: str = "") -> None:
        """Ask for a line of text. If `submit` raises a refusal, it is shown and the question stays."""

    def show(self, title: str, bank: int, address: int) -> None:
        """Turn to the tab of that title and have it show a place."""


class Tab(ABC):
    """A page of the panel. A refusal raised by one of its controls is shown to the user."""

    title: ClassVar[str]
    keys: ClassVar[tuple[tuple[str, str], ...]] = ()
    """The keys that `key` answers and what each does, for the help screen."""

    def __init__(self, host: Host) -> None:
        self.host = host

    @property
    def gb(self) -> GameBoy:
        return self.host.gb

    @abstractmethod
    def draw(self, canvas: Canvas, area: Rect) -> None:
        """Draw into `area`, which is cleared and clipped. Called for every frame while this tab is shown."""

    def key(self, event: pygame.Event) -> None:  # noqa: B027
        """Take a key press that is bound to nothing else."""

    def show(self, bank: int, address: int) -> None:  # noqa: B027
        """Bring that place into view, if this tab shows places."""
