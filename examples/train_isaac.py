"""Teaches Isaac to fight through his first rooms, by Q-learning on a table, and compares him with random play."""

import argparse

import gymnasium
import numpy as np

from isaac.env import ACTIONS

MACHINES = 64
EPISODE = 450  # steps: half a minute of play
BINS = np.array([-48, -28, -14, -5, 6, 15, 29, 49])  # pixels to the target
STATES = (2, 4, len(BINS) + 1, len(BINS) + 1)  # in a fight or not, facing, and where the target is

SLOTS = range(10)
FIELDS = [
    *("global_.isaac.x", "global_.isaac.y", "hero.facing", "run.room", "run.kills"),
    *(f"global_.elements[{slot}].{name}" for name in ("x", "y", "hp") for slot in SLOTS),
    *(f"minds[{slot}].traits.enemy" for slot in SLOTS),
    *(f"dungeon.map[{site}].flags.{name}" for name in ("kind", "visited") for site in range(64)),
]
NEIGHBOURS = np.array([1, 8, -1, -8])
DOORS = np.array([[170, 72], [80, 144], [-10, 72], [80, 0]])
FIGHT, START = 1, 2


def look(observations):
    """Each machine's row of the table, and how much it has left to do in its room.

    The target is the nearest enemy, or else a door, to a new room if there is one.
    """
    place, (facing, room, _) = observations[:, :2], observations[:, 2:5].T.astype(int)
    x, y, hp, hostile = observations[:, 5:45].reshape(-1, 4, 10).swapaxes(0, 1)
    each = np.arange(len(observations))
    offsets = np.stack([x, y], axis=2) - place[:, None]
    alive = (hp > 0) & (hostile > 0)
    enemy = offsets[each, np.where(alive, np.abs(offsets).sum(axis=2), np.inf).argmin(axis=1)]
    kind, visited = (observations[each[:, None], first + (room[:, None] + NEIGHBOURS) % 64] for first in (45, 109))
    door = DOORS[(np.isin(kind, (FIGHT, START)) * (2 - visited)).argmax(axis=1)] - place
    fighting = alive.any(axis=1)
    target = np.digitize(np.where(fighting[:, None], enemy, door), BINS)
    left = np.where(fighting, (hp * alive).sum(axis=1) / 6, np.abs(door).sum(axis=1) / 50)
    return np.ravel_multi_index((fighting.astype(int), facing & 3, *target.T), STATES), left


def choose(table, states, chance, rng):
    """The best action, or by that chance a random one."""
    random = rng.integers(len(ACTIONS), size=len(states))
    return np.where(rng.random(len(states)) < chance, random, table[states].argmax(axis=1))


def train(env, steps, rng):
    table = np.zeros((np.prod(STATES), len(ACTIONS)))
    (states, left), restarting = look(env.reset(seed=0)[0]), np.zeros(MACHINES, bool)
    for step in range(steps):
        actions = choose(table, states, max(0.1, 1 - 2 * step / steps), rng)
        observations, rewards, terminated, truncated, _ = env.step(actions)
        following, now_left = look(observations)
        rewards += np.where(abs(left - now_left) < 0.6, left - now_left, 0)  # small gains, but not a change of target
        errors = rewards + 0.9 * ~terminated * table[following].max(axis=1) - table[states, actions]
        table[states, actions] += 0.05 * errors * ~restarting
        states, left, restarting = following, now_left, terminated | truncated
    return table


def score(env, table, chance, rng):
    """The mean return and kills of one episode on each machine, on seeds that training has not used."""
    observations, returns, kills = env.reset(seed=10_000)[0], np.zeros(MACHINES), np.zeros(MACHINES)
    playing = np.ones(MACHINES, bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = env.step(choose(table, look(observations)[0], chance, rng))
        returns += rewards * playing
        kills[playing] = observations[playing, 4]
        playing &= ~(terminated | truncated)
    return returns.mean(), kills.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000, help=f"steps of each of the {MACHINES} machines")
    env = gymnasium.make_vec("Isaac-v0", MACHINES, observation=FIELDS, max_episode_steps=EPISODE)
    rng = np.random.default_rng(0)
    table = train(env, parser.parse_args().steps, rng)
    for name, chance in (("random", 1), ("trained", 0.1)):
        print("{:8} return {:5.2f}, kills {:5.2f}".format(name, *score(env, table, chance, rng)))


if __name__ == "__main__":
    main()
