; The death and victory screens, with the run's figures.

INCLUDE "include/screens.inc"

DEF FOE_TILE EQU OBJ_ITEM
DEF BOSS_COLUMN EQU 4
DEF HERO_X EQU 108 ; beside a foe
DEF GROUND_Y EQU 60 + 16 ; what the figures stand on, in OAM coordinates
DEF FIGURES_ROW EQU 9

SECTION "Ending screens", ROMX, BANK[SCREENS_BANK]

; Each records the run and shows it until Start. Destroys af, bc, de, hl.
DeathScreen::
	ld b, 0
	call RecordRun
	ld hl, DeathPage
	call BeginEnding
	ld a, [wRun.killer]
	call DrawFoe
	ld c, OBJ_ISAAC_HURT
	jr FinishEnding

VictoryScreen::
	ld a, MUSIC_VICTORY
	call PlayMusic
	ld b, 1
	call RecordRun
	push af
	call Credits
	pop af
	ld hl, VictoryPage
	call BeginEnding
	ld bc, BOSS_FURNACE << 8 | POSE_DAZED
	ld e, BOSS_COLUMN
	call PutBoss
	ld a, N_BOSSES + N_LOOKS - 1 ; gone cold
	call UseBossPalette
	ld e, HERO_X
	ld c, OBJ_ISAAC_CHEER
	fall_into FinishEnding

; In: c = the hero's first tile, e = his x.
FinishEnding:
	ld d, GROUND_Y - 16
	ld a, [wRun.character]
	ld hl, HeroPalettes
	call LookUp
	ld b, a
	call PutPicture
	call EndScreenSetup
	ld b, PAD_START
	jp AwaitPress

; Draws all but the characters.
; In: hl = heading, carry if the run beat a record. Destroys af, bc, de, hl.
BeginEnding:
	push af
	call OpenPage
	pop af
	ld hl, NewRecordPage
	call c, PutPage
	ld hl, FiguresPage
	call PutPage
	at 2, 0
	ld b, 6
	call DrawPanel
	call LoadHero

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
	ld a, c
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
	push af
	ld hl, EnemyTiles
	ld bc, ENEMY_TILES * TILE_SIZE
	call AddTimes
	ld a, BANK(EnemyTiles)
	ld de, SCREEN_OBJECT_TILES + FOE_TILE * TILE_SIZE
	call CopyToVram
	pop af
	call EnemyPalette
	ld b, a
	ld c, FOE_TILE
	ld de, (GROUND_Y - 16) << 8 | 60
	call PutPicture
	jr .drawn
.boss
	ASSERT KIND_GLOOP == N_ENEMIES
	sub KIND_GLOOP
	cp N_BOSSES
	ld e, SCREEN_WIDTH / 2
	ret nc
	ld b, a
	ld c, POSE_ATTACK
	ld e, BOSS_COLUMN
	call PutBoss
.drawn
	ld e, HERO_X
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
