; Writing to VRAM while the LCD is on, and the page that the screens outside play draw on.

INCLUDE "include/game.inc"

DEF FLASH_SHADES EQU %10_00_00_00

SECTION "Video memory", VRAM[$8000]

vObjectTiles:: ds TILE_BLANK * TILE_SIZE
vFontTiles: ds FONT_TILES * TILE_SIZE
vLookTiles:: ds LOOK_TILES * TILE_SIZE
vHudTiles:: ds HUD_TILES * TILE_SIZE
vRooms:: ds 2 * ROOM_TILE_ROWS * MAP_WIDTH ; two rooms, one above the other
vStatusBar:: ds 2 * MAP_WIDTH
vScreen:: ds SCREEN_HEIGHT / 8 * MAP_WIDTH

SECTION "Background palettes", WRAM0

wBgPalettes:: ds PALETTES_SIZE

; Waits, with interrupts off, until VRAM is free for at least 16 more cycles. Destroys a.
MACRO wait_for_vram
	di
.busy\@
	ldh a, [rSTAT]
	and STAT_BUSY
	jr nz, .busy\@
ENDM

SECTION "Video", ROM0

; Loads what never changes and leaves a black page. LCD and interrupts off; destroys all.
InitVideo::
	xor a
	ldh [rIE], a ; the routines below enable interrupts
	ld a, NO_LINE
	ldh [rLYC], a
	ld a, STAT_LYC
	ldh [rSTAT], a
	ld a, FLASH_SHADES
	ldh [rOBP1], a
	ld a, 7
	ldh [rWX], a
	ld a, ROOM_TILE_ROWS * 8
	ldh [rWY], a
	ld a, BANK(FontTiles)
	ld hl, FontTiles
	ld de, vFontTiles
	ld bc, FONT_TILES * TILE_SIZE
	call CopyFromBank
	call LoadHudTiles

	ld a, BANK(ObjectPalettes)
	ld hl, ObjectPalettes
	call SetBgPalettes ; as a staging place
	ld a, $FF
	ld hl, wBgPalettes
	ld c, LOW(rOCPS)
	call UploadColours
	ld a, BANK(LookPalettes)
	ld hl, LookPalettes
	call SetBgPalettes

	ld hl, $FE00
	ld bc, OAM_SIZE
	call ClearBytes
	call HideObjects
	call ShowPage
	ld a, $FF
	ldh [hDark], a
	jp UploadPalettes

; Destroys all.
LoadHudTiles::
	ld a, BANK(HudTiles)
	ld hl, HudTiles
	ld de, vHudTiles
	ld bc, HUD_TILES * TILE_SIZE
	fall_into CopyToVram

; Copies bc bytes (even, not 0) from hl in bank a to the even address de, and leaves both after them.
; Takes about a frame for 700 bytes. Destroys a, bc.
CopyToVram::
	push hl
	ld hl, hBank
	ld h, [hl]
	call SwitchBank
	ld a, h
	pop hl
	push af
	srl b
	rr c
	dec bc
	inc b
	inc c
.next
	wait_for_vram
	ld a, [hl+]
	ld [de], a
	inc e
	ld a, [hl+]
	ld [de], a
	ei
	inc de
	dec c
	jr nz, .next
	dec b
	jr nz, .next
	pop af
	jp SwitchBank

; Writes tile a at de in a tile map, in its usual colours, and advances de. Destroys a.
PutTile::
	push bc
	ld c, a
	ld b, HIGH(TileAttributes)
	ld a, [bc]
	ld b, a
	jr PutTileWithPalette.write

; PutTile, with the CGB attributes in b.
PutTileWithPalette::
	push bc
	ld c, a
.write
	ldh a, [hIsCgb]
	and a
	jr nz, .colour
	wait_for_vram
	ld a, c
	ld [de], a
	jr .done
.colour
	wait_for_vram
	ld a, c
	ld [de], a
	ld a, 1
	ldh [rVBK], a
	ld a, b
	ld [de], a
	xor a
	ldh [rVBK], a
.done
	inc de
	pop bc
	reti

; Writes the text at hl, up to a 0, at de in a tile map. Leaves both after it; destroys a.
PutText::
	ld a, [hl+]
	and a
	ret z
	add TILE_ASCII
	call PutTile
	jr PutText

; Blanks b rows of a tile map from de. Destroys a, bc, de.
BlankRows::
	ld c, ROOM_TILE_COLUMNS
.next
	ld a, TILE_BLANK
	call PutTile
	dec c
	jr nz, .next
	ld a, e
	add MAP_WIDTH - ROOM_TILE_COLUMNS
	ld e, a
	adc d
	sub e
	ld d, a
	dec b
	jr nz, BlankRows
	ret

; Takes the background's palettes from hl in bank a, for the next Lighten. Destroys all.
SetBgPalettes::
	ld de, wBgPalettes
	ld bc, PALETTES_SIZE
	jp CopyFromBank

; Hides the boss too. Destroys a, bc, hl.
HideObjects::
	call HideBand
	ld hl, wShadowOam
	ld bc, OAM_SIZE
	jp ClearBytes

; Turns the picture black and hides the objects. Takes a frame; destroys a, bc, hl.
Darken::
	call HideObjects
	ld a, $FF
	jr Lighten.change

; Starts a screen: the picture is black, and vScreen blank, until EndScreenSetup. Destroys all.
BeginScreen::
	call Darken
	call ShowPage
	ld de, vScreen
	ld b, SCREEN_HEIGHT / 8
	jr BlankRows

EndScreenSetup::
	fall_into Lighten

; Shows the picture in the latest palettes. Takes a frame; destroys a.
Lighten::
	xor a
.change
	ldh [hDark], a
	ld a, 1
	ldh [hPalettesDirty], a
	jp NextFrame

; Shows vScreen in place of the room and the status bar. Destroys a.
ShowPage:
	ld a, OBJECT_SHADES
	ldh [rOBP0], a
	ld a, LCDC_SCREEN
	ldh [hLcdc], a
	xor a
	ldh [hScx], a
	ld a, (vScreen - vStatusBar) / MAP_WIDTH * 8
	ldh [hScy], a
	ret
