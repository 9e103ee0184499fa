"""`gbcore diff` on the committed game and a changed build of it, under one replay."""

import shutil

import pytest

import isaac
from rom_build.build import SOURCE, build
from tests.commands import gbcore
from tests.isaac.faults import PADDING, plant
from tests.isaac.record import FIRST_FIGHT

pytestmark = pytest.mark.usefixtures("rgbds")


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(SOURCE, tmp_path / "rom_build")


def diff(source):
    changed = build(source, source.parent / "isaac")
    assert changed.read_bytes() != isaac.ROM.read_bytes()
    return gbcore("diff", isaac.ROM, changed, "--replay", FIRST_FIGHT)


def test_moving_code_and_variables_is_no_difference(source):
    (source / "padding.asm").write_text(PADDING)
    result = diff(source)
    assert result.exit_code == 0, result.output


def test_a_changed_rule_is_named_by_its_field_and_routine(source):
    plant(source, "hits", "HurtElement:", "sub d", "dec a")
    result = diff(source)
    assert result.exit_code == 1
    assert "in 1 field" in result.stdout and "].hp" in result.stdout and "HurtElement" in result.stdout
