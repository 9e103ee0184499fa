import copy
import gc
import pickle
from enum import IntEnum

import numpy
import pytest

from gbcore import Error, GameBoy
from gbcore.structs import field_of


def test_bit_fields_are_typed_and_leave_their_neighbours_alone(gb):
    hero = gb.structs.hero
    gb.memory["wHero.look"] = 0b0111_1100
    hero.speed.x, hero.speed.y, hero.look.hidden, hero.look.facing = -8, 7, True, "left"
    assert (gb.memory["wHero.speed"], gb.memory["wHero.look"]) == (0x87, 0b1111_1110)
    assert (hero.speed.x, hero.speed.y, int(hero.speed)) == (-8, 7, 0x87)
    assert hero.look.hidden is True and hero.items.lamp is False
    assert isinstance(hero.look.facing, IntEnum) and hero.look.facing.name == "left"


def test_wide_fields_keep_their_byte_order(gb):
    hero, start = gb.structs.hero, gb.symbol_lookup("wHero.items")[1]
    hero.items.lamp, hero.score, hero.drift = True, 0x010203, -2
    assert gb.memory[start : start + 7] == [2, 0, 1, 2, 3, 0xFE, 0xFF]
    assert (hero.score, hero.drift) == (0x010203, -2)


def test_the_compiled_reader_agrees_with_the_field_for_every_byte(gb):
    hero = gb.structs.hero
    for value in range(256):
        for offset in range(field_of(hero).size):
            gb.memory[field_of(hero).address + offset] = (value + 37 * offset) % 256
        for leaf in field_of(hero).leaves():
            got = eval(leaf.path, {"hero": hero})
            assert (got, type(got)) == (leaf.read(gb.memory), type(leaf.read(gb.memory)))


def test_an_unknown_enum_or_pointer_is_its_number(gb):
    gb.memory["hScene"] = 200
    gb.structs.kinds[1].think = 0x7F00
    assert gb.structs.scene == 200
    assert gb.structs.kinds[1].think == 0x7F00 and str(gb.structs.kinds[1].think) == "$7F00"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("hero.hp", 256),
        ("hero.hp", -1),
        ("hero.hp", 1.5),
        ("hero.hp", "six"),
        ("hero.speed.x", 8),
        ("hero.speed.x", -9),
        ("hero.ready", 2),
        ("hero.look.facing", "rigth"),
        ("hero", 3),
        ("hero", {"x": 9, "hp": 999}),
        ("room[0]", [1, 2, 3]),
        ("room[0]", [1, 2, 3, 256]),
        ("kinds[0].think", "Decoy"),
        ("kinds[0].think", "Nowhere"),
        ("foes[0].kind", "room"),
    ],
)
def test_a_value_that_does_not_fit_raises_and_writes_nothing(gb, path, value):
    before = gb.memory[0xC000:0xD000]
    with pytest.raises(Error, match=path.replace("[", r"\[")):
        gb.structs[path] = value
    assert gb.memory[0xC000:0xD000] == before


def test_a_misspelt_attribute_raises_with_the_nearest_name(gb):
    with pytest.raises(AttributeError, match="did you mean 'speed'"):
        gb.structs.hero.sped  # noqa: B018
    with pytest.raises(Error, match="did you mean 'hp'"):
        gb.structs.hero.hpp = 1
    with pytest.raises(AttributeError, match="did you mean 'hero'"):
        gb.structs.heor = 1
    with pytest.raises(AttributeError, match="is an array"):
        gb.structs.foes.hp = 1
    with pytest.raises(IndexError, match=r"\[0\] to \[2\]"):
        gb.structs.foes[3]


def test_arrays_are_sequences_and_whole_structs_can_be_set(gb):
    foes, room = gb.structs.foes, gb.structs.room
    foes[0] = {"x": 5, "hp": numpy.uint8(2)}
    foes[-1] = foes[numpy.int64(0)]
    room[1] = b"\1\2\3\4"
    room[1][1:3] = [8, 9]
    assert [foe.hp for foe in foes] == [2, 0, 2] and len(foes) == 3 and foes[2] == foes[0] != foes[1]
    assert room[1] == [1, 8, 9, 4] and room[1][-2:] == [9, 4] and bytes(room) == bytes([0, 0, 0, 0, 1, 8, 9, 4])
    assert dir(foes[0]) == ["hp", "kind", "target", "x", "y"]
    assert repr(foes[0]) == "foe(x=5, y=0, hp=2, kind=kinds[0], target=$0000)"


def test_pointers_are_numbers_that_print_as_labels(gb):
    foe = gb.structs.foes[0]
    foe.kind, foe.target = "kinds[1]", gb.structs.foes[2]
    assert (foe.kind, str(foe.kind)) == (3, "kinds[1]")
    assert foe.target == "foes[2]" and foe.target == gb.fields["foes[2]"].address
    assert str(gb.structs.kinds[0].think) == "Chase"  # and not Decoy, at the same address in another bank
    assert gb.fields.follow(gb.fields["foes[0].kind"], foe.kind) is gb.fields["kinds[1]"]


def test_banks_are_reached_whether_mapped_or_not(gb):
    gb.structs.far, gb.structs.best = 0x1234, 0x5678
    assert gb.memory[3, gb.symbol_lookup("far")[1]] == 0x34 and gb.memory[gb.symbol_lookup("far")[1]] != 0x34
    assert gb.cartridge_ram()[0x2000:0x2002] == b"\x78\x56"
    assert (gb.structs.far, gb.structs.best, gb.structs.sizes[1].height) == (0x1234, 0x5678, 24)


def test_a_bank_that_the_machine_lacks_reads_as_ff_and_refuses_writes(sample_rom):
    gb = GameBoy(sample_rom, model="dmg")
    assert gb.structs.far == gb.snapshot()["far"] == gb.fields["far"].read(gb.memory) == 0xFFFF
    with pytest.raises(Error, match="lacks"):
        gb.structs.far = 1


def test_views_stay_live_across_states_and_outlive_their_machine(sample_rom):
    gb = GameBoy(sample_rom)
    hero, state = gb.structs.hero, gb.state_bytes()
    gb.tick(5)
    assert hero.hp == 6
    gb.load_state(state)
    hero.x = 77
    del gb
    gc.collect()
    assert (hero.hp, hero.x) == (0, 77)


def test_machines_share_their_table_and_not_their_views(gb, sample_rom):
    gb.structs.hero.hp = 4
    for twin in (copy.deepcopy(gb), pickle.loads(pickle.dumps(gb))):
        assert twin.fields is gb.fields is GameBoy(sample_rom).fields
        twin.structs.hero.hp -= 1
        assert (twin.structs.hero.hp, gb.structs.hero.hp) == (3, 4)
    assert pickle.loads(pickle.dumps([gb.structs.scene, gb.structs.kinds[0].think])) == [0, "Chase"]


def test_overlays_follow_pointers_into_tables_in_rom(gb):
    table, structs = gb.fields, gb.structs
    structs.kinds[1].size, structs.hero.speed.x = 1, -3
    structs.foes[1] = {"x": 28, "y": 46, "hp": 1, "kind": "kinds[1]"}
    (box,) = table.boxes(gb.memory)
    assert (box.field.path, box.x, box.y, box.width, box.height, box.speed_x) == ("foes[1]", 20, 30, 16, 24, -3)
    assert [table.is_free(foe, gb.memory) for foe in table["foes"].children] == [True, False, True]
    assert table.grids(gb.memory) == []
    structs.scene, structs.room[1][2] = "play", 7
    (grid,) = table.grids(gb.memory)
    assert (grid.y, grid.cell_width, grid.cell_height, grid.rows) == (16, 16, 8, [[0, 0, 0, 0], [0, 0, 7, 0]])


def test_fields_are_found_by_path_label_and_place_and_parse_what_people_type(gb):
    table = gb.fields
    speed = table["hero.speed.x"]
    assert table["wHero.speed.x"] is speed and (speed.mask, speed.size, speed.bank) == (0xF0, 1, 0)
    assert [leaf.name for leaf in table.at(0, speed.address)] == ["x", "y"]
    assert table.describe(0, table["hero.score"].address + 1) == "hero.score+1"
    assert [table["hero.x"].parse(text) for text in ("$1f", "0x1F", "%11111", " 031 ")] == [31] * 4
    assert table["scene"].format(table["scene"].parse("2")) == "over" and table["hero.ready"].parse("TRUE") is True
    assert table["hero.hp"].description == "Health"
    with pytest.raises(Error, match=r"did you mean 'hero\.speed'"):
        table["hero.sped.x"]


def test_a_big_endian_pointer_is_read_written_and_followed(sample_rom, tmp_path):
    layout = tmp_path / "big.toml"
    layout.write_text(
        '[variables]\nnext = { type = "*u8", big_endian = true, at = "$C800" }\nhp = { type = "u8", at = "$C812" }'
    )
    gb = GameBoy(sample_rom, layout=layout)
    gb.structs.next = "hp"
    assert bytes(gb.memory[0xC800:0xC802]) == b"\xc8\x12" and gb.structs.next == 0xC812
    assert "next = hp\n" in str(gb.snapshot()) and gb.fields.follow(gb.fields["next"], 0xC812).path == "hp"
