"""The manual's walk through a program that we did not write."""

import re
import shutil
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "inspecting.md"


def test_the_manual_finds_the_score_of_2048(outside_roms, tmp_path, monkeypatch, capsys):
    rom = outside_roms / "database" / "entries" / "2048gb" / "2048.gb"
    if not rom.exists():
        pytest.skip("needs gbdev/database")
    shutil.copy(rom, tmp_path)
    monkeypatch.chdir(tmp_path)
    blocks = re.search(r'title="score.py"\n(.*?)```\s+```text\n(.*?)```', PAGE.read_text(encoding="utf-8"), re.DOTALL)
    exec(blocks[1], {})
    assert capsys.readouterr().out == blocks[2]
