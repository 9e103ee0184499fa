"""What a test can ask of a whole replay, on a second and on ten minutes of Isaac; and the cost of guiding `explore`."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import isaac
from gbcore import GameBoy, Replay
from gbcore.explore import Explorer
from gbcore.testing import pictures
from gbcore.testing.coverage import CoverageLog
from tests.benchmarks.deep_faults import BUTTONS, FIELDS
from tests.benchmarks.harness import Row, race
from tests.isaac.record import WINNING_RUN

LENGTHS = {"a second": 60, "ten minutes": 36_000}
TESTS = {
    "Playing it in a test, with the default check": "gameboy.play(replay)",
    "gb.snapshots == wram, all fields": "assert gameboy.snapshots(replay) == wram",
    "The same, compact": "assert gameboy.snapshots(replay) == wram(compact=True)",
    "A budget on lag": "assert gameboy.timing(replay).lag_frames >= 0",
    "A budget on cycles": "assert gameboy.timing(replay).busiest_frame > 0",
    "gb.sounds == sound": "assert gameboy.sounds(replay) == sound",
}


def of_length(frames):
    whole = Replay.load(WINNING_RUN)
    return replace(whole, buttons=whole.buttons[:frames].ljust(frames, b"\0"))


def times_under_pytest(folder, frames):
    """The best time of each test's body, as pytest reports it, once its snapshots are recorded."""
    of_length(frames).save(folder / "run.replay")
    bodies = (f"def test_{n}(gameboy, wram, sound):\n    {body}\n" for n, body in enumerate(TESTS.values()))
    (folder / "test_run.py").write_text("replay = 'run.replay'\n" + "".join(bodies))
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-m", "pytest", "-psyrupy", "-pgbcore.testing.plugin", "--junitxml=times.xml"]
    command += ["-ojunit_duration_report=call", "-ogbcore_model=dmg", f"--gbcore-rom={isaac.ROM}"]
    times = []
    for options in (["--snapshot-update"], [], []):
        subprocess.run(command + options, cwd=folder, env=environment, check=True, capture_output=True)
        times.append([float(case.get("time")) for case in ElementTree.parse(folder / "times.xml").iter("testcase")])
    return [max(0.001, min(column)) for column in zip(*times[1:], strict=True)]


def replay_rows():
    for length, frames in LENGTHS.items():
        with tempfile.TemporaryDirectory() as folder:
            times = times_under_pytest(Path(folder), frames)
        for work, seconds in zip(TESTS, times, strict=True):
            limit = frames == 36_000 and "wram" in TESTS[work]
            yield Row(f"{work}, {length}", seconds, *(("the limit", 2, 1) if limit else ("real time", frames / 60)))


def report_rows():
    for length, frames in LENGTHS.items():
        gb, log = GameBoy(isaac.ROM, "dmg"), CoverageLog()
        gb.debug.start_profile()
        gb.play(of_length(frames))
        log.add(gb)
        yield Row(f"Coverage as lcov, {length}", *race(log.lcov, repeats=1), "a second", 1)
    stored = pictures.encode(GameBoy(isaac.ROM).screen)
    (seconds,) = race(lambda: pictures.compare(gb.screen, stored, "").files[0][2]())
    yield Row("A failed picture, drawn side by side", seconds, "a second", 1)


def explore_rows():
    gb = isaac.new_game(1)
    for runs in (2, 40):
        ways = {"by code": ({}, False), "by code and fields": ({"fields": FIELDS}, False), "--slowest": ({}, True)}
        searches = [
            partial(Explorer(gb, buttons=BUTTONS, **options).search, range(runs), slowest=slowest, workers=1)
            for options, slowest in [({"blind": True}, False), *ways.values()]
        ]
        blind, *guided = (seconds / runs / 3600 for seconds in race(*searches, repeats=2))
        for way, seconds in zip(ways, guided, strict=True):
            yield Row(f"A frame of explore {way}, {runs} runs", seconds, "--blind", blind)


def rows():
    yield from replay_rows()
    yield from report_rows()
    yield from explore_rows()
