"""The arguments and locals of C functions."""

import pytest

from gbcore import Error, GameBoy
from gbcore.debug import Unavailable
from tests.structs.programs import compile_c

SOURCE = """\
struct point { unsigned char x; int y; };
volatile unsigned char total;
void touch(void) { total++; }
void fill(struct point *where) { where->x = 9; }

int mix(unsigned char a, int b, int c, unsigned char d) {
    volatile int sum;
    struct point p;
    static unsigned char calls = 0;
    struct point * volatile pointer;
    touch();
    sum = a + b;
    fill(&p);
    pointer = &p;
    touch(); /* set */
    if (d) {
        volatile unsigned char inner = 5;
        touch(); /* first block */
    }
    for (volatile char i = 0; i < 1; i++) {
        volatile unsigned char inner;
        touch(); /* second block */
        inner = 6;
    }
    calls++;
    touch(); /* after */
    return sum + c;
}

void main(void) {
    volatile long big = 100000;
    volatile char three[3];
    three[1] = 2;
    for (;;) total = mix(1, -3, 300, 4);
}
"""
IN_REGISTER, OUT_OF_SCOPE, NOT_SET, OPTIMISED_AWAY = Unavailable


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return compile_c(SOURCE, tmp_path_factory.mktemp("c"), "--debug", "--data-loc", "0xC0A0")


def stopped(rom, text, record=True):
    """At a line, long after earlier calls have left their values on the stack."""
    gb = GameBoy(rom)
    if record:
        _ = gb.debug
    gb.tick(130)
    line = next(number for number, each in enumerate(SOURCE.split("\n"), 1) if text in each)
    gb.run_until(gb.source_lines.resolve("game.c", line)[1][0])
    return gb


def test_typed_values(rom):
    found = stopped(rom, "/* set */").debug.locals()
    assert found.function == "mix" and (found["c"], found["d"], found["sum"]) == (300, 4, -2)
    assert found["p"] == {"x": 9, "y": NOT_SET} and found["p"].x == 9
    assert found["pointer"] == found.fields["p"].address and isinstance(found["calls"], int)
    assert found.read(found.target(found.fields["pointer"])) == found["p"]
    assert found.type_names["sum"] == "i16"
    with pytest.raises(Error, match="did you mean 'sum'"):
        found["summ"]


@pytest.mark.parametrize("record", [True, False])
def test_what_an_earlier_call_left_is_not_shown(rom, record):
    found = stopped(rom, "sum = a + b", record).debug.locals()
    assert (found["sum"], found["pointer"], found["p"].x, found["c"]) == (NOT_SET, NOT_SET, NOT_SET, 300)
    assert stopped(rom, "fill(&p)", record).debug.locals()["sum"] == -2


def test_blocks(rom):
    lines = ("/* set */", "/* first block */", "/* second block */", "/* after */")
    found = [stopped(rom, line).debug.locals() for line in lines]
    assert [each["inner"] for each in found] == [OUT_OF_SCOPE, 5, NOT_SET, OUT_OF_SCOPE]
    assert [each["i"] for each in found] == [OUT_OF_SCOPE, OUT_OF_SCOPE, 0, OUT_OF_SCOPE]


def test_registers_say_so(rom):
    assert dict(stopped(rom, "void fill").debug.locals()) == {"where": IN_REGISTER}
    assert str(IN_REGISTER) == "<in a register>"


def test_the_callers_locals(rom):
    debug = stopped(rom, "void fill").debug
    assert debug.locals(1)["sum"] == -2
    assert dict(debug.locals(2)) == {"big": 100000, "three": [NOT_SET, 2, NOT_SET]}
    with pytest.raises(Error, match="depth"):
        debug.locals(9)


def test_no_instruction_of_a_call_shows_a_wrong_value(rom):
    debug = stopped(rom, "int mix").debug
    seen = set()
    while (found := debug.locals()).function != "main":
        if found.function == "mix":
            seen |= {("sum", found["sum"]), ("c", found["c"])}
        debug.step_into()
    assert {each for each in seen if not isinstance(each[1], Unavailable)} == {("sum", -2), ("c", 300)}


def test_assembly_has_none(walker_rom):
    assert dict(GameBoy(walker_rom).debug.locals()) == {}


OPTIMISED = """\
volatile unsigned int sink;
unsigned int many(unsigned char a, unsigned char b, unsigned int c, unsigned int d) {
    unsigned int t = c;
    unsigned long big = d;
    for (unsigned char i = 0; i < a; i++) {
        volatile unsigned char fresh;
        sink = 0; /* turn */
        fresh = 1;
        c += b;
        d ^= c;
        t += d;
        big += t;
    }
    sink = big; /* looped */
    c = 5;
    sink = c; /* constant */
    return t + d;
}
void main(void) {
    for (;;) many(2, 3, 100, 1000);
}
"""


def test_a_store_that_the_compiler_left_out_leaves_no_old_value(tmp_path):
    gb = GameBoy(compile_c(OPTIMISED, tmp_path, "--debug"))
    _, found = gb.debug, []
    for line in (7, 7, 14, 16):
        gb.run_until(f"game.c:{line}")
        found.append(gb.debug.locals())
    assert [each["c"] for each in found] == [100, 103, 106, OPTIMISED_AWAY]
    assert [each["fresh"] for each in found[:2]] == [NOT_SET, NOT_SET]
    assert set(found[0]) == {"a", "b", "c", "d", "t", "big", "i", "fresh"}  # and none of the compiler's own
    gb.debug.assign("d", "7")
    assert gb.debug.locals()["d"] == 7


SET_IN_OTHER_WAYS = """\
#include "set.h"
#define BUMP() \\
    SET(c, c + 3)
volatile unsigned int sink;
void probe(void) { sink++; }
void twice(char n) { sink += n + n; }
void set(char a, char b, unsigned int c) {
    sink = c + a + b;
    %s
    sink = 0;
}
void main(void) {
    for (;;) set(1, 2, 30);
}
"""


@pytest.mark.parametrize(
    "statements",
    [
        "SET(c, 33);\nprobe();",
        "BUMP();\nprobe();",
        "(c) = 33;\nprobe();",
        "c = 33; probe();",
        "again:\nif (sink == 99) probe();\nc = 33;\nsink = 99;\ngoto again;",
        "if (a) {\nc = 33, twice(b);\n}\nprobe();\nc = a;\nsink = c + b;",
    ],
)
def test_no_way_to_write_an_assignment_leaves_an_old_value(tmp_path, statements):
    (tmp_path / "set.h").write_text("#define SET(to, value) do { (to) = (value); } while (0)\n")
    gb = GameBoy(compile_c(SET_IN_OTHER_WAYS % statements, tmp_path, "--debug"))
    _ = gb.debug
    gb.run_until("probe")
    assert gb.debug.locals(1)["c"] in (33, OPTIMISED_AWAY)
