; A room's life: entering, filling, clearing and leaving it.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF ENTRY_GRACE EQU 70 ; frames in which nothing hurts Isaac after he meets enemies
DEF ENDING_FRAMES EQU 90
DEF TRAPDOOR_REACH EQU 7
DEF TRAPDOOR_CLEARANCE EQU 16

SECTION "Room", ROMX, BANK[RULES_BANK]

; Removes everything but Isaac. Destroys all.
EmptyRoom::
	ld hl, wRoom
	ld bc, SIZEOF_ROOM
	call ClearBytes
	ld hl, wDuel
	ld c, SIZEOF_DUEL
	call ClearBytes
	ld hl, wQueue
	ld c, N_WAITING * SIZEOF_LOOT
	ld a, NO_KIND
	call FillBytes
	call ClearElements
	call ClearTears
	call ClearSparks
	jp ClearCaption

; Makes run.room the room in play, in wBackground and global_. Draws nothing. Takes five frames; destroys all.
BuildRoom::
	call ForgetDirtyRows
	call EmptyRoom
	call LoadDesign
	call ThisChamber
	inc hl
	ld a, [hl+]
	ldh [hShape], a
	inc hl
	ASSERT CHAMBER_SHAPE == 1 && CHAMBER_ITEM == 3
	ld a, [hl]
	ld [wRoom.item], a
	call ThisSite
	call OtherItem
	ld [wRoom.other], a
	call NextFrame
	call PaintRoom
	call PaintDoors
	call ThisSite
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	call z, SpawnEnemies
	call NextFrame
	call SpawnLoot
	ld a, KIND_LIT_BOMB
	call LoadSheet ; so that the first sheet is never stale
	call ThisSite
	cp PLACE_BOSS
	jr nz, .noTrapdoor
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	call nz, OpenTrapdoor
.noTrapdoor
	call ForgetDirtyRows
	has_item UMBRELLA
	add -1
	sbc a
	and 1
	ld [wHero.sheltered], a
	fall_into MapRoom

; Puts this room on the map, and its neighbours unless they are secret. Chooses its notice: at the start of a run,
; how the character plays; else a warning of a trial next door.
MapRoom:
	ld a, [wRun.rooms]
	and a
	jr nz, .map
	ld a, [wRun.character]
	and a
	jr z, .map
	add CAPTION_KNACK - 1
	ld b, a
	call ThisSite
	cp PLACE_START
	jr nz, .map
	ld a, b
	ld [wRoom.notice], a
.map
	call ThisSite
	set SITE_FLAGS_VISITED_BIT, [hl]
	set SITE_FLAGS_SEEN_BIT, [hl]
	ld e, SIDE_COUNT - 1
.next
	call Neighbour
	jr z, .hidden
	cp PLACE_SECRET
	jr z, .hidden
	set SITE_FLAGS_SEEN_BIT, [hl]
	ld a, [hl]
	and SITE_FLAGS_KIND_MASK | SITE_FLAGS_VISITED_MASK
	cp PLACE_TRIAL
	jr nz, .hidden
	ld a, CAPTION_TRIAL
	ld [wRoom.notice], a
.hidden
	dec e
	bit 7, e
	jr z, .next
	ret

; Fills a room of place a that has not been cleared.
SpawnEnemies:
	ld hl, global_.isaac__recover
	ld [hl], ENTRY_GRACE
	cp PLACE_BOSS
	ld d, 0
	jp z, BeginDuel
	fall_into SpawnResidents

; Spawns the design's enemies if d is 0, its pickups if d is $FF.
SpawnResidents:
	ld hl, wDesign.count
	ld a, [hl+]
	ld e, a
	inc e
.next
	dec e
	ret z
	ld a, [hl+]
	ld b, a
	cp KIND_LIT_BOMB
	sbc a
	cp d
	ld a, [hl+]
	jr z, .next
	push hl
	push de
	push bc
	call DesignPoint
	pop af
	call Spawn
	pop de
	pop hl
	jr .next

; Spawns what Isaac left here, or what the room starts with.
SpawnLoot:
	call ThisSite
	bit SITE_FLAGS_VISITED_BIT, [hl]
	jr nz, .again
	ld hl, ShopStock
	cp PLACE_SHOP
	jr z, .list
	ld hl, SecretStock
	cp PLACE_SECRET
	jr z, .list
	ld d, $FF
	jr SpawnResidents
.again
	call ThisChamber
	ld bc, CHAMBER_LOOT
	add hl, bc
.list
	ld e, n_elements
.next
	ld a, [hl+]
	cp NO_KIND
	ret z
	ld b, [hl]
	inc hl
	ld c, [hl]
	inc hl
	push hl
	push de
	call SpawnPickup
	pop de
	pop hl
	dec e
	jr nz, .next
	ret

MACRO stock ; kind, column, row
	db KIND_\1, ROOM_LEFT + \2 * CELL_SIZE + CELL_SIZE / 2, ROOM_TOP + \3 * CELL_SIZE + CELL_SIZE / 2
ENDM

ShopStock:
	stock WARE_HEART, 1, 2
	stock WARE_ITEM, 3, 2
	stock WARE_BOMB, 5, 2
	stock WARE_KEY, 7, 2
	db NO_KIND

SecretStock:
	stock COIN, 3, 2
	stock COIN, 5, 2
	stock COIN, 3, 4
	stock COIN, 5, 4
	stock COIN, 4, 4
	stock KEY, 4, 2
	stock HEART, 4, 3
	db NO_KIND

; Writes the pickups that lie here into the chamber. Destroys all.
StoreLoot::
	call ThisChamber
	ld bc, CHAMBER_LOOT
	add hl, bc
	push hl
	ld bc, n_elements * SIZEOF_LOOT
	ld a, NO_KIND
	call FillBytes
	pop de
	ld hl, .store
	jp ForEachElement
.store
	point_at MIND, KIND
	ld a, [hl]
	cp KIND_HEART
	ret c
	ld [de], a
	inc de
	call Middle
	ld a, b
	ld [de], a
	inc de
	ld a, c
	ld [de], a
	inc de
	ret

; Once a frame: the clocks, the end of a fight, and its prize. Destroys all.
UpdateRoom::
	call CountTime
	call ThisSite
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	jr nz, Advise
	cp PLACE_BOSS
	ld a, [wRoom.enemies]
	jr z, .duel
	and a
	ret nz
	jr ClearRoom
.duel
	and a
	jp nz, DropWalls
	ld a, [wDuel.lives]
	and a
	jp nz, EndDuel
	ld a, [wGame.floor]
	cp N_FLOORS
	jr nc, .ending
	push hl
	call OpenTrapdoor
	call GainHeart
	call OfferDeal
	call RewardDeeds
	call PlayLookMusic
	pop hl
	jr ClearRoom
.ending
	ld hl, wRoom.ending
	inc [hl]
	ld a, [hl]
	dec a
	jp z, RewardDeeds
	call Random
	call ScatteredPoint
	jp AddSplash ; the rain comes in

; Out: the point = the middle of the cell that the random number a picks. Destroys a, hl.
ScatteredPoint::
	and 63
	ld c, ROOM_CELLS
	call Remainder
	jp CellMiddle

; Marks site hl as cleared and opens its doors.
ClearRoom:
	set SITE_FLAGS_CLEARED_BIT, [hl]
	ld hl, wRun.rooms
	inc [hl]
	ld a, SFX_DOOR_OPEN
	call PlayEffect
	jp ChangeDoors

; In a clear room of place a: says what it offers, and drops its prize.
Advise:
	ld d, a
	call ShowChoice
	ld a, [wRoom.notice]
	and a
	call nz, FillCaption
	fall_into DropPrize

; Drops the prize of a chamber of place d, as soon as a slot is free.
DropPrize:
	call ThisChamber
	ASSERT CHAMBER_PRIZE == 2
	inc hl
	inc hl
	ld a, [hl]
	cp NO_KIND
	ret z
	push hl
	call FreeSlot
	pop hl
	ret c
	ld a, [hl]
	ld [hl], NO_KIND
	push af
	ld a, d
	cp PLACE_TREASURE
	jr z, .treasure
	cp PLACE_BOSS
	ld bc, (ROOM_MIDDLE_X - CELL_SIZE) << 8 | (ROOM_MIDDLE_Y - CELL_SIZE) ; clear of the trapdoor
	ld a, [wDesign.prizeCell]
	call nz, DesignPoint
	pop af
	jp SpawnPickup
.treasure
	pop af
	jp OfferChoice

CountTime:
	ld hl, wRoom.clock
	inc [hl]
	ld hl, wRun.ticks
	ASSERT RUN_SECONDS == RUN_TICKS + 1 && RUN_MINUTES == RUN_TICKS + 2
	REPT 2
		inc [hl]
		ld a, [hl]
		sub 60
		ret c
		ld [hl+], a
	ENDR
	inc [hl]
	ret nz
	dec [hl]
	ret

OpenTrapdoor:
	ld bc, ROOM_MIDDLE_X << 8 | ROOM_MIDDLE_Y
	ld d, TILE_TRAPDOOR
	jp ChangeCell

; Out: carry if Isaac has stepped on the trapdoor. One that opens under him waits until he has left it. Destroys all.
IsaacHasFallen::
	ld a, [wBackground + (ROOM_TILE_ROWS / 2 - 1) * MAP_WIDTH + ROOM_TILE_COLUMNS / 2 - 1]
	xor TILE_TRAPDOOR
	ret nz
	ld bc, ROOM_MIDDLE_X << 8 | ROOM_MIDDLE_Y
	call GapToIsaac
	ld a, d
	cp e
	jr nc, .measured
	ld a, e
.measured
	ld hl, wRoom.trapdoor_armed
	cp TRAPDOOR_CLEARANCE
	jr c, .near
	ld [hl], 1
	ret
.near
	cp TRAPDOOR_REACH
	ret nc
	ld a, [hl]
	rra
	ret

; Out: carry once the last boss has been dead long enough. Destroys a.
RunIsWon::
	ld a, [wRoom.ending]
	cp ENDING_FRAMES
	ccf
	ret

; Shakes the room. Destroys a.
Rumble::
	ld a, 10
	ld [wRoom.shake], a
	ld a, SFX_THUD
	jp PlayEffect

; Plays the tune and the sound that greet Isaac in this room. Destroys a, hl.
GreetIsaac::
	call ThisSite
	bit SITE_FLAGS_CLEARED_BIT, [hl]
	jr nz, PlayLookMusic
	cp PLACE_BOSS
	jr z, .boss
	ld a, SFX_DOOR_SHUT
	call PlayEffect
	jr PlayLookMusic
.boss
	ld a, MUSIC_NONE ; until the boss has made its entrance
	call PlayMusic
	jp Rumble

PlayLookMusic:
	call Look
	add MUSIC_GARDEN
	jp PlayMusic
