"""An entry of OAM."""

from gbcore.pyboy.api.constants import COLS, LCDC_OFFSET, OAM_OFFSET, ROWS, SPRITES, TILES
from gbcore.pyboy.api.tile import Tile
from gbcore.pyboy.colors import Colors
from gbcore.pyboy.utils import PyBoyOutOfBoundsException


class Sprite:
    """One object as it was when asked for. `x` and `y` are its top left corner on the screen."""

    def __init__(self, colors: Colors, sprite_index: int) -> None:
        if not 0 <= sprite_index < SPRITES:
            raise PyBoyOutOfBoundsException(f"There is no sprite {sprite_index}; they go from 0 to {SPRITES - 1}.")
        memory, cgb = colors.gb.memory, colors.cgb_mode
        y, x, tile, flags = memory.read(OAM_OFFSET + 4 * int(sprite_index), 4)
        self._colors = colors
        self.sprite_index = sprite_index
        self.x, self.y = x - 8, y - 16
        self.shape = (8, 16) if memory[LCDC_OFFSET] & 0x04 else (8, 8)
        self.on_screen = -8 < self.x < COLS and -self.shape[1] < self.y < ROWS
        self.attr_obj_bg_priority = bool(flags & 0x80)
        self.attr_y_flip = bool(flags & 0x40)
        self.attr_x_flip = bool(flags & 0x20)
        self.attr_cgb_bank_number = cgb and bool(flags & 0x08)
        self.attr_palette_number = flags & 0x07 if cgb else flags >> 4 & 1
        self.tile_identifier = tile + TILES * self.attr_cgb_bank_number

    @property
    def _identifiers(self) -> range:
        return range(self.tile_identifier, self.tile_identifier + self.shape[1] // 8)

    @property
    def tiles(self) -> list[Tile]:
        """One tile, or two for a tall object."""
        return [Tile(self._colors, identifier) for identifier in self._identifiers]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sprite) and self.sprite_index == other.sprite_index

    def __repr__(self) -> str:
        return (
            f"Sprite [{self.sprite_index}]: Position: ({self.x}, {self.y}), Shape: {self.shape}, "
            f"Tiles: ({', '.join(map(repr, self.tiles))}), On screen: {self.on_screen}"
        )


def sprites(colors: Colors, on_screen: bool) -> list[Sprite]:
    """All objects, or those of which some part is on the screen."""
    heights = colors.gb.memory.read(OAM_OFFSET, 4 * SPRITES)[::4]
    found = (Sprite(colors, index) for index, y in enumerate(heights) if not on_screen or 0 < y < ROWS + 16)
    return [sprite for sprite in found if sprite.on_screen or not on_screen]
