; The tiles, which the build converts from the pictures in this folder.

INCLUDE "include/game.inc"

MACRO tiles ; picture, how many tiles it must have
.start\@
	INCBIN "art/\1.2bpp"
	ASSERT @ - .start\@ == (\2) * TILE_SIZE, \
		STRFMT("art/\1 has %d tiles, and the game needs %d", (@ - .start\@) / TILE_SIZE, \2)
ENDM

SECTION "Object tiles", ROMX, BANK[4]

HeroTiles::
	tiles sprites/hero, HERO_TILES
	tiles sprites/otto, HERO_TILES
	tiles sprites/wren, HERO_TILES
	assert_rows HeroTiles, CHARACTER_COUNT, HERO_TILES * TILE_SIZE
CommonTiles::
	tiles sprites/small, OBJ_LIT_BOMB - OBJ_TEAR
	tiles sprites/props, OBJ_ITEM - OBJ_LIT_BOMB
EnemyTiles::
	tiles sprites/enemies, ENEMY_TILES * N_ENEMIES
ItemTiles::
	tiles sprites/items, 4 * ITEM_COUNT
	tiles sprites/deal, 4
MapIconTiles::
	tiles sprites/map, 10
RainTiles::
	tiles sprites/rain, 2

MACRO boss_picture
.start\@
	INCBIN "art/pictures/bosses/\1.2bpp"
	ASSERT @ - .start\@ <= BOSS_TILES * TILE_SIZE, "art/pictures/bosses/\1 has more than 64 different tiles"
	ds BOSS_TILES * TILE_SIZE - (@ - .start\@), 0
	INCBIN "art/pictures/bosses/\1.tilemap"
	ASSERT @ - .start\@ == SIZEOF_BOSS_PICTURE, "art/pictures/bosses/\1 must be 48x192"
ENDM

SECTION "Boss pictures", ROMX

BossPictures::
	boss_picture gloop
	boss_picture queen_bee
	boss_picture borer
	boss_picture weaver
	boss_picture furnace
	boss_picture bellows
	boss_picture anvil
	assert_rows BossPictures, N_BOSSES, SIZEOF_BOSS_PICTURE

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
