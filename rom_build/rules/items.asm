; The sixteen items. Most act where a rule asks `has_item`; what happens once, on getting one, is here.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF CHEER_FRAMES EQU 40
DEF KETTLE_DMG EQU 2
DEF SPYGLASS_RANGE EQU 20
DEF KEG_BOMBS EQU 5

DEF ITEM_NAME_SIZE EQU 12
DEF ITEM_HINT_SIZE EQU 20
EXPORT ITEM_NAME_SIZE, ITEM_HINT_SIZE

; Adds an item to the three tables: its name, its hint, and what runs once when Isaac gets it.
MACRO item
	ASSERT ITEM_\1 == ITEMS_LISTED, "\1 is out of order"
	DEF ITEMS_LISTED += 1
	dw \3
	PUSHS FRAGMENT "Item names", ROM0
		db STRRPL("\1", "_", " ")
		ds ITEM_NAME_SIZE - STRLEN("\1"), ' '
	POPS
	PUSHS FRAGMENT "Item hints", ROM0
		db \2
		ds ITEM_HINT_SIZE - STRLEN(\2), ' '
	POPS
ENDM

SECTION FRAGMENT "Item names", ROM0
ItemNames::

SECTION FRAGMENT "Item hints", ROM0
ItemHints::

SECTION "Items", ROMX, BANK[RULES_BANK]

DEF ITEMS_LISTED = 0
ItemGrants:
	item MAINSPRING, "FIRE FASTER", GrantNothing
	item KETTLE, "BIG, SCALDING DROPS", GrantKettle
	item SKATES, "MOVE FASTER", GrantNothing
	item SPYGLASS, "DROPS FLY FURTHER", GrantSpyglass
	item BOILER, "TWO MORE HEARTS", GrantBoiler
	item SPRINKLER, "THREE DROPS AT ONCE", GrantNothing
	item ICICLE, "DROPS PIERCE FOES", GrantNothing
	item MIST, "DROPS PASS ROCKS", GrantNothing
	item MAGNET, "DROPS SEEK FOES", GrantNothing
	item SOAP, "DROPS BOUNCE", GrantNothing
	item PROPELLER, "FLY OVER PITS", GrantNothing
	item POWDER_KEG, "STRONG, SAFE BOMBS", GrantPowderKeg
	item COMPASS, "SEE THE WHOLE MAP", RevealMap
	item SALVAGE, "KILLS REPAIR YOU", GrantNothing
	item UMBRELLA, "STOPS A HIT PER ROOM", GrantUmbrella
	item TAILPIPE, "FIRE BACKWARDS TOO", GrantNothing
	assert_rows ItemGrants, ITEM_COUNT, 2

; Run on touch: gives Isaac the room's item. Out: no carry.
TakeItem::
	ld a, [wRoom.item]
	ld hl, 1
	and a
.shift
	jr z, .mask
	add hl, hl
	dec a
	jr .shift
.mask
	ld de, global_.isaac__upgrades
	ld a, [de]
	or l
	ld [de], a
	inc de
	ld a, [de]
	or h
	ld [de], a
	call GrantNewItems
	ld a, [wRoom.item]
	call ShowCaption
	ld a, CHEER_FRAMES
	ld [wHero.cheer], a
	ld a, SFX_ITEM
	jp Taken

; Gives the one-off effects of the bits that are new in isaac.upgrades, whoever set them. Destroys all.
GrantNewItems::
	ld hl, wRun.granted
	ld a, [global_.isaac__upgrades]
	call .newBits
	ld e, a
	ld a, [global_.isaac__upgrades + 1]
	call .newBits
	ld d, a
	ld hl, ItemGrants
.next
	ld a, d
	or e
	ret z
	ld a, [hl+]
	ld b, [hl]
	inc hl
	srl d
	rr e
	jr nc, .next
	push de
	push hl
	ld l, a
	ld h, b
	call CallHl
	pop hl
	pop de
	jr .next
.newBits
	ld b, [hl]
	ld [hl+], a
	ld c, a
	xor b
	and c
	ret

GrantKettle:
	ld hl, global_.isaac__dmg
	ld a, [hl]
	add KETTLE_DMG
	ret c
	ld [hl], a
	fall_into GrantNothing

GrantNothing:
	ret

GrantSpyglass:
	ld hl, global_.isaac__range
	ld a, [hl]
	and ISAAC_RANGE_VALUE_MASK
	add SPYGLASS_RANGE
	cp ISAAC_RANGE_VALUE_MASK
	jr c, .store
	ld a, ISAAC_RANGE_VALUE_MASK
.store
	xor [hl]
	and ISAAC_RANGE_VALUE_MASK
	xor [hl]
	ld [hl], a
	ret

GrantBoiler:
	call GainHeart
	jp GainHeart

GrantPowderKeg:
	ld hl, global_.isaac__bombs
	ld a, [hl]
	add KEG_BOMBS
	ret c
	ld [hl], a
	ret

GrantUmbrella:
	ld a, 1
	ld [wHero.sheltered], a
	ret
