; Finding what a tear hits, and hurting and killing elements.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF HIT_STOP EQU 2 ; frames for which an element that is hit stands still
DEF KILL_STOP EQU 3 ; and for which a kill stops everything
DEF TEAR_REACH EQU 3
DEF STEAM_REACH EQU 9
DEF SALVAGE_KILLS EQU 8

; The box in which a tear's middle hits an element, gathered once a frame.
RSRESET
DEF TARGET_RIGHT RB
DEF TARGET_WIDTH RB ; 0 if tears pass it by
DEF TARGET_BOTTOM RB
DEF TARGET_HEIGHT RB
DEF TARGET_MIDDLE_X RB
DEF TARGET_MIDDLE_Y RB

SECTION "Targets", WRAM0, ALIGN[8, GLOBAL_ELEMENTS]

wTargets: ds n_elements * SIZEOF_ELEMENT

SECTION "Hit variables", HRAM

hGapX: db
hReach: db ; of a tear, less one
hSpan: db ; twice its reach
hStruck:: dw ; the slots that the tear in hand has pierced

SECTION "Hits", ROMX, BANK[RULES_BANK]

; Sets how near a tear must come in this frame. Destroys a.
ChooseReach::
	has_pair STEAM
	ld a, TEAR_REACH - 1
	jr z, .chosen
	ld a, STEAM_REACH - 1
.chosen
	ldh [hReach], a
	inc a
	add a
	ldh [hSpan], a
	ret

; Out: a = 0.
ClearTargets::
	xor a
	FOR SLOT, n_elements
		ld [wTargets + SLOT * SIZEOF_ELEMENT + TARGET_RIGHT], a
		ld [wTargets + SLOT * SIZEOF_ELEMENT + TARGET_WIDTH], a
	ENDR
	ret

; Lets tears hit the current element, whose corner is at the point and whose size is in hWidth and hHeight.
; Destroys a, de, hl.
SetTarget::
	ldh a, [hElement]
	ld l, a
	ld h, HIGH(wTargets)
	ldh a, [hWidth]
	ld d, a
	ldh a, [hReach]
	add d
	add b
	ld [hl+], a
	ldh a, [hSpan]
	add d
	ld [hl+], a
	ldh a, [hHeight]
	ld e, a
	ldh a, [hReach]
	add e
	add c
	ld [hl+], a
	ldh a, [hSpan]
	add e
	ld [hl+], a
	ld a, d
	rra
	add b
	ld [hl+], a
	ld a, e
	rra
	add c
	ld [hl], a
	ret

; Out: carry if a tear at the point hits an element that is not in hStruck; then a = that element, and h and l = its bit
; and its byte in a trail.
TargetAt::
	ld h, HIGH(wTargets)
	FOR SLOT, n_elements
		ld l, FIRST_ELEMENT + SLOT * SIZEOF_ELEMENT
		ld a, [hl+]
		sub b
		cp [hl]
		jr nc, :+
		inc l
		ld a, [hl+]
		sub c
		cp [hl]
		jr nc, :+
		ldh a, [hStruck + SLOT / 8]
		and 1 << (SLOT % 8)
		jr nz, :+
		ld a, FIRST_ELEMENT + SLOT * SIZEOF_ELEMENT
		ld hl, (1 << (SLOT % 8)) << 8 | (TRAIL_STRUCK + SLOT / 8)
		scf
		ret
:
	ENDR
	ret

; Out: carry if some target is less than a from the point, counting along the axes; d, e = the nearest one's middle.
; Destroys a, hl.
NearestTarget::
	ld d, a
	ld e, 0
	ld h, HIGH(wTargets)
	ld l, FIRST_ELEMENT + TARGET_WIDTH
.next
	ld a, [hl+]
	inc l
	inc l
	inc l
	and a
	jr z, .further
	dec l
	ld a, [hl+]
	sub b
	jr nc, .right
	cpl
.right
	cp d
	jr nc, .further
	ldh [hGapX], a
	ld a, [hl]
	sub c
	jr nc, .below
	cpl
.below
	push hl
	ld hl, hGapX
	add [hl]
	pop hl
	cp d
	jr nc, .further
	ld d, a
	ld e, l
.further
	ld a, l
	add SIZEOF_ELEMENT + TARGET_WIDTH - TARGET_MIDDLE_Y
	ld l, a
	cp ELEMENTS_END + TARGET_WIDTH
	jr nz, .next
	ld a, e
	and a
	ret z
	ld l, e
	ld a, [hl-]
	ld e, a
	ld d, [hl]
	scf
	ret

; Takes d from the current element's hp, and knocks it back at speed e. Destroys all.
HurtElement::
	point_at ELEMENT, HP
	ld a, [hl]
	sub d
	jr z, KillElement
	jr c, KillElement
	ld [hl-], a
	ld h, HIGH(wMinds)
	ASSERT MIND_STUN == ELEMENT_HP - 1
	ld a, [hl]
	cp STUN_FRAMES + HIT_STOP
	jr nc, .frozen
	ld a, STUN_FRAMES + HIT_STOP
.frozen
	ld [hl+], a
	ld [hl], e
	ld a, SFX_HIT
	call PlayEffect
	inc l
	inc l
	bit MIND_TRAITS_HEAVY_BIT, [hl]
	ret z
	dec l
	dec l
	ld [hl], 0
	ret

; Destroys all.
KillElement:
	ld a, SFX_KILL
	call PlayEffect
	call Middle
	call AddPuff
	ld a, KILL_STOP
	call StopFor
	call IsDuelling
	jp z, EndPhase
	call RemoveElement
	point_at MIND, KIND
	ld a, [hl]
	push af
	point_at MIND, TRAITS
	ld d, [hl]
	pop af
	bit MIND_TRAITS_ENEMY_BIT, d
	ret z
	cp KIND_SLIME
	call z, SplitSlime
	call Erupt
	fall_into CountKill

; Destroys a, b, hl.
CountKill::
	ld hl, wRun.kills
	inc [hl]
	ld a, [hl+]
	jr nz, .counted
	inc [hl]
.counted
	and SALVAGE_KILLS - 1
	ret nz
	has_item SALVAGE
	ret z
	ld a, 1
	call HealIsaac
	ret c
	ld a, SFX_HEART
	jp PlayEffect

; Stops everything for a frames. Isaac still heeds the buttons. Destroys hl.
StopFor::
	ld hl, wRoom.stop
	cp [hl]
	ret c
	ld [hl], a
	ret

; Frees the current element's slot. Destroys hl.
RemoveElement::
	point_at ELEMENT, HP
	ld [hl], 0
	ld h, HIGH(wTargets)
	REPT ELEMENT_HP - TARGET_WIDTH
		dec l
	ENDR
	ld [hl], 0
	ret
