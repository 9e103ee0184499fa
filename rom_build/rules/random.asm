; The random generator: a 16-bit Galois LFSR.

INCLUDE "include/game.inc"

DEF RANDOM_TAPS EQU $B400
DEF FLOOR_SPACING EQU $3D29

SECTION "Random", ROMX, BANK[RULES_BANK]

; Sets the register from the seed and the floor alone, so a seed's floors are the same however it is played.
; Destroys all.
SeedRandom::
	ld hl, wGame.seed
	ld a, [hl+]
	ld h, [hl]
	ld l, a
	ld a, [wGame.floor]
	ld bc, FLOOR_SPACING
	call AddTimes
	; An LFSR is linear, so near seeds would give like floors. Each round maps one to one, and carries mix it.
	ld b, 3
.scramble
	ld a, h
	xor l
	ld d, a
	ld e, h
	ld l, e
	ld h, d
	add hl, hl
	add hl, hl
	add hl, de
	dec b
	jr nz, .scramble
	ld a, h
	or l
	jr nz, .store
	dec hl ; the register would stay 0 for ever
.store
	ld a, l
	ld [wRun.rng], a
	ld a, h
	ld [wRun.rng + 1], a
	ret

; Steps the register eight times. Out: a = its low byte. Destroys hl.
Random::
	ld hl, wRun.rng + 1
	ld a, [hl-]
	ld l, [hl]
	REPT 8
		srl a
		rr l
		jr nc, :+
		xor HIGH(RANDOM_TAPS)
:
	ENDR
	ld [wRun.rng + 1], a
	ld a, l
	ld [wRun.rng], a
	ret

; Out: a = a random number below c (not 0). Destroys hl.
RandomBelow::
	call Random
	fall_into Remainder

; Out: a = a modulo c (not 0).
Remainder::
	sub c
	jr nc, Remainder
	add c
	ret
