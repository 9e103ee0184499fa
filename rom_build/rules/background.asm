; The room's tiles in wBackground: painting them from a design, and breaking them.

INCLUDE "include/game.inc"

DEF CELLS_PER_FRAME EQU 21

SECTION "Background variables", HRAM

hShape:: db ; the chamber's, for its flips

SECTION "Background painting", ROMX, BANK[RULES_BANK]

; Paints the room that wDesign holds, without marking rows. Takes three frames; destroys all.
PaintRoom::
	call PaintWalls
	ld e, 0
.next
	call PaintDesignCell
	inc e
	ld a, e
	ld c, CELLS_PER_FRAME
	call Remainder
	and a
	call z, NextFrame
	ld a, e
	cp ROOM_CELLS
	jr nz, .next
	ret

; Destroys all.
PaintWalls::
	ld hl, wBackground
	ld bc, TILE_CORNER << 8 | TILE_WALL
	call .across
	ld b, ROOM_TILE_ROWS - 2
	ld c, TILE_WALL + 4
.down
	ld de, MAP_WIDTH - (ROOM_TILE_COLUMNS - 1)
	add hl, de
	ld [hl], c
	ld e, ROOM_TILE_COLUMNS - 1
	add hl, de
	ld a, c
	add 2
	ld [hl], a
	ld a, c
	xor 1
	ld c, a
	dec b
	jr nz, .down
	ld hl, wBackground + (ROOM_TILE_ROWS - 1) * MAP_WIDTH
	ld bc, (TILE_CORNER + 2) << 8 | TILE_WALL + 2
.across
	ld a, b
	ld [hl+], a
	ld a, c
	ld e, ROOM_TILE_COLUMNS - 2
.along
	ld [hl+], a
	xor 1
	dec e
	jr nz, .along
	inc b
	ld [hl], b
	ret

; Paints cell e as the design has it, unless it has been broken. Keeps e.
PaintDesignCell:
	push de
	ld a, e
	call BrokenBit
	and [hl]
	ld a, CELL_FLOOR
	jr nz, .paint
	ld a, e
	call DesignPoint ; a flip is its own inverse
	call CellAt
	ld hl, wDesign.cells
	call LookUp
.paint
	ld hl, CellTiles
	call LookUp
	ld d, a
	ld a, e
	call PaintCell
	pop de
	ret

CellTiles:
	db TILE_FLOOR, TILE_ROCK, TILE_PIT, TILE_SPIKES, TILE_BLOCK, TILE_POT
	assert_rows CellTiles, CELL_COUNT, 1

; Out: the point = the middle of the design's cell a, as this room is flipped. Destroys a, hl.
DesignPoint::
	call CellMiddle
	ld hl, hShape
	bit CHAMBER_SHAPE_FLIP_X_BIT, [hl]
	jr z, .keepX
	ld a, 2 * ROOM_MIDDLE_X
	sub b
	ld b, a
.keepX
	bit CHAMBER_SHAPE_FLIP_Y_BIT, [hl]
	ret z
	ld a, 2 * ROOM_MIDDLE_Y
	sub c
	ld c, a
	ret

; Out: hl and the mask a = the bit that remembers cell a as broken. Destroys bc.
BrokenBit:
	push af
	call ThisChamber
	pop bc
	ld a, b
	rra
	rra
	rra
	and 7
	add CHAMBER_BROKEN
	add_hl_a
	ld a, b
	and 7
	push hl
	call BitMask
	pop hl
	ret

; Paints cell a with the four tiles from d. Floor takes the pattern of its place, and a pit joins one above it.
; Out: c = its top edge. Destroys all.
PaintCell:
	ld e, a
	call CellMiddle
	ld a, d
	ASSERT TILE_FLOOR == 0
	and a
	call z, FloorTiles
	ld a, b
	sub CELL_SIZE / 2
	ld b, a
	ld a, c
	sub CELL_SIZE / 2
	ld c, a
	call TileAddress
	ld a, d
	cp TILE_PIT
	jr nz, .write
	push hl
	ld de, -MAP_WIDTH
	add hl, de
	ld a, [hl]
	pop hl
	sub TILE_PIT
	cp TILE_POT - TILE_PIT
	ld a, TILE_PIT
	jr nc, .write
	ld a, TILE_DEEP_PIT
.write
	ld [hl+], a
	inc a
	ld [hl], a
	inc a
	ld de, MAP_WIDTH - 1
	add hl, de
	ld [hl+], a
	inc a
	ld [hl], a
	ret

; Out: d = the floor that belongs under cell e of this room. Destroys a, hl.
FloorTiles:
	ld d, TILE_STAGE
	call ThisSite
	cp PLACE_BOSS
	ret z
	ld a, [wRun.room]
	ld d, a
	swap a
	add d
	add e
	and 63
	ld hl, FloorPattern
	call LookUp
	ld d, a
	ret

FloorPattern:
	FOR CELL, 64
		db TILE_FLOOR + 4 * (CELL * CELL * 7 % 23 % 5 == 1) + 8 * (CELL == 5 || CELL == 46)
	ENDR

; Paints the cell under the point with the four tiles from d, and shows it. Destroys all.
ChangeCell::
	call CellAt
	call PaintCell
	call MarkRowAt
	inc a
	jp MarkRow

; Shows the row whose top edge is at y = c. Out: a = that row. Destroys hl.
MarkRowAt::
	ld a, c
	sub 16
	rrca
	rrca
	rrca
	jp MarkRow

; Turns a rock or pot under the point into floor for good. Either may leave a pickup. Destroys all.
BreakCell::
	call TileAddress
	ld a, [hl]
	sub TILE_POT
	cp TILE_BLOCK - TILE_POT
	ret nc
	push af
	call CellAt
	push af
	call BrokenBit
	or [hl]
	ld [hl], a
	pop af
	call CellMiddle
	push bc
	ld d, TILE_FLOOR
	call ChangeCell
	pop bc
	call AddPuff
	pop af
	cp TILE_ROCK - TILE_POT
	ld d, 256 * 3 / 8
	jr c, .draw
	ld d, 256 / 8
.draw
	call Random
	cp d
	ret nc
	jp SpawnSmallChange
