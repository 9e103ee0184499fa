"""What an agent may do, sees and earns, and when its episode ends."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from gbcore.core import BUTTONS
from gbcore.core._core import pack_pictures
from gbcore.env.columns import Columns
from gbcore.errors import InvalidValueError
from gbcore.gameboy import GameBoy
from gbcore.output import HEIGHT, WIDTH
from gbcore.structs.field import Field

ACTIONS = ("", *BUTTONS)
"""By default an action holds no button, or one."""

Reward = Mapping[str, float] | Callable[[GameBoy], float]
End = Mapping[str, int | str | Collection[int | str]] | Callable[[GameBoy], bool]


class Outcome(NamedTuple):
    """How some machines stand, a row for each."""

    observations: NDArray[Any]
    scores: NDArray[np.float64]
    ended: NDArray[np.bool_]


class Task:
    """The rules of an environment, applied to a list of machines at once."""

    def __init__(
        self, gb: GameBoy, observation: str | Sequence[str], reward: Reward, end: End, actions: Sequence[str]
    ) -> None:
        def leaves(paths: Sequence[str]) -> list[Field]:
            if strays := [path for path in paths if not isinstance(path, str)]:
                raise InvalidValueError(f"Name a field by its path or its label, not by {strays[0]!r}.")
            return [leaf for path in paths for leaf in gb.fields[path].leaves()]

        if isinstance(actions, str) or not len(actions):
            raise InvalidValueError(f"Give the actions as a list, such as ['', 'left', 'left a'], not {actions!r}.")
        self._buttons = {number: _button_bits(action) for number, action in enumerate(actions)}
        self.pixels = isinstance(observation, str) and observation == "pixels"
        seen = [] if self.pixels else leaves([observation] if isinstance(observation, str) else observation)
        self.fields = tuple(leaf.path for leaf in seen)
        self._score = reward if callable(reward) else None
        self._is_over = end if callable(end) else None
        weights = {} if callable(reward) else reward
        endings = {} if callable(end) else end
        scored = [(leaf, weight) for path, weight in weights.items() for leaf in leaves([path])]
        final = [
            (leaf, leaf.decode(leaf.encode(value)))
            for path, values in endings.items()
            for leaf in leaves([path])
            for value in ([values] if isinstance(values, str) or not isinstance(values, Collection) else values)
        ]
        self._columns = Columns([*seen, *(leaf for leaf, _ in scored + final)])
        self._scored, self._final = slice(len(seen), len(seen) + len(scored)), slice(len(seen) + len(scored), None)
        self._weights = np.array([weight for _, weight in scored], float)
        self._final_values = np.array([value for _, value in final], float)

    def observation_space(self) -> spaces.Box:
        if self.pixels:
            return spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
        low, high = (bound[: len(self.fields)].astype(np.float32) for bound in (self._columns.low, self._columns.high))
        return spaces.Box(low, high)

    def buttons(self, actions: ArrayLike, count: int) -> list[int]:
        """The buttons that each of `count` actions holds."""
        numbers = np.asarray(actions).ravel().tolist()
        if len(numbers) != count:
            raise InvalidValueError(f"Give one action for each machine: {count}, not {len(numbers)}.")
        try:
            return [self._buttons[number] for number in numbers]
        except KeyError as error:
            raise InvalidValueError(
                f"There is no action {error}; they go from 0 to {len(self._buttons) - 1}."
            ) from None

    def judge(self, machines: Sequence[GameBoy]) -> Outcome:
        values = self._columns.read(machines)
        scores = np.array([self._score(gb) for gb in machines], float) if self._score else None
        ended = np.array([self._is_over(gb) for gb in machines], bool) if self._is_over else None
        return Outcome(
            pictures(machines) if self.pixels else values[:, : len(self.fields)].astype(np.float32),
            values[:, self._scored] @ self._weights if scores is None else scores,
            (values[:, self._final] == self._final_values).any(axis=1) if ended is None else ended,
        )


def pictures(machines: Sequence[GameBoy]) -> NDArray[np.uint8]:
    """(machines, 144, 160, 3): a copy of each one's picture in RGB."""
    return np.frombuffer(pack_pictures(machines), np.uint8).reshape(len(machines), HEIGHT, WIDTH, 3)


def _button_bits(action: str) -> int:
    if not isinstance(action, str):
        raise InvalidValueError(f"An action is a string of buttons, such as 'left a', not {action!r}.")
    names = set(action.lower().split())
    if unknown := names.difference(BUTTONS):
        raise InvalidValueError(f"The action {action!r} has no button {min(unknown)!r}; use {', '.join(BUTTONS)}.")
    return sum(1 << BUTTONS.index(name) for name in names)
