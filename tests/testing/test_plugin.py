"""The plugin, as a user's pytest run meets it."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from gbcore import GameBoy
from tests.rgbds import assemble
from tests.structs.programs import build

TEST = """
def test_walk(gameboy, wram):
    gameboy.tick(4)
    assert gameboy.snapshot() == wram
"""


@pytest.fixture
def game(project):
    build(project.path)
    (project.path / "pytest.ini").write_text("[pytest]\ngbcore_rom = game.gb\ngbcore_checks = none\n")
    (project.path / "test_game.py").write_text(TEST)
    return project.path


@pytest.fixture
def run(project):
    return project.run


def test_record_pass_move_and_fail(game, run):
    status, output = run()
    assert status == 1 and "does not exist" in output and not (game / "__snapshots__").exists()
    assert run("--snapshot-update")[0] == 0
    stored = game / "__snapshots__" / "test_game" / "test_walk.wram"
    assert "\nkinds[0].think = Chase\n" in stored.read_text()
    x = int(re.search(r"hero\.x = (\d+)", stored.read_text())[1])

    stored.write_bytes(b"\xef\xbb\xbf" + stored.read_bytes().replace(b"\n", b"\r\n") + b"# checked\r\n")
    build(game, padding=7)
    assert run()[0] == 0

    build(game, step=2)
    status, output = run()
    assert status == 1 and re.search(rf"hero\.x +{x} +{2 * x} +by Walk\S* in frame 3, at game.asm:\d+\n", output)
    command = shlex.split(re.search(r"To inspect this moment: (.*)", output)[1], posix=os.name != "nt")
    assert command[:4] == ["gbcore", "play", "game.gb", "--state"] and command[5:] == ["--paused"]
    gb = GameBoy(game / "game.gb")
    gb.load_state(game / command[4])
    assert gb.structs.hero.x == 2 * x and (game / command[4]).with_suffix(".png").is_file()


def test_a_snapshot_can_differ_only_from_a_file_that_is_there(game, run):
    test = """
def test_moves(gameboy, wram):
    gameboy.tick(4)
    {}
    gameboy.tick(4)
    assert gameboy.snapshot() != wram(name="start")
"""
    (game / "test_game.py").write_text(test.format(""))
    status, output = run()
    assert status == 1 and "does not exist" in output
    (game / "test_game.py").write_text(test.format('assert gameboy.snapshot() == wram(name="start")'))
    assert run("--snapshot-update")[0] == 0
    status, output = run()
    assert status == 0 and "failed" not in output


def test_machines_made_in_tests_and_pictures(game, run):
    (game / "test_game.py").write_text("""
import copy, pytest
from gbcore import GameBoy

def play():
    gb = copy.deepcopy(GameBoy("game.gb"))
    gb.tick(4)
    return gb

@pytest.mark.parametrize("n", range(2))
def test_own(n, wram):
    assert play().snapshot("hero") == wram
    assert wram(name="foes") == play().snapshot("foes")

@pytest.mark.gameboy(model="dmg")
def test_picture(gameboy, picture):
    gameboy.memory[0xFF47] = 255 * (b"add 2" in open("game.asm", "rb").read())
    gameboy.tick(4)
    assert gameboy.model == "dmg"
    assert gameboy.screen == picture
""")
    status, output = run("--snapshot-update")
    assert status == 0 and "5 snapshots generated" in output
    build(game, step=2)
    status, output = run()
    assert "3 failed" in output and len(re.findall(r"hero\.x .* by Walk", output)) == 2
    assert "23040 pixels from (0, 0) to (159, 143) differ" in output


def test_checks_fail_a_test_and_name_the_label(game, run):
    assemble('Main:\n ld a, [wNever]\n.stop ld a, b\n jr .stop\nSECTION "v", WRAM0\nwNever: db', game, "faulty")
    (game / "test_game.py").write_text("""
import pytest
pytestmark = pytest.mark.gameboy(rom="faulty.gb")

def test_checked(gameboy):
    gameboy.tick()

@pytest.mark.gameboy(checks="locked")
def test_other_check(gameboy):
    gameboy.tick()
""")
    status, output = run("--gbcore-checks=all")
    assert status == 1 and "1 failed, 1 passed" in output and re.search("Main.*wNever|wNever.*Main", output)


def test_a_run_that_does_not_use_it_imports_nothing_more(project):
    (project.path / "test_other.py").write_text("""
import sys, pytest

@pytest.fixture
def picture():
    return 1

def test_other(picture):
    ours = {name for name in sys.modules if name.startswith(("gbcore", "numpy", "pygame", "syrupy"))}
    assert all(name.startswith("gbcore.testing") for name in ours - {"gbcore", "gbcore.errors", "gbcore.observers"})
""")
    assert subprocess.run([sys.executable, "-m", "pytest", "-pgbcore.testing.plugin"], cwd=project.path).returncode == 0


def test_mistakes_in_the_set_up_say_how_to_mend_them(game, run):
    (game / "test_game.py").write_text(f"""
import sys, pytest
{TEST}
@pytest.mark.gameboy(rom="gone.gb")
def test_missing(gameboy): ...
""")
    output = run(plugins=())[1]
    assert "install 'gbcore[pytest]'" in output and "gone.gb" in output and "1 failed" in output
    (game / "pytest.ini").write_text("[pytest]\n")
    assert "add `gbcore_rom = game.gb`" in run()[1]


def test_an_earlier_snapshot_is_explained_as_of_its_moment_and_syrupys_fixture_sees_values(game, run):
    (game / "test_game.py").write_text("""
def test_earlier(gameboy, wram):
    gameboy.tick(4)
    taken = gameboy.snapshot()
    gameboy.tick(100)
    assert taken == wram

def test_plain_syrupy(gameboy, snapshot):
    gameboy.tick(4)
    assert gameboy.snapshot() == snapshot

def test_two(gameboy):
    before = gameboy.snapshot()
    gameboy.structs.hero.hp = 9
    assert before == gameboy.snapshot()
""")
    assert "1 failed, 2 passed" in run("--snapshot-update")[1]
    build(game, step=2)
    output = run()[1]
    assert "3 failed" in output and "hero.hp: 0 -> 9" in output
    assert re.search(r"by Walk\S* in frame 3, at game.asm:\d+\n\nScreenshot at frame 4:", output)
