; The three characters: what each starts with, Otto's charge and Wren's dash. The code calls them all Isaac.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF START_DMG EQU 3
DEF CHARGE_STEP EQU 32 ; for each further helping of damage
DEF FULL_CHARGE EQU 3 * CHARGE_STEP
DEF DASH_FRAMES EQU 14
DEF DASH_REST EQU 36
EXPORT FULL_CHARGE

RSRESET
DEF START_HP RB
DEF START_RANGE RB
DEF START_BOMBS RB
DEF START_ITEMS RW
DEF START_SPEED RB 2
DEF SIZEOF_START RB 0

SECTION "Characters", ROMX, BANK[RULES_BANK]

MACRO character ; hp, range, bombs, items, top speed, and that along each axis of a diagonal
	db \1, \2, \3
	dw \4
	db \5, \6
ENDM

Starts:
	character 6, 28, 2, 0, 5, 4
	character 8, 34, 3, 0, 4, 3
	character 4, 20, 1, 1 << ITEM_PROPELLER, 5, 4
	assert_rows Starts, CHARACTER_COUNT, SIZEOF_START

; Out: hl = the run's row of a table like Starts at hl. Destroys a, bc.
CharacterRow:
	ld a, [wRun.character]
	ld bc, SIZEOF_START
	jp AddTimes

; Gives a cleared global_.isaac what the chosen character starts with. Destroys a, bc, hl.
NewIsaac::
	ld a, [wChosenCharacter]
	ld [wRun.character], a
	ld hl, Starts
	call CharacterRow
	ld a, [hl+]
	ld [global_.isaac__hp], a
	ld [wRun.max_hp], a
	ld a, [hl+]
	ld [global_.isaac__range], a
	ld a, [hl+]
	ld [global_.isaac__bombs], a
	ld a, [hl+]
	ld [global_.isaac__upgrades], a
	ld a, [hl]
	ld [global_.isaac__upgrades + 1], a
	ld a, START_DMG
	ld [global_.isaac__dmg], a
	ld a, NO_KIND
	ld [wRun.killer], a
	ret

; Out: d = his top speed on foot, e = that along each axis of a diagonal. Destroys a, bc, hl.
TopSpeed::
	ld hl, Starts + START_SPEED
	call CharacterRow
	ld a, [hl+]
	ld d, a
	ld e, [hl]
	ret

; Out: carry if he fires in this frame, and d = the tears' power. Otto builds pressure while A is held, and fires when
; it is let go. Destroys a, b, hl.
PullTrigger::
	ld d, 0
	ld a, [wRun.character]
	cp CHARACTER_OTTO
	ldh a, [hHeld]
	jr z, .otto
	ASSERT PAD_A == 1
	rra
	ret
.otto
	ld hl, wKnack.charge
	rra
	ld a, [hl]
	jr c, .build
	and a
	ret z
	ld [hl], d
	ASSERT CHARGE_STEP == 32
	swap a
	rra
	and 3
	ld d, a
	scf
	ret
.build
	cp FULL_CHARGE
	ret nc
	inc [hl]
	inc [hl]
	inc [hl]
	has_item MAINSPRING
	jr z, .built
	inc [hl]
	inc [hl]
.built
	ld a, [hl]
	cp FULL_CHARGE
	ld a, SFX_CHARGED
	call nc, PlayEffect
	and a
	ret

; For a press of B. Out: carry if it is Wren's, on the move, and so means a dash and no bomb. Destroys a, hl.
Dash::
	ld a, [wRun.character]
	xor CHARACTER_WREN
	ret nz
	ldh a, [hHeld]
	and PAD_ARROWS
	ret z
	ld hl, wKnack.dash
	ld a, [hl]
	and a
	scf
	ret nz
	ld [hl], DASH_FRAMES + DASH_REST
	ld a, SFX_DASH
	call PlayEffect
	scf
	ret

; Once a frame: a dash doubles her step, and nothing hurts her during it. Destroys all.
KeepDashing::
	ld hl, wKnack.dash
	ld a, [hl]
	and a
	ret z
	dec [hl]
	cp DASH_REST + 1
	ret c
	and 3
	jr nz, .step
	call Feet
	call AddPuff
.step
	ld hl, global_.isaac__recover
	ld a, [hl]
	and a
	jp nz, Walk
	inc [hl]
	jp Walk

; Makes character a playable, and says so if that is news. Destroys a, b, hl.
EarnCharacter::
	ld b, a
	call BitMask
	ld hl, wRecords.characters
	or [hl]
	cp [hl]
	ret z
	ld [hl], a
	ld a, SFX_SECRET
	call PlayEffect
	ld a, b
	add CAPTION_EARNED - 1
	jp ShowCaption
