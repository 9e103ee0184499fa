"""The committed ROM is what the sources give, and a build that fails changes nothing."""

import shutil

import pytest

from rom_build.build import OUTPUT, SOURCE, VERSION_FILE, build
from rom_build.tools import BuildError, rgbds_version
from tests.rgbds import leave_out

needs_rgbds = pytest.mark.usefixtures("rgbds")


@pytest.fixture
def source(tmp_path):
    return shutil.copytree(SOURCE, tmp_path / "mes sources à moi")


@needs_rgbds
def test_the_sources_give_the_committed_bytes_from_any_folder(source, tmp_path):
    recorded = (OUTPUT / VERSION_FILE).read_text().strip()
    if rgbds_version() != recorded:
        leave_out(f"the committed ROM was built with RGBDS {recorded}, and this is {rgbds_version()}")
    rom = build(source, tmp_path / "out")
    stale = [path.name for path in rom.parent.iterdir() if path.read_bytes() != (OUTPUT / path.name).read_bytes()]
    assert not stale, "run `isaac build` and commit what it writes"


@needs_rgbds
def test_a_warning_fails_the_build_and_writes_nothing(source, tmp_path):
    (source / "a.asm").write_text('SECTION "Slip", ROM0\n\tdb 256\n')
    with pytest.raises(BuildError, match=r"a\.asm\(2\)"):
        build(source, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_missing_assembler_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BuildError, match="install RGBDS"):
        build(output=tmp_path)
