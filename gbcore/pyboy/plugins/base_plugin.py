"""The generic game wrapper, and the search for a game's own."""

from __future__ import annotations

import io
import random
from collections.abc import Sequence
from functools import cache
from typing import IO, TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gbcore.gameboy import GameBoy
from gbcore.pyboy.api.constants import ROWS, TILES, TILES_CGB
from gbcore.pyboy.api.screen import scrolling
from gbcore.pyboy.api.sprite import Sprite, sprites
from gbcore.pyboy.api.tilemap import TileMap
from gbcore.pyboy.boot import set_divider
from gbcore.pyboy.logging import get_logger
from gbcore.pyboy.runner import Runner
from gbcore.pyboy.utils import PyBoyException, PyBoyNotImplementedException

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_WRAPPED_BY_PYBOY = (
    "TETRIS",
    "DMGTRIS",
    "2048",
    "KIRBY DREAM LAN",
    "SUPER MARIOLAND",
    "MARIO DELUXAHY",
    "POKEMON RED",
    "POKEMON BLUE",
    "POKEPINBALLVPH",
)


class Emulator(Protocol):
    """A `PyBoy`, as the plugins that it makes see it."""

    gameboy: GameBoy
    _frame_loop: Runner

    @property
    def cartridge_title(self) -> str: ...
    @property
    def tilemap_background(self) -> TileMap: ...
    @property
    def tilemap_window(self) -> TileMap: ...
    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool: ...
    def save_state(self, file_like_object: IO[bytes]) -> int: ...
    def load_state(self, file_like_object: IO[bytes]) -> int: ...


class PyBoyPlugin:
    """Something that belongs to one emulator."""

    argv: Sequence[object] = ()

    def __init__(self, pyboy: Emulator, *_: object) -> None:
        self.pyboy = pyboy

    def enabled(self) -> bool:
        return True

    def post_tick(self) -> None:
        """For scripts that refresh a wrapper; nothing here goes stale."""

    def stop(self) -> None:
        pass


class PyBoyWindowPlugin(PyBoyPlugin):
    """The base of PyBoy's windows, for scripts that name it."""


class PyBoyGameWrapper(PyBoyPlugin):
    """A game as a grid of tile identifiers, with a start to come back to."""

    cartridge_title: str | None = None
    mapping_one_to_one = np.arange(TILES_CGB, dtype=np.uint32)

    def __init__(
        self,
        pyboy: Emulator,
        *_: object,
        game_area_section: tuple[int, int, int, int] = (0, 0, 32, 32),
        game_area_follow_scxy: bool = False,
    ) -> None:
        super().__init__(pyboy)
        self._set_dimensions(*game_area_section, game_area_follow_scxy)
        self.game_area_mapping(None, 0)
        self.use_background(True)
        self._start: bytes | None = None

    def _set_dimensions(self, x: int, y: int, width: int, height: int, follow_scrolling: bool = True) -> None:
        self.shape = width, height
        self.game_area_section = x, y, width, height
        self.game_area_follow_scxy = follow_scrolling

    def _set_timer_div(self, timer_div: int | None) -> None:
        set_divider(self.pyboy.gameboy, random.getrandbits(8) if timer_div is None else timer_div & 0xFF)

    def _sprites_on_screen(self) -> list[Sprite]:
        return sprites(self.pyboy._frame_loop.colors, on_screen=True)

    def start_game(self, timer_div: int | None = None) -> None:
        """Make this moment the one that `reset_game` comes back to, and set DIV, at random if not given."""
        self._set_timer_div(timer_div)
        state = io.BytesIO()
        self.pyboy.save_state(state)
        self._start = state.getvalue()

    def reset_game(self, timer_div: int | None = None) -> None:
        """Go back to where `start_game` was called, and set DIV, at random if not given."""
        if self._start is None:
            raise PyBoyException("The game cannot be reset before it has started; call start_game first.")
        self.pyboy.load_state(io.BytesIO(self._start))
        self._set_timer_div(timer_div)

    def game_over(self) -> bool:
        raise NotImplementedError("The generic wrapper cannot tell when a game is over; read that from memory.")

    def use_background(self, value: bool) -> None:
        """Take the game area from the background's map, or else from the window's."""
        self._map = self.pyboy.tilemap_background if value else self.pyboy.tilemap_window

    def game_area_mapping(self, mapping: list[int] | NDArray[Any] | None, sprite_offset: int) -> None:
        """Set the number that stands for each tile, and what is added to it for a sprite."""
        mapping = self.mapping_one_to_one if mapping is None else mapping
        if not isinstance(mapping, list | np.ndarray) or len(mapping) not in (TILES, TILES_CGB):
            raise AssertionError(f"A mapping is a list or an array of {TILES} or {TILES_CGB} numbers.")
        self.mapping = np.asarray(mapping, np.uint32)
        self.sprite_offset = sprite_offset

    def game_area(self) -> NDArray[np.uint32]:
        """(height, width): the mapped tiles of the section, with the sprites over them."""
        left, top, width, height = self.game_area_section
        rows, columns = np.arange(top, top + height)[:, None], np.arange(left, left + width)
        if self.game_area_follow_scxy:
            scroll = scrolling(self.pyboy.gameboy)[np.minimum(8 * rows, ROWS - 1)] >> 3
            rows, columns = rows + scroll[..., 1], columns + scroll[..., 0]
        area: NDArray[np.uint32] = self.mapping.take(self._map._grid()[rows & 31, columns & 31], mode="wrap")
        for sprite in self._sprites_on_screen():
            column = sprite.x // 8 - left
            for row, tile in enumerate(sprite._identifiers, sprite.y // 8 - top):
                if 0 <= row < height and 0 <= column < width:
                    area[row, column] = self.mapping.item(tile % len(self.mapping)) + self.sprite_offset
        return area

    def game_area_annotations(self) -> list[object]:
        return []

    def __repr__(self) -> str:
        width = self.shape[0]
        lines = [
            "Sprites on screen:",
            "\n".join(map(repr, self._sprites_on_screen())),
            "Tiles on screen:",
            " " * 4 + "".join(f"{column:>4}" for column in range(width)),
            "_" * (4 * width + 4),
            *(f"{y:<3}|" + "".join(f"{cell:>4}" for cell in row) for y, row in enumerate(self.game_area())),
        ]
        return "\n".join(lines)


class _MissingMemberError(PyBoyNotImplementedException, AttributeError):
    """A member of a wrapper that is left out. `hasattr` is false for it."""


class _StandIn(PyBoyGameWrapper):
    """The generic wrapper on a game for which PyBoy has its own."""

    def _missing(self, what: str) -> str:
        return f"gbcore leaves out PyBoy's wrapper for {self.pyboy.cartridge_title}, so {what}."

    def start_game(self, timer_div: int | None = None, *where: object, **options: object) -> None:
        if where or options:
            raise PyBoyNotImplementedException(self._missing("start_game takes timer_div alone"))
        get_logger(__name__).warning(self._missing("start_game does not go through the game's menus"))
        super().start_game(timer_div)

    def game_over(self) -> bool:
        raise NotImplementedError(self._missing("game_over cannot tell; read that from memory"))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "pyboy":
            raise AttributeError(name)
        raise _MissingMemberError(self._missing(f"the generic one has no {name}; read that from memory"))


@cache
def _registered() -> EntryPoints:
    from importlib.metadata import entry_points

    return entry_points(group="gbcore.game_wrappers")


def wrapper_for(pyboy: Emulator) -> PyBoyGameWrapper:
    """The wrapper that a package has registered under the cartridge's title, or else the generic one."""
    for entry in _registered().select(name=pyboy.cartridge_title):
        wrapper: PyBoyGameWrapper = entry.load()(pyboy)
        return wrapper
    return (_StandIn if pyboy.cartridge_title in _WRAPPED_BY_PYBOY else PyBoyGameWrapper)(pyboy)
