; The sixteen items and their eight pairs. Most act where a rule asks `has_item` or `has_pair`;
; what happens once, on getting one, is here.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF CHEER_FRAMES EQU 40
DEF KETTLE_DMG EQU 2
DEF SPYGLASS_RANGE EQU 20
DEF KEG_BOMBS EQU 5

MACRO name_and_hint
	PUSHS FRAGMENT "Item names", ROM0
		padded \1, CAPTION_SIZE
	POPS
	PUSHS FRAGMENT "Item hints", ROM0
		padded \2, CAPTION_SIZE
	POPS
ENDM

; Adds a pair: its name, its two items and its hint.
MACRO pair
	ASSERT @ - Pairs == 2 * PAIR_\1, "\1 is out of order"
	DEF PAIR_{d:PAIR_\1}_ITEMS EQU 1 << ITEM_\2 | 1 << ITEM_\3
	db ITEM_\2, ITEM_\3
	name_and_hint STRCAT(#PAIR_PREFIX\, STRRPL("\1"\, "_"\, "-")), \4
ENDM

; Adds an item to the three tables: its name, its hint, and what runs once when Isaac gets it.
MACRO item
	ASSERT ITEM_\1 == ITEMS_LISTED, "\1 is out of order"
	DEF ITEMS_LISTED += 1
	dw \3
	name_and_hint STRRPL("\1"\, "_"\, " "), \2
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
	name_and_hint "A DEAL: HOT COAL", "A HEART FOR DAMAGE"

SECTION "Pairs", ROM0

Pairs::
	pair STEAM, KETTLE, MIST, "WIDE CLOUDS OF STEAM"
	pair FROST, ICICLE, MIST, "HITS FREEZE FOES"
	pair SNOWBALL, ICICLE, SPYGLASS, "DROPS GROW IN FLIGHT"
	pair YO_YO, MAINSPRING, SOAP, "DROPS COME BACK"
	pair SLICK, SKATES, TAILPIPE, "LEAVE DROPS AS TRAPS"
	pair DOWNPOUR, SPRINKLER, UMBRELLA, "BURST WHEN STRUCK"
	pair GEYSER, BOILER, POWDER_KEG, "BEATEN FOES BLOW UP"
	pair LODESTONE, MAGNET, SALVAGE, "LOOT FLIES TO YOU"
	assert_rows Pairs, PAIR_COUNT, 2

; Out: carry if Isaac holds item a. Destroys a, hl.
IsHeld::
	ld hl, global_.isaac__upgrades
	fall_into IsListed

; Out: carry if bit a of the flags at hl is set. Destroys a, hl.
IsListed::
	cp 8
	jr c, .byte
	inc hl
.byte
	ld h, [hl]
	and 7
	inc a
.shift
	rr h
	dec a
	jr nz, .shift
	ret

SECTION "Taking items", ROMX, BANK[RULES_BANK]

; Out: a = the next item in the deck that Isaac lacks, or any if he lacks none. Destroys bc, hl.
DealItem::
	ld b, ITEM_COUNT
.next
	ld hl, wRun.dealt
	ld a, [hl]
	inc [hl]
	and ITEM_COUNT - 1
	ld hl, wRun.deck
	call LookUp
	ld c, a
	call IsHeld
	ld a, c
	ret nc
	dec b
	jr nz, .next
	ret

; Run on touch: gives Isaac the other of a treasure room's two items.
TakeOtherItem::
	ld a, 1
	ld [wRoom.took_other], a
	ld a, [wRoom.other]
	jr TakeItem.this

; Run on touch: gives Isaac the room's item, or a heart if he has it already. Out: no carry.
TakeItem::
	xor a
	ld [wRoom.took_other], a
	ld a, [wRoom.item]
.this
	ld c, a
	call IsHeld
	jr nc, .new
	call GainHeart
	jr .taken
.new
	ld a, c
	and 7
	call BitMask
	ld hl, global_.isaac__upgrades
	bit 3, c
	jr z, .set
	inc hl
.set
	or [hl]
	ld [hl], a
	ld a, [wRun.pairs]
	ld b, a
	push bc
	call GrantNewItems
	pop bc
	ld a, [wRun.pairs]
	cp b
	ld a, c
	call z, ShowCaption ; else a new pair has its say
.taken
	call EndChoice
	fall_into Cheer

; Holds up what was on the current element, which goes. Out: no carry.
Cheer::
	ld a, CHEER_FRAMES
	ld [wHero.cheer], a
	ld a, SFX_ITEM
	jp Taken

; Gives the one-off effects of the bits that are new in isaac.upgrades, whoever set them. Destroys all.
GrantNewItems::
	ld hl, global_.isaac__upgrades
	ld a, [wRun.granted]
	cp [hl]
	jr nz, .changed
	inc hl
	ld a, [wRun.granted + 1]
	cp [hl]
	ret z
.changed
	call GrantEach
	fall_into NotePairs

; Sets run.pairs from the items held, names a new one, and adds both to the records. Destroys all.
NotePairs::
	ld hl, global_.isaac__upgrades
	ld a, [hl+]
	ld e, a
	ld d, [hl]
	ld hl, wRecords.items
	or [hl]
	ld [hl+], a
	ld a, d
	or [hl]
	ld [hl], a
	ld c, 0
	FOR INDEX, PAIR_COUNT
		ld a, e
		and LOW(PAIR_{d:INDEX}_ITEMS)
		cp LOW(PAIR_{d:INDEX}_ITEMS)
		jr nz, :+
		ld a, d
		and HIGH(PAIR_{d:INDEX}_ITEMS)
		cp HIGH(PAIR_{d:INDEX}_ITEMS)
		jr nz, :+
		set INDEX, c
:
	ENDR
	ld hl, wRecords.pairs
	ld a, c
	or [hl]
	ld [hl], a
	ld hl, wRun.pairs
	ld a, [hl]
	ld [hl], c
	cpl
	and c
	ret z
	ld c, a
	ld a, CAPTION_PAIR - 1
.which
	inc a
	rr c
	jr nc, .which
	jp ShowCaption

GrantEach:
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
