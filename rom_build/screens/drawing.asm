; What the screens draw with: pages of text, numbers, a light panel, and objects.

INCLUDE "include/screens.inc"

SECTION "Screen drawing variables", WRAM0

wNextObject:: db ; offset of the first unused entry of wShadowOam

SECTION "Screen drawing", ROMX, BANK[SCREENS_BANK]

; Blanks the screen and writes a page on it.
; In: hl = page. Destroys af, bc, de, hl.
OpenPage::
	push hl
	call BeginScreen
	xor a
	ld [wNextObject], a
	pop hl
	fall_into PutPage

; In: hl = page. Destroys af, bc, de, hl.
PutPage::
	ld a, [hli]
	ld e, a
	ld a, [hli]
	ld d, a
	and a
	ret z
	call PutText
	jr PutPage

; Writes text of a fixed length.
; In: hl = ASCII, b = length, de = place. Out: de after it. Destroys af, b, hl.
PutCharacters::
	ld a, [hli]
	add TILE_ASCII
	call PutTile
	dec b
	jr nz, PutCharacters
	ret

; Writes a byte in decimal, right-aligned.
; In: a = value, b = digits, de = place. Out: de after it. Destroys af, bc, hl.
PutByte::
	ld l, a
	ld h, 0
	jr PutSpaced

; The same for the word at hl.
PutWord::
	ld a, [hli]
	ld h, [hl]
	ld l, a
PutSpaced:
	ld c, ' '
	fall_into PutDigits

; Writes a number in decimal. One that is too wide shows 9 in place of its excess.
; In: hl = value, b = digits (1 to 5), c = what stands for a leading zero, de = place.
; Out: de after it. Destroys af, bc, hl.
PutDigits::
	push de
	call PlaceValue
	push bc
	ld b, -1
.subtract
	inc b
	ld a, l
	sub e
	ld l, a
	ld a, h
	sbc d
	ld h, a
	jr nc, .subtract
	add hl, de
	ld a, b
	pop bc
	pop de
	cp 10
	jr c, .fits
	ld a, 9
.fits
	and a
	jr nz, .significant
	dec b
	jr z, .last
	inc b
	jr .put
.last
	inc b
.significant
	ld c, '0'
.put
	add c
	add TILE_ASCII
	call PutTile
	dec b
	jr nz, PutDigits
	ret

; In: b = 1 for the units up to 5 for the ten thousands. Out: de = its value. Destroys af.
PlaceValue::
	push hl
	ld hl, .values - 2
	ld e, b
	ld d, 0
	add hl, de
	add hl, de
	ld a, [hli]
	ld d, [hl]
	ld e, a
	pop hl
	ret
.values
	dw 1, 10, 100, 1000, 10000

; Writes a time as MMM:SS.
; In: h = minutes, l = seconds, de = place. Destroys af, bc, de, hl.
PutTime::
	push hl
	ld a, h
	ld b, 3
	call PutByte
	ld a, ':' + TILE_ASCII
	call PutTile
	pop hl
	ld h, 0
	ld bc, 2 << 8 | '0'
	jr PutDigits

; Writes the run's seed as five digits.
; In: de = place. Destroys af, bc, de, hl.
PutSeed::
	ld hl, wGame.seed
	ld a, [hli]
	ld h, [hl]
	ld l, a
	ld bc, 5 << 8 | '0'
	jr PutDigits

; Moves de from just after c tiles to below the first of them. Destroys af.
NextRow::
	ld a, MAP_WIDTH
	sub c
	add e
	ld e, a
	ret nc
	inc d
	ret

; Fills whole rows with a light ground, on which outlined objects show.
; In: de = start of the first row, b = rows. Destroys af, bc, de, hl.
DrawPanel::
	push bc
	push de
	load_tiles PauseTiles, SCREEN_BG_TILES, PANEL_TILES
	pop de
	pop bc
	ld hl, PALETTE_TEXT << 8 | PANEL_TILE
	fall_into FillRows

; Fills b rows from de with tile l in palette h. Destroys af, bc, de.
FillRows:
	ld c, PAGE_COLUMNS
.tile
	push bc
	ld b, h
	ld a, l
	call PutTileWithPalette
	pop bc
	dec c
	jr nz, .tile
	ld c, PAGE_COLUMNS
	call NextRow
	dec b
	jr nz, FillRows
	ret

; Shows a 16x16 picture as two objects.
; In: d, e = y and x in OAM coordinates, c = first tile, b = attributes.
; Out: e and c past it. Destroys af, hl.
PutPicture::
	call PutObject
	fall_into PutObject

; The same for one 8x16 object.
PutObject::
	ld hl, wNextObject
	ld a, [hl]
	add 4
	ld [hl], a
	ASSERT LOW(wShadowOam) == 0
	ld h, HIGH(wShadowOam)
	ld l, a
	dec l
	ld a, b
	ld [hld], a
	ld a, c
	ld [hld], a
	ld a, e
	ld [hld], a
	ld [hl], d
	add 8
	ld e, a
	inc c
	inc c
	ret

; Waits for a new press of one of some buttons, and clicks.
; In: b = the buttons. Out: a = those pressed. Destroys f.
AwaitPress::
	call TakePress
	jr z, AwaitPress
	ret

; The same, for at most de frames. Out: Z if none came. Destroys de.
AwaitPressFor::
	call TakePress
	ret nz
	dec de
	ld a, d
	or e
	jr nz, AwaitPressFor
	ret

; The same, for one frame.
TakePress::
	call NextFrame
	ldh a, [hPressed]
	and b
	ret z
	push af
	ld a, SFX_MENU
	call PlayEffect
	pop af
	ret

; Writes entry a of the captions at hl, from de. Destroys af, bc, hl.
PutCaption::
	ld bc, CAPTION_SIZE
	call AddTimes
	ld b, c
	jp PutCharacters

; Fills rows 2 to 7 with the floor of boss b's look, and shows the boss there in pose c, from column e.
; Destroys af, bc, de, hl.
PutBoss::
	push de
	push bc
	ld a, b
	call UseBossPalette
	pop bc
	push bc
	ld a, b
	ld hl, .looks
	call LookUp
	ld hl, LookTiles + TILE_STAGE * TILE_SIZE
	ld bc, LOOK_TILES * TILE_SIZE
	call AddTimes
	ld a, BANK(LookTiles)
	ld de, SCREEN_BG_TILES + TILE_STAGE * TILE_SIZE
	ld bc, TILE_SIZE
	call CopyToVram
	at 2, 0
	ld b, BOSS_SIDE
	ld hl, PALETTE_BOSS << 8 | TILE_STAGE
	call FillRows
	pop bc
	push bc
	ld a, b
	call LoadBoss
	pop bc
	ld a, c
	ld bc, BOSS_SIDE * BOSS_SIDE
	call AddTimes
	pop bc
	at 2, 0
	add_to e, c
	ld b, BOSS_SIDE
.row
	call PutBossRow
	ld c, BOSS_SIDE
	call NextRow
	dec b
	jr nz, .row
	ret
.looks
	db 0, 0, 1, 1, 2, 2, 2
	assert_rows .looks, N_BOSSES, 1
