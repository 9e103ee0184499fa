"""Each pair of items does what neither does alone."""

import pytest

from tests.isaac.arena import Arena, directions


def steam(game):
    enemy = game.dummy(7, 3)
    enemy.y += 13  # well off the line of fire
    game.play(1, "right a")
    game.play(25)
    return enemy.hp < 100


def frost(game):
    enemy = game.dummy(8, 0)
    enemy.speed.y = 4
    game.hit(enemy)
    start = enemy.y
    game.play(25)
    return enemy.y == start


def snowball(game):
    enemy = game.dummy(8, 3)
    game.play(1, "right a")
    game.play(14)
    big = game.tears[0].direction.upgraded
    game.play(14)
    assert enemy.hp == 100 - (6 if big else 3)
    return big


def yo_yo(game):
    game.stand(0, 3)
    game.play(1, "right a")
    game.play(24)
    return directions(game.tears) == [(-3, 0)]


def slick(game):
    game.play(1, "right a")
    return (0, 0) in directions(game.tears)


def downpour(game):
    game.call("HurtIsaac", d=1)
    game.play()
    return len(set(directions(game.tears))) == 8


def geyser(game):
    near = game.dummy(7, 1)
    game.hit(game.dummy(6, 1, hp=1))
    game.play(20)
    return near.hp < 100


def lodestone(game):
    game.paint("rock", 6, 3)
    game.spawn("coin", 8, 3)
    game.play(70)
    return game.run.coins == 1


@pytest.mark.parametrize(
    ("shows", "first", "second"),
    [
        (steam, "kettle", "mist"),
        (frost, "icicle", "mist"),
        (snowball, "icicle", "spyglass"),
        (yo_yo, "mainspring", "soap"),
        (slick, "skates", "tailpipe"),
        (downpour, "sprinkler", "umbrella"),
        (geyser, "boiler", "powder_keg"),
        (lodestone, "magnet", "salvage"),
    ],
)
def test_a_pair_is_named_and_does_what_neither_item_does(game, shows, first, second):
    for item in first, second:
        alone = Arena(start=game.gb)
        alone.give(item)
        assert not shows(alone)
    game.give(first)
    game.room.item = game.items[second]
    game.spawn("item", 4, 3)
    game.play(3)
    assert game.caption == f"A PAIR: {shows.__name__.upper().replace('_', '-')}"
    assert getattr(game.run.pairs, shows.__name__) and shows(game)
