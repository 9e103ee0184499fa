; The battery save: the records and one suspended run.
;
; There are two slots, and a save is written to the one that does not hold the latest. The slot's first
; byte is spoiled before the rest is written and mended last, so wherever the power fails, one whole save
; remains. Of two whole slots, the one whose sequence number is one ahead is the latest.
; A latest save of version 1 is converted at power-on, and written to the other slot like any save.

INCLUDE "include/screens.inc"

DEF SAVE_VERSION EQU 2
DEF RUN_SIZE EQU SIZEOF_ISAAC + 3 + SIZEOF_RUN + SIZEOF_DUNGEON

RSRESET
DEF SLOT_SIGNATURE RB 4 ; the last byte is the version
DEF SLOT_CHECKSUM RW ; of all that follows
DEF SLOT_SEQUENCE RB
DEF SLOT_RECORDS RB SIZEOF_RECORDS
DEF SLOT_RUN RB RUN_SIZE
DEF SIZEOF_SLOT RB 0

; Version 1 had the first fields of the records and of the run, and two bosses fewer among the kinds.
DEF V1_RECORDS_SIZE EQU 8
DEF V1_RUN_STRUCT_SIZE EQU 33
DEF V1_SLOT_RUN EQU SLOT_RECORDS + V1_RECORDS_SIZE
DEF V1_SLOT_SIZE EQU V1_SLOT_RUN + 11 + 3 + V1_RUN_STRUCT_SIZE + 760
DEF V1_KIND_LIT_BOMB EQU 17
ASSERT SIZEOF_DUNGEON == 760 && RECORDS_ITEMS == V1_RECORDS_SIZE && RUN_DEALT == V1_RUN_STRUCT_SIZE

SECTION "First save slot", SRAM[$A000], BANK[0]
sFirstSlot:: ds SIZEOF_SLOT

SECTION "Second save slot", SRAM[$B000], BANK[0]
sSecondSlot:: ds SIZEOF_SLOT

DEF OTHER_SLOT EQU HIGH(sFirstSlot) ^ HIGH(sSecondSlot)

SECTION "Save variables", WRAM0

wLatestSlot: db ; high byte of its address
wSequence: db
wResumed: db ; 1 while the run being played is the suspended one

SECTION "Save", ROMX, BANK[SCREENS_BANK]

Signature:
	db "ISC", SAVE_VERSION
	ASSERT @ - Signature == SLOT_CHECKSUM

; What a suspended run is made of.
MACRO run_parts ; the size of the run's struct
	dw global_.isaac, SIZEOF_ISAAC
	dw wGame.seed, 2
	dw wGame.floor, 1
	dw wRun, \1
	dw wDungeon, SIZEOF_DUNGEON
	dw 0
ENDM

RunParts:
	run_parts SIZEOF_RUN
Version1RunParts:
	run_parts V1_RUN_STRUCT_SIZE

; Loads the records from the latest whole slot, or clears them. Destroys af, bc, de, hl.
InitSave::
	xor a
	ld [wResumed], a
	ld [wSequence], a
	ld [wChosenCharacter], a
	ld hl, wRecords
	ld bc, SIZEOF_RECORDS
	call FillBytes
	call OpenSave

	ld a, HIGH(sSecondSlot)
	ld [wLatestSlot], a
	ld a, HIGH(sFirstSlot)
	call CheckSlot
	jr nz, .onlySecond
	ld a, [sSecondSlot + SLOT_SEQUENCE]
	dec a
	ld hl, sFirstSlot + SLOT_SEQUENCE
	cp [hl]
	jr nz, .first
	ld a, HIGH(sSecondSlot)
	call CheckSlot
	jr z, .load
.first
	ld a, HIGH(sFirstSlot)
	ld [wLatestSlot], a
	jr .load
.onlySecond
	ld a, HIGH(sSecondSlot)
	call CheckSlot
	jp nz, CloseSave
.load
	ld a, [wLatestSlot]
	ld h, a
	call IsVersion1
	ld l, SLOT_SEQUENCE
	ld a, [hli]
	ld [wSequence], a
	ld de, wRecords
	jr z, ConvertVersion1
	ld bc, SIZEOF_RECORDS
	call CopyBytes
	jp CloseSave

; In: hl = the slot's records, de = wRecords. The run's variables are clear. Destroys af, bc, de, hl.
ConvertVersion1:
	ld bc, V1_RECORDS_SIZE
	call CopyBytes
	ld a, [wRecords.suspended]
	and a
	jr z, .converted
	ld d, h
	ld e, l
	ld hl, Version1RunParts
	call CopyRun.part
	ld a, NO_KIND
	ld [wRun.other_item], a
	farcall NotePairs
	ld a, [wGame.floor]
	cp N_FLOORS - 1
	jr nz, .kinds
	ld a, KIND_BELLOWS ; in place of one that came back
	ld [wDungeon.boss], a
.kinds
	ld hl, wRun.killer
	call .renumber
	ld hl, wDungeon.chambers + CHAMBER_PRIZE
	ld b, N_CHAMBERS
.chamber
	call .renumber
	ld de, CHAMBER_LOOT - CHAMBER_PRIZE
	add hl, de
	ld c, n_elements
	ld e, SIZEOF_LOOT
.loot
	call .renumber
	add hl, de
	dec c
	jr nz, .loot
	ASSERT CHAMBER_LOOT + n_elements * SIZEOF_LOOT == SIZEOF_CHAMBER
	ld e, CHAMBER_PRIZE
	add hl, de
	dec b
	jr nz, .chamber
.converted
	call EarnFromVersion1
	call BeginWrite
	xor a
	call CopyRun
	jp Commit
.renumber
	ld a, [hl]
	cp V1_KIND_LIT_BOMB
	ret c
	add KIND_LIT_BOMB - V1_KIND_LIT_BOMB
	ret c ; NO_KIND
	ld [hl], a
	ret

; Notes the deeds that the old records prove: the bosses of the floors left behind, and reaching the forge.
EarnFromVersion1:
	ld a, [wRecords.best_floor]
	ld hl, wGame.floor
	cp [hl]
	jr nc, .deepest
	ld a, [hl]
.deepest
	ld hl, wRecords.bosses
	cp 3
	ret c
	ld [hl], 1 << BOSS_GLOOP | 1 << BOSS_QUEEN_BEE
	cp LAST_WORKS_FLOOR + 1
	ret c
	set BOSS_BORER, [hl]
	set BOSS_WEAVER, [hl]
	ld a, 1 << CHARACTER_OTTO
	ld [wRecords.characters], a
	ld a, [wRecords.wins]
	ld b, a
	ld a, [wRecords.wins + 1]
	or b
	ret z
	set BOSS_FURNACE, [hl]
	ret

; In: h = high byte of a slot. Out: z if its version is 1. Destroys a, l.
IsVersion1:
	ld l, SLOT_CHECKSUM - 1
	ld a, [hl]
	dec a
	ret

; The cartridge's RAM is open only while in use, which shields it as the power falls. Each destroys af.
OpenSave:
	xor a
	ld [rRAMB], a
	ld a, RAMG_ON
	ld [rRAMG], a
	ret

CloseSave:
	xor a
	ld [rRAMG], a
	ret

; In: a = high byte of a slot. Out: z if it holds a whole save. Destroys a, bc, de, hl.
CheckSlot:
	ld h, a
	ld l, SLOT_SIGNATURE
	ld de, Signature
.compare
	ld a, [de]
	inc de
	cp [hl]
	ret nz
	inc l
	ld a, l
	cp SLOT_CHECKSUM - 1
	jr nz, .compare
	ld bc, V1_SLOT_SIZE - SLOT_SEQUENCE
	call IsVersion1
	jr z, .known
	cp SAVE_VERSION - 1
	ret nz
	ld bc, SIZEOF_SLOT - SLOT_SEQUENCE
.known
	call Checksum
	ld a, [hli]
	cp e
	ret nz
	ld a, [hl]
	cp d
	ret

; Fletcher's checksum, modulo 256.
; In: h = high byte of a slot, bc = how many bytes. Out: de = the sums, hl = where the slot keeps them. Destroys af, bc.
Checksum:
	push hl
	ld l, SLOT_SEQUENCE
	ld de, 0
.byte
	ld a, [hli]
	add e
	ld e, a
	add d
	ld d, a
	dec bc
	ld a, b
	or c
	jr nz, .byte
	pop hl
	ld l, SLOT_CHECKSUM
	ret

; Spoils the older slot and writes the records to it.
; Out: de = where its run goes. Destroys af, bc, hl.
BeginWrite:
	call OpenSave
	ld a, [wLatestSlot]
	xor OTHER_SLOT
	ld d, a
	ld e, SLOT_SIGNATURE
	xor a
	ld [de], a
	ld e, SLOT_SEQUENCE
	ld hl, wSequence
	inc [hl]
	ld a, [hl]
	ld [de], a
	inc de
	push de
	ld hl, wRecords
	ld bc, SIZEOF_RECORDS
	call CopyBytes
	pop de
	ld e, SLOT_RUN
	ret

; Makes the slot being written the latest. Destroys af, bc, de, hl.
Commit:
	ld a, [wLatestSlot]
	xor OTHER_SLOT
	ld [wLatestSlot], a
	ld h, a
	ld bc, SIZEOF_SLOT - SLOT_SEQUENCE
	call Checksum
	ld a, e
	ld [hli], a
	ld [hl], d
	ld l, SLOT_CHECKSUM
	ld de, Signature + SLOT_CHECKSUM
.backwards
	dec de
	dec l
	ld a, [de]
	ld [hl], a
	jr nz, .backwards
	jp CloseSave

; Copies the parts of a run to or from a slot.
; In: de = the slot's run, a = 0 to save it, else to restore it. Destroys af, bc, de, hl.
CopyRun:
	ld hl, RunParts
.part
	push af
	ld a, [hli]
	ld c, a
	ld a, [hli]
	ld b, a
	and a
	jr z, .done
	pop af
	push hl
	push af
	push bc
	ld a, [hli]
	ld b, [hl]
	ld c, a
	pop hl
.byte
	pop af
	push af
	and a
	ld a, [de]
	jr nz, .copy
	ld a, [hl]
	ld [de], a
.copy
	ld [hli], a
	inc de
	dec bc
	ld a, b
	or c
	jr nz, .byte
	pop af
	pop hl
	inc hl
	inc hl
	jr .part
.done
	pop af
	ret

; Saves the run being played, in place of any other. Destroys af, bc, de, hl.
SuspendRun::
	ld a, 1
	ld [wRecords.suspended], a
	call BeginWrite
	xor a
	call CopyRun
	jr Commit

; Restores the suspended run. It stays in the save until it ends, so switching off does not lose it.
; Destroys af, bc, de, hl.
ResumeRun::
	call OpenSave
	ld a, [wLatestSlot]
	ld d, a
	ld e, SLOT_RUN
	ld a, 1
	ld [wResumed], a
	call CopyRun
	jp CloseSave

; Notes that the run about to be played is a new one, whose end leaves the suspended run alone. Destroys af.
ForgetResumedRun::
	xor a
	ld [wResumed], a
	ret

; Adds the run that just ended to the records, and saves them.
; In: b = 1 for a win, else 0. Out: carry if it beat a record. Destroys a, bc, de, hl.
RecordRun::
	call UpdateRecords
	push af
	ld a, [wResumed]
	and a
	jr z, .write
	xor a
	ld [wRecords.suspended], a
.write
	call SaveRecords
	pop af
	ret

; Saves the records, and keeps any suspended run as it is. Destroys af, bc, de, hl.
SaveRecords::
	call BeginWrite
	ld a, [wLatestSlot]
	ld h, a
	ld l, e
	ld bc, RUN_SIZE
	ld a, [wRecords.suspended]
	and a
	jr z, .noRun
	call CopyBytes
	jp Commit
.noRun
	ld h, d
	call FillBytes
	jp Commit

; In: b = 1 for a win, else 0. Out: carry if the run beat a record. Destroys a, c, hl.
UpdateRecords:
	ld hl, wRecords.runs
	call .count
	ld a, [wGame.floor]
	ld c, a
	ld hl, wRecords.best_floor
	ld a, [hl]
	cp c
	jr nc, .notDeeper
	ld [hl], c
.notDeeper
	dec b ; keeps the carry
	ret nz

	ld hl, wRecords.wins
	ld a, [hli]
	or [hl]
	push af
	dec hl
	call .count
	pop af
	jr z, .fastest
	ld hl, wRecords.best_seconds
	ld a, [wRun.seconds]
	sub [hl]
	inc hl
	ld a, [wRun.minutes]
	sbc [hl]
	ret nc
.fastest
	ld a, [wRun.seconds]
	ld [wRecords.best_seconds], a
	ld a, [wRun.minutes]
	ld [wRecords.best_minutes], a
	scf
	ret
.count
	inc [hl]
	ret nz
	inc hl
	inc [hl]
	ret
