"""The objects that `PyBoy` hands out."""

from gbcore.pyboy.api import constants, gameshark, memory_scanner, rumble, screen, sgb, sound, sprite, tile, tilemap
from gbcore.pyboy.api.gameshark import GameShark
from gbcore.pyboy.api.rumble import Rumble
from gbcore.pyboy.api.screen import Screen
from gbcore.pyboy.api.sprite import Sprite
from gbcore.pyboy.api.tile import Tile
from gbcore.pyboy.api.tilemap import TileMap

__all__ = [
    "GameShark",
    "Rumble",
    "Screen",
    "Sprite",
    "Tile",
    "TileMap",
    "constants",
    "gameshark",
    "memory_scanner",
    "rumble",
    "screen",
    "sgb",
    "sound",
    "sprite",
    "tile",
    "tilemap",
]
