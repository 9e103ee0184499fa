"""The PyBoy interface against PyBoy, and many machines at once. Both sides run the same lines, in a fight of Isaac."""

import copy
import io
import os
import subprocess
import sys
import timeit
from functools import partial

import gbcore
import isaac
from tests.benchmarks.harness import Row, race
from tests.pyboy.test_wrappers import stand_in

PEER = "PyBoy 2.8.1"
STEPS = 10

# Resident memory of a process with 1,000 machines that have drawn and sounded, in MiB.
THOUSAND = """
import os, gbcore, isaac
machines = [gbcore.GameBoy(isaac.ROM) for _ in range(1000)]
gbcore.tick_all(machines, 30)
print(int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20)
"""
CALLS = (
    "p.memory[0xC008]",
    "p.memory[1, 0x4000]",
    "p.memory[0xC000:0xC100]",
    "p.memory[0xCF00] = 1",
    "p.register_file.A",
    "p.screen.ndarray",
    "p.button('a')",
    "p.button_press('a')",
)


def saved(pyboy):
    state = io.BytesIO()
    pyboy.save_state(state)
    return state.getvalue()


def reset(pyboy, state):
    pyboy.load_state(io.BytesIO(state))


def in_a_fight(pyboy):
    """Play seed 7 into its first fight, and return the state there."""
    fields = gbcore.GameBoy(isaac.ROM).fields
    seed, chosen, scene, enemies = (
        fields[path].address for path in ("game.seed", "game.seed_chosen", "game.scene", "room.enemies")
    )
    pyboy.tick(100)
    pyboy.memory[seed], pyboy.memory[seed + 1], pyboy.memory[chosen] = 7, 0, 1
    pyboy.button("start", 2)
    for _ in range(600):
        pyboy.button("right")
        pyboy.tick()
        if pyboy.memory[enemies] and fields["game.scene"].decode(pyboy.memory[scene]).name == "play":
            return saved(pyboy)
    raise AssertionError("seed 7 has no fight to the right of its start")


def best_of(work, pyboys, states):
    """The best time of each, from the same state every time."""
    times = []
    for _ in range(5):
        for pyboy, state in zip(pyboys, states, strict=True):
            reset(pyboy, state)
        times.append(race(*(partial(work, pyboy) for pyboy in pyboys), repeats=1))
    return [min(column) for column in zip(*times, strict=True)]


def train(pyboy):
    for step in range(STEPS):
        pyboy.button(("a", "up", "a", "down")[step % 4], 8)
        pyboy.tick(24)
        pyboy.screen.ndarray.copy()
        for address in range(0xC000, 0xC014):
            pyboy.memory[address]


def play(pyboy):
    pyboy.button("a", 240)
    for _ in range(240):
        pyboy.tick()


def interface_rows():
    from pyboy import PyBoy

    rom = isaac.ROM.read_bytes()
    pyboys = [kind(io.BytesIO(rom), window="null", cgb=False, log_level="ERROR") for kind in (gbcore.PyBoy, PyBoy)]
    states = [in_a_fight(pyboy) for pyboy in pyboys]
    ours, theirs = best_of(train, pyboys, states)
    yield Row("Training step: a button, 24 frames, a picture, 20 reads", ours / STEPS, PEER, theirs / STEPS, 5)
    ours, theirs = best_of(play, pyboys, states)
    yield Row("PyBoy.tick(), with picture and sound", ours / 240, PEER, theirs / 240, 5)

    resets = (partial(reset, pyboys[n], states[made_by]) for n, made_by in ((0, 0), (0, 1), (1, 1)))
    own, foreign, theirs = race(*resets, calls=10)
    yield Row("Reset from a state", own, PEER, theirs, 20)
    yield Row("Reset from a state that PyBoy saved", foreign, PEER, theirs, 20)

    for pyboy in pyboys:
        pyboy.game_area_dimensions(0, 0, 20, 18)
        pyboy.tick()
    for call in CALLS:
        timers = [partial(timeit.Timer(call, globals={"p": pyboy}).timeit, 5000) for pyboy in pyboys]
        ours, theirs = race(*timers, repeats=15)
        yield Row(call.replace("p.", "PyBoy."), ours / 5000, PEER, theirs / 5000, 1)
    ours, theirs = best_of(lambda p: [p.tick(1, False, False) and p.game_area() for _ in range(50)], pyboys, states)
    yield Row("A frame and PyBoy.game_area()", ours / 50, PEER, theirs / 50)


def wrapper_rows():
    from pyboy import PyBoy

    for title in ("TETRIS", "SUPER MARIOLAND", "POKEMON RED"):
        pyboys = [kind(io.BytesIO(stand_in(title)), window="null", log_level="ERROR") for kind in (gbcore.PyBoy, PyBoy)]
        for pyboy in pyboys:
            pyboy.tick(70)
            pyboy.memory[0xFE00:0xFE30] = list(range(40, 88))  # twelve sprites
        # Setting the mapping makes PyBoy forget the area that it keeps until the next frame.
        areas = (lambda p=p: p.game_area_mapping(p.game_wrapper.mapping_one_to_one) or p.game_area() for p in pyboys)
        ours, theirs = race(*areas, calls=50)
        yield Row(f"PyBoy.game_area() of {title}", ours, PEER, theirs, 1)


def many_rows():
    start = isaac.new_game(7)
    start.button("right", 110)
    start.tick(120)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for size, frames in ((2, 24), (8, 1), (64, 1), (64, 24)):
        machines = [copy.deepcopy(start) for _ in range(size)]

        def one_by_one(machines=machines, frames=frames):
            for gb in machines:
                gb.tick(frames)

        times = [], []
        for _ in range(30):
            for found, run in zip(times, (partial(gbcore.tick_all, machines, frames), one_by_one), strict=True):
                for gb in machines:
                    gb.copy_from(start)
                found += race(run, calls=48 // frames, repeats=1)
        yield Row(
            f"tick_all, {size} machines, count={frames}, {cores} cores", min(times[0]), "a loop", min(times[1]), 1.8
        )
    if sys.platform == "linux":
        used = subprocess.run([sys.executable, "-c", THOUSAND], capture_output=True, check=True).stdout
        yield Row("A process with 1,000 machines", float(used), "the limit", 500, 1, "MiB")


def rows():
    yield from interface_rows()
    yield from wrapper_rows()
    yield from many_rows()
