; The five bosses' AI. Each goes round a fixed pattern, and shows its third picture before every attack.
; Below half health a boss is angry: it rests less and fires more.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF POSE_ATTACK EQU 2
DEF WARNING_FRAMES EQU 32
DEF SPIRAL_SHOTS EQU 12
DEF BURST_SHOTS EQU 4

SECTION "Bosses", ROMX, BANK[RULES_BANK]

; Out: carry if the boss is angry. Destroys a, b, hl.
IsAngry:
	ld a, [wRoom.relit]
	rra
	ret c
	point_at ELEMENT, HP
	ld b, [hl]
	call FullHealth
	srl a
	cp b
	ccf
	ret

; Out: a = the hp of its sheet. Destroys hl.
FullHealth:
	call Sheet
	ld a, SHEET_HP
	jp LookUp

; In place of the furnace's first death: it is whole again, and angry from then on. Destroys a, hl.
Relight::
	ld a, 1
	ld [wRoom.relit], a
	call FullHealth
	point_at ELEMENT, HP
	ld [hl], a
	ld a, CAPTION_RELIT
	call ShowCaption
	ld a, SFX_ROAR
	call PlayEffect
	jp Rumble

; A step: stands still and shows that an attack is coming.
WindUp:
	ld a, POSE_ATTACK
	ld e, WARNING_FRAMES
	jp HoldPose

; A step: stands still for a time.
Rest:
	call IsAngry
	ld e, 56
	jr nc, .calm
	ld e, 30
.calm
	xor a
	jp HoldPose

; Fires four shots on the diagonals, or eight if angry, and shakes the room.
Quake:
	call Rumble
	call IsAngry
	ld d, QUARTER_TURN
	jr nc, .fire
	ld d, QUARTER_TURN / 2
.fire
	ld a, QUARTER_TURN / 2
	jp FireRing

; Leaps twice, landing with a ring of shots, then spits a fan.
GloopAi::
	call FollowArc
	ret nz
	steps WindUp, .leap, .land, WindUp, .leap, .land, WindUp, .spit
.leap
	ld a, MIND_POSE_AWAY_MASK | 1
	call SetPose
	jp Leap
.land
	call Quake
	jr Rest
.spit
	call FireFan
	jr Rest

; Rebounds round the room, stopping to fire a ring, to fire a fan, and to call bees.
QueenBeeAi::
	call Rebound
	ret nz
	steps .fly, WindUp, .ring, .fly, WindUp, .fan, .fly, WindUp, .call
.fly
	xor a
	call SetPose
	call Aim
	and ANGLES - QUARTER_TURN
	add QUARTER_TURN / 2
	call Go
	call IsAngry
	ld a, 90
	jp nc, Wait
	ld a, 50
	jp Wait
.ring
	call Aim
	ld d, QUARTER_TURN / 2
	call FireRing
	jr .recover
.fan
	call FireFan
	jr .recover
.call
	ld a, KIND_BEE
	call Breed
	ld a, KIND_BEE
	call Breed
.recover
	ld a, 20
	jp Wait

; Stalks Isaac, takes aim, and charges at where he was until it crashes into a wall.
BorerAi::
	jr z, .decide
	point_at MIND, POSE
	bit MIND_POSE_DASHING_BIT, [hl]
	ret z
	call TakeBumps
	ret z
.decide
	steps .stalk, .stalk, .aim, .charge, .crash
.stalk
	call Aim
	ld d, 2
	call GoAt
	ld a, 30
	jp Wait
.aim
	call Aim
	ld [wRoom.boss_angle], a
	call Go ; to face that way
	jp WindUp
.charge
	ld a, SFX_ROAR
	call PlayEffect
	ld a, MIND_POSE_DASHING_MASK | POSE_ATTACK
	call SetPose
	ld a, [wRoom.boss_angle]
	call Go
	ld a, 120
	jp Wait
.crash
	call Quake
	jp Rest

; Scuttles three times, then in turn spits a fan and hatches spiders.
WeaverAi::
	ret nz
	steps .dash, .pause, .dash, .pause, .dash, WindUp, .spit, .dash, .pause, .dash, WindUp, .hatch
.dash
	ld a, 7
	call AimRoughly
	call Go
	ld a, 24
	jp Wait
.pause
	call IsAngry
	jr nc, .wait
	call Aim
	call FireShot
.wait
	xor a
	ld e, 26
	jp HoldPose
.spit
	call FireFan
	jp Rest
.hatch
	ld a, KIND_SPIDER
	call Breed
	ld a, KIND_SPIDER
	call Breed
	jp Rest

; Sprays a double spiral from the middle of the room, fires fast shots at Isaac, then stamps and lets out a bat.
; Its door is shut to tears while it walks, and it has two lives.
FurnaceAi::
	ret nz
	steps .return, WindUp, .spiral, .advance, WindUp, .burst, .advance, WindUp, .stamp
.return
	ld a, MIND_POSE_SHIELDED_MASK
	call SetPose
	call Middle
	ld de, ROOM_MIDDLE_X << 8 | ROOM_MIDDLE_Y
	push de
	call AngleTo
	ld d, 4 ; a pixel a frame
	call GoAt
	pop de
	call Gap
	ld a, d
	cp e
	jr nc, .arrive
	ld a, e
.arrive
	inc a
	jp Wait
.advance
	ld a, MIND_POSE_SHIELDED_MASK
	call SetPose
	call Chase
	ld a, 60
	jp Wait
.spiral
	call Middle
	ld hl, wRoom.boss_angle
	inc [hl]
	ld a, [hl]
	call FireShot
	add HALF_TURN
	call FireShot
	call IsAngry
	ld bc, SPIRAL_SHOTS << 8 | 11
	jr nc, .repeat
	ld c, 7
	jr .repeat
.burst
	call Aim
	call FireFastShot
	ld d, a
	ld a, [wRoom.relit]
	and a
	jr z, .fired
	ld a, d ; a slow shot to each side, where Isaac would dodge
	inc a
	call FireShot
	sub 2
	call FireShot
.fired
	ld bc, BURST_SHOTS << 8 | 20
.repeat ; until this step has run b times, c frames apart
	ld hl, wRoom.boss_repeats
	inc [hl]
	ld a, [hl]
	cp b
	jr c, .again
	ld [hl], 0
	ld a, 16
	jp Wait
.again
	call RepeatStep
	ld a, c
	jp Wait
.stamp
	call Quake
	ld a, [wRoom.enemies]
	cp 3
	ld a, KIND_BAT
	call c, Breed
	ld a, 16
	jp Wait
