; The steps that the bosses' scripts are made of. Each takes its value in a, and may destroy every register.
; The boss's timer already holds the step's frames, which are in b too.

INCLUDE "include/bosses.inc"

DEF ENTRANCE_GRACE EQU 50
DEF WALL_FUSE EQU 36
DEF RAIN_FUSE EQU 26
DEF WALL_SHOTS EQU ROOM_ROWS - 2
DEF BROOD EQU 3 ; the boss and two more
DEF DASH_SPEED EQU 7

SECTION "Attacks", ROMX, BANK[RULES_BANK]

; Goes on a steps from the next.
Goto::
	ld b, a
	call State
	ld a, b
	add [hl]
	ld [hl], a
	fall_into Linger

Linger::
	ret

; Goto, until it has been reached b times.
Repeat::
	ld c, a
	xor a
	ld [wMinds + MIND_TIMER], a
	ld hl, wDuel.repeats
	inc [hl]
	ld a, [hl]
	cp b
	ld a, c
	jr c, Goto
	ld [hl], 0
	ret

; Gloats, and then Goto, if its blow landed. If Isaac dodged, it goes straight on.
IfCaught::
	ld c, a
	ld a, [wDuel.caught]
	and a
	jp z, Wait
	ld a, CAPTION_DODGE
	call ShowCaption
	ld a, c
	jr Goto

; Ends the entrance.
Begin::
	ld a, ACT_FIRST
	ld [wDuel.act], a
	call State
	ld [hl], 0
	ld a, ENTRANCE_GRACE
	ld [global_.isaac__recover], a
	ld a, [wDungeon.boss]
	cp KIND_FURNACE
	ld a, MUSIC_BOSS
	jp nz, PlayMusic
	ld a, MUSIC_FURNACE
	jp PlayMusic

; Ends the death.
Vanish::
	call RemoveElement
	ld a, 1
	jp Wait

; Stands still in pose a.
Pose::
	call SetPose
	call Stand
	ld [wDuel.show], a
	ASSERT MOTION_NONE == 0 && SHOW_NONE == 0
	fall_into Motion

Motion::
	ld [wDuel.motion], a
	ret

Show::
	ld [wDuel.show], a
	ret

; Four ways to altitude a: at once, and at 8, 2 and half a pixel a frame.
Appear::
	ld [wDuel.altitude], a
Soar::
	ld b, 8
	jr Creep.climb
Float::
	ld b, 2
	jr Creep.climb
Creep::
	ld b, 0
.climb
	ld [wDuel.goal_altitude], a
	ld a, b
	ld [wDuel.climb], a
	ret

; Glides to cell a.
GlideTo::
	call CellMiddle
.point
	ld a, b
	ld [wDuel.goal_x], a
	ld a, c
	ld [wDuel.goal_y], a
	ld a, MOTION_GLIDE
	jr Motion

; Glides to the side wall that is further from Isaac, and aims across the room.
GoAside::
	ld bc, ROOM_LEFT << 8 | ROOM_MIDDLE_Y
	ld a, [global_.isaac__x]
	cp ROOM_MIDDLE_X - ISAAC_MIDDLE_X
	ld a, 0
	jr nc, .chosen
	ld b, ROOM_RIGHT
	ld a, HALF_TURN
.chosen
	ld [wDuel.angle], a
	jr GlideTo.point

TakeAim::
	call Aim
	fall_into Point

; Aims at angle a.
Point::
	ld [wDuel.angle], a
	ret

; Stops in pose a, and marks the floor.
Lock::
	call Pose
	ld [wDuel.caught], a
	inc a
	ld [wDuel.marked], a
	ld a, SFX_WARNING
	jp PlayEffect

; Strikes the floor, in pose a.
Land::
	call Pose
	ld [wDuel.marked], a
	call Middle
	add_to c, 12
	add_to b, -16
	call AddPuff
	add_to b, 32
	call AddPuff
	jp Rumble

; Charges where it aims, in pose a, until it hits a wall.
Charge::
	or MIND_POSE_DASHING_MASK
	call Pose
	ld [wDuel.marked], a
	ld a, MOTION_DASH
	call Motion
	ld a, SFX_DASH
	call PlayEffect
	ld a, [wDuel.angle]
	ld d, DASH_SPEED
	jp GoAt

; Walks towards Isaac at speed a.
Stalk::
	push af
	call Aim
	pop de
	jp GoAt

; Darts roughly towards Isaac.
Scuttle::
	ld a, 7
	call AimRoughly
	jp Go

; Sets off on a diagonal at speed a, to rebound from the walls.
Roam::
	push af
	ld a, MOTION_REBOUND
	call Motion
	call Aim
	and ANGLES - QUARTER_TURN
	add QUARTER_TURN / 2
	pop de
	jp GoAt

; Lets out an enemy of kind a, unless two are about.
Hatch::
	ld hl, wRoom.enemies
	ld b, [hl]
	ld c, a
	ld a, b
	cp BROOD
	ld a, c
	jp c, Breed
	ret

; Fires from its rim at angle a. Keeps a and d.
FireFromRim:
	push de
	push af
	call Middle
	pop af
	push af
	ld d, 7
	call Vector
	ld e, a
	call .twice
	add b
	ld b, a
	swap e
	call .twice
	add c
	ld c, a
	pop af
	pop de
	jp FireShot
.twice ; the high nibble of e
	ld a, e
	and $F0
	REPT 3
		sra a
	ENDR
	ret

; Fires a shots, side by side, at Isaac.
Fan::
	ld b, a
	await_shots b
	push bc
	call Aim
	pop de
	ld e, d
	srl e
	sub e
	ld e, 1
	jr Ring.fire

; Fires a shots, 1, 2, 4 or 8, evenly all round. The first goes where it aims, and then its aim moves on.
Ring::
	ld b, a
	await_shots b
	ld d, b
	ld e, 2 * ANGLES
.spacing
	srl e
	srl b
	jr nz, .spacing
	ld hl, wDuel.angle
	ld a, [hl]
	inc [hl]
.fire ; d shots from angle a, e apart
	push de
	call FireFromRim
	pop de
	add e
	dec d
	jr nz, .fire
	ret

; Fires a fast shot where it aims.
Snipe::
	await_shots 1
	call Middle
	ld a, [wDuel.angle]
	jp FireFastShot

; Sends a wall of shots across the room from the left if a is 0, from the right if it is HALF_TURN, and else the way that
; it aims. One is level with Isaac, and the gap is next to him, towards the middle.
Wall::
	ld b, a
	await_shots WALL_SHOTS
	ld a, b
	and ~HALF_TURN
	ld a, b
	jr z, .sided
	ld a, [wDuel.angle]
.sided
	ld b, ROOM_LEFT + 4
	and a
	jr z, .placed
	ld b, ROOM_RIGHT - 4
.placed
	push af
	call IsaacMiddle
	ld a, e
	cp ROOM_MIDDLE_Y
	ld d, CELL_SIZE
	jr c, .gap
	ld d, -2 * CELL_SIZE
.gap
	add d
	ld d, a ; the first of two rows left out
	ld a, e
	sub ROOM_TOP
	and CELL_SIZE - 1
	add ROOM_TOP
	ld c, a
	pop af
.next
	push af
	ld a, c
	sub d
	cp 2 * CELL_SIZE
	jr c, .skip
	pop af
	push af
	call FireShot
	ld [hl], WALL_FUSE
.skip
	add_to c, CELL_SIZE
	cp ROOM_BOTTOM
	pop hl
	ld a, h
	jr c, .next
	ret

; Hangs a shot from the top wall, over Isaac, and lets it fall.
Drip::
	await_shots 1
	call IsaacMiddle
	ld b, d
	jr Curtain.hang

; The same at the x that duel.angle holds, which then moves on by a.
Curtain::
	ld c, a
	await_shots 1
	ld hl, wDuel.angle
	ld a, [hl]
	ld b, a
	add c
	ld [hl], a
.hang
	ld c, ROOM_TOP + 3
	ld a, QUARTER_TURN
	call FireShot
	ld [hl], RAIN_FUSE
	ret
