"""A very small game for tests: left and right walk, A scores and saves, and B runs whatever the test plants."""

from tests.rgbds import assemble

SOURCE = """
Main:
    ld hl, wFrame
    xor a
    REPT 5
        ld [hl+], a
    ENDR
    ld a, $0A
    ld [$0000], a ; cartridge RAM on
    ld a, 1
    ldh [$FFFF], a
    ei
    {padding}
.loop:
    halt
    ld hl, wFrame
    inc [hl]
    jr nz, .counted
    inc hl
    inc [hl]
.counted:
    call ReadButtons
    call Walk
    call Score
    {after}
    jr .loop

ReadButtons:
    ld a, $10
    ldh [$FF00], a
    ldh a, [$FF00]
    swap a
    or $0F
    ld b, a
    ld a, $20
    ldh [$FF00], a
    ldh a, [$FF00]
    or $F0
    and b
    cpl
    ld [wButtons], a
    ld b, a
    ret

Walk:
    ld hl, wX
    bit 0, b
    jr z, .notRight
    inc [hl]
.notRight:
    bit 1, b
    ret z
    ld a, [hl]
    and a
    ret z
    dec [hl]
    ret

Score:
    ld a, [wX]
    ldh [$FF47], a ; the picture's shade shows where he is
    bit 5, b
    call nz, Planted
    bit 4, b
    ret z
    ld a, [wScore]
    add {points}
    ld [wScore], a
    ld [$A000], a
    ret

Planted:
    {planted}
    ret

SECTION "VBlank", ROM0[$40]
    reti

SECTION "Variables", WRAM0
    {variables}
wFrame:: dw
wButtons:: db
wX:: db
wScore:: db
"""

LAYOUT = """
[variables]
wFrame = "u16"
wButtons = "u8"
wX = "u8"
wScore = "u8"
"""


def walker(folder, name="walker", *, points=1, planted="", padding="", after="", variables="", **options):
    """Build the game, on a cartridge with 8 KiB of battery RAM unless `options` for `assemble` say otherwise."""
    source = SOURCE.format(points=points, planted=planted, padding=padding, after=after, variables=variables)
    rom = assemble(source, folder, name, **{"mapper": 0x1B, "ram": 2, "title": "WALKER", **options})
    rom.with_suffix(".layout.toml").write_text(LAYOUT + ('wExtra = "u8"\n' if "wExtra" in variables else ""))
    return rom
