"""The programs that the editor's tests debug."""

import isaac
from gbcore import GameBoy
from gbcore.recording import replay_of

GAME = """
Main:
    ld sp, $E000
    xor a
    ld [wTurn], a
    ld [wPresses], a
    ld a, 200
    ld [wHp], a
    ld a, 1
    ldh [$FFFF], a
    ei
.loop
    halt
    call ReadPad
    ld a, 2 ; its bank
    ld [$2000], a
    call Turn
    jr .loop

ReadPad:
    ld a, $10
    ldh [$FF00], a
    ldh a, [$FF00]
    rra
    ret c
    ld hl, wPresses
    inc [hl] ; A is held
    ret

Hurt:
    ld hl, wHp
    dec [hl]
    ld d, d
    jr .told
    dw $6464, 0
    db "hp is %wHp%"
.told
    ret

SECTION "Far", ROMX, BANK[2]
Turn:
    ld hl, wTurn
    inc [hl] ; a new turn
    ld a, [hl]
    and 7
    call z, Hurt
    ret

SECTION "VBlank", ROM0[$40]
    reti

SECTION "RAM", WRAM0
wTurn: db
wHp: db
wPresses: db
wTable: ds 300
wTableEnd:
wLast: db
"""

C_GAME = """\
struct foe { signed char x; unsigned char hp; };
struct foe foes[3];
unsigned char turns;

void hit(unsigned char which, unsigned char damage) {
    struct foe *volatile foe = &foes[which];
    volatile int left = foe->hp - damage;
    foe->hp = left < 0 ? 0 : left;
}

void main(void) {
    turns = 0;
    foes[1].x = -3;
    foes[1].hp = 9;
    for (;;) {
        volatile unsigned int wait;
        for (wait = 0; wait < 500; wait++);
        if (++turns % 4 == 0)
            hit(1, 2);
    }
}
"""


def line_of(path, text):
    (number,) = [number for number, line in enumerate(path.read_text().split("\n"), 1) if text in line]
    return number


def isaac_gets_hurt(folder):
    """A replay in which he stands on his own bomb, and the machine at its end."""
    gb = GameBoy(isaac.ROM)
    _ = gb.debug
    isaac.start_run(gb, 7)
    gb.tick(30)
    hp = gb.structs.global_.isaac.hp
    gb.button("b", 2)
    gb.run_until(lambda: gb.structs.global_.isaac.hp < hp)
    gb.tick(200)
    replay_of(gb).save(path := folder / "hurt.replay")
    return path, gb
