; The title screen: a new run, the suspended one, seed entry, and the records.

INCLUDE "include/screens.inc"

DEF PICTURE_ROWS EQU 11
DEF MENU_ROW EQU 11
DEF MENU_COLUMN EQU 5
DEF SEED_COLUMN EQU MENU_COLUMN + 5
DEF SEED_DIGITS EQU 5

RSRESET
DEF CHOICE_CONTINUE RB
DEF CHOICE_NEW_RUN RB
DEF CHOICE_SEED RB
DEF CHOICES RB 0

SECTION "Title variables", WRAM0

wChoice: db
wSeedPlace: db ; the digit being changed: 1 for the units up to 5; 0 outside seed entry

SECTION "Title screen", ROMX, BANK[SCREENS_BANK]

; Runs the title screen. Start begins at once: with the chosen seed if there is one, else as the cursor says.
; Out: a = 0 for a new run from wGame.seed, 1 if the suspended run was restored. Destroys bc, de, hl.
TitleScreen::
	ld a, MUSIC_TITLE
	call PlayMusic
	ld hl, TitlePage
	call OpenPage
	call DrawPicture
	call DrawRecords
	ld hl, ContinuePage
	ld a, [wRecords.suspended]
	and a
	call nz, PutPage
	call FirstChoice
	ld [wChoice], a
	xor a
	ld [wSeedPlace], a
	call DrawMenu
	call EndScreenSetup

.loop
	ld b, PAD_A | PAD_B | PAD_START | PAD_UP | PAD_DOWN | PAD_LEFT | PAD_RIGHT
	call AwaitPress
	ld c, a
	bit B_PAD_START, c
	jr nz, .start
	ld a, [wSeedPlace]
	and a
	jr z, .menu
	call EditSeed
	jr .redraw
.menu
	bit B_PAD_A, c
	jr nz, .choose
	call MoveCursor
.redraw
	call DrawMenu
	jr .loop

.start
	ld a, [wSeedPlace]
	ld hl, wGame.seed_chosen
	or [hl]
	jr nz, .newRun
	ld a, [wChoice]
	cp CHOICE_CONTINUE
	jr z, .continue
	jr .newRun
.choose
	ld a, [wChoice]
	cp CHOICE_NEW_RUN
	jr z, .newRun
	ASSERT CHOICE_CONTINUE < CHOICE_NEW_RUN
	jr c, .continue
	call BeginSeedEntry
	jr .redraw

.continue
	call ResumeRun
	ld a, 1
	ret
.newRun
	ld a, [wGame.seed_chosen]
	and a
	call z, PickSeed
	call ForgetResumedRun
	xor a
	ret

; Out: a = the top line of the menu, which is Continue only with a suspended run. Destroys f.
FirstChoice:
	ld a, [wRecords.suspended]
	ASSERT CHOICE_CONTINUE == 0 && CHOICE_NEW_RUN == 1
	xor 1
	ret

; In: c = buttons pressed. Destroys af, b, hl.
MoveCursor:
	call FirstChoice
	ld b, a
	ld hl, wChoice
	ld a, [hl]
	bit B_PAD_DOWN, c
	jr z, .notDown
	cp CHOICES - 1
	ret z
	inc [hl]
	ret
.notDown
	bit B_PAD_UP, c
	ret z
	cp b
	ret z
	dec [hl]
	ret

; Makes a seed from the moment of the press and the number of runs played. Destroys af, bc, de, hl.
PickSeed:
	ld hl, wGame.frame
	ld a, [hli]
	ld e, a
	ld a, [wRecords.runs]
	swap a
	add [hl]
	ld d, a
	; Multiplying by an odd number scatters neighbouring moments, and keeps them all distinct.
	ld bc, $9E37
	ld hl, 0
	ld a, 16
.multiply
	add hl, hl
	sla c
	rl b
	jr nc, .next
	add hl, de
.next
	dec a
	jr nz, .multiply
	jr SetSeed

; Starts seed entry, from 00000 unless one was already chosen. Destroys af, hl.
BeginSeedEntry:
	ld a, SEED_DIGITS
	ld [wSeedPlace], a
	ld hl, wGame.seed_chosen
	ld a, [hl]
	and a
	ret nz
	inc [hl]
	ld hl, 0
	fall_into SetSeed

; In: hl = seed. Destroys a.
SetSeed:
	ld a, l
	ld [wGame.seed], a
	ld a, h
	ld [wGame.seed + 1], a
	ret

; Left and right pick a digit; up and down count it, within 0 to 65,535. A keeps the seed and B drops it.
; In: c = buttons pressed, a = wSeedPlace. Destroys af, b, de, hl.
EditSeed:
	ld b, a
	ld hl, wSeedPlace
	bit B_PAD_A, c
	jr nz, .keep
	bit B_PAD_B, c
	jr nz, .drop
	bit B_PAD_LEFT, c
	jr nz, .left
	bit B_PAD_RIGHT, c
	jr nz, .right

	call PlaceValue
	ld hl, wGame.seed
	ld a, [hli]
	ld h, [hl]
	ld l, a
	bit B_PAD_UP, c
	jr z, .down
	add hl, de
	ret c
	jr SetSeed
.down
	sub e
	ld l, a
	ld a, h
	sbc d
	ld h, a
	ret c
	jr SetSeed
.left
	cp SEED_DIGITS
	ret z
	inc [hl]
	ret
.right
	dec a
	ret z
	ld [hl], a
	ret
.drop
	xor a
	ld [wGame.seed_chosen], a
.keep
	ld [hl], 0
	ld a, CHOICE_NEW_RUN
	ld [wChoice], a
	ret

; Draws the cursor, the seed, and the mark under the digit being changed. Destroys af, bc, de, hl.
DrawMenu:
	at MENU_ROW, MENU_COLUMN - 2
	ld bc, 1 ; b is the line
.line
	ld a, [wChoice]
	cp b
	ld a, ' ' + TILE_ASCII
	jr nz, .cursor
	ld a, '>' + TILE_ASCII
.cursor
	call PutTile
	call NextRow
	inc b
	ld a, b
	cp CHOICES
	jr nz, .line

	at MENU_ROW + CHOICES, SEED_COLUMN
	ld b, SEED_DIGITS
.digit
	ld a, [wSeedPlace]
	cp b
	ld a, ' ' + TILE_ASCII
	jr nz, .mark
	ld a, '^' + TILE_ASCII
.mark
	call PutTile
	dec b
	jr nz, .digit

	at MENU_ROW + CHOICE_SEED, SEED_COLUMN
	ld a, [wGame.seed_chosen]
	and a
	jp nz, PutSeed
	ld hl, .any
	jp PutText
.any
	db "ANY  ", 0

; Draws the records, once a run has ended. Destroys af, bc, de, hl.
DrawRecords:
	ld a, [wRecords.best_floor]
	and a
	ld hl, ControlsPage
	jp z, PutPage
	ld hl, RecordsPage
	call PutPage
	at 15, 5
	ld hl, wRecords.runs
	ld b, 4
	call PutWord
	at 15, 15
	ld hl, wRecords.wins
	ld b, 4
	call PutWord
	ld hl, wRecords.wins
	ld a, [hli]
	or [hl]
	jr nz, .time
	ld hl, BestFloorPage
	call PutPage
	at 16, 18
	ld a, [wRecords.best_floor]
	ld b, 1
	jp PutByte
.time
	at 16, 13
	ld hl, wRecords.best_seconds
	ld a, [hli]
	ASSERT wRecords.best_seconds + 1 == wRecords.best_minutes
	ld h, [hl]
	ld l, a
	jp PutTime

; Destroys af, bc, de, hl.
DrawPicture:
	ld a, BANK(TitlePalettes)
	ld hl, TitlePalettes
	call SetBgPalettes
	load_tiles TitleTiles, SCREEN_BG_TILES, (TitleTiles.end - TitleTiles) / TILE_SIZE
	ld hl, TitleMap
	at 0, 0
.row
	ld c, PAGE_COLUMNS
.tile
	push hl
	ld a, TitleColours - TitleMap
	call LookUp
	ld b, a
	pop hl
	ld a, [hli]
	call PutTileWithPalette
	dec c
	jr nz, .tile
	ld c, PAGE_COLUMNS
	call NextRow
	ld a, l
	cp LOW(TitleColours)
	jr nz, .row
	ret

TitlePage:
	line MENU_ROW + CHOICE_NEW_RUN, MENU_COLUMN, "NEW RUN"
	line MENU_ROW + CHOICE_SEED, MENU_COLUMN, "SEED"
	end_page
ContinuePage:
	line MENU_ROW + CHOICE_CONTINUE, MENU_COLUMN, "CONTINUE"
	end_page
ControlsPage:
	line 15, 1, "A:SHOOT SELECT:MAP"
	line 16, 1, "B:BOMB  START:PLAY"
	end_page
RecordsPage:
	line 15, 1, "RUNS      WINS"
	line 16, 1, "BEST TIME"
	end_page
BestFloorPage:
	line 16, 6, "FLOOR"
	end_page

TitleTiles:
	INCBIN "art/pictures/title.2bpp"
.end
	ASSERT @ - TitleTiles <= 128 * TILE_SIZE, "art/pictures/title has more than 128 different tiles"
TitleMap:
	INCBIN "art/pictures/title.tilemap"
	ASSERT @ - TitleMap == PICTURE_ROWS * PAGE_COLUMNS, "art/pictures/title must be 160x88"
; The entry of TitlePalettes for each tile of the map.
TitleColours:
	ds 5 * PAGE_COLUMNS, 0
	REPT 5
		db 0, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 0
	ENDR
	ds PAGE_COLUMNS, 4
