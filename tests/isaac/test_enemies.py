"""The rule of each enemy and boss."""

import itertools

import pytest

from tests.isaac.arena import BOSSES, ENEMIES, Arena


@pytest.fixture
def game(game):
    game.protect()
    return game


def speed(element):
    return element.speed.x, element.speed.y


def phases(values):
    """Each value with how many times in a row it comes, without the first and last runs, which may be cut short."""
    return [(value, len(list(run))) for value, run in itertools.groupby(values)][1:-1]


def directions(tears):
    return sorted((tear.direction.x, tear.direction.y) for tear in tears)


def next_volley(game, frames=600):
    """The enemy tears that are fired together next."""
    first = game.global_.ennemy_tear_pointer
    game.until(lambda: game.global_.ennemy_tear_pointer != first, frames=frames)
    count = (game.global_.ennemy_tear_pointer - first) % 10
    return [game.global_.ennemy_tears[(first + index) % 10] for index in range(count)]


@pytest.mark.parametrize("kind", ENEMIES)
def test_an_enemy_sleeps_at_first_and_is_tougher_further_down(kind):
    first, last = Arena(), Arena().descend_to(6)
    early, late = first.spawn(kind, 1, 3), last.spawn(kind, 1, 3)
    assert late.hp == early.hp + 9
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
    assert directions(next_volley(game, 24)) == [aim]
    assert speed(spitter) == (0, 0)


def test_a_slime_splits_into_two_drips(game):
    slime = game.spawn("slime", 1, 1)
    game.play(40)
    assert sorted(map(abs, speed(slime))) == [0, 1]
    game.hit(slime, 50)
    assert (slime.hp, len(game.alive("drip"))) == (0, 2)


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
    assert directions(next_volley(game)) == [(3, -1), (3, 0), (3, 1)]
    game.hit(clam)
    assert clam.hp == 5
    game.until(lambda: game.mind(clam).pose.shielded, frames=60)


def test_a_wisp_fires_fades_and_gathers_away_from_him(game):
    wisp = game.spawn("wisp", 0, 3)
    assert directions(next_volley(game)) == [(3, 0)]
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


def meet(boss, **options):
    game = Arena()
    element = game.meet(boss, **options)
    game.protect()
    return game, element, game.minds[0]


@pytest.mark.parametrize("kind", BOSSES)
def test_a_boss_shows_that_an_attack_is_coming(kind):
    game, _, mind = meet(kind)
    seen = game.record(900, lambda: (mind.pose.frame, game.global_.ennemy_tear_pointer))
    first_shot = next(frame for frame, (_, fired) in enumerate(seen) if fired)
    assert [pose for pose, _ in seen[:first_shot]].count(2) >= 30


@pytest.mark.parametrize("kind", BOSSES)
def test_a_boss_has_a_health_bar(kind):
    game, boss, _ = meet(kind)

    def pixels():
        game.play(3)
        return sum(tile - 104 for tile in game.gb.memory[0x9C22:0x9C32])

    assert (boss.hp, pixels()) == (80, 128)
    game.hit(boss, 35)
    assert (boss.hp, pixels()) == (45, 72)


@pytest.mark.parametrize(("hp", "shots"), [(80, 4), (39, 8)])
def test_gloop_leaps_out_of_reach_and_lands_in_a_ring_that_doubles_when_angry(hp, shots):
    game, boss, mind = meet("gloop")
    boss.hp = hp
    game.until(lambda: mind.height > 5)
    game.hit(boss)
    assert boss.hp == hp and boss.speed.x < 0
    assert len(set(directions(next_volley(game)))) == shots
    assert mind.height == 0
    assert [len(next_volley(game)) for _ in range(2)] == [shots, 3]


def test_the_queen_bee_fires_a_ring_and_a_fan_then_calls_bees():
    game, boss, _ = meet("queen_bee")
    game.play(40)
    assert abs(boss.speed.x) == abs(boss.speed.y) == 3
    assert len(set(directions(next_volley(game)))) == 8
    assert len(next_volley(game)) == 3
    game.until(lambda: game.alive("bee"))
    assert len(game.alive("bee")) == 2


def test_the_borer_charges_at_where_he_was_and_crashes():
    game, boss, mind = meet("borer")
    game.until(lambda: mind.pose.frame == 2)
    game.stand(8, 0)
    game.until(lambda: mind.pose.dashing)
    assert speed(boss) == (-5, 0)
    assert len(next_volley(game)) == 4
    assert boss.x < 20 and speed(boss) == (0, 0)


def test_the_weaver_spits_a_fan_then_hatches_spiders():
    game, _, _ = meet("weaver")
    assert len(next_volley(game)) == 3
    game.until(lambda: game.alive("spider"))
    assert len(game.alive("spider")) == 2


def test_the_furnace_sprays_a_spiral_then_fast_shots_then_frees_a_bat():
    game, _, _ = meet("furnace")
    spiral = [each for _ in range(12) for each in directions(next_volley(game))]
    assert len(set(spiral)) == 16
    assert all(next_volley(game)[0].direction.upgraded for _ in range(4))
    game.until(lambda: game.alive("bat"))


def test_the_furnace_can_be_hurt_only_while_it_stands():
    game, boss, mind = meet("furnace")
    boss.x += 30
    game.play(40)
    game.hit(boss)
    assert boss.hp == 80
    game.until(lambda: mind.pose.frame == 2)
    game.hit(boss)
    assert boss.hp == 77 and abs(boss.x - 76) <= 1


def test_a_boss_takes_its_brood_along_and_leaves_a_heart_and_a_trapdoor():
    game, boss, _ = meet("queen_bee")
    game.until(lambda: game.alive("bee"))
    game.isaac.hp = 3
    game.stand(0, 6)
    game.hit(boss, 255)
    game.play(2)
    assert not game.alive(*ENEMIES) and not game.shots
    assert (game.run.max_hp, game.isaac.hp, game.cell(4, 3)) == (8, 5, "trapdoor")
    game.stand(3, 3)
    game.until(lambda: game.scene == "dissolve", "right", 20)
    game.until(lambda: game.scene == "play")
    assert (game.game.floor, game.isaac.hp) == (2, 5)


def test_a_trapdoor_that_opens_under_him_waits():
    game, boss, _ = meet("gloop")
    boss.hp = 0
    game.stand(4, 3)
    game.play(30)
    assert (game.scene, game.cell(4, 3)) == ("play", "trapdoor")


def test_the_last_boss_has_two_lives_and_then_ends_the_run():
    game, boss, _ = meet("furnace", floor=6)
    assert boss.hp == 240
    game.protect()
    game.hit(boss, 255)
    assert boss.hp == 240 and game.room.relit
    game.until(lambda: any(shot.direction.upgraded for shot in game.shots))
    assert len(next_volley(game)) == 3
    game.hit(boss, 255)
    game.play(5)
    game.play(1, "start")  # too late to suspend the run
    game.until(lambda: game.scene == "victory", frames=160)
