; Isaac: walking and facing. Speeds are in quarter pixels a frame.

INCLUDE "include/game.inc"

DEF SKATES_SPEED EQU 2 ; what they add to his top speed
DEF SKATES_DIAGONAL EQU 1
DEF ACCELERATION EQU 3 ; enough to move a pixel in the first frame
DEF RESTING_SUB_PIXEL EQU 2

DEF GRACE_FRAMES EQU 3 ; for which a direction may trail A and still turn him
EXPORT GRACE_FRAMES
DEF STOPS_STRANDED EQU STOPS_MIST ; walls and doorways alone

; The part of him that tiles stop, from the corner of his picture. All four are inclusive.
DEF FEET_LEFT EQU 3
DEF FEET_RIGHT EQU 12
DEF FEET_TOP EQU 6
DEF FEET_BOTTOM EQU 15

SECTION "Isaac variables", HRAM

hOldX:: db ; where he was when this frame began
hOldY:: db
hStoppedBy: db ; the tile flag that stops him

SECTION "Isaac", ROMX, BANK[RULES_BANK]

; Stands him at the room's entry, facing side a. Destroys all.
PlaceIsaac::
	push af
	ld hl, wHero.sub_x
	ld a, RESTING_SUB_PIXEL
	ld [hl+], a
	ld [hl+], a
	ASSERT HERO_RELOAD == HERO_SUB_X + 2
	ld bc, HERO_SHELTERED - HERO_RELOAD
	call ClearBytes
	ld hl, wKnack
	ld c, SIZEOF_KNACK
	call ClearBytes
	ld [global_.isaac__speed], a
	ld a, [wRun.entry_x]
	ld [global_.isaac__x], a
	ld a, [wRun.entry_y]
	ld [global_.isaac__y], a
	pop af
	jp Face

MACRO count_down
	ld hl, \1
	ld a, [hl]
	and a
	jr z, :+
	dec [hl]
:
ENDM

; Once a frame. Destroys all.
UpdateIsaac::
	count_down global_.isaac__recover
	count_down wHero.blink
	count_down wHero.cheer
	ld a, [wRoom.stop]
	and a
	jr z, .moving
	ld a, [wHero.stagger]
	and a
	call z, Steer
	jr .moved
.moving
	count_down wHero.stagger
	and a
	call z, Steer
	call Walk
	call KeepDashing
.moved
	call Turn
	call FeelGround
	call GrantNewItems
	call Shoot
	call DropBomb
	; A and B go to the top two bits.
	ldh a, [hHeld]
	rra
	rl b
	rra
	rl b
	ld a, b
	rrca
	rrca
	ld hl, global_.isaac__tears
	xor [hl]
	and ISAAC_TEARS_A_PRESSED_MASK | ISAAC_TEARS_B_PRESSED_MASK
	xor [hl]
	ld [hl], a
	ret

; Faces the way last pressed, unless A is being held. If A went down alone, a direction just after it still counts.
Turn:
	ld hl, wKnack.grace
	ldh a, [hHeld]
	ld b, a
	rra
	jr nc, .free
	ld a, [global_.isaac__tears]
	and ISAAC_TEARS_A_PRESSED_MASK
	jr nz, .locked
	ld [hl], GRACE_FRAMES
	ldh a, [hPressed]
	and PAD_ARROWS
	jr z, .free
	ld [hl], 0
	jr .free
.locked
	ld a, [hl]
	and a
	ret z
	dec [hl]
	ldh a, [hPressed]
	and PAD_ARROWS
	ret z
	ld [hl], 0
	ld a, [wHero.facing]
	push af
	call .free
	pop bc
	ld a, [wHero.facing]
	cp b
	ret z
	jp RecallVolley
.free
	ldh a, [hPressed]
	and PAD_ARROWS
	jr z, .held
	ld b, a
.held
	ld a, [wHero.facing]
	ld hl, SideButtons
	call LookUp
	and b
	ret nz
	ld hl, SideButtons
	ld c, 0
.next
	ld a, [hl+]
	and b
	ld a, c
	jr nz, Face
	inc c
	bit 2, c
	jr z, .next
	ret

; Turns him, and his next tear, to side a. Destroys a, hl.
Face::
	ld [wHero.facing], a
	add a
	add a
	call TearDirection
	ld hl, global_.isaac__tears
	xor [hl]
	and ISAAC_TEARS_X_MASK | ISAAC_TEARS_Y_MASK
	xor [hl]
	ld [hl], a
	ret

SideButtons:
	db PAD_RIGHT, PAD_DOWN, PAD_LEFT, PAD_UP
	assert_rows SideButtons, SIDE_COUNT, 1

; Brings his speed towards what the pad asks for.
Steer:
	call TopSpeed
	has_item SKATES
	jr z, .onFoot
	add_to d, SKATES_SPEED
	add_to e, SKATES_DIAGONAL
.onFoot
	ldh a, [hHeld]
	ld b, a
	and PAD_LEFT | PAD_RIGHT
	jr z, .straight
	ld a, b
	and PAD_UP | PAD_DOWN
	jr z, .straight
	ld d, e
.straight
	ld hl, global_.isaac__speed
	ld a, [hl]
	swap a
	ld c, PAD_RIGHT
	ld e, PAD_LEFT
	call SteerAxis
	swap a
	push af
	ld a, [hl]
	ld c, PAD_DOWN
	ld e, PAD_UP
	call SteerAxis
	pop bc
	or b
	ld [hl], a
	ret

; In: a's low nibble = a speed, b = the pad, c and e = the buttons for forwards and backwards, d = top speed.
; Out: a = the new speed, as a nibble. Destroys c.
SteerAxis:
	and $F
	xor 8 ; biased by 8, so that it compares as unsigned
	push af
	ld a, b
	and c
	jr nz, .forwards
	ld a, b
	and e
	jr nz, .backwards
	pop af
	cp 8
	jr z, .done
	inc a
	jr c, .done
	sub 2
	jr .done
.forwards
	ld a, 8
	add d
	ld c, a
	pop af
	add ACCELERATION
	cp c
	jr c, .done
	ld a, c
	jr .done
.backwards
	ld a, 8
	sub d
	ld c, a
	pop af
	sub ACCELERATION
	jr c, .top
	cp c
	jr nc, .done
.top
	ld a, c
.done
	xor 8
	ret

; Moves him by his speed, a pixel at a time. Destroys all.
Walk::
	ld hl, global_.isaac__x
	ld a, [hl+]
	ldh [hOldX], a
	ld a, [hl]
	ldh [hOldY], a
	has_item PROPELLER
	ld a, STOPS_ISAAC
	jr z, .onFoot
	ld a, STOPS_PROPELLER
.onFoot
	ld e, a
	call Feet
	call TileFlagsAt
	and e
	jr z, .clear
	ld e, STOPS_STRANDED ; he was put in a rock, or lost the propeller over a pit, and may walk out
.clear
	ld a, e
	ldh [hStoppedBy], a
	ld a, [global_.isaac__speed]
	ld hl, wHero.sub_x
	ld e, SIDE_RIGHT
	call WalkAxis
	ld a, [global_.isaac__speed]
	swap a
	ld hl, wHero.sub_y
	ld e, SIDE_DOWN
	fall_into WalkAxis

; In: a's high nibble = a speed towards side e, hl = the sub-pixel of that axis.
WalkAxis:
	and $F0
	jr nz, .moving
	ld [hl], RESTING_SUB_PIXEL
	ret
.moving
	REPT 4
		sra a
	ENDR
	add [hl]
	ld d, a
	and 3
	ld [hl], a
	sra d
	sra d
	ret z
	bit 7, d
	jr z, .step
	xor a
	sub d
	ld d, a
	set 1, e ; the opposite side
.step
	push de
	call StepOrSlide
	pop de
	dec d
	jr nz, .step
	ret

; Moves him a pixel towards side e. If only one foot is stopped, he slides round the corner instead.
StepOrSlide:
	call Step
	ret z
	ld b, a
	or d
	ASSERT IS_LOCK == $80
	add a
	jp c, Unlock
	ldh a, [hHeld]
	ld c, PAD_UP | PAD_DOWN
	bit 0, e
	jr z, .sideways
	ld c, PAD_LEFT | PAD_RIGHT
.sideways
	and c
	ret nz ; he is already steering along the obstacle
	ld a, e
	cpl
	and 1
	ld e, a ; down for a level step, right for an upright one
	ld hl, hStoppedBy
	ld a, d
	and [hl]
	jr z, Step
	ld a, b
	and [hl]
	ret nz
	set 1, e
	fall_into Step

; Moves him a pixel towards side e, if both leading corners of his feet are free.
; Out: Z if he moved; else a and d = the tile flags at the upper or left corner, and at the other. Keeps e.
Step:
	ld a, e
	add a
	add e
	add a
	ld hl, Strides
	add_hl_a
	ld a, [global_.isaac__x]
	add [hl]
	ld b, a
	inc hl
	ld a, [global_.isaac__y]
	add [hl]
	ld c, a
	inc hl
	push hl
	call TileFlagsAt
	pop hl
	ld d, a
	ld a, [hl+]
	add b
	ld b, a
	ld a, [hl+]
	add c
	ld c, a
	push hl
	call TileFlagsAt
	pop hl
	ld b, a
	or d
	ld c, a
	ldh a, [hStoppedBy]
	and c
	ld a, b
	ret nz
	ld bc, global_.isaac__x
	REPT 2
		ld a, [bc]
		add [hl]
		ld [bc], a
		inc hl
		inc c
	ENDR
	xor a
	ret

; For each side: the lower or right corner to test, the way from it to the other, and the move.
Strides:
	db FEET_RIGHT + 1, FEET_BOTTOM, 0, FEET_TOP - FEET_BOTTOM, 1, 0
	db FEET_RIGHT, FEET_BOTTOM + 1, FEET_LEFT - FEET_RIGHT, 0, 0, 1
	db FEET_LEFT - 1, FEET_BOTTOM, 0, FEET_TOP - FEET_BOTTOM, -1, 0
	db FEET_RIGHT, FEET_TOP - 1, FEET_LEFT - FEET_RIGHT, 0, 0, -1
	assert_rows Strides, SIDE_COUNT, 6

; Out: the point = the middle of his feet. Destroys a.
Feet::
	ld a, [global_.isaac__x]
	add (FEET_LEFT + FEET_RIGHT + 1) / 2
	ld b, a
	ld a, [global_.isaac__y]
	add (FEET_TOP + FEET_BOTTOM + 1) / 2
	ld c, a
	ret
