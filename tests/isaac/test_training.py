"""`Isaac-v0`, the training example, and Isaac through the PyBoy interface."""

import io
import runpy
from pathlib import Path

import numpy as np
import pytest

import isaac
from gbcore import PyBoy
from isaac.wrapper import GameWrapperIsaac

gymnasium = pytest.importorskip("gymnasium", reason="needs Gymnasium")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from gbcore.env import GameBoyVectorEnv  # noqa: E402
from isaac.env import ACTIONS  # noqa: E402


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["pixels", "structs"])
def test_the_checker(observation):
    check_env(gymnasium.make("Isaac-v0", observation=observation, render_mode="rgb_array").unwrapped)


def test_an_episode():
    env = gymnasium.make("Isaac-v0", observation="structs", run_seed=7)
    before = dict(zip(env.unwrapped.fields, env.reset()[0], strict=True))
    assert env.unwrapped.gb.snapshot() == isaac.new_game(7).snapshot()
    after = dict(zip(env.unwrapped.fields, env.step(ACTIONS.index("left"))[0], strict=True))
    assert after["global_.isaac.x"] < before["global_.isaac.x"]
    env.unwrapped.gb.structs.global_.isaac.hp = 0
    steps = [env.step(0) for _ in range(5)]
    assert steps[0][1] == -before["global_.isaac.hp"] / 2
    assert any(step[2] for step in steps)


def test_each_machine_of_the_vector_plays_its_own_run():
    env = gymnasium.make_vec("Isaac-v0", 3, observation=["game.seed"], max_episode_steps=2)
    assert isinstance(env, GameBoyVectorEnv)
    seeds = env.reset(seed=5)[0]
    assert (
        len(np.unique(seeds)) == 3 and seeds[1] == gymnasium.make("Isaac-v0", observation="game.seed").reset(seed=6)[0]
    )
    assert [env.step([0, 1, 2])[3].all() for _ in range(3)] == [False, True, False]


def test_the_example_learns():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "train_isaac.py"))
    env = gymnasium.make_vec("Isaac-v0", example["MACHINES"], observation=example["FIELDS"], max_episode_steps=80)
    rng = np.random.default_rng(0)
    table = example["train"](env, 400, rng)
    assert example["score"](env, table, 0.1, rng)[0] > example["score"](env, table, 1, rng)[0] + 0.3


def test_the_wrapper():
    pyboy = PyBoy(io.BytesIO(isaac.ROM.read_bytes()), window="null")
    wrapper = pyboy.game_wrapper
    assert isinstance(wrapper, GameWrapperIsaac), "its entry point is missing: install the package again"
    wrapper.start_game(seed=7)
    start = pyboy.game_area()
    assert (start.shape, wrapper.seed, wrapper.floor, wrapper.hp > 0, wrapper.game_over()) == (
        (18, 20),
        7,
        1,
        True,
        False,
    )
    pyboy.memory[0xC008] = 0
    pyboy.tick(20)
    assert wrapper.game_over()
    wrapper.reset_game()
    assert not wrapper.game_over() and np.array_equal(pyboy.game_area(), start)
