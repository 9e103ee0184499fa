; Power-on.

INCLUDE "include/game.inc"

SECTION "Stack", WRAM0

wStack: ds 256
wStackTop:

SECTION "Console", HRAM

hIsCgb:: db

SECTION "Crash", ROM0[$38]

; Where a jump into the ROM's padding ends. Stops, with the culprit's address on the stack.
Crash::
	di
	ld b, b
.forever
	jr .forever

SECTION "Header", ROM0[$100]

	nop
	jp Boot
	ds $150 - @, 0

SECTION "Boot", ROM0

Boot:
	di
	ld sp, wStackTop
	sub BOOT_A_CGB
	sub 1
	sbc a
	ldh [hIsCgb], a
.waitForVBlank
	ldh a, [rLY]
	cp SCREEN_HEIGHT
	jr nz, .waitForVBlank
	xor a
	ldh [rLCDC], a

	ld a, RULES_BANK
	call SwitchBank
	ld hl, wGame
	ld bc, SIZEOF_GAME
	call ClearBytes
	call ForgetRun
	call InitFrames
	call InitVideo
	call InitSound
	farcall InitSave

	ldh a, [hLcdc]
	ldh [rLCDC], a
	xor a
	ldh [rIF], a
	ld a, IE_VBLANK | IE_STAT
	ldh [rIE], a
	ei
	jp Main
