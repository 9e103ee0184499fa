"""The call stack, and stepping out."""

import copy

import pytest

from gbcore import GameBoy
from tests.debug.program import boot, calls, place
from tests.rgbds import assemble
from tests.structs.programs import compile_c

ODD_LOCALS = """
volatile unsigned char total, done;
void deep(unsigned char n) { if (n) deep(n - 1); total++; }
void inner(void) {
    volatile unsigned char three[3];
    three[0] = 1;
    while (!done) total += three[0];
}
void outer(void) {
    volatile unsigned char many[%d];
    many[4] = 2;
    inner();
    total = many[4];
}
void main(void) { done = 0; deep(40); outer(); for (;;); }
"""


def routines(gb):
    return [call.routine.lstrip("_") for call in gb.debug.call_stack()]


@pytest.mark.parametrize("size", [5, 6, 301])
def test_c_locals_neither_hide_calls_nor_show_old_ones(tmp_path, size):
    gb = GameBoy(compile_c(ODD_LOCALS % size, tmp_path, "--debug", "--data-loc", "0xc0a0"))
    gb.tick(30)
    twin = GameBoy(gb.rom.path)
    twin.load_state(gb.state_bytes())
    assert routines(gb) == routines(twin) == routines(copy.deepcopy(gb)) == ["inner", "outer", "main"]
    gb.structs.done = 1
    gb.debug.step_out()
    assert routines(gb) == ["outer", "main"]
    gb.debug.step_out()
    assert routines(gb) == ["main"]


def test_a_state_without_marks_is_searched(tmp_path):
    gb = GameBoy(compile_c(ODD_LOCALS % 5, tmp_path, "--debug", "--data-loc", "0xc0a0"))
    blank = gb.get_fields()
    gb.tick(30)
    gb.set_fields({"marks.complete": False, "marks.wram": blank["marks.wram"]})
    assert routines(gb) == ["inner", "outer", "main"]


def test_any_depth(tmp_path):
    gb = boot("Main: ld sp, $E000\n ld bc, 1500\nDeep: dec bc\n ld a, b\n or c\n call nz, Deep\n jr @", tmp_path)
    gb.tick(5)
    assert routines(gb) == ["Deep"] * 1499


def test_pushed_data_is_no_call(tmp_path):
    source = (
        "Main: ld sp, $D000\n call Game\nGame: ld bc, Game\n push bc\n call Inner\n pop bc\n jr Game\nInner: nop\n ret"
    )
    gb = boot(source, tmp_path)
    for frames in (0, 100):
        gb.tick(frames)
        gb.run_until("Inner")
        assert calls(gb) == ["Inner from Game+4", "Game from Main+3"]


BANKED = """
Main:
    ld a, 1
    ldh [$FFFF], a
    ei
    call Far
    db BANK(First)
    dw First
.back
    jr @
Far:
    pop hl
    ld a, [hl+]
    ld [$2000], a
    ld a, [hl+]
    ld e, a
    ld a, [hl+]
    push hl
    ld h, a
    ld l, e
    rst 0
    ret
Switch:
    ld a, BANK(Second)
    ld [$2000], a
    call Second
    ret
SECTION "Jump", ROM0[0]
JumpHL: jp hl
SECTION "VBlank", ROM0[$40]
Handler: jr @
SECTION "First", ROMX[$4000], BANK[70]
First: call Switch
SECTION "Second", ROMX[$4000], BANK[6]
Second: call Wait
Wait: jr @
"""


def test_calls_keep_their_banks_and_arguments_after_a_call_lose_none(tmp_path):
    gb = GameBoy(
        assemble(BANKED.replace("    ei\n", "    xor a\n    ldh [$FF0F], a\n    ei\n"), tmp_path, mapper="MBC5")
    )
    gb.tick(3)
    assert calls(gb) == [
        "Handler interrupting Wait",
        "Wait from Second",
        "Second from Switch+5",
        "Switch from First",
        "First from Far+11",
        "Far from Main+8",
    ]


def test_another_stack_is_left_out(tmp_path):
    source = """
Main:
    ld sp, wOtherTop
    call Yield
Yield:
    jr Switch
Switch:
    ld sp, wTop
    call Task
Task:
    jr Task
SECTION "Stacks", WRAM0
    ds 16
wTop: ds 16
wOtherTop:
"""
    gb = boot(source, tmp_path)
    gb.tick()
    assert calls(gb) == ["Task from Switch+3"] and place(gb) == "Task"
