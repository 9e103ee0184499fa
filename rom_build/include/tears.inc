; What the two rings of tears share.

IF !DEF(TEARS_INC)
DEF TEARS_INC EQU 1

DEF TEAR_MIDDLE EQU 4

ASSERT TEAR_X == 0 && TEAR_Y == 1 && TEAR_DIRECTION == 2 && n_isaac_tears == n_ennemy_tears

; Out: a = the signed speed along X or Y of the direction byte e.
MACRO tear_speed
	ld a, e
	REPT TEAR_DIRECTION_\1_SHIFT
		rrca
	ENDR
	and 7
	xor 4
	sub 4
ENDM

; Calls \2 for each living tear of the ring \1, with hl at its direction and that byte in e.
MACRO for_each_tear
	FOR INDEX, n_isaac_tears
		ld hl, \1 + INDEX * SIZEOF_TEAR + TEAR_DIRECTION
		ld e, [hl]
		bit TEAR_DIRECTION_ALIVE_BIT, e
		call nz, \2
	ENDR
ENDM

ENDC
