"""More things than the PPU can show: who takes turns, and what gives way."""

import pytest

from rom_build.build import SOURCE
from rom_build.room_compiler import FIGHT_POOLS, read_legend, read_pool
from tests.isaac.measure import flickers


def _shown(game):
    """The x of each object that the PPU draws on line 60."""
    oam = game.gb.memory[0xFE00:0xFEA0]
    return [x for y, x in zip(oam[::4], oam[1::4], strict=True) if y <= 76 < y + 16][:10]


def test_in_a_crowd_everything_takes_turns_but_isaac(game):
    game.isaac.x, game.isaac.range.value, game.isaac.recover = 144, 63, 255
    wanted = set()
    for index in range(10):
        enemy = game.dummy(0, 3)
        enemy.x = 22 + 12 * index
        game.sheet(enemy).size.hurt_by_tears = False
        wanted.add(enemy.x - 2)
        for ring, x in (game.global_.isaac_tears, 21 + 12 * index), (game.global_.ennemy_tears, 23 + 12 * index):
            ring[index].x, ring[index].y, ring[index].direction.alive = x, 74, True
            wanted.add(x)
    game.play(3)
    frames = game.record(30, lambda: _shown(game))
    assert all(shown[:2] == [144, 152] for shown in frames)
    for start in range(0, 30, 15):
        assert wanted <= {x for shown in frames[start : start + 15] for x in shown}


def _volley(game, places):
    for tear, x in zip(game.global_.isaac_tears, places, strict=False):
        tear.x, tear.y, tear.direction.alive = x, 72, True


def _line_up(game, *columns):
    for column in columns:
        game.sheet(game.dummy(column, 3)).size.hurt_by_tears = False


def test_tears_that_overlap_are_all_shown_while_there_is_room(game):
    _volley(game, [30, 35, 40, 60, 86])
    game.play(2)
    assert _shown(game) == [80, 88, 30, 35, 40, 60, 86]


def test_on_a_full_line_the_same_tear_stands_for_its_cluster_in_every_frame(game):
    _line_up(game, 6, 7, 8)
    _volley(game, [35, 30, 40, 60, 86])
    game.play(2)
    for shown, flickered in game.record(20, lambda: (_shown(game), flickers(game.gb))):
        assert sorted(shown)[:4] == [35, 60, 80, 88] and not flickered


@pytest.mark.parametrize(("columns", "objects"), [((), 4), ((5, 6, 7, 8), 10)])
def test_a_geyser_gives_way_on_a_full_line(game, columns, objects):
    game.give("boiler", "powder_keg")
    _line_up(game, *columns)
    victim = game.spawn("spitter", 1, 3)
    victim.hp = 1
    game.hit(victim)
    game.until(lambda: game.room.blast.timer == 3)  # by when the kill's own sparks have gone
    assert len(_shown(game)) == objects and not flickers(game.gb)


def test_a_row_of_drips_takes_an_object_each(game):
    for column in 0, 1, 2, 6, 7, 8:
        game.spawn("drip", column, 3)
    game.play(2)
    assert len(_shown(game)) == 8


@pytest.mark.parametrize("pool", FIGHT_POOLS)
def test_no_design_has_two_clams_in_a_row(pool):
    """They, their six shots and Isaac would be twelve objects on a line."""
    for room in read_pool(SOURCE / "rooms" / f"{pool}.txt", read_legend(SOURCE / "rooms" / "legend.txt")):
        rows = [row for (_, row), thing in room.things.items() if thing.kind == "CLAM"]
        assert len(rows) == len(set(rows)), room.name
