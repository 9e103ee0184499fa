"""The names of a C program that has several files, in expressions and breaks."""

import subprocess

import pytest

from gbcore import GameBoy
from tests.structs.programs import compile_c

MAIN = """\
static unsigned char count;
unsigned char c, hits;
void other(void);
static void bump(void) {
    count += 1;
}
void main(void) {
    count = 10, c = 77, hits = 0;
    for (;;) {
        bump();
        other();
    }
}
"""
OTHER = """\
static unsigned char count;
static void bump(void) {
    count += 2;
}
void other(void) {
    count = 50;
    bump();
}
"""


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    compile_c(MAIN.replace("other(void);", "other(void) {}"), folder)  # which skips the tests if there is no SDCC
    (folder / "other.c").write_text(OTHER)
    subprocess.run(["sdcc", "-msm83", "--debug", "-c", "other.c"], cwd=folder, check=True, timeout=60)
    return compile_c(MAIN, folder, "--debug", "other.rel")


@pytest.mark.parametrize(("line", "count"), [("game.c:5", 10), ("other.c:3", 50)])
def test_a_static_is_that_of_the_file(rom, line, count):
    gb = GameBoy(rom)
    gb.debug.break_at(line, f"count == {count} && c == 77")
    assert not gb.tick(5)
    assert [gb.debug.evaluate(name) for name in ("count", "c", "C")] == [count, 77, gb.register_file.C]


def test_a_break_on_a_static_function_is_on_each_of_that_name(rom):
    gb = GameBoy(rom)
    gb.debug.break_at("bump")
    assert [gb.tick(5) or gb.debug.source_at().path.name for _ in range(2)] == ["game.c", "other.c"]


@pytest.mark.parametrize("condition", [None, "count > 0"])
def test_a_variable_called_hits_is_not_the_hit_count(rom, condition):
    gb = GameBoy(rom)
    gb.debug.break_at("game.c:5", condition, hits=3)
    assert not gb.tick(5) and gb.debug.evaluate("count") == 12
