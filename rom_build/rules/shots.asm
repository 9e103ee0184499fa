; The enemies' tears. One in flight is never overwritten: an enemy holds its fire until enough of the ring is free.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"
INCLUDE "include/tears.inc"

DEF SHOT_REACH EQU 5 ; between the middles of a shot and Isaac, along each axis
DEF HOLD_FRAMES EQU 4

SECTION "Shots", ROMX, BANK[RULES_BANK]

; See the `await_shots` macro. Out: carry if fewer than a are free. Destroys a, de, hl.
AwaitShots::
	ld d, a
	ld e, n_ennemy_tears
	FOR INDEX, n_ennemy_tears
		ld a, [global_.ennemy_tears + INDEX * SIZEOF_TEAR + TEAR_DIRECTION]
		add a
		jr nc, :+
		dec e
:
	ENDR
	ld a, e
	cp d
	ret nc
	call RepeatStep
	ld a, HOLD_FRAMES
	call Wait
	scf
	ret

; Ends every one. Destroys a, hl.
ClearShots::
	xor a
	FOR INDEX, n_ennemy_tears
		ld hl, global_.ennemy_tears + INDEX * SIZEOF_TEAR + TEAR_DIRECTION
		res TEAR_DIRECTION_ALIVE_BIT, [hl]
		ld [wOrigins + INDEX * SIZEOF_ORIGIN + ORIGIN_FUSE], a
	ENDR
	ret

; Moves the ring's pointer on to a free tear. Out: hl = the pointer; carry if there is none. Destroys a.
FindFreeShot:
	push de
	ld de, global_.ennemy_tear_pointer
	ld a, [de]
	ld h, d
	ld d, n_ennemy_tears
.next
	cp n_ennemy_tears
	jr c, .inRange
	xor a
.inRange
	ld e, a
	add a
	add e
	add LOW(global_.ennemy_tears) + TEAR_DIRECTION
	ld l, a
	ld a, e
	bit TEAR_DIRECTION_ALIVE_BIT, [hl]
	jr z, .found
	inc a
	dec d
	jr nz, .next
	pop de
	scf
	ret
.found
	ld l, LOW(global_.ennemy_tear_pointer)
	ld [hl], a
	pop de
	ret

; The current element fires from the point at angle a, if a tear is free. Out: hl = its fuse. Keeps a; destroys e, hl.
FireShot::
	ld e, 0
	jr FireFastShot.fire

; FireShot, twice as fast.
FireFastShot::
	ld e, TEAR_DIRECTION_UPGRADED_MASK
.fire
	push af
	call TearDirection
	or e
	ld e, a
	call FindFreeShot
	jr c, .done
	call AddToRing
	push de
	ld e, l
	ld d, HIGH(wOrigins)
	point_at MIND, KIND
	ld a, [hl]
	ld [de], a
	inc e
	call Sheet
	inc l
	ASSERT ORIGIN_DMG == 1 && SHEET_DMG == 1
	ld a, [hl]
	ld h, d
	ld l, e
	ld [hl+], a
	ld [hl], 0
	pop de
	ld a, SFX_ENEMY_SHOOT
	call PlayEffect
.done
	pop af
	ret

; Once a frame. Destroys all.
UpdateEnemyTears::
	for_each_tear global_.ennemy_tears, FlyShot
	ret

; Adds an enemy tear's speed along \1 to [hl]. Half pixels round up on every other frame, which d's bit 0 tells.
MACRO move_shot
	tear_speed \1
	bit TEAR_DIRECTION_UPGRADED_BIT, e
	jr nz, :+
	add d
	sra a
:
	add [hl]
	ld [hl], a
	add TEAR_MIDDLE
ENDM

; Moves an enemy's tear, and ends it at Isaac or a tile.
FlyShot:
	ld h, HIGH(wOrigins)
	ASSERT ORIGIN_FUSE == TEAR_DIRECTION
	ld a, [hl]
	and a
	jr z, .flying
	dec [hl]
	ret
.flying
	ld h, HIGH(global_)
	ld a, [wRoom.clock]
	and 1
	ld d, a
	dec l
	move_shot Y
	ld c, a
	dec l
	move_shot X
	ld b, a
	ld e, l
	ld a, [global_.isaac__x]
	add ISAAC_MIDDLE_X + SHOT_REACH
	sub b
	cp 2 * SHOT_REACH + 1
	jr nc, .tiles
	ld a, [global_.isaac__y]
	add ISAAC_MIDDLE_Y + SHOT_REACH
	sub c
	cp 2 * SHOT_REACH + 1
	jr nc, .tiles
	push hl
	ld h, HIGH(wOrigins)
	ld e, [hl]
	inc l
	ld d, [hl]
	call HurtIsaac
	pop hl
	jr .end
.tiles
	call TileFlagsAt
	and STOPS_TEARS
	ret z
	ld l, e
.end
	inc l
	inc l
	ld h, HIGH(global_)
	res TEAR_DIRECTION_ALIVE_BIT, [hl]
	jp AddSplash
