import os
import zipfile

import pytest

from gbcore import GameBoy
from gbcore.errors import REFUSALS
from gbcore.files.rom import find_companions


def described(rom):
    gb = GameBoy(rom)
    assert gb.symbols.labels and gb.fields.layout.text
    return dict(gb.symbols.labels), gb.fields.layout.text


def packed(rom, inner):
    with zipfile.ZipFile(path := rom.with_name("release v2.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for suffix in (".gb", ".sym", ".layout.toml"):
            archive.write(rom.with_suffix(suffix), inner + suffix.upper())
    return path


@pytest.mark.parametrize("rename", [str.upper, str.title, lambda name: name.replace(".", ".GB.", 1)])
def test_case_does_not_matter(walker_rom, rename):
    expected = described(walker_rom)
    for path in map(walker_rom.with_suffix, (".sym", ".layout.toml")):
        path.rename(path.with_name(rename(path.name)))
    assert described(walker_rom) == expected


@pytest.mark.parametrize("inner", ["game", "build/game"])
def test_they_are_found_in_the_zip(walker_rom, inner):
    assert described(packed(walker_rom, inner)) == described(walker_rom)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_they_are_found_beside_a_links_target_unless_the_link_has_its_own(walker_rom, tmp_path):
    (link := tmp_path / "links" / "latest.gb").parent.mkdir()
    link.symlink_to(walker_rom)
    assert described(link) == described(walker_rom)
    (own := link.with_suffix(".sym")).touch()
    link.with_suffix(".map").mkdir()
    assert find_companions(link, ".sym", ".map") == {".sym": own}


def test_a_damaged_member_is_refused_by_name(walker_rom):
    path = packed(walker_rom, "game")
    with zipfile.ZipFile(path) as archive:
        start = archive.getinfo("game.SYM").header_offset + 50
    data = path.read_bytes()
    path.write_bytes(data[:start] + bytes(20) + data[start + 20 :])
    with pytest.raises(REFUSALS, match=r"unpacked.*game\.SYM"):
        GameBoy(path)
