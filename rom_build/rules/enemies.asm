; The twelve enemies' AI. behaviour.asm says how it is called.

INCLUDE "include/game.inc"

DEF LINE_WIDTH EQU 6 ; how far off its line a beetle still sees Isaac
DEF WISP_DISTANCE EQU 40 ; the least at which it reappears
DEF POSE_SMOKE EQU MIND_POSE_AWAY_MASK | MIND_POSE_FRAME_MASK

SECTION "Enemies", ROMX, BANK[RULES_BANK]

; Weaves towards Isaac, over everything.
BeeAi::
	ret nz
	ld a, 7
	call AimRoughly
	call Go
	ld a, 20
	jp Wait

; Dashes roughly at Isaac, then sits.
SpiderAi::
	ret nz
	steps .dash, .sit
.dash
	ld a, 7
	call AimRoughly
	call Go
	ld a, 22
	jp Wait
.sit
	call Stand
	ld a, 26
	jp WaitAWhile

; Comes straight at Isaac in short hops.
DripAi::
	ret nz
	steps .hop, .pause
.hop
	call Chase
	ld a, 12
	jp Wait
.pause
	ld e, 18
	xor a
	jp HoldPose

; Walks at Isaac without rest, and tries a way round what stops it.
ShamblerAi::
	ret nz
	call TakeBumps
	jr nz, .detour
	call Chase
	ld a, 12
	jp Wait
.detour
	and MIND_POSE_BUMPED_X_MASK
	ASSERT MIND_POSE_BUMPED_X_MASK == QUARTER_TURN
	ld b, a
	call Random
	and HALF_TURN
	or b
	call Go
	ld a, 34
	jp Wait

; Flies on a diagonal and rebounds from the walls, whatever Isaac does.
BatAi::
	call Rebound
	ret nz
	call State
	ld a, [hl]
	ld [hl], 1
	and a
	jr nz, .flying
	call Random
	and ANGLES - QUARTER_TURN
	add QUARTER_TURN / 2
	call Go
.flying
	ld a, 255
	jp Wait

; Rooted. Opens its mouth, then fires one shot at Isaac; in the forge, a fast one.
SpitterAi::
	ret nz
	steps .gape, .spit
.gape
	ld a, 1
	ld e, 24
	jp HoldPose
.spit
	await_shots 1
	call Aim
	ld e, a
	ld a, [wGame.floor]
	cp TOUGH_FLOOR
	ld a, e
	call c, FireShot
	call nc, FireFastShot
	xor a
	call SetPose
	ld a, 70
	jp WaitAWhile

; Oozes towards Isaac along one axis at a time.
SlimeAi::
	ret nz
	ld a, 3
	call AimRoughly
	call Squarely
	call Go
	ld a, 40
	jp Wait

; Leaves two drips at the point. Destroys a, de, hl.
SplitSlime::
	ld a, KIND_DRIP
	call Throw
	ld a, KIND_DRIP
	jp Throw

; Wanders until Isaac is in line with it, then rears and charges until it hits something.
RSRESET
DEF BEETLE_RESTING RB
DEF BEETLE_WANDERING RB
DEF BEETLE_REARING RB
DEF BEETLE_CHARGING RB

BeetleAi::
	push af
	call State
	pop af
	ld a, [hl]
	jr z, .decide
	cp BEETLE_CHARGING
	jr z, .charging
	cp BEETLE_WANDERING
	ret nz
	ld a, [wRoom.clock] ; beetles take turns to look
	add l
	and 3
	ret nz
	push hl
	call Middle
	call GapToIsaac
	pop hl
	ld a, d
	cp LINE_WIDTH
	jr c, .inLine
	ld a, e
	cp LINE_WIDTH
	ret nc
.inLine
	ld [hl], BEETLE_REARING
	ld a, 1
	ld e, 16
	jp HoldPose
.charging
	push hl
	call TakeBumps
	pop hl
	ret z
.rest
	ld [hl], BEETLE_RESTING
	xor a
	ld e, 50
	jp HoldPose
.decide
	cp BEETLE_CHARGING
	jr z, .rest
	cp BEETLE_REARING
	jr z, .charge
	ld [hl], BEETLE_WANDERING
	call Random
	call Squarely
	ld d, 2
	call GoAt
	ld a, 24
	jp WaitAWhile
.charge
	ld [hl], BEETLE_CHARGING
	ld a, MIND_POSE_DASHING_MASK
	call SetPose
	call Aim
	call Squarely
	call Go
	ld a, 90
	jp Wait

; Sits, then leaps at Isaac.
HopperAi::
	call FollowArc
	ret nz
	steps .leap, .land
.leap
	ld a, 1
	call SetPose
	jp Leap
.land
	xor a
	call HoldPose
	ld a, 24
	jp WaitAWhile

; Rooted, and proof against tears until it opens to fire three shots.
ClamAi::
	ret nz
	steps .open, .fire, .shut
.open
	ld a, 1
	ld e, 36
	jp HoldPose
.fire
	await_shots 3
	call FireFan
	ld a, 56
	jp Wait
.shut
	ld a, MIND_POSE_SHIELDED_MASK
	call SetPose
	ld a, 64
	jp WaitAWhile

; Fires, drifts, turns to smoke, and gathers again somewhere else.
WispAi::
	ret nz
	steps .fire, .fade, .move, .appear
.fire
	await_shots 1
	call Aim
	call FireShot
	call Go
	ld a, 70
	jp WaitAWhile
.fade
	ld a, POSE_SMOKE
	ld e, 20
	jp HoldPose
.move
	call Random
	call ScatteredPoint
	call TileFlagsAt
	and STOPS_TEARS
	jr nz, .tryAgain
	call GapToIsaac
	ld a, d
	add e
	cp WISP_DISTANCE
	jr c, .tryAgain
	point_at ELEMENT, X
	ld a, b
	sub 6
	ld [hl+], a
	ld a, c
	sub 6
	ld [hl], a
	ld a, 30
	jp Wait
.tryAgain
	call RepeatStep
	ld a, 1
	jp Wait
.appear
	xor a
	ld e, 40
	jp HoldPose

; Creeps away from Isaac, shudders, and lets out a bee.
HiveAi::
	ret nz
	steps .flee, .flee, .shudder, .breed
.flee
	call Aim
	add HALF_TURN
	call Go
	ld a, 50
	jp Wait
.shudder
	ld a, 1
	ld e, 30
	jp HoldPose
.breed
	ld a, KIND_BEE
	call Breed
	xor a
	ld e, 30
	jp HoldPose
