; The grid of items, with a cursor, that the pause screen and the page of what has been found share.

INCLUDE "include/screens.inc"

; Each item has its own place in a grid of four by four, four tiles across and three down.
DEF GRID_ROW EQU 2
DEF GRID_COLUMN EQU 3
DEF GRID_SIDE EQU 4

SECTION "Grid variables", WRAM0

wShownItems: dw

SECTION "Grid", ROMX, BANK[SCREENS_BANK]

; Draws the items whose flags are at hl. Out: c = the item under the cursor. Destroys af, b, de, hl.
DrawGrid::
	ld a, [hli]
	ld [wShownItems], a
	ld a, [hl]
	ld [wShownItems + 1], a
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
	ld bc, PAD_RIGHT << 8 | (ITEM_COUNT - 1)
	jp MoveInGrid

; In: a = item. Out: carry if the grid shows it. Destroys a, hl.
IsShown:
	ld hl, wShownItems
	jp IsListed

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

; Draws an item's picture, or a dot if it is not shown.
; In: c = item. Destroys af, bc, de, hl.
DrawSlot:
	ld a, c
	call IsShown
	jr c, .held
	call CursorPlace
	inc de
	inc de
	ld a, PANEL_DOT
	ld b, PALETTE_TEXT
	jp PutTileWithPalette
.held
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
	fall_into PutItem

; PutPicture, for item c.
PutItem::
	ld hl, ItemPalettes
	ld a, c
	call LookUp
	ld b, a
	sla c
	sla c
	jp PutPicture

; Left and right go through the items in order. In: c = item, b = 1 or -1. Out: c = the new item. Destroys af, hl.
StepAlong:
	ld a, c
	add b
	and ITEM_COUNT - 1
	ld c, a
	call IsShown
	jr nc, StepAlong
	ret

; Up and down go to the next row that has an item, and there to the nearest column.
; In: c = item, b = a row's items, or minus that. Out: c = the new item. Destroys af, de, hl.
StepAcross:
	ld a, c
	add b
	and ITEM_COUNT - 1
	ld c, a
	ld de, .nearest
.column
	ld a, [de]
	inc de
	cp GRID_SIDE
	jr z, StepAcross
	add c
	ld l, a
	xor c
	and -GRID_SIDE
	jr nz, .column
	push hl
	ld a, l
	call IsShown
	pop hl
	jr nc, .column
	ld c, l
	ret
.nearest
	db 0, -1, 1, -2, 2, -3, 3, GRID_SIDE

; Moves the cursor, and says what its item does.
; In: c = item, b = the arrow pressed. Out: c = the new item. Destroys af, b, de, hl.
MoveInGrid::
	ld hl, wShownItems
	ld a, [hli]
	or [hl]
	ld hl, NoItemsPage
	jp z, PutPage
	call CursorPlace
	ld hl, PANEL_TILE << 8 | PANEL_TILE
	call .putPair
	ld a, b
	and PAD_LEFT | PAD_UP
	ld a, b
	ld b, 1
	jr z, .forwards
	ld b, -1
.forwards
	and PAD_UP | PAD_DOWN
	jr nz, .across
	call StepAlong
	jr .moved
.across
	sla b
	sla b
	call StepAcross
.moved
	call CursorPlace
	ld hl, PANEL_CURSOR << 8 | (PANEL_CURSOR + 1)
	call .putPair
	ld hl, ItemNames
	at 14, 0
	call .putEntry
	ld hl, ItemHints
	at 15, 0
.putEntry
	push bc
	ld a, c
	call PutCaption
	pop bc
	ret
.putPair
	push bc
	ld b, PALETTE_TEXT
	ld a, h
	call PutTileWithPalette
	ld c, 1
	call NextRow
	ld a, l
	call PutTileWithPalette
	pop bc
	ret

NoItemsPage:
	centred 15, "NO ITEMS YET"
	end_page
