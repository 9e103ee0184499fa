"""The keyboard and controllers, as one stream of presses and holds."""

import contextlib
from collections.abc import Mapping
from typing import NamedTuple

import pygame
from pygame._sdl2.controller import Controller

from gbcore.files.replay import BUTTON_BITS
from gbcore.ui.actions import SECOND

REPEAT_DELAY = 20
REPEAT_EVERY = 4
"""In passes of the loop."""

# In SDL's order.
_PAD_BUTTONS = ("a", "b", "x", "y", "back", "guide", "start", "ls", "rs", "lb", "rb", "up", "down", "left", "right")
_PAD_AXES = ("left x", "left y", "right x", "right y", "lt", "rt")
_PUSHED, _RELEASED = 16000, 10000  # two thresholds, so that a stick resting near one does not chatter
_TILT_STEPS = 8  # few, so that a stick at rest is level
_KEY_TILT = 0.5
_OPPOSITES = {"left": "right", "right": "left", "up": "down", "down": "up"}


class Press(NamedTuple):
    name: str
    """The key or controller input."""
    action: str | None
    repeat: bool = False
    """False as it goes down; true each time that holding it repeats it."""


class Debouncer:
    """Tells a press from a hold. A tap shorter than a pass still counts as held for that pass."""

    def __init__(self, bindings: Mapping[str, str]) -> None:
        self.bindings = bindings
        self._ages: dict[str, int] = {}  # what is down, oldest first
        self._tapped: list[str] = []
        self._spent: set[str] = set()

    def advance(self) -> list[Press]:
        """Begin a pass. Returns the holds that repeat in it."""
        self._tapped.clear()
        self._ages = {name: age + 1 for name, age in self._ages.items()}
        return [
            Press(name, self.bindings.get(name), repeat=True)
            for name, age in self._ages.items()
            if age >= REPEAT_DELAY and (age - REPEAT_DELAY) % REPEAT_EVERY == 0 and name not in self._spent
        ]

    def feed(self, name: str, down: bool) -> Press | None:
        """Take an input's new state. Returns a press unless it was down already."""
        if not down:
            self._ages.pop(name, None)
            self._spent.discard(name)
        elif name not in self._ages:
            self._ages[name] = 0
            self._tapped.append(name)
            return Press(name, self.bindings.get(name))
        return None

    def spend(self) -> None:
        """Ignore what is down until it is released, so that the key that closes a menu does not reach the game."""
        self._spent.update(self._ages)
        self._tapped.clear()

    def release(self, prefix: str = "") -> None:
        """Let go of every input whose name begins so."""
        for name in [name for name in self._ages if name.startswith(prefix)]:
            self.feed(name, False)

    def held(self) -> list[str]:
        """The actions that are held, oldest first."""
        names = (*self._ages, *self._tapped)
        return [self.bindings[name] for name in names if name in self.bindings and name not in self._spent]

    def buttons(self, player: str = "") -> int:
        """The buttons, as bits, of the actions that begin so. A D-pad cannot press opposite ways, so the later wins."""
        bits = 0
        for action in (name.removeprefix(player) for name in self.held() if name.startswith(player)):
            bits = bits & ~BUTTON_BITS.get(_OPPOSITES.get(action, ""), 0) | BUTTON_BITS.get(action, 0)
        return bits


class Devices:
    """Feeds a debouncer from SDL's events, and opens controllers as they are plugged in."""

    def __init__(self, debouncer: Debouncer) -> None:
        self.debouncer = debouncer
        self.controllers: dict[int, Controller] = {}
        self.two_players = False
        """Whether every controller but the first is the second player's."""
        self._rumbling = False
        self._right_stick = [0.0, 0.0]

    def handle(self, event: pygame.Event) -> Press | None:
        """Take any event. Returns the press that it makes, if it makes one."""
        feed = self.debouncer.feed
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            press = feed(_key_name(event.key), event.type == pygame.KEYDOWN)
            for_desktop = event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI) and press and press.action
            return None if for_desktop else press  # Alt+F4 must not load a state on its way out
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            name = _PAD_BUTTONS[event.button] if event.button < len(_PAD_BUTTONS) else event.button
            return feed(f"{self._pad(event)} {name}", event.type == pygame.CONTROLLERBUTTONDOWN)
        if event.type == pygame.CONTROLLERAXISMOTION:
            press = None
            if _PAD_AXES[event.axis].startswith("right"):
                self._right_stick[event.axis % 2] = round(event.value / 32768 * _TILT_STEPS) / _TILT_STEPS
            for sign, push in (("-", -event.value), ("+", event.value)):
                if not _RELEASED < push < _PUSHED:
                    press = feed(f"{self._pad(event)} {_PAD_AXES[event.axis]}{sign}", push >= _PUSHED) or press
            return press
        if event.type == pygame.CONTROLLERDEVICEADDED:
            with contextlib.suppress(pygame.error):  # it may be gone again already
                controller = Controller(event.device_index)
                self.controllers[controller.as_joystick().get_instance_id()] = controller
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self.controllers.pop(event.instance_id, None)
            self.debouncer.release("pad ")
            self._right_stick = [0.0, 0.0]
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.debouncer.release()
        return None

    def _pad(self, event: pygame.Event) -> str:
        first = next(iter(self.controllers), None)
        return "pad 2" if self.two_players and getattr(event, "instance_id", first) != first else "pad"

    def tilt(self) -> tuple[float, float]:
        """In units of gravity: from the second player's D-pad, or else from the right stick."""
        bits = self.debouncer.buttons(SECOND)
        right, left, down, up = (_KEY_TILT * bool(bits & BUTTON_BITS[way]) for way in ("right", "left", "down", "up"))
        return right - left or self._right_stick[0], down - up or self._right_stick[1]

    def rumble(self, on: bool) -> None:
        """Follow the cartridge's motor for a frame."""
        if on or self._rumbling:
            for controller in self.controllers.values():
                controller.rumble(0.6 * on, 0.6 * on, 100)
        self._rumbling = on


def _key_name(key: int) -> str:
    return pygame.key.name(key) or pygame.key.name(key, use_compat=False).lower()
