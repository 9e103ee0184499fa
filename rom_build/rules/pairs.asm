; What the pairs of items do, where that is more than a line in another rule.

INCLUDE "include/game.inc"

DEF FROST_FRAMES EQU 28
DEF GEYSER_DMG EQU 8
EXPORT GEYSER_DMG
DEF PULL_SPEED EQU 7

SECTION "Pair rules", ROMX, BANK[RULES_BANK]

; Frost: freezes the current element, which a tear has just hit, unless it is a boss, aloft or frozen already.
; Destroys a, hl.
Freeze::
	has_pair FROST
	ret z
	point_at MIND, TRAITS
	bit MIND_TRAITS_BOSS_BIT, [hl]
	ret nz
	ASSERT MIND_HEIGHT == MIND_TRAITS - 1 && MIND_STUN == MIND_HEIGHT - 2 && MIND_TIMER == MIND_STUN - 2
	dec l
	ld a, [hl-]
	and a
	ret nz
	dec l
	ld a, [hl]
	cp STUN_FRAMES + FROST_FRAMES / 4
	ret nc
	ld [hl], STUN_FRAMES + FROST_FRAMES
	dec l
	dec l
	ld a, [hl]
	add FROST_FRAMES
	ret c
	ld [hl], a
	ret

; Geyser: an enemy that died at the point blows up, if no other blast is going on. Destroys a, hl.
Erupt::
	has_pair GEYSER
	ret z
	ld a, [wRoom.blast__timer]
	and a
	ret nz
	ld a, GEYSER_DMG
	jp StartBlast

; Lodestone, once a frame: turns one slot's coin, key or bomb towards Isaac, over everything. Destroys all.
PullPickup::
	has_pair LODESTONE
	ret z
	ld a, [wRoom.clock]
	and 15
	cp n_elements
	ret nc
	ld b, a
	ASSERT SIZEOF_ELEMENT == 7
	add a
	add a
	add a
	sub b
	add FIRST_ELEMENT
	ldh [hElement], a
	point_at MIND, KIND
	ld a, [hl]
	ASSERT KIND_KEY == KIND_COIN + 1 && KIND_BOMB == KIND_COIN + 2
	sub KIND_COIN
	cp 3
	ret nc
	point_at ELEMENT, HP
	ld a, [hl]
	and a
	ret z
	point_at MIND, TRAITS
	set MIND_TRAITS_FLIES_BIT, [hl]
	call Aim
	ld d, PULL_SPEED
	jp GoAt
