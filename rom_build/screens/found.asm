; What has been found, in any run: a page of items, one of pairs, and one of bosses and characters.

INCLUDE "include/screens.inc"

DEF TURN EQU PAD_A | PAD_SELECT
DEF LEAVE EQU PAD_B | PAD_START
DEF PAIR_NAME_SIZE EQU CAPTION_SIZE - STRLEN(#PAIR_PREFIX)

SECTION "Found screen", ROMX, BANK[SCREENS_BANK]

; A or Select turns the page; B or Start leaves. Destroys af, bc, de, hl.
FoundScreen::
	enter_scene FOUND
	ld hl, ItemsPage
	call OpenPage
	ld hl, wRecords.items
	call DrawGrid
	push bc
	call EndScreenSetup
	pop bc
.items
	ld b, TURN | LEAVE | PAD_ARROWS
	call AwaitPress
	ld b, a
	and LEAVE
	ret nz
	ld a, b
	and TURN
	jr nz, .pairs
	call MoveInGrid
	jr .items

.pairs
	ld hl, PairsPage
	call OpenPage
	at 1, 0
	ld b, 2 * PAIR_COUNT
	call DrawPanel
	at 1, 6
	ld b, 2 * PAIR_COUNT
	call BlankRows
	ld hl, DrawPair
	ld c, PAIR_COUNT
	call ForEachEntry
	call .show
	ret nz

	ld hl, DeedsPage
	call OpenPage
	ld hl, DrawBossName
	ld c, N_BOSSES
	call ForEachEntry
	ld hl, DrawCharacter
	ld c, CHARACTER_COUNT - 1
	call ForEachEntry
.show
	call EndScreenSetup
	ld b, TURN | LEAVE
	call AwaitPress
	and LEAVE
	ret

; Calls hl with each number below c in c.
ForEachEntry:
	dec c
	push bc
	push hl
	call CallHl
	pop hl
	pop bc
	ld a, c
	and a
	jr nz, ForEachEntry
	ret

; Out: de = the place a rows below de. Destroys af, hl.
RowsDown:
	push bc
	ld h, d
	ld l, e
	ld bc, MAP_WIDTH
	call AddTimes
	ld d, h
	ld e, l
	pop bc
	ret

; Pair c's items, and its name once it has been made. Until then only the first item shows, as a hint.
DrawPair:
	ld a, c
	add a
	at 2, 7
	call RowsDown
	push de
	ld a, c
	ld hl, Pairs
	call LookUpWord
	push hl
	ld a, c
	swap a
	add 8 + 16
	ld d, a
	ld e, 8 + 8
	push bc
	ld c, l
	call PutItem
	pop bc
	ld a, c
	ld hl, wRecords.pairs
	call IsListed
	pop hl
	jr nc, .unknown
	add_to e, 4
	push bc
	ld c, h
	call PutItem
	pop bc
	pop de
	ld a, c
	add CAPTION_PAIR
	ld hl, ItemNames + CAPTION_SIZE - PAIR_NAME_SIZE
	ld bc, CAPTION_SIZE
	call AddTimes
	ld b, PAIR_NAME_SIZE
	jp PutCharacters
.unknown
	pop de
	ld hl, Unknown
	jp PutText

DrawBossName:
	ld a, c
	at 2, 0
	call RowsDown
	ld a, c
	ld hl, wRecords.bosses
	call IsListed
	ld a, c
	ld hl, Captions.bosses
	jp c, PutCaption
	add_to e, (PAGE_COLUMNS - 3) / 2
	ld hl, Unknown
	jp PutText

; The name of character c + 1, above the deed that earns it.
DrawCharacter:
	ld a, c
	add a
	add c
	at 12, 0
	call RowsDown
	inc c
	ld a, c
	call IsEarned
	ld a, c
	jp c, PutCharacterName
	ld hl, Unknown
	jp PutText

Unknown:
	db "???", 0

ItemsPage:
	centred 0, "ITEMS FOUND"
	line 17, 0, "A:NEXT        B:BACK"
	end_page
PairsPage:
	centred 0, "PAIRS MADE"
	line 17, 0, "A:NEXT        B:BACK"
	end_page
DeedsPage:
	centred 0, "BOSSES BEATEN"
	centred 10, "FRIENDS"
	line 13, 1, "REACH THE FORGE"
	line 16, 1, "BEAT A BOSS UNHURT"
	end_page
