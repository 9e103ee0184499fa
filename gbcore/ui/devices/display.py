"""Where pictures go: what a display is, and the window.

A picture is a surface in either colour mode: palette indices (8 bits a pixel) or RGB.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

import pygame
from pygame import Rect, Surface

from gbcore.gameboy.options import PALETTES
from gbcore.hardware import Model
from gbcore.output import HEIGHT, WIDTH, correct_colors
from gbcore.output.screen import BORDER_CORNER, BORDER_SIZE
from gbcore.ui.devices.enlarger import Enlarger
from gbcore.ui.devices.placement import display_names, opening_place, opening_size
from gbcore.ui.devices.sdl import start_video
from gbcore.ui.drawing import theme
from gbcore.ui.drawing.canvas import Point
from gbcore.ui.settings import Settings

if TYPE_CHECKING:
    from gbcore.gameboy import GameBoy

LEAST = (3 * WIDTH, 2 * HEIGHT)
LEAST_WITH_PANEL = (800, 440)
_ROOMY = (1100, 660)  # the interface is enlarged only while this much of it still fits


def game_picture(gb: GameBoy, settings: Settings) -> Surface:
    """The machine's picture in the user's colours: shades on a DMG, and else RGB."""
    if gb.model != Model.DMG:
        corrected = settings.color_correction and gb.cgb
        pixels = correct_colors(gb.screen.ndarray).data if corrected else gb._rgba_buffer()
        return pygame.image.frombuffer(pixels, (WIDTH, HEIGHT), "RGBX")
    picture = pygame.image.frombuffer(gb._index_buffer(), (WIDTH, HEIGHT), "P")
    picture.set_palette([tuple(color.to_bytes(3)) for color in PALETTES[settings.palette]])
    return picture


def live_picture(gb: GameBoy) -> Surface:
    """The machine's picture in its own colours."""
    return pygame.image.frombuffer(gb.screen.ndarray.data, (WIDTH, HEIGHT), "RGBX")


def in_border(gb: GameBoy, picture: Surface) -> Surface:
    """The picture inside a Super Game Boy's border, if there is one."""
    if (border := gb.screen.border) is None:
        return picture
    whole = Surface(BORDER_SIZE)
    whole.blit(picture, BORDER_CORNER)
    whole.blit(pygame.image.frombuffer(border.data, BORDER_SIZE, "RGBA"))
    return whole


def inside_border(shown: Rect, size: Point) -> Rect:
    """Where the Game Boy's own picture is, when one of that size is drawn over `shown`."""
    scale = shown.width // size[0]
    return shown.inflate((WIDTH - size[0]) * scale, (HEIGHT - size[1]) * scale)


def fit_game(area: Rect, size: Point = (WIDTH, HEIGHT)) -> Rect:
    """The largest whole multiple of a picture that fits in `area`, centred."""
    scale = max(1, min(area.width // size[0], area.height // size[1]))
    return Rect(0, 0, size[0] * scale, size[1] * scale).move_to(center=area.center)


def draw_scaled(picture: Surface, target: Surface, area: Rect) -> None:
    """Draw a picture of either colour mode, stretched over `area` with no smoothing."""
    converted = picture if picture.get_masks() == target.get_masks() else picture.convert(target)
    if target.get_rect().contains(area):
        pygame.transform.scale(converted, area.size, target.subsurface(area))
    else:
        target.blit(pygame.transform.scale(converted, area.size), area)


def fill_around(target: Surface, area: Rect, hole: Rect, color: theme.Color) -> None:
    """Fill all of `area` but `hole`."""
    hole = hole.clip(area)
    for part in (
        area.move_to(height=hole.y - area.y),
        Rect(area.x, hole.bottom, area.width, area.bottom - hole.bottom),
        Rect(area.x, hole.y, hole.x - area.x, hole.height),
        Rect(hole.right, hole.y, area.right - hole.right, hole.height),
    ):
        target.fill(color, part)


class Display(Protocol):
    """Something that shows one picture a frame."""

    def configure(self, title: str, settings: Settings, panel: bool) -> None:
        """Follow the user's settings, with room for the `panel`, and note in them what was changed by other means."""

    def spoil(self) -> None:
        """The desktop may have cleared what was shown."""

    def locate(self, point: Point) -> Point:
        """Where on `surface` a place of the mouse is."""

    def surface(self) -> Surface:
        """What to draw the next picture on."""

    def present(self, picture: Surface) -> None:
        """Show a picture, which is scaled by a whole number if it is smaller than the display."""

    def close(self) -> None: ...


class Window:
    """A resizable window on the desktop, of a size or else as the settings remember it."""

    def __init__(self, title: str, shape: Point | Settings) -> None:
        start_video()
        displays, place = pygame.display.get_desktop_sizes(), None
        if isinstance(shape, Settings):
            size, place = opening_size(shape, displays), opening_place(shape, displays)
        else:
            size = min(shape[0], displays[0][0]), min(shape[1], displays[0][1])
        self.sdl = pygame.Window(size=size, position=place or pygame.WINDOWPOS_CENTERED, resizable=True)
        self.set_title(title)
        self.sdl.set_icon(_icon())
        self._zoom = 1
        self._small = Surface((0, 0))
        self._enlarger = Enlarger()
        self._fullscreen = False

    def configure(self, title: str, settings: Settings, panel: bool) -> None:
        window, least = self.sdl, LEAST_WITH_PANEL if panel else LEAST
        self.set_title(title)
        if window.minimum_size != least:
            window.minimum_size = least
        if settings.fullscreen != self._fullscreen:
            self._fullscreen = settings.fullscreen
            if settings.fullscreen:
                window.set_fullscreen(desktop=True)
            else:
                window.set_windowed()
        elif not settings.fullscreen:
            settings.width, settings.height = window.size
            settings.x, settings.y = window.position
            settings.displays = display_names(pygame.display.get_desktop_sizes())
        width, height = window.size
        wanted = settings.zoom or min(width // _ROOMY[0], height // _ROOMY[1])
        self._zoom = max(1, min(wanted, width // least[0], height // least[1]))

    def set_title(self, title: str) -> None:
        title = title.encode(errors="replace").decode()  # a file's name need not be UTF-8
        if self.sdl.title != title:
            self.sdl.title = title

    def spoil(self) -> None:
        self._enlarger.forget()

    def locate(self, point: Point) -> Point:
        return point[0] // self._zoom, point[1] // self._zoom

    def surface(self) -> Surface:
        whole = self.sdl.get_surface()
        if self._zoom == 1:
            self.spoil()
            return whole
        size = whole.get_width() // self._zoom, whole.get_height() // self._zoom
        if self._small.get_size() != size:
            self._small = Surface(size, 0, whole)
        return self._small

    def present(self, picture: Surface) -> None:
        whole = self.sdl.get_surface()
        if picture is not whole:
            scale = max(1, min(whole.get_width() // picture.get_width(), whole.get_height() // picture.get_height()))
            area = Rect(0, 0, picture.get_width() * scale, picture.get_height() * scale)
            area.center = whole.get_rect().center
            fill_around(whole, whole.get_rect(), area, (0, 0, 0))
            if picture is self._small and whole.get_bytesize() == 4 and whole.get_rect().contains(area):
                self._enlarger.draw(picture, whole, area)
            else:
                draw_scaled(picture, whole, area)
        self.sdl.flip()

    def close(self) -> None:
        self.sdl.destroy()


def _icon() -> Surface:
    """A handheld console."""
    icon = Surface((32, 32), pygame.SRCALPHA)
    pygame.draw.rect(icon, theme.TEXT, (5, 1, 22, 30), border_radius=2, border_bottom_right_radius=7)
    for color, area in (
        (theme.SELECTED, (8, 4, 16, 13)),
        (theme.PANEL, (8, 22, 6, 2)),
        (theme.PANEL, (10, 20, 2, 6)),
        (theme.BAD, (17, 23, 3, 3)),
        (theme.BAD, (21, 20, 3, 3)),
    ):
        icon.fill(color, area)
    return icon
