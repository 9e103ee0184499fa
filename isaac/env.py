"""Isaac for Gymnasium. Importing this module registers `Isaac-v0`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

import isaac
from gbcore import GameBoy
from gbcore.env import GameBoyEnv, GameBoyVectorEnv

ACTIONS = ("", "right", "down", "left", "up", "a", "right a", "down a", "left a", "up a", "b")
STRUCTS = ("global_", "minds", "hero", "room.enemies", "run.room", "game.scene", "game.floor")
REWARD = {
    "global_.isaac.hp": 0.5,
    "run.kills": 1,
    "run.rooms": 3,
    **{f"dungeon.map[{site}].flags.visited": 1 for site in range(64)},
    "game.floor": 50,  # more than the visits that the new floor's map forgets
}
END = {"game.scene": ("death", "victory")}


def _start_run(seed: int | None, gb: GameBoy, rng: np.random.Generator) -> None:
    isaac.start_run(gb, int(rng.integers(isaac.MAX_SEED + 1)) if seed is None else seed)


class IsaacEnv(GameBoyEnv):
    """A run of Isaac, with a new seed in each episode unless `run_seed` fixes one.

    `observation` is "pixels", "grey", "structs", or paths of fields. Other options are those of `GameBoyEnv`.
    """

    def __init__(
        self,
        observation: str | Sequence[str] = "pixels",
        model: str = "dmg",
        run_seed: int | None = None,
        **options: Any,
    ) -> None:
        start = partial(_start_run, None if run_seed is None else isaac.check_seed(run_seed))
        options = {"reward": REWARD, "end": END, "actions": ACTIONS, "start": start, **options}
        seen = STRUCTS if observation == "structs" else observation
        super().__init__(GameBoy(isaac.ROM, model), observation=seen, **options)


def make_vector(
    num_envs: int,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = "NextStep",
    **options: Any,
) -> GameBoyVectorEnv:
    """What `gymnasium.make_vec("Isaac-v0")` gives."""
    return GameBoyVectorEnv(IsaacEnv(**options), num_envs, max_episode_steps, autoreset_mode=autoreset_mode)


gymnasium.register(
    "Isaac-v0",
    entry_point="isaac.env:IsaacEnv",
    vector_entry_point="isaac.env:make_vector",
    max_episode_steps=27_000,  # half an hour
)
