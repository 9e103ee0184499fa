; The two rings of tears: Isaac's and his enemies'.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF RELOAD_FRAMES EQU 18
DEF MAINSPRING_RELOAD_FRAMES EQU 11
DEF SPRINKLER_DELAY EQU 5
DEF PIERCE_FRAMES EQU 7 ; long enough to cross an enemy
DEF MAGNET_REACH EQU 56
DEF HITS_PER_FRAME EQU 3 ; and one kill; further ones land a frame later, which bounds a frame's work
DEF SHOT_REACH EQU 5 ; between the middles of a shot and Isaac, along each axis
DEF TEAR_MIDDLE EQU 4

ASSERT TEAR_X == 0 && TEAR_Y == 1 && TEAR_DIRECTION == 2 && n_isaac_tears == n_ennemy_tears

SECTION "Tear variables", HRAM

hTear: db ; the low byte of the address of the tear in hand
hHitsLeft: db
hTearsStoppedBy: db
hMagnetTurn: db ; the tear that the magnet last pulled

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

; Fires while A is held, as often as he can reload. Destroys all.
Shoot::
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
	ldh a, [hHeld]
	and PAD_A
	ret z
	ld hl, global_.isaac__range
	set ISAAC_RANGE_SHOT_BIT, [hl]
	ld a, SFX_SHOOT
	call PlayEffect
	ld a, [global_.isaac__tears]
	and ISAAC_TEARS_X_MASK | ISAAC_TEARS_Y_MASK
	or TEAR_DIRECTION_ALIVE_MASK
	ld e, a
	has_item KETTLE
	jr z, .plain
	set TEAR_DIRECTION_UPGRADED_BIT, e
.plain
	call Feet
	dec c
	call FireTear
	has_item SPRINKLER
	call nz, Sprinkle
	has_item TAILPIPE
	ret z
	call ReverseX
	call ReverseY
	fall_into FireTear

; Fires Isaac's next tear from the point, with direction byte e. Destroys a, hl.
FireTear:
	ld hl, global_.issac_tear_pointer
	call AddToRing
	ld h, HIGH(wTrails)
	xor a
	ld [hl+], a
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

; Puts a tear with its middle at the point and direction byte e in the ring whose pointer is at hl.
; Out: hl = the tear. Destroys a.
AddToRing:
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

ReverseX:
	reverse_tear X
	ret

ReverseY:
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
	ld a, [global_.isaac__range]
	and ISAAC_RANGE_VALUE_MASK
	cp [hl]
	jp c, EndTear
	inc l
	ld a, [hl]
	and a
	jr z, .armed
	dec [hl]
	jr .tiles
.armed
	call TargetAt
	jp c, Strike
.tiles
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

; The tear with direction byte e hits element a.
Strike:
	ldh [hElement], a
	ld hl, hHitsLeft
	ld a, [hl]
	and a
	ret z
	dec [hl]
	point_at MIND, POSE
	bit MIND_POSE_SHIELDED_BIT, [hl]
	ld a, SFX_SHIELD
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
	ld a, [global_.isaac__dmg]
	ld d, a
	call HurtElement
	point_at ELEMENT, HP
	ld a, [hl]
	and a
	jr nz, .survived
	ldh [hHitsLeft], a
.survived
	pop bc
	has_item ICICLE
	jr z, EndTear.quietly
	ldh a, [hTear]
	add TRAIL_PIERCING
	ld l, a
	ld h, HIGH(wTrails)
	ld [hl], PIERCE_FRAMES
	ret

; Ends Isaac's tear, which is at the point.
EndTear:
	ld a, SFX_SPLASH
.withSound
	call PlayEffect
.quietly
	ldh a, [hTear]
	ld l, a
	ld h, HIGH(wTrails)
	ld [hl], 0
	fall_into Splash

; Ends the tear at l of either ring, which is at the point.
Splash:
	inc l
	inc l
	ld h, HIGH(global_)
	res TEAR_DIRECTION_ALIVE_BIT, [hl]
	jp AddSplash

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

; The current element fires from the point at angle a. Keeps a; destroys e, hl.
FireShot::
	ld e, 0
	jr FireFastShot.fire

; FireShot, twice as fast.
FireFastShot::
	ld e, TEAR_DIRECTION_UPGRADED_MASK
.fire
	push af
	call TearDirection
	or e
	ld e, a
	ld hl, global_.ennemy_tear_pointer
	call AddToRing
	push de
	ld e, l
	ld d, HIGH(wOrigins)
	point_at MIND, KIND
	ld a, [hl]
	ld [de], a
	inc e
	call Sheet
	inc l
	ASSERT ORIGIN_DMG == 1 && SHEET_DMG == 1
	ld a, [hl]
	ld [de], a
	pop de
	ld a, SFX_ENEMY_SHOOT
	call PlayEffect
	pop af
	ret

; Once a frame. Destroys all.
UpdateEnemyTears::
	for_each_tear global_.ennemy_tears, FlyShot
	ret

; Adds an enemy tear's speed along \1 to [hl]. Half pixels round up on every other frame, which d's bit 0 tells.
MACRO move_shot
	tear_speed \1
	bit TEAR_DIRECTION_UPGRADED_BIT, e
	jr nz, :+
	add d
	sra a
:
	add [hl]
	ld [hl], a
	add TEAR_MIDDLE
ENDM

; Moves an enemy's tear, and ends it at Isaac or a tile.
FlyShot:
	ld a, [wRoom.clock]
	and 1
	ld d, a
	dec l
	move_shot Y
	ld c, a
	dec l
	move_shot X
	ld b, a
	ld e, l
	ld a, [global_.isaac__x]
	add ISAAC_MIDDLE_X + SHOT_REACH
	sub b
	cp 2 * SHOT_REACH + 1
	jr nc, .tiles
	ld a, [global_.isaac__y]
	add ISAAC_MIDDLE_Y + SHOT_REACH
	sub c
	cp 2 * SHOT_REACH + 1
	jr nc, .tiles
	push hl
	ld h, HIGH(wOrigins)
	ld e, [hl]
	inc l
	ld d, [hl]
	call HurtIsaac
	pop hl
	jp Splash
.tiles
	call TileFlagsAt
	and STOPS_TEARS
	ret z
	ld l, e
	jp Splash
