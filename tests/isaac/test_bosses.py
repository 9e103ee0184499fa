"""The seven bosses. `python -m tests.isaac.measure bosses` takes the same measures on larger samples."""

import itertools

import numpy
import pytest

from tests.isaac import measure
from tests.isaac.arena import BOSSES, ENEMIES, Arena

EACH = pytest.mark.parametrize("kind", BOSSES)
LATE = pytest.mark.parametrize("kind", [kind for kind, floor in BOSSES.items() if floor >= 3])


def meet(kind, act="first", **options):
    game = Arena(**options)
    boss = game.meet(kind)
    game.skip_to(act).protect()
    return game, boss, game.minds[0]


@LATE
def test_standing_still_and_holding_a_loses(kind):
    assert not any(measure.stand_still(kind, seed) for seed in range(4))


@LATE
@pytest.mark.parametrize("corner", list(itertools.product([13, 147], [18, 120])))
def test_no_corner_is_safe(kind, corner):
    game, _, _ = meet(kind)
    game.isaac.x, game.isaac.y = corner
    game.until(lambda: game.caption == "DODGE IT TO DAZE IT!", frames=700)
    assert game.isaac.hp < 200


def test_bosses_hit_harder_every_second_floor():
    costs = [game.sheet(game.meet(kind)).dmg for kind in BOSSES for game in [Arena()]]
    assert costs == [1, 1, 2, 2, 3, 3, 3]


@LATE
def test_a_blow_that_misses_opens_its_guard(kind):
    game, boss, mind = meet(kind)
    game.until(lambda: game.duel.marked)
    game.stand(8, 0)
    game.until(lambda: not mind.pose.away)
    full = boss.hp
    game.hit(boss)
    game.play(2)
    assert boss.hp == full and game.gb.memory[0x9C20] == 125, "the shield in the status bar"
    game.until(lambda: not mind.pose.shielded, frames=90)
    game.hit(boss)
    assert boss.hp == full - 3


@EACH
def test_the_best_build_sees_little_flicker_and_needs_half_a_minute_for_the_last(kind):
    frames, flicker = measure.best_build(kind, 1)
    assert flicker < 0.1 and (kind != "furnace" or frames > 30 * 60)


@EACH
def test_every_phase_can_be_dodged(kind):
    assert all(measure.can_dodge(kind, act, 900) for act in measure.acts(kind))


@EACH
def test_every_attack_can_be_seen_coming_and_overwrites_no_shot(kind):
    """A volley, a charge or a landing follows a third of a second of warning, or else its shots hang that long."""
    for act in measure.acts(kind):
        game, boss, mind = meet(kind, act)
        ring, origins, warned, was_harmless, fired = game.global_.ennemy_tears, game.structs.origins, [], False, 0
        for frame in range(900):
            game.isaac.recover = 9
            game.isaac.x, game.isaac.y = (20, 24) if frame // 45 % 2 else (140, 116)
            before = [(tear.direction.alive, tear.x, tear.y) for tear in ring]
            game.gb.tick(1, False, False)
            attacks = (was_harmless and not mind.pose.away) or mind.pose.dashing
            for (alive, x, y), tear, origin in zip(before, ring, origins, strict=True):
                assert not alive or max(abs(tear.x - x), abs(tear.y - y)) <= 3
                if tear.direction.alive and not alive:
                    fired += 1
                    attacks |= origin.fuse < 20
            assert not attacks or sum(warned[-60:]) >= 20, f"{act} phase, step {game.global_.states[0].value}"
            warned.append(bool(mind.pose.frame == 2 or game.duel.marked or mind.height))
            was_harmless = mind.pose.away
        assert fired and boss.hp


def test_a_volley_waits_for_the_shots_in_flight():
    game, _, _ = meet("furnace")
    for index, tear in enumerate(list(game.global_.ennemy_tears)[:9]):
        tear.x, tear.y, tear.direction.alive = 100 + index, 30, True
    game.play(120)
    assert [tear.x for tear in game.shots] == list(range(100, 109))
    game.shots[3].direction.alive = False
    assert len(game.next_volley(5)) == 2


@EACH
def test_it_makes_an_entrance_and_an_exit_in_which_nothing_hurts(kind):
    game = Arena()
    boss = game.meet(kind)
    for done in (lambda: game.duel.act.name == "first"), (lambda: not boss.hp):
        pictures, frames = set(), 0
        while not done():
            game.isaac.x, game.isaac.y, game.isaac.recover = boss.x, boss.y, 0
            game.play(4)
            pictures.add((game.duel.altitude, game.duel.show, boss.x, game.minds[0].pose.frame))
            frames += 4
            assert frames != 20 or kind.replace("_", " ").upper() in game.caption
        assert 100 < frames < 400 and len(pictures) > 8 and game.isaac.hp == 6
        boss.hp and game.skip_to("death")


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_boss_is_drawn_where_it_is_with_no_objects(model):
    game, boss, mind = meet("anvil", model=model)
    game.sheet(boss).function = game.gb.symbol_lookup("GrantNothing")[1]
    mind.pose.frame, game.duel.show, game.isaac.y, game.isaac.x = 0, 0, 120, 13
    for boss.x, boss.y in (40, 40), (77, 61), (119, 99):
        game.room.clock = 0
        game.play(3)
        picture = game.gb.screen.ndarray[8:120, 24:, :3]
        rows, columns = numpy.nonzero((picture != picture[0, -1]).any(axis=2))
        assert (rows.max() + 8, columns.max() + 24) == (boss.y - 16 + 33, boss.x - 8 + 40)
        assert game.gb.memory["hObjectsEnd"] == 8


def test_each_phase_has_a_bar_of_its_own():
    game, boss, _ = meet("gloop")

    def bar():
        game.play(20)
        return sum(tile - 104 for tile in game.gb.memory[0x9C21:0x9C31]), game.caption

    assert (boss.hp, bar()) == (48, (128, "X2"))
    game.hit(boss, 21)
    assert (boss.hp, bar()) == (27, (72, "X2"))
    game.minds[0].pose.away = False
    game.hit(boss, 255)
    assert (boss.hp, bar()) == (48, (128, "X1"))


def test_a_boss_takes_its_brood_along_and_leaves_a_heart_walls_and_a_trapdoor():
    game, boss, _ = meet("queen_bee", "second")
    game.until(lambda: game.alive("bee"))
    assert game.door("left") == game.door("right") == "fallen"
    game.isaac.hp = 3
    game.stand(0, 6)
    game.hit(boss, 255)
    assert not game.alive(*ENEMIES) and not game.shots
    game.play(1, "start")  # too late to suspend the run
    game.until(lambda: game.cell(4, 3) == "trapdoor")
    assert (game.run.max_hp, game.isaac.hp) == (8, 5) and "fallen" not in (game.door("left"), game.door("right"))
    game.stand(3, 3)
    game.until(lambda: game.scene == "dissolve", "right", 20)
    game.until(lambda: game.scene == "play")
    assert (game.game.floor, game.isaac.hp) == (3, 5)


def test_a_trapdoor_that_opens_under_him_waits():
    game, boss, _ = meet("gloop")
    boss.hp = 0
    game.stand(4, 3)
    game.play(30)
    assert (game.scene, game.cell(4, 3)) == ("play", "trapdoor")


def test_the_last_boss_ends_the_run():
    game, _, _ = meet("furnace", "death")
    game.until(lambda: game.scene == "victory", "start")
