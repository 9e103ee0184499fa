; Doors: how each looks, which follows from the map, and opening them with keys and bombs.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF CRACK_REACH EQU 28 ; how near a blast must be, along each axis

SECTION "Doors", ROMX, BANK[RULES_BANK]

RSRESET
DEF DOOR_ADDRESS RW ; of its first post in wBackground
DEF DOOR_STEP RB ; from one of its four tiles to the next
DEF DOOR_TILES RB ; its pair among the eight tiles of a door
DEF DOOR_X RB ; its middle
DEF DOOR_Y RB
DEF SIZEOF_DOOR RB 0

MACRO door ; column, row, step, tiles, x, y
	dw wBackground + \2 * MAP_WIDTH + \1
	db \3, \4, \5, \6
ENDM

Doors:
	door 19, 6, MAP_WIDTH, 6, ROOM_RIGHT, ROOM_MIDDLE_Y
	door 8, 15, 1, 2, ROOM_MIDDLE_X, ROOM_BOTTOM
	door 0, 6, MAP_WIDTH, 4, ROOM_LEFT, ROOM_MIDDLE_Y
	door 8, 0, 1, 0, ROOM_MIDDLE_X, ROOM_TOP
	assert_rows Doors, SIDE_COUNT, SIZEOF_DOOR

Posts:
	db 0, TILE_POST, TILE_POST, TILE_POST_TREASURE, TILE_POST_SHOP, 0, TILE_POST_BOSS, TILE_POST_TRIAL
	assert_rows Posts, PLACE_COUNT, 1

; PaintDoors, and shows them. Destroys all.
ChangeDoors::
	call PaintDoors
	xor a
	call MarkRow
	ld a, ROOM_TILE_ROWS / 2 - 1
	call MarkRow
	inc a
	call MarkRow
	ld a, ROOM_TILE_ROWS - 1
	jp MarkRow

; Destroys all.
PaintDoors::
	ld e, SIDE_COUNT
.next
	dec e
	push de
	call Neighbour
	call nz, PaintDoor
	pop de
	ld a, e
	and a
	jr nz, .next
	ret

; Paints the door on side e, which leads to site hl of place a.
PaintDoor:
	call DoorTiles
	ld hl, Posts
	call LookUp
	push af
	ld a, e
	ld hl, Doors
	ld bc, SIZEOF_DOOR
	call AddTimes
	ld a, [hl+]
	ld e, a
	ld a, [hl+]
	push af
	ld a, [hl+]
	ld c, a
	ld a, d
	cp TILE_CRACK
	jr z, .cracked
	add [hl]
	ld d, a
.cracked
	pop hl
	ld l, e
	pop af
	ld e, a
	call .post
	ld a, d
	ld [hl], a
	add hl, bc
	cp TILE_CRACK
	ret z
	inc a
	ld [hl], a
	add hl, bc
.post
	ld a, e
	and a
	jr z, .bare
	ld [hl], a
.bare
	add hl, bc
	ret

; Out: for the door to site hl of place a, d = its tiles and a = the place whose posts it has. Keeps e.
DoorTiles:
	ld b, a
	ld c, [hl]
	call ThisSite
	cp PLACE_TREASURE
	jr c, .outside
	ld b, a ; a dead end's door looks the same from within
	ld c, SITE_FLAGS_OPENED_MASK
.outside
	ld a, b
	cp PLACE_SECRET
	jr z, .secret
	ld d, TILE_DOOR_SHUT
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	ret z
	ld d, TILE_DOOR_OPEN
	bit SITE_FLAGS_OPENED_BIT, c
	ret nz
	cp PLACE_TREASURE
	jr z, .locked
	cp PLACE_SHOP
	ret nz
.locked
	ld d, TILE_DOOR_LOCKED
	ret
.secret
	ld d, TILE_CRACK
	bit SITE_FLAGS_OPENED_BIT, c
	ret z
	ld d, TILE_DOOR_SHUT
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	ret z
	ld d, TILE_DOOR_HOLE
	ret

; Spends a key on the locked door that Isaac is pushing, on side e. Destroys all.
Unlock::
	ld hl, wRun.keys
	ld a, [hl]
	and a
	ld a, CAPTION_NO_KEY
	jp z, ShowCaption
	dec [hl]
	call Neighbour
	set SITE_FLAGS_OPENED_BIT, [hl]
	ld a, SFX_UNLOCK
	call PlayEffect
	jp ChangeDoors

; Opens the secret room if its wall is near the point. Destroys all.
BlastWalls::
	ld hl, Doors + DOOR_X
	ld e, 0
.next
	push de
	ld a, [hl+]
	ld d, a
	ld e, [hl]
	push hl
	call Gap
	pop hl
	ld a, CRACK_REACH
	call IsWithin
	pop de
	jr nc, .near
	ld a, SIZEOF_DOOR - 1
	add_hl_a
	inc e
	ld a, e
	cp SIDE_COUNT
	jr nz, .next
	ret
.near
	call Neighbour
	cp PLACE_SECRET
	ret nz
	bit SITE_FLAGS_OPENED_BIT, [hl]
	ret nz
	set SITE_FLAGS_OPENED_BIT, [hl]
	set SITE_FLAGS_SEEN_BIT, [hl]
	ld a, CAPTION_SECRET
	call ShowCaption
	ld a, SFX_SECRET
	call PlayEffect
	jp ChangeDoors

; Out: carry if Isaac has walked out through a door, and e = its side. Destroys a, hl.
IsaacHasLeft::
	ld a, [global_.isaac__x]
	ld e, SIDE_LEFT
	cp ROOM_LEFT - 6
	jr c, .outside
	ld e, SIDE_RIGHT
	cp ROOM_RIGHT - 9
	jr nc, .outside
	ld a, [global_.isaac__y]
	ld e, SIDE_UP
	cp ROOM_TOP - 9
	jr c, .outside
	ld e, SIDE_DOWN
	cp ROOM_BOTTOM - 10
	ccf
	ret nc
.outside
	call Neighbour
	add -1 ; sets carry unless the site is empty
	ret
