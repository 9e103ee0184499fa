"""Measures the busiest frame that the game can be driven to. Run as `python -m tests.isaac.budget [FRAMES]`."""

import random
import sys

from tests.isaac.arena import BOSSES, ENEMIES, Arena

FRAME_CYCLES = 70_224
CROWDS = [*([kind] for kind in ENEMIES), ENEMIES[:6], ENEMIES[6:], ["slime", "clam", "chest"]]
CROWDS += [[boss, *ENEMIES[:6]] for boss in BOSSES]
STAGES = "UpdateIsaac UpdateElements UpdateIsaacTears UpdateEnemyTears UpdateBlast UpdateRoom DrawObjects"
STAGES += " UpdateStatusBar BeginPass UpdateSound"


def copy_first_element(game):
    first = game.global_.elements[0]
    for element in game.global_.elements:
        if first.hp and not element.hp:
            element.x, element.y, element.sheet, element.hp = first.x, first.y, first.sheet, 200


def storm(crowd, frames, model="dmg", seed=0, written=False):
    """The profile of a fight on the last floor, with every item and random buttons.

    Before each frame, every free slot is given an enemy and every dead tear is revived, half of them on top of
    something. Pots grow back, and now and then a bomb goes off. If `written`, the enemies are copies of slot 0
    made from outside the game, and all sixteen items are granted afresh in every tenth frame.
    """
    dice = random.Random(seed)
    game = Arena(model=model)
    if crowd[0] in BOSSES:
        game.meet(crowd[0], floor=6)
        game.skip_to("second")
    else:
        game.descend_to(6).warp("fight").sweep()
    game.give(*(item.name for item in game.items if seed % 2 or item.name not in ("icicle", "mist", "propeller")))
    minions = [kind for kind in crowd if kind not in BOSSES]
    game.gb.debug.start_profile()
    for frame in range(frames):
        game.isaac.hp = game.isaac.bombs = game.run.keys = 10
        if crowd[0] in BOSSES:
            game.global_.elements[0].hp = 100
        if frame % 25 == 0:
            game.paint("pot", dice.randrange(1, 8), dice.choice([1, 5]))
        if frame % 40 == 0:
            game.global_.elements[9].hp = 0
            game.spawn("lit_bomb", dice.randrange(9), dice.randrange(7))
            game.global_.states[9].value = 80
        for pickup in game.alive("coin", "half_heart", "bomb"):
            pickup.hp = 0
        if written:
            copy_first_element(game)
            if frame % 10 == 0:
                game.run.granted, game.isaac.dmg = 0, 3
                game.gb.memory[0xC00A:0xC00C] = [255, 255]
        while game.spawn(dice.choice(minions), dice.randrange(9), dice.choice([0, 2, 3, 4, 6])):
            pass
        for tear in (*game.global_.isaac_tears, *game.global_.ennemy_tears):
            if not tear.direction.alive:
                near = dice.choice([game.isaac, *game.global_.elements])
                anywhere = dice.randrange(20, 150), dice.randrange(28, 125)
                tear.x, tear.y = dice.choice([(near.x, near.y), anywhere])
                tear.direction.x, tear.direction.y = dice.choice([(3, 0), (-3, 1), (0, 3), (-2, -2)])
                tear.direction.alive = True
        if frame % 8 == 0:
            held = dice.choice(["left", "right", "up", "down", "left up", "right down"])
        passes = game.game.frame
        game.play(1, f"a {held}")
        assert game.scene == "play" and game.gb.memory["hWaiting"] and game.game.frame == passes + 1, "a late frame"
        yield game.gb.debug.profile(frames=1)
        game.gb.debug.start_profile()


def report(frames, written):
    worst, cut_short = {}, 0
    for model in ("dmg", "cgb"):
        for seed, crowd in enumerate(CROWDS):
            for profile in storm(crowd, frames, model, seed, written):
                cut_short += "OutOfTime" in profile.routines
                found = {name: profile.routines[name].worst for name in STAGES.split() if name in profile.routines}
                for name, cycles in {**found, f"The whole frame, {model}": profile.frames[-1].busy}.items():
                    worst[name] = max(worst.get(name, 0), cycles)
    print(f"{2 * len(CROWDS) * frames:,} frames of enemies {'written from outside' if written else 'spawned'}.")
    print(f"Drawing was cut short in {cut_short:,}. The most cycles, of {FRAME_CYCLES:,}:")
    for name, cycles in worst.items():
        print(f"{cycles:8,}  {name}")


if __name__ == "__main__":
    for written in (False, True):
        report(int(sys.argv[1]) if len(sys.argv) > 1 else 500, written)
