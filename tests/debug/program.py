"""A small game for the debugger's tests: each frame it counts and moves, and every tenth it loses a point of health."""

from gbcore import GameBoy
from tests.rgbds import assemble

SOURCE = """
Main:
    ld sp, wStackTop
    ld hl, wHero
    ld b, wVariablesEnd - wHero
    xor a
.clear
    ld [hl+], a
    dec b
    jr nz, .clear
    ld a, 100
    ld [wHero], a
    ld a, 1
    ldh [$FFFF], a
    xor a
    ldh [$FF0F], a
    ei
.loop
    halt
    call Update
    jr .loop

Update:
    call Count
.counted
    call Move
    ld hl, wTimer
    inc [hl]
    ld a, [hl]
    cp 10
    ret nz
    ld [hl], 0
    call Turn
    jp Hurt

Count:
    ld a, [wHero + 2]
    add 100
    ld [wHero + 2], a
    ld a, [wHero + 3]
    adc 0
    ld [wHero + 3], a
    ret

Move:
    ld a, $20
    ldh [$FF00], a
    ldh a, [$FF00]
    rra
    ret c
    ld hl, wPosition
    inc [hl]
    ret

Turn:
    ld a, [wHero + 1]
    sub $10
    ld [wHero + 1], a
    ret

Hurt:
    ld hl, wHero
    dec [hl]
    ret

Scroll:
    push af
    ld a, [wHero + 1]
    xor 1
    ld [wHero + 1], a
    ld a, [wTimer]
    ldh [$FF43], a
    pop af
    reti

Sum:
    add b
    ld [hl], a
    ret

Unused:
    ld a, 3
    call Sum
    ret

Hang:
    jr Hang

Crash:
    db $DD

Font:
    db $00, $18, $24, $42, $7E, $42, $42, $00, $7C, $42, $7C, $42, $42, $7C, $18, $18

SECTION "VBlank", ROM0[$40]
    jp Scroll

SECTION "Far", ROMX, BANK[3]
Far:
    ld a, [.value]
    ret
.value
    db 42

SECTION "Variables", WRAM0[$C000]
wHero: ds 4
wTimer: db
wPosition: db
wIdle: db
wVariablesEnd:
wUnset: db
wStack: ds 64
wStackTop:
"""

LAYOUT = """
[structs.hero]
hp = "u8"
speed.bits = { x = "7:4 signed", y = "3:0 signed" }
score = "u16"

[variables]
hero = { type = "hero", label = "wHero" }
"""


def build(folder):
    rom = assemble(SOURCE, folder, mapper="MBC5")
    rom.with_suffix(".layout.toml").write_text(LAYOUT)
    return rom


def boot(source, folder, **options):
    """A machine at power-on with the debugger recording."""
    gb = GameBoy(assemble(source, folder, **options))
    assert gb.debug.timeline.from_power_on
    return gb


def place(gb):
    return gb.symbols.describe(gb.memory.bank_at(gb.register_file.PC), gb.register_file.PC)


def calls(gb):
    return [str(call).partition(" at ")[0] for call in gb.debug.call_stack()]
