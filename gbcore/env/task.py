"""What an agent may do, sees and earns, and when its episode ends."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from gbcore.core import BUTTONS
from gbcore.env.observer import CHANNELS, Observer
from gbcore.errors import InvalidValueError
from gbcore.files.replay import BUTTON_BITS
from gbcore.gameboy import GameBoy
from gbcore.structs.field import Field

ACTIONS = ("", *BUTTONS)
"""By default an action holds no button, or one."""

Reward = Mapping[str, float] | Callable[[GameBoy], float]
End = Mapping[str, int | str | Collection[int | str]] | Callable[[GameBoy], bool]


class Task:
    """The rules of an environment, applied to a list of machines at once. Rules that are functions are left to it."""

    def __init__(
        self,
        gb: GameBoy,
        observation: str | Sequence[str],
        shrink: int,
        reward: Reward,
        end: End,
        actions: Sequence[str],
    ) -> None:
        def leaves(paths: Sequence[str]) -> list[Field]:
            if strays := [path for path in paths if not isinstance(path, str)]:
                raise InvalidValueError(f"Name a field by its path or its label, not by {strays[0]!r}.")
            return [leaf for path in paths for leaf in gb.fields[path].leaves()]

        if isinstance(actions, str) or not len(actions):
            raise InvalidValueError(f"Give the actions as a list, such as ['', 'left', 'left a'], not {actions!r}.")
        self._buttons = {number: _button_bits(action) for number, action in enumerate(actions)}
        channels = CHANNELS.get(observation, 0) if isinstance(observation, str) else 0
        if not channels and shrink != 1:
            raise InvalidValueError('Only a picture can shrink; observe "pixels" or "grey".')
        self.pixels = bool(channels)
        seen = [] if self.pixels else leaves([observation] if isinstance(observation, str) else observation)
        self.fields = tuple(leaf.path for leaf in seen)
        weights = {} if callable(reward) else reward
        endings = {} if callable(end) else end
        scored = [(leaf.path, float(weight)) for path, weight in weights.items() for leaf in leaves([path])]
        final = [
            (leaf.path, float(leaf.decode(leaf.encode(value))))
            for path, values in endings.items()
            for leaf in leaves([path])
            for value in ([values] if isinstance(values, str) or not isinstance(values, Collection) else values)
        ]
        self.observer = Observer(gb.fields, self.fields, scored, final, channels, shrink)
        self.observation_space: spaces.Space[Any]
        if self.pixels:
            self.observation_space = spaces.Box(0, 255, self.observer.shape, np.uint8)
        else:
            self.observation_space = spaces.Box(*np.array(list(map(_bounds, seen)), np.float32).reshape(-1, 2).T)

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


def _bounds(leaf: Field) -> tuple[float, float]:
    if getattr(leaf.type, "real", False):
        return -np.inf, np.inf
    low = -(1 << leaf.width - 1) if getattr(leaf.type, "signed", False) else 0
    return low, low + (1 << leaf.width) - 1


def _button_bits(action: str) -> int:
    if not isinstance(action, str):
        raise InvalidValueError(f"An action is a string of buttons, such as 'left a', not {action!r}.")
    names = set(action.lower().split())
    if unknown := names.difference(BUTTONS):
        raise InvalidValueError(f"The action {action!r} has no button {min(unknown)!r}; use {', '.join(BUTTONS)}.")
    return sum(BUTTON_BITS[name] for name in names)
