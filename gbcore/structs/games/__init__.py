"""Layout files for well-known games, which stand in where a ROM has no layout and no symbols."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gbcore.files.cartridge import Cartridge

if TYPE_CHECKING:
    from gbcore.structs.layout.model import Layout

_FOLDER = Path(__file__).parent
# By title. Where variables move from build to build, the header's checksum names the build that the file describes.
_GAMES = {
    b"2048": ("2048", 0x255F),
    b"DMGTRIS": ("pandoras_blocks", 0x27EE),
    b"KIRBY DREAM LAN": ("kirby_dream_land", None),
    b"POKEMON BLUE": ("pokemon_gen1", None),
    b"POKEMON RED": ("pokemon_gen1", None),
    b"SUPER MARIOLAND": ("super_mario_land", None),
    b"TETRIS": ("tetris", None),
}


@cache
def game_layout(name: str) -> Layout:
    """The layout in one of this folder's files."""
    from gbcore.structs.layout.reader import load_layout

    return load_layout(_FOLDER / f"{name}.layout.toml")


def layout_for(cartridge: Cartridge) -> Layout | None:
    """The layout of this game, if there is one here."""
    header = cartridge.header
    name, checksum = _GAMES.get(header[0x134:0x143].partition(b"\0")[0], ("", None))
    return game_layout(name) if name and checksum in (None, int.from_bytes(header[0x14E:0x150])) else None


def is_built_in(layout: Layout | None) -> bool:
    """Whether a layout is one of these, which name only a little of a game's memory."""
    return layout is not None and os.path.dirname(layout.source) == str(_FOLDER)
