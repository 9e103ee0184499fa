; Angles, speeds, cells and what lies under a point. A point is b = x, c = y, in OAM coordinates.

INCLUDE "include/game.inc"

SECTION "Tile flags", ROMX, BANK[RULES_BANK], ALIGN[8]

DEF SOLID EQU STOPS_WALKERS | STOPS_ISAAC | STOPS_PROPELLER | STOPS_TEARS

TileFlags:
	ds TILE_SPIKES - TILE_FLOOR, 0
	ds TILE_TRAPDOOR - TILE_SPIKES, IS_SPIKES
	ds TILE_PIT - TILE_TRAPDOOR, 0
	ds TILE_POT - TILE_PIT, STOPS_WALKERS | STOPS_ISAAC
	ds TILE_ROCK - TILE_POT, SOLID | IS_POT
	ds TILE_CORNER - TILE_ROCK, SOLID
	ds TILE_DOOR_OPEN - TILE_CORNER, SOLID | STOPS_MIST
	ds TILE_DOOR_SHUT - TILE_DOOR_OPEN, STOPS_WALKERS | STOPS_TEARS | STOPS_MIST
	ds TILE_DOOR_LOCKED - TILE_DOOR_SHUT, SOLID | STOPS_MIST
	ds TILE_POST - TILE_DOOR_LOCKED, SOLID | STOPS_MIST | IS_LOCK
	ds TILE_STAGE - TILE_POST, SOLID | STOPS_MIST
	ds 256 - TILE_STAGE, 0 ; and price tags
	assert_rows TileFlags, 256, 1

; For each length up to 7 and each angle, x and y in a nibble each.
Vectors:
	FOR LENGTH, 8
		FOR ANGLE, ANGLES
			DEF X = ROUND(LENGTH * COS(ANGLE * 1.0 / ANGLES)) / 1.0
			DEF Y = ROUND(LENGTH * SIN(ANGLE * 1.0 / ANGLES)) / 1.0
			db (X & $F) << 4 | (Y & $F)
		ENDR
	ENDR

; For each angle, the direction byte of a living tear at full speed.
TearDirections:
	FOR ANGLE, ANGLES
		DEF X = ROUND(3 * COS(ANGLE * 1.0 / ANGLES)) / 1.0
		DEF Y = ROUND(3 * SIN(ANGLE * 1.0 / ANGLES)) / 1.0
		db TEAR_DIRECTION_ALIVE_MASK | (X & 7) << TEAR_DIRECTION_X_SHIFT | (Y & 7)
	ENDR

; The middle of each cell.
CellMiddles:
	FOR CELL, ROOM_CELLS
		db ROOM_LEFT + CELL % ROOM_COLUMNS * CELL_SIZE + CELL_SIZE / 2
		db ROOM_TOP + CELL / ROOM_COLUMNS * CELL_SIZE + CELL_SIZE / 2
	ENDR

SECTION "Geometry", ROMX, BANK[RULES_BANK]

MACRO tile_address
	ld a, c
	sub 16
	and (ROOM_TILE_ROWS - 1) * 8
	add a
	ld l, a
	ld h, HIGH(wBackground) / 2
	add hl, hl
	ld a, b
	sub 8
	rrca
	rrca
	rrca
	and MAP_WIDTH - 1
	or l
	ld l, a
ENDM

; Out: hl = the tile of wBackground under the point. Destroys a.
TileAddress::
	tile_address
	ret

; Out: a = the flags of the tile under the point. Destroys hl.
TileFlagsAt::
	tile_address
	ld l, [hl]
	ld h, HIGH(TileFlags)
	ld a, [hl]
	ret

; Out: the point = the middle of cell a. Destroys a, hl.
CellMiddle::
	ld hl, CellMiddles
	call LookUpWord
	ld b, l
	ld c, h
	ret

; Out: a = the cell under the point, which must be on the floor. Destroys h.
CellAt::
	ld a, c
	sub ROOM_TOP
	and -CELL_SIZE
	ld h, a
	swap a
	srl h
	add h ; the row times 9
	ASSERT ROOM_COLUMNS == 9
	ld h, a
	ld a, b
	sub ROOM_LEFT
	swap a
	and $F
	add h
	ret

; Out: a = a speed of length d (up to 7) at angle a. Destroys hl.
Vector::
	and ANGLES - 1
	ld l, a
	ld a, d
	and 7
	swap a
	or l
	ld l, a
	ASSERT LOW(Vectors) == 0
	ld h, HIGH(Vectors)
	ld a, [hl]
	ret

; Out: a = the direction byte of a tear fired at angle a. Destroys hl.
TearDirection::
	and ANGLES - 1
	add LOW(TearDirections)
	ld l, a
	ld h, HIGH(TearDirections)
	ld a, [hl]
	ret

; Out: d, e = the middle of Isaac. Destroys a.
IsaacMiddle::
	ld a, [global_.isaac__x]
	add ISAAC_MIDDLE_X
	ld d, a
	ld a, [global_.isaac__y]
	add ISAAC_MIDDLE_Y
	ld e, a
	ret

; Out: d, e = how far the point is from the middle of Isaac along each axis. Destroys a, l.
GapToIsaac::
	call IsaacMiddle
	fall_into Gap

; Out: d, e = how far the point is from d, e along each axis; bit 1 of l set if d, e is to its left, bit 0 if above.
; Destroys a.
Gap::
	ld l, 0
	ld a, d
	sub b
	jr nc, .right
	cpl
	inc a
	ld l, 2
.right
	ld d, a
	ld a, e
	sub c
	jr nc, .below
	cpl
	inc a
	inc l
.below
	ld e, a
	ret

; Out: a = the angle from the point to Isaac. Destroys de, hl.
AngleToIsaac::
	call IsaacMiddle
	fall_into AngleTo

; Out: a = the angle from the point to d, e. Destroys de, hl.
AngleTo::
	call Gap
	ld a, d
	cp e
	jr nc, .shallow
	ld d, e
	ld e, a
	call .fromAxis
	cpl
	add QUARTER_TURN + 1
	jr .mirror
.shallow
	call .fromAxis
.mirror
	bit 1, l
	jr z, .notLeft
	cpl
	add HALF_TURN + 1
.notLeft
	bit 0, l
	ret z
	cpl
	inc a
	and ANGLES - 1
	ret

; The sixteenths of a turn in the slope e / d, which is at most 1. They change at about 3/16 and 3/4.
.fromAxis
	ld a, d
	srl a
	srl a
	ld h, a
	srl a
	srl a
	cpl
	inc a
	add h
	cp e
	ld a, 0
	ret nc
	ld a, d
	sub h
	cp e
	ld a, 1
	adc 0
	ret

; Out: a = a byte with only bit a (below 8) set. Destroys hl.
BitMask::
	ld hl, .masks
	jp LookUp
.masks
	db 1, 2, 4, 8, 16, 32, 64, 128
