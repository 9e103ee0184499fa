; The pause screen: the items held, what each does, and saving the run.

INCLUDE "include/screens.inc"

; Each item has its own place in a grid of four by four, four tiles across and three down.
DEF GRID_ROW EQU 2
DEF GRID_COLUMN EQU 3
DEF NAME_LENGTH EQU 12
DEF HINT_LENGTH EQU 20

SECTION "Pause screen", ROMX, BANK[SCREENS_BANK]

; Runs the pause screen.
; Out: a = 0 to play on, 1 if the run was saved. Destroys bc, de, hl.
PauseScreen::
	ld hl, PausePage
	call OpenPage
	at 1, 0
	ld b, 13
	call DrawPanel
	load_tiles ItemTiles, SCREEN_OBJECT_TILES, 4 * ITEM_COUNT
	ld c, ITEM_COUNT - 1
.slot
	push bc
	call DrawSlot
	pop bc
	dec c
	bit 7, c
	jr z, .slot
	ld bc, 1 << 8 | (ITEM_COUNT - 1)
	call MoveCursor
	push bc
	call EndScreenSetup
	pop bc

.loop
	ld b, PAD_START | PAD_SELECT | PAD_B | PAD_UP | PAD_DOWN | PAD_LEFT | PAD_RIGHT
	call AwaitPress
	ld b, a
	and PAD_START | PAD_B
	jr nz, .playOn
	bit B_PAD_SELECT, b
	jr nz, .save
	ld a, b
	and PAD_LEFT | PAD_UP
	ld b, 1
	jr z, .move
	ld b, -1
.move
	call MoveCursor
	jr .loop
.save
	call SuspendRun
	ld a, 1
	ret
.playOn
	xor a
	ret

; In: c = item. Out: carry if Isaac holds it. Destroys a, hl.
IsHeld::
	ld hl, global_.isaac__upgrades
	ld a, [hli]
	ld h, [hl]
	ld l, a
	ld a, ITEM_COUNT
	sub c
.shift
	add hl, hl
	dec a
	jr nz, .shift
	ret

; In: c = item. Out: de = the tile left of its picture's top. Destroys af, hl.
CursorPlace:
	ld a, c
	and %0011
	add a
	add a
	ld hl, vScreen + GRID_ROW * MAP_WIDTH + GRID_COLUMN - 1
	add_hl_a
	ld de, 3 * MAP_WIDTH
	ld a, c
.down
	sub 4
	jr c, .found
	add hl, de
	jr .down
.found
	ld d, h
	ld e, l
	ret

; Draws an item's picture, or a dot if Isaac lacks it.
; In: c = item. Destroys af, bc, de, hl.
DrawSlot:
	call IsHeld
	jr c, .held
	call CursorPlace
	inc de
	inc de
	ld a, PANEL_DOT
	jp PutTile
.held
	ld hl, ItemPalettes
	ld a, c
	call LookUp
	ld b, a
	ld a, c
	and %1100
	add a
	ld d, a
	add a
	add d
	add GRID_ROW * 8 + 16
	ld d, a
	ld a, c
	and %0011
	swap a
	add a
	add GRID_COLUMN * 8 + 8
	ld e, a
	sla c
	sla c
	jp PutPicture

; Moves the cursor to the next item held, and says what that does.
; In: c = item, b = 1 or -1. Out: c = the new item. Destroys af, b, de, hl.
MoveCursor:
	ld hl, global_.isaac__upgrades
	ld a, [hli]
	or [hl]
	jr z, .none
	call CursorPlace
	ld hl, PANEL_TILE << 8 | PANEL_TILE
	call .putPair
.next
	ld a, c
	add b
	and ITEM_COUNT - 1
	ld c, a
	call IsHeld
	jr nc, .next
	call CursorPlace
	ld hl, PANEL_CURSOR << 8 | (PANEL_CURSOR + 1)
	call .putPair

	ld hl, ItemNames
	at 14, 0
	ld b, NAME_LENGTH
	call .putEntry
	ld hl, ItemHints
	at 15, 0
	ld b, HINT_LENGTH
.putEntry
	push bc
	inc c
	jr .counted
.skip
	ld a, b
	call LookUp
.counted
	dec c
	jr nz, .skip
	pop bc
	jp PutCharacters
.putPair
	push bc
	ld a, h
	call PutTile
	ld c, 1
	call NextRow
	pop bc
	ld a, l
	jp PutTile
.none
	ld hl, NoItemsPage
	jp PutPage

PausePage:
	centred 0, "PAUSED"
	line 17, 0, "SELECT:SAVE AND QUIT"
	end_page
NoItemsPage:
	centred 15, "NO ITEMS YET"
	end_page
