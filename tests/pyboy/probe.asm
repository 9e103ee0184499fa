; Uses each device, and reports in WRAM what it sees in every frame.
; The states in tests/samples/pyboy were saved from this program, so its bytes must not move.

DEF rP1    EQU $FF00
DEF rSB    EQU $FF01
DEF rSC    EQU $FF02
DEF rTMA   EQU $FF06
DEF rTAC   EQU $FF07
DEF rIF    EQU $FF0F
DEF rNR21  EQU $FF16
DEF rNR22  EQU $FF17
DEF rNR23  EQU $FF18
DEF rNR24  EQU $FF19
DEF rNR50  EQU $FF24
DEF rNR51  EQU $FF25
DEF rNR52  EQU $FF26
DEF rLCDC  EQU $FF40
DEF rSTAT  EQU $FF41
DEF rSCY   EQU $FF42
DEF rSCX   EQU $FF43
DEF rLY    EQU $FF44
DEF rLYC   EQU $FF45
DEF rBGP   EQU $FF47
DEF rOBP0  EQU $FF48
DEF rOBP1  EQU $FF49
DEF rWY    EQU $FF4A
DEF rWX    EQU $FF4B
DEF rKEY1  EQU $FF4D
DEF rVBK   EQU $FF4F
DEF rBCPS  EQU $FF68
DEF rOCPS  EQU $FF6A
DEF rSVBK  EQU $FF70
DEF rIE    EQU $FFFF

MACRO put
    ld a, \2
    ld [\1], a
ENDM

SECTION "Variables", WRAM0[$C000]
wFrames::    ds 1 ; VBlank interrupts
wButtons::   ds 1 ; from bit 0: A, B, Select, Start, right, left, up, down
wPasses::    ds 1 ; passes of the main loop
wRomByte::   ds 1 ; as read from the mapped ROM bank
wSavedByte:: ds 1 ; as read from the mapped cartridge RAM bank
wHighByte::  ds 1 ; as read from the mapped WRAM bank
wRegister::  ds 1 ; B, as Report met it
wLcdc::      ds 1 ; when not 0, written to LCDC in the next VBlank
wSend::      ds 1 ; when not 0, sent over the link port

SECTION "Log", WRAM0[$C100]
wLog:: ds 256 ; wButtons, by wFrames

SECTION "High variables", WRAMX[$D000], BANK[1]
wHigh:: ds 1

SECTION "Fast variables", HRAM[$FF90]
hFrames:: ds 1

SECTION "VBlank vector", ROM0[$40]
    jp VBlank

SECTION "STAT vector", ROM0[$48]
    jp Split

SECTION "Program", ROM0[$100]
    jp Start
    ds $150 - @

Start::
    ld sp, $CFFF
    ld e, a
:   ldh a, [rLY]
    cp 145
    jr nz, :-
    put rLCDC, 0
    ld a, e
    cp $11
    jr nz, .anyModel
    ld a, [$143]
    rla
    call c, SetUpColor
.anyModel
    ld hl, $8000
.fillVram
    ld a, l
    swap a
    add h
    xor l
    ld [hl+], a
    bit 5, h
    jr z, .fillVram
    ld hl, $FE00
    ld de, Objects
    ld b, Objects.end - Objects
.copyObjects
    ld a, [de]
    inc de
    ld [hl+], a
    dec b
    jr nz, .copyObjects
    put $0000, $0A
    put $2000, 2
    put $6000, 1
    put $4000, 1
    put $A123, $5A
    put wHigh, $77
    put rNR52, $80
    put rNR50, $77
    put rNR51, $FF
    put rNR21, $80
    put rNR22, $F0
    put rNR23, $00
    put rNR24, $87
    put rTMA, $23
    put rTAC, $04
    put rBGP, $E4
    put rOBP0, $D2
    put rOBP1, $1B
    put rSCY, 19
    put rWY, 120
    put rWX, 87
    put rLYC, 60
    put rSTAT, $40
    put rLCDC, $F3
    put rIF, 0
    put rIE, 3
    ei
Main::
    halt
    ldh a, [rLY]
    cp 144
    jr c, Main
    ld b, 5
Report::
    ld a, b
    ld [wRegister], a
    ld hl, wPasses
    inc [hl]
    call Banked
    put wSavedByte, [$A123]
    put wHighByte, [wHigh]
    jr Main

; Scrolls the lower part of the picture, from the HBlank of line LYC on.
Split:
    push af
:   ldh a, [rSTAT]
    and 3
    jr nz, :-
    put rSCX, [wFrames]
    pop af
    reti

VBlank::
    push af
    push bc
    push hl
    put rSCX, 0
    put rP1, $20
    ldh a, [rP1]
    ldh a, [rP1]
    and $0F
    swap a
    ld b, a
    put rP1, $10
    ldh a, [rP1]
    ldh a, [rP1]
    and $0F
    or b
    cpl
    ld [wButtons], a
    ld hl, wFrames
    inc [hl]
    ld l, [hl]
    ld h, HIGH(wLog)
    ld [hl], a
    put hFrames, l
    ld hl, wSend
    call Take
    jr z, :+
    ldh [rSB], a
    put rSC, $81
:   ld hl, wLcdc
    call Take
    jr z, :+
    ldh [rLCDC], a
:   pop hl
    pop bc
    pop af
    reti

; Moves [hl] to a and clears it. Sets z if it was 0.
Take:
    ld a, [hl]
    ld [hl], 0
    and a
    ret

; Double speed, attributes and tiles in VRAM bank 1, both sets of palettes, and WRAM bank 3.
SetUpColor:
    put rP1, $30
    put rKEY1, 1
    stop
    put rVBK, 1
    ld hl, $8000
.fillVram
    ld a, l
    add h
    and $6F
    ld [hl+], a
    bit 5, h
    jr z, .fillVram
    put rVBK, 0
    put rSVBK, 3
    ld c, LOW(rBCPS)
    call .fillPalettes
    ld c, LOW(rOCPS)
.fillPalettes
    ld a, $80
    ldh [c], a
    inc c
    ld a, c
    ld b, 64
:   add 37
    ldh [c], a
    dec b
    jr nz, :-
    ret

Objects:
    db 16, 8, 1, $00
    db 40, 30, 3, $5D
    db 10, 3, 5, $A0
    db 159, 167, 6, $00
    db 160, 168, 7, $00
    db 8, 20, 9, $00
    db 80, 80, 3, $20
    ds 160 - 7 * 4, 0
.end

SECTION "Bank 1", ROMX[$4000], BANK[1]
Unmapped::
    put wRomByte, $11
    ret

SECTION "Bank 2", ROMX[$4000], BANK[2]
Banked::
    put wRomByte, $22
    ret
