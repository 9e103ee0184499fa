; Splashes, puffs of smoke and the blast: pictures that touch nothing. Registers are used as in objects.asm.

INCLUDE "include/game.inc"

DEF SPLASH_FRAMES EQU 5
DEF SPRAY_FRAMES EQU 5 ; before the splash of a hit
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

; Shows the spray and the splash of a hit at the point. Destroys a, hl.
AddSpray::
	call AddSplash
	ld [hl], SPRAY_FRAMES + SPLASH_FRAMES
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

; Ages the spark at de, whose timer is a. Out: carry if drawing it could make something flicker or late; else d = its
; timer and the point = the corner of a 16 by 16 picture about it.
AgeSpark:
	dec a
	ld [de], a
	ld a, CROWD_OF_OBJECTS * OBJECT_SIZE - 1
	cp l
	ret c
	push hl
	ld h, d
	ld l, e
	ld a, [hl+]
	ld d, a
	ld a, [hl+]
	sub 8
	ld b, a
	ld a, [hl]
	sub 8
	ld c, a
	pop hl
	jp LinesAreFull

DrawSplash:
	call AgeSpark
	ret c
	ld a, d
	cp SPLASH_FRAMES
	ld de, OBJ_SPRAY << 8 | PAL_BLUE
	jp nc, PutMirrored
	add_to b, 4
	add_to c, 4
	ld d, OBJ_SPLASH
	jp PutNarrow

DrawPuff:
	call AgeSpark
	ret c
	ld a, d
	cp PUFF_FRAMES / 2
	ld de, OBJ_PUFF << 8 | PAL_GREY
	jp nc, PutMirrored
	ld d, OBJ_SPRAY
	jp PutMirrored

; A jet of water under a cloud. Geysers come in crowds and cannot hurt Isaac, so it gives way as a spark does.
DrawGeyser::
	ld a, [wRoom.blast__timer]
	and a
	ret z
	ld a, [wRoom.blast__dmg]
	cp GEYSER_DMG
	ret nz
	ld a, l
	cp CROWD_OF_OBJECTS * OBJECT_SIZE
	ret nc
	ld a, [wRoom.blast__x]
	sub 8
	ld b, a
	ld a, [wRoom.blast__timer]
	ld c, a
	ld a, [wRoom.blast__y]
	add c
	sub BLAST_FRAMES + 14
	ld c, a
	push bc
	ld d, OBJ_PUFF
	call .row
	pop bc
	add_to c, 16
	ld d, OBJ_SPRAY
.row
	call LinesAreFull
	ret c
	ld e, PAL_BLUE
	jp PutMirrored

; Draws one quarter of a bomb's blast four ways round.
DrawBlast::
	ld a, [wRoom.blast__timer]
	and a
	ret z
	ld b, a
	ld a, [wRoom.blast__dmg]
	cp GEYSER_DMG
	ret z
	ld a, b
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
