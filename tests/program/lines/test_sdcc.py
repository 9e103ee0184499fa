"""Source lines of C programs."""

import os

import pytest

from gbcore import Error, GameBoy
from tests.structs.programs import compile_c

SOURCE = """\
volatile unsigned char total;

static void bump(unsigned char by) {
    total += by;
}

void main(void) {
    total = 7;

    for (;;) {
        bump(total);
        total ^= 3;
    }
}
"""


def writers(rom):
    gb, lines = GameBoy(rom), []
    gb.debug.watch("total", lambda write: lines.append(gb.debug.source_at((write.bank, write.pc))))
    gb.tick(3)
    return [source and (source.path.name, source.line) for source in lines[:3]]


def save(path, text, later):
    path.write_text(text)
    os.utime(path, (path.with_suffix(".cdb").stat().st_mtime + later,) * 2)


@pytest.fixture
def rom(tmp_path):
    return compile_c(SOURCE, tmp_path, "--debug")


def test_writes_have_their_lines(rom):
    assert writers(rom) == [("game.c", 8), ("game.c", 4), ("game.c", 12)]


def test_start_up_code_and_what_follows_the_last_function_have_none(rom):
    gb = GameBoy(rom)
    assert gb.debug.source_at(0x100) is None
    assert gb.debug.source_at("main").line == 8 and gb.debug.source_at("main+60") is None


def test_a_breakpoint_moves_to_the_next_line_with_code(rom):
    source, places = GameBoy(rom).source_lines.resolve("game.c", 9)
    assert source.line == 11 and len(places) == 1


@pytest.mark.parametrize(
    ("text", "later"), [("\n" + SOURCE, 0.5), (SOURCE.replace("7", "8"), 5), ("\n" * 9 + SOURCE, -5)]
)
def test_a_file_that_has_changed_has_no_lines(rom, text, later):
    assert None not in writers(rom)
    save(rom.with_suffix(".c"), text, later)
    assert writers(rom) == [None] * 3


def test_a_copy_of_the_project_keeps_its_lines(rom):
    save(rom.with_suffix(".c"), SOURCE, 0.5)
    assert None not in writers(rom)


def test_a_build_with_no_debugging_file_says_what_to_do(tmp_path):
    with pytest.raises(Error, match="build it with --debug"):
        GameBoy(compile_c(SOURCE, tmp_path)).source_lines.resolve("game.c", 8)


def test_a_function_may_have_any_address_space(rom):
    """SDCC 4.5 writes Z for one that a header has declared."""
    listing = rom.with_suffix(".cdb")
    listing.write_text(listing.read_text().replace("),C,", "),Z,"))
    assert writers(rom) == [("game.c", 8), ("game.c", 4), ("game.c", 12)]


LOST_MARKS = """\
volatile unsigned char total;
void tick(void) { total++; }
unsigned int same(unsigned int x) { return x; }
void calls(unsigned int a, unsigned int b) {
    unsigned int sum = same(b ^ a) + b;
    same(a + sum);
    tick();
    tick();
    if (sum & 1) total = 0;
}
void main(void) {
    volatile unsigned char i;
    calls(1, 2);
    for (i = 0; i < 2; i++) {
        total ^= 8;
    }
    for (;;) total++;
}
"""


def test_lines_whose_marks_the_compiler_loses(tmp_path):
    gb = GameBoy(compile_c(LOST_MARKS, tmp_path, "--debug"))
    callers, lines = [], []
    for _ in range(2):
        gb.run_until("tick")
        callers.append(gb.debug.call_stack()[0].source.line)
    gb.run_until("game.c:15")
    for _ in range(4):
        gb.debug.step_line()
        lines.append(gb.debug.source_at().line)
    assert (callers, lines) == ([7, 8], [14, 15, 14, 17])
