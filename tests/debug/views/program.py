"""A program with a raster effect, a tone and some counters."""

from tests.rgbds import assemble

SOURCE = """
Main:
    ld sp, wStackTop
    cp $11
    jr nz, .lcdOff
    ld a, 1
    ldh [$FF4D], a
    stop
.lcdOff
    ldh a, [$FF44]
    cp 144
    jr c, .lcdOff
    xor a
    ldh [$FF40], a
    ld [wScore], a
    ld [wScore + 1], a
    ld [$8000], a
    ld a, 200
    ld [wLives], a
    ld a, $91
    ldh [$FF40], a
    ld a, $F3 ; channel 2: A4, fading from 15
    ldh [$FF17], a
    ld a, $80
    ldh [$FF16], a
    ld a, LOW(1750)
    ldh [$FF18], a
    ld a, $80 | HIGH(1750)
    ldh [$FF19], a
    ld a, $80 ; channel 4: noise, held at 8
    ldh [$FF21], a
    ldh [$FF23], a
    ld a, $FF
    ldh [$FF25], a
    ld a, 60
    ldh [$FF45], a
    ld a, $40
    ldh [$FF41], a
    ld a, 3
    ldh [$FFFF], a
    xor a
    ldh [$FF0F], a
    ei
Loop:
    halt
    jr Loop

VBlank:
    push af
    push bc
    ld bc, $1234
    call Count
    xor a
    ldh [$FF43], a
    ld a, HIGH(wTiles)
    ldh [$FF51], a
    xor a
    ldh [$FF52], a
    ldh [$FF53], a
    ldh [$FF54], a
    inc a
    ldh [$FF55], a
    pop bc
    pop af
    reti

Count:
    push bc
    ld hl, wLives
    dec [hl]
    ld hl, wScore
    ld a, [hl]
    add $25
    daa
    ld [hl+], a
    ld a, [hl]
    adc 0
    daa
    ld [hl], a
.done
    pop bc
    ret

Split:
    push af
    ld a, [wLives]
.scroll
    ldh [$FF43], a ; the split
.drawing
    ldh a, [$FF41]
    rra
    jr nc, .drawing
    ld [$9801], a
    pop af
    reti

SECTION "VBlank", ROM0[$40]
    jp VBlank
SECTION "STAT", ROM0[$48]
    jp Split

SECTION "Variables", WRAM0[$C000]
wTiles: ds 32
wLives: db
wScore: dw
wStack: ds 61
wStackTop:
"""


def build(folder):
    return assemble(SOURCE, folder, "game", cgb=True, mapper=0x1B, ram=3)
