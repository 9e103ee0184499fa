"""PyBoy's colours: its greys, its CGB levels, and its palettes for a DMG game on a CGB."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gbcore.gameboy import GameBoy
from gbcore.hardware import Register
from gbcore.pyboy.utils import PyBoyInvalidInputException, PyBoyInvalidOperationException

Palette = Sequence[int]
"""Four colours as 0xRRGGBB, lightest first."""

DMG_PALETTES = {
    "SameBoy DMG": (0xC6DE8C, 0x84A563, 0x396139, 0x081810),
    "Classic Green": (0x9BBC0F, 0x8BAC0F, 0x306230, 0x0F380F),
    "Parchment": (0xE0DBCD, 0xA89F94, 0x706B64, 0x2B2B26),
    "Mossy": (0xC4CFA1, 0x8B956D, 0x4D533C, 0x1F1F1C),
    "Grey": (0xFFFFFF, 0x999999, 0x555555, 0x000000),
}
CGB_PALETTES = ((0xFFFFFF, 0x7BFF31, 0x0063C5, 0x000000), *[(0xFFFFFF, 0xFF8484, 0x943A3A, 0x000000)] * 2)


def _channels(palette: Palette) -> NDArray[np.uint8]:
    """(4, 4) RGBA."""
    if len(palette) != 4:
        raise PyBoyInvalidInputException(f"A palette has four colours, not {len(palette)}.")
    return np.array([[color >> 16 & 0xFF, color >> 8 & 0xFF, color & 0xFF, 0xFF] for color in palette], np.uint8)


class Colors:
    """Keeps a machine in the colours that a script asked for."""

    def __init__(self, gb: GameBoy, shades: Palette, cgb_palettes: Sequence[Palette]) -> None:
        if len(cgb_palettes) != 3:
            raise PyBoyInvalidInputException("cgb_color_palette has three palettes: background, OBJ0 and OBJ1.")
        self.gb = gb
        self.cgb_mode = gb.cgb and gb.rom.cartridge.cgb
        self._palette_ram = b""
        if not gb.cgb:
            self.set_shades(shades)
            return
        channels = np.concatenate([_channels(palette) for palette in cgb_palettes])
        self._background = channels[:4]
        levels = np.arange(0, 256, 8)
        if not self.cgb_mode:  # the palettes are in eight bits, so each five-bit level stands for what they hold
            levels[channels[:, :3] >> 3] = channels[:, :3]
            words = ((channels[:, :3] >> 3) @ np.array([1, 1 << 5, 1 << 10])).astype("<u2").tobytes()
            self._palette_ram = words[:8].ljust(64, b"\xff") + words[8:].ljust(64, b"\xff")
        gb._set_channel_levels(levels.tolist())
        self.restore()

    def restore(self) -> None:
        """Put the palettes of a DMG game on a CGB back, after a state brought its own."""
        if self._palette_ram:
            self.gb.set_fields({"ppu.colors": self._palette_ram})

    def set_shades(self, shades: Palette) -> None:
        if self.gb.cgb:
            raise PyBoyInvalidOperationException(
                "The palette can be set on a DMG only; make the emulator with cgb=False."
            )
        self._background = _channels(shades)
        self._shades = tuple(int(color) & 0xFFFFFF for color in shades)
        self.gb._set_shades(self._shades)

    def cycle(self) -> None:
        """Go on to the next of `DMG_PALETTES`."""
        if not self.gb.cgb:
            known = list(DMG_PALETTES.values())
            self.set_shades(known[(known.index(self._shades) + 1) % len(known) if self._shades in known else 0])

    def background(self) -> NDArray[np.uint8]:
        """(4, 4): the RGBA of each colour number, through BGP."""
        return self._background.take([self.gb.memory[Register.BGP] >> shift & 3 for shift in (0, 2, 4, 6)], axis=0)
