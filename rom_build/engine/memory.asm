; Copying, filling and reaching other banks.

INCLUDE "include/game.inc"

SECTION "Banks", HRAM

hBank:: db ; the ROM bank that the main thread has mapped
hFarBank: db

SECTION "Memory", ROM0

; Maps ROM bank a.
SwitchBank::
	ldh [hBank], a
	ld [rROMB], a
	ret

; Calls hl in bank a. Passes bc and de in, and every register out.
FarCall::
	ldh [hFarBank], a
	ldh a, [hBank]
	push af
	ldh a, [hFarBank]
	call SwitchBank
	call CallHl
	push af
	push hl
	ld hl, sp + 5
	ld a, [hl]
	call SwitchBank
	pop hl
	pop af
	inc sp
	inc sp
	ret

CallHl::
	jp hl

; CopyBytes, from bank a.
CopyFromBank::
	ldh [hFarBank], a
	ldh a, [hBank]
	push af
	ldh a, [hFarBank]
	call SwitchBank
	call CopyBytes
	pop af
	jr SwitchBank

; Copies bc bytes (not 0) from hl to de, and leaves both after them. Destroys a, bc.
CopyBytes::
	ld a, [hl+]
	ld [de], a
	inc de
	dec bc
	ld a, b
	or c
	jr nz, CopyBytes
	ret

; FillBytes with 0.
ClearBytes::
	xor a
	fall_into FillBytes

; Sets bc bytes (not 0) from hl to a, and leaves hl after them. Destroys bc.
FillBytes::
	dec bc
	inc b
	inc c
.next
	ld [hl+], a
	dec c
	jr nz, .next
	dec b
	jr nz, .next
	ret

; Out: a = byte a of the table at hl, hl = its address.
LookUp::
	add_hl_a
	ld a, [hl]
	ret

; Out: hl = word a (below 128) of the table at hl. Destroys a.
LookUpWord::
	add a
	add_hl_a
	ld a, [hl+]
	ld h, [hl]
	ld l, a
	ret

; Adds a times bc to hl. Destroys a.
AddTimes::
	and a
.next
	ret z
	add hl, bc
	dec a
	jr .next
