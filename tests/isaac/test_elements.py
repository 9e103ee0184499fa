"""Sheets, whose bytes the game really runs on; pickups, chests and the shop."""

import pytest

from tests.isaac.arena import Arena


def test_a_room_loads_one_sheet_for_each_kind(game):
    first, second, other = game.spawn("bee", 0, 0), game.spawn("bee", 1, 0), game.spawn("clam", 2, 0)
    assert (first.sheet, second.sheet, other.sheet) == (0x9F, 0x9F, 0xA5)
    assert [element.state for element in (first, second, other)] == [0xC095, 0xC096, 0xC097]
    assert (str(game.sheet(first).function), first.hp) == ("BeeAi", game.sheet(first).hp)


def test_a_fight_runs_on_the_first_sheet(game):
    game.warp("fight")
    assert game.global_.elements[0].sheet == 0 and game.global_.sheets[0].size.hurts


def test_ai_is_called_through_sheet_function(game):
    enemy = game.dummy(0, 0)
    game.play(100)
    assert (enemy.speed.x, enemy.speed.y) == (0, 0)
    game.sheet(enemy).function = game.gb.symbol_lookup("BeeAi")[1]
    game.sheet(enemy).speed = 6
    game.play()
    assert max(enemy.speed.x, enemy.speed.y) >= 4


def test_touch_is_called_through_sheet_function(game):
    game.sheet(game.spawn("coin", 4, 3)).function = game.gb.symbol_lookup("TakeKey")[1]
    game.play()
    assert (game.run.coins, game.run.keys) == (0, 1)


def test_an_element_moves_in_quarter_pixels(game):
    enemy = game.dummy(2, 1)
    x, y = enemy.x, enemy.y
    enemy.speed.x, enemy.speed.y = 3, -1
    game.play(16)
    assert (enemy.x, enemy.y) == (x + 12, y - 4)


@pytest.mark.parametrize("cell", ["rock", "pit"])
def test_walkers_are_stopped_by_cells_and_flyers_only_by_walls(game, cell):
    game.paint(cell, 5, 1)
    walker, flyer = game.dummy(3, 1), game.dummy(3, 1)
    game.mind(flyer).traits.flies = True
    walker.speed.x = flyer.speed.x = 4
    game.play(100)
    assert (walker.x, flyer.x) == (96 - 12, 160 - 12)


@pytest.mark.parametrize("flag", [True, False])
class TestFlags:
    def test_hurts(self, game, flag):
        game.sheet(game.dummy(4, 3)).size.hurts = flag
        game.play()
        assert game.isaac.hp == 6 - flag

    def test_blocks(self, game, flag):
        size = game.sheet(game.dummy(6, 3)).size
        size.hurts, size.blocks = False, flag
        game.play(40, "right")
        assert game.isaac.x < 104 if flag else game.isaac.x > 120

    def test_reacts_to_touch(self, game, flag):
        sheet = game.sheet(game.spawn("coin", 8, 0))
        sheet.size.reacts_to_touch = flag
        game.play()
        assert game.run.coins == (not flag), "without the flag, its function runs every frame"

    def test_hurt_by_tears(self, game, flag):
        enemy = game.dummy(6, 1)
        game.sheet(enemy).size.hurt_by_tears = flag
        game.hit(enemy)
        assert enemy.hp == 100 - 3 * flag

    def test_hurt_by_bombs(self, game, flag):
        enemy = game.dummy(1, 1)
        game.sheet(enemy).size.hurt_by_bombs = flag
        game.spawn("lit_bomb", 1, 2)
        game.play(110)
        assert enemy.hp == 100 - 20 * flag


def test_size_index_chooses_the_hit_box(game):
    enemy = game.dummy(3, 3)
    game.play()
    assert game.isaac.hp == 6
    game.sheet(enemy).size.index = 3
    game.play()
    assert game.isaac.hp == 5


def test_an_enemy_tear_moves_in_half_pixels_unless_upgraded(game):
    slow, fast = game.global_.ennemy_tears[0], game.global_.ennemy_tears[1]
    for tear in slow, fast:
        tear.x, tear.y, tear.direction.x, tear.direction.y, tear.direction.alive = 30, 50, 3, -1, True
    fast.direction.upgraded = True
    game.play(10)
    assert (slow.x, slow.y, fast.x, fast.y) == (45, 45, 60, 40)


@pytest.mark.parametrize(("cell", "hp"), [("floor", 5), ("rock", 6)])
def test_an_enemy_tear_hurts_unless_a_rock_is_in_the_way(game, cell, hp):
    game.paint(cell, 2, 3)
    tear = game.global_.ennemy_tears[4]
    tear.x, tear.y, tear.direction.x, tear.direction.alive = 20, 76, 3, True
    game.play(50)
    assert (game.isaac.hp, tear.direction.alive) == (hp, False)


def test_the_enemy_tear_ring_wraps_at_ten(game):
    for count in range(1, 13):
        game.call("FireShot", a=0, b=30, c=40)
        assert game.global_.ennemy_tear_pointer == count % 10
        game.shots[0].direction.alive = False


def test_a_shot_takes_a_free_place_in_the_ring_and_else_waits(game):
    for index, tear in enumerate(game.global_.ennemy_tears):
        tear.x, tear.y, tear.direction.alive = 20 + index, 30, True
    game.spawn("spitter", 0, 6)
    game.play(200)
    assert [tear.x for tear in game.shots] == list(range(20, 30))
    game.global_.ennemy_tears[6].direction.alive = False
    game.play(5)
    assert [tear.y != 30 for tear in game.shots] == [index == 6 for index in range(10)]


def test_what_finds_no_slot_appears_when_one_is_free(game):
    slime = game.spawn("slime", 6, 1)
    while game.spawn("coin", 0, 6):
        pass
    game.hit(slime, 99)
    game.play(5)
    assert (len(game.alive("drip")), game.room.waiting) == (1, 1)
    game.alive("coin")[0].hp = 0
    game.play()
    assert (len(game.alive("drip")), game.room.waiting) == (2, 0)


def test_a_chest_in_a_full_room_loses_nothing(game):
    game.run.keys = 1
    game.spawn("chest", 4, 3)
    while game.spawn("key", 0, 6):
        pass
    game.play()
    game.stand(8, 0)
    for key in game.alive("key"):
        key.hp = 0
    game.play(5)
    assert len(game.alive()) == 4


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [("coin", "run.coins", 1), ("key", "run.keys", 1), ("bomb", "global_.isaac.bombs", 3)],
)
def test_a_pickup_counts(game, kind, field, value):
    pickup = game.spawn(kind, 5, 3)
    game.play(12, "right")
    assert (game.gb.snapshot()[field], pickup.hp) == (value, 0), field


@pytest.mark.parametrize(("kind", "before", "after"), [("heart", 1, 3), ("heart", 5, 6), ("half_heart", 1, 2)])
def test_a_heart_heals(game, kind, before, after):
    game.isaac.hp = before
    game.spawn(kind, 4, 3)
    game.play(3)
    assert game.isaac.hp == after


def test_a_heart_waits_until_it_is_needed(game):
    heart = game.spawn("heart", 4, 3)
    game.play(3)
    assert heart.hp and game.isaac.hp == 6


def test_a_chest_takes_a_key(game):
    game.spawn("chest", 4, 3)
    game.play(3)
    assert len(game.alive("chest")) == 1
    game.run.keys = 2
    game.play()
    assert (game.run.keys, game.alive("chest"), len(game.alive())) == (1, [], 4)


@pytest.mark.parametrize(("ware", "price"), [("ware_item", 9), ("ware_heart", 3), ("ware_bomb", 4), ("ware_key", 4)])
def test_the_shop_sells_for_the_price_on_the_tag(ware, price):
    game = Arena().warp("shop")
    game.play(20)
    (element,) = game.alive(ware)
    row, column = game.structs.background[7], (element.x - 8) // 16 * 2 - 1 + 2 * (element.x % 16 < 8)
    assert row[column] == 160 + ord(str(price))
    game.isaac.x, game.isaac.y, game.isaac.hp, game.run.coins = element.x - 3, element.y - 3, 1, price - 1
    before = game.gb.snapshot(["global_.isaac", "run.keys"])
    game.play(3)
    assert element.hp and game.run.coins == price - 1
    game.run.coins = price + 1
    game.play(3)
    assert (element.hp, game.run.coins) == (0, 1)
    assert before.diff(game.gb.snapshot(["global_.isaac", "run.keys"])) and row[column] < 12


def test_the_shop_sells_no_heart_to_the_healthy():
    game = Arena().warp("shop")
    game.run.coins = 5
    game.stand(1, 2)
    game.play(20)
    assert game.run.coins == 5
