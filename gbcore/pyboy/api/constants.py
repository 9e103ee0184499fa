"""Sizes and addresses of the video hardware."""

from gbcore.hardware import OAM, VRAM, Register

ROWS, COLS = 144, 160
SPRITES = 40
TILES, TILES_CGB = 384, 768
VRAM_OFFSET = LOW_TILEDATA = VRAM.start
HIGH_TILEDATA = 0x8800
LOW_TILEDATA_NTILES = 256
LOW_TILEMAP, HIGH_TILEMAP = 0x9800, 0x9C00
OAM_OFFSET = OAM.start
LCDC_OFFSET = Register.LCDC.value
