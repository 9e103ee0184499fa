"""Fields from symbols alone, and `gbcore layout`, which writes them down."""

import subprocess
import sys

import pytest

from gbcore import GameBoy
from gbcore.files.symbols.table import Symbols
from gbcore.structs import field_table, parse_layout
from gbcore.structs.infer.starter import starter_layout
from tests.rgbds import assemble
from tests.structs.programs import compile_c

C_PROGRAM = """
#include <stdbool.h>
#include <stdint.h>
typedef struct { int8_t x, y; } vec;
struct actor { vec pos; unsigned alive : 1; signed dx : 3; unsigned wide : 9; struct actor *next; uint8_t bag[2][3]; };
struct actor actors[2];
int32_t score;
float ratio;
bool done;
static uint16_t hidden;
void (*think)(void);
void chase(void) { hidden = 1000; }
void main(void) {
    actors[1].pos.y = -5; actors[1].alive = 1; actors[1].dx = -3; actors[1].wide = 300;
    actors[1].next = &actors[0]; actors[1].bag[1][2] = 7;
    score = -100000; ratio = 1.5; think = chase; think(); done = true;
    for (;;);
}
"""

LISTINGS = {
    "sizes are distances, within a bank": (
        "00:c000 wByte|00:c001 wWord|00:c003 wText|00:c006 wTextEnd|00:c006 wLast|02:d000 wFar"
        "|00:ff80 hOne|00:0150 Main",
        {"wByte": "u8", "wWord": "u16", "wText": "u8[3]", "wLast": "u8", "wFar": "u8", "hOne": "u8"},
    ),
    "no label reaches into the next memory": (
        "00:a000 sLast|00:c000 wLast|01:d000 wFar",
        {"sLast": "u8", "wLast": "u8", "wFar": "u8"},
    ),
    "work RAM linked as one piece, by GBDK": (
        "00:C000 s__DATA|00:1004 l__DATA|00:C000 __RAM|00:CFFE _across|00:D000 __RAMBANK|00:D002 _last",
        {"_across": "u8[4]", "_last": "u16"},
    ),
    "local labels": (
        "00:c000 wHero|00:c000 wHero.x|00:c001 wHero.hp|00:c003 wHero.end|00:c010 wBuf|00:c011 wBuf.mid|00:c012 wZ",
        {"wHero.x": "u8", "wHero.hp": "u16", "wBuf._head": "u8", "wBuf.mid": "u8", "wZ": "u8"},
    ),
    "members without their struct, and names that clash": (
        "00:c000 a.b.x|00:c001 a.b_y|00:c002 p|00:c002 p_x|00:c003 p.x|00:c004 .odd",
        {"a.b.x": "u8", "a.b_y": "u8", "p.x": "u8", "p.x_": "u8", "_odd": "u8"},
    ),
    "rgbds-structs": (
        "00:c000 wHero|00:c000 wHero_X|00:c001 wHero_Pos|00:c001 wHero_Pos_Y|00:c002 wFoe0|00:c002 wFoe0_Hp"
        "|00:c003 wFoe0_Id|00:c005 wFoe1|00:c005 wFoe1_Hp|00:c006 wFoe1_Id|00:c008 wOther|00:c009 wHero_Lives",
        {"wHero.X": "u8", "wHero.Pos.Y": "u8", "wOther": "u8", "wHero_Lives": "u8"}
        | {f"wFoe[{n}].{name}": kind for n in (0, 1) for name, kind in (("Hp", "u8"), ("Id", "u16"))},
    ),
    "rgbds-structs with its constants exported": (
        "00:c000 wHero|00:c000 wHero_X|00:c001 wHero_Hp|00:c100 wOam|00:c1a0 hEnd|03 sizeof_wHero",
        {"wHero.X": "u8", "wHero.Hp": "u16", "wOam": "u8[160]", "hEnd": "u8"},
    ),
    "a stack with only its top labelled": (
        "00:c000 wLives|00:c080 wStackTop",
        {"wLives": "u8", "wStackTop": "u8"},
    ),
    "WLA-DX": (
        "[labels]|00:c000 g|00:c000 g.tears|00:c000 g.tears.x|00:c000 g.tears.1|00:c000 g.tears.1.x|00:c001 g.tears.2"
        "|00:c001 g.tears.2.x|00:c002 g.n|00:c010 last|00:c020 RAM_USAGE_SLOT_2_BANK_0_END"
        "|[definitions]|00000001 _sizeof_g.n|0000c123 BIG|[ramsections]|00:0000 c000 00000012 vars",
        {"g.tears[0].x": "u8", "g.tears[1].x": "u8", "g.n": "u8", "last": "u16"},
    ),
    "SDCC .noi": (
        "DEF l__DATA 0x3|DEF s__DATA 0xC000|DEF _lives 0xC000|DEF _score 0xC001|DEF b_far 0x2|LOAD a.ihx",
        {"_lives": "u8", "_score": "u16"},
    ),
}


@pytest.mark.parametrize("name", LISTINGS)
def test_symbols_alone_give_sizes_and_structs(name):
    listing, expected = LISTINGS[name]
    symbols = Symbols((("a.sym", listing.replace("|", "\n")),))
    table = field_table(symbols)
    assert {path: table[path].type_name for path in expected} == expected
    assert set(table.leaves) == {leaf for path in expected for leaf in table[path].leaves()}
    written = field_table(symbols, parse_layout(starter_layout(symbols)))
    assert list(map(repr, written.leaves)) == list(map(repr, table.leaves))


def test_a_member_is_still_found_by_its_label():
    table = field_table(Symbols((("a.sym", LISTINGS["rgbds-structs"][0].replace("|", "\n")),)))
    assert table["wFoe1_Id"] is table["wFoe1.Id"] is table["wFoe[1].Id"]


def test_the_map_of_the_same_build_gives_a_sections_last_label_its_size(tmp_path):
    source = 'Main: jr Main\nSECTION "a", WRAM0[$C000]\nwFirst: db\nSECTION "b", WRAM0[$C100]\nwLast: dw'
    rom = assemble(source, tmp_path, link=("-m", tmp_path / "test.map"))
    assert [root.type_name for root in GameBoy(rom).fields.roots] == ["u8", "u16"]
    assemble(source.replace("$C100", "$C002"), tmp_path)
    assert [root.type_name for root in GameBoy(rom).fields.roots] == ["u16", "u8"]


def test_the_stack_is_in_a_snapshot_only_when_chosen(tmp_path):
    gb = GameBoy(assemble('Main: jr Main\nSECTION "a", WRAM0\nwStack: dw\nwCardStack: db', tmp_path))
    assert list(gb.snapshot()) == ["wCardStack"] and list(gb.snapshot("wStack")) == ["wStack"]


def gbcore_layout(*arguments):
    command = [sys.executable, "-c", "from gbcore.cli import main; main()", "layout", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_sdcc_gives_c_types_and_the_command_writes_them_down(tmp_path):
    rom = compile_c(C_PROGRAM, tmp_path, "--debug")
    gb = GameBoy(rom)
    gb.tick(5)
    actor, structs = gb.structs.actors[1], gb.structs
    assert (actor.pos.y, actor.alive, actor.dx, actor.wide, actor.bag[1][2]) == (-5, True, -3, 300, 7)
    assert (structs.score, structs._score, structs.ratio, structs.done) == (-100000, -100000, 1.5, True)
    assert (str(actor.next), str(structs.think), structs.hidden) == ("actors[0]", "_chase", 1000)

    assert gbcore_layout(rom).returncode == 0
    described = GameBoy(rom)
    described.tick(5)
    assert described.fields.layout.source.endswith("game.layout.toml")
    assert str(described.snapshot()) == str(gb.snapshot())

    (tmp_path / "game.layout.toml").write_text("# mine")
    again = gbcore_layout(rom)
    assert again.returncode == 2 and "--force" in again.stderr
    assert (tmp_path / "game.layout.toml").read_text() == "# mine"


def test_sdcc_without_debugging_gives_labels_from_either_file(tmp_path):
    rom = compile_c(
        "unsigned char lives; unsigned score; void main(void) { lives = 3; score = 500; for (;;); }", tmp_path
    )
    for symbols in (None, rom.with_suffix(".map")):
        gb = GameBoy(rom, symbols=symbols)
        gb.tick(5)
        assert dict(gb.snapshot()) == {"_lives": 3, "_score": 500} and gb.structs.score == 500


def test_sdcc_flags_share_a_byte_and_no_name_depends_on_where_code_is(tmp_path):
    source = """
#include <stdbool.h>
struct { bool a : 1, b : 1; unsigned c : 3, : 1; bool d : 1, whole; unsigned : 0; bool e : 1; } flags;
union { unsigned word; signed char bytes[2]; } both;
const char *name;
unsigned char stack[2];
void other(void) { static char n; n = 1; { static char n; n = 2; } }
%s
void main(void) { flags.b = flags.d = flags.e = 1; both.word = 0xFE01; name = "Isaac"; other(); %s for (;;); }
"""
    snapshots = []
    for padding in (("", ""), ("void pad(void) {}", "pad();")):
        gb = GameBoy(compile_c(source % padding, tmp_path, "--debug"))
        gb.tick(5)
        snapshots.append(str(gb.snapshot()))
    assert snapshots[0] == snapshots[1]
    flags = {"a": False, "b": True, "c": 0, "d": True, "e": True, "whole": False}
    assert dict(gb.snapshot("flags")) == {f"flags.{name}": value for name, value in flags.items()}
    assert gb.structs.both.bytes == [1, -2] and "stack[1]" in gb.snapshot()
