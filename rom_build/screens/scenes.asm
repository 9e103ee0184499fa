; The pictures of the title, the opening and the ending.

INCLUDE "include/screens.inc"

; Entries of TitlePalettes.
RSRESET
DEF BLUE RB
DEF GOLD RB
DEF GREEN RB
DEF RED RB
DEF GRASS RB
DEF SUN RB

; A picture, and an expression of ROW and COLUMN that gives each tile's palette.
MACRO scene
	dw .map\@ - .tiles\@
.tiles\@
	INCBIN "art/pictures/\1.2bpp"
	ASSERT @ - .tiles\@ <= 128 * TILE_SIZE, "art/pictures/\1 has more than 128 different tiles"
.map\@
	INCBIN "art/pictures/\1.tilemap"
	ASSERT @ - .map\@ == SCENE_SIZE, "art/pictures/\1 must be 160x88"
	FOR ROW, SCENE_ROWS
		FOR COLUMN, PAGE_COLUMNS
			db \2
		ENDR
	ENDR
ENDM

DEF GROUND EQUS "(ROW == 10) * GRASS"
DEF MIDDLE EQUS "(COLUMN >= 7 && COLUMN < 13)"

SECTION "Scenes' pictures", ROMX, BANK[SCREENS_BANK]

TitleScene::
	scene title, GROUND + (ROW >= 5 && ROW < 10) * ((COLUMN < 7) * GREEN + MIDDLE * GOLD + (COLUMN >= 13) * RED)
RainScene::
	scene rain, GROUND + (ROW >= 5 && ROW < 10) * (MIDDLE * GOLD + !MIDDLE * (RED + (ROW > 7) * (GRASS - RED)))
FireScene::
	scene fire, SUN
DroughtScene::
	scene drought, (ROW >= 5 && ROW < 10 && COLUMN >= 7 && COLUMN < 12) * (GOLD - SUN) + SUN
RainbowScene::
	scene rainbow, GROUND + (ROW < 4) * SUN + (ROW >= 5 && ROW < 10) * MIDDLE * GOLD + (ROW == 8) * !MIDDLE * RED \
		+ (ROW == 9) * !MIDDLE * GRASS

; Shows the picture at hl on the top of the page. Destroys af, bc, de, hl.
PutScene::
	push hl
	ld a, BANK(TitlePalettes)
	ld hl, TitlePalettes
	call SetBgPalettes
	pop hl
	ld a, [hli]
	ld c, a
	ld a, [hli]
	ld b, a
	ld a, SCREENS_BANK
	ld de, SCREEN_BG_TILES
	call CopyToVram
	at 0, 0
	ld b, SCENE_ROWS
.row
	push bc
	ld c, PAGE_COLUMNS
.tile
	push hl
	ld a, SCENE_SIZE
	call LookUp
	ld b, a
	pop hl
	ld a, [hli]
	call PutTileWithPalette
	dec c
	jr nz, .tile
	ld c, PAGE_COLUMNS
	call NextRow
	pop bc
	dec b
	jr nz, .row
	ret
