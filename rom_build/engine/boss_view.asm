; Drawing a boss in the background layer, so that it costs no objects.
;
; Its poses lie in vScreen, on plain floor. For the lines that the boss covers, its band, an interrupt shows that map in
; place of the room's, scrolled to where the boss is. The band is as wide as the screen, which is why a boss's room has a
; plain floor and loses its side walls. Ending the band early sinks the boss into the floor.

INCLUDE "include/game.inc"
INCLUDE "include/palettes.inc"

DEF BOSS_PIXELS EQU BOSS_SIDE * 8
DEF FIRST_LINE EQU ROOM_TOP - 16
DEF POSES_TOP EQU 2 * 8 ; vScreen follows the status bar's two rows
DEF TILES_PER_FRAME EQU 16
DEF ROWS_PER_FRAME EQU 4
DEF FLASH_ENDS EQU 6 ; the stun left when it stops flashing

; Entries of BossPalettes after the bosses' own, and values of hShownPalette.
DEF GUARD_PALETTES EQU N_BOSSES
DEF FLASH_PALETTES EQU N_BOSSES + N_LOOKS
DEF NO_PALETTE EQU $FF

; The registers as they are within the band.
RSRESET
DEF BAND_LCDC RB
DEF BAND_SCY RB
DEF BAND_SCX RB
DEF BAND_BGP RB
DEF BAND_LYC RB
DEF SIZEOF_BAND RB 0

SECTION "Band variables", HRAM

hBand: ds SIZEOF_BAND ; or, while the band is being shown, as they are outside it
hShownPalette: db

SECTION "Next band", WRAM0

wBandStart: db ; the line before it, or NO_LINE
wNextBand: ds SIZEOF_BAND

SECTION "STAT vector", ROM0[$48]

	push af
	push bc
	push de
	push hl
	jp SwapBand

SECTION "Boss view", ROM0

MACRO swap_in ; hardware register, CPU register
	ldh a, [\1]
	ld \2, [hl]
	ld [hl+], a
ENDM

; Enters or leaves the band at the end of this line.
SwapBand:
	ld hl, hBand
	swap_in rLCDC, b
	swap_in rSCY, c
	swap_in rSCX, d
	swap_in rBGP, e
.drawing
	ldh a, [rSTAT]
	and STAT_MODE
	jr nz, .drawing
	ld a, b
	ldh [rLCDC], a
	ld a, c
	ldh [rSCY], a
	ld a, d
	ldh [rSCX], a
	ld a, e
	ldh [rBGP], a
	swap_in rLYC, b
	ld a, b
	ldh [rLYC], a
	pop hl
	pop de
	pop bc
	pop af
	reti

; Makes the last pass's band the one to show. VBlank only; destroys a, hl.
LatchBand::
	ld hl, wBandStart
	ld a, [hl+]
	ldh [rLYC], a
	ASSERT NO_LINE == $FF
	inc a
	ret z
	FOR REGISTER, SIZEOF_BAND
		ld a, [hl+]
		ldh [hBand + REGISTER], a
	ENDR
	ret

; Destroys a.
HideBand::
	ld a, NO_LINE
	ld [wBandStart], a
	ret

; Notes that the look's own palettes have been loaded. Destroys a.
ForgetBossPalette::
	ld a, NO_PALETTE
	ldh [hShownPalette], a
	ret

; Once a frame: places the band. Destroys all.
DrawBoss::
	call HideBand
	ld a, [wDuel.gap]
	cp ROOM_ROWS
	jr nz, RestorePalette
	ld a, [global_.elements + ELEMENT_HP]
	and a
	ret z
	call ChoosePalette
	ld a, LCDC_PLAY | LCDC_BG_9C00
	ld [wNextBand + BAND_LCDC], a
	ld a, FIRST_ELEMENT
	ldh [hElement], a
	call Middle
	ld a, [hl]
	srl a
	add c
	sub 16
	ld d, a ; the line below its feet, were it on the floor
	call Sway
	ld a, 8 + BOSS_PIXELS / 2
	sub b
	ld [wNextBand + BAND_SCX], a

	ld a, [wMinds + MIND_HEIGHT]
	add a
	ld hl, wDuel.altitude
	add [hl]
	add e
	ld e, a
	ld a, d
	sub e
	bit 7, e
	jr nz, .sunk
	ret c
	ld d, a
.sunk ; a = the line below the picture, d = the line below the band
	ld e, a
	ld a, [wMinds + MIND_POSE]
	and MIND_POSE_FRAME_MASK
	swap a
	ld b, a
	ASSERT BOSS_PIXELS == 3 * 16
	add a
	add b
	add POSES_TOP + BOSS_PIXELS
	sub e
	ld [wNextBand + BAND_SCY], a
	ld a, e
	sub BOSS_PIXELS + FIRST_LINE
	jr nc, .belowWall
	xor a
.belowWall
	add FIRST_LINE + 1
	cp d
	ret nc ; under two lines high
	sub 2
	ld [wBandStart], a
	ld a, d
	dec a
	ld [wNextBand + BAND_LYC], a
	ret

; Gives the pots their colours back after a fight.
RestorePalette:
	ldh a, [hShownPalette]
	inc a
	ret z
	call ForgetBossPalette
	call Look
	ld hl, LookPalettes + PALETTE_BOSS * PALETTE_SIZE
	ld bc, PALETTES_SIZE
	jr UseBossPalette.entry

; Moves the boss's x in b if it trembles. Out: e = 1 or 0 pixels of lift, as it breathes. Destroys a, c.
Sway:
	ld a, [wRoom.clock]
	ld c, a
	ld e, 0
	ld a, [wDuel.show]
	and a
	jr z, .calm
	ld a, c
	and 2
	dec a
	add b
	ld b, a
	ret
.calm
	bit 4, c
	ret z
	inc e
	ret

; Shades the boss as hit, as proof against tears, or as itself.
ChoosePalette:
	call Look
	ld c, a
	ld a, [wMinds + MIND_STUN]
	cp FLASH_ENDS
	jr c, .steady
	ld a, c
	ld hl, .flashes
	call LookUp
	ld [wNextBand + BAND_BGP], a
	ld a, FLASH_PALETTES
	add c
	jr .chosen
.steady
	ld a, DMG_SHADES
	ld [wNextBand + BAND_BGP], a
	ld a, GUARD_PALETTES
	add c
	ld hl, wMinds + MIND_POSE
	bit MIND_POSE_SHIELDED_BIT, [hl]
	jr nz, .chosen
	ld a, [wDungeon.boss]
	sub KIND_GLOOP
.chosen
	ld hl, hShownPalette
	cp [hl]
	ret z
	ld [hl], a
	jr UseBossPalette
.flashes ; each keeps the floor's shade
	db %10_01_00_00, %10_00_01_00, %01_10_00_00
	assert_rows .flashes, N_LOOKS, 1

; Shows bosses in entry a of BossPalettes from the next frame. Destroys all.
UseBossPalette::
	ld hl, BossPalettes
	ld bc, PALETTE_SIZE
.entry
	call AddTimes
	ld de, wBgPalettes + PALETTE_BOSS * PALETTE_SIZE
	ld c, PALETTE_SIZE
	ASSERT BANK(BossPalettes) == BANK(LookPalettes)
	ld a, BANK(BossPalettes)
	call CopyFromBank
	ldh a, [hIsCgb]
	ld hl, hPalettesDirty
	or [hl]
	ld [hl], a
	ret

; Copies the tiles at hl in bank a to where a boss's go. Out: hl after them. Drops no frame; destroys all.
LoadBossTiles::
	ld de, vObjectTiles + TILE_BOSS * TILE_SIZE
	REPT BOSS_TILES / TILES_PER_FRAME
		push af
		ld bc, TILES_PER_FRAME * TILE_SIZE
		call CopyToVram
		call NextFrame
		pop af
	ENDR
	ret

; Loads the tiles of boss a. Out: hl = the map of its poses. Drops no frame; destroys all.
LoadBoss::
	ld hl, BossPictures
	ld bc, SIZEOF_BOSS_PICTURE
	call AddTimes
	ld a, BANK(BossPictures)
	jr LoadBossTiles

; Loads this floor's boss, and lays out its poses. Drops no frame; destroys all.
PrepareBoss::
	ld a, [wDungeon.boss]
	sub KIND_GLOOP
	call LoadBoss
	ld de, vScreen
	ld b, BOSS_ROWS
.row
	call PutBossRow
	ld c, MAP_WIDTH - BOSS_SIDE
.floor
	ld a, TILE_STAGE
	call PutTile
	dec c
	jr nz, .floor
	ld a, b
	and ROWS_PER_FRAME - 1
	call z, NextFrame
	dec b
	jr nz, .row
	ret

; Writes the row of a boss's map at hl to de, and leaves both after it. Destroys a, c.
PutBossRow::
	ldh a, [hBank]
	push af
	ld a, BANK(BossPictures)
	call SwitchBank
	ld c, BOSS_SIDE
.next
	ld a, [hl+]
	add TILE_BOSS
	call PutTile
	dec c
	jr nz, .next
	pop af
	jp SwitchBank
