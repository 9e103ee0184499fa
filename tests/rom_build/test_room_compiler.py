"""Room designs compile to the bytes that the game reads, and a design that cannot be played is refused."""

import shutil
from itertools import product

import pytest

from rom_build.build import SOURCE
from rom_build.room_compiler import FIGHT_POOLS, compile_rooms, read_legend, read_pool
from rom_build.tools import BuildError

LEGEND = read_legend(SOURCE / "rooms" / "legend.txt")


def design(**rows):
    return "room Test\n" + "".join(rows.get(f"r{row}", ".........") + "\n" for row in range(7))


def read(tmp_path, text, pool="garden"):
    path = tmp_path / f"{pool}.txt"
    path.write_bytes(text.encode())
    return read_pool(path, LEGEND)


def mirrors(room):
    for columns, rows in product([range(9), range(8, -1, -1)], [range(7), range(6, -1, -1)]):
        yield str([(room.terrain[cell], room.things.get(cell)) for cell in product(columns, rows)])


def test_the_game_has_180_different_fights_that_use_every_enemy():
    rooms = [room for pool in FIGHT_POOLS for room in read_pool(SOURCE / "rooms" / f"{pool}.txt", LEGEND)]
    assert len({min(mirrors(room)) for room in rooms}) == len(rooms) >= 180
    assert len({room.name for room in rooms}) == len(rooms)
    assert {thing for room in rooms for thing in room.things.values()} == set(LEGEND.values())


def test_a_design_becomes_terrain_a_prize_cell_and_things(tmp_path):
    folder = shutil.copytree(SOURCE / "rooms", tmp_path / "rooms")
    (folder / "garden.txt").write_text(design(r0="o_^#.u...", r1=".b.......", r3="....#...."))
    terrain = [1, 2, 3, 4, 0, 5] + [0] * 25 + [4] + [0] * 31
    assert (
        f'.room0\n\tdb "Test             "\n\tdb {str(terrain)[1:-1]}\n\tdb 30, 1\n\tdb KIND_BEE, 10\n'
        in compile_rooms(folder)
    )


def test_marks_line_endings_spacing_and_comments_change_nothing(tmp_path):
    [clean] = read(tmp_path, design(r1=".b.o....."))
    [saved] = read(tmp_path, "\ufeff" + design(r1="\t. b . o . . . . .  ; a note\n").replace("\n", "\r\n"))
    assert saved == clean


def test_a_flyer_may_be_walled_in(tmp_path):
    assert read(tmp_path, design(r0="b_.......", r1="__......."))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "0 designs"),
        (".........", ":1: a design starts with"),
        (design(r2="........"), ":4: this row has 8 cells"),
        (design(r2="....?...."), r":4: '\?' is neither terrain"),
        (design() + ".........", "8 rows"),
        (design(), "no enemy"),
        (design().replace("Test", "A name that is too long"), "1 to 17"),
        (design().replace("Test", "Café"), "English letters"),
        (design(r0="b...o...."), "top door must be bare floor"),
        (design(r0="b........", r2="oooo^uooo"), "joins the top door to the bottom door"),
        (design(r0="so.......", r1="oo......."), "row 1, column 1: the SPIDER is walled in"),
        (design(r1="...b....."), "next to the top door"),
        (design(r2="..bbbbb..", r3="..bbb...."), "8 enemies and bait"),
        (design(r2="..bsdmv.."), "5 kinds of enemy"),
        (design(r2="..b$$$..."), "3 pieces of bait"),
    ],
)
def test_a_bad_fight_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(BuildError, match=f"garden.txt.*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(("row", "message"), [(".o.......", "must be floor"), ("..b......", "only terrain")])
def test_a_shop_leaves_room_for_its_wares(tmp_path, row, message):
    with pytest.raises(BuildError, match=message):
        read(tmp_path, design(r2=row), "shop")
