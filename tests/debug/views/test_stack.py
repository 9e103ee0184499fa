from gbcore import GameBoy
from tests.structs.programs import compile_c

C_SOURCE = """\
volatile unsigned char total;

static void inner(unsigned char by) {
    static volatile unsigned char calls;
    volatile int twice = by * 2;
    total += twice + ++calls;
}

void main(void) {
    volatile unsigned char pair[2] = {3, 4};
    for (;;) {
        inner(pair[1]);
    }
}
"""


def test_return_addresses_and_pushes_are_named(gb):
    gb.run_until("Count.done")
    items = gb.debug.stack()
    assert [(item.routine.partition(".")[0], item.kind, item.name) for item in items] == [
        ("Count", "data", "push bc in Count"),
        ("Count", "return", "called from VBlank+5"),
        ("VBlank", "data", "push bc in VBlank+1"),
        ("VBlank", "data", "push af in VBlank"),
        ("VBlank", "interrupt", "interrupted Loop+1"),
    ]
    assert (items[0].address, items[0].value) == (gb.register_file.SP, 0x1234)
    assert all(item.source for item in items)


def test_an_empty_stack(gb):
    gb.run_until("Loop")
    assert gb.debug.stack() == []


def test_c_locals_are_named(tmp_path):
    gb = GameBoy(compile_c(C_SOURCE, tmp_path, "--debug"))
    gb.debug.break_at("game.c:6")
    gb.tick(30)
    gb.debug.step_into()  # SDCC counts the last byte of line 5's store to line 6
    variables = [(item.depth, item.name, item.value) for item in gb.debug.stack() if item.kind == "variable"]
    assert variables == [(0, "twice", 8), (1, "pair", [3, 4])]
