; What the screens share: their bank, places on the page, pages of text, and the records.

IF !DEF(SCREENS_INC)
DEF SCREENS_INC EQU 1

INCLUDE "include/game.inc"
INCLUDE "include/palettes.inc"
INCLUDE "include/sound.inc"

DEF SCREENS_BANK EQU 6
DEF PAGE_COLUMNS EQU SCREEN_WIDTH / 8

; Where a screen loads tiles of its own.
DEF SCREEN_OBJECT_TILES EQU $8000
DEF SCREEN_BG_TILES EQU $9000

; The tiles of art/tiles/pause.png, once DrawPanel has loaded them.
RSRESET
DEF PANEL_TILE RB
DEF PANEL_CURSOR RB 2
DEF PANEL_DOT RB
DEF PANEL_TILES RB 0

; A picture for PutScene: a count of bytes, the tiles, then a map and the palette of each of its places.
DEF SCENE_ROWS EQU 11
DEF SCENE_SIZE EQU SCENE_ROWS * PAGE_COLUMNS

MACRO at ; row, column: points de at that place on the page
	ld de, vScreen + (\1) * MAP_WIDTH + (\2)
ENDM

; A page is any number of these lines, then end_page.
MACRO line ; row, column, text
	ASSERT (\2) + STRLEN(\3) <= PAGE_COLUMNS, "the text does not fit on the page"
	dw vScreen + (\1) * MAP_WIDTH + (\2)
	db \3, 0
ENDM

MACRO centred ; row, text
	line \1, (PAGE_COLUMNS - STRLEN(\2)) / 2, \2
ENDM

MACRO end_page
	dw 0
ENDM

MACRO load_tiles ; source, destination, how many
	ld a, BANK(\1)
	ld hl, \1
	ld de, \2
	ld bc, (\3) * TILE_SIZE
	call CopyToVram
ENDM

ENDC
