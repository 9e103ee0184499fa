"""A linked pair against the same two machines run apart."""

import tempfile
from functools import partial
from pathlib import Path

import isaac
from gbcore import GameBoy, Link
from tests.benchmarks.harness import Row, race
from tests.gameboy.test_link import DUEL
from tests.rgbds import assemble

FRAMES = 600


def frame_by_frame(*machines):
    for _ in range(FRAMES):
        for machine in machines:
            machine.tick()


def at_once(*machines):
    for machine in machines:
        machine.tick(FRAMES)


def pairs(folder):
    """Out of step, which is the slower case."""
    duel = assemble(DUEL, Path(folder))
    yield "Isaac, with a quiet cable", lambda: (isaac.new_game(seed=1), isaac.new_game(seed=2))
    yield "a byte each way in every frame", lambda: (GameBoy(duel), GameBoy(duel))


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for work, make in pairs(folder):
            for way in (frame_by_frame, at_once):
                joined, apart = make(), make()
                for first, second in (joined, apart):
                    second.run_dots(30_000)
                    first.button("start", 3 * ("byte" in work))
                ours, theirs = race(partial(way, Link(*joined)), partial(way, *apart))
                name = f"Link: {work}, {way.__name__.replace('_', ' ')}"
                yield Row(name, ours / FRAMES, "the two apart", theirs / FRAMES, 0.7)
