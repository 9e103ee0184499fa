; Pickups, chests and the shop. The routines run on touch act on the current element, and may destroy every register.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF MOST_CARRIED EQU 99
DEF CHEST_PICKUPS EQU 4
DEF DROP_FRAMES EQU 12 ; a new pickup bounces for this long before it can be taken

SECTION "Pickups", ROMX, BANK[RULES_BANK]

; Each ware's price, a single digit, and what buying it does.
DEF SIZEOF_WARE EQU 3
MACRO ware
	ASSERT \1 <= 9
	db \1
	dw \2
ENDM

Wares:
	ware 9, TakeItem
	ware 3, TakeHeart
	ware 4, TakeBomb
	ware 4, TakeKey
	assert_rows Wares, KIND_OTHER_ITEM - KIND_WARE_ITEM, SIZEOF_WARE

; Out: hl = the row of kind a in Wares. Destroys a.
WareRow:
	sub KIND_WARE_ITEM
	ld l, a
	add a
	add l
	ld hl, Wares
	add_hl_a
	ret

; Spawns a pickup of kind a at the point, or queues it. Destroys all.
SpawnPickup::
	push af
	call SpawnOrQueue
	pop de
	ret c
	fall_into Present

; Drops the new pickup of kind d, whose stun is at hl and middle at the point, with its price tag or its item's name.
; Destroys all.
Present::
	ld [hl], DROP_FRAMES
	ld a, d
	cp KIND_ITEM
	ret c
	cp KIND_OTHER_ITEM
	jr z, .choice
	jr nc, .deal
	cp KIND_WARE_ITEM + 1
	ld a, [wRoom.item]
	call c, ShowCaption
	ld a, d
	cp KIND_WARE_ITEM
	ret c
	call WareRow
	ld a, [hl]
	ld e, TILE_COIN
.tag
	add TILE_ASCII + '0'
	ld d, a
	call TagPoint
	call TileAddress
	ld [hl], d
	inc hl
	ld [hl], e
	jp MarkRowAt
.deal
	ld a, CAPTION_DEAL
	ld [wRoom.notice], a
	ld a, 1
	ld e, TILE_HEART
	jr .tag
.choice
	ld a, 1
	ld [wRoom.choosing], a
	ret

; Moves the point from the middle of a ware to its price tag. Destroys a.
TagPoint:
	ld a, b
	sub CELL_SIZE / 2
	ld b, a
	ld a, c
	add CELL_SIZE / 2
	ld c, a
	ret

; Spawns some small pickup at the point. Destroys all.
SpawnSmallChange::
	call SmallChange
	jr SpawnPickup

; Out: a = a random small pickup. Destroys hl.
SmallChange:
	call Random
	and 7
	ld hl, .kinds
	jp LookUp
.kinds
	db KIND_COIN, KIND_COIN, KIND_COIN, KIND_COIN, KIND_COIN, KIND_HALF_HEART, KIND_HALF_HEART, KIND_BOMB

; Heals as many half hearts as the pickup has hp. Out: carry if Isaac has no need of it.
TakeHeart::
	point_at ELEMENT, HP
	ld a, [hl]
	call HealIsaac
	ret c
	ld a, SFX_HEART
	jr Taken

TakeCoin::
	ld hl, wRun.coins
	ld a, SFX_COIN
	jr Collect

TakeKey::
	ld hl, wRun.keys
	ld a, SFX_PICKUP
	jr Collect

TakeBomb::
	ld hl, global_.isaac__bombs
	ld a, SFX_PICKUP
	fall_into Collect

; Adds one to the count at hl, then as Taken.
Collect:
	ld b, a
	ld a, [hl]
	cp MOST_CARRIED
	jr nc, .full
	inc [hl]
.full
	ld a, b
	fall_into Taken

; Removes the pickup, with effect a. Out: no carry.
Taken::
	call PlayEffect
	call RemoveElement
	and a
	ret

; Takes a key, and throws out small pickups.
OpenChest::
	ld hl, wRun.keys
	ld a, [hl]
	and a
	ld a, CAPTION_NO_KEY
	jp z, ShowCaption
	dec [hl]
	call Middle
	call AddPuff
	ld a, SFX_UNLOCK
	call Taken
	ld a, CHEST_PICKUPS
.next
	push af
	call SmallChange
	call Throw
	pop af
	dec a
	jr nz, .next
	ret

; Sells a ware, if Isaac has the coins and a use for it.
Buy::
	point_at MIND, KIND
	ld a, [hl]
	call WareRow
	ld a, [wRun.coins]
	sub [hl]
	jr c, .tooDear
	push af
	inc hl
	xor a
	call LookUpWord
	call CallHl
	pop bc
	ret c
	ld a, b
	ld [wRun.coins], a
	jr RemoveTag
.tooDear
	ld a, CAPTION_NO_COINS
	jp ShowCaption

; Takes away the current element's price tag. Destroys all.
RemoveTag::
	call Middle
	call TagPoint
	ld d, TILE_FLOOR
	jp ChangeCell
