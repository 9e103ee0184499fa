"""Time per frame, one call a frame, against gambaterm, PyBoy and an earlier commit.

GBCORE_BENCH_SEED repeats a draw of ROMs, and GBCORE_BENCH_PICTURES names a folder for the scenes that were timed.
"""

import contextlib
import itertools
import os
import random
import shutil
import tempfile
from pathlib import Path
from statistics import geometric_mean

from PIL import Image

import isaac
from gbcore import Error, GameBoy
from gbcore.core import BUTTONS
from tests.benchmarks import earlier
from tests.benchmarks.harness import Row
from tests.benchmarks.players import Gambaterm, Ours, RealPyBoy, is_cgb, play, time_script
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
# Of the whole database, those on which we are least ahead of gambaterm while both show the game.
HARDEST = (
    "is-that-a-demo-in-your-pocket/pocket.gb",
    "stalker/stalker.gbc",
    "720-sprites/720spr.gb",
    "pocket-lissajous/pocket_lissajous.gb",
    "pocket-tangrams-vol-1/pocket-tangrams-vol-1.gb",
)
DRAWN = 20
ROUNDS = 3
PATIENCE = 20  # seconds for one round of one player; PyBoy hangs on some ROMs
A, START = 0x10, 0x80
OURS = "ours"

# The least ratio to each rival. "earlier" holds for the last release, and "bare" is PyBoy with no picture or sound.
ISAAC_TARGETS = {"gambaterm": 3, "PyBoy": 5, "bare": 5, "earlier": 1}
WORST_CASE_TARGETS = {"gambaterm": 2, "earlier": 1}
ROM_TARGETS = {"gambaterm": 3, "earlier": 1}
MEAN_TARGETS = {"gambaterm": 3, "bare": 5, "earlier": 1.3}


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
        player.gb = GameBoy(isaac.ROM)  # with its structs
        play(player, before)
        structs = player.gb.structs

        def goes_on(buttons):
            player.run(buttons, 1)
            return structs.game.scene.name == "play" and structs.room.enemies

        return before, list(itertools.takewhile(goes_on, [buttons | A for buttons in common_script()[1]]))

    return max(map(fight, ("right", "left", "up", "down")), key=lambda script: len(script[1]))


class PeerError(Exception):
    """A peer refuses a ROM, or hangs on it."""


class Race:
    """Each emulator has a process of its own, and they take turns."""

    def __init__(self, commit, peers):
        self.commit = commit
        self.kinds = {OURS: Ours} | ({commit: Ours} if commit else {})
        self.kinds |= {"gambaterm": Gambaterm, "PyBoy": RealPyBoy} if peers else {}
        self.workers = {name: earlier.worker(commit if name == commit else None) for name in self.kinds}
        self.entries = [
            (name, output) for output in (True, False) for name in self.kinds if output or name != "gambaterm"
        ]

    def close(self):
        for worker in self.workers.values():
            worker.terminate()

    def run(self, name, output, rom, script):
        try:
            return self.workers[name].apply_async(time_script, (self.kinds[name], output, rom, script)).get(PATIENCE)
        except Exception as error:
            if name == OURS:
                raise
            self.workers[name].terminate()
            self.workers[name] = earlier.worker(name if name == self.commit else None)
            raise PeerError(f"{name} cannot run it: {error!r}") from error

    def measure(self, rom, script):
        """Seconds per frame by emulator and output. Of each stretch of the script, the best round counts."""
        rounds, pictures = {entry: [] for entry in self.entries}, {}
        for _, entry in itertools.product(range(ROUNDS), self.entries):
            stretches, pictures[entry] = self.run(*entry, rom, script)
            rounds[entry].append(stretches)
        if folder := os.environ.get("GBCORE_BENCH_PICTURES"):
            scenes = Image.new("RGB", (160 * len(self.kinds), 144))
            for place, name in enumerate(self.kinds):
                scenes.paste(pictures[name, True], (160 * place, 0))
            scenes.save(Path(folder, f"{rom.stem}.png"))
        return {entry: sum(map(min, *times)) / len(script[1]) for entry, times in rounds.items()}

    def compare(self, work, times, targets):
        for (name, output), theirs in times.items():
            if name == self.commit:
                target = targets["earlier"] if name == earlier.LAST_RELEASE else None
            else:
                target = targets.get(name if output else "bare")
            if name != OURS:
                yield Row(work if output else f"{work}, no picture or sound", times[OURS, output], name, theirs, target)

    def group(self, title, roms, count):
        results = []
        for rom in roms:
            try:
                results.append(self.measure(rom, common_script()))
            except PeerError as error:
                print(f"{rom.name} is left out, as {error}"[:120])
                continue
            yield from self.compare(f"  {rom.name[:28]} ({'CGB' if is_cgb(rom) else 'DMG'})", results[-1], ROM_TARGETS)
            if len(results) == count:
                break
        means = {entry: geometric_mean(times[entry] for times in results) for entry in self.entries}
        yield from self.compare(f"{title}, geometric mean", means, MEAN_TARGETS)


def supported(rom):
    try:
        GameBoy(rom.read_bytes())
    except Error:
        return False
    return True


def rows(commit=None, quick=False):
    with contextlib.closing(Race(commit, peers=not quick)) as race:
        yield from race.compare("Isaac in a fight", race.measure(isaac.ROM, isaac_script()), ISAAC_TARGETS)
        if shutil.which("rgbasm"):
            with tempfile.TemporaryDirectory() as folder:
                rom = assemble(Path(__file__).with_name("worst_case.asm").read_text(), folder)
                yield from race.compare("Our worst case", race.measure(rom, ([0] * 60, [0] * 600)), WORST_CASE_TARGETS)
        yield from homebrew_rows(race)


def homebrew_rows(race):
    entries = ROMS / "database" / "entries"
    if not entries.is_dir():
        print("The homebrew ROMs are left out: `make roms` downloads them.")
        return
    listed = [entries / name for name in LISTED]
    yield from race.group("Seven listed ROMs", listed, len(listed))
    yield from race.group("Five hardest ROMs", [entries / name for name in HARDEST], len(HARDEST))

    seed = int(os.environ.get("GBCORE_BENCH_SEED", random.randrange(100_000)))
    others = sorted({*entries.glob("*/*.gb"), *entries.glob("*/*.gbc")} - {*listed})
    random.Random(seed).shuffle(others)
    yield from race.group(f"{DRAWN} drawn ROMs (seed {seed})", filter(supported, others), DRAWN)
