"""`--sources`."""

import shutil

import pytest

from tests.commands import gbcore, refusal
from tests.rgbds import assemble


@pytest.mark.parametrize("command", ["play", "run"])
def test_a_folder_that_is_not_there_is_refused(walker_rom, command):
    assert "nowhere is not there" in refusal(command, walker_rom, "--sources", "nowhere")


def test_messages_have_lines_from_source_that_is_elsewhere(tmp_path):
    built = assemble("Main: ld d, d\n jr @", tmp_path / "elsewhere")
    rom = shutil.copytree(built.parent, tmp_path / "far" / "rom", ignore=shutil.ignore_patterns("*.asm")) / built.name
    assert "test.asm:" not in gbcore("run", rom, "--frames", 1).stdout
    assert "test.asm:7" in gbcore("run", rom, "--frames", 1, "--sources", built.parent).stdout
