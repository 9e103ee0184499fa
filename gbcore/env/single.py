"""The environment of one machine."""

import copy
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any, Self, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from numpy.typing import NDArray

from gbcore.env.observer import Outcome
from gbcore.env.task import ACTIONS, End, Reward, Task
from gbcore.errors import InvalidValueError
from gbcore.files.rom import RomSource
from gbcore.gameboy import GameBoy


class GameBoyEnv(gymnasium.Env[NDArray[Any], SupportsIndex]):
    """A game as a Gymnasium environment.

    - `game`: a ROM, or a `GameBoy` at the moment that every episode starts from. That machine is left as it is.
    - `observation`: "pixels" in RGB, "grey", or paths of fields. A struct or an array gives all its leaves.
    - `shrink`: 2, 4 or 8 makes the picture that many times smaller on each side.
    - `reward`: a weight for each field, whose change over a step is paid; or a function that gives a score.
    - `end`: for each field the value, or values, that end an episode; or a function that says whether it is over.
    - `actions`: for each action, the buttons that it holds, as in "left a".
    - `frames`: how many frames a step lasts.
    - `start`: `start(gb, rng)` is called on each reset, to set up the episode.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        game: RomSource | GameBoy,
        *,
        observation: str | Sequence[str] = "pixels",
        shrink: int = 1,
        reward: Reward | None = None,
        end: End | None = None,
        actions: Sequence[str] = ACTIONS,
        frames: int = 4,
        start: Callable[[GameBoy, np.random.Generator], object] | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not isinstance(frames, SupportsIndex) or frames < 1:
            raise InvalidValueError(f"A step lasts a whole number of frames, at least one, not {frames!r}.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InvalidValueError(f"{render_mode!r} is not a render mode; use 'rgb_array'.")
        self._origin = copy.deepcopy(game) if isinstance(game, GameBoy) else GameBoy(game)
        self.gb = copy.deepcopy(self._origin)
        """The machine, for its structs and its debugger."""
        self.task = Task(self.gb, observation, shrink, reward or {}, end or {}, actions)
        self.fields = self.task.fields
        """The path of each number of an observation."""
        self.observation_space = self.task.observation_space
        self.action_space = gymnasium.spaces.Discrete(len(actions))
        self.frames, self.render_mode = frames, render_mode
        self.metadata = {**self.metadata, "render_fps": 60 / frames}
        self.draws = self.task.pixels or render_mode is not None
        self.start = start
        self.score_of = reward if callable(reward) else None
        self.is_over = end if callable(end) else None
        self.score = np.zeros(1)
        """What this episode's rewards are the changes of."""
        self.begun = False

    def twin(self) -> Self:
        """An environment with the same rules, and a machine and a random generator of its own."""
        twin = copy.copy(self)
        twin.gb, twin.np_random, twin.score, twin.begun = copy.deepcopy(self.gb), np_random()[0], np.zeros(1), False
        for name, value in vars(self).items():
            if isinstance(value, MethodType) and value.__self__ is self:
                setattr(twin, name, MethodType(value.__func__, twin))
        return twin

    def restart(self, seed: int | None = None) -> None:
        """Put the machine at the start of an episode."""
        super().reset(seed=seed)
        self.gb.copy_from(self._origin)
        self.begun = True
        if self.start:
            self.start(self.gb, self.np_random)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        self.restart(seed)
        observations, self.score[:], _ = Group([self]).run([0])
        return observations[0], {}

    def step(self, action: SupportsIndex) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if not self.begun:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        buttons = self.task.buttons(action, 1)  # type: ignore[arg-type]
        observations, scores, ended = Group([self]).run([self.frames], buttons)
        reward, self.score[:] = scores.item() - self.score.item(), scores
        return observations[0], reward, ended.item(), False, {}

    def render(self) -> Any:
        return self.gb.screen.ndarray[..., :3].copy() if self.render_mode else None


class Group:
    """Twins that are run together, with their machines and rules as they were when it was made."""

    def __init__(self, envs: Sequence[GameBoyEnv]) -> None:
        self._observe, self._draws = envs[0].task.observer.observe, envs[0].draws
        self._machines = [env.gb for env in envs]
        self._with_functions = [(row, env) for row, env in enumerate(envs) if env.score_of or env.is_over]

    def run(self, frames: Sequence[int], buttons: Sequence[int] = ()) -> Outcome:
        outcome = self._observe(self._machines, frames, buttons, self._draws)
        for row, env in self._with_functions:
            if env.score_of:
                outcome.scores[row] = env.score_of(env.gb)
            if env.is_over:
                outcome.ended[row] = env.is_over(env.gb)
        return outcome
