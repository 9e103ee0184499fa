"""Fields, snapshots, symbol files, and a snapshot test against the same test on PyBoy."""

import copy
import os
import random
import shutil
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from gbcore.files.symbols.table import Symbols
from tests.benchmarks import snapshot_tests
from tests.benchmarks.harness import REPEATS, Row, race
from tests.benchmarks.snapshot_tests import FRAMES, start_ours, start_pyboy

PEER = "PyBoy 2.8.1"


def statements(*texts, calls, **names):
    """The seconds that each statement takes."""
    return [each / calls for each in race(*(partial(timeit.Timer(t, globals=names).timeit, calls) for t in texts))]


def field_rows():
    gb, play = start_ours()
    byte, bits = statements("gb.memory[0xC008]", "gb.structs.global_.isaac_tears[3].direction.x", calls=500_000, gb=gb)
    yield Row("Reading a bit-field through gb.structs", bits, "gb.memory[a]", byte, 1 / 3)

    before = gb.snapshot()
    for frame in range(10):
        play(frame)
    (seconds,) = race(lambda: [twin.tick() for twin in [copy.deepcopy(gb)] for _ in range(FRAMES)])
    work = {
        f"gb.snapshot() of Isaac, {len(before)} fields": "gb.snapshot()",
        "Comparing two snapshots": "before == after",
        "Finding the fields in which two differ": "before.diff(after)",
    }
    costs = statements(*work.values(), calls=20_000, gb=gb, before=before, after=gb.snapshot())
    for name, cost in zip(work, costs, strict=True):
        yield Row(name, cost, "one frame", seconds / FRAMES, 1)


def time_in_memory(start):
    """The best time of a run that is compared, frame by frame, with the snapshots of a first run."""
    expected, best = None, float("inf")
    for _ in range(REPEATS):
        take, play = start()
        take, began = getattr(take, "snapshot", take), timeit.default_timer()
        taken = [(play(frame), take()) for frame in range(FRAMES)]
        if expected:
            assert taken == expected
            best = min(best, timeit.default_timer() - began)
        expected = taken
    return best


def time_under_pytest(folder):
    """The best time of each test's body, as pytest reports it, once its snapshots are recorded."""
    shutil.copy(snapshot_tests.__file__, folder / "test_fight.py")
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "pytest", "-psyrupy", "-pgbcore.testing.plugin", "--junitxml=times.xml"]
    times = []
    for options in (["--snapshot-update"], [], [], []):
        options = ["-ojunit_duration_report=call", *options]
        subprocess.run(command + options, cwd=folder, env=environment, check=True, capture_output=True)
        times.append([float(case.get("time")) for case in ElementTree.parse(folder / "times.xml").iter("testcase")])
    return [min(column) for column in zip(*times[1:], strict=True)]


def symbol_row():
    def load(text):
        Symbols((("many.sym", text),)).describe(1, 0x5000)

    pick = random.Random(0).randrange
    lines = [f"{pick(1, 512):02x}:{pick(0x4000, 0x8000):04x} Routine{n // 4}.part{n % 4}\n" for n in range(500_000)]
    few, many = race(partial(load, "".join(lines[:50_000])), partial(load, "".join(lines)), repeats=2)
    return Row("Loading and indexing 500,000 symbols", many, "10 x 50,000", 10 * few, 0.5)


def rows():
    yield from field_rows()
    yield Row(
        "600 frames, each snapshot compared in memory", time_in_memory(start_ours), PEER, time_in_memory(start_pyboy), 5
    )
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = time_under_pytest(Path(folder))
    yield Row("600 frames, each snapshot compared with its file by pytest", ours, PEER, theirs, 5)
    yield symbol_row()
