; Drawing Isaac, the elements and the tears into wShadowOam.
;
; The PPU shows the first 40 objects, and the first ten on each line. Isaac always comes first. In a crowd, the three
; groups after him take turns to be next, and so do the members of each, so everything leads once in 30 frames.
; A frame that runs out of time ends its objects early, as if OAM were full.
; While drawing, hl is the next free object, b and c are x and y, d is a tile and e its attributes.

INCLUDE "include/game.inc"

DEF ISAAC_OBJECTS EQU 4 ; at most
DEF GROUPS EQU 3
DEF MEMBER_STEP EQU 3 ; but 1 in every third frame, so that each group's lead moves on by 7 between its turns
DEF HURT_POSE_FRAMES EQU 56 ; the blink left when he stops wincing

SECTION "Object variables", HRAM

hObjectsEnd: db ; where the last frame's objects ended
hFirstGroup: db
hFirstMember: db
hSmallTile: db ; of the ring being drawn
hBigTile: db

SECTION "Objects", ROM0

MACRO put_object
	ld a, c
	ld [hl+], a
	ld a, b
	ld [hl+], a
	ld a, d
	ld [hl+], a
	ld a, e
	ld [hl+], a
ENDM

; Destroys a.
ResetTurns::
	ld a, ISAAC_OBJECTS * OBJECT_SIZE ; as a slide may leave them
	ldh [hObjectsEnd], a
	xor a
	ldh [hFirstGroup], a
	ldh [hFirstMember], a
	ret

; Destroys all.
DrawIsaacAlone::
	call HideObjects
	jp DrawIsaac

; Destroys all.
DrawObjects::
	call DrawBoss
	ldh a, [hObjectsEnd]
	cp OBJECTS_PER_LINE * OBJECT_SIZE + 1
	call nc, TakeTurns
	call DrawIsaac
	call DrawBlast
	ldh a, [hFirstGroup]
	and a
	jr z, .shotsFirst
	dec a
	jr z, .elementsFirst
	call DrawIsaacTears
	call DrawEnemyTears
	call DrawElements
	jr .drawn
.elementsFirst
	call DrawElements
	call DrawIsaacTears
	call DrawEnemyTears
	jr .drawn
.shotsFirst
	call DrawEnemyTears
	call DrawElements
	call DrawIsaacTears
.drawn
	call MergeTears
	call DrawGeyser
	call DrawSparks
	ldh a, [hObjectsEnd]
	ld c, a
	ld a, l
	ldh [hObjectsEnd], a
	ld b, 0
.hide ; what is left of the last frame's
	cp c
	ret nc
	ld [hl], b
	add OBJECT_SIZE
	ld l, a
	jr .hide

TakeTurns:
	ldh a, [hFirstGroup]
	ld b, MEMBER_STEP
	sub 1
	jr nc, .group
	ld a, GROUPS - 1
	ld b, 1
.group
	ldh [hFirstGroup], a
	ldh a, [hFirstMember]
	sub b
	jr nc, .member
	add n_elements
	ASSERT n_elements == n_isaac_tears && n_elements == n_ennemy_tears
.member
	ldh [hFirstMember], a
	ret

; Starts at the first object.
DrawIsaac:
	ld hl, global_.isaac__x
	ld a, [hl+]
	ld b, a
	ld c, [hl]
	ld hl, wShadowOam
	has_item PROPELLER
	jr z, .onFoot
	dec c
	dec c
.onFoot
	call IsaacPose
	push hl
	ld a, [wRun.character]
	ld hl, HeroPalettes
	call LookUp
	pop hl
	ASSERT PAL_SKIN == 0
	or e
	ld e, a
	ld a, [wKnack.charge]
	cp FULL_CHARGE
	ld a, [wHero.blink]
	jr c, .blink
	ld a, [wRoom.clock]
.blink
	and 4
	jr z, .draw
	ld a, e
	or PAL_FLASH
	ld e, a
.draw
	push bc
	call PutWide
	pop bc
	add_to c, -16
	ld a, [wHero.cheer]
	and a
	jr z, .hat
	ld a, [wRoom.took_other]
	call ItemLook
	jp PutWide
.hat ; one object, clear of his own lines
	add_to b, 4
	ld de, OBJ_UMBRELLA << 8 | PAL_PURPLE
	ld a, [wHero.sheltered]
	and a
	jp nz, PutNarrow
	has_item PROPELLER
	ret z
	ld de, OBJ_PROPELLER << 8 | PAL_GREY
	ld a, [wRoom.clock]
	and 4
	jp z, PutNarrow
	ld e, PAL_GREY | OAM_XFLIP
	jp PutNarrow

; Out: d, e = how Isaac looks.
IsaacPose:
	ld de, OBJ_ISAAC_HURT << 8 | PAL_SKIN
	ld a, [wHero.stagger]
	and a
	ret nz
	ld a, [wHero.blink]
	cp HURT_POSE_FRAMES
	ret nc
	ld d, OBJ_ISAAC_CHEER
	ld a, [wHero.cheer]
	and a
	ret nz
	ld a, [wHero.facing]
	ASSERT SIDE_RIGHT == 0 && SIDE_DOWN == 1 && SIDE_LEFT == 2 && SIDE_UP == 3
	rra
	jr c, .upright
	ld d, OBJ_ISAAC_SIDE
	rra
	jr nc, .stride
	ld e, PAL_SKIN | OAM_XFLIP
	jr .stride
.upright
	ld d, OBJ_ISAAC_DOWN
	rra
	jr nc, .stride
	ld d, OBJ_ISAAC_UP
.stride
	ld a, [global_.isaac__speed]
	and a
	ret z
	ld a, [wRoom.clock]
	and 8
	ret nz
	add_to d, 4
	cp OBJ_ISAAC_SIDE
	ret nc
	ld a, [wRoom.clock]
	and 16
	ret z
	ld e, PAL_SKIN | OAM_XFLIP ; the other foot
	ret

; Out: d, e = how the room's item looks if a is 0, or the other if a is 1. Destroys a.
ItemLook::
	push hl
	ld d, OBJ_ITEM
	ld hl, wRoom.item
	and a
	jr z, .chosen
	ld d, OBJ_OTHER_ITEM
	ld hl, wRoom.other
.chosen
	ld a, [hl]
	ld hl, ItemPalettes
	call LookUp
	ld e, a
	pop hl
	ret

; Draws the ring \1 with attributes \2. Its tears have hSmallTile, or hBigTile if upgraded.
; If there is a \3, it gets the object at which the ring wraps.
MACRO draw_tears
	ld a, l
	cp OAM_SIZE
	ret nc
	ret_if_late
	ld d, HIGH(global_)
	ldh a, [hFirstMember]
	ld e, a
	add a
	add e
	add LOW(\1) + TEAR_DIRECTION
	ld b, n_isaac_tears
.next
	ld e, a
	ld a, [de]
	add a
	ASSERT TEAR_DIRECTION_ALIVE_BIT == 7 && TEAR_DIRECTION_UPGRADED_BIT == 6
	jr nc, .skip
	add a
	ldh a, [hSmallTile]
	jr nc, .plain
	ldh a, [hBigTile]
.plain
	ld c, a
	dec e
	ld a, [de]
	ld [hl+], a
	dec e
	ld a, [de]
	ld [hl+], a
	ld a, c
	ld [hl+], a
	ld a, \2
	ld [hl+], a
	inc e
	inc e
.skip
	dec b
	ret z
	ld a, e
	add SIZEOF_TEAR
	cp LOW(\1) + n_isaac_tears * SIZEOF_TEAR
	jr c, .next
	IF _NARG > 2
		ld a, l
		ldh [\3], a
	ENDC
	ld a, LOW(\1) + TEAR_DIRECTION
	jr .next
ENDM

DrawIsaacTears:
	has_pair FROST
	ld a, OBJ_TEAR
	jr z, .small
	ld a, OBJ_FLAKE
.small
	ldh [hSmallTile], a
	has_pair STEAM
	ld a, OBJ_BIG_TEAR
	jr z, .big
	ld a, OBJ_CLOUD
.big
	ldh [hBigTile], a
	ld a, l
	ldh [hTearsStart], a
	ldh [hRingStart], a
	call .draw
	ld a, l
	ldh [hTearsEnd], a
	ret
.draw
	draw_tears global_.isaac_tears, PAL_BLUE, hRingStart

DrawEnemyTears:
	ld a, OBJ_SHOT
	ldh [hSmallTile], a
	ldh [hBigTile], a
	draw_tears global_.ennemy_tears, PAL_RED

DrawElements:
	ldh a, [hFirstMember]
	ld b, a
	ASSERT SIZEOF_ELEMENT == 7
	add a
	add a
	add a
	sub b
	add LOW(global_.elements) + ELEMENT_HP
	ld b, n_elements
.next
	ld e, a
	ld d, HIGH(global_)
	ld a, [de]
	and a
	jr z, .skip
	ld a, l
	cp OAM_SIZE
	ret nc
	ret_if_late
	ld c, e
	push bc
	call DrawElement
	pop bc
	ld e, c
.skip
	dec b
	ret z
	ld a, e
	add SIZEOF_ELEMENT
	cp LOW(global_.elements) + n_elements * SIZEOF_ELEMENT
	jr c, .next
	ld a, LOW(global_.elements) + ELEMENT_HP
	jr .next

; Draws the shadow of a 16 by 16 picture.
PutShadow::
	add_to b, 4
	ld de, OBJ_SHADOW << 8 | PAL_GREY
	jr PutNarrow

; Draws tile d beside its mirror image.
PutMirrored::
	put_object
	add_to b, 8
	ld a, e
	xor OAM_XFLIP
	ld e, a
	fall_into PutNarrow

PutNarrow::
	put_object
	ret

; Draws the 16 by 16 picture from tile d. Destroys a, b, d.
PutWide::
	bit MIND_POSE_MIRRORED_BIT, e
	jr nz, .mirrored
	put_object
	add_to b, 8
.second
	inc d
	inc d
	put_object
	ret
.mirrored
	ld a, c
	ld [hl+], a
	ld a, b
	add 8
	ld [hl+], a
	ld a, d
	ld [hl+], a
	ld a, e
	ld [hl+], a
	jr .second
