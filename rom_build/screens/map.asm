; The map of the floor: rooms seen, rooms visited, and the one that Isaac is in.

INCLUDE "include/screens.inc"

DEF GRID_ROW EQU 1
DEF GRID_COLUMN EQU 2
DEF TILE_SEEN_ROOM EQU 113 ; each is four tiles of art/tiles/hud.png
DEF TILE_VISITED_ROOM EQU 117
DEF TILE_CURRENT_ROOM EQU 121

SECTION "Map screen", ROMX, BANK[SCREENS_BANK]

; Shows the map until Select, Start or B. Destroys af, bc, de, hl.
MapScreen::
	ld hl, MapPage
	call OpenPage
	load_tiles MapIconTiles, SCREEN_OBJECT_TILES, 10
	at 0, 12
	ld a, [wGame.floor]
	ld b, 1
	call PutByte
	at 17, 10
	call PutSeed

	ld c, DUNGEON_WIDTH * DUNGEON_WIDTH - 1
.room
	ld hl, wDungeon.map
	ld a, c
	call LookUp
	ld b, a
	push bc
	bit SITE_FLAGS_SEEN_BIT, b
	call nz, DrawRoom
	pop bc
	dec c
	bit 7, c
	jr z, .room

	call EndScreenSetup
	ld b, PAD_SELECT | PAD_START | PAD_B
	jp AwaitPress

; In: c = index in the map, b = its byte. Destroys af, bc, de, hl.
DrawRoom:
	ld a, b
	and SITE_FLAGS_KIND_MASK
	ret z
	; Each room is two tiles wide and two high.
	ld a, c
	and DUNGEON_WIDTH - 1
	add a
	ld e, a
	ld d, 0
	ld a, c
	and (DUNGEON_WIDTH - 1) * DUNGEON_WIDTH
	ld l, a
	ld h, d
	REPT 3
		add hl, hl
	ENDR
	add hl, de
	at GRID_ROW, GRID_COLUMN
	add hl, de
	ld d, h
	ld e, l

	ld l, TILE_CURRENT_ROOM
	ld a, [wRun.room]
	cp c
	jr z, .draw
	ld l, TILE_VISITED_ROOM
	bit SITE_FLAGS_VISITED_BIT, b
	jr nz, .draw
	ld l, TILE_SEEN_ROOM
.draw
	push bc
	ld c, 2
	call .half
	call .half
	pop bc

	ld a, c
	and (DUNGEON_WIDTH - 1) * DUNGEON_WIDTH
	add a
	add GRID_ROW * 8 + 16
	ld d, a
	ld a, c
	and DUNGEON_WIDTH - 1
	swap a
	add GRID_COLUMN * 8 + 8 + 4
	ld e, a
	ld a, b
	and SITE_FLAGS_KIND_MASK
	sub PLACE_TREASURE
	ret c
	ld c, a
	sla c
	ld hl, .colours
	call LookUp
	ld b, a
	jp PutObject
.half
	REPT 2
		ld a, l
		inc l
		call PutTile
	ENDR
	jp NextRow
.colours
	ASSERT PLACE_SHOP == PLACE_TREASURE + 1 && PLACE_SECRET == PLACE_SHOP + 1 && PLACE_BOSS == PLACE_SECRET + 1
	db PAL_GOLD, PAL_GOLD, PAL_PURPLE, PAL_RED, PAL_RED
	assert_rows .colours, PLACE_COUNT - PLACE_TREASURE, 1

MapPage:
	line 0, 6, "FLOOR"
	line 17, 5, "SEED"
	end_page
