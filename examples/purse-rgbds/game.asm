; Purse, the game of the tutorial: walk left and right, and pick up coins. It has one bug, for you to find.

DEF rP1 EQU $FF00
DEF rLCDC EQU $FF40
DEF rLY EQU $FF44
DEF rOBP0 EQU $FF48
DEF rIE EQU $FFFF
DEF SPRITES EQU $FE00

DEF PURSE_SIZE EQU 4
DEF COIN_SPACING EQU 24
DEF GROUND EQU 100

RSRESET
DEF TILE_BLANK RB
DEF TILE_PLAYER RB
DEF TILE_COIN RB
DEF TILE_HEART RB

SECTION "Variables", WRAM0
wPlayerX: db
wCoinX: db
wCoins: db
wPurse: ds PURSE_SIZE ; the worth of each coin
wLives: db

SECTION "VBlank", ROM0[$40]
    reti

SECTION "Header", ROM0[$100]
    nop
    jp Start
    ds $150 - @, 0

SECTION "Game", ROM0
Start:
    ld sp, $E000
    call SetUpScreen
    xor a
    ld hl, wCoins
    REPT 1 + PURSE_SIZE
        ld [hl+], a
    ENDR
    ld a, 3
    ld [wLives], a
    ld a, 16
    ld [wPlayerX], a
    add COIN_SPACING
    ld [wCoinX], a
    ld a, 1
    ldh [rIE], a
    ei

MainLoop:
    halt
    call Draw
    call Walk
    call PickUp
    jr MainLoop

Walk:
    ld a, $20 ; the D-pad
    ldh [rP1], a
    ldh a, [rP1]
    ldh a, [rP1]
    ld hl, wPlayerX
    rra
    jr c, .notRight
    inc [hl]
.notRight
    rra
    ret c
    dec [hl]
    ret

; If the player is on the coin, moves it on, and keeps it if there is room.
PickUp:
    ld a, [wPlayerX]
    ld hl, wCoinX
    cp [hl]
    ret nz
    add COIN_SPACING
    ld [hl], a

    ld a, [wCoins]
    cp PURSE_SIZE + 1
    ret nc
    ld e, a
    ld d, 0
    inc a
    ld [wCoins], a
    ld hl, wPurse
    add hl, de
    ld [hl], 1
    ret

Draw:
    ld hl, SPRITES
    ld a, [wPlayerX]
    ld bc, GROUND << 8 | TILE_PLAYER
    call DrawSprite
    ld a, [wCoinX]
    ld c, TILE_COIN
    call DrawSprite
    ld e, 0
.heart
    ld bc, 24 << 8 | TILE_HEART
    ld a, [wLives]
    cp e
    jr z, .lost
    jr nc, .kept
.lost
    ld c, TILE_BLANK
.kept
    inc e
    ld a, e
    swap a
    call DrawSprite
    ld a, e
    cp 3
    jr nz, .heart
    ret

; Puts tile c at x = a and y = b into the sprite at hl, and leaves hl at the next.
DrawSprite:
    ld [hl], b
    inc l
    ld [hl+], a
    ld [hl], c
    inc l
    inc l
    ret

SetUpScreen:
    ldh a, [rLY]
    cp 144
    jr nz, SetUpScreen
    xor a
    ldh [rLCDC], a
    ld hl, SPRITES
    ld c, 160
.clear
    ld [hl+], a
    dec c
    jr nz, .clear
    ld hl, $8000
    ld de, Tiles
    ld c, Tiles.end - Tiles
.copy
    ld a, [de]
    inc de
    ld [hl+], a
    ld [hl+], a
    dec c
    jr nz, .copy
    ld a, %11100100
    ldh [rOBP0], a
    ld a, %10000010 ; on, with sprites
    ldh [rLCDC], a
    ret

Tiles:
    db $00, $00, $00, $00, $00, $00, $00, $00
    db $18, $18, $7E, $18, $18, $24, $24, $66
    db $00, $3C, $66, $5A, $5A, $66, $3C, $00
    db $00, $66, $FF, $FF, $7E, $3C, $18, $00
.end
