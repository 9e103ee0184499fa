; The title screen: a new run and its character, the suspended one, seed entry, and the records.

INCLUDE "include/screens.inc"

DEF IDLE_FRAMES EQU 720 ; until the opening plays by itself
DEF MENU_ROW EQU 11
DEF MENU_COLUMN EQU 5
DEF SEED_COLUMN EQU MENU_COLUMN + 5
DEF NAME_COLUMN EQU MENU_COLUMN + 8
DEF SEED_DIGITS EQU 5

RSRESET
DEF CHOICE_CONTINUE RB
DEF CHOICE_NEW_RUN RB
DEF CHOICE_SEED RB
DEF CHOICES RB 0

SECTION "Title variables", WRAM0

wChoice: db
wChosenCharacter:: db
wSeedPlace: db ; the digit being changed: 1 for the units up to 5; 0 outside seed entry

SECTION "Title screen", ROMX, BANK[SCREENS_BANK]

; Runs the title screen. Start begins at once: with the chosen seed if there is one, else as the cursor says.
; Out: a = 0 for a new run from wGame.seed, 1 if the suspended run was restored. Destroys bc, de, hl.
TitleScreen::
	ld a, MUSIC_TITLE
	call PlayMusic
	call FirstChoice
	ld [wChoice], a
	xor a
	ld [wSeedPlace], a
.draw
	enter_scene TITLE
	ld hl, TitlePage
	call OpenPage
	ld hl, TitleScene
	call PutScene
	call DrawRecords
	ld hl, ContinuePage
	ld a, [wRecords.suspended]
	and a
	call nz, PutPage
	call DrawMenu
	call EndScreenSetup

.loop
	ld de, IDLE_FRAMES
	ld b, $FF
	call AwaitPressFor
	jr z, .idle
	ld c, a
	bit B_PAD_SELECT, c
	jr nz, .found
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
	call ChooseCharacter
.redraw
	call DrawMenu
	jr .loop

.found
	call FoundScreen
	jr .draw
.idle
	ld a, [wSeedPlace]
	and a
	jr nz, .loop
	call Opening
	and PAD_START
	jr z, .draw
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
	jr z, .story
	ASSERT CHOICE_CONTINUE < CHOICE_NEW_RUN
	jr c, .continue
	call BeginSeedEntry
	jr .redraw

.continue
	call ResumeRun
	ld a, 1
	ret
.story ; for a newcomer
	ld a, [wRecords.best_floor]
	ld hl, wGame.seed_chosen
	or [hl]
	jr nz, .newRun
	call Opening
	and PAD_B
	jp nz, .draw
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

; Left and right go through the characters earned, and B goes back to Isaac.
; In: c = buttons pressed. Destroys af, b, hl.
ChooseCharacter:
	xor a
	bit B_PAD_B, c
	jr nz, .chosen
	ld b, 1
	bit B_PAD_RIGHT, c
	jr nz, .from
	ld b, CHARACTER_COUNT - 1
	bit B_PAD_LEFT, c
	ret z
.from
	ld a, [wChosenCharacter]
.next
	add b
	cp CHARACTER_COUNT
	jr c, .wrapped
	sub CHARACTER_COUNT
.wrapped
	push af
	call IsEarned
	pop hl
	ld a, h
	jr nc, .next
.chosen
	ld [wChosenCharacter], a
	ret

; Out: carry if character a can be played. Destroys a, hl.
IsEarned::
	ASSERT CHARACTER_ISAAC == 0
	cp 1
	ret c
	ld hl, wRecords.characters
	jp IsListed

; Writes the name of character a at de. Destroys af, bc, hl.
PutCharacterName::
	ld hl, .names
	ld bc, 5
	call AddTimes
	ld b, c
	jp PutCharacters
.names
	db "ISAACOTTO WREN "
	assert_rows .names, CHARACTER_COUNT, 5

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

; Draws the cursor, the character, the seed, and the mark under the digit being changed. Destroys af, bc, de, hl.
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

	ld a, [wRecords.characters]
	and a
	jr z, .alone
	ld hl, ArrowsPage
	call PutPage
	at MENU_ROW + CHOICE_NEW_RUN, NAME_COLUMN + 1
	ld a, [wChosenCharacter]
	call PutCharacterName
.alone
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

TitlePage:
	line MENU_ROW + CHOICE_NEW_RUN, MENU_COLUMN, "NEW RUN"
	line MENU_ROW + CHOICE_SEED, MENU_COLUMN, "SEED"
	end_page
ArrowsPage:
	line MENU_ROW + CHOICE_NEW_RUN, NAME_COLUMN, "<     >"
	end_page
ContinuePage:
	line MENU_ROW + CHOICE_CONTINUE, MENU_COLUMN, "CONTINUE"
	end_page
ControlsPage:
	line 15, 1, "A:SHOOT     B:BOMB"
	line 16, 1, "HOLD A TO SIDESTEP"
	line 17, 1, "SELECT:MAP IN PLAY"
	end_page
RecordsPage:
	line 15, 1, "RUNS      WINS"
	line 16, 1, "BEST TIME"
	line 17, 1, "SELECT:YOUR FINDS"
	end_page
BestFloorPage:
	line 16, 6, "FLOOR"
	end_page
