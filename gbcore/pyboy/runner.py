"""What happens around PyBoy's frames: the boot, events other than buttons, the window and the throttle."""

import time
from collections.abc import Callable
from typing import IO, NoReturn

from gbcore.core._core import FrameLoop
from gbcore.errors import InvalidValueError, StateError, TruncatedStateError
from gbcore.gameboy import GameBoy
from gbcore.pyboy.api.screen import Screen
from gbcore.pyboy.boot import Boot
from gbcore.pyboy.colors import Colors
from gbcore.pyboy.logging import get_logger
from gbcore.pyboy.saves import Saves, beside
from gbcore.pyboy.utils import (
    PyBoyAssertException,
    PyBoyException,
    PyBoyInvalidInputException,
    PyBoyInvalidOperationException,
    WindowEvent,
    left_out,
)
from gbcore.pyboy.window import Recording, Window, capture_path

Action = Callable[[], object]
_FRAME_SECONDS = 1 / 60


class Runner(FrameLoop):
    """The part of `PyBoy` that runs. `FrameLoop` has `tick` and the buttons, and calls this only when it must."""

    __slots__ = (
        "_after_tick",
        "_autopause",
        "_before_frame",
        "_boot",
        "_colors",
        "_due_at",
        "_hooks",
        "_paused",
        "_recording",
        "_rewind",
        "_rewinding",
        "_saves",
        "_speed",
        "_window",
    )

    gameboy: GameBoy
    """The machine under this layer, with its structs, snapshots and debugger. PyBoy has no such member."""

    screen: Screen

    def _start(self, boot: Boot, colors: Colors, saves: Saves, autopause: bool, rewind: bool) -> None:
        self._boot, self._colors, self._saves = boot, colors, saves
        self._autopause, self._rewind = autopause, rewind
        self._before_frame: dict[Action, None] = {}
        self._after_tick: dict[Action, None] = {}
        self._hooks: dict[tuple[int, int], Action] = {}
        self._window: Window | None = None
        self._recording: Recording | None = None
        self._paused = self._rewinding = False
        self._speed = self._due_at = 0.0
        self._choose_paths()

    def _choose_paths(self) -> None:
        self._stepwise = bool(self._before_frame or self._hooks or self._paused or self._rewinding or self._boot.left)
        self._observed = bool(self._after_tick or self._window or self._speed or self._paused)

    def _each_frame(self, action: Action, on: bool) -> None:
        self._switch(self._before_frame, action, on)

    def _each_tick(self, action: Action, on: bool = True) -> None:
        self._switch(self._after_tick, action, on)

    def _switch(self, actions: dict[Action, None], action: Action, on: bool) -> None:
        if on:
            actions[action] = None
        else:
            actions.pop(action, None)
        self._choose_paths()

    def _make_screen(self) -> Screen:
        """Made on first use, since a picture that a script can write in must be drawn whole in every frame."""
        screen = Screen(self.gameboy)
        if self._boot.left and not self.frame_count:  # PyBoy's is all zeros until the first tick
            screen.ndarray[:] = 0

            def light() -> None:
                screen.ndarray[screen.ndarray[..., 3] == 0] = 255
                self._each_tick(light, False)

            self._each_tick(light)
        return screen

    @property
    def paused(self) -> bool:
        return self._paused

    @property
    def events(self) -> list[WindowEvent]:
        """The events that the next frame begins with."""
        return [WindowEvent(event) for event in self._due]

    @property
    def window_title(self) -> str:
        return "PyBoy [PAUSED]" if self._paused else ""

    def set_emulation_speed(self, target_speed: float) -> None:
        """Make each call of `tick` last a frame's time divided by `target_speed`. 0 is no limit."""
        self._speed = max(0.0, target_speed)
        self._choose_paths()

    def save_state(self, file_like_object: IO[bytes]) -> int:
        """Write a state, in gbcore's format."""
        self.gameboy.save_state(_binary_stream(file_like_object))
        return 0

    def load_state(self, file_like_object: IO[bytes], *, other_build: bool = False) -> int:
        """Load a state of gbcore's, of PyBoy's or in BESS. One that is refused changes nothing."""
        try:
            self.gameboy.load_state(_binary_stream(file_like_object), other_build=other_build)
        except TruncatedStateError as error:
            raise PyBoyAssertException(error) from None
        except InvalidValueError as error:
            raise PyBoyInvalidInputException(error) from None
        except StateError as error:
            raise PyBoyException(error) from None
        self._boot.resume()
        self._colors.restore()
        self._saves.forget()
        self._choose_paths()
        return 0

    def stop(self, save: bool = True, ram_file: IO[bytes] | None = None, rtc_file: IO[bytes] | None = None) -> None:
        """Write the battery's files, or to the streams, and close the window. If the write fails, call it again."""
        if self._stopped:
            return
        if save:
            self._saves.write(ram_file, rtc_file)
        self._stopped = True
        if self._recording:
            self._toggle_recording()
        if self._window:
            self._window.viewer.close()

    def _refuse(self, message: str) -> NoReturn:
        raise PyBoyInvalidInputException(message)

    def _refuse_now(self, message: str) -> NoReturn:
        raise PyBoyInvalidOperationException(message)

    def _step(self, render: bool, sound: bool) -> bool:
        """Run one frame with all that goes around it, and say whether it counts."""
        if self._rewinding and self.gameboy.frame_count > self.gameboy.debug.timeline.first_frame:
            self.gameboy.debug.rewind(1)
        if self._paused or self._rewinding:
            return False
        for action in self._before_frame:
            action()
        if not self._boot.left:
            return self.gameboy.tick(1, render, sound)
        self._boot.wait()
        self._choose_paths()
        return True

    def _observe(self) -> None:
        """End a call of `tick`."""
        for action in tuple(self._after_tick):
            action()
        speed = 1 if self._paused else self._speed
        if self._window:
            self._window.viewer.show(speed)
            self._due.extend(self._window.events())
        elif speed:
            now = time.perf_counter()
            self._due_at = max(self._due_at + _FRAME_SECONDS / speed, now)
            time.sleep(self._due_at - now)

    def _handle(self, event: int) -> None:
        """Act on an event that is not a button's."""
        match event:
            case WindowEvent.PAUSE | WindowEvent.UNPAUSE:
                self._paused = event == WindowEvent.PAUSE
            case WindowEvent.PAUSE_TOGGLE:
                self._paused = not self._paused
            case WindowEvent.WINDOW_FOCUS | WindowEvent.WINDOW_UNFOCUS if self._autopause:
                self._paused = event == WindowEvent.WINDOW_UNFOCUS
            case WindowEvent.RELEASE_SPEED_UP:
                self._speed = 0 if self._speed else 1
            case WindowEvent.PRESS_REWIND_BACK | WindowEvent.RELEASE_REWIND_BACK if self._rewind:
                self._rewinding = event == WindowEvent.PRESS_REWIND_BACK
            case WindowEvent.STATE_SAVE:
                self.gameboy.save_state(beside(self.gameboy, ".state"))
            case WindowEvent.STATE_LOAD:
                self._load_beside()
            case WindowEvent.SCREENSHOT_RECORD:
                self.gameboy.screen.save(capture_path(self.gameboy, "screenshots", ".png"))
            case WindowEvent.SCREEN_RECORDING_TOGGLE:
                self._toggle_recording()
            case WindowEvent.SCREEN_RECORDING_TOGGLE_MP4:
                left_out("MP4 recording")
            case WindowEvent.CYCLE_PALETTE:
                self._colors.cycle()
        self._choose_paths()

    def _load_beside(self) -> None:
        try:
            with beside(self.gameboy, ".state").open("rb") as file:
                self.load_state(file)
        except (OSError, PyBoyException) as error:  # a key press must not end the game
            get_logger(__name__).error(str(error))

    def _toggle_recording(self) -> None:
        ended, self._recording = self._recording, None if self._recording else Recording(self.gameboy)
        if self._recording:
            self._each_tick(self._recording.add)
        elif ended:
            self._each_tick(ended.add, False)
            ended.save()


def _binary_stream(stream: IO[bytes]) -> IO[bytes]:
    if isinstance(stream, str) or hasattr(stream, "encoding"):
        raise PyBoyInvalidInputException('A state needs a binary stream, such as open(path, "rb") or "wb" gives.')
    return stream
