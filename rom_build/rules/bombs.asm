; Bombs, and the one blast that can be going on at a time.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF BLAST_REACH EQU 26 ; to the middle of an element, along each axis
DEF BLAST_REACH_ISAAC EQU 20
DEF BLAST_DMG_ISAAC EQU 2
DEF KEG_DMG EQU 15
DEF BLAST_PUSH EQU 7
DEF BLAST_CELLS EQU 9

SECTION "Bombs", ROMX, BANK[RULES_BANK]

; Lights a bomb at Isaac's feet when B goes down. Destroys all.
DropBomb::
	ldh a, [hHeld]
	and PAD_B
	ret z
	ld a, [global_.isaac__tears]
	and ISAAC_TEARS_B_PRESSED_MASK
	ret nz
	call Dash
	ret c
	ld a, [global_.isaac__bombs]
	and a
	ret z
	call Feet
	ld a, KIND_LIT_BOMB
	call Spawn
	jp c, RefuseSpawn
	ld hl, global_.isaac__bombs
	dec [hl]
	ld a, SFX_FUSE
	jp PlayEffect

; The state counts the frames that the fuse has burnt. A bomb waits for an earlier blast to end.
BombAi::
	call State
	ld a, [hl]
	cp FUSE_FRAMES
	jr nc, .burnt
	inc [hl]
	ret
.burnt
	ld a, [wRoom.blast__timer]
	and a
	ret nz
	call Middle
	call Sheet
	inc l
	ASSERT SHEET_DMG == 1
	ld d, [hl]
	has_item POWDER_KEG
	ld a, d
	jr z, .plain
	add KEG_DMG
.plain
	call StartBlast
	jp RemoveElement

; Sets off a blast at the point, with damage a. One of no damage is only for show. Destroys a, hl.
StartBlast::
	ld hl, wRoom.blast
	ASSERT BLAST_X == 0 && BLAST_Y == 1 && BLAST_TIMER == 2 && BLAST_DMG == 3
	ld [hl], b
	inc hl
	ld [hl], c
	inc hl
	ld [hl], BLAST_FRAMES
	inc hl
	ld [hl], a
	call Rumble
	ld a, SFX_BLAST
	jp PlayEffect

; Out: the point = the middle of the blast. Destroys a.
BlastPoint:
	ld a, [wRoom.blast__x]
	ld b, a
	ld a, [wRoom.blast__y]
	ld c, a
	ret

; Once a frame. To spread its work, a blast reaches one slot a frame, then the walls, then one cell a frame.
; Destroys all.
UpdateBlast::
	ld hl, wRoom.blast__timer
	ld a, [hl]
	and a
	ret z
	dec [hl]
	ld a, [wRoom.blast__dmg]
	and a
	ret z
	call BlastPoint
	ld a, BLAST_FRAMES - 1
	sub [hl]
	jr z, BlastIsaac
	cp n_elements
	jr c, BlastElement
	sub n_elements
	jp z, BlastWalls
	dec a
	ASSERT BLAST_FRAMES == n_elements + 1 + BLAST_CELLS
	cp BLAST_CELLS
	ret nc
	ld hl, .cells
	call LookUpWord
	ld a, b
	add l
	ld b, a
	ld a, c
	add h
	ld c, a
	cp ROOM_TOP
	ret c
	cp ROOM_BOTTOM
	ret nc
	jp BreakCell
.cells
	db 0, -CELL_SIZE, 0, CELL_SIZE, -CELL_SIZE, 0, CELL_SIZE, 0, 0, 0
	db -CELL_SIZE, -CELL_SIZE, CELL_SIZE, CELL_SIZE, CELL_SIZE, -CELL_SIZE, -CELL_SIZE, CELL_SIZE
	assert_rows .cells, BLAST_CELLS, 2

; Out: no carry if both d and e are at most a.
IsWithin::
	cp d
	ret c
	cp e
	ret

; Hurts Isaac if he is near the point, then goes on to the first slot.
BlastIsaac:
	has_item POWDER_KEG
	jr nz, .spared
	call GapToIsaac
	ld a, BLAST_REACH_ISAAC
	call IsWithin
	ld de, BLAST_DMG_ISAAC << 8 | KIND_LIT_BOMB
	call nc, HurtIsaac
.spared
	xor a
	fall_into BlastElement

; Hurts the element in slot a if it is near.
BlastElement:
	ld hl, global_.elements
	ld bc, SIZEOF_ELEMENT
	call AddTimes
	ld a, l
	ldh [hElement], a
	point_at ELEMENT, HP
	ld a, [hl]
	and a
	ret z
	call Sheet
	bit SHEET_SIZE_HURT_BY_BOMBS_BIT, [hl]
	ret z
	point_at MIND, POSE
	bit MIND_POSE_AWAY_BIT, [hl]
	ret nz
	call Middle
	ld d, b
	ld e, c
	call BlastPoint
	push de
	call Gap
	ld a, BLAST_REACH
	call IsWithin
	pop de
	ret c
	call AngleTo
	ld d, BLAST_PUSH
	call Vector
	ld e, a
	ld a, [wRoom.blast__dmg]
	ld d, a
	jp HurtElement
