"""A step of the vector environment, against running its machines alone."""

import itertools

import numpy as np

import gbcore
from isaac.env import make_vector
from tests.benchmarks.harness import Row, race

OBSERVATIONS = {
    "pixels": {"observation": "pixels"},
    "grey": {"observation": "grey"},
    "grey at half the size": {"observation": "grey", "shrink": 2},
    "fields": {"observation": "structs"},
}


def compare(count, options):
    """The two play the same frames, with the same buttons."""
    vector, bare = (make_vector(count, end={}, **options) for _ in range(2))
    vector.reset(seed=0), bare.reset(seed=0)
    env, machines = bare.envs[0], bare.machines
    actions = np.random.default_rng(0).integers(env.action_space.n, size=(400, count))
    ours, theirs = itertools.cycle(actions), itertools.cycle([env.task.buttons(each, count) for each in actions])

    def tick():
        for gb, held in zip(machines, next(theirs), strict=True):
            gb.buttons = held
        gbcore.tick_all(machines, env.frames, env.draws, False)

    kept = [None]  # as a training loop keeps its last observation
    return race(lambda: kept.__setitem__(0, vector.step(next(ours))), tick, calls=20, repeats=20)


def rows():
    for count, (name, options) in itertools.product((64, 8), OBSERVATIONS.items()):
        step, alone = compare(count, options)
        yield Row(f"A step of {count} machines, {name}", step, "tick_all", alone, 1 / 1.15 if count == 64 else None)
