"""Time per frame, one call a frame, against gambaterm and PyBoy.

GBCORE_BENCH_SEED repeats a draw of ROMs, and GBCORE_BENCH_PICTURES names a folder for the scenes that were timed.
"""

import functools
import itertools
import math
import multiprocessing
import os
import random
import shutil
import tempfile
import time
import warnings
from pathlib import Path
from statistics import geometric_mean

from PIL import Image

import isaac
from gbcore import Error, GameBoy
from gbcore.core import BUTTONS
from tests.benchmarks.harness import REPEATS, Row
from tests.benchmarks.players import Gambaterm, Ours, RealPyBoy, is_cgb
from tests.outside import ROMS
from tests.rgbds import assemble

LISTED = (
    "2048gb/2048.gb",
    "deadeus/deadeus.gb",
    "tobutobugirl/tobu.gb",
    "oh/oh.gb",
    "libbet/libbet.gb",
    "geometrix/geometrix.gbc",
    "demotronic/mb-dtrnc.gbc",
)
DRAWN = 20
PATIENCE = 60  # seconds for one ROM; PyBoy hangs on some
A, START = 0x10, 0x80
PLAYERS = {
    "ours": Ours,
    "gambaterm": Gambaterm,
    "PyBoy": RealPyBoy,
    "ours, bare": functools.partial(Ours, output=False),
    "PyBoy, bare": functools.partial(RealPyBoy, output=False),
}


def common_script():
    """Buttons for each frame: 1,500 to get past the menus, then 3,000 of play."""
    menus = [(START, A)[frame // 50 % 2] if frame >= 300 and frame % 50 < 5 else 0 for frame in range(1500)]
    chance = random.Random(1)
    directions = [1 << chance.randrange(4) for _ in range(150)]
    return menus, [directions[frame // 20] | (A if frame % 16 < 4 else 0) for frame in range(3000)]


def isaac_script():
    """Buttons that enter a seed and walk into a room with enemies, then those of the fight, for as long as it lasts."""

    def hold(name, frames):
        return [1 << BUTTONS.index(name)] * frames + [0] * 8

    def fight(door):
        taps = ["down", "a", *["right"] * 4, *["up"] * 7, "a", "a"]
        before = [0] * 60 + [held for name in taps for held in hold(name, 4)] + [0] * 90 + hold(door, 130)
        player = Ours(isaac.ROM)
        play(player, before)
        structs = player.gb.structs

        def goes_on(buttons):
            player.run(buttons, 1)
            return structs.game.scene.name == "play" and structs.room.enemies

        return before, list(itertools.takewhile(goes_on, [buttons | A for buttons in common_script()[1]]))

    return max(map(fight, ("right", "left", "up", "down")), key=lambda script: len(script[1]))


def play(player, buttons):
    """Seconds per frame."""
    runs = [(held, len(list(frames))) for held, frames in itertools.groupby(buttons)]
    start = time.perf_counter()
    for held, frames in runs:
        player.run(held, frames)
    return (time.perf_counter() - start) / len(buttons)


def measure(rom, script, players=PLAYERS):
    """The best seconds per frame of each player, taking turns."""
    warnings.simplefilter("ignore")
    best, pictures = dict.fromkeys(players, math.inf), {}
    for _, name in itertools.product(range(REPEATS), players):
        player = PLAYERS[name](rom)
        play(player, script[0])
        best[name] = min(best[name], play(player, script[1]))
        pictures[name] = player.picture()
    if folder := os.environ.get("GBCORE_BENCH_PICTURES"):
        scenes = Image.new("RGB", (480, 144))
        for place, picture in enumerate(pictures.values()):
            scenes.paste(picture, (160 * place, 0))
        scenes.save(Path(folder, f"{rom.stem}.png"))
    return best


def measure_apart(rom):
    """None if a peer refuses the ROM or hangs on it."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(measure, (rom, common_script())).get(PATIENCE)
        except Exception as error:
            print(f"{rom.name} is left out, as a peer cannot run it: {error!r}"[:120])
            return None


def compare(name, times, gambaterm=None, pyboy=None, bare=None):
    yield Row(name, times["ours"], "gambaterm", times["gambaterm"], gambaterm)
    yield Row(name, times["ours"], "PyBoy", times["PyBoy"], pyboy)
    yield Row(f"{name}, no picture or sound", times["ours, bare"], "PyBoy", times["PyBoy, bare"], bare)


def group(title, roms, count):
    results = []
    for rom in roms:
        if len(results) < count and (times := measure_apart(rom)):
            results.append(times)
            yield from compare(f"  {rom.name[:28]} ({'CGB' if is_cgb(rom) else 'DMG'})", times, gambaterm=1.2)
    means = {name: geometric_mean(times[name] for times in results) for name in PLAYERS}
    yield from compare(f"{title}, geometric mean", means, gambaterm=3, bare=5)


def supported(rom):
    try:
        GameBoy(rom.read_bytes())
    except Error:
        return False
    return True


def rows():
    yield from compare("Isaac in a fight", measure(isaac.ROM, isaac_script()), gambaterm=3, pyboy=5, bare=5)
    if shutil.which("rgbasm"):
        with tempfile.TemporaryDirectory() as folder:
            rom = assemble(Path(__file__).with_name("worst_case.asm").read_text(), folder)
            yield from compare("Our worst case", measure(rom, ([0] * 60, [0] * 600)))

    entries = ROMS / "database" / "entries"
    if not entries.is_dir():
        print("The homebrew ROMs are left out: `make roms` downloads them.")
        return
    listed = [entries / name for name in LISTED]
    yield from group("Seven listed ROMs", listed, len(listed))

    seed = int(os.environ.get("GBCORE_BENCH_SEED", random.randrange(100_000)))
    others = sorted({*entries.glob("*/*.gb"), *entries.glob("*/*.gbc")} - {*listed})
    random.Random(seed).shuffle(others)
    yield from group(f"{DRAWN} drawn ROMs (seed {seed})", filter(supported, others), DRAWN)
