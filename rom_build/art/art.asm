; The tiles, which the build converts from the pictures in this folder.

INCLUDE "include/game.inc"

MACRO tiles ; picture, how many tiles it must have
.start\@
	INCBIN "art/\1.2bpp"
	ASSERT @ - .start\@ == (\2) * TILE_SIZE, \
		STRFMT("art/\1 has %d tiles, and the game needs %d", (@ - .start\@) / TILE_SIZE, \2)
ENDM

SECTION "Object tiles", ROMX, BANK[4]

CommonTiles::
	tiles sprites/hero, 32
	tiles sprites/small, 24
	tiles sprites/props, 28
EnemyTiles::
	tiles sprites/enemies, 8 * ENEMY_COUNT
BossTiles::
	tiles sprites/gloop, 48
	tiles sprites/queen_bee, 48
	tiles sprites/borer, 48
	tiles sprites/weaver, 48
	tiles sprites/furnace, 48
ItemTiles::
	tiles sprites/items, 4 * ITEM_COUNT
MapIconTiles::
	tiles sprites/map, 8

SECTION "Background tiles", ROMX, BANK[5]

LookTiles::
	tiles tiles/garden, 96
	tiles tiles/works, 96
	tiles tiles/forge, 96
HudTiles::
	tiles tiles/hud, 32
FontTiles::
	tiles tiles/font, 64
PauseTiles::
	tiles tiles/pause, 4
