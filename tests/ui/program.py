"""A small game for the window's tests: a hero who walks, is hurt by spikes at x = 30, and saves when B is pressed."""

from tests.rgbds import assemble

SOURCE = """
Main:
    ld sp, $E000
    xor a
    ld hl, wHero
    ld b, wEnd - wHero
.clear
    ld [hl+], a
    dec b
    jr nz, .clear
    ld a, 20
    ld [wHero], a
    ld [wHero + 1], a
    ld a, 6
    ld [wHero + 2], a
    ld a, LOW(wMobs + 3)
    ld [wHero + 4], a
    ld a, HIGH(wMobs + 3)
    ld [wHero + 5], a
    ld a, LOW(Spikes)
    ld [wHero + 6], a
    ld a, HIGH(Spikes)
    ld [wHero + 7], a
    ld a, 90
    ld [wMobs + 3], a
    ld [wMobs + 4], a
    ld [wMobs + 5], a
    ld a, $0A
    ld [$0000], a
    ld a, $F0 ; a steady tone
    ldh [$FF17], a
    ld a, $80
    ldh [$FF16], a
    ld a, $87
    ldh [$FF19], a
    ld a, 1
    ldh [$FFFF], a
Loop:
    xor a
    ldh [$FF0F], a
    halt
    nop
    ld hl, wFrames
    inc [hl]
    ld a, $20
    ldh [$FF00], a
    ldh a, [$FF00]
    ldh a, [$FF00]
    ld b, 0
    rra
    jr c, .still
    ld hl, wHero
    ld a, [hl]
    add STEP
    ld [hl], a
    ldh [$FF43], a
    cp 30
    call z, Spikes
    ld b, $10
.still
    ld a, [wHero + 3]
    and $0F
    or b
    ld [wHero + 3], a
    ld a, $10
    ldh [$FF00], a
    ldh a, [$FF00]
    ldh a, [$FF00]
    cpl
    and $0F
    jr z, Loop
    ld [wPressed], a
    bit 1, a
    jr z, Loop
    ld hl, $A000
    inc [hl]
    jr Loop
Spikes:
    ld hl, wHero + 2
    dec [hl]
    ret

SECTION "Variables", WRAM0
wHero:: ds 8
wMobs:: ds 9
wFrames:: db
wPressed:: db
wRoom:: ds 6
wEnd:
"""

LAYOUT = """
[structs.hero]
x = "u8"
y = "u8"
hp = "u8 # Health, in half hearts"
motion.bits = { x = "7:4 signed", hidden = 3, y = "2:0 signed" }
target = "*mob"
touch = "ptr"

[structs.mob]
_free = "hp == 0"
x = "u8"
y = "u8"
hp = "u8"

[variables]
hero = { type = "hero", label = "wHero" }
mobs = { type = "mob[3]", label = "wMobs" }
frames = { type = "u8", label = "wFrames" }
pressed = { type = "u8", label = "wPressed" }
room = { type = "u8[2][3]", label = "wRoom" }

[boxes.hero]
x = "x"
y = "y"
width = 16
height = 16
speed_x = "motion.x"

[boxes.mob]
x = "x"
y = "y"
width = 8
height = 8

[grids.room]
cells = "room"
y = 112
cell_width = 16
cell_height = 16
"""


def build(folder, step=1, name="game", **options):
    """Write the ROM, its symbols and its layout, and return the ROM's path."""
    rom = assemble(f"DEF STEP EQU {step}\n{SOURCE}", folder, name, mapper="MBC5+RAM+BATTERY", ram=2, **options)
    rom.with_suffix(".layout.toml").write_text(LAYOUT)
    return rom
