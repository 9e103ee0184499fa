"""What fails a test besides its asserts."""

import re

import pytest

from tests.rgbds import assemble

PRESS_B = """
def play(gb):
    gb.button("b", 3)
    gb.tick(5)
"""


def outcomes(output):
    return dict(re.findall(r"::test_(\w+) (PASSED|FAILED|ERROR)", output))


@pytest.mark.parametrize("crash", ["db $DD", "di\n jr @"])
def test_a_lock_up_fails_a_test(project, crash):
    project.build(planted=crash)
    project.write(f"""{PRESS_B}
def test_fixture(gameboy): play(gameboy)
def test_own(): play(copy.copy(GameBoy("walker.gb")))

def test_then_loaded(gameboy):
    state = gameboy.state_bytes()
    play(gameboy)
    gameboy.load_state(state)

def test_then_restored(gameboy):
    state = gameboy.dump()
    play(gameboy)
    gameboy.restore(state)

def test_then_overwritten(gameboy):
    start = copy.copy(gameboy)
    play(gameboy)
    gameboy.copy_from(start)

def test_then_rewound(gameboy):
    play(gameboy)
    gameboy.debug.seek(0)

def test_one_of_many(gameboy):
    play(copy.copy(gameboy))
    for _ in range(200):
        copy.copy(gameboy)

def test_with_an_assert(gameboy):
    play(gameboy)
    assert gameboy.structs.wFrame > 3

@pytest.mark.gameboy(allow_lock_up=True)
def test_allowed(gameboy): play(gameboy)

def test_sound(gameboy): gameboy.tick(5)

def test_explored(gameboy):
    from gbcore.explore import Explorer
    assert Explorer(gameboy, frames=200, buttons=["b"]).explore(range(12), workers=1)
""")
    output = project.run("-v", "-rN")[1]
    assert [name for name, outcome in outcomes(output).items() if outcome == "PASSED"] == [
        "allowed",
        "sound",
        "explored",
    ]
    assert len(re.findall(r"locked up: .*\(Planted", output)) == 8 and "--snapshot-update" not in output


UNSET = {"variables": "wCount:: db\nwSeed:: db\n", "planted": "ld hl, wCount\n inc [hl]\n jr z, :+\n:"}


def test_unwritten_ram_fails_a_test_on_every_kind_of_machine(project):
    project.build(**UNSET)
    project.write("from gbcore import GameBoy\nEARLY = GameBoy('walker.gb')", "conftest.py")
    project.write(f"""{PRESS_B}
import pickle
from conftest import EARLY
SHARED = GameBoy("walker.gb")
SHARED.tick(3)
STATE = SHARED.state_bytes()

def test_fixture(gameboy): play(gameboy)
def test_copy(): play(copy.deepcopy(SHARED))
def test_pickle(): play(pickle.loads(pickle.dumps(SHARED)))
def test_conftest(): play(EARLY)
def test_module(): play(SHARED)
def test_sound(gameboy): gameboy.tick(9)

def test_state(gameboy):
    gameboy.load_state(STATE)
    play(gameboy)

def test_module_again():
    SHARED.load_state(STATE)
    play(SHARED)

@pytest.mark.gameboy(allow_unwritten="wCount")
def test_allowed():
    SHARED.load_state(STATE)
    play(SHARED)

@pytest.mark.gameboy(allow_unwritten=["wSeed", "wOfAnotherGame"])
def test_another_allowed(gameboy): play(gameboy)
""")
    output = project.run("-v", "-rN")[1]
    assert [name for name, outcome in outcomes(output).items() if outcome != "FAILED"] == ["sound", "allowed"]
    assert len(re.findall(r"Planted\S* read wCount", output)) == 8 and "gbcore_allow_unwritten = wCount" in output
    assert project.run("-ogbcore_allow_unwritten=wCo*")[0] == project.run("--gbcore-checks=none")[0] == 0


def test_the_report_says_where_the_check_cannot_work(project):
    project.build(**UNSET)
    project.write(f"""{PRESS_B}
def test_foreign(gameboy):
    gameboy.save_state("both.state", bess=True)
    gameboy.load_state(bytes(8) + open("both.state", "rb").read()[8:])
    play(gameboy)
""")
    status, output = project.run()
    assert status == 0 and re.search(r"could not be made =+\ntest_game.py::test_foreign: ", output)


def test_a_routine_may_be_called_in_a_program_that_would_end_in_a_loop(project):
    assemble("Main: jr Main\nDouble: add a\n ret", project.path, "math")
    project.write('def test_double(): assert GameBoy("math.gb").call("Double", a=4).a == 8')
    assert project.run()[0] == 0


def test_a_failure_shows_the_programs_messages_and_each_change_once(project):
    message = 'ld d, d\n jr :+\n dw $6464, 0\n db "ouch"\n:'
    source = f"Main: ld a, {{}}\n ld [wHp], a\n {message} ld a, 1\n ldh [$FFFF], a\n ei\n jr @"
    source += '\nSECTION "i", ROM0[$40]\n reti\nSECTION "v", WRAM0\nwHero::\nwHp:: db\nwEnd:: db'
    project.write("def test_hp(gameboy, wram):\n gameboy.tick(2)\n assert gameboy.snapshot() == wram")
    (project.path / "walker.layout.toml").unlink()
    assemble(source.format(3), project.path, "walker")
    assert "ouch" not in project.run("--snapshot-update")[1]
    assemble(source.format(4), project.path, "walker")
    output = project.run()[1]
    assert "ouch (frame 0)" in output and len(re.findall(r"\nw\w+ +3 +4 ", output)) == 1


@pytest.mark.parametrize("fault", ["di\n jr @", "ld hl, $C800\n inc [hl]"])
def test_a_skipped_test_does_not_answer_for_a_shared_machine(project, fault):
    project.build(planted=fault)
    project.write(f"""{PRESS_B}
play(shared := GameBoy("walker.gb"))

@pytest.fixture(scope="module")
def state():
    play(gb := GameBoy("walker.gb"))
    return gb.dump()

@pytest.mark.skip
def test_marked(): pass
def test_module(): pass
def test_skips(state): pytest.skip()
def test_unrelated(): pass
def test_fixture(state): pass
def test_later(state): pass
""")
    found = outcomes(project.run("-v")[1])
    assert found == {"module": "FAILED", "unrelated": "PASSED", "fixture": "FAILED", "later": "PASSED"}


def test_a_misspelt_argument_of_the_marker_is_refused(project):
    project.write("""
@pytest.mark.gameboy(check="all")
def test_own(): GameBoy("walker.gb").tick(5)

@pytest.mark.gameboy(check="all")
def test_fixture(gameboy): pass

@pytest.mark.gameboy(random_ram=1)
def test_right(gameboy): pass
""")
    output = project.run("-v")[1]
    assert outcomes(output) == {"own": "FAILED", "fixture": "ERROR", "right": "PASSED"}
    assert "no argument 'check'; did you mean 'checks'?" in output
