"""Video memory as pictures: palettes, tiles, maps and sprites."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gbcore.debug.host import Host
from gbcore.hardware import OAM, VRAM, Register

Pixels = NDArray[np.uint8]

BANK_TILES = 384
TILE_AREAS = (0x8800, 0x8000)
"""Where the background's tiles begin, by bit 4 of LCDC."""
MAPS = (0x9800, 0x9C00)
"""The two tile maps, by bit 3 or 6 of LCDC."""
_GREYS = np.array([[level] * 3 for level in (255, 170, 85, 0)], np.uint8)


@dataclass(frozen=True, slots=True)
class Sprite:
    """An entry of OAM. `x` and `y` are as stored; `tile` is an index into `Video.tiles`."""

    index: int
    x: int
    y: int
    tile: int
    attributes: int
    palette: int
    height: int

    @property
    def on_screen(self) -> bool:
        return 0 < self.x < 168 and 16 - self.height < self.y < 160


def decode_tiles(data: Pixels) -> Pixels:
    """Tiles of sixteen bytes each, as their colour numbers, 8 by 8."""
    planes = np.unpackbits(data).reshape(-1, 8, 2, 8)
    return (planes[:, :, 0] | planes[:, :, 1] << 1).astype(np.uint8)


def _flipped(tiles: Pixels, attributes: Pixels) -> Pixels:
    """Tiles, each mirrored as its attributes say."""
    tiles = np.where((attributes & 0x20)[..., None, None], tiles[..., ::-1], tiles)
    return np.where((attributes & 0x40)[..., None, None], tiles[..., ::-1, :], tiles)


def _joined(grid: Pixels) -> Pixels:
    """Rows and columns of tiles as one picture."""
    return grid.swapaxes(1, 2).reshape(grid.shape[0] * 8, grid.shape[1] * 8)


class Video:
    """What a machine's video memory holds at one moment. Pictures are RGB arrays, rows first."""

    def __init__(self, gb: Host) -> None:
        memory = gb.memory
        self.lcdc = memory[Register.LCDC]
        state = gb.get_fields() if gb.cgb else {}
        self.color = bool(state.get("cgb_mode"))
        """Whether the program uses the CGB's attributes and banks."""
        banks = [memory.read(VRAM.start, len(VRAM), bank) for bank in range(2 if self.color else 1)]
        self._vram = np.frombuffer(b"".join(banks), np.uint8).reshape(-1, len(VRAM))
        self._oam = memory.read(OAM.start, len(OAM))
        shades = np.array([[memory[Register.BGP + index] >> shift & 3 for shift in (0, 2, 4, 6)] for index in range(3)])
        colors = np.broadcast_to(_GREYS, (16, 4, 3))
        self.codes: NDArray[np.int_] = shades
        """Each palette's entries as stored: 15-bit colours on a CGB, else shades."""
        if gb.cgb:
            words = np.frombuffer(state["ppu.colors"], "<u2").reshape(16, 4)
            channels = words[..., None] >> np.array([0, 5, 10]) & 31
            colors = (channels << 3 | channels >> 2).astype(np.uint8)
            self.codes = words.astype(int) & 0x7FFF if self.color else shades
        self.palettes: Pixels = colors if self.color else colors[np.array([[0], [8], [9]]), shades]
        """Four colours for each palette: those of the background, then from `first_object_palette` the objects'."""
        self.first_object_palette = 8 if self.color else 1
        self.palette_names = (
            [f"{kind}{index}" for kind in ("BG", "OBJ") for index in range(8)]
            if self.color
            else ["BGP", "OBP0", "OBP1"]
        )

    @cached_property
    def tiles(self) -> Pixels:
        """The colour numbers of each tile, 8 by 8: `BANK_TILES` of bank 0, then on a CGB those of bank 1."""
        return decode_tiles(self._vram[:, : BANK_TILES * 16])

    def tile_sheet(self, bank: int = 0, palette: int | None = None) -> Pixels:
        """A bank's tiles, sixteen to a row, in a palette or else in grey."""
        numbers = _joined(self.tiles[bank * BANK_TILES : (bank + 1) * BANK_TILES].reshape(-1, 16, 8, 8))
        return (_GREYS if palette is None else self.palettes[palette]).take(numbers, axis=0)

    def map_address(self, window: bool = False) -> int:
        """The map that the background or the window shows."""
        return MAPS[bool(self.lcdc & (0x40 if window else 0x08))]

    def map_cells(self, address: int) -> tuple[NDArray[np.int_], Pixels]:
        """For the map at $9800 or $9C00, each cell's index into `tiles` and its attributes, 32 by 32."""
        cells = self._vram[:, address - VRAM.start : address - VRAM.start + 32 * 32].reshape(-1, 32, 32)
        attributes = cells[1] if self.color else np.zeros_like(cells[0])
        numbers = cells[0].astype(int) if self.lcdc & 0x10 else cells[0].view(np.int8).astype(int) + 256
        return numbers + BANK_TILES * (attributes >> 3 & 1).astype(int), attributes

    def map_picture(self, address: int) -> Pixels:
        """The whole map at $9800 or $9C00, 256 by 256."""
        tiles, attributes = self.map_cells(address)
        entries = _flipped(self.tiles[tiles], attributes) + 4 * (attributes & 7)[..., None, None]
        return self.palettes.reshape(-1, 3).take(_joined(entries.astype(np.uint8)), axis=0)

    @cached_property
    def sprites(self) -> tuple[Sprite, ...]:
        """The forty entries of OAM."""
        height, sprites = 16 if self.lcdc & 0x04 else 8, []
        for index in range(40):
            y, x, tile, attributes = self._oam[4 * index : 4 * index + 4]
            tile = (tile & 0xFE if height == 16 else tile) + (BANK_TILES if self.color and attributes & 8 else 0)
            palette = self.first_object_palette + (attributes & 7 if self.color else attributes >> 4 & 1)
            sprites.append(Sprite(index, x, y, tile, attributes, palette, height))
        return tuple(sprites)

    def sprite_picture(self, sprite: Sprite) -> Pixels:
        """A sprite as RGBA, with colour 0 transparent."""
        numbers = self.tiles[sprite.tile : sprite.tile + sprite.height // 8].reshape(-1, 8)
        numbers = numbers[:: -1 if sprite.attributes & 0x40 else 1, :: -1 if sprite.attributes & 0x20 else 1]
        colors = np.full((4, 4), 255, np.uint8)
        colors[:, :3], colors[0, 3] = self.palettes[sprite.palette], 0
        return colors.take(numbers, axis=0)
