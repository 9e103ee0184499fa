; The hardest work for our core: it never halts or waits, scrolls, shows forty objects, plays all four channels,
; and writes to the PPU several times in the middle of every line.

Main:
    di
    ld sp, $E000
.waitVBlank
    ldh a, [$FF44]
    cp 144
    jr c, .waitVBlank
    xor a
    ldh [$FF40], a

    ld hl, $8000
.fillVram
    ld a, l
    xor h
    ld [hl+], a
    ld a, h
    cp $A0
    jr nz, .fillVram

    ld hl, $FE00
.fillOam
    ld a, l
    add 16
    ld [hl+], a
    ld a, l
    cp 160
    jr nz, .fillOam

    ld hl, Sound
.startSound
    ld a, [hl+]
    ld c, a
    ld a, [hl+]
    ldh [c], a
    inc c
    jr nz, .startSound

    ld a, $97
    ldh [$FF40], a
.loop
    inc b
    ld a, b
    ldh [$FF47], a
    add d
    ld d, a
    ldh [$FF42], a
    ld [$C000], a
    rrca
    ldh [$FF43], a
    jr .loop

; Register and value; IE ends the list.
Sound:
    db $26, $80, $24, $77, $25, $FF
    db $11, $80, $12, $F0, $13, $00, $14, $87
    db $16, $40, $17, $F0, $18, $80, $19, $86
    db $1A, $80, $1C, $20, $1D, $00, $1E, $86
    db $21, $F0, $22, $31, $23, $80
    db $FF, $00
