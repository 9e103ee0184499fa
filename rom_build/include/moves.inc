; The moves that bosses share, each a few steps of a script.

IF !DEF(MOVES_INC)
DEF MOVES_INC EQU 1

INCLUDE "include/bosses.inc"

DEF TELL_FRAMES EQU 30
DEF GLOAT_FRAMES EQU 24
DEF TOP_CELL EQU 4
DEF MIDDLE_CELL EQU ROOM_CELLS / 2
DEF ALOFT EQU AWAY | SHIELDED
DEF ACROSS EQU 1 ; for Wall: the way that the boss aims

MACRO tell ; pose flags
	do Pose, \1 | POSE_ATTACK, TELL_FRAMES
ENDM

MACRO rest ; frames
	do Pose, POSE_IDLE, \1
ENDM

MACRO roar ; pose flags
	do Pose, \1 | POSE_ATTACK
	do PlayEffect, SFX_ROAR
	do Show, SHOW_TREMBLE, 44
ENDM

MACRO hop ; pose flags
	do Pose, \1 | POSE_ATTACK, 20
	do Pose, \1 | AWAY | POSE_SHUT
	do Leap
	do Land, \1 | POSE_IDLE
ENDM

MACRO ring ; shots
	do TakeAim
	do Ring, \1
ENDM

MACRO spiral ; arms, frames between volleys, volleys
.next\@
	do Ring, \1, \2
	again .next\@, \3
ENDM

MACRO snipe ; shots
.next\@
	do TakeAim, 0, 14
	do Snipe, 0, 8
	again .next\@, \1
ENDM

MACRO drip ; shots, frames between them
.next\@
	do Drip, 0, \2
	again .next\@, \1
ENDM

MACRO curtain ; first x, spacing
	do Point, \1
.next\@
	do Curtain, \2, 12
	again .next\@, 6
ENDM

; Lifts off, and glides by the routine and value given.
MACRO travel
	do Pose, ALOFT | POSE_SHUT
	do Float, 8
	do \1, \2, 52
ENDM

; Comes down from that, with a mark on the floor.
MACRO alight ; pose flags
	do Lock, ALOFT | POSE_ATTACK, 36
	do Float, 0, 4
	do Land, \1 | POSE_ATTACK
ENDM

; The blows. Each ends with the boss on the floor.
MACRO pounce ; pose flags
	do Pose, ALOFT | POSE_SHUT
	do Soar, SKY
	do Motion, MOTION_HUNT, 62
	do Lock, ALOFT | POSE_ATTACK, 32
	do Soar, 0, SKY / 8
	do Land, \1 | POSE_ATTACK, 3
ENDM

MACRO burrow ; depth
	do Pose, ALOFT | POSE_SHUT
	do Float, -\1, \1 / 2
	do Show, SHOW_TREMBLE
	do Motion, MOTION_HUNT, 62
	do Lock, ALOFT | POSE_ATTACK, 42
	do Soar, 0, \1 / 8 + 1
	do Land, SHIELDED | POSE_ATTACK, 3
ENDM

MACRO ram ; the motion that lines it up
	do Motion, \1, 56
	do Float, 0
	do Lock, ALOFT | POSE_ATTACK, 44
	do Pose, SHIELDED | POSE_ATTACK, 2
	do Charge, SHIELDED | POSE_ATTACK, 60
	do Land, SHIELDED | POSE_ATTACK, 3
ENDM

MACRO ram_across
	travel GoAside, 0
	ram MOTION_FOLLOW_ROW
ENDM

MACRO ram_down
	travel GlideTo, TOP_CELL
	do Point, QUARTER_TURN
	ram MOTION_FOLLOW_COLUMN
ENDM

; A pounce that lets sparks fall on Isaac while it hunts him.
MACRO hot_pounce
	do Pose, ALOFT | POSE_SHUT
	do Soar, SKY
	do Motion, MOTION_HUNT
	REPT 4
		do Drip, 0, 20
	ENDR
	do Lock, ALOFT | POSE_ATTACK, 32
	do Soar, 0, SKY / 8
	do Land, SHIELDED | POSE_ATTACK, 3
ENDM

; After a blow: tries again from the label if it landed, and else is dazed for so many frames.
MACRO dazed_unless_caught
	jump IfCaught, \1, GLOAT_FRAMES
	do Pose, POSE_DAZED, \2
ENDM

ENDC
