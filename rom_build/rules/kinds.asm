; The kinds of element: their sheets in ROM, loading those into RAM, and spawning.

INCLUDE "include/game.inc"

DEF WAKE_FRAMES EQU 36 ; before a new enemy's first decision
DEF TOUGH_FLOOR EQU 5 ; from here on, enemies are faster and hit harder
EXPORT TOUGH_FLOOR
DEF TOUGH_BOSS_FLOOR EQU 3

RSRESET
DEF BOX_TINY RB
DEF BOX_BODY RB
DEF BOX_WIDE RB
DEF BOX_BOSS RB
DEF BOX_HUGE RB
DEF BOX_PICKUP RB
DEF BOX_CHEST RB
DEF BOX_ITEM RB

SECTION "Size table", ROMX, BANK[RULES_BANK], ALIGN[4]

SizeTable::
	db 10, 10
	db 12, 12
	db 14, 10
	db 28, 28
	db 34, 34
	db 8, 10
	db 14, 12
	db 12, 14
	assert_rows SizeTable, SHEET_SIZE_INDEX_MASK + 1, SIZEOF_HIT_BOX

SECTION "Loaded sheets", WRAM0

wSheetOfKind: ds KIND_COUNT ; each kind's sheet, or NO_KIND
wNextSheet: db

SECTION "Kinds", ROMX, BANK[RULES_BANK]

DEF BLOCKS EQU SHEET_SIZE_BLOCKS_MASK
DEF TOUCH EQU SHEET_SIZE_REACTS_TO_TOUCH_MASK
DEF FOE EQU SHEET_SIZE_HURTS_MASK | SHEET_SIZE_HURT_BY_BOMBS_MASK | SHEET_SIZE_HURT_BY_TEARS_MASK

DEF ENEMY EQU MIND_TRAITS_ENEMY_MASK
DEF FLIES EQU MIND_TRAITS_FLIES_MASK
DEF HEAVY EQU MIND_TRAITS_HEAVY_MASK
DEF ANIMATED EQU MIND_TRAITS_ANIMATED_MASK
DEF BOSS EQU MIND_TRAITS_BOSS_MASK | ENEMY | FLIES | HEAVY

DEF SIZEOF_KIND EQU 8

; A sheet, and the traits of its mind. A boss's hp is in BossHealth.
MACRO kind ; name, flags, box, dmg, function, speed, hp, traits
	ASSERT @ - Kinds == KIND_\1 * SIZEOF_KIND, "\1 is out of order"
	db \2 | BOX_\3, \4
	dw \5
	db \6, \7, \8, 0
ENDM

Kinds:
	kind BEE,        FOE,            TINY,   1, BeeAi,        2,  5, ENEMY | FLIES | ANIMATED
	kind SPIDER,     FOE,            BODY,   1, SpiderAi,     5,  6, ENEMY | ANIMATED
	kind DRIP,       FOE,            TINY,   1, DripAi,       4,  3, ENEMY | ANIMATED
	kind SHAMBLER,   FOE,            BODY,   1, ShamblerAi,   2, 12, ENEMY | ANIMATED
	kind BAT,        FOE,            WIDE,   1, BatAi,        4,  8, ENEMY | FLIES | ANIMATED
	kind SPITTER,    FOE | BLOCKS,   BODY,   1, SpitterAi,    0,  9, ENEMY | HEAVY
	kind SLIME,      FOE,            BODY,   1, SlimeAi,      1, 11, ENEMY | ANIMATED
	kind BEETLE,     FOE,            BODY,   1, BeetleAi,     4, 11, ENEMY | ANIMATED
	kind HOPPER,     FOE,            BODY,   1, HopperAi,     4,  9, ENEMY
	kind CLAM,       FOE | BLOCKS,   BODY,   1, ClamAi,       0,  8, ENEMY | HEAVY
	kind WISP,       FOE,            BODY,   1, WispAi,       1,  8, ENEMY | FLIES | ANIMATED
	kind HIVE,       FOE,            BODY,   1, HiveAi,       1, 15, ENEMY | HEAVY
	kind GLOOP,      FOE,            BOSS,   1, BossAi,       4,  0, BOSS
	kind QUEEN_BEE,  FOE,            BOSS,   1, BossAi,       4,  0, BOSS
	kind BORER,      FOE,            BOSS,   1, BossAi,       5,  0, BOSS
	kind WEAVER,     FOE,            BOSS,   1, BossAi,       4,  0, BOSS
	kind FURNACE,    FOE,            HUGE,   2, BossAi,       3,  0, BOSS
	kind BELLOWS,    FOE,            BOSS,   2, BossAi,       3,  0, BOSS
	kind ANVIL,      FOE,            HUGE,   2, BossAi,       3,  0, BOSS
	kind LIT_BOMB,   0,              BODY,  20, BombAi,       0,  1, PAL_GREY
	kind HEART,      TOUCH,          PICKUP, 0, TakeHeart,    0,  2, PAL_RED
	kind HALF_HEART, TOUCH,          PICKUP, 0, TakeHeart,    0,  1, PAL_RED
	kind COIN,       TOUCH,          PICKUP, 0, TakeCoin,     0,  1, PAL_GOLD
	kind KEY,        TOUCH,          PICKUP, 0, TakeKey,      0,  1, PAL_GOLD
	kind BOMB,       TOUCH,          PICKUP, 0, TakeBomb,     0,  1, PAL_GREY
	kind CHEST,      TOUCH,          CHEST,  0, OpenChest,    0,  1, PAL_GOLD
	kind ITEM,       TOUCH | BLOCKS, ITEM,   0, TakeItem,     0,  1, PAL_GREY
	kind WARE_ITEM,  TOUCH,          ITEM,   0, Buy,          0,  1, PAL_GREY
	kind WARE_HEART, TOUCH,          PICKUP, 0, Buy,          0,  2, PAL_RED
	kind WARE_BOMB,  TOUCH,          PICKUP, 0, Buy,          0,  1, PAL_GREY
	kind WARE_KEY,   TOUCH,          PICKUP, 0, Buy,          0,  1, PAL_GOLD
	kind OTHER_ITEM, TOUCH | BLOCKS, ITEM,   0, TakeOtherItem, 0, 1, PAL_GREY
	kind DEAL,       TOUCH | BLOCKS, ITEM,   0, TakeDeal,     0,  1, PAL_RED
	assert_rows Kinds, KIND_COUNT, SIZEOF_KIND

; By floor: what each enemy gains. It keeps pace with the items that Isaac gathers.
ExtraHealth:
	db 0, 1, 3, 7, 13, 20
	assert_rows ExtraHealth, N_FLOORS, 1

; By floor, for each phase. Multiples of 16, one for each tile of the health bar.
BossHealth:
	db 48, 80, 96, 128, 176, 224
	assert_rows BossHealth, N_FLOORS, 1

; Destroys a, bc, hl.
ForgetSheets::
	xor a
	ld [wNextSheet], a
	ld hl, wSheetOfKind
	ld bc, KIND_COUNT
	ld a, NO_KIND
	jp FillBytes

; Out: hl = the row of kind a in Kinds. Destroys a.
KindRow:
	ld l, a
	ld h, 0
	ASSERT SIZEOF_KIND == 8
	REPT 3
		add hl, hl
	ENDR
	push de
	ld de, Kinds
	add hl, de
	pop de
	ret

; Out: hl = the sheet of kind a, loaded if this room has not used it yet; carry if no sheet is free. Destroys a, de.
LoadSheet::
	ld e, a
	ld hl, wSheetOfKind
	call LookUp
	cp NO_KIND
	jr z, .load
	ld l, a
	ld h, HIGH(global_)
	and a
	ret
.load
	ld a, [wNextSheet]
	cp NO_KIND
	scf
	ret z
	ld [hl], a
	push bc
	ld c, e
	ld e, a
	ld d, HIGH(global_)
	push de
	ld a, c
	call KindRow
	REPT SIZEOF_SHEET
		ld a, [hl+]
		ld [de], a
		inc e
	ENDR
	ASSERT LOW(wExtraSheets) + n_extra_sheets * SIZEOF_SHEET == NO_KIND
	ld a, e
	cp n_sheets * SIZEOF_SHEET
	jr nz, .advance
	ld a, LOW(wExtraSheets)
.advance
	ld [wNextSheet], a
	ld a, c
	cp KIND_LIT_BOMB
	call c, Toughen
	pop hl
	pop bc
	and a
	ret

; Out: a = the kind that sheet b was loaded for; carry if there is none. Destroys c, hl.
KindOfSheet::
	ld hl, wSheetOfKind + KIND_COUNT - 1
	ld c, KIND_COUNT
.next
	ld a, [hl-]
	cp b
	jr z, .found
	dec c
	jr nz, .next
	scf
	ret
.found
	ld a, c
	dec a
	ret

; Suits the sheet of enemy or boss c, which ends at de, to this floor.
Toughen:
	dec e
	ASSERT SHEET_HP == SIZEOF_SHEET - 1 && SHEET_SPEED == SHEET_HP - 1
	ld a, [wGame.floor]
	dec a
	ld b, a
	ld a, c
	cp N_ENEMIES
	jr nc, .boss
	ld a, b
	ld hl, ExtraHealth
	call LookUp
	ld a, [de]
	add [hl]
	jr .store
.boss
	ld a, b
	ld hl, BossHealth
	call LookUp
.store
	ld [de], a
	ld a, c
	cp N_ENEMIES
	ld h, TOUGH_FLOOR - 1
	jr c, .compare
	ld h, TOUGH_BOSS_FLOOR - 1
.compare
	ld a, b
	cp h
	ret c
	ld h, d
	ld l, e
	dec l
	ld a, [hl]
	and a
	jr z, .rooted
	inc [hl]
.rooted
	ld a, l
	sub SHEET_SPEED - SHEET_DMG
	ld l, a
	inc [hl]
	ret

; Out: hl = the hp of the first free slot; carry if there is none. Destroys a.
FreeSlot::
	ld hl, global_.elements + ELEMENT_HP
.search
	ld a, [hl]
	and a
	ret z
	ld a, l
	add SIZEOF_ELEMENT
	ld l, a
	cp LOW(global_.issac_tear_pointer) + ELEMENT_HP
	jr nz, .search
	scf
	ret

; Puts an element of kind a in a free slot, with its middle at the point.
; Out: carry if there is no room for it; else hl = its mind's stun. Keeps bc and the current element; destroys a, de.
Spawn::
	ld d, a
	call FreeSlot
	ret c
	ld e, l
	push de
	ld a, d
	call LoadSheet
	pop de
	ret c
	push de
	ld d, HIGH(global_)
	push hl
	ld a, l
	add SHEET_HP
	ld l, a
	ld a, [hl]
	ld [de], a
	pop hl
	dec e
	ld a, l
	ld [de], a
	ld d, HIGH(wMindedSheets)
	ld [de], a
	ld d, h
	dec e
	xor a
	ld [de], a
	dec e
	call SizeOfSheet
	inc l
	ld a, [hl-]
	rra
	cpl
	inc a
	add c
	ld [de], a
	dec e
	ld a, [hl]
	srl a
	cpl
	inc a
	add b
	ld [de], a
	ld a, e
	add ELEMENT_STATE
	ld l, a
	ld h, d
	ld l, [hl]
	ld [hl], 0
	pop af
	fall_into NewMind

; Gives element e the mind of kind a. Out: hl = its stun; no carry. Keeps bc.
NewMind::
	ld d, a
	call KindRow
	ld a, SIZEOF_SHEET
	call LookUp
	bit MIND_TRAITS_ENEMY_BIT, a
	jr z, .traits
	ld hl, hEnemies
	inc [hl]
	push af
	ld a, d
	call EnemyPalette
	pop hl
	or h
.traits
	push af
	ld l, e
	ld h, HIGH(wMinds)
	ld a, d
	ld [hl+], a
	ld a, e ; each slot wakes at its own moment
	rra
	and $3F
	add WAKE_FRAMES - GLOBAL_ELEMENTS / 2
	ld [hl+], a
	ld a, d
	cp KIND_CLAM
	ld a, MIND_POSE_SHIELDED_MASK
	jr z, .pose
	xor a
.pose
	ld [hl+], a
	ld e, l
	xor a
	REPT MIND_TRAITS - MIND_STUN
		ld [hl+], a
	ENDR
	pop af
	ld [hl], a
	ld l, e
	and a
	ret
