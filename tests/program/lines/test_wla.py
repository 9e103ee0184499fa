"""Source lines of WLA-DX programs. The ROM and its symbols are written here as wlalink would."""

import zlib

import pytest

from gbcore import GameBoy

SOURCE = """\
.MACRO bump ARGS register
    inc register
.ENDM
.ENUM $C000
score DB
.ENDE
.ORG $100
    jp start        // a comment
.ORG $150
start
    ld a, (score)
@loop:
    bump a
-   ldh ($40), a
@@inner:
    .IFDEF DEBUG
    ld b, b
    .ENDIF
    jr nz, -
    .DBRND 1, 0, 9
    ld a, (2 + 3) * 4
"""
CODE = bytes.fromhex("FA00C0 3C E040 20FC 07 3E14")
LABELS = "[labels]\n00:0150 start\n00:0153 start@loop\n00:0156 start@loop@inner\n"


def lines_with(folder, table="", source=SOURCE):
    rom = bytearray(0x8000)
    rom[0x100:0x103], rom[0x150 : 0x150 + len(CODE)] = b"\xc3\x50\x01", CODE
    (folder / "game.gb").write_bytes(rom)
    (folder / "main.s").write_text(source, newline="\n")
    (folder / "game.sym").write_text(LABELS + table.format(crc=f"{zlib.crc32(SOURCE.encode()):08x}"))
    debug = GameBoy(folder / "game.gb").debug
    found = map(debug.source_at, (0x100, 0x150, 0x153, 0x154, 0x156, 0x159))
    return [source and source.line for source in found]


def test_lines_are_worked_out_with_no_table(tmp_path):
    assert lines_with(tmp_path) == [8, 11, 13, 14, 19, None]


TABLES = {
    1: "[source files]\n0001 {crc} main.s\n[addr-to-line mapping]\n00:0159 0001:00000015\n",
    2: "[source files v2]\n0001:0001 {crc} src/../main.s \n"
    "[addr-to-line mapping v2]\n00000159 00:0159 0159 0001:0001:00000015\n",
}


@pytest.mark.parametrize("version", TABLES)
def test_the_table_places_the_rest(tmp_path, version):
    assert lines_with(tmp_path, TABLES[version]) == [8, 11, 13, 14, 19, 21]


def test_the_table_is_not_used_for_a_file_that_has_changed(tmp_path):
    assert lines_with(tmp_path, TABLES[2], "\n" + SOURCE) == [9, 12, 14, 15, 20, None]


@pytest.mark.parametrize("line", [0, 11, 99])
def test_a_table_that_contradicts_the_source_is_not_used(tmp_path, line):
    assert lines_with(tmp_path, TABLES[2] + f"00000158 00:0158 0158 0001:0001:{line:08x}\n")[-1] is None
