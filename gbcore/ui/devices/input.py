"""The keyboard and controllers, as one stream of presses and holds."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import pygame
from pygame._sdl2 import controller as controllers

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
_TURBO_FRAMES = 2  # down for so many, and then up for as many
_TURBO_BITS = {"turbo_a": BUTTON_BITS["a"], "turbo_b": BUTTON_BITS["b"]}
_CONTROL_KEYS = {"left ctrl", "right ctrl"}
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

    def release(self) -> None:
        """Let go of every input."""
        for name in list(self._ages):
            self.feed(name, False)

    def held(self) -> list[str]:
        """The actions that are held, oldest first."""
        names = (*self._ages, *self._tapped)
        return [self.bindings[name] for name in names if name in self.bindings and name not in self._spent]

    def buttons(self, player: str = "", frame: int = 0, earlier: int = 0) -> int:
        """The buttons, as bits, of the actions that begin so, on top of `earlier` ones. Turbo goes by the frame."""
        held = self.held()
        turbo = not player and not frame // _TURBO_FRAMES % 2
        return _bits(held, player, earlier) | turbo * sum(bit for name, bit in _TURBO_BITS.items() if name in held)

    def taps(self, player: str = "") -> int:
        """The buttons that went down in this pass."""
        return _bits((self.bindings.get(name, "") for name in self._tapped), player)


def _bits(actions: Iterable[str], player: str, bits: int = 0) -> int:
    """A D-pad cannot press opposite ways, so the later wins."""
    for action in (name.removeprefix(player) for name in actions if name.startswith(player)):
        bits = bits & ~BUTTON_BITS.get(_OPPOSITES.get(action, ""), 0) | BUTTON_BITS.get(action, 0)
    return bits


class Devices:
    """Feeds a debouncer from SDL's events, and opens controllers as they are plugged in."""

    def __init__(self, debouncer: Debouncer, tell: Callable[[str], object] = lambda text: None) -> None:
        self.debouncer, self._tell = debouncer, tell
        self.controllers: dict[int, controllers.Controller] = {}
        self._down: dict[tuple[int, str], str] = {}  # the debouncer's name for each controller's held inputs
        self.two_players = False
        """Whether every controller but the first is the second player's."""
        self._rumbling = False
        self._right_stick = [0.0, 0.0]
        for index in range(controllers.get_count() if controllers.get_init() else 0):
            self._open(index)

    def handle(self, event: pygame.Event) -> Press | None:
        """Take any event. Returns the press that it makes, if it makes one."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            return self._key(event)
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            name = _PAD_BUTTONS[event.button] if event.button < len(_PAD_BUTTONS) else event.button
            return self._feed(event, str(name), event.type == pygame.CONTROLLERBUTTONDOWN)
        if event.type == pygame.CONTROLLERAXISMOTION:
            press = None
            if _PAD_AXES[event.axis].startswith("right"):
                self._right_stick[event.axis % 2] = round(event.value / 32768 * _TILT_STEPS) / _TILT_STEPS
            for sign, push in (("-", -event.value), ("+", event.value)):
                if not _RELEASED < push < _PUSHED:
                    press = self._feed(event, _PAD_AXES[event.axis] + sign, push >= _PUSHED) or press
            return press
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open(event.device_index)
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            if self.controllers.pop(event.instance_id, None):
                self._tell("A controller was unplugged.")
            for _, name in [held for held in self._down if held[0] == event.instance_id]:
                self._feed(event, name, False)
            self._right_stick = [0.0, 0.0]
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
            self.debouncer.release()
        return None

    def _key(self, event: pygame.Event) -> Press | None:
        feed, name = self.debouncer.feed, _key_name(event.key)
        if event.type == pygame.KEYUP:
            return feed(name, False) or feed(f"ctrl {name}", False)
        chord = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and len(name) == 1 and name.isalpha()
        if chord and _CONTROL_KEYS.isdisjoint(self.debouncer.bindings):  # Ctrl may be one of the player's buttons
            return feed(f"ctrl {name}", True)
        press = feed(name, True)
        for_desktop = event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI) and press and press.action
        return None if for_desktop else press  # Alt+F4 must not load a state on its way out

    def _open(self, index: int) -> None:
        with contextlib.suppress(pygame.error):  # it may be gone again already, or be a joystick of no known shape
            controller = controllers.Controller(index)
            if (number := controller.as_joystick().get_instance_id()) not in self.controllers:
                self.controllers[number] = controller
                self._tell(f"Controller: {controller.name}")

    def _feed(self, event: pygame.Event, name: str, down: bool) -> Press | None:
        """An input is let go under the name that it was pressed with, once no controller holds it."""
        first = next(iter(self.controllers), 0)
        held = getattr(event, "instance_id", first), name
        if down:
            pad = "pad 2" if self.two_players and held[0] != first else "pad"
            return self.debouncer.feed(self._down.setdefault(held, f"{pad} {name}"), True)
        if (known := self._down.pop(held, None)) and known not in self._down.values():
            self.debouncer.feed(known, False)
        return None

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
