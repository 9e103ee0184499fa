; The colours on a CGB. Each palette runs from the lightest shade of the art to the darkest.

INCLUDE "include/game.inc"
INCLUDE "include/palettes.inc"

MACRO palette ; four colours as $RRGGBB
	REPT 4
		dw ((\1) >> 19 & 31) | ((\1) >> 11 & 31) << 5 | ((\1) >> 3 & 31) << 10
		SHIFT
	ENDR
ENDM

DEF INK EQU $101020

; The floors, which are drawn in the first, second and third shade, so that a DMG tells them apart too.
DEF GARDEN EQU $90C070
DEF WORKS EQU $98A8C0
DEF FORGE EQU $684850

; The palettes that every look ends with.
MACRO shared_palettes
	palette $FFF8C8, $F8C030, $A86018, INK ; PALETTE_GOLD
	palette $FFE0E0, $F04050, $883048, INK ; PALETTE_RED
	palette $F8F8F8, $90B8D8, $405880, INK ; PALETTE_TEXT
ENDM

SECTION "Palettes", ROMX, BANK[5]

; Floor, wall, rock, pot and pit. All but the wall have the floor's colour.
LookPalettes::
	palette GARDEN, $C8E8A0, $588850, INK
	palette $E0F0B0, $68A850, $286840, INK
	palette GARDEN, $E8E8E0, $687078, INK
	palette GARDEN, $F8C898, $B85830, INK
	palette GARDEN, $C8E8F8, $3870A8, $102850
	shared_palettes

	palette $C8D0E0, WORKS, $607090, INK
	palette $F8E8B8, $C89858, $785038, INK
	palette $F8E098, WORKS, $906830, INK
	palette $C0F0E0, WORKS, $287878, INK
	palette $D8E0F0, WORKS, $404868, INK
	shared_palettes

	palette $FFE890, $F08830, FORGE, INK
	palette $F8D8A8, $C86840, $703038, INK
	palette $F8C060, $A89098, FORGE, INK
	palette $F0E0F8, $A880D8, FORGE, INK
	palette $F8E880, $F08820, FORGE, $881810
	shared_palettes
	ASSERT @ - LookPalettes == 3 * PALETTES_SIZE

BossPalettes::
	palette GARDEN, $F0F8B0, $208878, INK ; Gloop
	palette GARDEN, $FFE870, $C86818, INK ; queen bee
	palette $F0F8FF, WORKS, $C05828, INK ; Borer
	palette $F8E8FF, WORKS, $7840A8, INK ; Weaver
	palette $FFE878, $E04828, FORGE, INK ; Furnace
	palette $F8E8C8, $C88848, FORGE, INK ; Bellows
	palette $F0F8FF, $7898C8, FORGE, INK ; Anvil
	assert_rows BossPalettes, N_BOSSES, PALETTE_SIZE
; By look: a boss that is proof against tears, then one that has just been hit.
	palette GARDEN, $C0C0C8, $686878, INK
	palette $D0D0D8, WORKS, $585868, INK
	palette $D0C8C8, $888088, FORGE, INK
	palette GARDEN, $FFFFFF, $FFFFFF, $FF9090
	palette $FFFFFF, WORKS, $FFFFFF, $FF9090
	palette $FFFFFF, $FFFFFF, FORGE, $FF9090

TitlePalettes::
	palette $F8F8F8, $68B8F8, $284880, INK ; lettering and rain
	palette $F8F8F8, $F8C030, $284880, INK ; the hero
	palette $F8F8F8, $68C058, $284880, INK ; the frog
	palette $F8F8F8, $E85060, $284880, INK ; the flower
	palette $F8F8F8, $68A850, $286840, INK ; grass
	shared_palettes
	ASSERT @ - TitlePalettes == PALETTES_SIZE

; Colour 0 of an object is transparent.
ObjectPalettes::
	palette 0, $F0F8FF, $F0A818, INK ; PAL_SKIN
	palette 0, $D8F0FF, $3880E8, INK ; PAL_BLUE
	palette 0, $FFF0D8, $E03838, INK ; PAL_RED
	palette 0, $F0FFD0, $289048, INK ; PAL_GREEN
	palette 0, $FFE870, $C87818, INK ; PAL_GOLD
	palette 0, $F0F0F0, $606878, INK ; PAL_GREY
	palette 0, $F8E8FF, $8848B8, INK ; PAL_PURPLE
	palette 0, $FFFFFF, $FFFFFF, $FF9090 ; PAL_FLASH
	ASSERT @ - ObjectPalettes == PALETTES_SIZE

SECTION "Tile attributes", ROM0, ALIGN[8]

; The palette of each background tile.
TileAttributes::
	ds 12, PALETTE_FLOOR
	ds 8, PALETTE_ROCK ; spikes and trapdoor
	ds 8, PALETTE_PIT
	ds 4, PALETTE_POT
	ds 4, PALETTE_ROCK
	ds 4, PALETTE_TEXT ; block
	ds 12, PALETTE_WALL
	ds 16, PALETTE_FLOOR ; open doors and holes
	ds 8, PALETTE_TEXT ; shut doors
	ds 8, PALETTE_GOLD ; locked doors
	db PALETTE_WALL, PALETTE_RED, PALETTE_GOLD, PALETTE_GOLD ; posts
	db PALETTE_WALL, PALETTE_FLOOR, PALETTE_RED, PALETTE_RED ; the crack, a fallen wall, a trial's post
	ds 4, PALETTE_FLOOR ; the stage
	ds 3, PALETTE_RED ; hearts
	db PALETTE_GOLD, PALETTE_TEXT, PALETTE_GOLD, PALETTE_TEXT, PALETTE_TEXT ; coin, bomb, key, skull, stairs
	ds 9, PALETTE_RED ; the boss's bar
	ds TILE_BOSS - (@ - TileAttributes), PALETTE_TEXT
	ds BOSS_TILES, PALETTE_BOSS
	ds 256 - (@ - TileAttributes), PALETTE_TEXT

SECTION "Object colours", ROM0

EnemyPalettes::
	db PAL_GOLD, PAL_PURPLE, PAL_GREEN, PAL_RED ; bee, spider, drip, shambler
	db PAL_PURPLE, PAL_RED, PAL_GREEN, PAL_BLUE ; bat, spitter, slime, beetle
	db PAL_GREEN, PAL_PURPLE, PAL_BLUE, PAL_GOLD ; hopper, clam, wisp, hive
	assert_rows EnemyPalettes, N_ENEMIES, 1

HeroPalettes::
	db PAL_SKIN, PAL_GREEN, PAL_RED
	assert_rows HeroPalettes, CHARACTER_COUNT, 1

ItemPalettes::
	db PAL_GREY, PAL_GOLD, PAL_RED, PAL_GOLD ; mainspring, kettle, skates, spyglass
	db PAL_RED, PAL_BLUE, PAL_BLUE, PAL_GREY ; boiler, sprinkler, icicle, mist
	db PAL_RED, PAL_PURPLE, PAL_GREEN, PAL_GOLD ; magnet, soap, propeller, powder keg
	db PAL_RED, PAL_RED, PAL_PURPLE, PAL_GREY ; compass, salvage, umbrella, tailpipe
	db PAL_RED ; the deal
	assert_rows ItemPalettes, ITEM_COUNT + 1, 1
