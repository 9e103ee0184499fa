"""The random generator, and the floors that it makes."""

import pytest

from tests.isaac.arena import STEPS, Arena
from tests.isaac.measure import shared

SEEDS = [*range(500), *range(500, 65535, 131), 65533, 65534, 65535]
FIGHT, START, TREASURE, SHOP, SECRET, BOSS, TRIAL = range(1, 8)
OPENED = 0x10


@pytest.mark.parametrize("state", [1, 0xACE1, 0xFFFF])
def test_random_steps_a_16_bit_lfsr_eight_times(game, state):
    game.run.rng = state
    for _ in range(20):
        for _ in range(8):
            state = state >> 1 ^ 0xB400 * (state & 1)
        assert (game.gb.call("Random").a, game.run.rng) == (state & 0xFF, state)


def test_no_seed_leaves_the_register_at_zero(game):
    game.game.floor = game.game.seed = 0  # the one pair that scrambles to 0
    game.gb.call("SeedRandom")
    assert game.run.rng


def test_a_floor_depends_on_the_seed_and_not_on_the_play():
    plain, played, other = Arena(7), Arena(7), Arena(8)
    played.warp("fight").play(100, "a")
    floors = [_floor(each.descend_to(2)) for each in (plain, played, other)]
    assert floors[0] == floors[1] != floors[2]


def _floor(game):
    return game.gb.memory.read(game.gb.symbol_lookup("wDungeon")[1], 130 + 15 * 42)


def _reach(sites, places):
    """How many doors from the start each site is, walking only through those places."""
    depths = {site: 0 for site, place in sites.items() if place == START}
    queue = list(depths)
    for site in queue:
        for step in STEPS.values():
            if sites.get(site + step) in places and site + step not in depths:
                depths[site + step] = depths[site] + 1
                queue.append(site + step)
    return depths


@pytest.mark.parametrize("part", range(4))
def test_every_floor_of_a_thousand_seeds_can_be_finished(game, part):
    """That each design's doors and enemies can be reached on foot is checked as the designs are compiled."""
    assert len(set(SEEDS)) == 1000
    maps, runs = set(), []
    for seed in SEEDS[part::4]:
        game.game.seed = seed
        game.gb.call("NewRun")
        assert sorted(game.run.deck) == list(range(16))
        bosses = []
        runs.append([])
        for floor in range(1, 7):
            game.gb.call("NextFloor")
            flags = _floor(game)[:64]
            sites = {site: value & 7 for site, value in enumerate(flags) if value}
            where = f"seed {seed}, floor {floor}"
            others = [START, TREASURE, SHOP, SECRET, BOSS] + [TRIAL] * (1 < floor < 6)
            assert sorted(sites.values()) == [FIGHT] * (4 + floor) + others, where

            free = _reach(sites, (FIGHT, BOSS))
            assert len(free) == 6 + floor, f"{where}: a fight or the boss is cut off"
            assert len(_reach(sites, range(1, 8))) == len(sites), where
            for site, place in sites.items():
                if place in (TREASURE, SHOP, BOSS, TRIAL):
                    assert [sites[site + step] for step in STEPS.values() if site + step in sites] in ([1], [2]), where
            assert free[next(site for site in free if sites[site] == BOSS)] >= 2, where

            fights = [game.chamber(site) for site in free if sites[site] == FIGHT]
            prizes = [chamber.prize.name for chamber in fights]
            locks = sum(place in (TREASURE, SHOP) and not flags[site] & OPENED for site, place in sites.items())
            assert prizes.count("key") >= locks and "bomb" in prizes, f"{where}: too few keys or bombs as prizes"
            assert len({chamber.design for chamber in fights}) == len(fights), where
            runs[-1] += [((floor - 1) // 2, chamber.design) for chamber in fights]
            bosses.append(game.dungeon.boss.name)
            maps.add(flags)
        assert len(set(bosses[:4])) == 4 and bosses[4] in ("bellows", "anvil") and bosses[5] == "furnace"
    assert len(maps) > 1400, "of 1,500 floors, nearly all differ"
    assert all(len(set(designs)) == 45 for designs in runs) and shared(runs[:40]) < 0.35
