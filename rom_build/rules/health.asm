; Isaac's health: spikes, being hurt and being healed.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF RECOVER_FRAMES EQU 70
DEF HURT_STOP EQU 5
DEF STAGGER_FRAMES EQU 7
DEF KNOCK_BACK_SPEED EQU 7
DEF SPIKES_DMG EQU 1

SECTION "Health", ROMX, BANK[RULES_BANK]

; Once a frame. Destroys all.
FeelGround::
	has_item PROPELLER
	ret nz
	call Feet
	call TileFlagsAt
	and IS_SPIKES
	ret z
	call CellAt
	call CellMiddle
	ld de, SPIKES_DMG << 8 | NO_KIND
	fall_into HurtIsaac

; Takes d half hearts, unless he is recovering, and knocks him away from the point. e = the kind to blame.
; Destroys a, de, hl.
HurtIsaac::
	ld a, d
	and a
	ret z
	ld hl, global_.isaac__recover
	ld a, [hl]
	and a
	ret nz
	ld a, [wRoom.ending]
	and a
	ret nz
	ld [hl], RECOVER_FRAMES
	has_pair DOWNPOUR
	jr z, .dry
	ld a, 1
	ld [wKnack.burst], a
.dry
	ld a, HURT_STOP
	call StopFor
	xor a
	ld hl, wHero.sheltered
	cp [hl]
	jr z, .exposed
	ld [hl], a
	ld a, SFX_SHIELD
	jr .knockBack
.exposed
	ld hl, global_.isaac__hp
	ld a, [hl]
	sub d
	jr nc, .lives
	xor a
.lives
	ld [hl], a
	ld a, e
	ld [wRun.killer], a
	ld a, RECOVER_FRAMES
	ld [wHero.blink], a
	ld a, 1
	ld [wRoom.hurt], a
	ld a, 6 + HURT_STOP
	ld [wRoom.shake], a
	ld a, SFX_HURT
.knockBack
	call PlayEffect
	ld a, STAGGER_FRAMES
	ld [wHero.stagger], a
	call AngleToIsaac
	ld d, KNOCK_BACK_SPEED
	call Vector
	ld [global_.isaac__speed], a
	ret

; Gives him a half hearts, up to his most. Out: carry if he needed none. Destroys a, b, hl.
HealIsaac::
	ld b, a
	ld hl, wRun.max_hp
	ld a, [global_.isaac__hp]
	cp [hl]
	ccf
	ret c
	add b
	cp [hl]
	jr c, .store
	ld a, [hl]
.store
	ld [global_.isaac__hp], a
	and a
	ret

; Gives him one more heart, full. Destroys a, b, hl.
GainHeart::
	ld a, CAPTION_HEART
	call ShowCaption
	ld hl, wRun.max_hp
	ld a, [hl]
	cp MAX_HP
	jr nc, .heal
	inc [hl]
	inc [hl]
.heal
	ld a, 2
	jr HealIsaac
