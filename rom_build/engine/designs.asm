; Reading room designs out of their bank.

INCLUDE "include/game.inc"

DEF POOL_SIZE EQU 4
DEF MAX_RESIDENTS EQU n_elements

SECTION "Design", WRAM0

wDesign::
.cells:: ds ROOM_CELLS
.prizeCell:: db
.count:: db
.residents:: ds 2 * MAX_RESIDENTS ; kind, cell

SECTION "Designs", ROM0

; Out: c = how many designs place a has on this floor, hl = their table, b = its bank. Destroys a.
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
	ld a, [hl+]
	ld c, a
	ld a, [hl+]
	ld b, a
	xor a
	jp LookUpWord

; Copies the design of Isaac's room to wRoomName and wDesign. RULES_BANK only; destroys all.
LoadDesign::
	call ThisChamber
	ld e, [hl]
	call ThisSite
	call DesignPool
	ld a, e
	call Remainder ; a suspended run may come from a ROM with more designs
	ld e, a
	ld a, b
	call SwitchBank
	ld a, e
	call LookUpWord
	ld de, wRoomName
	ld bc, ROOM_NAME_SIZE
	call CopyBytes
	ld de, wDesign
	ld bc, wDesign.residents - wDesign
	call CopyBytes
	ld a, [wDesign.count] ; only as many as it has, since the last design may end its bank
	add a
	ld c, a
	call nz, CopyBytes
	ld a, RULES_BANK
	jp SwitchBank
