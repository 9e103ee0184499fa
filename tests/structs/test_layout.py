import re
from pathlib import Path

import pytest

from gbcore import Error, GameBoy
from gbcore.files.symbols.table import load_symbols
from gbcore.structs import field_table, load_layout, parse_layout, rgbds_include
from tests.rgbds import assemble
from tests.structs.programs import SAMPLE_LAYOUT

TEAR = '[structs.tear]\nx = "u8"\n'
PINNED = '[variables]\nt = { type = "tear", at = 0xC000 }\n'


def test_a_file_as_windows_saves_it_reads_the_same(gb, sample_rom, tmp_path):
    text = SAMPLE_LAYOUT.read_text().replace('"$C800"', "0xC800").replace("0xC900", '"$c900"')
    (tmp_path / "other.toml").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    other = GameBoy(sample_rom, layout=tmp_path / "other.toml")
    assert [repr(leaf) for leaf in other.fields.leaves] == [repr(leaf) for leaf in gb.fields.leaves]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEAR + 'd.bits = { a = "5:3", b = "3:0" }', r"structs.tear.d: 'b' overlaps 'a' at bit 3"),
        (TEAR + 'a = { bits = "5:3" }\nb = { bits = "3:0", offset = 1 }', r"tear.b: 'b' overlaps 'a' at bit 3"),
        ('[variables]\nv = { type = "u8", at = "$D000", bank = 8 }', "variables.v: WRAM has no bank 8"),
        (TEAR + "d.bits = { a = 8 }", "'a' uses bit 8"),
        (TEAR + 'd.bits = { a = "5:3 singed" }', "did you mean 'signed'"),
        (TEAR + '[variables]\nt = "taer[3]"', "variables.t: unknown type 'taer'; did you mean 'tear'"),
        (TEAR + 'y = { tpye = "u8" }', "structs.tear.y: unknown key 'tpye'; did you mean 'type'"),
        (TEAR + '_fre = "x"', "did you mean '_free'"),
        ('[struct.tear]\nx = "u8"', "did you mean 'structs'"),
        (TEAR + 'y = "tear"', r"structs.tear.y: a struct contains itself \(tear -> tear\)"),
        (TEAR + 'y = "b[2]"\n[structs.b]\nt = "tear"', "tear -> b -> tear"),
        ('[constants]\na = "b"\nb = "a + 1"', "depends on itself"),
        ('[constants]\nn_tears = 2\n[variables]\nt = "u8[n_tear]"', "did you mean 'n_tears'"),
        ('[variables]\nt = { type = "u8[3]", at = "$DFFE" }', "variables.t: .* past the end of WRAM"),
        ('[variables]\nt = { type = "u8[128]", region = "hram" }', "past the end of HRAM"),
        ('[variables]\nhScene = "u8[200]"', "variables.hScene: .* past the end of HRAM"),
        ('[variables]\nwHeor = "u8"', "variables.wHeor: .* no label 'wHeor'; did you mean 'wHero'"),
        (TEAR + 'p = { type = "ptr", relative_to = "wKind" }\n' + PINNED, "structs.tear.p: .*did you mean 'wKinds'"),
        (TEAR + '_free = "xx == 0"\n' + PINNED, "structs.tear._free: .*did you mean 'x'"),
        (TEAR + "_free = \"__import__('os')\"", "is not an expression"),
        (TEAR + '[boxes.tear]\nx = "x"', "boxes.tear: 'y' is missing"),
        (TEAR + PINNED + '[grids.g]\ncells = "t"', "grids.g.cells: t is not a two-dimensional array"),
        (TEAR + '[variables]\nt = { type = "u8", label = "a\\nb: db 1" }', "is not a name"),
        ('[variables]\nt = { type = "u8", at = $C000 }', 'line 2.*"\\$C000"'),
        (TEAR + "".join(f'[structs.tear{"s" * n}]\nt = "tear{"s" * (n - 1)}"\n' for n in range(1, 40)), "32 deep"),
        (TEAR + 'y = "u8[2000][2000]"', "structs.tear: .*1,048,576 fields"),
        ("version = 2", "upgrade gbcore"),
    ],
)
def test_a_bad_layout_is_refused_with_its_field(sample_rom, tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(Error, match=rf"bad\.toml.*{cause}") as refusal:
        GameBoy(sample_rom, layout=tmp_path / "bad.toml")
    assert "\n" not in str(refusal.value)


def test_a_layout_with_no_variables_leaves_them_to_the_symbols(sample_rom, tmp_path):
    (tmp_path / "empty.toml").write_text("")
    assert "wHero.hp" in GameBoy(sample_rom, layout=tmp_path / "empty.toml").snapshot()


def test_the_assembler_and_the_inspector_agree_on_every_address(gb):
    for label, where in gb.symbols.labels.items():
        if where[1] >= 0xA000:
            assert (gb.fields[label].bank, gb.fields[label].address) == where


def test_the_include_has_offsets_sizes_masks_and_enums(tmp_path):
    (tmp_path / "layout.inc").write_text(rgbds_include(load_layout(SAMPLE_LAYOUT)))
    expected = {
        "ROOM_WIDTH": 4,
        "SCENE_OVER": 2,
        "SCENE_COUNT": 3,
        "SIZEOF_HERO": 12,
        "HERO_SCORE": 6,
        "HERO_SPEED_X_MASK": 0xF0,
        "HERO_SPEED_X_SHIFT": 4,
        "HERO_SPEED_X_WIDTH": 4,
        "HERO_LOOK_HIDDEN_BIT": 7,
        "HERO_ITEMS_LAMP_MASK": 2,
    }
    rom = assemble('INCLUDE "layout.inc"\n' * 2 + f"Main: db {', '.join(expected)}", tmp_path)
    assert list(rom.read_bytes()[0x150 : 0x150 + len(expected)]) == list(expected.values())


def test_a_description_stays_a_comment():
    layout = parse_layout('[constants]\na = { value = 1, doc = "one\\nFAIL\\u0000\\r two" }')
    assert "DEF a EQU 1 ; one FAIL two\n" in rgbds_include(layout)


def test_two_declarations_that_make_one_symbol_are_refused():
    with pytest.raises(Error, match=r"a\.b_c and a_b\.c both make A_B_C"):
        rgbds_include(parse_layout('[structs.a]\nb_c = "u8"\n[structs.a_b]\nc = "u8"'))


def test_the_manuals_layouts_assemble_and_load(tmp_path):
    page = Path(__file__).parents[2] / "docs" / "layout.md"
    blocks = re.findall(r"```toml\n(.*?)```", page.read_text(), re.DOTALL)
    assert len(blocks) >= 3
    for block in blocks:
        layout = parse_layout(block)
        (tmp_path / "layout.inc").write_text(rgbds_include(layout))
        loose = [f"reserve_{each.name}" for each in layout.variables if not each.region and each.address is None]
        source = ['INCLUDE "layout.inc"', "Main:", "SizeTable:", 'SECTION "Loose", WRAM0', *loose, "reserve_variables"]
        rom = assemble("\n".join(source), tmp_path)
        assert field_table(load_symbols(rom.with_suffix(".sym")), layout).leaves


def test_the_example_for_the_original_isaac_fills_its_struct():
    table = field_table(load_symbols(), load_layout(SAMPLE_LAYOUT.parents[2] / "examples" / "gboi-rocket.layout.toml"))
    assert (table["global_.isaac"].address, table["global_"].size) == (0xC2FE, 0x20F)
    assert table["global_.objects[0].function"].order == "big"
