; The opening, and the ending with its credits. A turns a page early; Start or B skips the rest.

INCLUDE "include/screens.inc"

DEF LETTER_FRAMES EQU 3
DEF READING_FRAMES EQU 120
DEF BOW_FRAMES EQU 100
DEF DROPS EQU 14
DEF SKIP EQU PAD_START | PAD_B

SECTION "Story variables", WRAM0

wDrops: db ; the objects that are rain

SECTION "Story", ROMX, BANK[SCREENS_BANK]

MACRO tell ; picture, drops of rain, page
	ld hl, \1
	ld a, \2
	ld de, \3
	call Tell
	and SKIP
	ret nz
ENDM

; Out: a = the buttons that ended it. Destroys f, bc, de, hl.
Opening::
	enter_scene OPENING
	tell RainScene, DROPS, .rain
	tell FireScene, 0, .fire
	tell DroughtScene, 0, .drought
	ret
.rain
	centred 13, "ISAAC KEPT A GARDEN,"
	centred 15, "AND THE RAIN HELPED."
	end_page
.fire
	centred 13, "THEN, FAR BELOW,"
	centred 15, "AN OLD FORGE WOKE."
	end_page
.drought
	centred 12, "IT DRANK THE CLOUDS."
	centred 14, "SO HE FILLED HIS TIN"
	centred 16, "AND WENT DOWN."
	end_page

; Destroys af, bc, de, hl.
Credits::
	tell RainScene, DROPS, .steam
	ld b, 0
.boss
	push bc
	ld a, b
	ld hl, .cast
	call LookUp
	call TakeBow
	pop bc
	and SKIP
	ret nz
	inc b
	ld a, b
	cp N_BOSSES
	jr nz, .boss
	tell TitleScene, DROPS, .makers
	tell RainbowScene, 0, .thanks
	ret
.cast
	db BOSS_GLOOP, BOSS_QUEEN_BEE, BOSS_BORER, BOSS_WEAVER, BOSS_BELLOWS, BOSS_ANVIL, BOSS_FURNACE
	assert_rows .cast, N_BOSSES, 1
.steam
	centred 12, "THE STEAM ROSE UP"
	centred 14, "AND CAME HOME"
	centred 16, "AS RAIN."
	end_page
.makers
	centred 12, "CODE, ART AND MUSIC"
	centred 14, "THE GBCORE PROJECT"
	centred 16, "BUILT WITH RGBDS"
	end_page
.thanks
	centred 13, "THE END"
	centred 15, "THANKS FOR PLAYING"
	end_page

; Shows boss a with its name. Out: a = the buttons that ended it.
TakeBow:
	push af
	ld hl, .page
	call OpenPage
	xor a
	ld [wDrops], a
	pop af
	push af
	ld hl, Captions.bosses
	at 10, 0
	call PutCaption
	pop bc
	ld c, POSE_IDLE
	ld e, (PAGE_COLUMNS - BOSS_SIDE) / 2
	call PutBoss
	call EndScreenSetup
	ld c, BOW_FRAMES
	jr Watch
.page
	centred 0, "WITH"
	end_page

; Shows the picture at hl with a drops of rain, and spells out the page at de. Out: a = the buttons that ended it.
Tell:
	push de
	push hl
	push af
	ld hl, .blank
	call OpenPage
	pop af
	call StartRain
	pop hl
	call PutScene
	call EndScreenSetup
	pop hl
.line
	ld a, [hli]
	ld e, a
	ld a, [hli]
	ld d, a
	and a
	ld c, READING_FRAMES
	jr z, Watch
.letter
	ld a, [hli]
	and a
	jr z, .line
	add TILE_ASCII
	call PutTile
	ld c, LETTER_FRAMES
	call Watch
	jr z, .letter
	ret
.blank
	end_page

; Lets it rain for c frames, or until a press. Out: a = the buttons, Z if none. Destroys bc.
Watch:
	push hl
	call MoveRain
	pop hl
	ld b, PAD_A | SKIP
	call TakePress
	ret nz
	dec c
	jr nz, Watch
	ret

; Scatters the drops over the picture, unless a is 0.
StartRain:
	ld [wDrops], a
	and a
	ret z
	load_tiles RainTiles, SCREEN_OBJECT_TILES, 2
	ld de, 0
.next
	add_to e, 39
	ld a, d
	add 37
	cp SCENE_ROWS * 8
	jr c, .placed
	sub SCENE_ROWS * 8
.placed
	ld d, a
	ld bc, PAL_BLUE << 8
	call PutObject
	ld a, [wNextObject]
	cp DROPS * OBJECT_SIZE
	jr nz, .next
	ret

; Destroys af, b, hl.
MoveRain:
	ld a, [wDrops]
	and a
	ret z
	ld b, a
	ld hl, wShadowOam
.next
	ld a, [hl]
	add 3
	cp SCENE_ROWS * 8 + 4
	jr c, .falling
	sub SCENE_ROWS * 8 - 4
.falling
	ld [hli], a
	ld a, [hl]
	sub 1
	jr nc, .blown
	ld a, SCREEN_WIDTH + 8
.blown
	ld [hli], a
	inc l
	inc l
	dec b
	jr nz, .next
	ret
