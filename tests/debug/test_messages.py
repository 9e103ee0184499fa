"""What `ld d,d` logs."""

import pickle

import pytest

from gbcore import GameBoy
from gbcore.debug import listen
from tests.debug.program import boot
from tests.rgbds import assemble

SAY = """
MACRO say
    ld d, d
    jr :+
    dw $6464, 0
    db \\1
:
ENDM
SECTION "Variables", WRAM0[$C000]
wLives: db
wNext: db
SECTION "Code", ROM0
Main:
    ld a, 5
    ld hl, wLives
    ld [hl+], a
    ld [hl], 9
    scf
"""


def said(code, folder, **options):
    gb = GameBoy(assemble(f"{SAY}{code}\n jr @", folder, **options))
    messages = []
    with listen(gb, messages.append):
        gb.tick(2)
    assert "debug" not in vars(gb) and not gb.debug.log
    return [message.text for message in messages]


def test_bgb_expressions(tmp_path):
    expected = {
        "a=%A% lives=%wLives% 100%": "a=$05 lives=5 100%",
        "%HL% %hl% %A+1% %-2*A%": "$C001 $C001 6 -10",
        "%(HL)% %($c000)% %(wLives+1)% %[hl - 1]%": "9 5 9 5",
        "%ZERO%%ZF%%Z% %CARRY%%CY% %IME%": "111 11 0",
        "%ROMBANK% %XRAMBANK% %SRAMBANK% %WRAMBANK% %VRAMBANK%": "1 0 0 1 0",
        "%($c000)>4%many;few; and %CARRY%set;clear;%A=4%!;?;": "many and set?",
        "%wLives%; %wNext%;": "5; 9;",
        "%ALLREGS%": "AF=$0590 BC=$0013 DE=$00D8 HL=$C001 SP=$FFFE",
        "5%-10% or 50% of %wNope% and %A%": "5%-10% or 50% of %wNope% and $05",
    }
    assert said("\n".join(f' say "{text}"' for text in expected), tmp_path) == list(expected.values())


@pytest.mark.parametrize(("switch", "overhead", "clocks"), [("", 8, 10), ("ld a, 1\n ldh [$FF4D], a\n stop", 4, 5)])
def test_clocks_are_nops_in_double_speed(tmp_path, switch, overhead, clocks):
    code = f' {switch}\n say "%ZEROCLKS%"\n ds 5, 0\n say "%-{overhead}+LASTCLKS%"'
    code += '\n say "%TOTALCLKS% %CLKS2VBLANK%"' * 2
    zero, measured, first, second = said(code, tmp_path, cgb=True)
    (total, left), (later, less) = (map(int, text.split()) for text in (first, second))
    assert (zero, measured, later - total, left - less) == ("", str(clocks), overhead, overhead)


def test_emu_printf(tmp_path):
    code = """
    ld hl, Format
    ld de, Values
    call Printf
    jr @
Printf:
    ld d, d
    jr :+
    dw $6464, $0200
:   ret
Format: db "hp %d of %hu\\n%u %hd %x %hX %c %s %04x %ld 100%%", 0
Values: db -3, -1, 200, -1, -1, -2, $0F, $A5, $F8, 65, 0, LOW(Name), HIGH(Name), 1, 0, 0, 0, -1, -1
Name: db "Gob", 0
"""
    gb = boot(SAY + code, tmp_path)
    gb.tick()
    assert [(each.label, each.text) for each in gb.debug.log] == [
        ("Main", "hp -3 of 200\n65535 -2 a50f F8 A Gob 0001 -65536 100%")
    ]


def test_far_text_bare_markers_and_ld_b_b(tmp_path):
    code = (
        ' ld d, d\n ld d, d\n jr :+\n dw $6464, 1, Text, 0\n: ld d, d\nPause: ld b, b\n jr Pause\nText: db "far %A%", 0'
    )
    gb = boot(SAY + code, tmp_path)
    assert gb.tick(2)
    first, second, third = gb.debug.log
    assert first.text == third.text and first.text.startswith("AF=$05")
    assert str(second) == f"Main: far $05 (frame 0) at {gb.debug.source_at(second.pc)}"
    assert pickle.loads(pickle.dumps(second)).source == second.source
    gb.debug.break_on_marker = True
    assert gb.tick() is False and gb.debug.stop_reason == "ld b,b at Pause"
    gb.debug.seek(second)
    assert second.pc + 1 == gb.register_file.PC


def test_listening_to_a_debugger(gb):
    gb.memory[0xFFFF] = 0x52  # ld d, d
    gb.register_file.IME, gb.register_file.halted, gb.register_file.PC = False, False, 0xFFFF
    heard = []
    with listen(gb, heard.append):
        gb.step()
    assert heard == list(gb.debug.log) and heard[0].text.startswith("AF=")
