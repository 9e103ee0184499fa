"""The treasure room's two items, the deal and the trial."""

import pytest

from tests.isaac.arena import Arena


def held(game):
    return [item.name for item in game.items if getattr(game.isaac.upgrades, item.name)]


@pytest.mark.parametrize(("column", "field"), [(3, "item"), (5, "other")])
def test_a_treasure_room_names_two_items_and_gives_one(column, field):
    game = Arena().warp("treasure")
    game.play(2)
    game.leave(next(side for side in ("left", "right", "up", "down") if game.door(side) == "open"))
    game.warp("treasure").stand(column, 3)
    game.play(20)
    name = getattr(game.room, field).name
    assert game.caption == name.upper().replace("_", " ") and len(game.alive("item", "other_item")) == 2
    game.play(20, "up")
    assert held(game) == [name] and not game.alive()


def beaten():
    game = Arena()
    game.meet("gloop").hp = 0
    game.play(20)
    [deal] = game.alive("deal")
    assert deal.x > 100, "on the far side from him"
    game.isaac.x, game.isaac.y = deal.x - 2, deal.y - 18
    return game


def test_the_deal_trades_a_heart_for_damage():
    game = beaten()
    game.play(20, "down")
    assert (game.run.max_hp, game.isaac.hp, game.isaac.dmg, game.alive("deal")) == (6, 6, 4, [])


def test_the_deal_never_takes_the_last_heart():
    game = beaten()
    game.isaac.hp = game.run.max_hp = 2
    game.play(20, "down")
    assert (game.run.max_hp, game.isaac.dmg, game.caption) == (2, 3, "NO HEART TO SPARE")


def test_a_trial_is_open_to_enter_and_shut_until_it_is_won_for_an_item():
    game = Arena().descend_to(2)
    side = game.beside("trial")
    game.play(3)
    assert (game.door(side), game.caption) == ("open", "SWORDS: A HARD TRIAL")
    game.leave(side)
    game.play()
    assert game.room.enemies >= 5 and "open" not in map(game.door, ["left", "right", "up", "down"])
    game.empty()
    game.play(3)
    assert [game.mind(each).kind.name for each in game.alive()] == ["item"]
