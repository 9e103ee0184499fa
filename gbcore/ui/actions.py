"""Everything that a key or a controller can do, and what does it unless the user says otherwise."""

from functools import cache
from typing import NamedTuple


class Binding(NamedTuple):
    description: str
    inputs: tuple[str, ...]
    """Keys as pygame names them, and a controller's buttons and axes, which begin with "pad".

    A letter with Ctrl or Command is "ctrl z".
    """


SECOND = "second_"
"""What the second player's actions begin with. That D-pad also tilts a cartridge that can be tilted."""

WAYS = ("up", "left", "down", "right")
"""The D-pad's actions, in the order in which their keys are shown."""

ACTIONS = {
    "up": Binding("Up", ("up", "pad up", "pad left y-")),
    "down": Binding("Down", ("down", "pad down", "pad left y+")),
    "left": Binding("Left", ("left", "pad left", "pad left x-")),
    "right": Binding("Right", ("right", "pad right", "pad left x+")),
    "a": Binding("A", ("x", "a", "pad a")),
    "b": Binding("B", ("z", "s", "pad b", "pad x")),
    "start": Binding("Start", ("return", "pad start")),
    "select": Binding("Select", ("backspace", "right shift", "pad back")),
    "turbo_a": Binding("Turbo A (hold)", ("q", "pad rt+")),
    "turbo_b": Binding("Turbo B (hold)", ("w", "pad lt+")),
    "menu": Binding("Menu", ("escape", "pad guide", "pad y")),
    "help": Binding("Help", ("f1", "h")),
    "pause": Binding("Pause or go on", ("p",)),
    "step": Binding("Step a frame", (".", "n")),
    "step_back": Binding("Step a frame back", (",",)),
    "fast_forward": Binding("Fast-forward (hold)", ("space", "pad rb")),
    "slow_motion": Binding("Slow motion", ("e",)),
    "rewind": Binding("Rewind (hold)", ("r", "pad lb")),
    "save_state": Binding("Save a state", ("f2",)),
    "slots": Binding("State slots", ("f3",)),
    "load_state": Binding("Load the state", ("f4",)),
    "undo": Binding("Undo a load, save, reset", ("ctrl z",)),
    "redo": Binding("Redo it", ("ctrl y",)),
    "replay": Binding("Back to where you were", ("f5",)),
    "save_test": Binding("Save the play as a test", ("t",)),
    "screenshot": Binding("Save a PNG", ("f12",)),
    "record": Binding("Start or end a GIF", ("g",)),
    "record_video": Binding("Start or end an MP4", ("f10",)),
    "panel": Binding("Show or hide the panel", ("tab",)),
    "previous_tab": Binding("Previous tab", ("[",)),
    "next_tab": Binding("Next tab", ("]",)),
    "search": Binding("Search the fields", ("/", "f", "ctrl f")),
    "overlays": Binding("Overlays", ("o",)),
    "palette": Binding("Next palette", ("c",)),
    "mute": Binding("Mute", ("m",)),
    "fullscreen": Binding("Full screen", ("f11",)),
    "second_up": Binding("Player 2 up, or tilt", ("i", "pad 2 up", "pad 2 left y-")),
    "second_down": Binding("Player 2 down, or tilt", ("k", "pad 2 down", "pad 2 left y+")),
    "second_left": Binding("Player 2 left, or tilt", ("j", "pad 2 left", "pad 2 left x-")),
    "second_right": Binding("Player 2 right, or tilt", ("l", "pad 2 right", "pad 2 left x+")),
    "second_a": Binding("Player 2 A", ("u", "pad 2 a")),
    "second_b": Binding("Player 2 B", ("y", "pad 2 b", "pad 2 x")),
    "second_start": Binding("Player 2 Start", ("b", "pad 2 start")),
    "second_select": Binding("Player 2 Select", ("v", "pad 2 back")),
}

UNBOUND_USES = {
    **{str(slot): f"chose slot {slot}" for slot in range(1, 10)},
    **dict.fromkeys(("f6", "f7", "f8", "f9"), "worked the CPU tab"),
    **dict.fromkeys(("page up", "page down"), "turned pages in the panel"),
}
"""What keys do for as long as no action has them."""

_SHORT_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "return": "Enter", "escape": "Esc"}
_SHORT_NAMES |= {"pad lt+": "Pad LT", "pad rt+": "Pad RT"}


@cache
def input_label(name: str) -> str:
    """What a key or a controller's button is called on screen."""
    return _SHORT_NAMES.get(
        name, " ".join(word.upper() if len(word) < 3 and word != "up" else word.title() for word in name.split())
    )


def is_pad(name: str) -> bool:
    return name.startswith("pad ")
