; Constants and macros that the game's systems share.

IF !DEF(GAME_INC)
DEF GAME_INC EQU 1

INCLUDE "include/hardware.inc"
INCLUDE "layout.inc"

DEF RULES_BANK EQU 1 ; mapped throughout play; the layout names it for sheet.function

; The floor of a room, in OAM coordinates. Right and bottom are exclusive.
DEF CELL_SIZE EQU 16
DEF ROOM_CELLS EQU ROOM_COLUMNS * ROOM_ROWS
DEF ROOM_LEFT EQU 16
DEF ROOM_TOP EQU 24
DEF ROOM_RIGHT EQU ROOM_LEFT + ROOM_COLUMNS * CELL_SIZE
DEF ROOM_BOTTOM EQU ROOM_TOP + ROOM_ROWS * CELL_SIZE
DEF ROOM_MIDDLE_X EQU (ROOM_LEFT + ROOM_RIGHT) / 2
DEF ROOM_MIDDLE_Y EQU (ROOM_TOP + ROOM_BOTTOM) / 2
DEF ROOM_TILE_COLUMNS EQU 20
DEF ROOM_TILE_ROWS EQU 16
DEF DUNGEON_WIDTH EQU 8

; The middle of Isaac's body, from the corner of his picture.
DEF ISAAC_MIDDLE_X EQU 8
DEF ISAAC_MIDDLE_Y EQU 9
DEF MAX_HP EQU 20

; Angles are sixteenths of a turn, clockwise from the right, so a side is four of them.
DEF ANGLES EQU 16
DEF QUARTER_TURN EQU ANGLES / 4
DEF HALF_TURN EQU ANGLES / 2

; An element is named by the low byte of its address.
DEF FIRST_ELEMENT EQU GLOBAL_ELEMENTS
DEF ELEMENTS_END EQU FIRST_ELEMENT + n_elements * SIZEOF_ELEMENT

DEF N_ENEMIES EQU KIND_GLOOP
DEF N_BOSSES EQU KIND_LIT_BOMB - KIND_GLOOP
DEF N_MINIONS EQU 5 ; the enemies whose pictures stay loaded in a boss's room
DEF N_LOOKS EQU N_FLOORS / 2
ASSERT N_BOSSES == BOSS_COUNT

DEF STUN_FRAMES EQU 7 ; an element with more stun than this is frozen

; Cells of a room design.
RSRESET
DEF CELL_FLOOR RB
DEF CELL_ROCK RB
DEF CELL_PIT RB
DEF CELL_SPIKES RB
DEF CELL_BLOCK RB
DEF CELL_POT RB
DEF CELL_COUNT RB 0

; Background tiles.
RSRESET
DEF TILE_FLOOR RB 12
DEF TILE_SPIKES RB 4
DEF TILE_TRAPDOOR RB 4
DEF TILE_PIT RB 4
DEF TILE_DEEP_PIT RB 4
DEF TILE_POT RB 4
DEF TILE_ROCK RB 4
DEF TILE_BLOCK RB 4
DEF TILE_CORNER RB 4
DEF TILE_WALL RB 8
DEF TILE_DOOR_OPEN RB 8
DEF TILE_DOOR_HOLE RB 8
DEF TILE_DOOR_SHUT RB 8
DEF TILE_DOOR_LOCKED RB 8
DEF TILE_POST RB
DEF TILE_POST_BOSS RB
DEF TILE_POST_TREASURE RB
DEF TILE_POST_SHOP RB
DEF TILE_CRACK RB
DEF TILE_EDGE RB ; a fallen wall: it looks like the stage, and stops all that a wall does
DEF TILE_POST_TRIAL RB 2
DEF TILE_STAGE RB 4 ; the plain floor of a boss's room
DEF LOOK_TILES RB 0
DEF TILE_HEART RB
DEF TILE_HALF_HEART RB
DEF TILE_EMPTY_HEART RB
DEF TILE_COIN RB
DEF TILE_BOMB RB
DEF TILE_KEY RB
DEF TILE_SKULL RB
DEF TILE_STAIRS RB
DEF TILE_BAR RB 9
DEF TILE_SHIELD EQU LOOK_TILES + 29
DEF HUD_TILES EQU 32
DEF TILE_BOSS EQU 128 ; shared with the objects
DEF FONT_TILES EQU 64
DEF TILE_ASCII EQU 160 ; added to a character
DEF TILE_BLANK EQU TILE_ASCII + ' '

; What a tile does, as TileFlagsAt gives it.
DEF STOPS_WALKERS EQU $01
DEF STOPS_ISAAC EQU $02
DEF STOPS_PROPELLER EQU $04
DEF STOPS_TEARS EQU $08
DEF STOPS_MIST EQU $10
DEF IS_POT EQU $20
DEF IS_SPIKES EQU $40
DEF IS_LOCK EQU $80

; Object tiles.
RSRESET
DEF OBJ_ISAAC_DOWN RB 8
DEF OBJ_ISAAC_UP RB 8
DEF OBJ_ISAAC_SIDE RB 8
DEF OBJ_ISAAC_HURT RB 4
DEF OBJ_ISAAC_CHEER RB 4
DEF HERO_TILES RB 0
DEF OBJ_TEAR RB 2
DEF OBJ_BIG_TEAR RB 2
DEF OBJ_SHOT RB 2
DEF OBJ_SPLASH RB 2
DEF OBJ_HEART RB 2
DEF OBJ_COIN RB 2
DEF OBJ_KEY RB 2
DEF OBJ_BOMB RB 2
DEF OBJ_HALF_HEART RB 2
DEF OBJ_SHADOW RB 2
DEF OBJ_PROPELLER RB 2
DEF OBJ_UMBRELLA RB 2
DEF OBJ_CLOUD RB 2
DEF OBJ_FLAKE RB 2
DEF OBJ_MARK RB 2
DEF OBJ_LIT_BOMB RB 2 ; from here to the pedestal, left halves alone
DEF OBJ_BLAST RB 8
DEF OBJ_PUFF RB 2
DEF OBJ_SPRAY RB 2
DEF OBJ_CHEST RB 2
DEF OBJ_PEDESTAL RB 2
DEF OBJ_ITEM RB 4
DEF OBJ_OTHER_ITEM RB 4
DEF ENEMY_TILES EQU 8
DEF OBJ_ENEMIES RB N_ENEMIES * ENEMY_TILES
ASSERT _RS <= TILE_BLANK, "Object tiles run into the font"
ASSERT OBJ_ENEMIES + N_MINIONS * ENEMY_TILES == TILE_BOSS

; A boss's picture: its tiles, then a map of its four poses, one above the other.
DEF BOSS_TILES EQU TILE_BLANK - TILE_BOSS
DEF BOSS_SIDE EQU 6 ; in tiles
DEF BOSS_ROWS EQU 4 * BOSS_SIDE
DEF SIZEOF_BOSS_PICTURE EQU BOSS_TILES * TILE_SIZE + BOSS_ROWS * BOSS_SIDE
RSRESET
DEF POSE_IDLE RB
DEF POSE_SHUT RB
DEF POSE_ATTACK RB
DEF POSE_DAZED RB

; Object palettes.
RSRESET
DEF PAL_SKIN RB
DEF PAL_BLUE RB
DEF PAL_RED RB
DEF PAL_GREEN RB
DEF PAL_GOLD RB
DEF PAL_GREY RB
DEF PAL_PURPLE RB
DEF PAL_FLASH EQU 7 | OAM_PAL1

; Captions of the status bar. The items, the deal and the pairs come first, and each of those has a hint too.
RSSET ITEM_COUNT
DEF CAPTION_DEAL RB
DEF CAPTION_PAIR RB PAIR_COUNT
DEF HINTED_CAPTIONS RB 0
DEF CAPTION_HEART RB
DEF CAPTION_SECRET RB
DEF CAPTION_NO_KEY RB
DEF CAPTION_NO_COINS RB
DEF CAPTION_NO_HEART RB
DEF CAPTION_NO_SLOT RB
DEF CAPTION_DODGE RB
DEF CAPTION_STRONGER RB
DEF CAPTION_TRIAL RB
DEF CAPTION_KNACK RB CHARACTER_COUNT - 1
DEF CAPTION_EARNED RB CHARACTER_COUNT - 1
DEF CAPTION_BOSS RB N_BOSSES
DEF CAPTION_COUNT RB 0
DEF CAPTION_SIZE EQU ROOM_TILE_COLUMNS
DEF PAIR_PREFIX EQUS "A PAIR: "

DEF LAST_DRAWING_LINE EQU 133 ; leaves time to end the pass
DEF CROWD_OF_OBJECTS EQU 24 ; among so many, there is no time for sparks

DEF BLAST_FRAMES EQU 20
DEF FUSE_FRAMES EQU 90

DEF DMG_SHADES EQU %11_10_01_00
DEF OBJECT_SHADES EQU %11_10_00_00
DEF NO_LINE EQU $FF

DEF LCDC_PLAY EQU LCDC_ON | LCDC_WINDOW_9C00 | LCDC_WINDOW | LCDC_OBJ_16 | LCDC_OBJ | LCDC_BG
DEF LCDC_SCREEN EQU LCDC_ON | LCDC_BG_9C00 | LCDC_OBJ_16 | LCDC_OBJ | LCDC_BG

; Calls a routine in any bank. Passes bc and de in, and every register out.
MACRO farcall
	ld a, BANK(\1)
	ld hl, \1
	call FarCall
ENDM

MACRO enter_scene
	ld a, SCENE_\1
	ld [wGame.scene], a
ENDM

; Clears Z if Isaac holds the item. Destroys a.
MACRO has_item
	ld a, [global_.isaac__upgrades + ITEM_\1 / 8]
	and 1 << (ITEM_\1 % 8)
ENDM

; Clears Z if Isaac holds both items of the pair. Destroys a.
MACRO has_pair
	ld a, [wRun.pairs]
	and 1 << PAIR_\1
ENDM

; Unless so many of the enemies' tears are free, returns, and tries this step of the AI again soon.
MACRO await_shots
	ld a, \1
	call AwaitShots
	ret c
ENDM

MACRO padded ; text, size
	db \1
	ds \2 - STRLEN(\1), ' '
ENDM

; Returns if VBlank is too near to draw more. The rules never ask, so they do not depend on timing. Destroys a.
MACRO ret_if_late
	ldh a, [rLY]
	sub LAST_DRAWING_LINE + 1
	cp SCREEN_HEIGHT - (LAST_DRAWING_LINE + 1)
	jp c, OutOfTime
ENDM

; Adds a constant to a register. Destroys a.
MACRO add_to
	ld a, \1
	add \2
	ld \1, a
ENDM

; Adds a to hl. Destroys a.
MACRO add_hl_a
	add l
	ld l, a
	adc h
	sub l
	ld h, a
ENDM

; Points hl at a field of the current element: `point_at ELEMENT, HP` or `point_at MIND, TIMER`. Keeps a.
MACRO point_at
	ld hl, hElement
	ld l, [hl]
	IF !STRCMP("\1", "MIND")
		ld h, HIGH(wMinds)
	ELSE
		ld h, HIGH(global_)
	ENDC
	REPT \1_\2
		inc l
	ENDR
ENDM

; Jumps to the next of the listed routines, in a cycle. The current element's state keeps the place.
MACRO steps
	call NextStep
	db _NARG
	dw \#
ENDM

; Checks that the table that began at the label has so many rows of so many bytes.
MACRO assert_rows
	ASSERT @ - \1 == (\2) * (\3), "\1 needs \2 rows"
ENDM

; Checks that the next routine follows directly.
MACRO fall_into
	ASSERT @ == \1
ENDM

ENDC
