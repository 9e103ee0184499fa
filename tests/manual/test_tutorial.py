"""Follows docs/tutorial.md step by step, with the commands and files that it shows."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from gbcore import GameBoy
from tests.editor.conftest import _no_desktop, editor  # noqa: F401
from tests.manual.pages import ROOT, blocks_of, save_titled
from tests.rgbds import require_rgbds

PAGE = ROOT / "docs/tutorial.md"
VERSIONS = {"rgbds": ("game.asm", "wLives", "ld [hl], 1"), "c": ("game.c", "lives", "purse[coins] = 1;")}


def blocks(language):
    return [block["text"] for block in blocks_of(PAGE) if block["language"] == language]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_tutorial(version, tmp_path, editor):  # noqa: F811
    if version == "c" and not shutil.which("sdcc"):
        pytest.skip("needs SDCC")
    require_rgbds()
    name, lives, culprit = VERSIONS[version]
    folder = shutil.copytree(ROOT / f"examples/purse-{version}", tmp_path / "purse")
    save_titled(PAGE, folder)
    source, first_test = folder / name, folder / "test_purse.py"
    first_test.write_text(first_test.read_text().replace("wLives", lives))

    def build():
        for command in (folder / f"build-{version}.sh").read_text().splitlines():
            subprocess.run(shlex.split(command), cwd=folder, check=True, capture_output=True)

    def run_pytest(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    build()
    gb = GameBoy(folder / "game.gb")
    assert lives in [field.name for field in gb.fields.variables.values()]
    _ = gb.debug
    gb.play(folder / "walk.replay")
    write = gb.debug.last_write(lives)
    assert (write.old, write.new) == (3, 1) and culprit in source.read_text().split("\n")[write.source.line - 1]

    (launch,) = json.loads((folder / ".vscode/launch.json").read_text())["configurations"]
    editor.open(launch["program"].replace("${workspaceFolder}", str(folder)), replay=folder / "walk.replay")
    editor.break_on_data(lives)
    editor.go("reverseContinue")
    assert editor.text() == culprit and f"`{culprit}`" in PAGE.read_text("utf-8")

    assert "assert 1 == 3" in run_pytest("test_purse.py").stdout
    broken = source.read_text()
    fixes = [re.fullmatch(r"-(.*)\n\+(.*)\n", block).groups() for block in blocks("diff")]
    source.write_text(next(broken.replace(old, new) for old, new in fixes if old in broken))
    build()
    assert run_pytest("--snapshot-update").returncode == 0
    (step,) = re.findall(r"run: pytest (.*)", (folder / ".github/workflows/test.yml").read_text())
    assert run_pytest(*step.split()).returncode == 0 and name in (folder / "lcov.info").read_text()

    source.write_text(broken)
    build()
    report = run_pytest("test_walk.py").stdout
    assert re.search(rf"{lives} +3 +1 .* at {name}:{write.source.line}\n", report), report
    assert list(folder.glob("gbcore-failures/*.launch.json"))
