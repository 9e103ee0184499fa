"""The user's choices, kept in their config folder."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from gbcore.errors import REFUSALS, Error
from gbcore.files.disk import MIB, write_atomic
from gbcore.files.text import read_text
from gbcore.gameboy.options import PALETTES
from gbcore.hardware import Model
from gbcore.ui.actions import ACTIONS, input_label, is_pad

FORMAT_VERSION = 2

OVERLAYS = ("off", "boxes", "boxes and grids")
RADIXES = ("decimal", "hex", "bits")
ZOOMS = range(7)
FAST_SPEEDS = (2, 3, 4, 8, 16, 32)
SLOW_SPEEDS = (2, 4, 8)
_BY_ROM = ("pins", "models", "cheats", "cheats_on")

_CHOICES: dict[str, Any] = {
    "palette": PALETTES,
    "overlays": OVERLAYS,
    "radix": RADIXES,
    "volume": range(101),
    "zoom": ZOOMS,
    "fast_forward": FAST_SPEEDS,
    "slow_motion": SLOW_SPEEDS,
    "width": range(1, 16385),
    "height": range(1, 16385),
}


def settings_path() -> Path:
    return platformdirs.user_config_path("gbcore") / "settings.json"


@dataclass
class Settings:
    """What the window remembers from one run to the next."""

    keys: dict[str, list[str]] = field(default_factory=dict)
    """The inputs of each action that the user has rebound."""
    pins: dict[str, list[str]] = field(default_factory=dict)
    """The pinned fields, by ROM file."""
    marker_breaks: list[str] = field(default_factory=list)
    """The ROM files in which `ld b,b` breaks."""
    models: dict[str, str] = field(default_factory=dict)
    """The model that was chosen, by ROM file."""
    cheats: dict[str, list[str]] = field(default_factory=dict)
    """Lines of codes with their names, by ROM file."""
    cheats_on: dict[str, list[str]] = field(default_factory=dict)
    recent: list[str] = field(default_factory=list)
    palette: str = "grey"
    color_correction: bool = False
    blending: bool = False
    grid: bool = False
    volume: int = 80
    muted: bool = False
    fast_forward: int = 8
    slow_motion: int = 2
    background_pause: bool = True
    panel: bool = True
    plain_panel: bool = False
    """Whether the panel is shown for a ROM with neither symbols nor a layout."""
    overlays: str = "off"
    radix: str = "decimal"
    fullscreen: bool = False
    zoom: int = 0
    """The size of the interface's pixels, or 0 to follow the window's size."""
    width: int = 1240
    height: int = 680
    x: int = 0
    y: int = 0
    displays: list[str] = field(default_factory=list)
    """The sizes of the displays on which the window had that place."""

    @classmethod
    def stored(cls) -> "Settings":
        """The user's settings, or the defaults if those cannot be read."""
        try:
            return cls.load(settings_path())
        except REFUSALS:
            return cls()

    @classmethod
    def load(cls, path: Path) -> "Settings":
        """Read a settings file. A missing one gives the defaults."""
        if not path.exists():
            return cls()
        try:
            stored = json.loads(read_text(path, "settings", Error, MIB))
        except (ValueError, RecursionError) as error:
            raise Error(f"{path} is not valid JSON ({error}); mend it or delete it.") from None
        if not isinstance(stored, dict):
            raise Error(f"{path} does not hold settings; delete it.")
        version = stored.pop("version", FORMAT_VERSION)
        if type(version) is not int or version < 1:
            given = json.dumps(version)[:40]
            raise Error(f"{path} has the version {given}; write a number there, such as 1, with no quotes.")
        if version > FORMAT_VERSION:
            raise Error(f"{path} is from a newer release of gbcore; upgrade gbcore or delete the file.")
        defaults = asdict(cls())
        for name, value in stored.items():
            if name not in defaults:
                raise Error(f"{path} has no setting {name!r}; use {', '.join(defaults)}.")
            if not _fits(name, value, defaults[name]):
                raise Error(f"{path} has a value that {name!r} cannot take; mend it or delete that line.")
        keys = {action: list(map(_input_name, names)) for action, names in stored.pop("keys", {}).items()}
        return cls(keys=keys, **stored)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, json.dumps({"version": FORMAT_VERSION, **asdict(self)}, indent=2) + "\n")

    def save_changes(self, path: Path, before: "Settings") -> None:
        """Write only what differs from `before`, so that another window's choices are kept too."""
        stored = Settings.load(path)
        for name in (setting.name for setting in fields(self)):
            new, old = getattr(self, name), getattr(before, name)
            if name in _BY_ROM:
                kept = {rom: value for rom, value in getattr(stored, name).items() if rom in new or rom not in old}
                setattr(stored, name, kept | {rom: value for rom, value in new.items() if value != old.get(rom, [])})
            elif name == "marker_breaks":
                changed = set(new) ^ set(old)
                stored.marker_breaks = sorted(set(stored.marker_breaks) - changed | set(new) & changed)
            elif new != old:
                setattr(stored, name, new)
        stored.save(path)

    def cycle(self, name: str, choices: Iterable[object] = (False, True), step: int = 1) -> None:
        """Give a setting the next of its choices."""
        order, value = list(choices), getattr(self, name)
        setattr(self, name, order[(order.index(value) + step) % len(order)] if value in order else order[-1])

    def inputs(self, action: str) -> list[str]:
        """The keys and controller inputs of an action. One that the user gave to another is no longer its."""
        if action in self.keys:
            return self.keys[action]
        taken = {name for names in self.keys.values() for name in names}
        return [name for name in ACTIONS[action].inputs if name not in taken]

    def bindings(self) -> dict[str, str]:
        """The action of each input."""
        return {name: action for action in ACTIONS for name in self.inputs(action)}

    def key_label(self, action: str) -> str:
        """The first key of an action, as shown on screen."""
        return next((input_label(name) for name in self.inputs(action) if not is_pad(name)), "(no key)")

    def rebind(self, action: str, name: str) -> str | None:
        """Make `name` the action's key, or its controller button. Returns the other action that it was taken from."""
        loser = self.bindings().get(name)
        kept = [other for other in self.inputs(action) if is_pad(other) != is_pad(name)]
        self.keys = {other: [old for old in names if old != name] for other, names in self.keys.items()}
        self.keys[action] = sorted([name, *kept], key=is_pad)
        return None if loser == action else loser


def _input_name(typed: str) -> str:
    return " ".join(typed.lower().split())


def _fits(name: str, value: Any, default: object) -> bool:
    if type(value) is not type(default):
        return False
    if isinstance(value, dict) and name == "models":
        return all(model in tuple(Model) for model in value.values())
    if isinstance(value, dict):
        return all(_fits("", names, []) and (name != "keys" or key in ACTIONS) for key, names in value.items())
    if isinstance(value, list):
        return all(isinstance(item, str) and "\0" not in item for item in value)
    return name not in _CHOICES or value in _CHOICES[name]
