"""States, copies, start-up, memory and replays."""

import copy
import io
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import isaac
from gbcore import GameBoy, Replay
from gbcore.explore import random_buttons
from tests.benchmarks.harness import Row, race

PEER = "PyBoy 2.8.1"
HOUR = 3600 * 60

# Resident memory for each of 200 more machines, which have drawn and sounded, less their cartridge RAM.
MEMORY = """
import os, sys
from gbcore import GameBoy

def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

def machine():
    gb = GameBoy(sys.argv[1], "cgb")
    gb.tick(10)
    return gb, gb.screen.ndarray.sum(), gb.sound.ndarray.sum(), gb.snapshot()

first, before = machine(), resident()
others = [machine() for _ in range(200)]
print(((resident() - before) / len(others) - first[0].rom.cartridge.ram_size) / 1024)
"""


def save_and_load(machine):
    stream = io.BytesIO()
    machine.save_state(stream)
    stream.seek(0)
    machine.load_state(stream)


def python(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return subprocess.run([sys.executable, *arguments, isaac.ROM], env=environment, check=True, capture_output=True)


def rows():
    from pyboy import PyBoy

    for model in ("dmg", "cgb"):
        gb = GameBoy(isaac.ROM, model)
        peer = PyBoy(str(isaac.ROM), window="null", cgb=model == "cgb", log_level="ERROR")
        for machine in (gb, peer):
            machine.tick(300)
        work = partial(save_and_load, gb), partial(copy.deepcopy, gb), partial(save_and_load, peer)
        saving, copying, theirs = race(*work, calls=10)
        peer.stop(save=False)
        yield Row(f"Save and load a state in memory, {model.upper()}", saving, PEER, theirs, 20)
        yield Row(f"copy.deepcopy, {model.upper()}, against save and load", copying, PEER, theirs, 20)

    peer_machine = "import sys, pyboy; pyboy.PyBoy(sys.argv[1], window='null')"
    starts = {
        "Import, and make a machine": (("-c", "import sys, gbcore; gbcore.GameBoy(sys.argv[1])"), peer_machine),
        "gbcore run, one frame": (("-m", "gbcore", "run", "--frames", "1"), peer_machine + ".tick()"),
    }
    for work, (arguments, script) in starts.items():
        ours, theirs = race(partial(python, *arguments), partial(python, "-c", script))
        yield Row(work, ours, PEER, theirs, 1)

    if sys.platform == "linux":
        yield Row("Memory for a machine", float(python("-c", MEMORY).stdout), "the limit", 400, 1, "KiB")

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{hours}.replay") for hours in (10, 1)]
        for path in paths:
            Replay(random_buttons(1, int(path.stem) * HOUR)).save(path)
        ten, one = race(*(partial(Replay.load, path) for path in paths))
        yield Row("Read a ten-hour replay", ten, "10 x one hour", 10 * one, 0.8)
