; The treasure room's choice of two items, and the deal that a boss leaves.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF DEAL_DMG EQU 1
DEF DEAL_PRICE EQU 2 ; in half hearts, for good
DEF CHOICE_Y EQU ROOM_MIDDLE_Y - CELL_SIZE ; out of line with every door

SECTION "Choices", ROMX, BANK[RULES_BANK]

; Out: a = what the second pedestal holds in a room of place a. Destroys f.
OtherItem::
	cp PLACE_TREASURE
	ld a, ITEM_COUNT
	ret nz
	ld a, [wRun.other_item]
	cp ITEM_COUNT
	ret c
	ld a, ITEM_COUNT
	ret

; Puts up a treasure room's pedestals. Destroys all.
OfferChoice::
	ld bc, (ROOM_MIDDLE_X - CELL_SIZE) << 8 | CHOICE_Y
	ld a, KIND_ITEM
	call SpawnPickup
	ld a, [wRoom.other]
	cp ITEM_COUNT
	ret nc ; the floor was made by 0.1.0
	ld bc, (ROOM_MIDDLE_X + CELL_SIZE) << 8 | CHOICE_Y
	ld a, KIND_OTHER_ITEM
	jp SpawnPickup

; Once a frame: names the item on Isaac's side of the room. Destroys a, hl.
ShowChoice::
	ld a, [wRoom.choosing]
	and a
	ret z
	ld a, [global_.isaac__x]
	cp ROOM_MIDDLE_X - ISAAC_MIDDLE_X + 1
	ld a, [wRoom.item]
	jp c, OfferCaption
	ld a, [wRoom.other]
	jp OfferCaption

; Takes both pedestals away, if there are two. Destroys all.
EndChoice::
	ld hl, wRoom.choosing
	ld a, [hl]
	and a
	ret z
	ld [hl], 0
	ld hl, .remove
	jp ForEachElement
.remove
	point_at MIND, KIND
	ld a, [hl]
	cp KIND_ITEM
	jr z, .pedestal
	cp KIND_OTHER_ITEM
	ret nz
.pedestal
	call Middle
	call AddPuff
	jp RemoveElement

; Puts up the deal, on the side where Isaac cannot take it by accident. Destroys all.
OfferDeal::
	ld bc, (ROOM_MIDDLE_X + 2 * CELL_SIZE) << 8 | (ROOM_MIDDLE_Y - 2 * CELL_SIZE)
	ld a, [global_.isaac__x]
	cp ROOM_MIDDLE_X - ISAAC_MIDDLE_X
	jr c, .placed
	ld b, ROOM_MIDDLE_X - 2 * CELL_SIZE
.placed
	ld a, KIND_DEAL
	jp SpawnPickup

; Run on touch: trades one of his hearts, unless it is the last, for damage.
TakeDeal::
	ld hl, wRun.max_hp
	ld a, [hl]
	sub DEAL_PRICE + 1
	ld b, a
	ld a, CAPTION_NO_HEART
	jp c, ShowCaption
	inc b
	ld [hl], b
	ld hl, global_.isaac__hp
	ld a, b
	cp [hl]
	jr nc, .fits
	ld [hl], a
.fits
	ld hl, global_.isaac__dmg
	ld a, [hl]
	add DEAL_DMG
	jr c, .strongest
	ld [hl], a
.strongest
	xor a
	ld [wRoom.notice], a
	inc a
	ld [wRoom.took_other], a
	ld a, CAPTION_STRONGER
	call ShowCaption
	call RemoveTag
	jp Cheer
