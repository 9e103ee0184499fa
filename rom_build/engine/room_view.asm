; Showing rooms: their pictures, the slide from one to the next, and the dissolve between floors.
;
; vRooms holds two rooms, one above the other. The one on show always starts in column 0.

INCLUDE "include/game.inc"

DEF SLIDE_STEP EQU 8 ; pixels a frame: one row or column of tiles
DEF OTHER_HALF EQU HIGH(ROOM_TILE_ROWS * MAP_WIDTH) ; flips hRoomPage
DEF DISSOLVE_TAPS EQU $110 ; a 9-bit LFSR, which visits every offset in wBackground but 0
DEF DISSOLVE_STEPS_PER_FRAME EQU 20
DEF SHAKE_PIXELS EQU 2
DEF DARK_FLOOR_SHADES EQU %11_01_00_00 ; for objects, which the forge would hide

SECTION "Room view variables", HRAM

hBossTilesLoaded: db
hSlideSide: db
hSlideCount: db ; rows or columns so far
hDissolveMask: db ; 0 dissolves to black, $FF to the room

SECTION "Room view", ROM0

; Turns from a screen to a black room and status bar. Destroys all.
BeginRoomView::
	call Darken
	ld a, HIGH(vRooms)
	ldh [hRoomPage], a
	ld de, vRooms
	ld b, 2 * ROOM_TILE_ROWS + 2
	ASSERT vStatusBar == vRooms + 2 * ROOM_TILE_ROWS * MAP_WIDTH
	call BlankRows
	fall_into ShowRoom

; Shows the half of vRooms that holds the room, and the status bar. Destroys a.
ShowRoom::
	ld a, LCDC_PLAY
	ldh [hLcdc], a
	xor a
	ldh [hScx], a
	ldh a, [hRoomPage]
	and OTHER_HALF
	rrca
	rrca
	ldh [hScy], a
	ret

; Once a frame: jolts the room up and down while room.shake lasts. Destroys a, hl.
ShakeRoom::
	ld hl, wRoom.shake
	ld a, [hl]
	and a
	ret z
	dec [hl]
	call ShowRoom
	bit 1, [hl]
	ret z
	add SHAKE_PIXELS
	ldh [hScy], a
	ret

; Blackens the row below the room, which a shake shows. It belongs to the room before. Destroys a, bc, de.
BlankUnderRoom::
	ldh a, [hRoomPage]
	xor OTHER_HALF
	ld d, a
	ld e, 0
	ld b, 1
	jp BlankRows

; Loads every tile and palette that play needs. The picture should be black. Takes several frames; destroys all.
LoadPictures::
	call Look
	push af
	cp N_LOOKS - 1
	ld a, OBJECT_SHADES
	jr c, .shaded
	ld a, DARK_FLOOR_SHADES
.shaded
	ldh [rOBP0], a
	pop af
	push af
	ld hl, LookTiles
	ld bc, LOOK_TILES * TILE_SIZE
	call AddTimes
	ld a, BANK(LookTiles)
	ld de, vLookTiles
	call CopyToVram
	pop af
	ld hl, LookPalettes
	ld bc, PALETTES_SIZE
	call AddTimes
	ld a, BANK(LookPalettes)
	call SetBgPalettes
	call ForgetBossPalette
	call LoadHudTiles
	call LoadHero
	ld a, BANK(EnemyTiles)
	ld hl, EnemyTiles
	ld de, vObjectTiles + OBJ_ENEMIES * TILE_SIZE
	ld bc, N_ENEMIES * ENEMY_TILES * TILE_SIZE
	call CopyToVram
	xor a
	ldh [hBossTilesLoaded], a
	fall_into LoadRoomPictures

; Loads the room's item, and its boss or the enemies whose place a boss took. Drops no frame; destroys all.
LoadRoomPictures:
	call NextFrame
	ld de, vObjectTiles + OBJ_ITEM * TILE_SIZE
	ld a, [wRoom.item]
	call .item
	ld a, [wRoom.other]
	call .item
	call ThisSite
	cp PLACE_BOSS
	ld hl, hBossTilesLoaded
	jr nz, .enemies
	ld [hl], a
	jp PrepareBoss
.enemies
	ld a, [hl]
	and a
	ret z
	ld [hl], 0
	ld a, BANK(EnemyTiles)
	ld hl, EnemyTiles + N_MINIONS * ENEMY_TILES * TILE_SIZE
	jp LoadBossTiles
.item
	ld hl, ItemTiles
	ld bc, 4 * TILE_SIZE
	call AddTimes
	ld a, BANK(ItemTiles)
	jp CopyToVram

; Loads the run's character, and the objects that every room has. Destroys all.
LoadHero::
	ld a, [wRun.character]
	ld hl, HeroTiles
	ld bc, HERO_TILES * TILE_SIZE
	call AddTimes
	ld a, BANK(HeroTiles)
	ld de, vObjectTiles
	call CopyToVram
	ld a, BANK(CommonTiles)
	ld hl, CommonTiles
	ld bc, (OBJ_ITEM - OBJ_TEAR) * TILE_SIZE
	jp CopyToVram

; For each side: where Isaac comes into the next room, how far he glides in a frame, and how far the view does.
RSRESET
DEF SLIDE_ENTRY_X RB
DEF SLIDE_ENTRY_Y RB
DEF SLIDE_GLIDE RW
DEF SLIDE_SCROLL RW
DEF SIZEOF_SLIDE RB 0

Slides:
	db ROOM_LEFT, ROOM_MIDDLE_Y - 8, -7, 0, SLIDE_STEP, 0
	db ROOM_MIDDLE_X - 8, ROOM_TOP, 0, -6, 0, SLIDE_STEP
	db ROOM_RIGHT - CELL_SIZE, ROOM_MIDDLE_Y - 8, 7, 0, -SLIDE_STEP, 0
	db ROOM_MIDDLE_X - 8, ROOM_BOTTOM - CELL_SIZE, 0, 7, 0, -SLIDE_STEP
	assert_rows Slides, SIDE_COUNT, SIZEOF_SLIDE

; Takes Isaac through the door on side e. Destroys all.
Slide::
	ld a, e
	ldh [hSlideSide], a
	call ShowRoom
	call DrawIsaacAlone
	call NextFrame
	call StoreLoot
	ldh a, [hSlideSide]
	ld e, a
	call Neighbour
	ld a, l
	ld [wRun.room], a
	ld a, e
	ld hl, Slides
	ld bc, SIZEOF_SLIDE
	call AddTimes
	ld a, [hl+]
	ld [wRun.entry_x], a
	ld a, [hl+]
	ld [wRun.entry_y], a
	push hl
	call BuildRoom
	call LoadRoomPictures
	ldh a, [hRoomPage]
	xor OTHER_HALF
	ldh [hRoomPage], a
	xor a
.step
	ldh [hSlideCount], a
	call DrawNextEdge
	pop hl
	push hl
	push af
	ld de, global_.isaac__x
	call AddPair
	ld de, hScx
	ASSERT hScy == hScx + 1
	call AddPair
	call DrawIsaacAlone
	call NextFrame
	pop bc
	ldh a, [hSlideCount]
	inc a
	cp b
	jr nz, .step
	pop hl
	call ShowRoom
	ld a, [wHero.facing]
	call PlaceIsaac
	jp UpdateStatusBar

; Adds the two bytes at hl to the two at de, and leaves hl after them.
AddPair:
	REPT 2
		ld a, [de]
		add [hl]
		ld [de], a
		inc hl
		inc de
	ENDR
	ret

; Draws the row or column that is about to slide in. Out: a = how many there are.
DrawNextEdge:
	ldh a, [hSlideSide]
	ld b, a
	ldh a, [hSlideCount]
	bit 0, b
	jr z, .column
	bit 1, b
	jr z, .row
	xor ROOM_TILE_ROWS - 1
.row
	call MarkRow
	ld a, ROOM_TILE_ROWS
	ret

; Columns wrap round beside the old room. Meanwhile the rows go to the other half, which the view jumps to at the end.
.column
	cp ROOM_TILE_ROWS
	call c, MarkRow
	ld c, ROOM_TILE_COLUMNS
	bit 1, b
	jr z, .draw
	cpl
	add c
	ld c, -ROOM_TILE_COLUMNS
.draw
	ld l, a
	ld h, HIGH(wBackground)
	add c
	and MAP_WIDTH - 1
	ld e, a
	ldh a, [hRoomPage]
	xor OTHER_HALF
	ld d, a
	ld bc, MAP_WIDTH
.next
	ld a, [hl]
	call PutTile
	push hl
	ld hl, MAP_WIDTH - 1
	add hl, de
	ld d, h
	ld e, l
	pop hl
	add hl, bc
	ld a, h
	cp HIGH(wStatusTiles)
	jr nz, .next
	ld a, ROOM_TILE_COLUMNS
	ret

; Blackens the room, a tile at a time. Destroys all.
DissolveOut::
	call ShowRoom
	call ForgetDirtyRows
	xor a
	jr DissolveIn.start

; Draws wBackground, a tile at a time, in the order of an LFSR. Destroys all.
DissolveIn::
	ld a, $FF
.start
	ldh [hDissolveMask], a
	ld bc, 0
	call DissolveTile
	inc c
.frame
	call NextFrame
	ld a, DISSOLVE_STEPS_PER_FRAME
.next
	push af
	call DissolveTile
	srl b
	rr c
	jr nc, .stepped
	ld b, HIGH(DISSOLVE_TAPS)
	ld a, c
	xor LOW(DISSOLVE_TAPS)
	ld c, a
.stepped
	pop hl
	ld a, c
	dec a
	or b
	ret z
	ld a, h
	dec a
	jr nz, .next
	jr .frame

; Draws or blackens the tile at offset bc, if that is in the room. Destroys a, de, hl.
DissolveTile:
	ld a, c
	and MAP_WIDTH - 1
	cp ROOM_TILE_COLUMNS
	ret nc
	ldh a, [hRoomPage]
	add b
	ld d, a
	ld e, c
	ld hl, wBackground
	add hl, bc
	ldh a, [hDissolveMask]
	and a
	ld a, [hl]
	jp nz, PutTile
	ld a, TILE_BLANK
	jp PutTile
