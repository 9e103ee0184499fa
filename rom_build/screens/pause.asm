; The pause screen: the items held, what each does, and saving the run.

INCLUDE "include/screens.inc"

SECTION "Pause screen", ROMX, BANK[SCREENS_BANK]

; Runs the pause screen.
; Out: a = 0 to play on, 1 if the run was saved. Destroys bc, de, hl.
PauseScreen::
	ld hl, PausePage
	call OpenPage
	ld hl, global_.isaac__upgrades
	call DrawGrid
	push bc
	call EndScreenSetup
	pop bc

.loop
	ld b, PAD_START | PAD_SELECT | PAD_B | PAD_ARROWS
	call AwaitPress
	ld b, a
	and PAD_START | PAD_B
	jr nz, .playOn
	bit B_PAD_SELECT, b
	jr nz, .save
	call MoveInGrid
	jr .loop
.save
	call SuspendRun
	ld a, 1
	ret
.playOn
	xor a
	ret

PausePage:
	centred 0, "PAUSED"
	line 17, 0, "SELECT:SAVE AND QUIT"
	end_page
