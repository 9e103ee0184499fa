"""Many copies of an environment, stepped on all cores by `tick_all`."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gbcore.env.single import GameBoyEnv
from gbcore.env.task import pictures
from gbcore.errors import InvalidValueError
from gbcore.parallel.threads import tick_all

_Array = NDArray[Any]


class GameBoyVectorEnv(VectorEnv[_Array, _Array, _Array]):
    """`num_envs` machines under the rules of `env`. One whose episode has ended is reset by the next step."""

    def __init__(self, env: GameBoyEnv, num_envs: int, max_episode_steps: int | None = None) -> None:
        if any(getattr(type(env), name, None) is not getattr(GameBoyEnv, name) for name in ("step", "reset")):
            raise InvalidValueError(
                f"A vector environment would skip the step and reset of {type(env).__name__}; give it a plain"
                " GameBoyEnv, such as env.unwrapped, or use Gymnasium's SyncVectorEnv."
            )
        if num_envs < 1:
            raise InvalidValueError("A vector environment needs at least one machine.")
        self.env, self.num_envs, self.render_mode = env, num_envs, env.render_mode
        self.metadata = {**env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = env.observation_space, env.action_space
        self.observation_space = batch_space(env.observation_space, num_envs)
        self.action_space = batch_space(env.action_space, num_envs)
        self.machines = [copy.deepcopy(env.gb) for _ in range(num_envs)]
        self._limit = max_episode_steps or np.inf
        self._generators = [np_random()[0] for _ in range(num_envs)]
        self._steps = np.zeros(num_envs, int)
        self._scores = np.zeros(num_envs)
        self._over = np.ones(num_envs, bool)
        self._begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Array, dict[str, Any]]:
        """Start all episodes, or those of `options["reset_mask"]`. Machine `n` is seeded with `seed + n`."""
        if not isinstance(seed, Sequence | np.ndarray):
            seed = [None if seed is None else seed + n for n in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InvalidValueError(f"Give one seed, or one for each machine: {self.num_envs}, not {len(seed)}.")
        seeds = [None if number is None else int(number) for number in seed]
        super().reset(seed=seeds[0])
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        for n, own_seed in enumerate(seeds):
            if chosen[n] and own_seed is not None:
                self._generators[n] = np_random(own_seed)[0]
        self._restart(chosen)
        observations, self._scores, _ = self.env.task.judge(self.machines)
        self._over &= ~chosen
        self._begun = True
        return observations, {}

    def _restart(self, chosen: _Array) -> None:
        for n in np.flatnonzero(chosen):
            self.env.restart(self.machines[n], self._generators[n])
            self._steps[n] = 0

    def step(self, actions: _Array) -> tuple[_Array, _Array, _Array, _Array, dict[str, Any]]:
        if not self._begun:
            raise ResetNeeded("Call reset before step.")
        env, playing = self.env, ~self._over
        buttons = env.task.buttons(actions, self.num_envs)
        running = []
        for gb, held, plays in zip(self.machines, buttons, playing.tolist(), strict=True):
            if plays:
                gb.buttons = held
                running.append(gb)
        tick_all(running, env.frames, env.draws, False)
        self._steps += 1
        self._restart(self._over)
        observations, scores, ended = env.task.judge(self.machines)
        rewards = np.where(playing, scores - self._scores, 0.0)
        terminated, truncated = ended & playing, self._steps >= self._limit
        self._scores, self._over = scores, terminated | truncated
        return observations, rewards, terminated, truncated, {}

    def render(self) -> Any:
        return tuple(pictures(self.machines)) if self.render_mode else None
