; The frame: buttons, the count of passes, and what must reach the PPU during VBlank.

INCLUDE "include/game.inc"

DEF DIRTY_ROWS EQU ROOM_TILE_ROWS + 2 ; the room's, then the status bar's
DEF ROWS_PER_VBLANK EQU 2

SECTION "Frame variables", HRAM

hHeld:: db
hPressed:: db ; held now, but not in the previous pass
hWaiting: db ; the main thread has finished its pass
hLcdc:: db
hScx:: db
hScy:: db
hDark:: db ; $FF makes the background black, once hPalettesDirty is set
hPalettesDirty:: db
hRoomPage:: db ; the high byte of the half of vRooms that shows wBackground
hRowsDirty: db ; some flag of wDirtyRows may be set
hRowsLeft: db

SECTION "Dirty rows", WRAM0, ALIGN[5]

wDirtyRows: ds DIRTY_ROWS

SECTION "Shadow OAM", WRAM0, ALIGN[8]

wShadowOam:: ds 256 ; what is drawn past OAM_SIZE is not shown

SECTION "VBlank vector", ROM0[$40]

	push af
	push bc
	push de
	push hl
	jp VBlank

SECTION "Frame", ROM0

DmaCode:
LOAD "DMA routine", HRAM
; Copies page a to OAM.
hRunDma:
	ldh [rDMA], a
	ld a, OAM_SIZE / 4
.wait
	dec a
	jr nz, .wait
	ret
ENDL
DmaCodeEnd:

; Destroys all.
InitFrames::
	ld hl, DmaCode
	ld de, hRunDma
	ld bc, DmaCodeEnd - DmaCode
	call CopyBytes
	xor a
	ldh [hHeld], a
	ldh [hPressed], a
	ldh [hWaiting], a
	fall_into ForgetDirtyRows

; Cancels the copies that MarkRow asked for. Destroys a, bc, hl.
ForgetDirtyRows::
	ld hl, wDirtyRows
	ld bc, DIRTY_ROWS
	call ClearBytes
	ldh [hRowsDirty], a
	ret

; Asks for row a of wBackground to be copied to VRAM. Keeps a; destroys hl.
MarkRow::
	push af
	add LOW(wDirtyRows)
	ld l, a
	ld h, HIGH(wDirtyRows)
	ld a, 1
	ld [hl], a
	ldh [hRowsDirty], a
	pop af
	ret

; Where ret_if_late returns, so that a profile counts it.
OutOfTime::
	ret

; Ends this pass of the main loop and sleeps until the next. Destroys a.
NextFrame::
	ld a, 1
	ldh [hWaiting], a
.sleep
	halt
	ldh a, [hWaiting]
	and a
	jr nz, .sleep
	ret

VBlank:
	ldh a, [hWaiting]
	and a
	jr z, .late
	call BeginPass
	call LatchBand
.late
	ei ; the boss's band may begin before the sound is done
	call UpdateSound
	pop hl
	pop de
	pop bc
	pop af
	reti

; Reads the buttons and counts the pass together, so that buttons indexed by game.frame mean the same
; wherever an emulator ends its frames. Then shows the last pass's work. VBlank only; destroys all.
BeginPass:
	ld c, LOW(rP1)
	ld a, P1_DPAD
	ldh [c], a
	ldh a, [c] ; the lines take a few cycles to settle
	ldh a, [c]
	or $F0
	swap a
	ld b, a
	ld a, P1_BUTTONS
	ldh [c], a
	REPT 6
		ldh a, [c]
	ENDR
	or $F0
	and b
	cpl
	ld b, a
	ld hl, wGame.frame
	inc [hl]
	jr nz, .counted
	inc hl
	inc [hl]
.counted
	ld a, P1_NONE
	ldh [c], a
	ldh a, [hHeld]
	cpl
	and b
	ldh [hPressed], a
	ld a, b
	ldh [hHeld], a
	xor a
	ldh [hWaiting], a

	ld a, HIGH(wShadowOam)
	call hRunDma
	ldh a, [hLcdc]
	ldh [rLCDC], a
	ldh a, [hScx]
	ldh [rSCX], a
	ldh a, [hScy]
	ldh [rSCY], a
	ldh a, [hPalettesDirty]
	and a
	jr nz, UploadPalettes
	ldh a, [hRowsDirty]
	and a
	ret z
	fall_into CopyDirtyRows

; Copies the lowest marked rows, so the status bar comes first. VBlank only; destroys all.
CopyDirtyRows:
	ld a, ROWS_PER_VBLANK
	ldh [hRowsLeft], a
	ld hl, wDirtyRows + DIRTY_ROWS - 1
	REPT DIRTY_ROWS
		ld a, [hl-]
		and a
		call nz, CopyRow
	ENDR
	xor a
	ldh [hRowsDirty], a
	ret

; Sends the background's palettes, or black. VBlank or LCD off only; destroys all.
UploadPalettes::
	xor a
	ldh [hPalettesDirty], a
	ldh a, [hDark]
	ld d, a
	or DMG_SHADES
	ldh [rBGP], a
	ld a, d
	cpl
	ld hl, wBgPalettes
	ld c, LOW(rBCPS)
	fall_into UploadColours

; On a CGB, sends the eight palettes at hl, masked by a, through the index register c.
; VBlank or LCD off only; destroys all.
UploadColours::
	ld d, a
	ldh a, [hIsCgb]
	and a
	ret z
	ld a, PALETTE_INCREMENT
	ldh [c], a
	inc c
	ld b, PALETTES_SIZE / 4
.next
	REPT 4
		ld a, [hl+]
		and d
		ldh [c], a
	ENDR
	dec b
	jr nz, .next
	ret

; Copies the row whose flag is at hl + 1. After the last that fits, returns from CopyDirtyRows too. Keeps hl.
CopyRow:
	push hl
	inc hl
	ld [hl], 0
	ld a, l
	rrca
	rrca
	rrca
	ld c, a
	and $E0
	ld e, a
	ld l, a
	ld a, c
	and 3
	ld c, a ; which eight rows
	add HIGH(wBackground)
	ld h, a
	ld d, HIGH(vStatusBar)
	bit 1, c
	jr nz, .copy
	ldh a, [hRoomPage]
	add c
	ld d, a
.copy
	REPT ROOM_TILE_COLUMNS - 1
		ld a, [hl+]
		ld [de], a
		inc e
	ENDR
	ld a, [hl]
	ld [de], a
	ldh a, [hIsCgb]
	and a
	jp z, .copied
	ldh [rVBK], a
	ld b, HIGH(TileAttributes)
	REPT ROOM_TILE_COLUMNS
		ld c, [hl]
		ld a, [bc]
		ld [de], a
		dec e
		ld l, e
	ENDR
	xor a
	ldh [rVBK], a
.copied
	ld hl, hRowsLeft
	dec [hl]
	pop hl
	ret nz
	pop af
	ret
