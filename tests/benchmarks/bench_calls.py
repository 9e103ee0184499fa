"""The small calls that scripts make many times a frame, against PyBoy's."""

import timeit
from functools import partial

import isaac
from tests.benchmarks.harness import Row, race
from tests.benchmarks.players import Ours, RealPyBoy

CALLS = ("gb.memory[0xC008]", "gb.memory[0xC000:0xC100]", "gb.button('a')", "gb.screen.ndarray")
COUNT = 5000


def rows():
    machines = [Ours(isaac.ROM).gb, RealPyBoy(isaac.ROM).gb]
    for call in CALLS:
        timers = [partial(timeit.Timer(call, globals={"gb": gb}).timeit, COUNT) for gb in machines]
        ours, theirs = race(*timers, repeats=15)
        yield Row(call, ours / COUNT, "PyBoy 2.8.1", theirs / COUNT, 1)
