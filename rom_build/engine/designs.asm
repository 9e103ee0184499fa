; Reading room designs out of their bank.

INCLUDE "include/game.inc"

DEF N_LOOKS EQU N_FLOORS / 2
DEF POOL_SIZE EQU 3
DEF MAX_RESIDENTS EQU n_elements

SECTION "Design", WRAM0

wDesign::
.cells:: ds ROOM_CELLS
.prizeCell:: db
.count:: db
.residents:: ds 2 * MAX_RESIDENTS ; kind, cell
.end

SECTION "Designs", ROM0

; Out: c = how many designs place a has on this floor, hl = their table. RULES_BANK only; destroys a, b.
DesignPool::
	cp PLACE_FIGHT
	jr nz, .special
	call Look
	jr .read
.special
	add N_LOOKS - PLACE_START
.read
	ld hl, RoomPools
	ld bc, POOL_SIZE
	call AddTimes
	ld a, BANK(RoomPools)
	call SwitchBank
	ld c, [hl]
	inc hl
	xor a
	call LookUpWord
	ld a, RULES_BANK
	jp SwitchBank

; Copies the design of Isaac's room to wDesign. RULES_BANK only; destroys all.
LoadDesign::
	call ThisChamber
	ld e, [hl]
	call ThisSite
	call DesignPool
	ld a, e
	call Remainder ; a suspended run may come from a ROM with more designs
	ld e, a
	ld a, BANK(RoomPools)
	call SwitchBank
	ld a, e
	call LookUpWord
	ld de, wDesign
	ld bc, wDesign.end - wDesign
	call CopyBytes
	ld a, RULES_BANK
	jp SwitchBank
