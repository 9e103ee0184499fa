; What AI routines are made of. Each acts on the current element.
;
; An AI routine is called every frame, with Z set if the element's timer has run out. It may destroy every register.

INCLUDE "include/game.inc"

DEF LEAP_FRAMES EQU 32
DEF CROWD EQU 5 ; nothing breeds while there are this many enemies
EXPORT LEAP_FRAMES

SECTION "Behaviour", ROMX, BANK[RULES_BANK]

; Out: hl = its state. Destroys a.
State::
	point_at ELEMENT, STATE
	ld a, [hl+]
	ld h, [hl]
	ld l, a
	ret

; See the `steps` macro.
NextStep::
	call State
	pop de
	ld a, [de]
	inc de
	ld c, a
	ld a, [hl]
	cp c
	jr c, .inRange
	xor a
.inRange
	ld [hl], a
	inc [hl]
	ld h, d
	ld l, e
	call LookUpWord
	jp hl

; Makes the step that is running the next one too. Destroys a, hl.
RepeatStep::
	call State
	dec [hl]
	ret

; Waits a frames, and up to 31 more. Destroys a, d, hl.
WaitAWhile::
	ld d, a
	call Random
	and 31
	add d
	fall_into Wait

; Sets its timer to a frames. Destroys hl.
Wait::
	point_at MIND, TIMER
	ld [hl], a
	ret

; Stops, takes pose a and waits e frames. Destroys a, hl.
HoldPose::
	call SetPose
	call Stand
	ld a, e
	jr Wait

; Sets its pose to a, still facing the same way. Destroys a, hl.
SetPose::
	point_at MIND, POSE
	xor [hl]
	and ~MIND_POSE_MIRRORED_MASK
	xor [hl]
	ld [hl], a
	ret

; Out: a = which of the two bump bits are set, Z if neither. Clears them. Destroys hl.
TakeBumps::
	point_at MIND, POSE
	ld a, [hl]
	and MIND_POSE_BUMPED_X_MASK | MIND_POSE_BUMPED_Y_MASK
	ret z
	res MIND_POSE_BUMPED_X_BIT, [hl]
	res MIND_POSE_BUMPED_Y_BIT, [hl]
	ret

; Out: a = the angle to Isaac, the point = the element's middle. Destroys de, hl.
Aim::
	call Middle
	jp AngleToIsaac

; Out: a = the angle to Isaac, give or take up to half of the mask a (1, 3 or 7). Destroys all.
AimRoughly::
	push af
	call Aim
	pop bc
	ld c, a
	call Random
	ld d, a
	and b
	srl b
	sub b
	rl d
	sbc 0
	add c
	ret

; Out: a = the side nearest to angle a, as an angle.
Squarely::
	add QUARTER_TURN / 2
	and ANGLES - QUARTER_TURN
	ret

; Heads for Isaac at top speed. Destroys all.
Chase::
	call Aim
	fall_into Go

; Moves at angle a at its sheet's top speed. Destroys a, de, hl.
Go::
	ld e, a
	call Sheet
	ld a, l
	add SHEET_SPEED
	ld l, a
	ld a, [hl]
	cp 7
	jr c, .fits
	ld a, 7
.fits
	ld d, a
	ld a, e
	fall_into GoAt

; Moves at angle a at speed d. Destroys a, hl.
GoAt::
	call Vector
	jr SetSpeed

; Destroys a, hl.
Stand::
	xor a
	fall_into SetSpeed

; Sets its speed to a, and faces that way. Destroys a, hl.
SetSpeed:
	point_at ELEMENT, SPEED
	ld [hl], a
	and ELEMENT_SPEED_X_MASK
	ret z
	ld h, HIGH(wMinds)
	ASSERT MIND_POSE == ELEMENT_SPEED
	res MIND_POSE_MIRRORED_BIT, [hl]
	add a
	ret nc
	set MIND_POSE_MIRRORED_BIT, [hl]
	ret

; Reverses along each axis on which it has bumped. Keeps the flags; destroys bc, hl.
Rebound::
	push af
	call TakeBumps
	jr z, .done
	ld b, a
	point_at ELEMENT, SPEED
	ld a, [hl]
	bit MIND_POSE_BUMPED_X_BIT, b
	call nz, .negateHighNibble
	swap a
	bit MIND_POSE_BUMPED_Y_BIT, b
	call nz, .negateHighNibble
	swap a
	call SetSpeed
.done
	pop af
	ret
.negateHighNibble
	xor $F0
	add $10
	ret

; Leaves the floor towards Isaac, for LEAP_FRAMES. Destroys all.
Leap::
	call Chase
	point_at MIND, HEIGHT
	ld [hl], 1
	ld a, LEAP_FRAMES
	jp Wait

; Follows the arc of a leap, if it is in one. Keeps the flags; destroys de, hl.
FollowArc::
	push af
	point_at MIND, TIMER
	ld e, [hl]
	ld a, l
	add MIND_HEIGHT - MIND_TIMER
	ld l, a
	ld a, [hl]
	and a
	jr z, .grounded
	push hl
	ld a, e
	and LEAP_FRAMES - 1
	ld hl, Arc
	call LookUp
	pop hl
	ld [hl], a
.grounded
	pop af
	ret

; Height by frames left.
Arc:
	FOR LEFT, LEAP_FRAMES
		db (LEFT * (LEAP_FRAMES - LEFT) + 19) / 20
	ENDR

; Fires three shots at Isaac. Destroys all.
FireFan::
	call Aim
	sub 2
	ld d, 3
.next
	inc a
	call FireShot
	dec d
	jr nz, .next
	ret

; Spawns an enemy of kind a, unless the room is crowded, and throws it out. Destroys all.
Breed::
	ld d, a
	ld a, [wRoom.enemies]
	cp CROWD
	ret nc
	call Middle
	ld a, d
	fall_into Throw

; Spawns kind a at the point, flying off at a random angle; or queues it. Keeps bc.
Throw::
	call SpawnOrQueue
	ret c
	ld a, STUN_FRAMES
	ld [hl+], a
	ASSERT MIND_PUSH == MIND_STUN + 1
	push hl
	call Random
	ld d, 7
	call Vector
	pop hl
	ld [hl], a
	ret
