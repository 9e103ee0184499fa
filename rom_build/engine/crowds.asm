; Keeping each line to the objects that the PPU can show. Registers are used as in objects.asm.

INCLUDE "include/game.inc"

DEF OVERLAP EQU 7 ; pixels between two balls that still touch
DEF LAST_MERGING_LINE EQU 112 ; which leaves time for the sparks and the status bar
DEF MOST_MERGED EQU 32 ; objects, among which merging is still worth its time

SECTION "Crowd variables", HRAM

; The low bytes of the addresses of the objects of Isaac's tears.
hTearsStart:: db
hTearsEnd:: db
hRingStart:: db ; where the ring's own order begins, whichever tear leads this frame

SECTION "Crowds", ROM0

; Out: carry if fewer than two more objects may fit on the lines from c. Destroys a, e.
LinesAreFull::
	ld a, (OBJECTS_PER_LINE - 2) * OBJECT_SIZE
	cp l
	ret nc
	ret_if_late ; with carry
	ld e, OBJECTS_PER_LINE - 1
	fall_into CountNeighbours

; Out: carry if e of the objects before hl may share a line with a picture at c, or four lines lower. Destroys a, e.
CountNeighbours:
	push hl
.next
	ld a, l
	sub OBJECT_SIZE
	ccf
	jr nc, .counted
	ld l, a
	ld a, [hl]
	sub c
	add 15
	cp 2 * 15 + 4 + 1
	jr nc, .next
	dec e
	jr nz, .next
.counted
	pop hl
	ret

; On lines with too many objects, hides each of Isaac's tears that overlaps him or another that is shown.
; It goes back through the ring, so the same tear stands for its cluster in every frame. Keeps hl.
MergeTears::
	ld a, l
	sub (OBJECTS_PER_LINE + 1) * OBJECT_SIZE
	cp (MOST_MERGED - OBJECTS_PER_LINE) * OBJECT_SIZE
	ret nc
	ldh a, [hTearsEnd]
	ld b, a
	ldh a, [hTearsStart]
	sub b
	ret z
	ld b, a ; minus the bytes left
	ldh a, [hRingStart]
	ld d, a
.next
	ldh a, [rLY]
	sub LAST_MERGING_LINE + 1
	cp SCREEN_HEIGHT - (LAST_MERGING_LINE + 1)
	ret c
	ldh a, [hTearsStart]
	cp d
	ld a, d
	jr nz, .step
	ldh a, [hTearsEnd]
.step
	sub OBJECT_SIZE
	ld d, a
	push bc
	call TearOverlaps
	ld e, OBJECTS_PER_LINE + 1
	call c, CountNeighbours
	pop bc
	jr nc, .shown
	push hl
	ld l, d
	ld [hl], 0
	pop hl
.shown
	add_to b, OBJECT_SIZE
	jr nz, .next
	ret

; Out: carry if a is within OVERLAP of the register. Destroys a.
MACRO is_near
	sub \1
	add OVERLAP
	cp 2 * OVERLAP + 1
ENDM

; Out: the point = the corner of the tear whose object is at d; carry if it overlaps Isaac or another tear. Destroys a.
TearOverlaps:
	push hl
	ld l, d
	ld a, [hl+]
	ld c, a
	ld b, [hl]
	ld a, [global_.isaac__y]
	add 4
	is_near c
	jr nc, .tears
	ld a, [global_.isaac__x]
	add 4
	is_near b
	jr c, .done
.tears
	ldh a, [hTearsStart]
.next
	ld l, a
	cp d
	jr z, .apart
	ld a, [hl]
	is_near c
	jr nc, .apart
	inc l
	ld a, [hl-]
	is_near b
	jr c, .done
.apart
	add_to l, OBJECT_SIZE
	ldh a, [hTearsEnd]
	cp l
	ld a, l
	jr nz, .next
.done
	pop hl
	ret
