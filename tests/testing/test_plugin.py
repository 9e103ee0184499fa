"""The plugin, as a user's pytest run meets it."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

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
def project(tmp_path):
    build(tmp_path)
    (tmp_path / "pytest.ini").write_text("[pytest]\ngbcore_rom = game.gb\n")
    (tmp_path / "test_game.py").write_text(TEST)
    return tmp_path


def run(folder, *arguments, plugins=("syrupy",)):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    environment.pop("PYTEST_XDIST_WORKER", None)  # or syrupy takes that run for a worker of this one
    options = [f"-p{name}" for name in ("gbcore.testing.plugin", *plugins)]
    command = [sys.executable, "-m", "pytest", *options, *arguments]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
    return result.returncode, result.stdout + result.stderr


def test_record_pass_move_and_fail(project):
    status, output = run(project)
    assert status == 1 and "does not exist" in output and not (project / "__snapshots__").exists()
    assert run(project, "--snapshot-update")[0] == 0
    stored = project / "__snapshots__" / "test_game" / "test_walk.wram"
    assert "\nkinds[0].think = Chase\n" in stored.read_text()
    x = int(re.search(r"hero\.x = (\d+)", stored.read_text())[1])

    stored.write_bytes(b"\xef\xbb\xbf" + stored.read_bytes().replace(b"\n", b"\r\n") + b"# checked\r\n")
    build(project, padding=7)
    assert run(project)[0] == 0

    build(project, step=2)
    status, output = run(project)
    assert status == 1 and re.search(rf"hero\.x +{x} +{2 * x} +by Walk\S* in frame 3\n", output)
    command = shlex.split(re.search(r"To inspect this moment: (.*)", output)[1])
    assert command[:4] == ["gbcore", "play", "game.gb", "--state"] and command[5:] == ["--paused"]
    gb = GameBoy(project / "game.gb")
    gb.load_state(project / command[4])
    assert gb.structs.hero.x == 2 * x and (project / command[4]).with_suffix(".png").is_file()


def test_machines_made_in_tests_pictures_and_coverage_under_xdist(project):
    (project / "test_game.py").write_text("""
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
    plugins = ("syrupy", "xdist.plugin")
    status, output = run(project, "-n2", "--snapshot-update", "--gbcore-coverage", plugins=plugins)
    assert status == 0 and "5 snapshots generated" in output
    assert "Unused" in output.partition("gbcore coverage")[2]
    build(project, step=2)
    status, output = run(project, "-n2", plugins=plugins)
    assert "3 failed" in output and len(re.findall(r"hero\.x .* by Walk", output)) == 2
    assert "23040 pixels from (0, 0) to (159, 143) differ" in output


def test_checks_fail_a_test_and_name_the_label(project):
    assemble('Main:\n ld a, [wNever]\n.stop jr .stop\nSECTION "v", WRAM0\nwNever: db', project, "faulty")
    (project / "test_game.py").write_text("""
import pytest
pytestmark = pytest.mark.gameboy(rom="faulty.gb")

def test_checked(gameboy):
    gameboy.tick()

@pytest.mark.gameboy(checks="locked")
def test_other_check(gameboy):
    gameboy.tick()
""")
    status, output = run(project, "--gbcore-checks=all")
    assert status == 1 and "1 failed, 1 passed" in output and re.search("Main.*wNever|wNever.*Main", output)


def test_a_run_that_does_not_use_it_imports_nothing_more(tmp_path):
    (tmp_path / "test_other.py").write_text("""
import sys, pytest

@pytest.fixture
def picture():
    return 1

def test_other(picture):
    ours = {name for name in sys.modules if name.startswith(("gbcore", "numpy", "pygame", "syrupy"))}
    assert ours == {"gbcore", "gbcore.errors", "gbcore.testing", "gbcore.testing.plugin"}
""")
    assert run(tmp_path, plugins=())[0] == 0


def test_mistakes_in_the_set_up_say_how_to_mend_them(project):
    (project / "test_game.py").write_text(f"""
import sys, pytest
{TEST}
@pytest.mark.gameboy(rom="gone.gb")
def test_missing(gameboy): ...

def test_no_window(gameboy):
    gameboy.snapshot()
    assert "pygame" not in sys.modules
""")
    output = run(project, plugins=())[1]
    assert "need the syrupy plugin" in output and "gone.gb" in output and "1 passed, 2 errors" in output
    (project / "pytest.ini").write_text("[pytest]\n")
    assert "add `gbcore_rom = game.gb`" in run(project)[1]


def test_an_earlier_snapshot_is_explained_as_of_its_moment_and_syrupys_fixture_sees_values(project):
    (project / "test_game.py").write_text("""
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
    assert "1 failed, 2 passed" in run(project, "--snapshot-update")[1]
    build(project, step=2)
    output = run(project)[1]
    assert "3 failed" in output and "hero.hp: 0 -> 9" in output
    assert re.search(r"by Walk\S* in frame 3\n\nScreenshot at frame 4:", output)


def test_parameters_that_no_file_name_can_hold_keep_their_own_snapshots_even_when_skipped(project):
    source = """
import pytest

@pytest.mark.parametrize("text", ["a<b", "a>b", "é/"])
def test_text(gameboy, wram, text):
    gameboy.structs.hero.hp = ord(text[1])
    assert gameboy.snapshot() == wram
"""
    (project / "test_game.py").write_text(source + TEST, encoding="utf-8")
    assert run(project, "--snapshot-update", "-Werror")[0] == run(project)[0] == 0
    (project / "test_game.py").write_text(source.replace("def", "@pytest.mark.skip\ndef") + TEST, encoding="utf-8")
    assert run(project, "--snapshot-update")[0] == 0 and len(list(project.rglob("*.wram"))) == 4
