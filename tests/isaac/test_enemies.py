"""The rule of each enemy."""

import itertools

import pytest

from tests.isaac.arena import ENEMIES, Arena, directions


@pytest.fixture
def game(game):
    game.protect()
    return game


def speed(element):
    return element.speed.x, element.speed.y


def phases(values):
    """Each value with how many times in a row it comes, without the first and last runs, which may be cut short."""
    return [(value, len(list(run))) for value, run in itertools.groupby(values)][1:-1]


@pytest.mark.parametrize("kind", ENEMIES)
def test_an_enemy_sleeps_at_first_and_is_tougher_further_down(kind):
    first, last = Arena(), Arena().descend_to(6)
    early, late = first.spawn(kind, 1, 3), last.spawn(kind, 1, 3)
    assert late.hp == early.hp + 20
    assert (first.sheet(early).dmg, last.sheet(late).dmg) == (1, 2)
    first.play(35)
    assert speed(early) == (0, 0) and not first.shots


def test_a_bee_reaches_him_over_rocks(game):
    for row in range(7):
        game.paint("rock", 2, row)
    game.spawn("bee", 0, 3)
    game.until(lambda: game.isaac.hp < 200, frames=400)
    assert game.isaac.hp == 199


def test_a_spider_dashes_and_sits(game):
    spider = game.spawn("spider", 0, 0)
    game.sheet(spider).dmg = 0
    seen = phases(game.record(300, lambda: max(map(abs, speed(spider))) >= 4))
    assert {frames for dashing, frames in seen if dashing} == {22}
    assert min(frames for dashing, frames in seen if not dashing) >= 26


def test_a_drip_hops_straight_at_him(game):
    drip = game.spawn("drip", 0, 3)
    assert phases(game.record(100, lambda: speed(drip)))[:3] == [((4, 0), 12), ((0, 0), 18), ((4, 0), 12)]


def test_a_shambler_never_rests_and_finds_its_way_round_a_rock(game):
    game.paint("rock", 2, 3)
    shambler = game.spawn("shambler", 0, 3)
    game.play(36)
    assert (shambler.speed.x, shambler.speed.y) == (2, 0)
    game.until(lambda: game.isaac.hp < 200 or speed(shambler) == (0, 0))
    assert game.isaac.hp < 200


def test_a_bat_rebounds_on_the_diagonals(game):
    bat = game.spawn("bat", 1, 1)
    game.play(36)
    assert set(game.record(600, lambda: speed(bat))) == {(3, 3), (3, -3), (-3, 3), (-3, -3)}


@pytest.mark.parametrize(("cell", "aim"), [((0, 3), (3, 0)), ((7, 0), (-2, 2)), ((4, 6), (0, -3)), ((8, 5), (-3, -1))])
def test_a_spitter_gapes_then_fires_at_him(game, cell, aim):
    spitter = game.spawn("spitter", *cell)
    game.until(lambda: game.mind(spitter).pose.frame == 1)
    assert not game.shots
    assert directions(game.next_volley(24)) == [aim]
    assert speed(spitter) == (0, 0)


def test_a_slime_splits_into_two_drips(game):
    slime = game.spawn("slime", 1, 1)
    game.play(40)
    assert sorted(map(abs, speed(slime))) == [0, 1]
    game.hit(slime, 50)
    assert [game.mind(each).kind.name for each in game.alive()] == ["drip", "drip"]


def test_a_beetle_charges_only_when_he_is_in_line(game):
    beetle = game.spawn("beetle", 0, 0)
    for cell in (1, 0), (0, 1):
        game.paint("pit", *cell)
    assert not any(game.record(200, lambda: game.mind(beetle).pose.dashing))
    beetle.x, beetle.y = 18, 74
    game.until(lambda: game.mind(beetle).pose.dashing, frames=24)
    start = beetle.x
    game.stand(4, 6)
    game.play(10)
    assert beetle.x == start + 20
    game.until(lambda: not game.mind(beetle).pose.dashing)
    assert beetle.x >= 146


def test_a_hopper_moves_only_in_leaps(game):
    hopper = game.spawn("hopper", 0, 3)
    seen = game.record(100, lambda: (game.mind(hopper).height, hopper.speed.x))
    assert max(seen) == (13, 4) and seen[-20] == (0, 0)
    assert hopper.x == 18 + 32 or seen[-1][0]


def test_a_clam_can_be_hurt_only_while_it_is_open_to_fire(game):
    clam = game.spawn("clam", 0, 3)
    game.hit(clam)
    assert clam.hp == 8 and not game.tears
    assert directions(game.next_volley()) == [(3, -1), (3, 0), (3, 1)]
    game.hit(clam)
    assert clam.hp == 5
    game.until(lambda: game.mind(clam).pose.shielded, frames=60)


def test_a_wisp_fires_fades_and_gathers_away_from_him(game):
    wisp = game.spawn("wisp", 0, 3)
    assert directions(game.next_volley()) == [(3, 0)]
    game.until(lambda: game.mind(wisp).pose.away)
    game.hit(wisp)
    assert wisp.hp == 8
    before = wisp.x, wisp.y
    game.until(lambda: not game.mind(wisp).pose.away)
    assert (wisp.x, wisp.y) != before
    assert abs(wisp.x - 2 - game.isaac.x) + abs(wisp.y - 3 - game.isaac.y) >= 40


def test_a_hive_flees_and_breeds_until_the_room_is_crowded(game):
    hive = game.spawn("hive", 3, 3)
    game.play(40)
    assert hive.speed.x == -1
    game.play(1500)
    assert len(game.alive("bee")) == 4
