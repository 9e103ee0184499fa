; Firing Isaac's tears. Each takes the next place in the ring, which is that of the oldest.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF RELOAD_FRAMES EQU 18
DEF MAINSPRING_RELOAD_FRAMES EQU 11
DEF SPRINKLER_DELAY EQU 5

SECTION "Shooting variables", HRAM

hMore: db ; the last byte of the trail of a tear being fired

SECTION "Shooting", ROMX, BANK[RULES_BANK]

; Fires while A is held, as often as he can reload. Destroys all.
Shoot::
	ld a, [wKnack.burst]
	and a
	call nz, Burst
	ld hl, global_.isaac__range
	bit ISAAC_RANGE_SHOT_BIT, [hl]
	res ISAAC_RANGE_SHOT_BIT, [hl]
	call nz, StartReloading
	ld hl, wHero.reload
	ld a, [hl]
	and a
	jr z, .loaded
	dec [hl]
	ret nz
.loaded
	call PullTrigger
	ret nc
	ld hl, global_.isaac__range
	set ISAAC_RANGE_SHOT_BIT, [hl]
	ld a, [global_.issac_tear_pointer]
	cp n_isaac_tears
	jr c, .inRange
	xor a
.inRange
	ld [wKnack.volley], a
	ld a, SFX_SHOOT
	call PlayEffect
	ld a, [global_.isaac__tears]
	and ISAAC_TEARS_X_MASK | ISAAC_TEARS_Y_MASK
	or TEAR_DIRECTION_ALIVE_MASK
	ld e, a
	ld a, d
	ASSERT TRAIL_MORE_POWER_SHIFT == 2
	add a
	add a
	ldh [hMore], a
	jr nz, .big
	has_pair SNOWBALL ; which starts small
	jr nz, .plain
	has_item KETTLE
	jr z, .plain
.big
	set TEAR_DIRECTION_UPGRADED_BIT, e
.plain
	call Feet
	dec c
	call FireTear
	ld hl, hMore
	set TRAIL_MORE_BRIEF_BIT, [hl]
	has_item SPRINKLER
	call nz, Sprinkle
	has_item TAILPIPE
	ret z
	call ReverseX
	call ReverseY
	has_pair SLICK
	jr z, FireTear
	ld a, [global_.isaac__speed]
	and a
	jr z, FireTear
	ld e, TEAR_DIRECTION_ALIVE_MASK | TEAR_DIRECTION_UPGRADED_MASK ; it lies where it falls, at double power
	ld a, 1 << TRAIL_MORE_POWER_SHIFT
	ldh [hMore], a
	fall_into FireTear

; Fires Isaac's next tear from the point, with direction byte e. Destroys a, hl.
FireTear:
	ld hl, global_.issac_tear_pointer
	call AddToRing
	ld h, HIGH(wTrails)
	xor a
	ld [hl+], a
	ld [hl+], a
	ldh a, [hMore]
	ld [hl], a
	ret

; Fires a tear to each side of direction e. Destroys a, d, hl.
Sprinkle:
	push de
	ld a, e
	and TEAR_DIRECTION_X_MASK
	ld d, 1
	jr nz, .fire
	ld d, 1 << TEAR_DIRECTION_X_SHIFT
.fire
	ld a, e
	or d
	ld e, a
	call FireTear
	ld a, d ; times 7 turns that 1 into -1
	add a
	add a
	add a
	sub d
	or e
	ld e, a
	call FireTear
	pop de
	ret

StartReloading:
	ld b, RELOAD_FRAMES
	has_item MAINSPRING
	jr z, .wound
	ld b, MAINSPRING_RELOAD_FRAMES
.wound
	has_item SPRINKLER
	ld a, b
	jr z, .store
	add SPRINKLER_DELAY
.store
	ld [wHero.reload], a
	ret

; Downpour: fires all round.
Burst:
	xor a
	ld [wKnack.burst], a
	ld [wKnack.grace], a
	ld d, a
	ld a, TRAIL_MORE_BRIEF_MASK
	ldh [hMore], a
	call Feet
.next
	ld a, d
	call TearDirection
	ld e, a
	call FireTear
	inc d
	inc d
	bit 4, d
	jr z, .next
	ret

; Takes back tears fired within the last few frames, so that he fires again at once, the way he has now turned.
; Destroys a, b, hl.
RecallVolley::
	ld a, [wRun.character]
	cp CHARACTER_OTTO
	ret z ; he has not fired yet
	ld a, [wKnack.volley]
	ld b, a
	add a
	add b
	add LOW(wTrails)
	ld l, a
	ld h, HIGH(wTrails)
	ld a, [hl]
	dec a
	cp GRACE_FRAMES
	ret nc ; they are older, or have landed
.next
	ld a, b
	add a
	add b
	add LOW(wTrails)
	call RemoveTear
	inc b
	ld a, b
	sub n_isaac_tears
	jr c, .wrapped
	ld b, a
.wrapped
	ld a, [global_.issac_tear_pointer]
	cp n_isaac_tears
	jr nc, .recalled
	cp b
	jr nz, .next
.recalled
	ld a, [wKnack.volley]
	ld [global_.issac_tear_pointer], a
	xor a
	ld [wHero.reload], a
	ld hl, global_.isaac__range
	res ISAAC_RANGE_SHOT_BIT, [hl]
	ret
