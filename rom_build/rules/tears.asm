; Isaac's tears.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"
INCLUDE "include/tears.inc"

DEF BRIEF_FRAMES EQU 18 ; the most for which a side drop flies
DEF SNOWBALL_FRAMES EQU 12 ; until it has grown
DEF YO_YO_FRAMES EQU 20 ; each way
DEF MAGNET_REACH EQU 56
DEF HITS_PER_FRAME EQU 3 ; and one kill; further ones land a frame later, which bounds a frame's work

SECTION "Tear variables", HRAM

hTear: db ; the low byte of the address of the tear in hand
hHitsLeft: db
hLife: db ; frames that a tear flies
hTearsStoppedBy: db
hMagnetTurn: db ; the tear that the magnet last pulled

SECTION "Tears", ROMX, BANK[RULES_BANK]

; Destroys a, bc, hl.
ClearTears::
	ld hl, global_.issac_tear_pointer
	ld bc, GLOBAL_STATES - GLOBAL_ISSAC_TEAR_POINTER
	call ClearBytes
	ld hl, wTrails
	ld c, n_isaac_tears * SIZEOF_TRAIL
	call ClearBytes
	ld hl, wOrigins
	ld c, n_ennemy_tears * SIZEOF_ORIGIN
	call ClearBytes
	inc a ; so that a tear written from outside hurts too
	FOR INDEX, n_ennemy_tears
		ld [wOrigins + INDEX * SIZEOF_ORIGIN + ORIGIN_DMG], a
	ENDR
	ld a, LOW(global_.isaac_tears)
	ldh [hMagnetTurn], a
	ret

; Puts a tear with its middle at the point and direction byte e in the ring whose pointer is at hl.
; Out: hl = the tear. Destroys a.
AddToRing::
	ld a, [hl]
	cp n_isaac_tears
	jr c, .inRange
	xor a
.inRange
	inc a
	ld [hl], a
	cp n_isaac_tears
	jr c, .advanced
	ld [hl], 0
.advanced
	push de
	ld e, a
	add a
	add e
	add l
	ld l, a ; the ring follows its pointer, so this is the tear's last byte
	pop de
	ld a, e
	ld [hl-], a
	ld a, c
	sub TEAR_MIDDLE
	ld [hl-], a
	ld a, b
	sub TEAR_MIDDLE
	ld [hl], a
	ret

; Negates one speed of the direction byte e. Destroys a.
MACRO reverse_tear
	ld a, e
	cpl
	and TEAR_DIRECTION_\1_MASK
	add 1 << TEAR_DIRECTION_\1_SHIFT
	xor e
	and TEAR_DIRECTION_\1_MASK
	xor e
	ld e, a
ENDM

ReverseX::
	reverse_tear X
	ret

ReverseY::
	reverse_tear Y
	ret

; Once a frame, after UpdateElements. Destroys all.
UpdateIsaacTears::
	ld a, HITS_PER_FRAME
	ldh [hHitsLeft], a
	has_item MIST
	ld a, STOPS_TEARS
	jr z, .solid
	ld a, STOPS_MIST
.solid
	ldh [hTearsStoppedBy], a
	has_pair YO_YO
	ld a, 2 * YO_YO_FRAMES
	jr nz, .timed
	ld a, [global_.isaac__range]
	and ISAAC_RANGE_VALUE_MASK
.timed
	ldh [hLife], a
	has_item MAGNET
	call nz, PullNextTear
	for_each_tear global_.isaac_tears, FlyTear
	ret

; Moves Isaac's tear, and ends it at its range, an element or a tile.
FlyTear:
	dec l
	tear_speed Y
	add [hl]
	ld [hl-], a
	add TEAR_MIDDLE
	ld c, a
	tear_speed X
	add [hl]
	ld [hl], a
	add TEAR_MIDDLE
	ld b, a
	ld a, l
	ldh [hTear], a
	ld h, HIGH(wTrails)
	inc [hl]
	ldh a, [hLife]
	cp [hl]
	jp c, EndTear
	ld a, [hl+]
	cp SNOWBALL_FRAMES
	call z, Swell
	cp YO_YO_FRAMES
	call z, ComeBack
	ld d, a
	ld a, [hl+]
	ldh [hStruck], a
	ld a, [hl]
	ldh [hStruck + 1], a
	and TRAIL_MORE_BRIEF_MASK
	jr z, .flying
	ld a, BRIEF_FRAMES
	cp d
	jp c, EndTear
.flying
	call TargetAt
	jp c, Strike
	call TileFlagsAt
	ld d, a
	ldh a, [hTearsStoppedBy]
	and d
	ret z
	ld a, d
	and IS_POT
	jr nz, SmashPot
	has_item SOAP
	jp z, EndTear
	fall_into Bounce

; Takes back the tear's move, and reverses it along the axis on which it was stopped.
Bounce:
	tear_speed X
	ld d, a
	ld a, b
	sub d
	ld b, a
	call TileFlagsAt
	ld hl, hTearsStoppedBy
	and [hl]
	push af
	tear_speed Y
	ld d, a
	ld a, c
	sub d
	ld c, a
	pop af
	ld hl, ReverseX
	jr z, .reverse
	ld hl, ReverseY
.reverse
	call CallHl
	ldh a, [hTear]
	ld l, a
	ld h, HIGH(global_)
	ld a, b
	sub TEAR_MIDDLE
	ld [hl+], a
	ld a, c
	sub TEAR_MIDDLE
	ld [hl+], a
	ld [hl], e
	ret

; Snowball: the tear in hand grows, and does twice the damage of a plain one. Keeps a and hl.
Swell:
	push af
	push hl
	has_pair SNOWBALL
	jr z, StoreDirection.done
	inc l
	set TRAIL_MORE_POWER_SHIFT, [hl]
	set TEAR_DIRECTION_UPGRADED_BIT, e
	jr StoreDirection

; Yo-yo: the tear in hand turns back, and may hit again what it has pierced. Keeps a and hl.
ComeBack:
	push af
	push hl
	has_pair YO_YO
	jr z, StoreDirection.done
	xor a
	ld [hl+], a
	ld a, [hl]
	and ~TRAIL_MORE_STRUCK_MASK
	ld [hl], a
	call ReverseX
	call ReverseY
	fall_into StoreDirection

StoreDirection:
	ASSERT TRAIL_MORE == TEAR_DIRECTION
	ld h, HIGH(global_)
	ld [hl], e
.done
	pop hl
	pop af
	ret

; A pot takes all of a frame's hits.
SmashPot:
	ld hl, hHitsLeft
	ld a, [hl]
	cp HITS_PER_FRAME
	ret nz
	ld [hl], 0
	push bc
	call BreakCell
	pop bc
	ld a, SFX_KILL
	call PlayEffect
	jr EndTear.quietly

; The tear with direction byte e hits element a, whose bit and byte in a trail are h and l.
Strike:
	ldh [hElement], a
	ldh a, [hHitsLeft]
	sub 1
	ret c
	ldh [hHitsLeft], a
	ld d, h
	ldh a, [hTear]
	add l
	ld l, a
	ld h, HIGH(wTrails)
	ld a, d
	or [hl]
	ld [hl], a
	point_at MIND, POSE
	bit MIND_POSE_SHIELDED_BIT, [hl]
	ld a, SFX_TINK
	jr nz, EndTear.withSound
	push bc
	tear_speed X
	add a
	swap a
	and $F0
	ld b, a
	tear_speed Y
	add a
	and $F
	or b
	ld e, a
	call TearDamage
	call HurtElement
	ld a, [wRoom.stop]
	and a
	jr nz, .killed
	call Freeze
	jr .struck
.killed
	xor a
	ldh [hHitsLeft], a
.struck
	pop bc
	call AddSpray
	has_item ICICLE
	ret nz
	ldh a, [hStruck + 1] ; at full power, a tear pierces too
	cpl
	and TRAIL_MORE_POWER_MASK
	ret z
	ldh a, [hTear]
	jr RemoveTear

; Ends Isaac's tear, which is at the point.
EndTear:
	ld a, SFX_SPLASH
.withSound
	call PlayEffect
.quietly
	call AddSplash
	ldh a, [hTear]
	fall_into RemoveTear

; Frees Isaac's tear, the low byte of whose address is a. Destroys a, hl.
RemoveTear::
	ld l, a
	ld h, HIGH(wTrails)
	xor a
	ld [hl+], a
	ld [hl+], a
	ld [hl], a
	ld h, HIGH(global_)
	res TEAR_DIRECTION_ALIVE_BIT, [hl]
	ret

; Out: d = the damage of the tear in hand. Destroys a, hl.
TearDamage:
	ld hl, global_.isaac__dmg
	ld d, [hl]
	ldh a, [hStruck + 1]
	and TRAIL_MORE_POWER_MASK
.more
	ret z
	push af
	ld a, d
	add [hl]
	jr nc, .fits
	sbc a
.fits
	ld d, a
	pop af
	sub 1 << TRAIL_MORE_POWER_SHIFT
	jr .more

; Turns one living tear, a different one each frame, towards the nearest target within reach.
PullNextTear:
	ld h, HIGH(global_)
	ldh a, [hMagnetTurn]
	ld b, n_isaac_tears
.next
	add SIZEOF_TEAR
	cp LOW(global_.ennemy_tear_pointer)
	jr nz, .look
	ld a, LOW(global_.isaac_tears)
.look
	ld l, a
	inc l
	inc l
	bit TEAR_DIRECTION_ALIVE_BIT, [hl]
	jr nz, .found
	dec b
	jr nz, .next
	ret
.found
	ldh [hMagnetTurn], a
	push hl
	ld l, a
	ld a, [hl+]
	add TEAR_MIDDLE
	ld b, a
	ld a, [hl]
	add TEAR_MIDDLE
	ld c, a
	ld a, MAGNET_REACH
	call NearestTarget
	jr nc, .none
	call AngleTo
	call TearDirection
	pop hl
	xor [hl]
	and TEAR_DIRECTION_X_MASK | TEAR_DIRECTION_Y_MASK
	xor [hl]
	ld [hl], a
	ret
.none
	pop hl
	ret
