; The death and victory screens, with the run's figures.

INCLUDE "include/screens.inc"

DEF FOE_TILE EQU COMMON_TILES
DEF GROUND_Y EQU 56 + 16 ; what the figures stand on, in OAM coordinates
DEF FIGURES_ROW EQU 9

SECTION "Ending screens", ROMX, BANK[SCREENS_BANK]

; Each records the run and shows it until Start. Destroys af, bc, de, hl.
DeathScreen::
	ld a, MUSIC_DEATH
	ld hl, DeathPage
	ld b, 0
	call BeginEnding
	ld a, [wRun.killer]
	call DrawFoe
	ld c, OBJ_ISAAC_HURT
	jr FinishEnding

VictoryScreen::
	ld a, MUSIC_VICTORY
	ld hl, VictoryPage
	ld b, 1
	call BeginEnding
	ld de, (GROUND_Y - 40) << 8 | 44
	ld bc, PAL_GREY << 8 | OBJ_PUFF
	call PutPicture
	ld de, (GROUND_Y - 40) << 8 | 76
	ld c, OBJ_PUFF
	call PutPicture
	ld a, KIND_FURNACE - KIND_GLOOP
	call LoadBoss
	ld b, PAL_GREY ; gone cold
	call PutBoss
	ld c, OBJ_ISAAC_CHEER
	fall_into FinishEnding

; In: c = the hero's first tile, e = his x.
FinishEnding:
	ld d, GROUND_Y - 16
	ld b, PAL_SKIN
	call PutPicture
	call EndScreenSetup
	ld b, PAD_START
	jp AwaitPress

; Records the run, and draws all but the characters.
; In: a = music, hl = heading, b = 1 for a win, else 0. Destroys af, bc, de, hl.
BeginEnding:
	call PlayMusic
	push bc
	call OpenPage
	pop bc
	call RecordRun
	ld hl, NewRecordPage
	call c, PutPage
	ld hl, FiguresPage
	call PutPage
	at 2, 0
	ld b, 6
	call DrawPanel
	load_tiles CommonTiles, SCREEN_OBJECT_TILES, FOE_TILE

	at FIGURES_ROW, 16
	ld a, [wGame.floor]
	ld b, 1
	call PutByte
	at FIGURES_ROW + 1, 11
	ld a, [wRun.minutes]
	ld h, a
	ld a, [wRun.seconds]
	ld l, a
	call PutTime
	at FIGURES_ROW + 2, 12
	ld hl, wRun.kills
	ld b, 5
	call PutWord
	at FIGURES_ROW + 3, 14
	ld a, [wRun.rooms]
	ld b, 3
	call PutByte
	ld bc, ITEM_COUNT - 1
.count
	call IsHeld
	jr nc, .counted
	inc b
.counted
	dec c
	bit 7, c
	jr z, .count
	at FIGURES_ROW + 4, 15
	ld a, b
	ld b, 2
	call PutByte
	at FIGURES_ROW + 5, 12
	jp PutSeed

; Draws kind a, if it is an enemy or a boss.
; Out: e = where the hero then stands. Destroys af, bc, d, hl.
DrawFoe:
	cp N_ENEMIES
	jr nc, .boss
	ld hl, EnemyTiles
	ld de, EnemyPalettes
	ld bc, ENEMY_TILES * TILE_SIZE
	call LoadFoe
	ld de, (GROUND_Y - 16) << 8 | 64
	jr PutBoss.last
.boss
	ASSERT KIND_GLOOP == N_ENEMIES
	sub KIND_GLOOP
	cp N_BOSSES
	ld e, SCREEN_WIDTH / 2
	ret nc
	call LoadBoss
	fall_into PutBoss

; Shows the boss from tile c, in palette b. Out: as DrawFoe.
PutBoss:
	ld de, (GROUND_Y - 32) << 8 | 52
	call PutPicture
	call PutPicture
	ld de, (GROUND_Y - 16) << 8 | 52
	call PutPicture
.last
	call PutPicture
	ld e, 100
	ret

; LoadFoe, for boss a.
LoadBoss:
	ld hl, BossTiles
	ld de, BossPalettes
	ld bc, BOSS_TILES * TILE_SIZE
	fall_into LoadFoe

; Loads entry a of the pictures at hl, which are bc bytes each. Out: b = its palette from de, c = its tile.
LoadFoe:
	inc a
	jr .counted
.skip
	add hl, bc
	inc de
.counted
	dec a
	jr nz, .skip
	ld a, [de]
	push af
	ASSERT BANK(EnemyTiles) == BANK(BossTiles)
	ld a, BANK(EnemyTiles)
	ld de, SCREEN_OBJECT_TILES + FOE_TILE * TILE_SIZE
	call CopyToVram
	pop bc
	ld c, FOE_TILE
	ret

DeathPage:
	centred 1, "RUSTED OUT"
	end_page
VictoryPage:
	centred 1, "THE FIRE IS OUT!"
	end_page
FiguresPage:
	line FIGURES_ROW, 3, "FLOOR"
	line FIGURES_ROW + 1, 3, "TIME"
	line FIGURES_ROW + 2, 3, "ENEMIES"
	line FIGURES_ROW + 3, 3, "ROOMS"
	line FIGURES_ROW + 4, 3, "ITEMS"
	line FIGURES_ROW + 5, 3, "SEED"
	centred 17, "PRESS START"
	end_page
NewRecordPage:
	centred 16, "NEW RECORD!"
	end_page
