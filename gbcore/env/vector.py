"""Many copies of an environment, stepped on all cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gbcore.env.single import GameBoyEnv, Group
from gbcore.errors import InvalidValueError
from gbcore.gameboy import GameBoy

_Array = NDArray[Any]
_SHARED = ("task", "score", "draws", "observation_space", "action_space")


class GameBoyVectorEnv(VectorEnv[_Array, _Array, _Array]):
    """`num_envs` twins of `env`, which are its `envs`. It behaves as Gymnasium's `SyncVectorEnv` does."""

    def __init__(
        self,
        env: GameBoyEnv,
        num_envs: int,
        max_episode_steps: int | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if any(getattr(type(env), name, None) is not getattr(GameBoyEnv, name) for name in ("step", "reset")):
            raise InvalidValueError(
                f"A vector environment would skip the step and reset of {type(env).__name__}; give it a plain"
                " GameBoyEnv, such as env.unwrapped, or use Gymnasium's SyncVectorEnv."
            )
        if num_envs < 1:
            raise InvalidValueError("A vector environment needs at least one machine.")
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(repr(mode.value) for mode in AutoresetMode)
            raise InvalidValueError(f"{autoreset_mode!r} is not an autoreset mode; use one of {modes}.") from None
        self.envs = [env.twin() for _ in range(num_envs)]
        self.num_envs, self.render_mode = num_envs, env.render_mode
        self.metadata = {**env.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = env.observation_space, env.action_space
        self.observation_space = batch_space(env.observation_space, num_envs)
        self.action_space = batch_space(env.action_space, num_envs)
        self._limit = max_episode_steps or np.iinfo(int).max
        self._steps = np.zeros(num_envs, int)
        self._over: list[int] = []  # the episodes that have ended, and have not been reset
        self._scores = np.zeros(num_envs)
        for row, twin in enumerate(self.envs):
            twin.score = self._scores[row : row + 1]
        self._regroup()

    def _regroup(self) -> None:
        """Take in what has changed in `envs`, so that a step need not look at each."""
        self._group, self._frames = Group(self.envs), [env.frames for env in self.envs]

    @property
    def machines(self) -> list[GameBoy]:
        return [env.gb for env in self.envs]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Array, dict[str, Any]]:
        """Start all episodes, or those of `options["reset_mask"]`. Machine `n` is seeded with `seed + n`."""
        if not isinstance(seed, Sequence | np.ndarray):
            seed = [None if seed is None else seed + n for n in range(self.num_envs)]
        seeds = [None if number is None else int(number) for number in self._each(seed, "seed")]
        mask = self._each((options or {}).get("reset_mask", [True] * self.num_envs), "flag of reset_mask")
        super().reset(seed=seeds[0])
        for row in np.flatnonzero(mask):
            self.envs[row].restart(seeds[row])
            self._steps[row] = 0
        self._over = [row for row in self._over if not mask[row]]
        self._regroup()
        observations, self._scores[:], _ = self._group.run([0] * self.num_envs)
        return observations, {}

    def step(self, actions: _Array) -> tuple[_Array, _Array, _Array, _Array, dict[str, Any]]:
        envs, over = self.envs, self._over
        if not envs[0].begun:
            raise ResetNeeded("Call reset before step.")
        if over and self.autoreset_mode is AutoresetMode.DISABLED:
            raise ResetNeeded(f"The episode of machine {over[0]} has ended; reset it with options['reset_mask'].")
        buttons, frames = envs[0].task.buttons(actions, self.num_envs), self._frames
        self._steps += 1
        if over:
            self._restart(over)
            frames = frames.copy()
            for row in over:
                frames[row], buttons[row] = 0, envs[row].gb.buttons
        observations, scores, terminated = self._group.run(frames, buttons)
        rewards, self._scores[:] = scores - self._scores, scores
        if over:  # an episode neither pays nor ends as it begins
            rewards[over], terminated[over] = 0, False
        truncated = self._steps >= self._limit
        self._over, infos = (terminated | truncated).nonzero()[0].tolist(), {}
        if self._over and self.autoreset_mode is AutoresetMode.SAME_STEP:
            infos = self._reset_at_once(observations, terminated | truncated)
        return observations, rewards, terminated, truncated, infos

    def _restart(self, rows: list[int]) -> None:
        for row in rows:
            self.envs[row].restart()
            self._steps[row] = 0

    def _reset_at_once(self, observations: _Array, ended: _Array) -> dict[str, Any]:
        """Replace the last observations of episodes with the first of the next, and give the infos that keep them."""
        over, self._over, final = self._over, [], np.full(self.num_envs, None, object)
        for row in over:
            final[row] = observations[row].copy()
        self._restart(over)
        observations[over], self._scores[over], _ = Group([self.envs[row] for row in over]).run([0] * len(over))
        return {"final_obs": final, "_final_obs": ended, "final_info": {}, "_final_info": ended.copy()}

    def render(self) -> Any:
        return self.call("render") if self.render_mode else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The result of a method of each of `envs`, or an attribute of each."""
        found = (getattr(env, name) for env in self.envs)
        results = tuple(each(*args, **kwargs) if callable(each) else each for each in found)
        self._regroup()
        return results

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute of each of `envs`. As in Gymnasium, a method is called."""
        return self.call(name)

    def set_attr(self, name: str, values: object) -> None:
        """Set an attribute of each of `envs`: to its item of a list or a tuple, or else to the one value."""
        if name in _SHARED:
            raise InvalidValueError(f"All the machines share their {name}; make a new vector environment to change it.")
        each = self._each(values, "value") if isinstance(values, list | tuple) else [values] * self.num_envs
        for env, value in zip(self.envs, each, strict=True):
            setattr(env, name, value)
        self._regroup()

    def _each(self, values: Any, what: str) -> Any:
        if len(values) != self.num_envs:
            raise InvalidValueError(f"Give one {what} for each machine: {self.num_envs}, not {len(values)}.")
        return values
