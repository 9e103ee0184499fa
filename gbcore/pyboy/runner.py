"""What happens around PyBoy's frames: the boot, events other than buttons, the window and the throttle."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, NoReturn

from gbcore.core._core import FrameLoop
from gbcore.errors import InvalidValueError, StateError, TruncatedStateError
from gbcore.files.states.container import OtherModelError
from gbcore.gameboy import GameBoy
from gbcore.pyboy.api.screen import Screen
from gbcore.pyboy.boot import Boot
from gbcore.pyboy.colors import Colors
from gbcore.pyboy.logging import get_logger
from gbcore.pyboy.saves import Saves, beside
from gbcore.pyboy.states import load_state, save_state
from gbcore.pyboy.utils import (
    PyBoyAssertException,
    PyBoyException,
    PyBoyInvalidInputException,
    PyBoyInvalidOperationException,
    WindowEvent,
)
from gbcore.pyboy.window import Recording, Window, capture_path

if TYPE_CHECKING:
    from gbcore.output.video import Video
    from gbcore.pyboy.link import SharedLink

Action = Callable[[], object]
_FRAME_SECONDS = 1 / 60
_ARGUMENTS = {"dmg": "cgb=False and no sgb_border", "cgb": "cgb=True", "sgb": "cgb=False and sgb_border=True"}


class Runner(FrameLoop):
    """The part of `PyBoy` that runs. `FrameLoop` has `tick` and the buttons, and calls this only when it must."""

    gameboy: GameBoy

    def __init__(self, gb: GameBoy, boot: Boot, colors: Colors, saves: Saves, autopause: bool, rewind: bool) -> None:
        if rewind:
            _ = gb.debug  # its first use starts the timeline
        self.boot, self.colors, self.saves = boot, colors, saves
        self._autopause, self._rewind = autopause, rewind
        self._before_frame: dict[Action, None] = {}
        self._after_tick: dict[Action, None] = {}
        self._hooks: dict[tuple[int, int], Action] = {}
        self.window: Window | None = None
        self.link: SharedLink | None = None
        self._recording: Recording | None = None
        self._video: Video | None = None
        self._held_clock: tuple[bytes, bytes] | None = None
        self.paused = self._rewinding = False
        self._speed = self._due_at = 0.0
        self._choose_paths()

    def _choose_paths(self) -> None:
        held = self.paused or self._rewinding or self.boot.left
        self.stepwise = bool(self._before_frame or self._hooks or held or self.link)
        self.observed = bool(self._after_tick or self.window or self._speed or self.paused)

    def each_frame(self, action: Action, on: bool) -> None:
        self._switch(self._before_frame, action, on)

    def each_tick(self, action: Action, on: bool = True) -> None:
        self._switch(self._after_tick, action, on)

    def _switch(self, actions: dict[Action, None], action: Action, on: bool) -> None:
        if on:
            actions[action] = None
        else:
            actions.pop(action, None)
        self._choose_paths()

    def add_hook(self, place: tuple[int, int], hook: Action) -> None:
        if place in self._hooks:
            raise ValueError(f"There is already a hook at {place[0]:02X}:{place[1]:04X}; deregister it first.")
        self.gameboy.add_hook(*place, hook)
        self._hooks[place] = hook
        self._choose_paths()

    def remove_hook(self, place: tuple[int, int]) -> None:
        if place not in self._hooks:
            raise ValueError(f"There is no hook at {place[0]:02X}:{place[1]:04X}.")
        self.gameboy.remove_hook(*place, self._hooks.pop(place))
        self._choose_paths()

    def make_screen(self) -> Screen:
        """Made on first use, since a picture that a script can write in must be drawn whole in every frame."""
        screen = Screen(self.gameboy, self)
        if self.boot.left and not self.gameboy.frame_count:  # PyBoy's is all zeros until the first tick
            screen.ndarray[:] = 0

            def light() -> None:
                screen.ndarray[screen.ndarray[..., 3] == 0] = 255
                self.each_tick(light, False)

            self.each_tick(light)
        return screen

    def plug_in(self, link: SharedLink) -> None:
        self.link = link
        self._choose_paths()

    def set_speed(self, target_speed: float) -> None:
        self._speed = max(0.0, target_speed)
        self._choose_paths()

    def hold_clock(self, held: bool) -> None:
        """Have the cartridge's clock read 0, and go on from its present time once it is let go."""
        self._put_clock_back()
        self._held_clock = self.gameboy.get_clock() if held else None
        self.lock_clock(held)

    def _put_clock_back(self) -> None:
        """The core counts on behind its zeros, so this comes before anything that shows or keeps the time."""
        if self._held_clock:
            self.gameboy.set_clock(*self._held_clock)

    def save_state(self, stream: IO[bytes]) -> None:
        self._put_clock_back()
        save_state(self.gameboy, _binary_stream(stream), self.releases())

    def load_state(self, stream: IO[bytes], other_build: bool = False) -> None:
        try:
            releases = load_state(self.gameboy, _binary_stream(stream), other_build)
        except TruncatedStateError as error:
            raise PyBoyAssertException(error) from None
        except InvalidValueError as error:
            raise PyBoyInvalidInputException(error) from None
        except OtherModelError as error:
            name, model = error.args
            advice = f"make the PyBoy with {_ARGUMENTS[model]}"
            raise PyBoyException(f"{name} was saved on a {model.upper()}; {advice}.") from None
        except StateError as error:
            raise PyBoyException(error) from None
        for name, delay in releases.items():
            self.set_release(name, delay)
        if self._held_clock:
            self._held_clock = self.gameboy.get_clock()
        self.boot.resume()
        self.colors.restore()
        self.saves.forget()
        self._choose_paths()

    def stop(self, save: bool, ram_file: IO[bytes] | None, rtc_file: IO[bytes] | None) -> None:
        if self.stopped:
            return
        if save:
            self._put_clock_back()
            self.saves.write(ram_file, rtc_file, by_hand=self.window is not None)
        self.stopped = True
        if self.link:
            self.link.unplug()
        if self._recording:
            self._toggle_recording()
        if self._video:
            self._toggle_video()
        if self.window:
            self.window.viewer.close()

    def refuse(self, message: str) -> NoReturn:
        raise PyBoyInvalidInputException(message)

    def refuse_now(self, message: str) -> NoReturn:
        raise PyBoyInvalidOperationException(message)

    def prepare(self) -> bool:
        """Begin a frame, and say whether the machine is to run it."""
        if self._rewinding and self.gameboy.frame_count > self.gameboy.debug.timeline.first_frame:
            self.gameboy.debug.rewind(1)
        if self.paused or self._rewinding:
            return False
        for action in self._before_frame:
            action()
        if not (self.boot.left or self.link):
            return True
        if self.link:
            self.link.run_frame(idle=self.boot.left > 0)
        if self.boot.left:
            self.boot.wait()
        self.advance(1)
        self._choose_paths()
        return False

    def observe(self) -> None:
        """End a call of `tick`."""
        for action in tuple(self._after_tick):
            action()
        speed = 1 if self.paused else self._speed
        if self.window:
            self.window.viewer.show(speed)
            self.due.extend(self.window.events())
        elif speed:
            now = time.perf_counter()
            self._due_at = max(self._due_at + _FRAME_SECONDS / speed, now)
            time.sleep(self._due_at - now)

    def handle(self, event: int) -> None:
        """Act on an event that is not a button's."""
        match event:
            case WindowEvent.PAUSE | WindowEvent.UNPAUSE:
                self.paused = event == WindowEvent.PAUSE
            case WindowEvent.PAUSE_TOGGLE:
                self.paused = not self.paused
            case WindowEvent.WINDOW_FOCUS | WindowEvent.WINDOW_UNFOCUS if self._autopause:
                self.paused = event == WindowEvent.WINDOW_UNFOCUS
            case WindowEvent.RELEASE_SPEED_UP:
                self._speed = 0 if self._speed else 1
            case WindowEvent.PRESS_REWIND_BACK | WindowEvent.RELEASE_REWIND_BACK if self._rewind:
                self._rewinding = event == WindowEvent.PRESS_REWIND_BACK
            case WindowEvent.STATE_SAVE:
                self._put_clock_back()
                save_state(self.gameboy, beside(self.gameboy, ".state"), self.releases())
            case WindowEvent.STATE_LOAD:
                self._load_beside()
            case WindowEvent.SCREENSHOT_RECORD:
                self.gameboy.screen.save(capture_path(self.gameboy, "screenshots", ".png"))
            case WindowEvent.SCREEN_RECORDING_TOGGLE:
                self._toggle_recording()
            case WindowEvent.SCREEN_RECORDING_TOGGLE_MP4:
                self._toggle_video()
            case WindowEvent.CYCLE_PALETTE:
                self.colors.cycle()
        self._choose_paths()

    def _load_beside(self) -> None:
        try:
            with beside(self.gameboy, ".state").open("rb") as file:
                self.load_state(file)
        except (OSError, PyBoyException) as error:  # a key press must not end the game
            get_logger(__name__).error(str(error))

    def _toggle_video(self) -> None:
        ended, self._video = self._video, None
        if ended:
            ended.close()
        else:
            self._video = self.gameboy.record_video(capture_path(self.gameboy, "recordings", ".mp4"))

    def _toggle_recording(self) -> None:
        ended, self._recording = self._recording, None
        if ended:
            self.each_tick(ended.add, False)
            ended.save()
        else:
            self._recording = Recording(self.gameboy)
            self.each_tick(self._recording.add)


def _binary_stream(stream: IO[bytes]) -> IO[bytes]:
    if isinstance(stream, str) or hasattr(stream, "encoding"):
        raise PyBoyInvalidInputException('A state needs a binary stream, such as open(path, "rb") or "wb" gives.')
    return stream
