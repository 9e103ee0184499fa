"""The expression language, on a machine."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbcore import Error, GameBoy
from gbcore.debug import Unavailable
from tests.rgbds import assemble
from tests.structs.programs import compile_c

SOURCE = """
Main:
    jr Main
.data
    db 11, 22
SECTION "Far", ROMX[$4000], BANK[3]
Far: db 33, 44
SECTION "Variables", WRAM0[$C000]
wFoes: ds 12
wTarget: dw
wMood: db
wSpeed: ds 4
wPlain: db
"""
LAYOUT = """
[constants]
MOST = 3
[enums]
mood = ["calm", "angry"]
[structs.foe]
x = "i8"
look.bits = { kind = "7:4 signed", hidden = 0 }
score = "u16be"
[variables]
wFoes = "foe[3]"
wTarget = "*foe"
wMood = "mood"
wSpeed = "f32"
"""


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    rom = assemble(SOURCE, tmp_path_factory.mktemp("expressions"), mapper="MBC5")
    rom.with_suffix(".layout.toml").write_text(LAYOUT)
    gb = GameBoy(rom)
    gb.run_until("Main")
    gb.memory[0xC000:0xC00C] = [1, 0, 0, 5, 2, 0xF1, 1, 0, 0xFD, 0, 0, 7]
    gb.structs.wTarget, gb.structs.wMood, gb.structs.wSpeed = "wFoes[1]", "angry", -1.5
    gb.memory["wPlain"] = gb.memory[0xFF43] = 9
    cpu = gb.register_file
    cpu.AF, cpu.BC, cpu.HL = 0x0710, 0x0201, 0xC004
    return gb


VALUES = {
    "wFoes[2].x + [hl]": -1,
    "wFoes[b].x * 2": -6,
    "wFoes[c].look.kind": -1,
    "wFoes[c].look.hidden": True,
    "wFoes[1].score": 256,
    "wFoes[0]": {"x": 1, "look": 0, "score": 5},
    "wTarget.score + wTarget->x + (*wTarget).x": 260,
    "wTarget[1].x": -3,
    "wTarget == wFoes[1] && hl == wFoes + 4 && hl == [wTarget]": True,
    "&wFoes[b].score": 0xC00A,
    "[wFoes + 3] + [wFoes[1] + 2] + [$C000]": 7,
    "wMood == angry and wMood != mood.calm": True,
    "wSpeed": -1.5,
    "wSpeed < -1.25 && wSpeed > -2 && wSpeed == -1.5": True,
    "wPlain + rSCX + [rSCX]": 27,
    "&rSCX": 0xFF43,
    "[Far] + Far[1] + [03:4001] + [Main.data + 1]": 143,
    "Main.data - Main": 2,
    "a + A + bc": 14 + 0x201,
    "carry && !zero || 0": True,
    "a & 1 == 1": True,
    "1 < b < 3 < a": True,
    "a = 7 ? %1010 : 0b1": 10,
    "b?1:1000": 1,
    "MOST if not a else sizeof.foe": 4,
    "-7 / 2 + -7 % 4 + 1 / 0": -3,
    "~a ^ 1 << 4 | 010": (~7 ^ 16) | 10,
    "frame + rombank": 1,
}


@pytest.mark.parametrize("text", VALUES)
def test_values(machine, text):
    value = machine.debug.evaluate(text)
    assert value == VALUES[text] and isinstance(value, bool) == isinstance(VALUES[text], bool)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wMod", "wMood"),
        ("wFoes[3]", r"\[0\] to \[2\]"),
        ("wFoes[0].y", "no member 'y'"),
        ("wFoes + 1", "not a number"),
        ("a +", "ends too soon"),
        ("__import__('os')", "out of place"),
        ("&a", "no address"),
        ("12z", "not a number"),
        ("1.5 + 1", "only be compared"),
        ("(" * 199 + "1" + ")" * 200, "out of place|too deeply"),
        ("a<(" * 60 + "a" + ")<a" * 60, "too involved"),
    ],
)
def test_refusals(machine, text, message):
    with pytest.raises(Error, match=message):
        machine.debug.evaluate(text)


def test_the_field_that_an_expression_names(machine):
    assert machine.debug.field_of("wTarget.x") is machine.fields["wFoes[1].x"]
    assert machine.debug.field_of("a + 1") is None


_SUMS = st.recursive(
    st.integers(-9, 99).map(str),
    lambda parts: st.one_of(
        st.tuples(parts, st.sampled_from(["+", "-", "*", "&", "|", "^", "<", ">=", "==", "!="]), parts).map(" ".join),
        st.tuples(parts, st.sampled_from(["// 7", "% -5", ">> 2"])).map(lambda pair: f"({pair[0]} {pair[1]})"),
        parts.map("-({})".format),
    ),
    max_leaves=8,
)


@settings(max_examples=150, deadline=None)
@given(_SUMS)
def test_arithmetic_is_pythons(machine, text):
    assert machine.debug.evaluate(text) == eval(text)


C = """
struct foe { unsigned char hp; int x; };
volatile unsigned char total;
void hurt(unsigned char a, unsigned char b, struct foe *who) {
    volatile unsigned char damage = a + b;
    who->hp -= damage;
    total = who->hp;
}
void main(void) {
    struct foe mine = {200, -5};
    volatile unsigned char c;
    for (c = 0;; c++)
        hurt(c, 0, &mine);
}
"""


def test_c_locals(tmp_path):
    gb = GameBoy(compile_c(C, tmp_path, "--debug", "--data-loc", "0xc0a0"))
    debug = gb.debug
    debug.break_at("game.c:7", "damage == 4 && who->x < 0")
    assert gb.tick(20) is False
    assert debug.evaluate("who->hp + damage") == 200 - 10 + 4
    assert (debug.evaluate("c", depth=1), debug.evaluate("mine.x", depth=1)) == (4, -5)
    assert debug.evaluate("C") == gb.register_file.C
    for name in (name for name, value in debug.locals().items() if value is Unavailable.IN_REGISTER):
        with pytest.raises(Error, match="in a register"):
            debug.break_at("game.c:7", f"{name} == 1")
