"""The environment of one machine."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gbcore.env.task import ACTIONS, End, Reward, Task, pictures
from gbcore.errors import InvalidValueError
from gbcore.files.rom import RomSource
from gbcore.gameboy import GameBoy


class GameBoyEnv(gymnasium.Env[NDArray[Any], SupportsIndex]):
    """A game as a Gymnasium environment.

    - `game`: a ROM, or a `GameBoy` at the moment that every episode starts from. That machine is left as it is.
    - `observation`: "pixels" for the picture in RGB, or paths of fields. A struct or an array gives all its leaves.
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
        self.task = Task(self.gb, observation, reward or {}, end or {}, actions)
        self.fields = self.task.fields
        """The path of each number of an observation."""
        self.observation_space = self.task.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(actions))
        self.frames, self.render_mode = frames, render_mode
        self.metadata = {**self.metadata, "render_fps": 60 / frames}
        self.draws = self.task.pixels or render_mode is not None
        self._start = start
        self._score: float | None = None

    def restart(self, gb: GameBoy, rng: np.random.Generator) -> None:
        """Put a machine at the start of an episode."""
        gb.copy_from(self._origin)
        if self._start:
            self._start(gb, rng)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        self.restart(self.gb, self.np_random)
        outcome = self.task.judge([self.gb])
        self._score = outcome.scores.item()
        return outcome.observations[0], {}

    def step(self, action: SupportsIndex) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        if self._score is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        [self.gb.buttons] = self.task.buttons(action, 1)  # type: ignore[arg-type]
        self.gb.tick(self.frames, self.draws, False)
        outcome = self.task.judge([self.gb])
        score = outcome.scores.item()
        reward, self._score = score - self._score, score
        return outcome.observations[0], reward, outcome.ended.item(), False, {}

    def render(self) -> Any:
        return pictures([self.gb])[0] if self.render_mode else None
