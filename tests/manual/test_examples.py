"""The examples in the README and the manual run.

A page's plain `python` blocks run in order, as one script, in a folder that holds its blocks with a `title`. Those are
files of the reader's project, so each Python one is then run by itself, beside a game that has what it names.
"""

import os
import shutil
import subprocess
import sys

import pytest

from tests.manual.pages import PAGES, ROOT, blocks_of, save_titled
from tests.rgbds import assemble
from tests.structs.programs import compile_c

GAME = """
Main:
    ld a, 1
    ldh [$FFFF], a
.frame
    xor a
    ldh [$FF0F], a
    halt
    ldh a, [$FF00]
    call UpdateEnemies
    jr .frame
UpdateEnemies:
    ldh a, [$FF04]
    ld [wEnemy], a
    ret
Multiply:
    ld hl, 0
    ld d, h
:   add hl, de
    dec a
    jr nz, :-
    ret
SECTION "Variables", WRAM0
wEnemy: db
"""
# The tutorial has a test of its own, and a page's plain blocks use these files.
RUN_ELSEWHERE = ("tutorial.md", "invariants.py")
FILES = [
    (page, block["title"])
    for page in PAGES
    for block in blocks_of(page)
    if block["language"] == "python" and block["title"] and not {page.name, block["title"]}.intersection(RUN_ELSEWHERE)
]


def script_of(page):
    steps = ["page = {'__name__': 'page'}"]
    for block in blocks_of(page):
        if block["language"] == "python" and not block["title"]:
            source = "\n" * block.string.count("\n", 0, block.start("text")) + block["text"]  # for tracebacks
            steps.append(f"exec(compile({source!r}, {str(page)!r}, 'exec'), page)")
    return "\n".join(steps)


def python(folder, *arguments, script=None):
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PYTHONUTF8": "1"}
    command = [sys.executable, *arguments]
    result = subprocess.run(command, input=script, cwd=folder, env=headless, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if "exec(" in script_of(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    save_titled(page, tmp_path)
    python(tmp_path, "-", script=script_of(page))


@pytest.mark.parametrize(("page", "name"), FILES, ids=[name for _, name in FILES])
def test_an_example_file_runs(page, name, tmp_path, request):
    save_titled(page, tmp_path)
    text = (tmp_path / name).read_text(encoding="utf-8")
    if "record_video" in text:
        pytest.importorskip("av", reason="needs PyAV")
    if "game.c" in text:
        compile_c((ROOT / "examples/purse-c/game.c").read_text(), tmp_path, "--debug", "--data-loc", "0xC0A0")
    elif "2048.gb" in text:
        rom = request.getfixturevalue("outside_roms") / "database/entries/2048gb/2048.gb"
        shutil.copy(rom if rom.exists() else pytest.skip("needs gbdev/database"), tmp_path)
    else:
        assemble(GAME, tmp_path, "game")
    (tmp_path / "boss.replay").write_text("frames 60\n10-20 a\n")
    if name.startswith("test_"):
        for options in (["--snapshot-update"], []):
            python(tmp_path, "-m", "pytest", "--gbcore-rom=game.gb", name, *options)
        return
    printed = python(tmp_path, name)
    if "print(" in text:  # the page shows what it prints
        assert printed.strip() and printed.strip() in page.read_text(encoding="utf-8")
