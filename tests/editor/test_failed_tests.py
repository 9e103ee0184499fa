"""The launch configuration that a failed test leaves."""

import json
import re

import pytest

import gbcore.testing.failure_files  # noqa: F401  (pytester forgets what a run has imported)
from gbcore import GameBoy
from gbcore.editor.launch import save_launch
from tests.editor.programs import GAME
from tests.rgbds import assemble
from tests.testing.conftest import project  # noqa: F401


@pytest.fixture
def failure(project):  # noqa: F811
    def failure(body, program=GAME):
        assemble(program, project.path, "game", mapper=0x19, link=["-p", "0xFF"])
        project.write(f"def test_it():\n    gb = GameBoy('game.gb')\n    {body}\n")
        status, output = project.run()
        assert status == 1
        return project.path / re.search(r"To debug it in an editor: (.*)", output)[1]

    return failure


def test_it_opens_the_moment_with_the_time_before_it(editor, failure):
    path = failure("gb.tick(9); gb.button('a', 2); gb.tick(70); gb.run_until('Hurt'); assert False")
    (configuration,) = json.loads(path.read_text())["configurations"]
    assert (configuration["type"], configuration["request"]) == ("gbcore", "launch")
    editor.open(**configuration)
    assert (editor.text(), editor.value("wTurn")) == ("ld hl, wHp", 80)
    editor.break_on_data("wPresses")
    editor.go("reverseContinue")
    assert (editor.text(), editor.value("frame")) == ("inc [hl] ; A is held", 10)


@pytest.mark.parametrize("code", ["ld a, [$D123]", "db $DD", "jp $3000"])
def test_a_fault_or_a_lock_up_opens_on_its_line(editor, failure, code):
    path = failure("gb.tick(30)", GAME.replace("    dec [hl]", f"    {code}\n    cp 1\n    ret z"))
    editor.open(path)
    assert (editor.text(), editor.value("wTurn")) == (code, 8)


def saved(gb, tmp_path):
    return save_launch(gb, gb.rom.path, tmp_path / "failure", "It failed")


def test_the_past_reaches_back_to_the_last_edit(editor, rom, tmp_path):
    gb = GameBoy(rom, random_ram=3)
    _ = gb.debug
    gb.tick(20)
    gb.structs.wHp = 50
    gb.tick(20)
    editor.open(saved(gb, tmp_path))
    assert editor.value("wHp") == gb.structs.wHp < 50
    editor.go("reverseContinue")
    assert (editor.value("frame"), editor.value("wHp")) == (21, 50)


def test_a_called_routine_can_be_stepped_back_through(editor, rom, tmp_path):
    gb = GameBoy(rom)
    _ = gb.debug
    gb.tick(3)
    gb.call("Hurt")
    editor.open(saved(gb, tmp_path)).break_on_data("wHp")
    editor.go("reverseContinue")
    assert (editor.text(), editor.value("wHp")) == ("dec [hl]", 200)


def test_an_edit_at_the_very_end_is_not_lost(editor, rom, tmp_path):
    gb = GameBoy(rom)
    _ = gb.debug
    gb.tick(3)
    gb.structs.wHp = 50
    assert editor.open(saved(gb, tmp_path)).value("wHp") == 50
