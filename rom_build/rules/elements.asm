; Running the ten elements: their AI, movement, and touching Isaac.
;
; An element's mind and target share the low byte of its address.

INCLUDE "include/game.inc"

DEF DECISIONS_PER_FRAME EQU 2 ; further timers run out a frame later, which bounds a frame's work
DEF PUSH_ENDS EQU 3 ; the stun left when the knock-back stops
DEF ISAAC_REACH EQU 5 ; half the side of the square in which he touches things

ASSERT ELEMENT_X == 0 && ELEMENT_Y == 1 && ELEMENT_SPEED == 2 && ELEMENT_SHEET == 3 && ELEMENT_HP == 4

SECTION "Element variables", HRAM

hElement:: db ; the current element
hEnemies:: db ; counted so far in this frame
hDecisionsLeft: db
hPhase: db ; what is added to a speed, in 64ths of a pixel, before it is rounded down
hFlags: db ; of the current element's sheet
hWidth:: db
hHeight:: db
hSpeed: db
hTraits: db

; At the place of each element's sheet, the sheet that its mind was made for.
SECTION "Minded sheets", WRAM0, ALIGN[8, GLOBAL_ELEMENTS]

wMindedSheets:: ds n_elements * SIZEOF_ELEMENT

SECTION "Elements", ROMX, BANK[RULES_BANK]

; Frees every slot and forgets the sheets. Destroys all.
ClearElements::
	ld hl, wMinds
	ld bc, n_elements * SIZEOF_MIND
	call ClearBytes
	ldh [hEnemies], a
	ld hl, wMindedSheets
	ld c, n_elements * SIZEOF_ELEMENT
	ld a, NO_KIND
	call FillBytes
	call ClearTargets
	ld hl, global_.elements
	ld a, l
	ldh [hElement], a
	ld de, global_.states
.next
	xor a
	ld [de], a
	REPT ELEMENT_STATE
		ld [hl+], a
	ENDR
	ld a, e
	ld [hl+], a
	ld a, d
	ld [hl+], a
	inc e
	ld a, l
	cp ELEMENTS_END
	jr nz, .next
	jp ForgetSheets

; Calls hl with each living element as the current one. The routine passes de from call to call. Destroys all.
ForEachElement::
	ldh a, [hElement]
	push af
	ld a, FIRST_ELEMENT
.next
	ldh [hElement], a
	push af
	push hl
	add ELEMENT_HP
	ld c, a
	ld b, HIGH(global_)
	ld a, [bc]
	and a
	call nz, CallHl
	pop hl
	pop af
	add SIZEOF_ELEMENT
	cp ELEMENTS_END
	jr nz, .next
	pop af
	ldh [hElement], a
	ret

; Once a frame. Destroys all.
UpdateElements::
	call ClearTargets
	ldh [hEnemies], a
	call ChooseReach
	ld a, [wRoom.blast__timer] ; a blast's work takes the place of one decision
	cp 1
	ld a, DECISIONS_PER_FRAME - 1
	adc 0
	ldh [hDecisionsLeft], a
	; Rounding quarter pixels up in the order 0, 2, 1, 3 keeps movement even.
	ld a, [wRoom.clock]
	and 3
	ld hl, .phases
	call LookUp
	ldh [hPhase], a
	FOR ELEMENT, FIRST_ELEMENT, ELEMENTS_END, SIZEOF_ELEMENT
		ld hl, global_ + ELEMENT + ELEMENT_HP
		ld a, [hl]
		and a
		ld a, ELEMENT
		call nz, UpdateElement
	ENDR
	ret
.phases
	db 0 << 2, 2 << 2, 1 << 2, 3 << 2

; Runs element a, whose hp is at hl.
UpdateElement:
	ldh [hElement], a
	dec l
	ld a, [hl]
	ld h, HIGH(wMindedSheets)
	cp [hl]
	call nz, Adopt
	ld l, a
	ld h, HIGH(global_)
	ld a, [hl]
	ldh [hFlags], a
	and SHEET_SIZE_INDEX_MASK
	add a
	add LOW(SizeTable)
	ld e, a
	ld d, HIGH(SizeTable)
	ld a, [de]
	ldh [hWidth], a
	inc e
	ld a, [de]
	ldh [hHeight], a
	bit SHEET_SIZE_REACTS_TO_TOUCH_BIT, [hl]
	call z, Think
	call Move
	bit MIND_POSE_AWAY_BIT, e
	ret nz
	ldh a, [hFlags]
	and SHEET_SIZE_HURT_BY_TEARS_MASK
	call nz, SetTarget
	ld a, [global_.isaac__x]
	call OverlapsX
	ret nc
	ld a, [global_.isaac__y]
	call OverlapsY
	ret nc
	fall_into Touch

; The element at the point touches Isaac.
Touch:
	ldh a, [hFlags]
	ASSERT SHEET_SIZE_BLOCKS_BIT == 7
	add a
	call c, Block
	ldh a, [hFlags]
	and SHEET_SIZE_HURTS_MASK
	jr z, .harmless
	ldh a, [hTraits]
	ASSERT MIND_TRAITS_BOSS_BIT == 7
	add a
	jr nc, .noted
	ld a, 1
	ld [wDuel.caught], a
.noted
	ld a, [global_.isaac__recover]
	and a
	jr nz, .harmless
	call Middle
	point_at MIND, KIND
	ld e, [hl]
	call Sheet
	inc l
	ASSERT SHEET_DMG == 1
	ld d, [hl]
	call HurtIsaac
.harmless
	ldh a, [hFlags]
	and SHEET_SIZE_REACTS_TO_TOUCH_MASK
	ret z
	point_at MIND, STUN
	ld a, [hl]
	and a
	ret nz ; it is still in the air
	call Sheet
	jr CallFunction

; Gives the current element, which was written from outside the game, the mind that goes with its sheet a.
; That takes a decision; until one is free, its AI waits. In: hl = its entry in wMindedSheets. Keeps a.
Adopt:
	push af
	ld b, a
	ld de, hDecisionsLeft
	ld a, [de]
	sub 1
	jr c, .wait
	ld [de], a
	ld [hl], b
	call KindOfSheet
	jr c, .wait
	ld hl, hElement
	ld e, [hl]
	ld hl, hEnemies ; which Move is about to count it in
	ld b, [hl]
	call NewMind
	ld a, b
	ldh [hEnemies], a
	pop af
	ret
.wait
	ld a, 2
	call Wait
	pop af
	ret

; Counts down the element's timer, and calls the AI of the sheet at hl with Z set if it has run out.
Think:
	ldh a, [hElement]
	ld e, a
	inc e
	ASSERT MIND_TIMER == 1
	ld d, HIGH(wMinds)
	ld a, [de]
	sub 1
	jr c, .runOut
	jr nz, .store
	ldh a, [hDecisionsLeft]
	sub 1
	jr c, CallFunction
	ldh [hDecisionsLeft], a
.runOut
	xor a
.store
	ld [de], a
	fall_into CallFunction

; Calls the function of the sheet at hl. Keeps the flags for it.
CallFunction:
	inc hl
	inc hl
	ASSERT SHEET_FUNCTION == 2
	ld a, [hl+]
	ld h, [hl]
	ld l, a
	jp hl

; Out: carry if Isaac, with his picture's edge at a, overlaps the element at the point along \1. Destroys a, hl.
MACRO overlaps ; axis, register, size
	add ISAAC_MIDDLE_\1 + ISAAC_REACH - 1
	sub \2
	ld l, a
	ldh a, [\3]
	add 2 * ISAAC_REACH - 2
	cp l
	ccf
	ret
ENDM

OverlapsX:
	overlaps X, b, hWidth

OverlapsY:
	overlaps Y, c, hHeight

; Takes back the move that brought Isaac into the element at the point.
Block:
	ldh a, [hOldX]
	call OverlapsX
	jr c, .upright
	ldh a, [hOldX]
	ld [global_.isaac__x], a
	ret
.upright
	ldh a, [hOldY]
	call OverlapsY
	ret c
	ldh a, [hOldY]
	ld [global_.isaac__y], a
	ret

; Moves coordinate \1 by the speed in a's high nibble, or sets the bump bit in the pose e. \2 is the other coordinate.
MACRO move_along ; coordinate, other, size, other size, least, most, bump bit
	and $F0
	jr z, .done\@
	sra a
	bit MIND_POSE_DASHING_BIT, e
	jr nz, .dashing\@
	sra a
.dashing\@
	ld hl, hPhase
	add [hl]
	REPT 4
		sra a
	ENDR
	jr z, .done\@
	ld d, a
	add \1
	bit 7, d
	jr nz, .backwards\@
	ld l, LOW(\3)
	add [hl]
	dec a
	cp \6
	jr c, .inside\@
	jr .bump\@
.backwards\@
	cp \5
	jr c, .bump\@
.inside\@ ; a = the leading edge. Tiles matter only as it crosses into new ones.
	ld l, a
	sub d
	xor l
	and -8
	jr z, .free\@
	ldh a, [hTraits]
	and MIND_TRAITS_FLIES_MASK
	jr nz, .free\@
	push bc
	ld \1, l
	call TileFlagsAt
	ASSERT STOPS_WALKERS == 1
	rra
	jr c, .tested\@
	ldh a, [\4]
	dec a
	add \2
	ld \2, a
	call TileFlagsAt
	rra
.tested\@
	pop bc
	jr nc, .free\@
.bump\@
	set \7, e
	jr .done\@
.free\@
	ld a, d
	add \1
	ld \1, a
.done\@
ENDM

; Moves the element by its speed, or its knock-back, and counts it if it is an enemy.
; Out: the point = its corner, e = its pose.
Move:
	ASSERT MIND_POSE == ELEMENT_SPEED && MIND_STUN == 3 && MIND_PUSH == 4 && MIND_TRAITS == 6
	point_at ELEMENT, X
	ld a, [hl+]
	ld b, a
	ld a, [hl+]
	ld c, a
	ld d, [hl]
	ld h, HIGH(wMinds)
	ld a, [hl+]
	ld e, a
	ld a, [hl+]
	and a
	jr z, .steady
	dec l
	dec [hl]
	inc l
	cp PUSH_ENDS + 1
	jr c, .steady
	cp STUN_FRAMES + 1
	jr c, .pushed
	ld d, 0
	jr .steady
.pushed
	bit MIND_POSE_DASHING_BIT, e
	jr nz, .steady
	ld a, [hl]
	and a
	jr z, .steady
	ld d, a
.steady
	inc l
	inc l
	ld a, [hl]
	ldh [hTraits], a
	and MIND_TRAITS_ENEMY_MASK
	jr z, .counted
	ld hl, hEnemies
	inc [hl]
.counted
	ld a, d
	and a
	ret z
	ldh [hSpeed], a
	move_along b, c, hWidth, hHeight, ROOM_LEFT, ROOM_RIGHT, MIND_POSE_BUMPED_X_BIT
	ldh a, [hSpeed]
	swap a
	move_along c, b, hHeight, hWidth, ROOM_TOP, ROOM_BOTTOM, MIND_POSE_BUMPED_Y_BIT
	point_at ELEMENT, X
	ld a, b
	ld [hl+], a
	ld a, c
	ld [hl+], a
	ld h, HIGH(wMinds)
	ld [hl], e
	ret

; Out: hl = the current element's sheet.
Sheet::
	point_at ELEMENT, SHEET
	ld l, [hl]
	ret

; Out: the point = the middle of the current element. Destroys a, hl.
Middle::
	point_at ELEMENT, X
	ld a, [hl+]
	ld b, a
	ld a, [hl+]
	ld c, a
	inc l
	ld l, [hl]
	call SizeOfSheet
	ld a, [hl+]
	rra
	add b
	ld b, a
	ld a, [hl]
	srl a
	add c
	ld c, a
	ret

; Out: hl = the width and height of the sheet at hl; no carry. Destroys a.
SizeOfSheet::
	ld a, [hl]
	and SHEET_SIZE_INDEX_MASK
	add a
	add LOW(SizeTable)
	ld l, a
	ld h, HIGH(SizeTable)
	ret
