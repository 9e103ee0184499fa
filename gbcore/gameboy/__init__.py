"""`GameBoy`: a console with a cartridge in it."""

from gbcore.gameboy.gameboy import GameBoy
from gbcore.gameboy.options import PALETTES

__all__ = ["PALETTES", "GameBoy"]
