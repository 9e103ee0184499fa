"""The rule of each item."""

import pytest

from tests.isaac.arena import Arena, directions


def reload_time(game):
    game.until(lambda: game.isaac.range.shot, "a")
    game.play(1, "a")
    return 1 + game.until(lambda: game.isaac.range.shot, "a")


@pytest.mark.parametrize("bit", range(16))
def test_a_pedestal_sets_its_items_bit_and_names_it(game, bit):
    game.room.item = bit
    game.spawn("item", 5, 3)
    game.play(15, "right")
    assert int.from_bytes(game.gb.memory.read(0xC00A, 2), "little") == 1 << bit, "isaac.upgrades"
    assert game.caption == game.items(bit).name.upper().replace("_", " ")
    assert not game.alive()


def test_mainspring(game):
    game.give("mainspring")
    assert reload_time(game) == 11


def test_kettle(game):
    game.give("kettle")
    game.play(10, "a")
    assert game.isaac.dmg == 5 and game.tears[0].direction.upgraded


def test_skates(game):
    game.give("skates")
    game.play(4, "right")
    assert game.isaac.speed.x == 7


def test_spyglass(game):
    game.give("spyglass")
    assert game.isaac.range.value == 48


def test_boiler(game):
    game.give("boiler")
    assert (game.run.max_hp, game.isaac.hp) == (10, 10)


@pytest.mark.parametrize(("side", "fan"), [("left", [(-3, -1), (-3, 0), (-3, 1)]), ("down", [(-1, 3), (0, 3), (1, 3)])])
def test_sprinkler(game, side, fan):
    game.give("sprinkler")
    game.play(1, f"{side} a")
    assert directions(game.tears) == fan
    assert reload_time(game) == 23


def test_icicle(game):
    game.give("icicle")
    first, second = game.dummy(6, 3), game.dummy(8, 3)
    game.mind(first).traits.heavy = True
    game.play(1, "right a")
    game.play(30)
    assert (first.hp, second.hp) == (97, 97)


@pytest.mark.parametrize("items", [(), ("magnet",), ("soap",)])
@pytest.mark.parametrize("slot", [0, 9])
def test_a_piercing_tear_hits_each_enemy_once(game, items, slot):
    """Though the enemy is large, is knocked along with it, or has the tear turn back on it."""
    for _ in range(slot):
        game.spawn("coin", 0, 0)
    game.give("icicle", *items)
    game.isaac.range.value = 63
    enemy = game.dummy(6, 3)
    game.sheet(enemy).size.index = 4
    game.play(1, "right a")
    game.play(64)
    assert enemy.hp == 97


def test_a_piercing_tear_hits_both_of_two_enemies_in_one_place(game):
    game.give("icicle")
    first, second = game.dummy(6, 3), game.dummy(6, 3)
    game.play(1, "right a")
    game.play(30)
    assert (first.hp, second.hp) == (97, 97)


def test_mist(game):
    game.give("mist")
    game.paint("rock", 5, 3)
    enemy = game.dummy(7, 3)
    game.play(1, "right a")
    game.play(20)
    assert enemy.hp == 97


@pytest.mark.parametrize(("items", "hp"), [((), 100), (("magnet",), 97)])
def test_magnet(game, items, hp):
    game.give(*items)
    enemy = game.dummy(7, 1)
    game.play(1, "right a")
    game.play(30)
    assert enemy.hp == hp


@pytest.mark.parametrize(("side", "back"), [("right", (-3, 0)), ("up", (0, 3))])
def test_soap(game, side, back):
    game.give("soap")
    game.paint("rock", 6, 3)
    game.play(1, f"{side} a")
    game.play(24)
    assert directions(game.tears) == [back]


def test_propeller(game):
    game.give("propeller")
    for column, cell in (5, "pit"), (6, "spikes"), (8, "rock"):
        game.paint(cell, column, 3)
    game.play(60, "right")
    assert (game.isaac.x, game.isaac.hp) == (131, 6)


def test_powder_keg(game):
    game.give("powder_keg")
    assert game.isaac.bombs == 7
    enemy = game.dummy(5, 3)
    game.play(110, "b")
    assert (game.isaac.hp, enemy.hp) == (6, 65)


def test_compass(game):
    def unseen():
        return [site for site in game.dungeon.map if site.flags.kind and not site.flags.seen]

    assert unseen()
    game.give("compass")
    assert not unseen()
    game.descend_to(2)
    assert not unseen()


def test_salvage(game):
    game.give("salvage")
    game.isaac.hp = 1
    for kills in range(1, 17):
        game.hit(game.dummy(1, 1, hp=1))
        game.play(3)
        assert game.isaac.hp == 1 + kills // 8


def test_umbrella(game):
    def hurt():
        game.isaac.recover = 0
        game.call("HurtIsaac", d=1)

    game.give("umbrella")
    hurt()
    assert game.isaac.hp == 6 and game.isaac.recover
    hurt()
    assert game.isaac.hp == 5
    game.warp("fight")
    hurt()
    assert game.isaac.hp == 5


def test_tailpipe(game):
    game.give("tailpipe")
    game.play(1, "up a")
    assert directions(game.tears) == [(0, -3), (0, 3)]


def test_items_stack(game):
    game.give("sprinkler", "tailpipe", "kettle", "mainspring")
    game.play(1, "right a")
    assert directions(game.tears) == [(-3, 0), (3, -1), (3, 0), (3, 1)]
    assert all(tear.direction.upgraded for tear in game.tears)
    assert reload_time(game) == 16


def test_a_floor_offers_no_item_that_is_held_and_none_twice():
    game = Arena()
    for floor in range(2, 6):
        game.give(game.run.other_item.name, game.chamber(game.sites("shop")[0]).item.name)
        game.descend_to(floor)
        offered = [game.chamber(game.sites(place)[0]).item for place in ("treasure", "shop", "trial")]
        names = {item.name for item in (*offered, game.run.other_item)}
        assert len(names) == 4 and not any(getattr(game.isaac.upgrades, name) for name in names)


def test_an_item_that_is_held_already_gives_a_heart(game):
    game.give(game.room.item.name)
    game.spawn("item", 4, 3)
    game.play()
    assert game.run.max_hp == 8
