import pytest

from gbcore import GameBoy
from tests.rgbds import assemble

PRELUDE = """
DEF rP1 EQU $FF00
DEF rSB EQU $FF01
DEF rSC EQU $FF02
DEF rDIV EQU $FF04
DEF rTIMA EQU $FF05
DEF rTMA EQU $FF06
DEF rTAC EQU $FF07
DEF rIF EQU $FF0F
DEF rLCDC EQU $FF40
DEF rSTAT EQU $FF41
DEF rSCX EQU $FF43
DEF rLY EQU $FF44
DEF rLYC EQU $FF45
DEF rDMA EQU $FF46
DEF rBGP EQU $FF47
DEF rWY EQU $FF4A
DEF rWX EQU $FF4B
DEF rKEY1 EQU $FF4D
DEF rHDMA5 EQU $FF55
DEF rIE EQU $FFFF

MACRO put ; address, value: five M-cycles for a register
    ld a, \\2
    IF \\1 >= $FF00
        ldh [\\1], a
    ELSE
        ld [\\1], a
    ENDC
ENDM

MACRO report ; sends A over the link port
    ldh [rSB], a
    put rSC, $81
ENDM

MACRO report_at
    ld a, [\\1]
    report
ENDM

MACRO nops
    ds \\1, 0
ENDM

MACRO wait_line
:   ldh a, [rLY]
    cp \\1
    jr nz, :-
ENDM

Main:
    di
    wait_line 144
    put rLCDC, 0
"""


@pytest.fixture
def program(tmp_path):
    """Gives a machine that has run `source` for some frames. The source starts with the LCD and interrupts off."""

    def run(source, model="dmg", frames=6, sections=""):
        rom = assemble(
            f"{PRELUDE}{source}\n    put rIE, 0\n    halt\n    nop\n{sections}", tmp_path, cgb=model == "cgb"
        )
        gb = GameBoy(rom, model)
        gb.tick(frames)
        return gb

    return run


@pytest.fixture
def reports(program):
    """Gives the bytes that such a program reports."""
    return lambda *args, **options: list(program(*args, **options).take_serial())
