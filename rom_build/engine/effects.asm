; Splashes, puffs of smoke and the blast: pictures that touch nothing. Registers are used as in objects.asm.

INCLUDE "include/game.inc"

DEF SPLASH_FRAMES EQU 6
DEF PUFF_FRAMES EQU 16

RSRESET
DEF SPARK_TIMER RB
DEF SPARK_X RB
DEF SPARK_Y RB
DEF SIZEOF_SPARK RB 0
DEF SPARKS_PER_RING EQU 3

SECTION "Sparks", WRAM0, ALIGN[5]

; Two rings, each after the offset of its next spark.
wSplashes: ds 1 + SPARKS_PER_RING * SIZEOF_SPARK
wPuffs: ds 1 + SPARKS_PER_RING * SIZEOF_SPARK
wSparksEnd:

SECTION "Effect drawing", ROM0

; Destroys a, bc, hl.
ClearSparks::
	ld hl, wSplashes
	ld bc, wSparksEnd - wSplashes
	call ClearBytes
	jp ResetTurns

; Shows a puff of smoke at the point. Destroys a, hl.
AddPuff::
	ld hl, wPuffs
	call NextSpark
	ld [hl], PUFF_FRAMES
	ret

; Shows a splash at the point. Destroys a, hl.
AddSplash::
	ld hl, wSplashes
	call NextSpark
	ld [hl], SPLASH_FRAMES
	ret

; Moves the oldest spark of the ring at hl to the point. Out: hl = its timer.
NextSpark:
	ld a, [hl]
	sub SIZEOF_SPARK
	jr nc, .wrapped
	ld a, (SPARKS_PER_RING - 1) * SIZEOF_SPARK
.wrapped
	ld [hl+], a
	add l
	add SPARK_Y
	ld l, a
	ld a, c
	ld [hl-], a
	ld a, b
	ld [hl-], a
	ret

; Draws the sparks, if there are objects to spare, and ages them.
DrawSparks::
	ret_if_late
	FOR SPARK, SPARKS_PER_RING
		ld de, wPuffs + 1 + SPARK * SIZEOF_SPARK
		ld a, [de]
		and a
		call nz, DrawPuff
		ld e, LOW(wSplashes + 1 + SPARK * SIZEOF_SPARK)
		ld d, HIGH(wSplashes)
		ld a, [de]
		and a
		call nz, DrawSplash
	ENDR
	ret

; Ages the spark at de, whose timer is a, and loads b and c with its middle less \1. Returns if OAM is full.
MACRO age_spark
	dec a
	ld [de], a
	ld a, l
	cp OAM_SIZE
	ret nc
	inc e
	ld a, [de]
	sub \1
	ld b, a
	inc e
	ld a, [de]
	sub \1
	ld c, a
ENDM

DrawSplash:
	age_spark 4
	ld de, OBJ_SPLASH << 8 | PAL_BLUE
	jp PutNarrow

DrawPuff:
	age_spark 8
	dec e
	dec e
	ld a, [de]
	cp PUFF_FRAMES / 2
	ld de, OBJ_PUFF << 8 | PAL_GREY
	jp nc, PutWide
	ld d, OBJ_PUFF + 4
	jp PutWide

; Draws one quarter four ways round.
DrawBlast::
	ld a, [wRoom.blast__timer]
	and a
	ret z
	ld de, OBJ_BLAST << 8 | PAL_GOLD
	cp BLAST_FRAMES / 2
	jr nc, .half
	ld d, OBJ_BLAST + 4
.half
	ld a, [wRoom.blast__y]
	sub 16
	call .row
	ld e, PAL_GOLD | OAM_YFLIP
	ld a, [wRoom.blast__y]
.row
	ld c, a
	ld a, [wRoom.blast__x]
	sub 16
	ld b, a
	push de
	call PutWide
	pop de
	add_to b, 8
	push de
	set MIND_POSE_MIRRORED_BIT, e
	call PutWide
	pop de
	ret
