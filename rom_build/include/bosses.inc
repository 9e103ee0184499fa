; The steps of a boss's script.

IF !DEF(BOSSES_INC)
DEF BOSSES_INC EQU 1

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

RSRESET
DEF STEP_ROUTINE RW
DEF STEP_VALUE RB
DEF STEP_FRAMES RB
DEF SIZEOF_STEP RB 0

; A boss's row of Scripts: how many phases it has, then a script for each act.
DEF SIZEOF_SCRIPTS EQU 1 + 2 * ACT_COUNT

DEF AWAY EQU MIND_POSE_AWAY_MASK
DEF SHIELDED EQU MIND_POSE_SHIELDED_MASK
DEF SKY EQU 120 ; an altitude that is off the screen
DEF BOSS_TOP EQU ROOM_TOP + 6 ; a boss keeps this far down, so that the wall does not cut off its head

; Calls a routine of rules/attacks.asm with a value, then waits so many frames. Either may be left out.
MACRO do
	dw \1
	IF _NARG > 1
		db \2
	ELSE
		db 0
	ENDC
	IF _NARG > 2
		db \3
	ELSE
		db 0
	ENDC
ENDM

; `do`, with the way to a label as the value.
MACRO jump ; routine, label, frames
.here\@
	do \1, (\2 - .here\@) / SIZEOF_STEP - 1, \3
ENDM

MACRO goto
	jump Goto, \1, 0
ENDM

; Goes back to the label until this step has been reached so many times. Repeats do not nest.
MACRO again ; label, times
	jump Repeat, \1, \2
ENDM

ENDC
