"""`GameBoy`: a console with a cartridge in it."""

from gbcore.gameboy.gameboy import GameBoy, observers
from gbcore.gameboy.options import PALETTES

__all__ = ["PALETTES", "GameBoy", "observers"]
