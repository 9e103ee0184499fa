"""The figures of docs/game.md. Run as `python -m tests.isaac.measure runs|otto|wren|bosses|tunes`; --help says more."""

import argparse
import copy
import itertools
import random
from collections import Counter, defaultdict
from functools import partial
from statistics import mean

import numpy

import isaac
from gbcore.files.replay import BUTTON_BITS
from isaac.bot import Run
from rom_build.build import SOURCE
from rom_build.score import read_tune
from tests.isaac.arena import BOSSES, Arena
from tests.isaac.menus import new_game_as

FRAME_RATE = 59.7275
PATIENCE = 10 * 60 * 60
BEST_DMG = 10  # the kettle and all five deals
PADS = ["", "left", "right", "up", "down", "left up", "left down", "right up", "right down"]


def flickers(gb):
    """Whether the frame just drawn has more objects than the console shows, on one line or in all."""
    oam = gb.memory.read(0xFE00, 160)
    if not oam[40]:  # there are at most ten
        return False
    tops = numpy.frombuffer(oam, "u1")[::4]
    on_line = numpy.convolve(numpy.bincount(tops, minlength=160), numpy.ones(16, int))[16:144]
    return int(on_line.max()) > 10 or gb.memory["hObjectsEnd"] > 160


def equipped(boss, seed, share):
    """A fight with ten hearts, the most damage, and each item with that chance, from a random place."""
    dice, game = random.Random(seed), Arena(seed)
    game.give(*(item.name for item in game.items if dice.random() < share))
    game.meet(boss)
    game.isaac.hp = game.run.max_hp = 20
    game.isaac.dmg = BEST_DMG
    game.isaac.x, game.isaac.y = dice.randrange(13, 148), dice.randrange(18, 121)
    return game


def stand_still(boss, seed):
    """Whether holding A wins, facing the middle. Every other try has all the items."""
    game = equipped(boss, seed, 1 if seed % 2 else 0.5)
    x, y = game.position
    game.play(1, ("left" if x > 80 else "right") if abs(x - 80) > abs(y - 72) else ("up" if y > 72 else "down"))
    for _ in range(PATIENCE // 30):
        game.gb.buttons = BUTTON_BITS["a"]
        game.gb.tick(30, False, False)
        if game.duel.act.name == "death" or not game.isaac.hp:
            return bool(game.isaac.hp)
    raise AssertionError(f"{boss} neither won nor lost, with seed {seed}")


def best_build(boss, seed):
    """The frames that the boss lasts against the bot with every item, and the share of them that flicker."""
    game = equipped(boss, seed, 1)
    run, seen = Run(game.gb), []
    while game.duel.act.name != "death" and run.drive():
        game.isaac.hp = 20
        game.gb.tick(1, False, False)
        if game.duel.act.name != "entrance":
            seen.append(flickers(game.gb))
    return len(seen), mean(seen)


def can_dodge(boss, act, frames=1500, character="otto", hold=12):
    """Whether the slowest character, who never fires, has a way through so many frames of a phase unhurt.

    A search that changes the D-pad five times a second, and takes back at most a second and a half.
    """
    game = Arena()
    game.run.character = type(game.run.character)[character]
    game.meet(boss)
    game.skip_to(act)
    dice, gb, hp = random.Random(1), game.gb, game.isaac.hp
    pads = [sum(BUTTON_BITS[name] for name in pad.split()) for pad in PADS]
    path, furthest = [copy.deepcopy(gb)], 0
    for _ in range(100 * frames // hold):
        gb.buttons = dice.choice([gb.buttons, dice.choice(pads)])
        gb.tick(hold, False, False)
        for element in list(game.global_.elements)[1:]:
            element.hp = 0  # a player would shoot the brood
        if game.isaac.hp == hp:
            path.append(copy.deepcopy(gb))
            if (furthest := max(furthest, len(path))) * hold > frames:
                return True
        else:
            del path[max(1, furthest - 90 // hold, len(path) - dice.randrange(5)) :]
            gb.copy_from(path[-1])
    return False


def acts(boss):
    game = Arena()
    game.meet(boss)
    return ["first", "second", "third", "fourth"][: game.duel.lives]


def report_bosses(tries):
    print(f"{'Boss':10} {'Still: wins':>12} {'Best build: least s':>20} {'Most flicker':>13}  Phases dodged")
    for boss in BOSSES:
        wins = sum(stand_still(boss, seed) for seed in range(tries))
        frames, flicker = zip(*(best_build(boss, seed) for seed in range(max(1, tries // 4))), strict=True)
        dodged = [can_dodge(boss, act) for act in acts(boss)]
        figures = f"{f'{wins} of {tries}':>12} {min(frames) / FRAME_RATE:20.1f} {max(flicker):13.1%}"
        print(f"{boss:10} {figures}  {sum(dodged)} of {len(dodged)}", flush=True)


def watch(seed, character):
    """The bot's result, and for each fight by its name whether each frame flickered."""
    gb = isaac.new_game(seed) if character == "isaac" else new_game_as(character, seed)
    run, structs, fights = Run(gb), gb.structs, defaultdict(list)
    game, room, place = structs.game, structs.room, structs.run
    while run.drive():
        gb.tick(1, False, False)
        if room.enemies and game.scene.name == "play":
            if (game.floor, place.room) not in fights:
                name = structs.dungeon.boss.name if structs.duel.lives else bytes(structs.room_name).decode().strip()
                fights[game.floor, place.room].append(name)
            fights[game.floor, place.room].append(flickers(gb))
    return run.result, [(name, mean(seen)) for name, *seen in fights.values()]


def shared(runs):
    """The share of one run's designs that another has too, on average over every two."""
    return mean(len(set(one) & set(other)) / len(set(one)) for one, other in itertools.permutations(runs, 2))


def report_runs(count, character="isaac"):
    results, fights = zip(*(watch(seed, character) for seed in range(1, count + 1)), strict=True)
    print(dict(Counter(result.outcome for result in results)), "of", count)
    print("Deaths by floor:", sorted(Counter(each.floor for each in results if each.outcome == "died").items()))
    if len(won := [each.rooms for each in results if each.outcome == "won"]) > 1:
        print(f"Two winning runs share {shared(won):.1%} of their designs")
    flicker = list(itertools.chain(*fights))
    for boss in BOSSES:
        frames = [fight.frames for each in results for fight in each.bosses if fight.name == boss] or [0]
        worst = max((share for name, share in flicker if name == boss), default=0)
        print(f"{boss:10} {len(frames):3} fights of {mean(frames) / FRAME_RATE:4.0f} s; most flicker {worst:.1%}")
    others = sorted((share, name) for name, share in flicker if name not in BOSSES)
    print(f"Other fights: mean flicker {mean(share for share, _ in others):.1%}", end="; ")
    print(f"{sum(share >= 0.1 for share, _ in others)} of {len(others)} reach 10%; the most:", end=" ")
    print(", ".join(f"{name} {share:.0%}" for share, name in others[:-9:-1]))


def report_tunes(_):
    for path in sorted((SOURCE / "sound" / "tunes").glob("*.txt")):
        if (score := read_tune(path)).loop and score.frames:
            print(f"{path.stem:8} {score.frames / FRAME_RATE:.1f} s")


if __name__ == "__main__":
    reports = {"runs": (report_runs, 100), "bosses": (report_bosses, 40), "tunes": (report_tunes, 0)}
    reports |= {name: (partial(report_runs, character=name), 20) for name in ("otto", "wren")}
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=reports)
    parser.add_argument(
        "count", nargs="?", type=int, help="the bot's runs (100 as Isaac, else 20), or tries at each boss (40)"
    )
    arguments = parser.parse_args()
    report, default = reports[arguments.what]
    report(arguments.count or default)
