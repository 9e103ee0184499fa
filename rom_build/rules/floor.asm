; Starting a run, and generating a floor from the seed.
;
; Rooms grow as a tree, each beside exactly one older room, so every fight and the boss can be reached with no key
; or bomb. The map's top and bottom rows and last column stay empty, so every site has four neighbours to look at.

INCLUDE "include/game.inc"

DEF START_SITE EQU 3 * DUNGEON_WIDTH + 3
DEF FIRST_FLOOR_FIGHTS EQU 5
DEF SPECIAL_ROOMS EQU 5
ASSERT FIRST_FLOOR_FIGHTS + N_FLOORS - 1 + SPECIAL_ROOMS == N_CHAMBERS

EXPORT FIRST_FLOOR_FIGHTS

DEF FIRST_TRIAL_FLOOR EQU 2 ; the last floor has none either
DEF TRIAL_FLOORS EQU N_FLOORS - FIRST_TRIAL_FLOOR

SECTION "Floor variables", HRAM

hPlace: db ; what is being placed
hBestScore: db
hBestSite: db
hBestDepth: db

SECTION "Floor", ROMX, BANK[RULES_BANK]

; Clears everything that a run uses. Destroys all.
ForgetRun::
	ld hl, global_
	ld bc, SIZEOF_GLOBAL + n_extra_sheets * SIZEOF_SHEET
	ASSERT wExtraSheets == global_ + SIZEOF_GLOBAL
	call ClearBytes
	ld hl, wRun
	ld bc, SIZEOF_RUN
	call ClearBytes
	ld hl, wHero
	ld bc, SIZEOF_HERO
	call ClearBytes
	ld hl, wKnack
	ld bc, SIZEOF_KNACK
	call ClearBytes
	ld hl, wRoomName
	ld bc, ROOM_NAME_SIZE
	call ClearBytes
	ld hl, wDungeon
	ld bc, SIZEOF_DUNGEON
	call ClearBytes
	ld hl, wBackground
	ld bc, ROOM_TILE_ROWS * MAP_WIDTH
	ld a, TILE_WALL
	call FillBytes
	jp EmptyRoom

; Starts a run of game.seed with wChosenCharacter, above the first floor. Destroys all.
NewRun::
	call ForgetRun
	call NewIsaac
	xor a
	ld [wGame.floor], a
	call SeedRandom
	; Each item in turn takes a random place among those before it.
	ld c, 0
	ld de, wRun.deck
.shuffle
	inc c
	call RandomBelow
	ld hl, wRun.deck
	add_hl_a
	ld b, c
	dec b
	ld a, b
	ld [de], a
	ld a, [hl]
	ld [de], a
	ld [hl], b
	inc de
	ld a, c
	cp ITEM_COUNT
	jr nz, .shuffle
	ret

; Goes down a floor and generates it. Destroys all.
NextFloor::
	ld hl, wGame.floor
	inc [hl]
	call SeedRandom
.layOut
	call LayOutFloor
	jr c, .layOut
	call DealItem
	ld [wRun.other_item], a
	call ChooseBoss
	call PlaceSupplies
	ld a, START_SITE
	ld [wRun.room], a
	ld a, ROOM_MIDDLE_X - 8
	ld [wRun.entry_x], a
	ld a, ROOM_MIDDLE_Y - 8
	ld [wRun.entry_y], a
	has_item COMPASS
	ret z
	fall_into RevealMap

; Puts every room on the map. Destroys a, hl.
RevealMap::
	ld hl, wDungeon.map + DUNGEON_WIDTH
	xor a
	REPT DUNGEON_WIDTH * (DUNGEON_WIDTH - 2)
		cp [hl]
		jr z, :+
		set SITE_FLAGS_SEEN_BIT, [hl]
:
		inc l
	ENDR
	ret

; Out: a = which of the three looks this floor has.
Look::
	ld a, [wGame.floor]
	dec a
	srl a
	ret

; Out: carry if some room found no site. Destroys all.
LayOutFloor:
	ld hl, wDungeon
	ld bc, SIZEOF_DUNGEON
	call ClearBytes
	ldh [hBestDepth], a
	ld a, START_SITE
	ldh [hBestSite], a
	ld a, PLACE_START
	ldh [hPlace], a
	call AddChamber
	ld a, [wGame.floor]
	add FIRST_FLOOR_FIGHTS - 1
	ld b, a
.fights
	push bc
	ld a, PLACE_FIGHT
	call PlaceRoom
	pop bc
	ret c
	dec b
	jr nz, .fights
	ld a, PLACE_BOSS
	call PlaceRoom
	ret c
	ld a, PLACE_TREASURE
	call PlaceRoom
	ret c
	ld a, PLACE_SHOP
	call PlaceRoom
	ret c
	ld a, [wGame.floor]
	sub FIRST_TRIAL_FLOOR
	cp TRIAL_FLOORS
	jr nc, .secret
	ld a, PLACE_TRIAL
	call PlaceRoom
	ret c
.secret
	ld a, PLACE_SECRET
	fall_into PlaceRoom

; Adds a room of place a at the site that scores best. Out: carry if there is none. Destroys all.
PlaceRoom:
	ldh [hPlace], a
	xor a
	ldh [hBestScore], a
	ld e, DUNGEON_WIDTH
.next
	call ScoreSite
	ld hl, hBestScore
	cp [hl]
	jr c, .worse
	ld [hl], a
	ld a, e
	ldh [hBestSite], a
	ld a, d
	ldh [hBestDepth], a
.worse
	inc e
	ld a, e
	cp DUNGEON_WIDTH * (DUNGEON_WIDTH - 1)
	jr nz, .next
	ldh a, [hBestScore]
	cp 1
	ret c
	call AddChamber
	and a
	ret

; Out: a = how well site e suits hPlace, 0 if not at all; d = its depth. Keeps e.
ScoreSite:
	ld a, e
	inc a
	and DUNGEON_WIDTH - 1
	ret z
	ld d, HIGH(wDungeon.map)
	ld a, [de]
	and a
	jr nz, .unfit
	ld b, a ; neighbours
	FOR SIDE, SIDE_COUNT
		ld a, [SideSteps + SIDE]
		add e
		ld l, a
		ld h, d
		ld a, [hl]
		and SITE_FLAGS_KIND_MASK
		jr z, :+
		cp PLACE_TREASURE ; this and the later places are dead ends
		jr nc, .unfit
		inc b
		ld c, l
:
	ENDR
	ld a, b
	and a
	ret z
	push bc
	ld a, c
	call ChamberAt
	pop bc
	ASSERT CHAMBER_SHAPE == 1
	inc hl
	ld a, [hl]
	and CHAMBER_SHAPE_DEPTH_MASK
	inc a
	ld d, a
	ldh a, [hPlace]
	cp PLACE_SECRET
	jr z, .byB ; as many neighbours as can be
	dec b
	jr nz, .unfit
	cp PLACE_BOSS
	jr nz, .anywhere
	ld b, d ; as deep as can be
.byB
	call Random
	and $F
	swap b
	or b
	ret
.anywhere
	call Random
	or 1
	ret
.unfit
	xor a
	ret

; Makes hBestSite a room of hPlace, and chooses what is in it. Destroys all.
AddChamber:
	ldh a, [hBestSite]
	ld l, a
	ld h, HIGH(wDungeon.map)
	ldh a, [hPlace]
	ld [hl], a
	cp PLACE_FIGHT
	jr z, .guarded
	ASSERT PLACE_TRIAL == PLACE_BOSS + 1
	cp PLACE_BOSS
	jr nc, .guarded
	set SITE_FLAGS_CLEARED_BIT, [hl]
	cp PLACE_TREASURE
	jr nz, .guarded
	ld a, [wGame.floor]
	dec a
	jr nz, .guarded
	set SITE_FLAGS_OPENED_BIT, [hl] ; the first treasure needs no key
.guarded
	push hl
	call ChooseDesign
	pop hl
	ld e, a
	ld a, l
	add DUNGEON_CHAMBER_OF
	ld l, a
	ld a, [wDungeon.count]
	ld [hl], a
	inc a
	ld [wDungeon.count], a
	call Random
	and CHAMBER_SHAPE_FLIP_X_MASK | CHAMBER_SHAPE_FLIP_Y_MASK
	ld hl, hBestDepth
	or [hl]
	ld d, a
	ldh a, [hBestSite]
	call ChamberAt
	ASSERT CHAMBER_DESIGN == 0 && CHAMBER_SHAPE == 1 && CHAMBER_PRIZE == 2 && CHAMBER_ITEM == 3
	ld a, e
	ld [hl+], a
	ld a, d
	ld [hl+], a
	push hl
	call ChooseRewards
	pop hl
	ld [hl], d
	inc hl
	ld [hl], a
	ld bc, CHAMBER_LOOT - CHAMBER_ITEM
	add hl, bc
	ld bc, n_elements * SIZEOF_LOOT
	ld a, NO_KIND
	jp FillBytes

; Out: a = a design for hPlace. A fight's is one of this floor's own, and new to it. Destroys all.
ChooseDesign:
	ldh a, [hPlace]
	cp PLACE_FIGHT
	jr z, .draw
	call DesignPool
	call RandomBelow
	ld b, a
	ldh a, [hPlace]
	cp PLACE_TRIAL
	ld a, b
	ret nz
	ASSERT TRIAL_FLOORS == 4 ; the floors take the trials in turn
	and -TRIAL_FLOORS
	ld hl, wGame.floor
	add [hl]
	sub FIRST_TRIAL_FLOOR
	ret
.draw
	ld a, [wGame.floor]
	ld hl, FloorFights - 2
	call LookUpWord
	ld a, [hl+]
	ld c, a
	push hl
	call RandomBelow
	pop hl
	call LookUp
	ld e, a
	ld a, [wDungeon.count]
	ld hl, wDungeon.chambers
	ld bc, SIZEOF_CHAMBER
.compare
	dec a
	jr z, .new
	add hl, bc
	ldh [hBestScore], a
	ld a, [hl]
	cp e
	ldh a, [hBestScore]
	jr nz, .compare
	jr .draw
.new
	ld a, e
	ret

; Out: d = the prize of a room of hPlace, a = its item. Destroys bc, e, hl.
ChooseRewards:
	ldh a, [hPlace]
	ld d, KIND_ITEM
	cp PLACE_TREASURE
	jp z, DealItem
	cp PLACE_TRIAL
	jp z, DealItem
	ld d, NO_KIND
	cp PLACE_SHOP
	jp z, DealItem
	cp PLACE_FIGHT
	jr z, .fight
	cp PLACE_BOSS
	ld a, 0
	ret nz
	ld d, KIND_HEART
	ret
.fight
	call Random
	and $F
	ld hl, Prizes
	call LookUp
	ld d, a
	xor a
	ret

Prizes:
	db KIND_COIN, KIND_COIN, KIND_COIN, KIND_COIN, KIND_COIN, KIND_COIN
	db KIND_COIN, KIND_HEART, KIND_HEART, KIND_HALF_HEART, KIND_HALF_HEART, KIND_HALF_HEART
	db KIND_BOMB, KIND_KEY, KIND_CHEST, KIND_CHEST
	assert_rows Prizes, 16, 1

; The oldest fights give a key for each lock and a bomb for the secret room. Destroys a.
PlaceSupplies:
	ld a, KIND_KEY
	ld [wDungeon.chambers + 1 * SIZEOF_CHAMBER + CHAMBER_PRIZE], a
	ld [wDungeon.chambers + 3 * SIZEOF_CHAMBER + CHAMBER_PRIZE], a
	ld a, KIND_BOMB
	ld [wDungeon.chambers + 2 * SIZEOF_CHAMBER + CHAMBER_PRIZE], a
	ret

; The first two bosses share the first look and the next two the second, in an order that the deck decides.
; It also decides which of two has the fifth floor. Destroys a, b.
ChooseBoss:
	ld a, [wRun.deck + ITEM_COUNT - 1]
	ld b, a
	ld a, [wGame.floor]
	cp N_FLOORS - 1
	jr z, .fifth
	jr nc, .last
	dec a
	bit 0, b
	jr z, .store
	xor 1
	jr .store
.fifth
	ld a, b
	rra
	and 1
	ASSERT BOSS_ANVIL == BOSS_BELLOWS + 1
	add BOSS_BELLOWS
	jr .store
.last
	ld a, BOSS_FURNACE
.store
	add KIND_GLOOP
	ld [wDungeon.boss], a
	ret

; What to add to a site to reach its neighbour on each side.
SideSteps::
	db 1, DUNGEON_WIDTH, -1, -DUNGEON_WIDTH
	assert_rows SideSteps, SIDE_COUNT, 1

; Out: hl = the chamber of the room that Isaac is in. Destroys a, bc.
ThisChamber::
	ld a, [wRun.room]
	fall_into ChamberAt

; Out: hl = the chamber at site a. Destroys a, bc.
ChamberAt:
	add DUNGEON_CHAMBER_OF
	ld l, a
	ld h, HIGH(wDungeon)
	ld a, [hl]
	ld hl, wDungeon.chambers
	ld bc, SIZEOF_CHAMBER
	jp AddTimes

; Out: hl = the site that Isaac is in, a = its place.
ThisSite::
	ld hl, wRun.room
	ld l, [hl]
	fall_into SiteAtL

; Out: hl = site l, a = its place; Z if it is empty.
SiteAtL::
	ASSERT LOW(wDungeon.map) == 0
	ld h, HIGH(wDungeon.map)
	ld a, [hl]
	and SITE_FLAGS_KIND_MASK
	ret

; Out: hl = the site on side e of Isaac's, a = its place; Z if it is empty.
Neighbour::
	ld a, e
	ld hl, SideSteps
	call LookUp
	ld hl, wRun.room
	add [hl]
	ld l, a
	jr SiteAtL
