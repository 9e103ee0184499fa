"""Working the game's screens with buttons, and reading what they show."""

import isaac
from gbcore import GameBoy
from tests.isaac.arena import Arena


def power_on(battery=None, **options):
    """A machine at the title screen, with these bytes in the cartridge's RAM."""
    gb = GameBoy(isaac.ROM, "dmg", **options)
    if battery is not None:
        gb.cartridge_ram()[:] = battery
    gb.tick(30)
    return gb


def tap(gb, buttons):
    for name in buttons.split():
        gb.button(name)
        gb.tick(14)


def wait_for(gb, scene):
    gb.run_until(lambda *_: gb.structs.game.scene.name == scene)


def tile_at(gb, row, column):
    return gb.memory[gb.symbol_lookup("vScreen")[1] + 32 * row + column]


def page(gb):
    """The lines of text on the screen, each with its runs of spaces made one."""
    rows = ([tile_at(gb, row, column) for column in range(20)] for row in range(18))
    lines = (" ".join("".join(chr(tile - 160) if tile >= 192 else " " for tile in row).split()) for row in rows)
    return [line for line in lines if line]


def end_run(gb, won=False):
    """End the run being played, and stop on its last screen."""
    if won:
        gb.structs.room.ending = 255
        gb.tick(30)
        tap(gb, "start")  # past the credits
    else:
        gb.structs.global_.isaac.hp = 0
    gb.tick(130)


def suspended(seed=7):
    """A machine at the title, whose save holds a run of that seed with 12 coins."""
    arena = Arena(seed)
    arena.run.coins = 12
    tap(arena.gb, "start select")
    arena.gb.tick(20)
    return arena.gb


def new_game_as(character, seed):
    """The first frame of a run with a character that has just been earned, and chosen on the title."""
    gb = power_on()
    if character != "isaac":
        setattr(gb.structs.records.characters, character, True)
    gb.structs.game.seed, gb.structs.game.seed_chosen = seed, True
    tap(gb, "right start")
    wait_for(gb, "play")
    return gb
