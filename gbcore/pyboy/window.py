"""gbcore's window, as a source of PyBoy's events, and the files that those events ask for."""

import re
import time
from pathlib import Path

from gbcore.core import BUTTONS
from gbcore.gameboy import GameBoy
from gbcore.pyboy.utils import WindowEvent

_ON_PRESS = {
    "quit": WindowEvent.QUIT,
    "menu": WindowEvent.QUIT,
    "pause": WindowEvent.PAUSE_TOGGLE,
    "save_state": WindowEvent.STATE_SAVE,
    "load_state": WindowEvent.STATE_LOAD,
    "screenshot": WindowEvent.SCREENSHOT_RECORD,
    "record": WindowEvent.SCREEN_RECORDING_TOGGLE,
    "palette": WindowEvent.CYCLE_PALETTE,
    "fast_forward": WindowEvent.RELEASE_SPEED_UP,
    "rewind": WindowEvent.PRESS_REWIND_BACK,
}
_ON_RELEASE = {"rewind": WindowEvent.RELEASE_REWIND_BACK}
for _name in BUTTONS:
    _key = ("ARROW_" if _name in BUTTONS[:4] else "BUTTON_") + _name.upper()
    _ON_PRESS[_name], _ON_RELEASE[_name] = (
        getattr(WindowEvent, f"PRESS_{_key}"),
        getattr(WindowEvent, f"RELEASE_{_key}"),
    )


class Window:
    """Shows the picture and plays the sound after each tick."""

    def __init__(self, gb: GameBoy, scale: int, volume: int, no_input: bool) -> None:
        from gbcore.ui import Viewer

        self.viewer = Viewer(gb, max(1, scale), gb.rom.cartridge.title or None, sound=volume > 0)
        self.viewer.volume = volume
        self._no_input = no_input

    def events(self) -> list[int]:
        """What the user did since the last call. With `no_input`, only closing the window counts."""
        changes = [change for change in self.viewer.poll() if change[0] == "quit" or not self._no_input]
        events = ((_ON_PRESS if pressed else _ON_RELEASE).get(action) for action, pressed in changes)
        return [event for event in events if event is not None]


class Recording:
    """A GIF of the picture after each tick."""

    def __init__(self, gb: GameBoy) -> None:
        from gbcore.ui.devices.display import live_picture
        from gbcore.ui.devices.recorder import Recorder

        self._gb, self._recorder = gb, Recorder()
        self._picture = live_picture(gb)

    def add(self) -> None:
        self._recorder.present(self._picture)

    def save(self) -> None:
        self._recorder.save_gif(capture_path(self._gb, "recordings", ".gif"))


def capture_path(gb: GameBoy, folder: str, suffix: str) -> Path:
    """A free name of the form `folder/<title>-<time>`."""
    Path(folder).mkdir(exist_ok=True)
    stem = re.sub(r"[^\w ]", "_", gb.rom.cartridge.title) + time.strftime("-%Y.%m.%d-%H.%M.%S")
    path, number = Path(folder, stem + suffix), 1
    while path.exists():
        number += 1
        path = path.with_name(f"{stem}-{number}{suffix}")
    return path
