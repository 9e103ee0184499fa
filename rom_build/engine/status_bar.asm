; The status bar. Its first row has hearts and counts; its second has a caption, a boss's health or a name.

INCLUDE "include/game.inc"

DEF CAPTION_FRAMES EQU 80 ; for a name, which its hint then follows
DEF HINT_FRAMES EQU 130
DEF LOOK_NAME_SIZE EQU 14
DEF BAR_TILES EQU 16
DEF FIRST_ROW EQU ROOM_TILE_ROWS

; What the second row can show, after the captions.
RSSET CAPTION_COUNT
DEF LINE_HINT RB HINTED_CAPTIONS
DEF LINE_FLOOR RB
DEF LINE_ROOM RB
DEF LINE_BOSS RB
DEF LINE_SHIELDED_BOSS RB
DEF LINE_STALE RB

SECTION "Status bar variables", HRAM

hCaption: db
hCaptionTimer: db
hShownCounts: ds 5 ; hp, most hp, coins, bombs, keys
hShownLine: db
hShownBossHp: db

SECTION "Status bar", ROM0

; ShowCaption, unless that caption is showing already. Destroys a, hl.
OfferCaption::
	ld hl, hCaption
	cp [hl]
	jr nz, ShowCaption
	fall_into FillCaption

; ShowCaption, unless any is showing. Destroys a, hl.
FillCaption::
	ld hl, hCaptionTimer
	inc [hl]
	dec [hl]
	ret nz
	fall_into ShowCaption

; Shows caption a, and then its hint if it has one. Destroys a.
ShowCaption::
	ldh [hCaption], a
	cp HINTED_CAPTIONS
	ld a, CAPTION_FRAMES
	jr nc, ClearCaption.set
	ld a, CAPTION_FRAMES + HINT_FRAMES
	jr ClearCaption.set

; Destroys a.
ClearCaption::
	xor a
	ldh [hCaption], a
.set
	ldh [hCaptionTimer], a
	ret

; Destroys all.
RedrawStatusBar::
	ld a, LINE_STALE
	ldh [hShownLine], a
	ldh [hShownBossHp], a
	call DrawCounts
	jr UpdateLine

MACRO redraw_if_changed
	ld a, [\1]
	cp [hl]
	jp nz, DrawCounts
	inc l
ENDM

; Once a frame: redraws a row that has changed, the first before the second. Destroys all.
UpdateStatusBar::
	ld hl, hShownCounts
	redraw_if_changed global_.isaac__hp
	redraw_if_changed wRun.max_hp
	redraw_if_changed wRun.coins
	redraw_if_changed global_.isaac__bombs
	redraw_if_changed wRun.keys
	fall_into UpdateLine

UpdateLine:
	call ChooseLine
	ld hl, hShownLine
	cp [hl]
	ld [hl], a
	jr nz, .draw
	cp LINE_BOSS
	ret c
	ld a, [global_.elements + ELEMENT_HP]
	ld hl, hShownBossHp
	cp [hl]
	ret z
.draw
	ld a, FIRST_ROW + 1
	call MarkRow
	ld hl, wStatusTiles + MAP_WIDTH
	ld a, TILE_BLANK
	REPT ROOM_TILE_COLUMNS
		ld [hl+], a
	ENDR
	ldh a, [hShownLine]
	cp LINE_BOSS
	jp nc, DrawBossBar
	cp LINE_FLOOR
	jr nc, DrawName
	ld bc, CAPTION_SIZE
	ld hl, ItemNames
	cp HINTED_CAPTIONS
	jr c, DrawLine
	ld hl, Captions
	sub HINTED_CAPTIONS
	cp LINE_HINT - HINTED_CAPTIONS
	jr c, DrawLine
	ld hl, ItemHints
	sub LINE_HINT - HINTED_CAPTIONS
	fall_into DrawLine

; Writes entry a of the table of texts at hl, each bc long, on the second row.
DrawLine:
	ld de, wStatusTiles + MAP_WIDTH
.at
	call AddTimes
.next
	ld a, [hl+]
	cp 'a'
	jr c, .capital
	sub 'a' - 'A'
.capital
	add TILE_ASCII
	ld [de], a
	inc e
	dec c
	jr nz, .next
	ret

; The floor's number, and the look's name if Z is set, else the room's.
DrawName:
	push af
	ld hl, wStatusTiles + MAP_WIDTH
	ld a, TILE_STAIRS
	ld [hl+], a
	ld a, [wGame.floor]
	add TILE_ASCII + '0'
	ld [hl], a
	ld de, wStatusTiles + MAP_WIDTH + 3
	ld hl, wRoomName
	ld c, ROOM_NAME_SIZE
	pop af
	jr nz, DrawLine.next
	call Look
	ld hl, LookNames
	ld bc, LOOK_NAME_SIZE
	jr DrawLine.at

; Out: a = what the second row should show. Runs the caption's timer.
ChooseLine:
	ld hl, hCaptionTimer
	ld a, [hl]
	and a
	jr z, .noCaption
	dec [hl]
	cp HINT_FRAMES
	ldh a, [hCaption]
	ret nc
	cp HINTED_CAPTIONS
	ret nc
	add LINE_HINT
	ret
.noCaption
	ld a, [wRoom.enemies]
	and a
	ld a, LINE_FLOOR
	ret z
	ld a, [wDuel.lives]
	and a
	ld a, LINE_ROOM
	ret z
	ld a, [wDuel.act]
	dec a
	cp ACT_DEATH - ACT_FIRST
	jr c, .fighting
	ld a, [wDungeon.boss]
	add CAPTION_BOSS - KIND_GLOOP
	ret
.fighting
	ld a, [wMinds + MIND_POSE]
	and MIND_POSE_SHIELDED_MASK
	ld a, LINE_BOSS
	ret z
	inc a
	ret

; A skull or a shield, the health of this phase, and the phases left.
DrawBossBar:
	ld hl, wStatusTiles + MAP_WIDTH
	ld [hl], TILE_SKULL
	jr z, .open
	ld [hl], TILE_SHIELD
.open
	ld hl, wStatusTiles + MAP_WIDTH + BAR_TILES + 2
	ld a, TILE_ASCII + 'X'
	ld [hl+], a
	ld a, [wDuel.lives]
	add TILE_ASCII + '0'
	ld [hl], a
	ld a, [global_.elements + ELEMENT_SHEET]
	add SHEET_HP
	ld l, a
	ld h, HIGH(global_)
	ld a, [hl]
	ASSERT BAR_TILES == 16
	swap a
	and $F
	ld c, a ; hp to a tile
	ld hl, wStatusTiles + MAP_WIDTH + 1
	ld a, [global_.elements + ELEMENT_HP]
	ldh [hShownBossHp], a
	ld b, BAR_TILES
.full
	sub c
	jr c, .partial
	ld [hl], TILE_BAR + 8
	inc l
	dec b
	jr nz, .full
	ret
.partial ; eighths of a tile, rounded up
	add c
	add a
	add a
	add a
	ld [hl], TILE_BAR
	jr z, .empty
.eighth
	inc [hl]
	sub c
	jr z, .empty
	jr nc, .eighth
.empty
	inc l
	dec b
	ret z
	ld [hl], TILE_BAR
	jr .empty

DrawCounts:
	ld a, FIRST_ROW
	call MarkRow
	ld a, [global_.isaac__hp]
	ldh [hShownCounts], a
	ld b, a
	ld a, [wRun.max_hp]
	ldh [hShownCounts + 1], a
	ld c, a
	ld hl, wStatusTiles
	ld d, 0 ; half hearts so far
.heart
	ld a, b
	sub d
	jr c, .lost
	jr z, .lost
	dec a
	ld a, TILE_HEART
	jr nz, .put
	ld a, TILE_HALF_HEART
	jr .put
.lost
	ld a, d
	cp c
	ld a, TILE_EMPTY_HEART
	jr c, .put
	ld a, TILE_BLANK
.put
	ld [hl+], a
	inc d
	inc d
	ld a, d
	cp MAX_HP
	jr nz, .heart
	ld a, TILE_BLANK
	ld [hl+], a
	ld a, [wRun.coins]
	ldh [hShownCounts + 2], a
	ld [hl], TILE_COIN
	call DrawCount
	ld a, [global_.isaac__bombs]
	ldh [hShownCounts + 3], a
	ld [hl], TILE_BOMB
	call DrawCount
	ld a, [wRun.keys]
	ldh [hShownCounts + 4], a
	ld [hl], TILE_KEY
	fall_into DrawCount

; Writes a, up to 99, in the two tiles after hl, and leaves hl after them.
DrawCount:
	inc l
	cp 10
	jr nc, .twoDigits
	add TILE_ASCII + '0'
	ld [hl+], a
	ld a, TILE_BLANK
	ld [hl+], a
	ret
.twoDigits
	cp 99
	jr c, .divide
	ld a, 99
.divide
	ld b, TILE_ASCII + '0' - 1
.tens
	inc b
	sub 10
	jr nc, .tens
	ld [hl], b
	inc l
	add TILE_ASCII + '0' + 10
	ld [hl+], a
	ret

Captions::
	padded "ONE MORE HEART!", CAPTION_SIZE
	padded "A SECRET ROOM!", CAPTION_SIZE
	padded "IT NEEDS A KEY", CAPTION_SIZE
	padded "NOT ENOUGH COINS", CAPTION_SIZE
	padded "NO HEART TO SPARE", CAPTION_SIZE
	padded "NO ROOM FOR MORE", CAPTION_SIZE
	padded "DODGE IT TO DAZE IT!", CAPTION_SIZE
	padded "YOUR DROPS RUN HOT!", CAPTION_SIZE
	padded "SWORDS: A HARD TRIAL", CAPTION_SIZE
	padded "HOLD A, THEN LET GO", CAPTION_SIZE
	padded "B ON THE MOVE: DASH", CAPTION_SIZE
	padded "OTTO CAN BE PLAYED!", CAPTION_SIZE
	padded "WREN CAN BE PLAYED!", CAPTION_SIZE
.bosses::
	padded "GLOOP, THE POND KING", CAPTION_SIZE
	padded "   THE QUEEN BEE", CAPTION_SIZE
	padded "     THE BORER", CAPTION_SIZE
	padded "     THE WEAVER", CAPTION_SIZE
	padded "    THE FURNACE", CAPTION_SIZE
	padded "    THE BELLOWS", CAPTION_SIZE
	padded "     THE ANVIL", CAPTION_SIZE
	assert_rows Captions, CAPTION_COUNT - HINTED_CAPTIONS, CAPTION_SIZE

LookNames:
	padded "THE GARDEN", LOOK_NAME_SIZE
	padded "THE CLOCKWORKS", LOOK_NAME_SIZE
	padded "THE FORGE", LOOK_NAME_SIZE
	assert_rows LookNames, N_LOOKS, LOOK_NAME_SIZE
