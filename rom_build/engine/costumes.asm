; How each kind of element is drawn. Registers are used as in objects.asm.

INCLUDE "include/game.inc"

DEF SIZEOF_COSTUME EQU 5
DEF SHADOW_ALTITUDE EQU 12 ; from which a boss casts one

SECTION "Costume variables", HRAM

hMember: db ; the element being drawn
hLift: db ; its height above the floor
hFrame: db
hNextObject: db

SECTION "Element drawing", ROM0

; Draws the element whose hp is at de, by jumping to its costume's routine with its pose's frame in a.
DrawElement::
	ld a, l
	ldh [hNextObject], a
	ld a, e
	sub ELEMENT_HP
	ldh [hMember], a
	ld l, a
	ld h, d
	ld a, [hl+]
	ld b, a
	ld a, [hl+]
	ld c, a
	ld d, [hl]
	ld h, HIGH(wMinds)
	ASSERT MIND_POSE == ELEMENT_SPEED && MIND_STUN == 3 && MIND_HEIGHT == 5 && MIND_TRAITS == 6
	ld a, [hl+]
	ld e, a
	ld a, [hl+]
	inc l
	and a
	ld a, [hl+]
	ldh [hLift], a
	ld a, [hl]
	call nz, Stunned
	; a = traits. An animated element that is moving in its first pose shows its second half of the time.
	ld l, a
	bit MIND_TRAITS_ANIMATED_BIT, a
	jr z, .still
	and MIND_TRAITS_FLIES_MASK
	or d
	jr z, .still
	ld a, e
	and MIND_POSE_FRAME_MASK
	jr nz, .still
	ld a, [wRoom.clock]
	and 8
	jr z, .still
	inc e
.still
	ld d, e
	ld a, l
	and MIND_TRAITS_PALETTE_MASK
	cp MIND_TRAITS_PALETTE_MASK
	jr nz, .attributes
	ld a, PAL_FLASH
.attributes
	xor e
	and ~MIND_POSE_MIRRORED_MASK
	xor e
	ASSERT MIND_POSE_MIRRORED_MASK == OAM_XFLIP
	ld e, a
	ldh a, [hMember]
	ld l, a
	ld a, [hl]
	ASSERT MIND_KIND == 0 && SIZEOF_COSTUME == 5
	add a
	add a
	add [hl]
	ld l, a
	ld h, HIGH(Costumes)
	ld a, [hl+]
	add b
	ld b, a
	ld a, [hl+]
	add c
	ld c, a
	ld a, d
	and MIND_POSE_FRAME_MASK
	ldh [hFrame], a
	ld a, [hl+]
	ld d, a
	ld a, [hl+]
	ld h, [hl]
	ld l, a
	push hl
	ldh a, [hNextObject]
	ld l, a
	ld h, HIGH(wShadowOam)
	ldh a, [hFrame]
	ret

; An enemy that has been hit flashes; anything else bounces. In and out: a = the traits at hl. Keeps h.
Stunned:
	bit MIND_TRAITS_ENEMY_BIT, a
	jr z, .bounce
	or MIND_TRAITS_PALETTE_MASK
	ret
.bounce
	push af
	dec l
	dec l
	dec l
	ld a, [hl]
	cp 7
	jr c, .falling
	cpl
	add 14
.falling
	cpl
	inc a
	add c
	ld c, a
	pop af
	ret

DrawEnemy:
	cp MIND_POSE_FRAME_MASK
	jr nz, .solid
	ld a, [wRoom.clock]
	and 4
	rra
	add OBJ_PUFF
	ld d, a
	res MIND_POSE_MIRRORED_BIT, e
	jp PutMirrored
.solid
	add a
	add a
	add d
	ld d, a
	ldh a, [hLift]
	and a
	jp z, PutWide
	push bc
	call Lift
	call PutWide
	pop bc
	jp PutShadow

; One object, the left half of its picture, for a kind that comes in crowds and stays on the floor.
DrawSlimEnemy:
	cp MIND_POSE_FRAME_MASK
	jr z, DrawEnemy
	add a
	add a
	add d
	ld d, a
	add_to b, 4
	jp PutNarrow

; Raises c by a.
Lift:
	cpl
	inc a
	add c
	ld c, a
	ret

; Flashes faster as the fuse burns down.
DrawLitBomb:
	push hl
	ldh a, [hMember]
	add ELEMENT_STATE
	ld l, a
	ld h, HIGH(global_)
	ld l, [hl]
	ld a, [hl]
	pop hl
	cp FUSE_FRAMES * 2 / 3
	jr c, .slowly
	add a
	add a
.slowly
	and 8
	jp z, PutMirrored
	ld e, PAL_FLASH
	jp PutMirrored

DrawOtherItem:
	ld a, 1
	jr DrawItem.pedestal

DrawItem:
	xor a
.pedestal
	push bc
	push de
	call ItemLook
	ld a, [wRoom.clock]
	swap a
	and 1
	add 8
	call Lift
	call PutWide
	pop de
	pop bc
	jp PutMirrored

; DrawBoss shows the boss itself. These are the corners of where it will strike, or else its shadow while it is aloft.
DrawBossMarks:
	push bc
	push hl
	ldh a, [hMember]
	add ELEMENT_SHEET
	ld l, a
	ld h, HIGH(global_)
	ld l, [hl]
	call SizeOfSheet
	ld a, [hl+]
	ld b, a
	ld c, [hl]
	pop hl
	pop de ; d, e = its corner; b, c = its size
	ld a, [wDuel.marked]
	and a
	jr nz, .marked
	ldh a, [hLift]
	and a
	jr nz, .shadow
	ld a, [wDuel.altitude]
	sub SHADOW_ALTITUDE
	cp 128 - SHADOW_ALTITUDE
	ret nc
.shadow
	ld a, b
	srl a
	add d
	sub 8
	ld b, a
	ld a, c
	add e
	sub 20
	ld c, a
	jp PutShadow
.marked
	FOR CORNER, 4
		ld a, e
		IF CORNER & 2
			add c
			sub 7
		ELSE
			sub 9
		ENDC
		ld [hl+], a
		ld a, d
		IF CORNER & 1
			add b
			sub 8
		ENDC
		ld [hl+], a
		ld a, OBJ_MARK
		ld [hl+], a
		ld a, PAL_GOLD | CORNER * OAM_XFLIP
		ld [hl+], a
	ENDR
	ret

; Out: a = the palette of enemy a; 0 for a boss. Destroys hl.
EnemyPalette::
	ld hl, EnemyPalettes
	cp N_ENEMIES
	jp c, LookUp
	xor a
	ret

SECTION "Costumes", ROM0, ALIGN[8]

; How a kind is drawn: from its hit box's corner to its picture's, its first tile, and the routine.
MACRO costume ; kind, x, y, tile, routine
	ASSERT @ - Costumes == KIND_\1 * SIZEOF_COSTUME, "\1 is out of order"
	db \2, \3, \4
	dw \5
ENDM

MACRO enemy_costume
	costume \1, \2, \3, OBJ_ENEMIES + KIND_\1 * ENEMY_TILES, DrawEnemy
ENDM

Costumes:
	enemy_costume BEE, -3, -3
	enemy_costume SPIDER, -2, -3
	costume DRIP, -3, -5, OBJ_ENEMIES + KIND_DRIP * ENEMY_TILES, DrawSlimEnemy
	enemy_costume SHAMBLER, -2, -3
	enemy_costume BAT, -1, -3
	enemy_costume SPITTER, -2, -3
	enemy_costume SLIME, -2, -3
	enemy_costume BEETLE, -2, -3
	enemy_costume HOPPER, -2, -3
	enemy_costume CLAM, -2, -3
	enemy_costume WISP, -2, -3
	enemy_costume HIVE, -2, -3
	costume GLOOP, 0, 0, 0, DrawBossMarks
	costume QUEEN_BEE, 0, 0, 0, DrawBossMarks
	costume BORER, 0, 0, 0, DrawBossMarks
	costume WEAVER, 0, 0, 0, DrawBossMarks
	costume FURNACE, 0, 0, 0, DrawBossMarks
	costume BELLOWS, 0, 0, 0, DrawBossMarks
	costume ANVIL, 0, 0, 0, DrawBossMarks
	costume LIT_BOMB, -2, -4, OBJ_LIT_BOMB, DrawLitBomb
	costume HEART, 0, -3, OBJ_HEART, PutNarrow
	costume HALF_HEART, 0, -3, OBJ_HALF_HEART, PutNarrow
	costume COIN, 0, -3, OBJ_COIN, PutNarrow
	costume KEY, 0, -3, OBJ_KEY, PutNarrow
	costume BOMB, 0, -3, OBJ_BOMB, PutNarrow
	costume CHEST, -1, -3, OBJ_CHEST, PutMirrored
	costume ITEM, -2, -1, OBJ_PEDESTAL, DrawItem
	costume WARE_ITEM, -2, -1, OBJ_PEDESTAL, DrawItem
	costume WARE_HEART, 0, -3, OBJ_HEART, PutNarrow
	costume WARE_BOMB, 0, -3, OBJ_BOMB, PutNarrow
	costume WARE_KEY, 0, -3, OBJ_KEY, PutNarrow
	costume OTHER_ITEM, -2, -1, OBJ_PEDESTAL, DrawOtherItem
	costume DEAL, -2, -1, OBJ_PEDESTAL, DrawOtherItem
	assert_rows Costumes, KIND_COUNT, SIZEOF_COSTUME
