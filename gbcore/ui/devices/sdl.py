"""Starting SDL's devices, without the chatter of the drivers that it tries on the way."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame
from pygame._sdl2 import controller

from gbcore.errors import Error

_STDERR = 2


@contextmanager
def quietly() -> Iterator[None]:
    """Discard what C libraries print to the standard error stream."""
    saved = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)


def start_video() -> None:
    """Start SDL's video and controllers, or refuse if there is no display."""
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    try:
        with quietly():
            pygame.display.init()
        driver = pygame.display.get_driver()
    except pygame.error:
        driver = None
    # With no display SDL falls back to a driver that shows nothing, which is right only if it was asked for.
    if driver is None or (driver in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER")):
        pygame.display.quit()
        raise Error("There is no display to open a window on; use `gbcore run ROM` to run a ROM without one.")
    if driver == "x11":  # shared memory takes a picture drawn by the CPU sooner than an OpenGL texture does
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.joystick.init()
    controller.init()
    pygame.key.set_repeat(350, 40)
