"""The generic game wrapper."""

from __future__ import annotations

import io
import random
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gbcore.gameboy import GameBoy
from gbcore.pyboy.api.constants import COLS, LCDC_OFFSET, OAM_OFFSET, ROWS, SPRITES, TILES, TILES_CGB
from gbcore.pyboy.api.sprite import Sprite, sprites
from gbcore.pyboy.api.tilemap import TileMap
from gbcore.pyboy.boot import set_divider
from gbcore.pyboy.memory import PyBoyMemoryView
from gbcore.pyboy.runner import Runner
from gbcore.pyboy.utils import PyBoyException

_OBJECT = struct.Struct("4B")
_IN_TILES = bytes(pixels >> 3 for pixels in range(256))


class Emulator(Protocol):
    """A `PyBoy`, as the plugins that it makes see it."""

    gameboy: GameBoy
    memory: PyBoyMemoryView
    _frame_loop: Runner

    @property
    def cartridge_title(self) -> str: ...
    @property
    def tilemap_background(self) -> TileMap: ...
    @property
    def tilemap_window(self) -> TileMap: ...
    def tick(self, count: int = 1, render: bool = True, sound: bool = True) -> bool: ...
    def button(self, input: str, delay: int = 1) -> None: ...
    def symbol_lookup(self, symbol: str) -> tuple[int, int]: ...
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

    @property
    def game_has_started(self) -> bool:
        return self._start is not None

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
        gb, mapping = self.pyboy.gameboy, self.mapping
        lcdc, scroll = gb.memory[LCDC_OFFSET], b""
        if self.game_area_follow_scxy and lcdc & 0x80:
            scroll = _tile_scrolling(gb)
        cells = map_cells(left, top, width, height, scroll)
        area: NDArray[np.uint32] = mapping.take(self._tile_map()._identifiers_at(cells), mode="wrap")
        tall, cgb = lcdc >> 2 & 1, self.pyboy._frame_loop.colors.cgb_mode
        lowest = 0 if tall else 8
        for y, x, tile, flags in _OBJECT.iter_unpack(gb.memory.read(OAM_OFFSET, _OBJECT.size * SPRITES)):
            if lowest < y < ROWS + 16 and 0 < x < COLS + 8 and 0 <= (column := (x >> 3) - 1 - left) < width:
                row = (y >> 3) - 2 - top
                if cgb and flags & 0x08:
                    tile += TILES
                if 0 <= row < height:
                    area[row, column] = mapping.item(tile % len(mapping)) + self.sprite_offset
                if tall and -1 <= row < height - 1:
                    area[row + 1, column] = mapping.item((tile + 1) % len(mapping)) + self.sprite_offset
        return area

    def _tile_map(self) -> TileMap:
        return self._map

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


def _tile_scrolling(gb: GameBoy) -> bytes:
    """SCX at the top of each row of tiles and at the last line, and then SCY there, both in whole tiles."""
    lines = bytes(gb._scroll_buffer())
    return (lines[0::32] + lines[-4:-3] + lines[1::32] + lines[-3:-2]).translate(_IN_TILES)


@lru_cache(maxsize=256)
def map_cells(left: int, top: int, width: int, height: int, scroll: bytes = b"") -> NDArray[np.intp]:
    """Where each cell of a section is in the map."""
    rows, columns = np.arange(top, top + height)[:, None], np.arange(left, left + width)
    if scroll:
        across, down = np.frombuffer(scroll, np.uint8).reshape(2, -1).take(rows, axis=1, mode="clip")
        rows, columns = rows + down, columns + across
    return (rows & 31) << 5 | columns & 31
