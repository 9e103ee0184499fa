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
	tiles sprites/enemies, ENEMY_TILES * N_ENEMIES
BossTiles::
	tiles sprites/gloop, BOSS_TILES
	tiles sprites/queen_bee, BOSS_TILES
	tiles sprites/borer, BOSS_TILES
	tiles sprites/weaver, BOSS_TILES
	tiles sprites/furnace, BOSS_TILES
ItemTiles::
	tiles sprites/items, 4 * ITEM_COUNT
MapIconTiles::
	tiles sprites/map, 8

SECTION "Background tiles", ROMX, BANK[5]

LookTiles::
	tiles tiles/garden, LOOK_TILES
	tiles tiles/works, LOOK_TILES
	tiles tiles/forge, LOOK_TILES
HudTiles::
	tiles tiles/hud, HUD_TILES
FontTiles::
	tiles tiles/font, FONT_TILES
PauseTiles::
	tiles tiles/pause, 4
