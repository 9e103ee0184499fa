"""Which of the files beside a ROM are read, and what happens to those of another build."""

import os
import zlib
from pathlib import Path

import pytest

from gbcore import GameBoy
from gbcore.errors import SymbolError, SymbolWarning
from tests.rgbds import assemble

pytestmark = pytest.mark.filterwarnings("error")

SOURCE = 'Main: ld [wLives], a\njr Main\nSECTION "a", WRAM0[${:X}]\nwLives: dw'
LONG = "_a_name_of_more_than_thirty_two_letters"


def build(folder, address=0xC000, *options):
    return assemble(SOURCE.format(address), folder, link=options)


def beside(rom, **files):
    for suffix, text in files.items():
        rom.with_suffix(f".{suffix}").write_text(text)
    return [Path(name).suffix for name in GameBoy(rom).symbols.sources]


def age(path, seconds):
    os.utime(path, (path.stat().st_mtime - seconds,) * 2)


def test_the_fullest_list_is_read_with_the_files_that_add_to_it(tmp_path):
    rom = build(tmp_path)
    noi = f"DEF _main 0x150\nDEF {LONG} 0xC000\n"
    assert beside(rom, sym="ASxxxx Assembler", noi=noi, map="ASxxxx Linker", cdb="M:a\n") == [".noi", ".cdb"]
    assert beside(rom, sym="; Generated automagically by makebin\n00:0150 _main\n") == [".noi", ".cdb"]
    assert beside(rom, sym="00:0150 _main\n00:c000 wA\n00:c001 wB\n", map="\0\1 a level") == [".sym", ".cdb"]


def test_a_list_of_another_build_loses_though_it_is_fuller(tmp_path):
    stale = "DEF _lives 0xC123\nDEF _more 0xC200\n"
    assert beside(build(tmp_path), sym="00:c000 _lives\n", noi=stale) == [".sym"]


@pytest.mark.parametrize("options", [(), ("-M",)])
def test_a_map_proves_that_the_sym_is_stale(tmp_path, options):
    sym = build(tmp_path).with_suffix(".sym")
    old = sym.read_text()
    rom = build(tmp_path, 0xC080, "-m", tmp_path / "test.map", *options)
    sym.write_text(old.replace("c000", "c001"))
    age(sym, 5 if options else 0)
    with pytest.raises(SymbolError, match=r"test\.sym is left from another build.*test\.map"):
        GameBoy(rom)


def test_c_types_of_another_build_are_passed_over(tmp_path):
    assert beside(build(tmp_path), sym="00:c000 _lives\n", cdb="M:a\nL:G$lives$0_0$0:C123\n") == [".sym"]


def test_wla_dxs_checksum_settles_it_whatever_the_files_age(tmp_path):
    rom = build(tmp_path)
    linked = rom.read_bytes()[:0x14D] + bytes(3) + rom.read_bytes()[0x150:]  # as it was before rgbfix
    sym = rom.with_suffix(".sym")
    sym.write_text(f"[labels]\n00:0150 start\n[rom checksum]\n{zlib.crc32(linked):08x}\n")
    age(sym, 9999)
    assert GameBoy(rom).symbols.labels
    with pytest.raises(SymbolError, match=r"test\.sym is left from another build.*checksum"):
        beside(build(tmp_path, 0xC001), sym=f"[labels]\n00:0150 start\n[rom checksum]\n{zlib.crc32(linked):08x}\n")


def test_a_file_that_is_clearly_older_than_the_rom_is_a_warning(tmp_path):
    rom = build(tmp_path)
    age(rom.with_suffix(".sym"), 10)
    assert GameBoy(rom).symbols.labels
    age(rom.with_suffix(".sym"), 7300)
    with pytest.warns(SymbolWarning, match=r"test\.sym is 2 hours older than"):
        assert GameBoy(rom).symbols.labels


def test_a_map_agrees_with_a_section_that_goes_on_past_wram0(tmp_path):
    source = 'Main: jr Main\nSECTION "a", WRAM0[$CFF0]\nwLow: ds 32\nwHigh: db\nSECTION "b", SRAM, BANK[1]\nsSave: db'
    rom = assemble(source, tmp_path, link=("-w", "-m", tmp_path / "test.map"))
    assert beside(rom) == [".sym", ".map"]
