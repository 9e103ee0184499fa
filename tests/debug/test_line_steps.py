"""Stepping by lines of source, on and back."""

import pytest

from gbcore import Error, GameBoy
from tests.debug.program import boot, place
from tests.structs.programs import compile_c

SOURCE = """
MACRO wait_for_line
:   ldh a, [$FF44]
    cp \\1
    jr nz, :-
ENDM
Main:
    ld a, 1
    ldh [$FFFF], a
    ei
Start:
    wait_for_line 100 ; a
    wait_for_line 99 ; b
    call Outer ; c
    nop ; d
    jr @ ; e
Outer:
    call Inner ; f
    ret ; g
Inner:
    nop ; h
    ret ; i
SECTION "VBlank", ROM0[$40]
Handler:
    push af ; j
    pop af ; k
    reti ; l
"""


def mark(gb):
    source = gb.debug.source_at()
    return gb.source_lines.text(source.path)[source.line - 1].split()[-1]


def walk(gb, how, count, back=False):
    marks = []
    for _ in range(count):
        gb.debug.step_line(how, back=back)
        marks.append(mark(gb))
    return "".join(marks)


@pytest.fixture
def gb(tmp_path):
    machine = boot(SOURCE, tmp_path)
    machine.run_until("Start")
    return machine


@pytest.mark.parametrize(("how", "marks"), [("over", "abcdeee"), ("into", "abcfhigdee")])
def test_on_and_back_retrace_each_other(gb, how, marks):
    start = gb.dots
    assert walk(gb, how, len(marks) - 1) == marks[1:]
    assert walk(gb, how, len(marks) - 1, back=True) == marks[-2::-1] and place(gb) == "Start"
    assert gb.dots - start < 200


def test_out(gb):
    gb.run_until("Inner")
    assert walk(gb, "out", 2, back=True) == "fc"
    gb.run_until("Inner")
    assert walk(gb, "out", 2) == "gd"
    for back in (False, True):
        with pytest.raises(Error, match="not inside a call"):
            gb.debug.step_line("out", back=back)


@pytest.mark.parametrize(("label", "how", "steps"), [("Inner", "over", 3), ("Handler", "into", 2)])
def test_a_break_ends_a_step(gb, label, how, steps):
    gb.debug.step_line()
    point = gb.debug.break_at(label)
    for _ in range(steps - 1):
        gb.debug.step_line(how)
    assert (place(gb), gb.debug.stopped_by) == (label, point)


def test_in_an_interrupt(gb):
    gb.debug.step_line()
    gb.run_until("Handler")
    assert walk(gb, "over", 2) + walk(gb, "into", 3, back=True) == "klkjb"


def test_without_source_a_line_is_an_instruction(gb):
    bare = GameBoy(gb.rom.cartridge.data)
    _ = bare.debug
    bare.run_until(gb.symbol_lookup("Outer"))
    outer = bare.register_file.PC
    bare.debug.step_line("over")
    assert outer + 3 == bare.register_file.PC
    bare.debug.step_line("over", back=True)
    assert outer == bare.register_file.PC


C = """
volatile unsigned int total, n;
unsigned int fact(unsigned int k) {
    if (k < 2) // d
        return 1; // e
    return k * fact(k - 1); // f
} // g
void main(void) {
    total = 0; // a
    for (n = 0; n < 3000; n++) total += n / 7; // b
    total = fact(4); // c
    for (;;) total++; // h
}
"""


def test_c(tmp_path):
    gb = GameBoy(compile_c(C, tmp_path, "--debug", "--data-loc", "0xc0a0"))
    _ = gb.debug
    gb.run_until("game.c:9")
    assert walk(gb, "over", 3) == "bch"
    assert walk(gb, "over", 2, back=True) == "cb"
    gb.run_until("game.c:6")
    depth = len(gb.debug.call_stack())
    assert walk(gb, "over", 1) == "g" and len(gb.debug.call_stack()) == depth
    assert walk(gb, "over", 2, back=True) == "fd" and len(gb.debug.call_stack()) == depth


def test_a_turn_of_an_endless_line_is_a_step(tmp_path):
    source = "MACRO spin\n nop\n: call Count\n jr :-\nENDM\nMain: ld b, 0\nSpin: spin\nCount: inc b\n ret"
    gb = boot(source, tmp_path)
    gb.run_until("Spin")
    counts = []
    for back in (False, False, False, True, True):
        gb.debug.step_line(back=back)
        counts.append(gb.register_file.B)
    assert counts == [1, 2, 3, 2, 1]


def test_going_back_passes_over_a_routine_that_pops_its_return_address(tmp_path):
    source = "Main:\n push bc ; a\n call Drop ; b\nBack: jr @ ; c\nDrop:\n pop hl ; d\n add sp, 2 ; e\n jp hl ; f"
    gb = boot(source, tmp_path)
    gb.run_until("Back")
    assert walk(gb, "over", 2, back=True) == "ba"
    gb.run_until("Back")
    assert walk(gb, "into", 4, back=True) == "fedb"


SWITCH = """
volatile unsigned char total, n;
void main(void) {
    for (n = 0;; n++)
        switch (n) { // s
        case 0: total = 9; break; // a
        case 1: total += 7; break; // b
        case 2: total ^= 5; break; // c
        case 3: total--; break; // d
        case 4: total = n; break; // e
        }
}
"""


def test_a_step_follows_the_jump_table_of_a_switch(tmp_path):
    gb = GameBoy(compile_c(SWITCH, tmp_path, "--debug", "--data-loc", "0xc0a0"))
    gb.run_until("game.c:5")
    assert walk(gb, "over", 9) == "a}}sb}}sc"
